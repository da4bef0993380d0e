"""Real Blender opens what `export` writes, and gives it back."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import KDTree

from jolt_assets import Document, convert, export, load
from tests.convert.modelling import EXPORTS
from tests.export.assets import FILES, scattered
from tests.export.comparing import described, differences
from tests.support.blender import blender
from tests.support.cli import SAMPLES

pytestmark = pytest.mark.blender

MODELS = ["crate_unreal", "negative_scale", "godot_hints"]
DOCUMENTS = {
    "scattered": Document.model_validate(scattered(3)),
    **{path.stem: load(path) for path in FILES if path.parent == SAMPLES},
}


@pytest.fixture(scope="module")
def visited(tmp_path_factory):
    program, folder = blender(), tmp_path_factory.mktemp("visited")
    for name in MODELS:
        shutil.copy(EXPORTS / f"{name}.glb", folder / f"{name}_original.glb")
        export(convert(EXPORTS / f"{name}.glb").documents[0], folder / f"{name}.glb")
    for name, document in DOCUMENTS.items():
        export(document, folder / f"{name}.glb")
    export(DOCUMENTS["scattered"], folder / "for_godot.glb", physics="omi")
    script = Path(__file__).parents[1] / "blender" / "visit.py"
    result = subprocess.run([program, script, folder], capture_output=True, check=False)
    assert len(list(folder.glob("*.blend"))) == 2 * len(MODELS) + len(DOCUMENTS) + 1, result.stderr
    return folder


@pytest.mark.parametrize("name", MODELS)
def test_colliders_open_where_they_were_modelled(visited, name):
    original, opened = (
        json.loads((visited / f"{stem}.points.json").read_bytes()) for stem in (f"{name}_original", name)
    )
    shapes = convert(EXPORTS / f"{name}.glb").documents[0].shapes
    assert set(opened) == {shape.name for shape in shapes}
    for shape in shapes:
        modelled, shown = np.array(original[shape.name]), np.array(opened[shape.name])
        if shape.type in ("sphere", "capsule"):  # whose vertices are our own
            ends = [np.array([points.min(axis=0), points.max(axis=0)]) for points in (modelled, shown)]
            assert ends[1] == pytest.approx(ends[0], abs=0.01)
        else:
            assert KDTree(modelled).query(shown)[0].max() < 1e-5


@pytest.mark.parametrize("name", DOCUMENTS)
def test_blenders_own_export_converts_to_the_same_asset(visited, name):
    result = convert(visited / f"{name}.again.glb")
    assert b"KHR_physics" not in (visited / f"{name}.again.glb").read_bytes()
    assert [finding.message for finding in result.findings] == []
    assert differences(described(DOCUMENTS[name]), described(result.documents[0])) == []


def test_so_does_the_saved_scene(visited):
    result = convert(visited / "scattered.blend", blender=blender())
    assert [finding.message for finding in result.findings] == []
    assert differences(described(DOCUMENTS["scattered"]), described(result.documents[0])) == []


def test_so_does_a_file_for_godot(visited):
    result = convert(visited / "for_godot.again.glb")
    assert [finding.message for finding in result.findings] == []
    assert differences(described(DOCUMENTS["scattered"]), described(result.documents[0])) == []
