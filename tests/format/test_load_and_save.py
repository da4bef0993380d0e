import json
import os
import pickle

import numpy as np
import pytest
from pydantic import ValidationError

from jolt_assets import Document, InputError, InvalidAssetError, jcol, load, save, validate
from jolt_assets.models import Body, Box, Button, Convex, HeightField, LinearDrive, Settings, Sphere
from tests.support.documents import control, cube, document, everything, shape, write


def saved(asset, tmp_path):
    save(asset, tmp_path / "saved.json")
    return (tmp_path / "saved.json").read_text(encoding="utf-8")


def reversed_fields(value):
    if isinstance(value, dict):
        return {name: reversed_fields(value[name]) for name in reversed(value)}
    return [reversed_fields(item) for item in value] if isinstance(value, list) else value


def test_a_load_and_save_keeps_every_value_in_a_stable_order(tmp_path):
    data = everything()
    text = saved(load(write(tmp_path / "a.json", data)), tmp_path)
    data["joints"][0]["type"] = "ball"  # the one default that is spelt out
    assert json.loads(text) == data
    assert saved(load(write(tmp_path / "b.json", reversed_fields(data))), tmp_path) == text
    assert saved(load(tmp_path / "saved.json"), tmp_path) == text


def test_unknown_fields_survive_at_every_level(tmp_path):
    extra = {"studio": {"tags": ["é", None, 1.5, 2**70]}, "folder": 1, "schema_uri": "x", "model_config": 2, "_a": 3}
    button = control(drive={"max_force": 1, "frequency": 1, "damping": 1, **extra}, **extra)
    data = document(shape(**extra), controls=[button], body=extra, **extra)
    assert json.loads(saved(load(write(tmp_path / "a.json", data)), tmp_path)) == data


def test_arrays_are_readable(tmp_path):
    field = HeightField(sample_count=4, cell_size=(1, 0.5), heights=[None, *range(15)])
    lines = [line.strip() for line in saved(Document(shapes=[Convex(points=cube()), field]), tmp_path).splitlines()]
    assert {'"cell_size": [1, 0.5],', "[-0.5, -0.5, -0.5],", "null, 0, 1, 2,", "11, 12, 13, 14"} <= set(lines)


def test_the_version_is_the_lowest_that_fits(tmp_path):
    asset = load(write(tmp_path / "a.json", document(version=3, controls=[], joints=[])))
    assert json.loads(saved(asset, tmp_path))["version"] == 1
    asset.settings = Settings()
    assert json.loads(saved(asset, tmp_path))["version"] == 2
    drive = LinearDrive(max_force=12, frequency=12, damping=1)
    asset.controls.append(Button(key="start", size=(0.1, 0.1, 0.02), mass=0.1, travel=0.02, drive=drive))
    assert json.loads(saved(asset, tmp_path))["version"] == 3
    assert validate(tmp_path / "saved.json").findings == []


def test_changes_in_place_are_saved(tmp_path):
    asset = Document(shapes=[Box(size=np.array([1, 2, 3], np.float32))])
    asset.body.motion = "dynamic"
    asset.shapes[0].position = np.array([0, 0, 4])
    asset.bodies.append(Body(key="ball", shapes=[Sphere(radius=1)]))
    data = json.loads(saved(asset, tmp_path))
    assert (data["body"], data["shapes"][0]["position"]) == ({"motion": "dynamic"}, [0, 0, 4])
    assert load(tmp_path / "saved.json").bodies == asset.bodies


@pytest.mark.parametrize(
    "build", [lambda: Sphere(radius=0), lambda: Sphere(radius=True), Convex, lambda: Convex(points=cube(), buffer="a")]
)
def test_a_model_refuses_a_bad_value_at_once(build):
    with pytest.raises(ValidationError):
        build()


def test_load_raises_on_errors_only(tmp_path):
    assert load(write(tmp_path / "a.json", document(colour="red"))).model_extra == {"colour": "red"}
    with pytest.raises(InvalidAssetError, match=r"line \d+, /shapes/0/radius") as raised:
        load(write(tmp_path / "a.json", document(shape("sphere", radius=0), colour="red")))
    assert [finding.code for finding in raised.value.findings] == ["out-of-range", "unknown-field"]
    assert pickle.loads(pickle.dumps(raised.value)).findings == raised.value.findings
    with pytest.raises(InputError, match="missing"):
        load(tmp_path / "missing.json")


def test_a_document_in_memory_is_validated_as_it_would_be_saved():
    asset = Document(shapes=[Sphere(radius=1)])
    assert validate(asset).ok
    asset.shapes[0].radius = float("nan")
    assert [finding.pointer for finding in validate(asset).findings] == ["/shapes/0/radius"]


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = write(tmp_path / "a.json", document())
    before, asset = path.read_bytes(), load(path)

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="no space left"):
        save(asset, path)
    asset.shapes[0].rotation = (0, 0, 1, 1)
    with pytest.raises(InvalidAssetError, match="unit quaternion"):
        save(asset, path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_saving_elsewhere_takes_the_buffers_along(tmp_path):
    jcol.write(tmp_path / "old" / "hulls" / "a.jcol", jcol.ConvexGeometry(cube()))
    asset = load(write(tmp_path / "old" / "a.json", document(shape("convex", buffer="hulls\\a.jcol"), version=1)))
    assert validate(asset).ok
    save(asset, tmp_path / "new" / "a.json")
    assert load(tmp_path / "new" / "a.json") == asset


def test_saving_elsewhere_never_swaps_or_overwrites_geometry(tmp_path):
    for folder, size in (("old", 1), ("new", 50)):
        jcol.write(tmp_path / folder / "a.jcol", jcol.ConvexGeometry(cube(size)))
    asset = load(write(tmp_path / "old" / "a.json", document(shape("convex", buffer="a.jcol"))))
    with pytest.raises(InputError, match="differs"):
        save(asset, tmp_path / "new" / "a.json")
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["a.jcol"]
    save(asset.in_folder(tmp_path / "new"), tmp_path / "new" / "a.json")
    assert jcol.read(tmp_path / "new" / "a.jcol").points.max() == 25


def test_the_schema_can_be_named_in_code(tmp_path):
    assert '"$schema": "v1.json"' in saved(Document(schema_uri="v1.json", shapes=[Sphere(radius=1)]), tmp_path)
