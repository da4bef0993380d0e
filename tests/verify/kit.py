"""Meshes as artists model them for kits and levels, built face by face."""

import itertools
import math

from tests.support.documents import cube, shape

_SIDES = {
    "bottom": (0, 2, 3, 1),
    "top": (4, 5, 7, 6),
    "south": (0, 1, 5, 4),
    "north": (2, 6, 7, 3),
    "west": (0, 4, 6, 2),
    "east": (1, 3, 7, 5),
}


def box(size, corner=(0, 0, 0), without=""):
    """The faces of a box, pointing outward."""
    points = cube(*size, at=[start + side / 2 for start, side in zip(corner, size, strict=True)])
    return [[points[index] for index in face] for name, face in _SIDES.items() if name not in without]


def sheet(x, y, corner=(0, 0, 0), rise=0):
    """One face that points up, and climbs along X."""
    left, front, z = corner
    return [[[left, front, z], [left + x, front, z + rise], [left + x, front + y, z + rise], [left, front + y, z]]]


def tiles(count, z=0, reversed_at=()):
    places = [(x, y) for x in range(count) for y in range(count)]
    faces = {place: sheet(2, 2, (2 * place[0], 2 * place[1], z)) for place in places}
    return [face for place, one in faces.items() for face in (reverse(one) if place in reversed_at else one)]


def reverse(faces):
    return [face[::-1] for face in faces]


def walls(size, corner=(0, 0, 0)):
    """Four that face inward."""
    return reverse(box(size, corner, "top bottom"))


def stairs(steps, reversed_tread=None):
    faces = []
    for step in range(steps):
        tread = sheet(0.3, 1.2, (0.3 * step, 0, 0.2 * step + 0.2))
        faces += box((0.3, 1.2, 0.2), (0.3 * step, 0, 0.2 * step), "top bottom north south east")
        faces += reverse(tread) if step == reversed_tread else tread
    return faces


def vault(radius, spring, depth):
    """The inside of a round arch."""
    curve = [(-radius * math.cos(math.pi * n / 8), spring + radius * math.sin(math.pi * n / 8)) for n in range(9)]
    curve = [(-radius, 0), *curve, (radius, 0)]
    pairs = itertools.pairwise(curve)
    return [[[x, 0, z], [x, depth, z], [u, depth, w], [u, 0, w]] for (x, z), (u, w) in pairs]


def mesh(faces, **fields):
    numbers = {}
    corners = [
        [numbers.setdefault(tuple(round(x, 6) for x in point), len(numbers)) for point in face] for face in faces
    ]
    triangles = [[face[0], face[n], face[n + 1]] for face in corners for n in range(1, len(face) - 1)]
    return shape("mesh", vertices=[list(point) for point in numbers], triangles=triangles, **fields)
