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
