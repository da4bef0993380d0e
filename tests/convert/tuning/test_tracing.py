"""Setting the property that a value is traced to, and converting again, gives that value."""

import copy
from functools import reduce
from operator import getitem

import numpy as np
import pytest

from jolt_assets import Config
from jolt_assets._convert.steps import draft_conversion
from jolt_assets._convert.tuning.tracing import Trace, Tracer
from jolt_assets._format.serialization import plain
from tests.convert.modelling import Gltf, box, thing

ARM = box((0.02, 0.02, 0.2), (0, 0, 0.1))


def lone_prop():
    """Its root body is turned, and its overlapping shapes shift the centre of mass."""
    lid = thing("UBX_Lid", box(), at=(0.3, 0.1, 0.1))
    return [thing("Crate", None, thing("UBX_Base", box()), lid, at=(1, 2, 3), turn=(20, 30, 40), mass=50)]


def machine():
    return [
        thing("UBX_Floor", box((9, 9, 0.1)), at=(0, 0, -2)),
        thing("Door", box(), at=(3, 0, 0), turn=(0, 0, 25), shape="box", motion="dynamic", mass=9),
        thing("Lever", ARM, at=(0, 3, 0), type="lever", detents=[0.2, 0.8]),
        thing("Stick", ARM, at=(1, 3, 0), type="joystick"),
        thing("Wheel", box((0.2, 0.2, 0.02)), at=(2, 3, 0), type="wheel", periodic_detents=8),
    ]


def exported_door():
    """One object is both the body and its shape, as `export` writes it."""
    ids = {"id": "ad000000-0000-4000-8000-000000000001", "shape_id": "ad000000-0000-4000-8000-000000000002"}
    door = thing("door", box(), shape="box", motion="dynamic", mass=9, key="door", shape_key="leaf", **ids)
    return [door, thing("UBX_Floor", box(), at=(0, 0, -2))]


CASES = [
    (exported_door, "bodies/0/shapes/0/type", "convex", "door", "shape"),
    (exported_door, "bodies/0/shapes/0/key", "panel", "door", "shape_key"),
    (exported_door, "bodies/0/key", "gate", "door", "key"),
    (lone_prop, "body/mass", 20, "Crate", "mass"),
    (lone_prop, "body/center_of_mass_offset", [0.1, 0.02, -0.05], "Crate", "center_of_mass_offset"),
    (lone_prop, "body/velocity", [1, 2, 3], "Crate", "velocity"),
    (lone_prop, "body/angular_velocity", [1, 2, 3], "Crate", "angular_velocity"),
    (lone_prop, "shapes/1/key", "cover", "UBX_Lid", "key"),
    (lone_prop, "shapes/1/type", "convex", "UBX_Lid", "shape"),
    (machine, "bodies/0/center_of_mass_offset", [0.1, 0.02, -0.05], "Door", "center_of_mass_offset"),
    (machine, "bodies/0/impact_sensor", {"min_value": 3}, "Door", "impact_sensor"),
    (machine, "bodies/0/layer", "doors", "Door", "layer"),
    (machine, "controls/0/drive/frequency", 33, "Lever", "drive_frequency"),
    (machine, "controls/0/detents/1/max_torque", 0.7, "Lever", "detents"),
    (machine, "controls/0/min_angle", -12, "Lever", "min_angle"),
    (machine, "controls/1/target", [0.3, 0.1], "Stick", "target"),
    (machine, "controls/2/periodic_detents/count", 20, "Wheel", "periodic_detents_count"),
]


@pytest.fixture
def traced(tmp_path):
    def run(things, **flags):
        draft = draft_conversion(Gltf(*things).write(tmp_path / "model.glb"), None, Config(), flags=flags)
        assert draft.result().ok, draft.result().findings
        data = plain(draft.output.documents[0])
        return data, Tracer(data, draft.output.source_maps[0])

    return run


def path_of(pointer):
    return tuple(int(step) if step.isdigit() else step for step in pointer.split("/"))


def everything(things):
    return [found for one in things for found in (one, *everything(one.children))]


@pytest.mark.parametrize("mirror_x", [True, False])
@pytest.mark.parametrize(("model", "pointer", "value", "label", "name"), CASES, ids=[case[1] for case in CASES])
def test_the_traced_property_gives_the_wanted_value(traced, model, pointer, value, label, name, mirror_x):
    flags = {"mirror_x": mirror_x, "motion": "dynamic" if model is lone_prop else None}
    things = model()
    data, tracer = traced(things, **flags)
    path = path_of(pointer)
    wanted = copy.deepcopy(data)
    reduce(getitem, path[:-1], wanted)[path[-1]] = value
    trace = tracer.trace(wanted, path)
    assert trace[:2] == (label, name)
    next(one for one in everything(things) if one.name == label).extras[f"jolt_{name}"] = trace.value
    found = reduce(getitem, path, traced(things, **flags)[0])
    assert np.allclose(found, value, atol=3e-6) if name != "layers" and isinstance(value, list) else found == value


@pytest.mark.parametrize(
    ("pointer", "label"),
    [
        ("bodies/0/position", "Door"),
        ("bodies/0/shapes/0/size/1", "Door"),
        ("shapes/0", "UBX_Floor"),
        ("controls/1/rotation", "Stick"),
        ("configuration_id", None),
    ],
)
def test_what_no_property_gives_has_only_its_object(traced, pointer, label):
    data, tracer = traced(machine())
    assert tracer.trace(data, path_of(pointer)) == Trace(label)


def test_a_record_that_was_added_by_hand_has_no_object(traced):
    data, tracer = traced(machine())
    data["bodies"].insert(0, {**data["bodies"][0], "id": "00000000-0000-4000-8000-000000000000"})
    assert [tracer.trace(data, ("bodies", index, "mass")).object for index in (0, 1)] == [None, "Door"]


def test_a_toml_knows_an_exported_body_and_its_shape_as_one_object(tuned):
    result = tuned('[objects."door*"]\nmass = 3\nshape = "convex"\nshape_key = "panel"\n', *exported_door())
    (door,) = result.documents[0].bodies
    assert (result.findings, door.mass, door.shapes[0].type, door.shapes[0].key) == ((), 3, "convex", "panel")


def test_an_exported_body_can_have_its_shape_replaced(tuned):
    door, floor = exported_door()
    door.children += (thing("UBX_Leaf", box()),)
    result = tuned('[objects.door]\nshape = "none"\n', door, floor)
    assert (result.findings, [shape.name for shape in result.documents[0].bodies[0].shapes]) == ((), ["UBX_Leaf"])
