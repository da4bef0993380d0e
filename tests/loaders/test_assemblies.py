"""Controls on bodies and on other controls, with shapes of their own, and `extras`: real Jolt beside the runtime."""

import numpy as np
import pytest

from tests.loaders.running import ASKEW, Job, action, degrees_apart, in_both, in_loader, metres_apart, track, turn
from tests.support.documents import body, control, conveyor, cube, document, joint, record, shape

pytestmark = pytest.mark.jolt

SHARE, METRES, DEGREES = 0.02, 0.002, 1
STEPS = 60
DESK = shape("box", size=[1, 1, 0.1], position=[0, 0, -0.06])


def go(key, value, step=0):
    return action(step, "drive", key, value)


def box(size, position, **fields):
    return shape("box", size=size, position=position, **fields)


def throttle(**fields):
    """The button comes first, although it rides on the lever."""
    button = control("button", key="fire", parent_control="throttle", position=[0.1, 0, 0.31], mass=0.05)
    lever = {"size": [0.04, 0.04, 0.2], "mass": 0.5, "drive": {"max_torque": 20, "frequency": 4, "damping": 1}}
    return [button, control("lever", key="throttle", position=[0.1, 0, 0.1], **lever, **fields)]


def door(side, x):
    leaf = body(
        side, shapes=[box([0.4, 0.04, 1], [0.2, 0, 0])], mass=4, position=[x, 0, 1], rotation=turn((0, 0, 1), 20)
    )
    ends = {"body_a": side, "body_b": None, "anchor_b": [x, 0, 1], "axis_a": [0, 0, 1], "axis_b": [0, 0, 1]}
    hinge = joint("hinge", **ends, motor={"speed": x, "max_effort": 30})
    return leaf, hinge, control("lever", key=f"{side}_handle", parent_body=side, position=[x + 0.3, 0, 1])


def guarded(*actions):
    """The switch can tip only once the guard's front wall is out of its way."""
    walls = [box([0.1, 0.12, 0.01], [0, -0.06, 0.12]), box([0.1, 0.01, 0.12], [0, -0.12, 0.06])]
    strong = {"max_torque": 20, "frequency": 6, "damping": 1}
    lid = {"min_angle": -100, "max_angle": 0, "initial_value": 1, "auto_return": True, "target": 1, "drive": strong}
    guard = control("lever", key="guard", position=[0, 0.07, 0], shapes=walls, mass=0.5, **lid)
    tipping = {"min_angle": 0, "max_angle": 60, "initial_value": 0, "positions": 2, "size": [0.02, 0.02, 0.09]}
    switch = control("switch", key="arm", drive={"max_torque": 0.1, "frequency": 4, "damping": 1}, **tipping)
    return Job(document(DESK, controls=[guard, switch]), STEPS, actions=[*actions])


def doors():
    bodies, joints, controls = map(list, zip(door("left", -1), door("right", 1), strict=True))
    actions = [go("left_handle", 1), go("right_handle", 0.2)]
    return Job(document(shapes=[], bodies=bodies, joints=joints, controls=controls), STEPS, ASKEW, actions=actions)


def on_desk(controls, *actions):
    return Job(document(DESK, controls=controls), STEPS, ASKEW, actions=[*actions])


T_HANDLE = [shape("convex", points=(np.array(cube()) * 0.03).tolist()), box([0.2, 0.02, 0.02], [0.05, 0, 0.15])]
CASES = {
    "button on a throttle": on_desk(throttle(initial_value=0.1), go("throttle", 0.9), go("fire", 1, 20)),
    "three deep": on_desk(
        [
            control("knob", key="dial", parent_control="throttle", position=[0.1, 0, 0.35]),
            throttle(parent_control="carriage", initial_value=0.8)[1],
            control("slider", key="carriage", position=[0.1, 0, 0.1], initial_value=0.2, mass=2, travel=0.2),
        ],
        go("carriage", 1),
        go("throttle", 0.3),
    ),
    "handles on two doors": doors(),
    "lopsided handle": on_desk([control("lever", key="it", shapes=T_HANDLE, initial_value=0.4)]),
    "guard shut": guarded(go("arm", 1)),
    "guard opened": guarded(go("guard", 0), go("arm", 1, 25)),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return in_both(CASES, tmp_path_factory.mktemp("assemblies"))


@pytest.mark.parametrize("name", CASES)
def test_it_works_as_in_the_runtime(results, name):
    both = results[name]
    assert both[0]["not_loaded"] == []
    for key in both[1]["last"]["controls"]:
        values, positions, rotations = (
            [track(one, "controls", key, quantity) for one in both] for quantity in ("value", "position", "rotation")
        )
        assert np.abs(np.subtract(*values)).max() < SHARE
        assert metres_apart(*positions) < METRES
        assert degrees_apart(*rotations) < DEGREES


def test_a_rider_starts_where_its_parent_has_carried_it(results):
    first = results["button on a throttle"][0]["frames"][0]["controls"]
    assert metres_apart(first["fire"]["position"], first["throttle"]["position"]) == pytest.approx(0.21, abs=1e-5)


def test_a_hollow_guard_stops_its_switch_only_while_it_is_shut(results):
    shut, opened = (results[name][0]["last"]["controls"]["arm"]["value"] for name in ("guard shut", "guard opened"))
    assert 0.2 < shut < 0.8
    assert opened > 0.95


def test_every_record_has_its_extras_and_a_ray_finds_its_shapes(tmp_path):
    def tag(name):
        return {"extras": {"is": name, "pointer": [None, {"id": 1}]}}

    floor = shape("mesh", position=[10, 0, 0], **tag("floor"))
    asset = document(
        box([1, 1, 1], [0, 0, 0]),
        floor,
        box([1, 1, 1], [2, 0, 0], key="step", **tag("step")),
        bodies=[
            body(
                "drum",
                shapes=[shape("cylinder", **tag("skin"))],
                position=[4, 0, 0],
                center_of_mass_offset=[0, 0, 0.1],
                **tag("drum"),
            )
        ],
        controls=[control("lever", key="it", position=[6, 0, 0], shapes=[shape(**tag("grip"))], **tag("control"))],
        joints=[joint("ball", key="it", body_a="drum", **tag("joint"))],
        conveyors=[conveyor(key="it", **tag("conveyor"))],
        layers=[record(key="it", **tag("layer"))],
        **tag("document"),
    )
    rays = [[[x, 0.02, 5], [x, 0.02, -5]] for x in (0, 2, 4, 6, 10.2, 20)]
    result = in_loader({"it": Job(asset, rays=rays)}, tmp_path)["it"]
    assert result["not_loaded"] == []
    hits = result["shapes_hit"]
    assert [hit and hit["extras"].get("is") for hit in hits] == [None, "step", "skin", "grip", "floor", None]
    assert hits[1]["key"] == "step"
    assert result["extras"] == {
        "document": tag("document")["extras"],
        "bodies": {"root": tag("document")["extras"], "drum": tag("drum")["extras"]},
        **{f"{kind}s": {"it": tag(kind)["extras"]} for kind in ("layer", "joint", "control", "conveyor")},
    }
