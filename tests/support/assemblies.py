"""Sound assemblies, as plain data: a button on a throttle, handles on two doors, and a guard over a switch."""

from tests.support.documents import body, control, document, joint, shape


def box(size, position=(0, 0, 0), **fields):
    return shape(size=list(size), position=list(position), **fields)


def panel(*controls, **fields):
    """A desk whose top is at z = 0."""
    return document(box((1, 1, 0.1), (0, 0, -0.05)), controls=list(controls), **fields)


def drive(effort, frequency, name="max_torque"):
    return {name: effort, "frequency": frequency, "damping": 1}


def throttle(**fields):
    usual = {"key": "throttle", "size": [0.04, 0.04, 0.2], "mass": 0.5, "resistance": 1, "initial_value": 0.5}
    return control("lever", **usual | {"drive": drive(10, 10)} | fields)


def trigger(**fields):
    """A button on the tip of the throttle."""
    usual = {"key": "trigger", "parent_control": "throttle", "position": [0, 0, 0.205], "size": [0.02, 0.02, 0.01]}
    spring = {"travel": 0.006, "mass": 0.02, "auto_return": True, "drive": drive(5, 30, "max_force")}
    return control("button", **usual | spring | fields)


def switch(**fields):
    usual = {"key": "arm", "size": [0.008, 0.008, 0.03], "mass": 0.05, "min_angle": -25, "max_angle": 25}
    return control("switch", **usual | {"positions": 2, "drive": drive(0.5, 20)} | fields)


def guard(**fields):
    """A lid with three walls, hinged behind the switch. Its front is so near that the switch can't be thrown."""
    shapes = [
        box((0.03, 0.044, 0.002), (0, 0.022, 0.037)),
        box((0.03, 0.002, 0.036), (0, 0.043, 0.018)),
        *(box((0.002, 0.044, 0.036), (x, 0.022, 0.018)) for x in (-0.014, 0.014)),
    ]
    usual = {"key": "guard", "position": [0, -0.036, 0.002], "size": [0.03, 0.044, 0.038], "mass": 0.05}
    swing = {"min_angle": 0, "max_angle": 110, "resistance": 0.05, "shapes": shapes}
    return control("lever", **usual | swing | fields)


def guarded_switch(**fields):
    """The switch leans towards the guard's hinge, clear of its front."""
    return switch(**{"initial_value": 1} | fields)


def handle(door, x, **fields):
    """A lever that stands out of a door's face, and swings from side to side."""
    usual = {"key": f"{door}_handle", "parent_body": door, "position": [x, -0.02, 1], "size": [0.02, 0.02, 0.1]}
    spring = {"auto_return": True, "initial_value": 0.5, "target": 0.5, "drive": drive(5, 15), "mass": 0.3}
    return control("lever", **usual | {"rotation": [0.5, -0.5, 0.5, 0.5]} | spring | fields)


def doors(*walls, handles=None, mass=20, **hinge):
    """Two leaves in a frame, which open towards -Y by 90°."""
    leaves = {"left": -1, "right": 1}
    posts = [box((0.1, 0.1, 2.1), (side * 0.9, 0, 1.05)) for side in leaves.values()]
    return document(
        *posts,
        *walls,
        bodies=[
            body(key, position=[side * 0.41, 0, 1.05], mass=mass, shapes=[box((0.78, 0.04, 2))])
            for key, side in leaves.items()
        ],
        joints=[
            joint(
                key=f"{key}_hinge",
                body_a=key,
                anchor_a=[side * 0.39, 0, 0],
                anchor_b=[side * 0.8, 0, 1.05],
                axis_a=[0, 0, side],
                axis_b=[0, 0, side],
                **{"limits": [0, 90]} | hinge,
            )
            for key, side in leaves.items()
        ],
        controls=handles or [handle(key, side * 0.15) for key, side in leaves.items()],
    )
