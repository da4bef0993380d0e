"""The pieces that show a source model over its colliders, and the places where the two differ."""

from __future__ import annotations

from typing import Final

from jolt_assets import Finding
from jolt_assets._fit.toolkit import INVISIBLE_WALL, SourceModel
from jolt_assets_runtime._report.pieces import Piece, dots, solid
from jolt_assets_runtime._verify.engine import Floats

_MOST_POINTS: Final = 2000  # of a point cloud


def source_pieces(model: SourceModel, props: frozenset[str] | None, origin: tuple[float, ...]) -> list[Piece]:
    """Return a piece for each object of some props, or with None of the whole model, as seen from `origin`."""
    pieces = []
    for name, surface in model.surfaces(props):
        vertices = surface.vertices - origin
        cloud = vertices[:: len(vertices) // _MOST_POINTS + 1]
        piece = solid(vertices, surface.triangles) if len(surface.triangles) else dots(cloud)
        pieces.append(piece.named("source", "source", f"source object “{name}”", "source"))
    return pieces


def misfit_piece(finding: Finding, places: Floats) -> Piece:
    """Return dots on the places that a finding of `check-fit` is about."""
    if finding.code == INVISIBLE_WALL.code:
        return dots(places).named("wall", "source", f"Invisible wall, up to {finding.actual}.", "source")
    return dots(places).named("bare", "source", f"Missing collision, up to {finding.actual}.", "source")
