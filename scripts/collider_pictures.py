"""Draws the pictures of docs/colliders.md: `python -m scripts.collider_pictures`."""

from __future__ import annotations

import struct
import tempfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from jolt_assets import convert
from jolt_assets._geometry.fit.surface import area_vectors, directions, spread_over
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.hull import exact_hull
from jolt_assets._geometry.rotations import from_euler, rotation_matrix
from jolt_assets._geometry.tessellation import primitive_triangles
from jolt_assets._geometry.vectors import Floats
from jolt_assets._parts.shapes import dimensions_of
from tests.support import props

_IMAGES = Path(__file__).parents[1] / "docs" / "images"
_PIXELS = 400  # of a panel, before it is halved to smooth its edges
_VIEW = rotation_matrix(from_euler(np.array([-60.0, 0, 0]))) @ rotation_matrix(from_euler(np.array([0, 0, -25.0])))
_LIGHT = np.array([-0.3, 0.5, 0.81])
_GREY = (200, 200, 205)
_BLUES = [(70, 130, 220), (90, 190, 235), (120, 150, 250)]
_ORANGES = [(240, 140, 50), (250, 190, 70), (230, 100, 70)]


def _mug() -> trimesh.Trimesh:
    cup = props.lathed([(0, 0), (0.04, 0), (0.04, 0.1), (0.034, 0.1), (0.034, 0.008), (0, 0.008)], 32)
    turns = np.linspace(-np.pi / 2, np.pi / 2, 9)
    path = np.column_stack([0.038 + 0.032 * np.cos(turns), 0 * turns, 0.052 + 0.032 * np.sin(turns)])
    rods = [trimesh.creation.cylinder(0.005, segment=path[step : step + 2], sections=8) for step in range(8)]
    mug: trimesh.Trimesh = props.joined(cup, *rods)
    return mug


def _shapes(model: trimesh.Trimesh, options: dict[str, Any]) -> list[tuple[Floats, tuple[int, ...]]]:
    """Return the triangles and the colour of each shape that `convert` gives a model."""
    with tempfile.TemporaryDirectory() as folder:
        model.export(path := Path(folder) / "model.stl")
        result = convert(path, mirror_x=False, **options)
    print(options, result.objects[0].became)
    drawn: list[tuple[Floats, tuple[int, ...]]] = []
    for index, shape in enumerate(result.documents[0].shapes):
        fields = shape.model_dump()
        if shape.type == "convex":
            hull = exact_hull(np.array(fields["points"]))
            corners = hull.vertices[hull.triangles]
        else:
            vertices, triangles = primitive_triangles(shape.type, dimensions_of(shape.type, fields))
            corners = vertices[triangles]
        colours = _ORANGES if shape.type == "convex" else _BLUES
        drawn.append((Frame.at(shape.position, shape.rotation).place(corners), colours[index % len(colours)]))
    return drawn


def _panel(model: trimesh.Trimesh, drawn: list[tuple[Floats, tuple[int, ...]]]) -> Floats:
    """Return a square of RGB pixels, painted with points of the triangles from far to near."""
    corners = np.concatenate([triangles for triangles, _ in drawn])
    corners = (corners - model.bounds.mean(axis=0)) @ _VIEW.T / np.linalg.norm(model.extents)
    colours = np.concatenate([np.tile(colour, (len(triangles), 1)) for triangles, colour in drawn])
    shades = colours * (0.45 + 0.55 * np.abs(directions(area_vectors(corners)) @ _LIGHT))[:, None]
    points, owners = spread_over(corners, 0.5 / _PIXELS)
    order = np.argsort(points[:, 2])
    x, y = np.clip((points[order, :2] * (1, -1) + 0.5) * _PIXELS, 0, _PIXELS - 1).astype(int).T
    pixels = np.full((_PIXELS, _PIXELS, 3), 255.0)
    pixels[y, x] = shades[owners[order]]
    halved: Floats = pixels.reshape(_PIXELS // 2, 2, _PIXELS // 2, 2, 3).mean(axis=(1, 3))
    return halved


def _png(pixels: Floats) -> bytes:
    height, width, _ = pixels.shape
    rows = np.pad(pixels.astype(np.uint8).reshape(height, -1), ((0, 0), (1, 0)))
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes(), 9), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def _draw(name: str, model: trimesh.Trimesh, *variants: dict[str, Any]) -> None:
    panels = [_panel(model, [(model.triangles, _GREY)]), *(_panel(model, _shapes(model, how)) for how in variants)]
    (_IMAGES / f"{name}.png").write_bytes(_png(np.hstack(panels)))


def main() -> None:
    auto = {"shape": "auto"}
    _draw("collider-kinds", props.fused(props.TABLE), {"shape": "box"}, {"shape": "convex"}, auto)
    _draw("collider-tolerance", _mug(), auto | {"tolerance": "1%"}, auto, auto | {"tolerance": "5%"})
    slats = [((0.08, 0.03, 1), (x, 0, 0.5)) for x in np.linspace(-0.7, 0.7, 7)]
    fence = props.boxes([*slats, *(((1.48, 0.03, 0.08), (0, 0.03, z)) for z in (0.2, 0.8))])
    _draw(
        "collider-opening",
        fence,
        auto | {"opening": 0.04, "tolerance": 0.02},
        auto | {"opening": 0.3, "tolerance": 0.02},
    )


if __name__ == "__main__":
    main()
