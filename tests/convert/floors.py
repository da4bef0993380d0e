"""Floors made of tiles, and ways to measure what a conversion made of them."""

from collections import Counter

import numpy as np
from scipy.spatial.transform import Rotation

from tests.convert.modelling import box, grid, joined, thing, transform


def slab(x, y, size=(1, 1), depth=0.2, top=0.0):
    """A tile from its low corner."""
    return box((*size, depth), (x + size[0] / 2, y + size[1] / 2, top - depth / 2))


def sheet(x, y, size=(1, 1)):
    vertices, triangles = grid(np.zeros((2, 2)), size)
    return np.add(vertices, (x, y, 0)), triangles


def lid(mesh):
    vertices, triangles = mesh
    return vertices, triangles[vertices[triangles, 2].max(axis=1) > vertices[:, 2].min()]


CELLS = [(x, y) for x in range(8) for y in range(3)]
FLOORS = {
    "flush": [slab(x, y) for x, y in CELLS],
    "thicknesses": [slab(x, y, depth=0.1 + 0.07 * ((x + 2 * y) % 4)) for x, y in CELLS],
    "bricks": [slab(x - 0.37 * (y % 2), y) for x, y in CELLS],
    "overlapping": [slab(x, y, (1.2, 1.1)) for x, y in CELLS],
    "sheets": [sheet(x - 0.5 * (y % 2), y) for x, y in CELLS],
    "lids": [lid(slab(x, y)) for x, y in CELLS],
    "sheets and slabs": [(sheet if x % 2 else slab)(x, y) for x, y in CELLS],
    "one object": [joined(*(slab(x, y) for x, y in CELLS))],
    "one object of lids": [joined(*(lid(slab(x, y)) for x, y in CELLS))],
}
"""Each covers x from 0 to 7 and y from 0 to 3, at z = 0."""


def placed(meshes, turn=0, at=(0, 0, 0), noise=0.0, seed=0, **properties):
    offsets = np.random.default_rng(seed).uniform(-noise, noise, (len(meshes), 3))
    return [
        thing(f"Tile{index:04}", mesh, at=at + offset, turn=(0, 0, turn), **properties)
        for index, (mesh, offset) in enumerate(zip(meshes, offsets, strict=True))
    ]


def corners_of_things(things):
    return np.concatenate([(one.mesh[0] @ one.matrix[:3, :3].T + one.matrix[:3, 3])[one.mesh[1]] for one in things])


def corners_of(document):
    """The triangles of a document whose root has only meshes."""
    return np.concatenate(
        [
            (Rotation.from_quat(one.rotation).apply(np.array(one.vertices)) + one.position)[np.array(one.triangles)]
            for one in document.shapes
        ]
    )


def first_hits(corners, starts, direction):
    """How far each ray goes before it meets the front of a triangle."""
    u, v = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    normals = np.cross(u, v)
    front = normals @ direction < -1e-9
    offsets = starts[:, None] - corners[front, 0]
    facing = -normals[front] @ direction
    sideways = np.cross(offsets, direction)
    a, b = (sideways * v[front]).sum(axis=2) / facing, -(sideways * u[front]).sum(axis=2) / facing
    far = (offsets * normals[front]).sum(axis=2) / facing
    return np.where((a >= 0) & (b >= 0) & (a + b <= 1) & (far > 0), far, 1e3).min(axis=1, initial=1e3)


def edge_uses(shape):
    return Counter(frozenset(edge) for a, b, c in shape.triangles for edge in ((a, b), (b, c), (c, a)))


def area(corners):
    return np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1).sum() / 2


def clutter(seed):
    """A floor with walls, ramps and an L-shaped block that stand on it and cut through it and each other."""
    random = np.random.default_rng(seed)
    meshes = [slab(x, y, depth=random.choice([0.1, 0.3])) for x in range(4) for y in range(4)]
    for _ in range(8):
        size = random.choice([0.2, 0.5, 1, 2], 3)
        turn = (random.choice([0, 0, 0, 2, 15]), 0, random.choice([0, 0, 90, 45, random.uniform(0, 90)]))
        matrix = transform((*random.integers(0, 9, 2) / 2, size[2] * random.choice([0.5, 0.5, 0.25, -0.5])), turn)
        vertices, triangles = box(size)
        if random.random() < 0.25:
            vertices, triangles = joined(box(size), box(size, (size[0], 0, 0)), box(size, (0, size[1], 0)))
        meshes.append((vertices @ matrix[:3, :3].T + matrix[:3, 3], triangles))
    return placed(meshes, turn=random.choice([0, 31.7]), at=random.choice([0, 150]) * np.ones(3), noise=1e-5, seed=seed)
