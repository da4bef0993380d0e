"""Small valid documents, as plain data, for a test to break in one way."""

import copy
import itertools
import json
import tempfile
from pathlib import Path

from jolt_assets import Config, validate

_ids = itertools.count(1)
SPRING = {"frequency": 10, "damping": 1}
MISSING = object()

CUBE_TRIANGLES = [
    triangle
    for a, b, c, d in ((0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5))
    for triangle in ([a, b, c], [a, c, d])
]


def cube(x=1.0, y=None, z=None, at=(0, 0, 0)):
    size = (x, x if y is None else y, x if z is None else z)
    return [[((corner >> axis & 1) - 0.5) * size[axis] + at[axis] for axis in range(3)] for corner in range(8)]


SHAPES = {
    "box": {"size": [1, 2, 3]},
    "sphere": {"radius": 0.5},
    "capsule": {"radius": 0.25, "height": 1},
    "cylinder": {"radius": 0.25, "height": 1},
    "tapered_capsule": {"top_radius": 0.2, "bottom_radius": 0.3, "height": 1},
    "tapered_cylinder": {"top_radius": 0.2, "bottom_radius": 0.3, "height": 1},
    "convex": {"points": cube()},
    "mesh": {"vertices": cube(), "triangles": CUBE_TRIANGLES},
    "heightfield": {"sample_count": 4, "cell_size": [1, 2], "heights": [None, *(step / 8 for step in range(15))]},
    "plane": {},
}
_HELD = {"initial_value": 0, "auto_return": False, "target": 0, "detents": []}
_LINEAR = {**_HELD, "size": [0.1, 0.1, 0.03], "travel": 0.02, "drive": {"max_force": 12, **SPRING}}
_ANGULAR = {**_HELD, "drive": {"max_torque": 2, **SPRING}}
_ARM = {**_ANGULAR, "size": [0.03, 0.03, 0.2], "min_angle": -30, "max_angle": 30}
_ROUND = {"radius": 0.05, "height": 0.04}
CONTROLS = {
    "button": {**_LINEAR, "pressed_threshold": 0.8, "released_threshold": 0.6},
    "pull_handle": _LINEAR,
    "slider": _LINEAR,
    "lever": _ARM,
    "switch": {**_ARM, "positions": 3},
    "knob": {**_ANGULAR, **_ROUND, "min_angle": 0, "max_angle": 720},
    "joystick": {**_ANGULAR, **_ROUND, "max_angle": 25, "initial_value": [0, 0], "target": [0, 0]},
    "wheel": _ROUND,
    "crank": {"radius": 0.2, "handle_radius": 0.02, "handle_height": 0.1},
}


def new_id():
    return f"abcdef00-0000-4000-8000-{next(_ids):012x}"


def _merged(defaults, fields):
    return {name: value for name, value in (copy.deepcopy(defaults) | fields).items() if value is not MISSING}


def record(**fields):
    return _merged({"id": new_id()}, fields)


def shape(kind="box", **fields):
    defaults = {} if "buffer" in fields else SHAPES.get(kind, {})
    return _merged({"id": new_id(), "type": kind, **defaults}, fields)


def control(kind="button", **fields):
    common = {"position": [0, 0, 0], "rotation": [0, 0, 0, 1], "mass": 0.2, "resistance": 0}
    return _merged({"id": new_id(), "key": kind, "type": kind, **common, **CONTROLS.get(kind, {})}, fields)


def detent(effort="max_torque", **fields):
    return _merged({"capture_range": 0.05, "release_range": 0.1, effort: 1, **SPRING}, fields)


def periodic(**fields):
    return _merged({"count": 12, "capture_angle": 5, "release_angle": 10, "max_torque": 1, **SPRING}, fields)


def body(key="door", **fields):
    return _merged({"id": new_id(), "motion": "dynamic", "shapes": [shape()]}, {"key": key, **fields})


def joint(kind="hinge", **fields):
    return _merged({"id": new_id(), "type": kind, "body_a": "door", "body_b": "root"}, fields)


def conveyor(**fields):
    return _merged({"id": new_id(), "body": "root", "direction": [0, 1, 0], "speed": 1}, fields)


def document(*shapes, **fields):
    head = {"format": "joltphysics-authoring", "version": 3, "configuration_id": new_id()}
    return _merged({**head, "shapes": list(shapes) or [shape()]}, fields)


def everything():
    """A valid document with every type of record, and most options."""
    drive = {"target": 0, "max_effort": 5, **SPRING}
    controls = [control(kind) for kind in CONTROLS if kind not in ("slider", "lever", "joystick", "wheel")]
    return document(
        *map(shape, SHAPES),
        name="All of it",
        body={"friction": 0.5, "layer": "scenery"},
        settings={"stepping_mode": "semi_fixed", "max_sub_steps": 8, "object_gravity": [0, 0, -1.6]},
        layers=[record(key="scenery", ignores=["default"])],
        bodies=[body(mass=20, ccd=True, impact_sensor={"min_value": 1}, velocity=[1, 0, 0], position=[0, 0, 5])],
        joints=[
            joint("ball", type=MISSING, body_b=None),
            joint("weld"),
            joint("hinge", limits=[-90, 0], drive=drive),
            joint("slider", limits=[-1, 1], motor={"speed": 1, "max_effort": 5}),
            joint("rope", length=[0, 2]),
            joint("spring", spring={"frequency": 2}),
        ],
        conveyors=[conveyor(layers=["default"], space="world")],
        controls=[
            *controls,
            control("slider", detents=[detent("max_force", value=0.5)]),
            control("lever", detents=[detent(value=0), detent(value=1)]),
            control("joystick", detents=[detent(x=0.5, y=0)]),
            control("wheel", min_angle=-90, max_angle=900, initial_angle=400, periodic_detents=periodic()),
        ],
    )


def places(value):
    """Every container and step in some data, with only the start of a long array."""
    steps = list(value) if isinstance(value, dict) else range(min(len(value), 2))
    for step in steps:
        yield value, step
        if isinstance(value[step], dict | list):
            yield from places(value[step])


def write(path, data):
    """Write data as JSON, or text or bytes as they are."""
    if not isinstance(data, str | bytes):
        data = json.dumps(data, indent=2)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


def findings(data, **config):
    with tempfile.TemporaryDirectory() as folder:
        return validate(write(Path(folder, "asset.json"), data), config=Config(**config)).findings


def codes(data, **config):
    return [finding.code for finding in findings(data, **config)]
