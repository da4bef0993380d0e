"""What a release has promised. Entries may be added here, and never changed or removed."""

import json
from importlib import import_module
from pathlib import Path

import pytest

from jolt_assets import jcol, load, save, validate
from jolt_assets._base.catalogue import all_rules
from tests.support.documents import CUBE_TRIANGLES, cube

FROZEN = Path(__file__).parents[1] / "data" / "frozen"
RELEASED = json.loads((FROZEN / "names.json").read_bytes())


@pytest.mark.parametrize("name", ["v1", "v2", "v3", "v3_assemblies"])
def test_a_frozen_document_opens_whole(name, tmp_path):
    path = FROZEN / f"{name}.json"
    assert validate(path).findings == []
    save(load(path), tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(path.read_bytes())


def test_frozen_buffers_open_whole():
    hull, mesh, field = (jcol.read(FROZEN / f"layout1_{kind}.jcol") for kind in ("convex", "mesh", "heightfield"))
    assert hull.points.tolist() == mesh.vertices.tolist() == cube(1, 2, 3)
    assert mesh.triangles.tolist() == CUBE_TRIANGLES
    assert (field.cell_size, field.heights[1].tolist()) == ((0.5, 2), [0.5, 0.625, 0.75, 0.875])
    assert field.holes.nonzero() == ([0], [3])


def test_no_finding_code_has_gone_and_none_is_defined_twice():
    assert sorted(rule.code for rule in all_rules()) == RELEASED["codes"]


@pytest.mark.parametrize("name", RELEASED["modules"])
def test_the_public_names_are_the_released_ones(name):
    module = import_module(name)
    assert sorted(module.__all__) == RELEASED["modules"][name]
    assert all(hasattr(module, public) for public in module.__all__)
