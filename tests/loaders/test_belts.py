"""Belts in the JavaScript loader centre, align and wake their cargo as they do in the runtime."""

import numpy as np
import pytest

from tests.loaders.running import YAWED, Job, action, degrees_apart, in_both, metres_apart, track, turn
from tests.support.documents import body, conveyor, document, record, shape

pytestmark = pytest.mark.jolt

# The loader pushes a step after it measures, where the runtime solves steering beside friction.
ON_THE_WAY = 0.015, 8  # metres and degrees
AT_THE_END = 0.003, 0.5
STEPS = 120
Z = (0, 0, 1)


def crate(key="crate", size=(0.4, 0.3, 0.2), x=0.5, yaw=30, lift=0, **fields):
    place = {"position": [x, 0, size[2] / 2 + lift], "rotation": turn(Z, yaw)}
    return body(key, **{"shapes": [shape("box", size=list(size))], "mass": 5, "friction": 0.5, **place, **fields})


def belt(*cargo, host=None, actions=(), **fields):
    floor = shape("box", size=[12, 12, 1], position=[0, 0, -0.5])
    host = body("belt", **{"motion": "static", "shapes": [floor], "friction": 0.5, **(host or {})})
    running = conveyor(**{"key": "it", "body": "belt", "center_objects": True, "align_rotation": True, **fields})
    parts = {"bodies": [host, *(cargo or [crate()])], "conveyors": [running], "layers": [record(key="cargo")]}
    return Job(document(shapes=[], **parts), STEPS, YAWED, actions=[*actions])


STEERED = {
    "both": belt(),
    "only centred": belt(align_rotation=False),
    "only aligned": belt(center_objects=False, rotation_step=45),
    "standing belt": belt(speed=0),
    "light": belt(crate(mass=0.01, size=(0.1, 0.1, 0.1), yaw=55)),
    "heavy on ice": belt(crate(mass=100, x=0.3), host={"friction": 0}),
    "tall": belt(crate(size=(0.3, 0.3, 0.8), x=0.3), speed=0),
    "too weak": belt(center_strength=20, rotation_strength=1, speed=0),
    "loaded": belt(
        crate(), crate("load", (0.3, 0.2, 0.05), lift=0.2, mass=3, friction=3), speed=0, align_rotation=False
    ),
    "in the air": belt(crate(lift=0.1, gravity_factor=0)),
    "another layer": belt(layers=["cargo"]),
    "moving belt": belt(host={"motion": "kinematic", "velocity": [0.2, 0, 0]}),
    "in world space": belt(space="world", direction=[1, 1, 0]),
    "ball": belt(crate(shapes=[shape("sphere", radius=0.1)]), align_rotation=False, speed=0),
}
PLAIN = {"center_objects": False, "align_rotation": False, "speed": 0}
STARTED = {
    "started": belt(actions=[action(60, "speed", "it", 1)], **PLAIN),
    "told to stay": belt(actions=[action(step, "speed", "it", 0) for step in range(STEPS)], **PLAIN),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return in_both(STEERED | STARTED, tmp_path_factory.mktemp("belts"))


@pytest.mark.parametrize("name", [*STEERED, "started"])
def test_cargo_goes_where_it_does_in_the_runtime(results, name):
    both = results[name]
    assert both[0]["not_loaded"] == []
    positions, rotations = ([track(one, "bodies", "crate", part) for one in both] for part in ("position", "rotation"))
    assert metres_apart(*positions) < ON_THE_WAY[0]
    assert name == "ball" or degrees_apart(*rotations) < ON_THE_WAY[1]


def across(result):
    """How far the crate is from the centre line in each frame."""
    x_axis = np.array([np.cos(np.radians(70)), np.sin(np.radians(70)), 0])
    return (track(result, "bodies", "crate", "position") - YAWED["position"]) @ x_axis


@pytest.mark.parametrize("name", ["both", "standing belt", "light", "heavy on ice", "tall"])
def test_cargo_ends_centred_square_and_upright_without_swinging(results, name):
    offsets = across(results[name][0])
    assert -AT_THE_END[0] < offsets.min() <= offsets[-1] < AT_THE_END[0]
    square = turn(Z, 160 if name == "light" else 70)
    assert degrees_apart([results[name][0]["last"]["bodies"]["crate"]["rotation"]], [square]) < AT_THE_END[1]


def test_cargo_that_sleeps_goes_when_the_belt_starts(results):
    loader = results["started"][0]
    assert not track(loader, "bodies", "crate", "is_active")[60]
    assert np.linalg.norm(loader["last"]["bodies"]["crate"]["velocity"]) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("name", ["told to stay", "standing belt"])
def test_cargo_can_still_fall_asleep(results, name):
    assert not results[name][0]["last"]["bodies"]["crate"]["is_active"]
