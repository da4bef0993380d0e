"""Kit pieces as artists model them: floors, with things on them that lack the faces nobody sees."""

import itertools

import numpy as np
from scipy.spatial.transform import Rotation

from tests.cook.solids import joined, normals


def faces(*polygons):
    """A mesh of convex polygons, each with its own vertices."""
    fans = [[[0, n, n + 1] for n in range(1, len(polygon) - 1)] for polygon in polygons]
    return joined(*((np.array(polygon, float), fan) for polygon, fan in zip(polygons, fans, strict=True)))


def welded(mesh):
    vertices, numbers = np.unique(mesh[0].round(6), axis=0, return_inverse=True)
    return vertices, numbers.ravel()[mesh[1]]


def floor(xs, width):
    """Tiles between the given places along X."""
    return [[(a, 0, 0), (b, 0, 0), (b, width, 0), (a, width, 0)] for a, b in itertools.pairwise(xs)]


def extruded(profile, width, *, sides=True):
    """The faces of an (x, z) profile that runs up from the floor towards +X and back down, with no underside."""
    polygons = []
    for (x0, z0), (x1, z1) in itertools.pairwise(profile):
        polygons.append([(x0, 0, z0), (x1, 0, z1), (x1, width, z1), (x0, width, z0)])
    if sides:
        back = profile[-1][0]
        for (x0, z0), (x1, z1) in itertools.pairwise(profile):
            if (x1, z1) != (back, 0):
                side = [(back, 0), (x1, z1), (x0, z0)]
                polygons.append([(x, 0, z) for x, z in side])
                polygons.append([(x, width, z) for x, z in side[::-1]])
    return polygons


def ramp(start, end, height):
    return [(start, 0), (end, height), (end, 0)]


def kerb(start, end, height):
    return [(start, 0), (start, height), (end, height), (end, 0)]


def hump(start, end, height):
    return [(start, 0), ((2 * start + end) / 3, height), ((start + 2 * end) / 3, height), (end, 0)]


def stair(start, end, height, steps=4):
    xs, zs = np.linspace(start, end, steps + 1), np.linspace(0, height, steps + 1)
    return [
        (start, 0),
        *(point for n in range(steps) for point in ((xs[n], zs[n + 1]), (xs[n + 1], zs[n + 1]))),
        (end, 0),
    ]


PROFILES = (ramp, kerb, hump, stair)


def random_piece(chance, *, always_sides=False):
    """A sound floor with one or two things on it, which share some of its edges."""
    length, width, height = chance.uniform(2, 12), chance.uniform(0.5, 6), chance.uniform(0.1, 4)
    start = length * chance.uniform(0.3, 0.95)
    tiles = [[0, length], [0, start, length], [0, start, length, length + 2], [-3, 0, length]][chance.integers(4)]
    profile = PROFILES[chance.integers(4)](start, length, height)
    polygons = floor(tiles, width) + extruded(
        profile, width, sides=chance.random() < 0.8 or height > width or always_sides
    )
    if chance.random() < 0.3:  # a second one, the other way round, at the other end
        other = extruded(PROFILES[chance.integers(4)](-tiles[0] - length / 5, -tiles[0], height / 2), width)
        polygons += [[(-x, y, z) for x, y, z in polygon[::-1]] for polygon in other]
    vertices, triangles = faces(*polygons)
    vertices = Rotation.from_euler("z", chance.uniform(0, 7)).apply(vertices) + chance.uniform(-5, 5, 3)
    mesh = vertices, triangles[chance.permutation(len(triangles))]
    return welded(mesh) if chance.random() < 0.5 else mesh


def flipped(mesh, which):
    triangles = mesh[1].copy()
    triangles[which] = triangles[which][..., ::-1]
    return mesh[0], triangles


def footholds(mesh):
    """The middles of the triangles that can be stood on."""
    facing = normals(mesh)
    level = facing[:, 2] > 0.2 * np.linalg.norm(facing, axis=1)
    return mesh[0][mesh[1][level]].mean(axis=1)
