"""The zip, the forms in it, and the requests that need no Blender."""

import io
import json
import sys
import tomllib
import zipfile

import pytest

from jolt_assets import __version__, models
from jolt_assets._addon import PROTOCOL
from jolt_assets._convert.controls.fields import CONTROL_MODELS
from tests.support.cli import cli


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    path = tmp_path_factory.mktemp("addon") / "jolt_assets.zip"
    assert cli("blender-addon", "-o", path).status == 0
    return path


def fields_of(form):
    return {field["name"]: field for group in form["groups"] for field in group["fields"]}


def test_the_zip_is_an_extension_of_this_version(archive):
    with zipfile.ZipFile(archive) as files:
        manifest = tomllib.loads(files.read("blender_manifest.toml").decode())
        assert {entry.date_time for entry in files.infolist()} == {(1980, 1, 1, 0, 0, 0)}
        assert all(name.endswith((".py", ".toml", ".json")) for name in files.namelist())
    assert (manifest["id"], manifest["version"]) == ("jolt_assets", __version__)


def test_it_replaces_only_an_earlier_add_on(archive, tmp_path):
    before = archive.read_bytes()
    assert cli("blender-addon", "-o", archive).status == 0
    assert archive.read_bytes() == before
    with zipfile.ZipFile(other := tmp_path / "textures.zip", "w") as files:
        files.writestr("a.txt", "a")
    theirs = other.read_bytes()
    assert "--force" in cli("blender-addon", "-o", other).err
    assert other.read_bytes() == theirs
    assert cli("blender-addon", "-o", other, "--force").status == 0
    assert other.read_bytes() == before
    assert "ends in .zip" in cli("blender-addon", "-o", tmp_path).err


def test_the_forms_have_the_models_fields_ranges_and_words(archive):
    with zipfile.ZipFile(archive) as files:
        forms = json.loads(files.read("storage/forms.json"))
    controls = {form["name"]: form for form in forms["controls"]}
    from_the_object = {"id", "name", "type", "position", "rotation", "shapes", "extras"}
    for kind, model in CONTROL_MODELS.items():
        form = controls[kind]
        shown = {*fields_of(form), *(group["name"] for group in form["groups"]), *(["detents"] * bool(form["detent"]))}
        assert set(model.model_fields) - shown == from_the_object
    assert set(models.BodyOptions.model_fields) - set(fields_of(forms["body"])) == {"impact_sensor"}
    angle = fields_of(controls["lever"])["min_angle"]
    assert (angle["least"], angle["most"]) == (-180, 180)
    assert angle["description"] == models.Lever.model_fields["min_angle"].description
    assert 89.9 < fields_of(controls["joystick"])["max_angle"]["most"] < 90
    assert fields_of(controls["button"])["travel"]["least"] > 0
    assert fields_of(controls["button"])["axis"]["default"] == "-Z"
    assert fields_of(forms["body"])["friction"]["default"] == models.BodyOptions().friction


@pytest.mark.parametrize(
    ("sent", "error"),
    [
        ({"protocol": PROTOCOL, "action": "greet", "folder": "."}, None),
        ({"protocol": PROTOCOL + 1, "action": "greet"}, "protocol"),
        ({"protocol": PROTOCOL, "action": "dance"}, "does not know"),
        ("greet", "no JSON object"),
    ],
)
def test_every_answer_tells_the_protocol(monkeypatch, sent, error):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(sent).encode())))
    answer = cli("blender-request").json
    assert (answer["protocol"], answer["version"]) == (PROTOCOL, __version__)
    assert error in answer["error"] if error else "error" not in answer


def test_the_request_command_is_hidden():
    assert "blender-request" not in cli("--help").out
