"""Doors, lifts, limbs and cockpit controls, as documents."""

from tests.support.documents import body, control, document, joint, shape

UP = [0, 0, 1]
GROUND = shape(size=[8, 8, 0.2], position=[0, 0, -0.1])


def part(key, size, position, **fields):
    return body(key, shapes=[shape(size=size)], position=position, **fields)


def pinned(kind, moving, anchor=(0, 0, 0), axis=UP, **fields):
    pin = [a + b for a, b in zip(moving["position"], anchor, strict=True)]
    ends = {"body_a": moving["key"], "body_b": None, "anchor_a": list(anchor), "anchor_b": pin}
    return joint(kind, **ends, axis_a=axis, axis_b=axis, **fields)


def door(*others, **fields):
    """A leaf of 1 m that opens towards +Y."""
    leaf = part("leaf", [1, 0.05, 2], [0.5, 0, 1.05], mass=25)
    hinge = pinned("hinge", leaf, [-0.5, 0, 0], **({"limits": [0, 90]} | fields))
    return document(GROUND, bodies=[leaf, *others], joints=[hinge])


def in_the_doorway(y, **fields):
    return door(part("chest", [0.5, 0.5, 0.5], [0.7, y, 0.25], friction=1, **fields))


def closer(max_effort=30, frequency=1.5):
    return door(drive={"target": 0, "max_effort": max_effort, "frequency": frequency, "damping": 1})


def hatch(mass, **fields):
    """A level leaf of 1 m that opens upwards."""
    leaf = part("leaf", [1, 1, 0.05], [0.5, 0, 1], mass=mass)
    return document(shapes=[], bodies=[leaf], joints=[pinned("hinge", leaf, [-0.5, 0, 0], [0, -1, 0], **fields)])


def hoist(*others, speed=0.5, max_effort=1500, **fields):
    """A deck of 100 kg, with its top at 0.3 m, that rises by 2 m."""
    deck = part("deck", [1.5, 1.5, 0.2], [0, 0, 0.2], mass=100, **fields)
    slider = pinned("slider", deck, limits=[0, 2], motor={"speed": speed, "max_effort": max_effort})
    return document(GROUND, bodies=[deck, *others], joints=[slider])


def loaded_hoist(mass):
    crates = [part(f"crate{n}", [0.5, 0.5, 0.5], [0, 0, 0.55 + n / 2], mass=mass / 2) for n in range(2)]
    return hoist(*crates)


def hoist_under_a_beam(z):
    return hoist(part("beam", [3, 0.2, 0.2], [0, 0, z], motion="static"), speed=0.2)


def drawers(*others, door_friction=None):
    """Three drawers that open towards +Y, behind a door if it has a friction."""
    bodies = [part(f"drawer{n}", [0.5, 0.5, 0.2], [0, 0, 0.3 + 0.3 * n], mass=4) for n in range(3)]
    joints = [pinned("slider", one, axis=[0, 1, 0], limits=[0, 0.4]) for one in bodies]
    if door_friction is not None:
        bodies.append(part("door", [0.6, 0.03, 1], [0, 0.3, 0.6], mass=5))
        joints.append(pinned("hinge", bodies[-1], [-0.33, 0, 0], limits=[0, 100], friction=door_friction))
    return document(GROUND, bodies=[*bodies, *others], joints=joints)


def drawers_at_a_pillar(y):
    return drawers(part("pillar", [0.3, 0.3, 1.2], [0, y, 0.6], motion="static"))


def gate_on_a_hoist(max_effort):
    data = hoist(gate := part("gate", [1, 0.05, 1], [0, 0, 0.9], mass=10), speed=0.2, max_effort=3000)
    closing = {"target": 0, "max_effort": max_effort, "frequency": 1, "damping": 1}
    hinge = pinned("hinge", gate, [-0.5, 0, 0], limits=[0, 90], drive=closing)
    data["joints"].append(hinge | {"body_b": "deck", "anchor_b": [-0.5, 0, 0.7]})
    return data


def ram(mass, x=0.7, **fields):
    """A ram of 800 N that runs along +X, at a block."""
    head = part("head", [0.2, 0.8, 0.4], [0, 0, 0.3], mass=30)
    slider = pinned("slider", head, axis=[1, 0, 0], motor={"speed": 0.4, "max_effort": 800}, **fields)
    block = part("block", [0.6, 0.6, 0.6], [x, 0, 0.3], mass=mass, friction=0.8)
    return document(GROUND, bodies=[head, block], joints=[slider])


def piston(wall_x):
    """A crank whose piston goes from 1.3 m to 0.7 m along X, and a wall that only the piston can meet."""
    crank = part("crank", [0.6, 0.1, 0.6], [0, 0, 1], mass=20)
    rod = part("rod", [1, 0.06, 0.06], [0.8, 0, 1], mass=4)
    head = part("head", [0.2, 0.6, 0.2], [1.3, 0, 1], mass=6)
    wall = part("wall", [0.1, 0.2, 0.4], [wall_x, 0.3, 1], motion="static")
    across = [0, 1, 0]
    joints = [
        pinned("hinge", crank, axis=across, motor={"speed": 2, "max_effort": 400}),
        pinned("hinge", rod, [-0.5, 0, 0], across) | {"body_b": "crank", "anchor_b": [0.3, 0, 0]},
        pinned("hinge", head, axis=across) | {"body_b": "rod", "anchor_b": [0.5, 0, 0]},
        pinned("slider", head, axis=[1, 0, 0]),
    ]
    return document(shapes=[], bodies=[crank, rod, head, wall], joints=joints)


def limb(gravity_factor):
    arm = part("arm", [0.6, 0.1, 0.1], [0.3, 0, 2], mass=1, linear_damping=8, gravity_factor=gravity_factor)
    return document(shapes=[], bodies=[arm], joints=[pinned("ball", arm, [-0.3, 0, 0])])


def rail(anchor_b):
    carriage = part("carriage", [0.3, 0.3, 0.3], [0, 0, 1], mass=5)
    return document(
        shapes=[], bodies=[carriage], joints=[pinned("slider", carriage, axis=[1, 0, 0]) | {"anchor_b": anchor_b}]
    )


def facing_levers(distance):
    """Two levers in one plane, which start leaning away from each other."""
    fields = {"size": [0.04, 0.04, 0.3], "min_angle": -50, "max_angle": 50, "mass": 0.3, "resistance": 2}
    near = control("lever", key="near", initial_value=1, **fields)
    far = control("lever", key="far", initial_value=0, position=[0, distance, 0], **fields)
    return document(shapes=[], controls=[near, far])
