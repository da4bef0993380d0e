"""Faulty assets, each with its finding and its sound twin, and assets that only look suspicious."""

import copy
import math
from typing import NamedTuple

from tests.support.documents import (
    CUBE_TRIANGLES,
    MISSING,
    body,
    control,
    conveyor,
    cube,
    detent,
    document,
    joint,
    periodic,
    record,
    shape,
)
from tests.verify import mechanisms


class Case(NamedTuple):
    code: str
    pointer: str
    faulty: dict
    sound: dict
    has_cure: bool = True
    """Whether the finding must advise numbers that a test can apply."""


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return [*(math.sin(half) * (name == axis) for name in "xyz"), math.cos(half)]


ON_A_WALL = turn("x", 90)


def panel(*controls, **fields):
    return document(shapes=[], controls=list(controls), **fields)


def force(most=12, frequency=12, damping=1):
    return {"max_force": most, "frequency": frequency, "damping": damping}


def torque(most=4, frequency=15, damping=1):
    return {"max_torque": most, "frequency": frequency, "damping": damping}


def button(**fields):
    """The upstream example, unless `fields` say otherwise."""
    example = {"size": [0.12, 0.12, 0.03], "mass": 0.15, "auto_return": True, "drive": force()}
    return control("button", **(example | fields))


def lever(**fields):
    return control("lever", **({"mass": 0.4, "resistance": 1, "initial_value": 0.5} | fields))


def slider(*detents, **fields):
    return control("slider", **({"travel": 0.3, "resistance": 3, "detents": list(detents)} | fields))


def notch(value, **fields):
    return detent("max_force", **({"value": value, "max_force": 8} | fields))


def block(key, size, position, **fields):
    return body(key, shapes=[shape(size=size)], position=position, **fields)


def prop(*shapes, **options):
    return document(*shapes, body={"motion": "dynamic", **options})


def grid(cells=4, flipped=(), z=0):
    """A level floor of 2 m squares, two triangles each."""
    vertices = [[2 * x, 2 * y, z] for y in range(cells + 1) for x in range(cells + 1)]
    corners = [y * (cells + 1) + x for y in range(cells) for x in range(cells)]
    triangles = [one for a in corners for one in ([a, a + 1, a + cells + 2], [a, a + cells + 2, a + cells + 1])]
    turned = [one[::-1] if flipped == "all" or index in flipped else one for index, one in enumerate(triangles)]
    return shape("mesh", vertices=vertices, triangles=turned)


def arm(kind="hinge", **fields):
    """A level beam of 10 kg and 1 m, pinned to the world at one end. It takes 49 N·m to hold it."""
    pin = {"body_a": "arm", "body_b": None, "anchor_a": [-0.5, 0, 0], "anchor_b": [0, 0, 2]}
    beam = block("arm", [1, 0.1, 0.1], [0.5, 0, 2], mass=10)
    return document(shapes=[], bodies=[beam], joints=[joint(kind, **(pin | fields))])


def lift(**fields):
    return arm("slider", axis_a=[0, 0, 1], axis_b=[0, 0, 1], **fields)


def chain(links, last_mass, direction=(0, 0, -1)):
    def along(metres):
        return [metres * part for part in direction]

    size = [0.05 + 0.2 * abs(part) for part in direction]
    bodies = [block(f"link{n}", size, along(0.25 * n + 0.125), mass=1) for n in range(links)]
    bodies[-1]["mass"] = last_mass
    joints = [
        joint("ball", body_a=f"link{n}", body_b=f"link{n - 1}" if n else None, anchor_a=along(-0.125))
        | {"anchor_b": along(0.125 if n else 0)}
        for n in range(links)
    ]
    return document(shapes=[], bodies=bodies, joints=joints)


def belt(host=None, layers=MISSING, size=(1, 4, 0.2), **fields):
    host = block("belt", list(size), [0, 0, 0], motion="static", **(host or {}))
    own_layers = [record(key="cargo"), record(key="ghost", ignores=["default"])]
    belts = [conveyor(body="belt", layers=layers, **fields)]
    return document(shapes=[], bodies=[host], conveyors=belts, layers=own_layers)


def twins(code, pointer, make, faulty, sound, has_cure=True):
    return Case(code, pointer, make(copy.deepcopy(faulty)), make(copy.deepcopy(sound)), has_cure)


def control_twins(code, make, faulty, sound, at=""):
    return twins(code, "/controls/0" + at, lambda fields: panel(make(**fields)), faulty, sound)


def drive(most, target=-45, frequency=8):
    return {"target": target, "max_effort": most, "frequency": frequency, "damping": 1}


def _throttle(**spring):
    return lever(rotation=ON_A_WALL, detents=[detent(value=0.5, **spring)])


def _crank(**spring):
    return control("crank", mass=1, rotation=ON_A_WALL, periodic_detents=periodic(**spring))


def _stick(**fields):
    return control("joystick", **({"radius": 0.02, "height": 0.2, "mass": 0.3, "auto_return": True} | fields))


def _notched_stick(**spring):
    return _stick(auto_return=False, detents=[detent(x=0, y=0, **spring)], rotation=ON_A_WALL)


def _returning_lever(**fields):
    return lever(auto_return=True, target=0.5, **({"min_angle": -80, "max_angle": 80} | fields))


def _long_list(weakest):
    notches = [notch(n / 255, capture_range=0.001, release_range=0.003, frequency=40) for n in range(256)]
    notches[101]["max_force"] = weakest
    return panel(slider(*notches, rotation=ON_A_WALL, travel=1))


def _beside(obstacle, moving):
    return panel(moving, bodies=[block("wall", [0.2, 0.1, 0.6], obstacle, motion="static")])


def _block_mesh(corners):
    return shape("mesh", vertices=corners, triangles=CUBE_TRIANGLES)


def _cart(most):
    """Two wheels on one axle line, under a load that hangs between them. Only the first is driven."""
    tyre = {"radius": 0.4, "height": 0.25, "rotation": turn("y", 90)}
    wheels = [
        body(f"wheel{n}", shapes=[shape("cylinder", **tyre)], position=[x, 0, 0.4], mass=20, friction=1)
        for n, x in enumerate((-1, 1))
    ]
    axles = [
        joint(body_a=f"wheel{n}", body_b="load", anchor_b=[x, 0, 0.2], axis_a=[1, 0, 0], axis_b=[1, 0, 0])
        for n, x in enumerate((-1, 1))
    ]
    axles[0]["motor"] = {"speed": 4, "max_effort": most}
    return document(shapes=[], bodies=[block("load", [1.6, 0.1, 0.1], [0, 0, 0.2], mass=200), *wheels], joints=axles)


def _slung(most):
    ropes = [joint("rope", body_b=None, anchor_b=[x, 0, 0], length=[0, most]) for x in (-1, 1)]
    return document(shapes=[], bodies=[body()], joints=ropes)


_TALL = {"size": [0.2, 0.2, 1]}
_BALL = {"radius": 0.2}

FAULTY = {
    "soft button": control_twins("rests-pressed", button, {"drive": force(frequency=3.8)}, {}),
    "weak button": control_twins("rests-pressed", button, {"drive": force(1)}, {"drive": force(3)}),
    "weak and soft button": control_twins("rests-pressed", button, {"drive": force(1, 2)}, {"drive": force(3, 10)}),
    "button without a spring": control_twins("rests-pressed", button, {"auto_return": False}, {"auto_return": False, "resistance": 2}),
    "button that aims at pressed": control_twins("rests-pressed", button, {"target": 0.9}, {"initial_value": 0.9}),
    "sagging button": control_twins("rests-off-target", button, {"drive": force(frequency=5)}, {"drive": force(frequency=5), "rotation": ON_A_WALL}),
    "sagging stick": control_twins("rests-off-target", _stick, {"rotation": ON_A_WALL, "drive": torque(frequency=4)}, {"rotation": ON_A_WALL, "drive": torque(frequency=20)}),
    "hanging handle": control_twins("rests-off-target", lambda **fields: control("pull_handle", auto_return=True, rotation=turn("x", 180), **fields), {"drive": force(1)}, {"drive": force(5)}),
    "loose slider": control_twins("control-drifts", lambda **fields: slider(rotation=ON_A_WALL, initial_value=1, **fields), {"resistance": 1}, {}),
    "seized slider": control_twins("control-stuck", slider, {"resistance": 250}, {"resistance": 150}),
    "seized wheel": control_twins("control-stuck", lambda **fields: control("wheel", **fields), {"resistance": 15}, {"resistance": 5}),
    "mighty spring": control_twins("control-stuck", button, {"mass": 5, "drive": force(900, 30)}, {"mass": 5, "drive": force(150, 30)}),
    "button that stays down": control_twins("button-misfires", button, {"released_threshold": 0.05}, {"released_threshold": 0.15}),
    "chattering button": control_twins("button-misfires", lambda **fields: button(rotation=ON_A_WALL, target=0.3, pressed_threshold=0.4, released_threshold=0.35, **fields), {"drive": force(50, 3, 0)}, {"drive": force(50, 3)}),
    "lever too weak to rise": control_twins("no-return", _returning_lever, {"drive": torque(0.2)}, {"drive": torque(0.8)}),
    "overdamped slider": control_twins("no-return", lambda **fields: slider(auto_return=True, **fields), {"drive": force(12, 1, 30)}, {"drive": force(12, 4)}),
    "slow button": control_twins("sleeps-on-the-way", lambda **fields: button(rotation=ON_A_WALL, **fields), {"drive": force(frequency=0.5)}, {"drive": force(frequency=2)}),
    "weak detent": control_twins("detent-slips", _throttle, {"max_torque": 0.2, "frequency": 20}, {"frequency": 20}, "/detents/0"),
    "soft detent": control_twins("detent-slips", _throttle, {"frequency": 3}, {"frequency": 20}, "/detents/0"),
    "detent on a knife's edge": control_twins("detent-slips", lambda **spring: lever(detents=[detent(value=0.5, **spring)]), {"frequency": 1}, {}, "/detents/0"),
    "weak crank notches": control_twins("detent-slips", _crank, {"max_torque": 0.5, "frequency": 20}, {"max_torque": 4, "frequency": 20}, "/periodic_detents"),
    "weak stick detent": control_twins("detent-slips", _notched_stick, {"max_torque": 0.1, "frequency": 30}, {"frequency": 30}, "/detents/0"),
    "weak switch": control_twins("detent-slips", lambda **fields: control("switch", rotation=ON_A_WALL, **fields), {"drive": torque(0.1)}, {"drive": torque(1)}),
    "one weak detent of 256": twins("detent-slips", "/controls/0/detents/101", _long_list, 1, 8),
    "shadowed detent": control_twins("detent-missed", lambda **fields: slider(notch(0.4, **fields), notch(0.6)), {"release_range": 0.3}, {}, "/detents/1"),
    "detent above a stop": control_twins("detent-slips", lambda **fields: slider(notch(0.08, **fields), rotation=ON_A_WALL), {"max_force": 1}, {}, "/detents/0"),
    "feeble detent": control_twins("detent-missed", lambda **fields: slider(notch(0.5, **fields)), {"frequency": 0.01}, {"frequency": 2}, "/detents/0"),
    "slow detent": control_twins("sleeps-on-the-way", lambda **fields: slider(notch(0.5, **fields)), {"frequency": 0.4}, {"frequency": 1.5}, "/detents/0"),
    "mighty detent": control_twins("detent-sticks", lambda **fields: slider(notch(0.5, frequency=60, **fields), mass=1), {"max_force": 500}, {"max_force": 100}, "/detents/0"),
    "endless detent": control_twins("detent-sticks", lambda **fields: slider(notch(0.5, **fields)), {"release_range": 0.6}, {"release_range": 0.4}, "/detents/0"),
    "lever at a wall": twins("control-blocked", "/controls/0", lambda y: _beside([0, y, 0], lever()), 0.12, 0.17),
    "crank at a wall": twins("control-blocked", "/controls/0", lambda y: _beside([0, y, 0], control("crank")), -0.24, -0.28),
    "stick at a wall": twins("control-blocked", "/controls/0", lambda y: _beside([0, y, 0], _stick()), 0.12, 0.17),
    "knob in a wall": twins("control-blocked", "/controls/0", lambda y: _beside([0, y, 0], control("knob")), 0.09, 0.1),
    "slider at a button": twins("control-blocked", "/controls/0", lambda y: panel(slider(), button(position=[0, y, 0])), 0.2, 0.265),
    "leaning post": twins("body-topples", "/body", lambda angle: prop(shape(rotation=turn("x", angle), **_TALL)), 15, 5),
    "lopsided post": twins("body-topples", "/bodies/0", lambda x: document(shapes=[], bodies=[body(shapes=[shape(**_TALL)], center_of_mass_offset=[x, 0, 0])]), 0.15, 0.03),
    "sleepless pole": twins("body-topples", "/body", lambda x: prop(shape(size=[0.2, 0.2, 6]), allow_sleeping=False, center_of_mass_offset=[x, 0, 0]), 0.11, 0.03),
    "die": twins("body-tunnels", "/body", lambda ccd: prop(shape(size=[0.03] * 3), ccd=ccd), False, True),
    "sheet": twins("body-tunnels", "/body", lambda z: prop(shape(size=[0.5, 0.5, z])), 0.01, 0.12),
    "superball": twins("body-never-settles", "/body", lambda e: prop(shape("sphere", **_BALL), restitution=e, linear_damping=0), 1, 0.9),
    "floor face down": twins("floor-leaks", "/shapes/0", lambda flipped: document(grid(flipped=flipped)), "all", (), False),
    "one triangle face down": twins("floor-leaks", "/shapes/0", lambda flipped: document(grid(12, flipped)), [77], (), False),
    "floor face down under a roof": twins("floor-leaks", "/shapes/0", lambda flipped: document(grid(flipped=flipped), shape(size=[20, 20, 0.2], position=[0, 0, 3])), "all", (), False),
    "terrain upside down": twins("floor-leaks", "/shapes/0", lambda angle: document(shape("heightfield", rotation=turn("x", angle))), 180, 0, False),
    "hinge apart": twins("joint-starts-apart", "/joints/0/anchor_b", lambda z: arm(anchor_b=[0, 0, z]), 2.2, 2.001),
    "ball apart": twins("joint-starts-apart", "/joints/0/anchor_b", lambda x: arm("ball", anchor_a=[x, 0, 0]), 0, -0.5),
    "weld apart": twins("joint-starts-apart", "/joints/0/anchor_b", lambda x: arm("weld", anchor_b=[x, 0, 2]), 0.03, 0),
    "hinge askew": twins("joint-starts-apart", "/joints/0/axis_b", lambda axis: arm(axis_b=axis), [0, 0, 1], [0, 3, 0]),
    "anvil on a chain": twins("joint-unstable", "/joints/", lambda mass: chain(6, mass), 2000, 5),
    "ropes too short": twins("joint-unstable", "/joints/", _slung, 0.5, 1.2),
    "weak hinge motor": twins("motor-stalls", "/joints/0/motor", lambda most: arm(motor={"speed": -1, "max_effort": most}), 20, 80),
    "crawling cart": twins("motor-stalls", "/joints/0/motor", _cart, 3, 60),
    "weak lift": twins("motor-stalls", "/joints/0/motor", lambda most: lift(limits=[0, 1], motor={"speed": 1, "max_effort": most}), 60, 150),
    "weak hinge drive": twins("motor-stalls", "/joints/0/drive", lambda most: arm(drive=drive(most)), 20, 200),
    "lift that can't hold": twins("motor-stalls", "/joints/0/drive", lambda most: lift(limits=[-1, 1], drive=drive(most, 0)), 60, 200),
    "slider off its rail": twins("joint-starts-apart", "/joints/0/anchor_b", mechanisms.rail, [0.5, 0.2, 1], [0.5, 0, 1]),
    "stiff door": twins("joint-jammed", "/joints/0", lambda friction: mechanisms.door(friction=friction), 400, 40),
    "door at a step": twins("joint-jammed", "/joints/0", lambda y: mechanisms.in_the_doorway(y, motion="static"), 0.5, -0.5, False),
    "door at a heavy chest": twins("joint-jammed", "/joints/0", lambda mass: mechanisms.in_the_doorway(0.5, mass=mass), 500, 5, False),
    "heavy hatch": twins("joint-jammed", "/joints/0", lambda mass: mechanisms.hatch(mass, limits=[0, 80]), 48, 15),
    "lift under a beam": twins("joint-jammed", "/joints/0", mechanisms.hoist_under_a_beam, 1.7, 2.6),
    "drawers behind a stiff door": twins("joint-jammed", "/joints/3", lambda friction: mechanisms.drawers(door_friction=friction), 900, 1, False),
    "drawers at a pillar": twins("joint-jammed", "/joints/0", mechanisms.drawers_at_a_pillar, 0.5, 0.9, False),
    "piston at a wall": twins("joint-jammed", "/joints/0", mechanisms.piston, 0.9, 0.4, False),
    "ram at a heavy block": twins("joint-jammed", "/joints/0", lambda x: mechanisms.ram(3000, x), 0.7, -1, False),
    "weak closer on a lift": twins("joint-freezes", "/joints/1/drive", mechanisms.gate_on_a_hoist, 0.1, 20),
    "overloaded lift": twins("motor-stalls", "/joints/0/motor", mechanisms.loaded_hoist, 200, 20),
    "slow lift": twins("joint-freezes", "/joints/0/motor", lambda sleeps: mechanisms.hoist(speed=0.03, allow_sleeping=sleeps), True, False),
    "weak closer": twins("joint-freezes", "/joints/0/drive", mechanisms.closer, 0.5, 30),
    "soft closer": twins("joint-freezes", "/joints/0/drive", lambda frequency: mechanisms.closer(frequency=frequency), 0.06, 1),
    "floating limb": twins("joint-freezes", "/bodies/0", mechanisms.limb, 0.03, 1),
    "sagging hatch": twins("drive-falls-short", "/joints/0/drive", lambda frequency: mechanisms.hatch(10, limits=[-60, 0], drive=drive(150, 0, frequency)), 2, 8),
    "facing levers": twins("controls-collide", "/controls/0", mechanisms.facing_levers, 0.35, 0.6),
    "heavy stick": control_twins("rests-off-target", _stick, {"rotation": ON_A_WALL, "mass": 30, "drive": torque(5, 30)}, {"rotation": ON_A_WALL, "mass": 1, "drive": torque(5, 30)}),
    "heavy crank": control_twins("detent-slips", lambda mass: _crank(max_torque=4, frequency=30) | {"mass": mass}, {"mass": 20}, {"mass": 1}, "/periodic_detents"),
    "sagging detent": control_twins("detent-slips", lambda **fields: slider(notch(0.6, release_range=0.39, **fields), rotation=ON_A_WALL), {"frequency": 1.7}, {}, "/detents/0"),
    "icy belt": twins("conveyor-stalls", "/conveyors/0", lambda friction: belt({"friction": friction}), 0, 0.2),
    "belt too short": twins("conveyor-stalls", "/conveyors/0", lambda metres: belt(size=(1, metres, 0.2), speed=6), 3, 6),
    "steep belt": twins("conveyor-stalls", "/conveyors/0", lambda friction: belt({"friction": friction, "rotation": turn("x", 25)}), 0.2, 1),
    "belt upside down": twins("conveyor-stalls", "/conveyors/0", lambda angle: belt({"rotation": turn("y", angle)}), 180, 0, False),
    "belt for ghosts": twins("conveyor-stalls", "/conveyors/0", lambda layer: belt(layers=[layer]), "ghost", "cargo", False),
}  # fmt: skip

_LADDER = block("ladder", [0.4, 0.1, 2], [0, 0, 0.957], rotation=turn("x", 20), friction=1)
_WALL = shape(size=[2, 0.2, 3], position=[0, -0.49, 1.5])
_GROUND = shape(size=[6, 6, 0.2], position=[0, 0, -0.1])

SOUND = {
    "the upstream example": panel(button()),
    "thresholds at the stops": panel(button(rotation=ON_A_WALL, pressed_threshold=1, released_threshold=0)),
    "buttons edge to edge": panel(button(), button(key="next", position=[0.12, 0, 0])),
    "button sunk in its parent": document(controls=[button(position=[0, 0, 1.49])]),
    "latched button": panel(button(auto_return=False, initial_value=1, detents=[notch(0, frequency=30), notch(1, frequency=30)])),
    "lever in a sensor": panel(lever(), bodies=[body(motion="static", sensor=True)]),
    "lever in an ignored layer": panel(lever(), bodies=[body(motion="static", layer="ghost")], layers=[record(key="ghost", ignores=["default"])]),
    "controls on a loose crate": document(shape(), body={"motion": "dynamic"}, controls=[button(position=[0, 0, 1.5])]),
    "knob of ten turns": panel(control("knob", max_angle=3600, auto_return=True)),
    "hanging crank": panel(control("crank", rotation=ON_A_WALL)),
    "3600 notches": panel(control("wheel", periodic_detents=periodic(count=3600, capture_angle=0.04, release_angle=0.07))),
    "notches far round": panel(control("wheel", min_angle=7000, max_angle=7100, periodic_detents=periodic())),
    "switch of 16": panel(control("switch", positions=16, drive=torque(2, 30))),
    "stick with a gate": panel(_stick(auto_return=False, detents=[detent(x=x, y=y, frequency=30) for x, y in ((0, 0), (1, 0), (0, -1))])),
    "ball": prop(shape("sphere", **_BALL), restitution=0.7),
    "standing capsule": prop(shape("capsule"), character=True),
    "lying cylinder": prop(shape("cylinder", rotation=ON_A_WALL)),
    "cone": prop(shape("tapered_cylinder", top_radius=0)),
    "sleepless crate": prop(shape(), allow_sleeping=False, velocity=[30, 0, 0]),
    "balloon": prop(shape(size=[0.03] * 3), gravity_factor=-1),
    "sideways gravity": prop(shape(size=[2, 1, 1])) | {"settings": {"object_gravity": [0, -9.81, 0]}},
    "ladder on a wall": document(_GROUND, _WALL, body={"friction": 1}, bodies=[_LADDER]),
    "closed mesh": document(_block_mesh(cube(4, 4, 0.1))),
    "room with a ceiling": document(grid(), grid(flipped="all", z=2.5)),
    "beam through a pillar": document(_block_mesh(cube(1, 1, 4)), _block_mesh(cube(5, 2, 0.3))),
    "thick slab under a ceiling": document(_block_mesh(cube(4, 4, 2, (4, 4, -1))), grid(flipped="all", z=2.5), grid(z=-0.1)),
    "two-sided floor": document(grid(), grid(flipped="all")),
    "terrain with a hole": document(shape("heightfield")),
    "swinging chain": chain(20, 1, (1, 0, 0)),
    "ram that meets the ground": lift(motor={"speed": -2, "max_effort": 50}) | {"shapes": [_GROUND]},
    "flywheel": arm(anchor_a=[0, 0, 0], anchor_b=[0.5, 0, 2], motor={"speed": 10, "max_effort": 1}),
    "loose pair": document(shapes=[], bodies=[body(), body("lid", position=[0, 0, 3])], joints=[joint("weld", body_b="lid", anchor_a=[0, 0, 3])]),
    "pendulum on a rope": arm("rope", anchor_b=[-1, 0, 2.5]),
    "rope that snaps taut": arm("rope", anchor_a=[0, 0, 0], anchor_b=[0.5, 0, 2], length=[0, 8.05]),
    "bungee": arm("spring", anchor_b=[0, 0, 3], spring={"frequency": 0.7}),
    "suspension that sags": lift(anchor_a=[0, 0, 0], anchor_b=[0.5, 0, 2], drive=drive(1000, 0, 1.5)),
    "fast fan": arm(anchor_a=[0, 0, 0], anchor_b=[0.5, 0, 2], motor={"speed": 30, "max_effort": 50}),
    "brake": arm(motor={"speed": 0, "max_effort": 100}),
    "section of a belt": belt(size=(0.3, 0.5, 0.05), speed=-3),
    "fast belt that its cargo nearly catches up with": belt(size=(1, 3, 0.2), speed=5),
    "slow belt": belt(speed=0.02),
    "stopped belt": belt({"friction": 0}, speed=0),
}  # fmt: skip
