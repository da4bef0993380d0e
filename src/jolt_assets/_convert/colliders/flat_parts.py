"""Flat parts of a model, such as an awning, as slabs that a hull can follow."""

from __future__ import annotations

import numpy as np

from jolt_assets._base import limits
from jolt_assets._base.rule import PROJECT, WARNING, Rules
from jolt_assets._convert.objects.parts import Part
from jolt_assets._cook.hull_reduction import Cloud
from jolt_assets._cook.merging import merged_down
from jolt_assets._geometry.hull import find_seed
from jolt_assets._geometry.vectors import Floats, cross
from jolt_assets._scene.scene import Surface

_THINNEST = 4 * limits.HULL_TOLERANCE
_USUAL_THICKNESS = 0.01
_SHARE_OF_SMALL = 0.01  # of the width, for a part under a metre
_SHARE_OF_WIDE = 0.001  # Jolt's builder can fail on a hull that is much thinner for its width
_STEEPEST_FLOOR = 0.5  # the cosine of its slope
_CONVEX_WITHIN = 0.01  # of the volume
_MOST_TRIANGLES = 256  # of a surface that is cut into convex slabs

RULES = Rules("Converting")
FLAT_PART = RULES.define(
    "flat-part",
    WARNING,
    PROJECT,
    summary="A part that is to be a hull or a primitive is flat, so it was given a thickness.",
    explanation="It grows behind its faces, by 1 cm at most, or by 0.1% of its width if that is more. A model in "
    "which everything is flat is the error `flat-hull` instead.",
    hint="If a modifier gives it its thickness, export the glTF with Apply Modifiers on. If it is meant to be flat, "
    "choose its thickness with --thicken, or pass --ignore flat-part.",
)


def has_solid_content(parts: list[Part]) -> bool:
    """Return whether anything collides as it is modelled. If nothing does, flatness is a mistake and no detail."""
    return any(map(_is_sound, parts))


def _is_sound(part: Part) -> bool:
    mark = part.mark
    surface = part.item.surface
    if mark is None:
        return part.control is part
    if (
        surface is None
        or mark.shape == "auto"
        or (not part.moves and (mark.on_bounds or mark.shape in ("mesh", "heightfield", "plane")))
    ):
        return True
    seed = find_seed(surface.used_points() @ part.item.matrix[:3, :3].T)
    return seed.flaw is None and seed.thickness > limits.HULL_TOLERANCE


def is_squashed(part: Part) -> bool:
    """Return whether its mesh is a solid that a scale of 0 has flattened."""
    surface = part.item.surface
    is_collapsed = np.linalg.matrix_rank(part.item.matrix[:3, :3]) < 3
    return bool(is_collapsed and surface and not find_seed(surface.used_points()).flaw)


def slab_thickness(surface: Surface) -> float:
    width = float(np.ptp(surface.used_points(), axis=0).max())
    usual = min(_USUAL_THICKNESS, _SHARE_OF_SMALL * width)
    return float(f"{max(_THINNEST, usual, _SHARE_OF_WIDE * width):.2g}")


def slab(surface: Surface, up: Floats) -> Floats:
    """Return the points of a flat surface, and the same again behind it. `up` is the world's, in its frame."""
    points = surface.used_points()
    return np.concatenate([points, points + _depth(surface, up)])


def convex_slabs(surface: Surface, up: Floats) -> list[Floats]:
    """Return slabs that follow a flat surface's holes and notches, or none if it is too intricate."""
    whole = slab(surface, up)
    depth = _depth(surface, up)
    corners = surface.vertices[np.unique(np.sort(surface.triangles, axis=1), axis=0)]
    volumes = np.abs(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) @ depth) / 2
    if volumes.sum() >= (1 - _CONVEX_WITHIN) * Cloud(whole).volume:
        return [whole]
    if len(corners) > _MOST_TRIANGLES:
        return []
    prisms = [np.concatenate([triangle, triangle + depth]) for triangle in corners if not _is_line(triangle)]
    return merged_down(prisms, 1, most_filled=_CONVEX_WITHIN * float(volumes.mean()))


def _is_line(triangle: Floats) -> bool:
    return not find_seed(triangle).corners


def _depth(surface: Surface, up: Floats) -> Floats:
    """Return the step from a flat surface to its slab's other face.

    It leads behind the faces, so that a rug's top and a cart's underside stay where they are. A floor that has
    two fronts, or is so wide that its slab would be a noticeable step, grows downward whichever way it faces.
    """
    points = surface.used_points()
    thickness = slab_thickness(surface)
    normal = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][2]
    lean = float(normal @ up) if abs(normal @ up) > 1e-6 else normal[np.abs(normal).argmax()]
    upward: Floats = normal * np.sign(lean)  # LAPACK's own sign varies
    a, b, c = surface.vertices[surface.triangles.T]
    areas = cross(b - a, c - a) @ upward
    faces_down = areas.sum() < -np.abs(areas).sum() / 2
    is_wide_floor = thickness > _USUAL_THICKNESS and upward @ up > _STEEPEST_FLOOR
    return upward * (thickness if faces_down and not is_wide_floor else -thickness)
