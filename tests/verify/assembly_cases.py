"""Assemblies by name, each with the findings that `verify` must give: their codes, and the keys that they are about."""

from tests.support.assemblies import box, doors, drive, guard, guarded_switch, handle, panel, throttle, trigger
from tests.support.documents import MISSING, body, control, document, joint, record
from tests.verify import kit

ON_A_WALL = [0.7071068, 0, 0, 0.7071068]
UPSIDE_DOWN = [1, 0, 0, 0]
TEE = [box((0.02, 0.02, 0.2), (0, 0, 0.1)), box((0.2, 0.02, 0.02), (0, 0, 0.21))]
CONSOLE = kit.box((1, 1, 0.3), (-0.5, -0.5, -0.3))


def button(z, **fields):
    """One that is 1 cm high, on the panel."""
    return trigger(**{"key": "button", "parent_control": MISSING, "position": [0, 0, z]} | fields)


def knob(**fields):
    usual = {"parent_control": "throttle", "position": [0, 0, 0.21], "radius": 0.02, "height": 0.02, "resistance": 0.1}
    return control("knob", **usual | fields)


def on(shapes, *controls):
    return document(*shapes, controls=list(controls))


def with_shape(data, *shapes):
    return data | {"shapes": [*data["shapes"], *shapes]}


def lid(**fields):
    """A flat guard, 2 mm over a button."""
    return guard(**{"shapes": [box((0.04, 0.06, 0.002), (0, 0.03, 0.011))]} | fields)


def level_throttle(**fields):
    return throttle(**{"min_angle": 60, "max_angle": 120, "position": [0, 0, 0.3], "mass": 0.2} | fields)


def under_hatch(limits):
    """A pull handle that hits the hatch over it, unless that is open."""
    hatch = body("hatch", mass=0.5, position=[0, 0, 0.02], shapes=[box((0.2, 0.2, 0.01))])
    ends = {"anchor_a": [0, -0.1, 0], "anchor_b": [0, -0.1, 0.02], "axis_a": [1, 0, 0], "axis_b": [1, 0, 0]}
    return panel(
        pull(position=[0, 0, 0.005]),
        bodies=[hatch],
        joints=[joint(key="hatch_hinge", body_a="hatch", limits=limits, **ends)],
    )


def pull(**fields):
    return control("pull_handle", **{"size": [0.02, 0.02, 0.01], "travel": 0.05, "resistance": 3} | fields)


def left_on_the_frame(y):
    return doors(handles=[handle("left", -0.15, position=[-0.15, y, 1], parent_body=MISSING)])


LATCH = {"position": [-0.3, -0.04, 2.1], "rotation": [0, 0, 0.7071068, 0.7071068], "resistance": 1, "initial_value": 1}
LAMP = body("lamp", motion="static", shapes=[box((0.1, 0.04, 0.02), (0, 0.11, 0.215))])
HULL = {"body": {"layer": "hull"}, "layers": [record(key="hull", ignores=["default"])]}
SPRUNG = {"auto_return": True, "target": 0.5, "resistance": 0, "drive": drive(0.3, 30)}
HIGH_KNOB = {"position": [0, 0, 0.51]}
SIDEWAYS = {"position": [0, -0.025, 0.15], "rotation": ON_A_WALL}
FAR_OVER = {"min_angle": -90, "max_angle": 0, "initial_value": 1, "position": [0, 0, 0], "resistance": 2}
WALL = box((0.2, 0.1, 0.4), (0, 0.13, 0.2))

SOUND = {
    "button on a throttle": panel(trigger(), throttle()),
    "button sunk in a throttle": panel(throttle(), trigger(position=[0, 0, 0.195])),
    "knob on a level throttle": panel(level_throttle(), knob(**HIGH_KNOB)),
    "sprung throttle": panel(level_throttle(**SPRUNG), knob(mass=0.02, **HIGH_KNOB)),
    "throttle through its own panel": with_shape(panel(throttle()), WALL),
    "button on a knob on a throttle": panel(throttle(), knob(), trigger(parent_control="knob", position=[0, 0, 0.225])),
    "throttles side by side": panel(
        throttle(),
        trigger(),
        throttle(key="b", position=[0.045, 0, 0]),
        trigger(key="c", parent_control="b", position=[0.045, 0, 0.205]),
    ),
    "handles on doors": doors(),
    "latch on a door's frame": doors(handles=[control("lever", min_angle=0, max_angle=180, **LATCH)]),
    "handle under a hatch": under_hatch([0, 110]),
    "guard": panel(guard(), guarded_switch()),
    "guard modelled open": panel(guarded_switch(), guard(initial_value=1)),
    "sprung guard": panel(guarded_switch(), guard(auto_return=True, resistance=0)),
    "lid over a button": panel(lid(), button(0.005)),
    "flush button": panel(button(-0.005)),
    "latched button": panel(button(-0.005, auto_return=False, resistance=1, initial_value=0.5)),
    "button in a well": on([box((1, 0.5, 0.1), (0, y, -0.05)) for y in (-0.262, 0.262)], button(-0.03)),
    "sunk lever": panel(throttle(position=[0, 0, -0.18])),
    "reversed knob": panel(knob(parent_control=MISSING, position=[0, 0, 0], rotation=UPSIDE_DOWN)),
    "flush button in a mesh": on([kit.mesh(CONSOLE)], button(-0.005)),
    "button in a cabin": on([kit.mesh(kit.box((2, 2, 2), (-1, -1, -1)))], button(0)),
    "button under a low roof": with_shape(panel(button(0.005)), kit.mesh(kit.sheet(1, 1, (-0.5, -0.5, 0.15)))),
    "button in a car's shell": on([kit.mesh(kit.box((1.6, 3, 1), (-0.8, -1.5, -0.65)))], button(0)),
    "button in a hull that hands pass": on([box((1, 1, 1))], button(0)) | HULL,
    "lever under a sheet": on([kit.mesh(kit.sheet(1, 1, (-0.5, -0.5, 0)))], throttle(rotation=UPSIDE_DOWN)),
    "guarded button on a throttle": panel(
        throttle(size=[0.08, 0.08, 0.2]),
        trigger(),
        lid(parent_control="throttle", position=[0, -0.036, 0.202], mass=0.03),
    ),
    "tee": panel(throttle(shapes=TEE, size=[0.001] * 3, resistance=5)),
}

FAULTY = {
    "rider hits the root": (with_shape(panel(throttle(), trigger()), WALL), "control-blocked", "throttle"),
    "rider hits a body": (
        panel(
            throttle(),
            trigger(),
            bodies=[body("lamp", motion="static", shapes=[box((0.1, 0.02, 0.02), (0, 0.06, 0.208))])],
        ),
        "control-blocked",
        "throttle",
    ),
    "rider starts in the root": (
        with_shape(panel(throttle(), trigger()), box((0.02, 0.02, 0.02), (0.015, 0, 0.205))),
        "control-blocked",
        "trigger",
    ),
    "riders collide": (
        panel(
            throttle(),
            trigger(size=[0.08, 0.02, 0.01]),
            throttle(key="b", position=[0.07, 0, 0], initial_value=0),
            trigger(key="c", parent_control="b", position=[0.07, 0, 0.205], size=[0.08, 0.02, 0.01]),
        ),
        "control-blocked",
        "throttle",
        "b",
    ),
    "rider weighs its parent down": (
        panel(level_throttle(**SPRUNG), knob(mass=0.15, **HIGH_KNOB)),
        "rests-off-target",
        "throttle",
    ),
    "rider is too heavy": (
        panel(level_throttle(resistance=10), knob(mass=4, **HIGH_KNOB)),
        "control-unstable",
        "throttle",
    ),
    "wheel is too heavy for its door": (
        doors(
            handles=[control("wheel", parent_body="left", position=[-0.2, -0.06, 1], rotation=ON_A_WALL, mass=60)],
            mass=1,
        ),
        "control-unstable",
        "wheel",
    ),
    "rider presses itself when it is tipped": (
        panel(throttle(**FAR_OVER), trigger(drive=drive(5, 5, "max_force"), **SIDEWAYS)),
        "rests-pressed",
        "trigger",
    ),
    "button in its throttle": (panel(throttle(), trigger(position=[0, 0, 0.15])), "control-buried", "trigger"),
    "handle in its door": (
        doors(handles=[handle("left", -0.15, position=[-0.15, 0.012, 1], size=[0.02, 0.02, 0.025])]),
        "control-buried",
        "left_handle",
    ),
    "handle hits the frame": (
        doors(handles=[handle("left", -0.78, min_angle=-80, max_angle=80)]),
        "control-blocked",
        "left_handle",
    ),
    "handle stops its door": (doors(box((0.02, 0.1, 0.1), (-0.17, -0.2, 1))), "joint-jammed", "left_hinge"),
    "handle left on the frame": (left_on_the_frame(-0.03), "joint-jammed", "left_hinge"),
    "handle left on the frame, in its door": (left_on_the_frame(-0.01), "control-blocked", "left_handle"),
    "hatch opens inward": (under_hatch([-110, 0]), "joint-jammed", "hatch_hinge"),
    "hatch hardly opens": (under_hatch([0, 5]), "control-blocked", "pull_handle"),
    "rider is carried under a body": (
        panel(throttle(), pull(parent_control="throttle", position=[0, 0, 0.205], mass=0.1), bodies=[LAMP]),
        "controls-collide",
        "pull_handle",
    ),
    "guard over a button hardly opens": (
        panel(guard(max_angle=10), button(0.005, position=[0, -0.01, 0.005])),
        "control-blocked",
        "guard",
    ),
    "guard hardly opens": (panel(guard(max_angle=15), guarded_switch()), "control-blocked", "guard"),
    "lid hardly opens": (panel(lid(max_angle=5), button(0.005)), "control-blocked", "guard"),
    "solid guard": (
        panel(guard(shapes=[box((0.03, 0.044, 0.038), (0, 0.022, 0.019))]), guarded_switch()),
        "control-blocked",
        "guard",
    ),
    "guard opens into a wall": (
        panel(
            guard(), guarded_switch(), bodies=[body("wall", motion="static", shapes=[box((1, 1, 0.01), (0, 0, 0.055))])]
        ),
        "control-blocked",
        "guard",
    ),
    "tee in another lever's way": (
        panel(throttle(shapes=TEE), throttle(key="b", position=[0.08, 0.08, 0], size=[0.02, 0.02, 0.25])),
        "control-blocked",
        "throttle",
        "b",
    ),
    "buried button": (panel(button(-0.008)), "control-buried", "button"),
    "buried lever": (on([box((1, 1, 1))], throttle()), "control-buried", "throttle"),
    "button out of the back": (on([box((1, 1, 0.006), (0, 0, -0.003))], button(-0.008)), "control-buried", "button"),
    "button in a mesh": (on([kit.mesh(CONSOLE)], button(-0.1)), "control-buried", "button"),
    "knob under a sheet": (
        on([kit.mesh(kit.sheet(1, 1, (-0.5, -0.5, 0)))], knob(parent_control=MISSING, position=[0, 0, -0.03])),
        "control-buried",
        "knob",
    ),
}
