"""Small worlds for tests."""

import contextlib

import numpy as np
import pytest

from jolt_assets import Document
from jolt_assets_runtime import PhysicsError, Shape
from tests.support import documents as make

H = 1 / 60
G = 9.81
CUBE = Shape.box((1, 1, 1))
BALL = Shape.sphere(0.5)
FREE = {"motion": "dynamic", "gravity_factor": 0, "linear_damping": 0, "angular_damping": 0}


def add_floor(world, **options):
    return world.create_body(Shape.box((100, 100, 1)), (0, 0, -0.5), **options)


def add_cube(world, z=0.5, x=0, **options):
    return world.create_body(CUBE, (x, 0, z), **{"motion": "dynamic", **options})


def add_control(world, kind, parent=None, **options):
    return world.create_control(Document(controls=[make.control(kind)]).controls[0], parent, **options)


def run(world, steps):
    for _ in range(steps):
        world.step()


def close_to(expected, tolerance=1e-9):
    return pytest.approx(expected, abs=tolerance)


def grid(count, cell, height=lambda x, y: 0 * x):
    """The vertices and triangles of a square of count × count vertices, centred on the origin."""
    x, y = np.meshgrid(*[(np.arange(count) - (count - 1) / 2) * cell] * 2)
    cells = np.arange(count * count).reshape(count, count)[:-1, :-1].reshape(-1, 1, 1)
    triangles = (cells + np.array([[0, 1, count + 1], [0, count + 1, count]])).reshape(-1, 3)
    return np.stack([x, y, height(x, y)], axis=-1).reshape(-1, 3), triangles


def random_rotation(chance):
    quaternion = chance.normal(size=4)
    return (quaternion / np.linalg.norm(quaternion)).tolist()


def moving_shapes(chance, scale=1.0):
    """A record of each shape that can move, about 0.6 × scale across, and a compound."""

    def sized(kind, **sizes):
        return {"type": kind, **{name: np.multiply(size, scale).tolist() for name, size in sizes.items()}}

    directions = chance.normal(size=(20, 3))
    return {
        "box": sized("box", size=[0.6, 0.5, 0.4]),
        "sphere": sized("sphere", radius=0.3),
        "capsule": sized("capsule", radius=0.2, height=0.8),
        "cylinder": sized("cylinder", radius=0.25, height=0.5),
        "tapered_capsule": sized("tapered_capsule", top_radius=0.12, bottom_radius=0.25, height=0.8),
        "tapered_cylinder": sized("tapered_cylinder", top_radius=0.15, bottom_radius=0.3, height=0.5),
        "cone": sized("tapered_cylinder", top_radius=0, bottom_radius=0.3, height=0.5),
        "convex": sized("convex", points=0.35 * directions / np.linalg.norm(directions, axis=1, keepdims=True)),
        "compound": {
            "type": "compound",
            "children": [
                sized("box", size=[0.6, 0.2, 0.2]),
                sized("sphere", radius=0.15, position=[0.25, 0, 0.1]),
                sized("cylinder", radius=0.1, height=0.4, position=[-0.2, 0, 0]) | {"rotation": [0.6, 0, 0, 0.8]},
            ],
        },
    }


def static_shapes():
    vertices, triangles = grid(8, 0.4, lambda x, y: 0.1 * x + 0.02 * y * y)
    return {
        "plane": {"type": "plane"},
        "mesh": {"type": "mesh", "vertices": vertices.tolist(), "triangles": triangles.tolist()},
        "heightfield": {
            "type": "heightfield",
            "sample_count": 8,
            "cell_size": [0.4, 0.4],
            "heights": vertices[:, 2].tolist(),
        },
    }


def as_shape(record):
    """The runtime's shape for a record in the form of the scenes."""
    fields = dict(record)
    kind, position, rotation = fields.pop("type"), fields.pop("position", (0, 0, 0)), fields.pop("rotation", (0, 0, 0))
    if kind == "compound":
        fields["children"] = map(as_shape, fields["children"])
    if kind == "heightfield":
        heights = [np.finfo(np.float32).max if height is None else height for height in fields["heights"]]
        fields["heights"] = np.reshape(heights, (fields.pop("sample_count"), -1))
    return getattr(Shape, kind)(**fields).placed(position, rotation)


def state(world):
    """Everything that a user can read of a world."""
    names = [name for name in dir(type(world.bodies[0])) if not name.startswith("_")] if world.bodies else []
    values = [[getattr(body, name) for name in names if name != "world"] for body in world.bodies]
    plain = [[value for value in row if not callable(value)] for row in values]
    joints = [(joint, joint.settings) for joint in world.joints], world.links.save()
    controls = [(one, one.settings, one.value, one.is_grabbed, one.is_driving) for one in world.controls]
    return plain, joints, controls, list(world.layers), world.settings, world.time, world.collisions


@contextlib.contextmanager
def refused(world, code, match=None):
    """The block must raise the typed error with this code, and leave the world as it was."""
    before = state(world)
    with pytest.raises(PhysicsError, match=match) as caught:
        yield
    assert caught.value.code == code
    assert state(world) == before
