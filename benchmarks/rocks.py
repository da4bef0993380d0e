"""A level of separate rocks on a ground mesh."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np
import trimesh

_SPACING = 3.0  # m


def write_rocks(path: Path, count: int) -> None:
    """Write an OBJ in which each rock is a closed mesh of 320 triangles, and no two are alike."""
    side, random = math.ceil(math.sqrt(count)), np.random.default_rng(1)
    corners = np.array([[0, 0, 0], [0, 0, 1], [1, 0, 1], [1, 0, 0]]) * _SPACING * (side + 1)
    objects = {"Ground": (corners, np.array([[0, 1, 2], [0, 2, 3]]))}
    ball = trimesh.creation.icosphere(subdivisions=2, radius=0.5)
    for number in range(count):
        row, column = divmod(number, side)
        lumpy = ball.vertices * random.uniform(0.9, 1.1, (len(ball.vertices), 1))
        place = np.array([_SPACING * (column + 1), 0.3, _SPACING * (row + 1)])
        objects[f"Rock.{number:03}"] = lumpy + place, ball.faces
    first = 1
    with path.open("w", encoding="utf-8") as file:
        for name, (vertices, triangles) in objects.items():
            file.write(f"o {name}\n")
            np.savetxt(file, vertices, "v %.4f %.4f %.4f")
            np.savetxt(file, triangles + first, "f %d %d %d")
            first += len(vertices)
