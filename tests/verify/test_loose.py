"""Loose bodies as they were placed, cargo on its belts, seams in floors, and the notes on limits."""

import json

import pytest

from jolt_assets_runtime import mend, verify
from tests.support.documents import document, shape, write
from tests.verify.cases import prop, turn
from tests.verify.loose_cases import FAULTY, SOUND, crate, line, scene
from tests.verify.test_trials import verify_all

ALL_SOUND = SOUND | {f"twin of {name}": case.sound for name, case in FAULTY.items()}
CURABLE = [name for name, case in FAULTY.items() if case.has_cure]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return verify_all(
        tmp_path_factory.mktemp("loose"), {name: case.faulty for name, case in FAULTY.items()} | ALL_SOUND
    )


@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_asset_has_its_one_finding(name, found):
    (finding,) = found[name]
    assert finding.code == FAULTY[name].code
    assert finding.pointer.startswith(FAULTY[name].pointer)
    assert all((finding.actual, finding.expected, finding.hint))


@pytest.mark.parametrize("name", ALL_SOUND)
def test_a_sound_asset_has_no_finding(name, found):
    assert [finding.message for finding in found[name]] == []


def test_the_advice_mends_each_asset(tmp_path):
    paths = [write(tmp_path / f"{name}.json", FAULTY[name].faulty) for name in CURABLE]
    assert [one.message for one in mend(*paths).findings if one.severity != "note"] == []
    assert json.loads((tmp_path / "sunk crate.json").read_text())["bodies"][0]["position"] == [0, 0, 0.25]


def test_a_body_under_a_slope_is_set_on_it_and_not_above_it(tmp_path):
    slope = shape("heightfield", sample_count=4, cell_size=[2, 2], heights=[0, 1, 2, 3] * 4)
    rock = crate([0, 0.3, 0.2], rotation=turn("y", -26.565), friction=2)
    path = write(tmp_path / "slope.json", scene(rock, ground=slope))
    mend(path)
    # The ground is at 1.5 m, and half of the side is 0.25 m / cos 26.565° above it.
    assert json.loads(path.read_text())["bodies"][0]["position"] == pytest.approx([0, 0.3, 1.7795], abs=0.002)


def test_a_cure_does_not_balance_a_body_on_a_point(tmp_path):
    leaning = shape("capsule", radius=0.15, height=0.8, rotation=turn("x", 20))
    path = write(tmp_path / "capsule.json", prop(leaning))
    mend(path)
    # It rights itself only if its weight is below the middle of its round end, which is 0.235 m down.
    assert json.loads(path.read_text())["body"]["center_of_mass_offset"][2] < -0.235


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("sunk crate", "starts 0.23 m inside the root body"),
        ("crate under a mesh", "its base 0.5 m under the top of the root body"),
        ("safe on a carton", "weighs 0.1 kg and gives way under the 500 kg"),
        ("crate on a ramp", "on a slope of 20°; raise `friction`"),
        ("crate on a turntable", 'as the body "table" moves under it'),
        ("step up", '"second" begins 80 mm higher'),
        ("wide gap", '"second" begins 0.6 m beyond'),
        ("low beam", '"beam" is in its way'),
        ("box tiles", "2 such places: [1, 0, 0.1] and [3, 0, 0.1]"),
        # 20 mm, 60 times a second
        ("thin sensor", "unseen above 1.2 m/s"),
        # Half of 2^-9 m, 60 times a second
        ("far crate", "under 0.059 m/s; within 4,096 m"),
    ],
)
def test_a_finding_gives_the_right_measurement(name, words, found):
    assert words in found[name][0].message


def test_like_bodies_share_one_note_on_long_falls(tmp_path):
    crates = [crate([x, 0, 0.1], f"crate{x}", [0.2] * 3) for x in range(4)]
    (note,) = verify(write(tmp_path / "crates.json", scene(*crates))).findings
    assert (note.code, note.severity) == ("tunnels-from-height", "note")
    # 10 cm and 2 cm, 60 times a second
    assert "up to 2.6 m, or at 7.2 m/s" in note.message
    assert "3 other bodies" in note.message


def test_a_floor_of_200_tiles_has_one_finding(tmp_path):
    tiles = [shape(size=[2, 2, 0.2], position=[2 * x, 2 * y, 0]) for x in range(20) for y in range(10)]
    bodies = [crate([0, 0, 0], f"row{x}", motion="static") | {"shapes": tiles[x : x + 50]} for x in range(0, 200, 50)]
    (finding,) = verify(write(tmp_path / "floor.json", document(shapes=[], bodies=bodies))).findings
    assert f"{19 * 10 + 20 * 9} such places" in finding.message


def test_cargo_with_one_fate_has_one_finding_and_is_mended_together(tmp_path):
    path = write(tmp_path / "line.json", line(crate([-1.7, 0, 1.25], "next"), speed=0.03))
    assert [one.code for one in verify(path).findings if one.severity != "note"] == ["cargo-sleeps"]
    mend(path)
    assert [one["allow_sleeping"] for one in json.loads(path.read_text())["bodies"][2:]] == [False, False]
