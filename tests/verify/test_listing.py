"""`verify --list`, the trials in the JSON report, and the settings for a vehicle."""

import pytest

from jolt_assets import Config, InputError
from jolt_assets_runtime import verify
from jolt_assets_runtime._verify import run
from tests.support.cli import cli
from tests.support.documents import body, document, write
from tests.verify.cases import button, panel


def by_name(entries):
    return {entry["name"]: entry for entry in entries}


def test_a_pass_says_what_was_tried_and_why_not_the_rest(tmp_path):
    bodies = [body("crate", motion="dynamic"), body("wall", motion="static", position=[9, 0, 0])]
    path = write(tmp_path / "room.json", document(shapes=[], bodies=bodies))
    (file,) = cli("verify", "--format", "json", path).json["files"]
    assert by_name(file["trials"])["drop"]["records"] == [{"pointer": "/bodies/0", "key": "crate"}]
    spared = by_name(file["not_tried"])["any"]
    assert spared["records"] == [{"pointer": "/bodies/1", "key": "wall"}]
    assert "static" in spared["reason"]
    listing = cli("verify", "--list", path).out
    assert "\n  tried [drop]: crate: " in listing
    assert f"\n  not tried [any]: wall: {spared['reason']}\n" in listing
    assert "tried" not in cli("verify", path).out


def test_a_level_is_listed_briefly(tmp_path):
    walls = [body(f"wall{number}", motion="static", position=[3 * number, 0, 0]) for number in range(300)]
    path = write(tmp_path / "level.json", document(shapes=[], bodies=walls))
    listing = cli("verify", "--list", path).out
    assert "wall5 and 294 more" in listing
    assert len(listing) < 1500
    assert (300, 20) in [(trial.count, len(trial.records)) for trial in verify(path).files[0].trials]


def test_a_file_with_errors_is_listed_as_not_tried_and_validate_lists_nothing(tmp_path):
    path = write(tmp_path / "bad.json", document(configuration_id=3))
    assert "not tried [any]: the asset: the file has errors" in cli("verify", "--list", path).out
    assert set(cli("validate", "--format", "json", path).json["files"][0]) == {"path", "findings"}


@pytest.mark.parametrize("command", ["verify", "report"])
@pytest.mark.parametrize(
    ("flags", "expected"),
    [([], [(8, 10), (2, 10), (0, 45)]), (["--acceleration", 3], [(3, 10), (3, 10), (3, 45)]), (["--no-config"], None)],
)
def test_a_vehicle_is_set_by_flag_then_by_path_then_for_all(tmp_path, monkeypatch, command, flags, expected):
    seen = []

    class Spy:
        def checks(self, asset):
            seen.append((asset.acceleration, asset.tilt))
            return ()

    monkeypatch.setattr(run, "_TOPICS", [Spy()])
    monkeypatch.chdir(tmp_path)
    settings = 'acceleration = 2\ntilt = 10\n[per-path-acceleration]\n"[ac]*" = 1\n"a*" = 8\n"c*" = 0\n'
    (tmp_path / "jolt-assets.toml").write_text(settings + '[per-path-tilt]\n"c.json" = 45.0\n')
    cli(command, *flags, *(write(tmp_path / f"{name}.json", panel(button())) for name in "abc"))
    assert seen == (expected or [(0, 0)] * 3)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("tilt = 200", "from 0 to 180 degrees"),
        ("acceleration = nan", "from 0 to 1000"),
        ("acceleration = true", "must be a number"),
        ('[per-path-tilt]\n"a" = -1', "from 0 to 180 degrees"),
        ('[per-path-tilt]\n"a" = "5"', "a table of numbers"),
        ("[per-path-tilt]\nacceleration = 5", r"stands below \[per-path-tilt\]"),
    ],
)
def test_a_bad_vehicle_setting_is_explained(tmp_path, text, complaint):
    (tmp_path / "jolt-assets.toml").write_text(text)
    with pytest.raises(InputError, match=complaint):
        Config.load(tmp_path / "jolt-assets.toml")
