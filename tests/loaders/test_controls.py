"""Controls work in the JavaScript loader as they do in the runtime."""

import numpy as np
import pytest

from tests.loaders.running import ASKEW, Job, action, degrees_apart, in_both, metres_apart, track, turn
from tests.support.documents import CONTROLS, control, detent, document, periodic, shape

pytestmark = pytest.mark.jolt

# Of a value from 0 to 1, and in degrees. Both take the same steps, so this is for rounding and unfinished passes.
SHARE, DEGREES = 0.01, 1
PLACED = {"position": [0.1, 0.2, 0.3], "rotation": turn((2, 1, 0), 25)}


def panel(kind, *actions, steps=50, pose=ASKEW, root=None, **fields):
    """The desk overlaps the control, which must not collide with it."""
    record = control(kind, **{"key": "it", **PLACED, **fields})
    return Job(document(**{"shapes": [shape()], "controls": [record], **(root or {})}), steps, pose, actions=[*actions])


def level(kind, *actions, **fields):
    return panel(kind, *actions, pose={}, rotation=[0, 0, 0, 1], **fields)


def go(value, step=0):
    return action(step, "drive", "it", value)


def spin(*impulse, step=0):
    return action(step, "spin", "it", impulse)


def pull(max_torque, frequency):
    return {"max_torque": max_torque, "frequency": frequency, "damping": 1}


WIDE = {"max_angle": 80, "height": 0.2}
WHEEL = {"radius": 0.1, "mass": 1}  # 0.005 kg·m²
CASES = {
    **{
        f"driven {kind}": panel(kind, go(0.9), go(None, 30), initial_value=0.2)
        for kind in CONTROLS
        if kind not in ("joystick", "wheel", "crank", "knob")
    },
    "button": level("button", go(1), go(None, 20), auto_return=True),
    "slow button": level(
        "button",
        go(1),
        drive={"max_force": 9, "frequency": 0.8, "damping": 1},
        root={"settings": {"object_gravity": [0, 0, 0]}},
    ),
    "resisting slider": panel("slider", initial_value=0.5, resistance=5),
    "slider detent": panel(
        "slider",
        go(0.45),
        go(None, 20),
        travel=0.2,
        resistance=5,
        detents=[detent("max_force", value=0.5, capture_range=0.08, max_force=9)],
    ),
    "lever off zero": panel("lever", initial_value=0.5, min_angle=100, max_angle=170),
    "lever all round": level("lever", initial_value=0.52, min_angle=-180, max_angle=180),
    "returning lever": panel("lever", auto_return=True, target=0.8, detents=[detent(value=0)]),
    "snapping switch": level("switch", initial_value=0.35),
    "knob": level("knob", go(0.9), go(0.1, 30), initial_value=0.2, drive=pull(2, 1)),
    "knob at its upper stop": level("knob", spin(0, 0, 0.1), initial_value=0.1, min_angle=30, max_angle=740, **WHEEL),
    "knob at its lower stop": level("knob", spin(0, 0, -0.1), initial_value=0.9, **WHEEL),
    "free wheel": level("wheel", spin(0, 0, -0.15), initial_angle=400, resistance=0.05, **WHEEL),
    "wheel at its stop": level("wheel", spin(0, 0, 0.1), min_angle=100, max_angle=600, **WHEEL),
    "notched wheel": level(
        "wheel", spin(0, 0, -0.01), periodic_detents=periodic(max_torque=0.02), initial_angle=-352, **WHEEL
    ),
    "crank": panel("crank", initial_angle=60),
    "joystick": panel("joystick", initial_value=[0.6, -0.7], auto_return=True, target=[-0.3, 0.5], height=0.2),
    "driven joystick": panel("joystick", go([0, 0.6]), go([-0.7, 0.3], 25), height=0.2),
    "falling joystick": level("joystick", initial_value=[0.3, 0.1], height=0.2),
    "resisting joystick": level("joystick", initial_value=[0, -0.6], resistance=0.03, height=0.2),
    # Gravity's torque is 0.2 kg · g · 0.1 m · sin(0.8 · 25°) = 0.067 N·m: above 0.055, and below √2 times that.
    "joystick that slips along an axis": level("joystick", initial_value=[0.8, 0], resistance=0.055, height=0.2),
    "joystick that holds on a diagonal": level("joystick", initial_value=[0.566] * 2, resistance=0.055, height=0.2),
    "weakly driven joystick": level(
        "joystick", go([0.1, 0]), initial_value=[0.6, 0.6], drive=pull(0.06, 8), height=0.2
    ),
    "joystick driven across": panel("joystick", go([-0.9, 0]), initial_value=[0.9, 0], drive=pull(60, 2), **WIDE),
    "joystick round its rim": panel("joystick", spin(0.01, 0, 0.004), initial_value=[0.5, 0.3], **WIDE),
    "joystick on a light root": panel(
        "joystick", go([0.7, 0.7]), root={"body": {"motion": "dynamic", "mass": 0.5}}, **WIDE
    ),
    "joystick detent": level(
        "joystick", initial_value=[0.47, 0.02], detents=[detent(x=0.5, y=0, frequency=20)], height=0.2
    ),
    "on the world": panel("lever", go(1), root={"shapes": []}),
    "on a moving root": panel(
        "lever",
        go(0.9),
        initial_value=0.2,
        root={"body": {"motion": "dynamic", "mass": 20, "angular_velocity": [1, 0, 2]}},
    ),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return in_both(CASES, tmp_path_factory.mktemp("controls"))


@pytest.mark.parametrize("name", CASES)
def test_it_works_as_in_the_runtime(results, name):
    def tracks(quantity):
        return [track(one, "controls", "it", quantity) for one in both]

    both = results[name]
    assert both[0]["not_loaded"] == []
    assert np.abs(np.subtract(*tracks("value"))).max() < (DEGREES if "wheel" in name or "crank" in name else SHARE)
    assert metres_apart(*tracks("position")) < 0.001
    assert degrees_apart(*tracks("rotation")) < DEGREES
    for state in ("detent", "is_pressed", "switch_position"):
        assert np.array_equal(*tracks(state))


@pytest.mark.parametrize(
    ("name", "quantity", "expected"),
    [
        ("slow button", "is_pressed", True),
        ("slider detent", "detent", 0),
        ("snapping switch", "switch_position", 1),
        ("knob at its upper stop", "value", 1),
        ("knob at its lower stop", "value", 0),
        ("wheel at its stop", "value", 600),
        ("joystick detent", "detent", 0),
        ("joystick that slips along an axis", "value", [1, 0]),
        ("joystick that holds on a diagonal", "value", [0.566, 0.566]),
    ],
)
def test_it_ends_where_its_record_says(results, name, quantity, expected):
    assert results[name][0]["last"]["controls"]["it"][quantity] == pytest.approx(expected, abs=SHARE)
