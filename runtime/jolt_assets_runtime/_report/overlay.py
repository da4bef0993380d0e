"""The pieces that show a source model over its colliders."""

from __future__ import annotations

from typing import Final

from jolt_assets._convert.source_model import SourceModel
from jolt_assets_runtime._report.pieces import Piece, dots, solid

_MOST_POINTS: Final = 2000  # of a point cloud


def source_pieces(model: SourceModel, props: frozenset[str] | None) -> list[Piece]:
    """Return a piece for each object of some props, or with None of the whole model."""
    pieces = []
    for name, surface in model.surfaces(props):
        cloud = surface.vertices[:: len(surface.vertices) // _MOST_POINTS + 1]
        piece = solid(surface.vertices, surface.triangles) if len(surface.triangles) else dots(cloud)
        pieces.append(piece.named("source", "source", f"source object “{name}”", "source"))
    return pieces
