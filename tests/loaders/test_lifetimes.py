"""The JavaScript loader in a game's hands: loading and unloading, several copies, a world of its own, and misuse."""

import json
import re

import pytest

from jolt_assets import load
from tests.loaders.running import HERE
from tests.support.cli import SAMPLES
from tests.support.documents import body, document, everything, joint, shape, write
from tests.support.real_jolt import run_script

EVERYTHING = everything()
EVERYTHING["bodies"][0] |= {"character": True, "center_of_mass_offset": [0.1, 0, 0]}
EVERYTHING["joints"] += [joint("slider", limits=[0.5, 0.5]), joint("hinge", limits=[0, 0])]
DOCUMENTS = {
    "everything": EVERYTHING,
    "joined": document(
        shape(size=[4, 4, 0.2], position=[0, 0, -0.1]),
        bodies=[body("crate", shapes=[shape(size=[0.2, 0.2, 0.2])], position=[0, 0, 0.1])],
        joints=[joint("rope", body_a="crate", length=[0, 50])],
    ),
    "cooked": document(shape("convex", buffer="hull.jcol")),
}


@pytest.fixture(scope="module")
def seen():
    return json.loads(run_script(HERE / "lifetimes.mjs", stdin=json.dumps(DOCUMENTS)))


@pytest.mark.jolt
def test_loading_and_unloading_leaves_jolts_memory_as_it_was(seen):
    # The world's own lists grow in the first rounds.
    assert len(set(seen["cycles"]["free"][2:])) == 1
    assert seen["cycles"]["bodies_left"] == 0


@pytest.mark.jolt
def test_a_shape_that_may_not_fit_is_refused_before_jolt_aborts(seen):
    assert seen["short_of_memory"] == ["out-of-memory", "/shapes/0"]


@pytest.mark.jolt
def test_copies_share_shapes_and_collide_with_each_other(seen):
    assert seen["copies"] == {"upper_crate": pytest.approx(-0.9, abs=0.021), "share_shapes": True}


@pytest.mark.jolt
def test_a_games_own_world_is_told_what_it_lacks(seen):
    assert seen["own_world"]["bodies"] == 11
    expected = {"/conveyors/0", "/layers/0/ignores", "/settings/object_gravity", "/bodies/0/character"}
    assert expected <= set(seen["own_world"]["not_loaded"])


@pytest.mark.jolt
def test_misuse_is_named(seen):
    assert seen["misuse"] == {
        "pose": "pose/position: expected 3 finite numbers, found [0,null,0]",
        "no_drive": "a wheel has no drive",
        "bad_goal": "1 is not a value of a joystick",
        "frame": "a frame can't last NaN seconds",
        "no_reader": "/shapes/0/buffer: hull.jcol: loadAsset was given no function to read buffers with",
        "text_reader": "/shapes/0/buffer: hull.jcol: the reader must return an ArrayBuffer or a Uint8Array",
        "destroyed": "the asset has been destroyed",
    }


@pytest.mark.jolt
def test_the_loader_knows_each_field_and_default_of_the_models(seen, tmp_path):
    """It fails when the format gains a field that the loader has not been taught."""
    ours, theirs = load(write(tmp_path / "all.json", EVERYTHING)), seen["defaults"]
    root, *bodies = theirs["bodies"]
    pairs = [(ours.body, root), (ours.settings, theirs["settings"]), *zip(ours.bodies, bodies, strict=True)]
    for category in ("joints", "controls", "conveyors", "layers"):
        pairs += zip(getattr(ours, category), theirs[category], strict=True)
    for model, read in pairs:
        for name, value in model.model_dump(mode="json", exclude_none=True).items():
            if isinstance(value, dict):
                assert name == "impact_sensor" or value.items() <= read[name].items()
            elif name not in ("shapes", "detents"):
                assert read[name] == value, name


def test_the_loader_needs_nothing_of_node():
    for path in (SAMPLES / "javascript" / "loader").glob("*.mjs"):
        code = re.sub(r"//.*|/\*(?s:.*?)\*/", "", path.read_text(encoding="utf-8"))
        assert all(re.fullmatch(r"\./\w+\.mjs", source) for source in re.findall(r"from '([^']*)'", code)), path.name
        assert not re.search(r"\b(process|require|Buffer|import)[.(]", code), path.name
