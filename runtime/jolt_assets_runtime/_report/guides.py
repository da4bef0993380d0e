"""Lines that show what has no surface: a control's travel, a joint, the way a belt runs, and a body's balance."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._check.toolkit import Node
from jolt_assets._geometry.toolkit import Frame
from jolt_assets._parts.controls import Arm, Motion, Sliding, Z
from jolt_assets.models._shared import ALONG_Y, ORIGIN
from jolt_assets_runtime._report.pieces import Piece, arrowhead, bounds, dots, joined, path, rim, segments
from jolt_assets_runtime._verify.engine import Floats, Layout, cross, length, perpendicular, unit
from jolt_assets_runtime._verify.trials.free_bodies import BASE_HEIGHT

_ARC_POINTS: Final = 33
_OUTSIDE: Final = 1.25  # of the grip's reach, which keeps an arc clear of the moving part
_MOST_NOTCHES: Final = 72  # more would merge into a line
_LOOKING_DOWN: Final = 0.35  # the slope of a view that is to show a floor plan too
_LIFT: Final = 0.02  # of a radius, which keeps a line out of the face that it lies on
_UP: Final = np.array([0.0, 0, 1])


class Site(NamedTuple):
    """The place and size of a body that a joint or belt is attached to."""

    pointer: str = ""
    pose: Frame = Frame()
    box: Floats | None = None
    """The box around its shapes, in its own frame."""


def pose_at(layout: Layout, value: complex) -> Frame:
    """Return the pose of a control's moving part at a value, in the control's frame."""
    return Frame.at(*layout.pose(np.array([layout.offset + layout.scale * value.real, layout.scale * value.imag])))


def travel_guide(layout: Layout, part: Piece, notches: list[complex]) -> Iterator[Piece]:
    """Yield a control's axis, travel and detents as one piece, then its end poses, in the control's frame."""
    size = np.ptp(part.vertices, axis=0)
    if layout.part.motion is Motion.SLIDES:
        # Over the part, where a slider's way would otherwise be inside the panel; or else beside it.
        grip = np.array([0, 0, 0.75 * size[2]] if layout.part.axis != Z else [0.65 * size[0], 0, 0])
        axis = segments(np.outer([-1, 1], layout.frame[:, 2]) * (layout.scale + abs(size @ layout.frame[:, 2])) * 0.75)
    else:
        grip = np.array(layout.grip) * _OUTSIDE
        along = layout.frame[:, 2]
        axis = segments(np.outer([-1, 1], along) * max(abs(size @ along) * 0.9, size.max() * 0.3))

    def way(values: list[complex]) -> Floats:
        return np.array([pose_at(layout, value).place(grip) for value in values]).reshape(-1, 3)

    routes = [way(route) for route in _routes(layout)]
    barb = min(float(length(np.diff(routes[0], axis=0)).sum()) * 0.35, size.max() * 0.12)
    heads = [arrowhead(route[-1], route[-1] - route[-2], barb) for route in routes[:2]]
    yield joined([axis, *map(path, routes), *heads, dots(way(notches))])
    if isinstance(layout.part, Sliding | Arm):
        outline = replace(part, triangles=part.triangles[:0])
        yield joined([outline.placed(pose_at(layout, end)) for end in (0, 1)])


def spokes(part: Piece) -> Piece:
    """Return a line from the middle to the rim on each face of a disc, which would otherwise not be seen to turn."""
    low, high = bounds([part])
    lift = _LIFT * high[0]
    return segments([[(0, 0, z), (high[0], 0, z)] for z in (low[2] - lift, high[2] + lift)])


def _routes(layout: Layout) -> list[list[complex]]:
    if layout.part.motion is Motion.TILTS:
        across = np.linspace(-1, 1, _ARC_POINTS)
        return [list(across), list(across * 1j), list(np.exp(1j * math.pi * across))]
    low = layout.low if math.isfinite(layout.low) else 0.0
    most = math.inf if layout.part.motion is Motion.SLIDES or not layout.scale else 0.97 * math.tau / abs(layout.scale)
    return [list(np.linspace(low, min(layout.high, low + most), _ARC_POINTS))]


def notches_of(node: Node, layout: Layout) -> list[complex]:
    """Return the values at which a control has a detent or a position."""
    found: list[complex] = []
    for detent in node.children("detents"):
        x, y = (detent.get("x"), detent.get("y")) if "x" in detent.values else (detent.get("value"), 0)
        found += [] if x is None or y is None else [complex(x, y)]
    found += list(np.linspace(0, 1, node.get("positions") or 0))
    for periodic in node.children("periodic_detents"):
        if 0 < (count := periodic.get("count") or 0) <= _MOST_NOTCHES:
            first = math.ceil(layout.low * count / 360) if math.isfinite(layout.low) else 0
            found += [angle for n in range(count) if (angle := (first + n) * 360 / count) <= layout.high]
    return found


def joint_guide(node: Node, a: Site, b: Site) -> Iterator[tuple[Piece, list[str]]]:
    """Yield the pieces that show a joint, each with the bodies that carry it, so that a replay shows it open."""
    sites = {"a": a, "b": b}
    anchors = [site.pose.place(node.get(f"anchor_{end}") or ORIGIN) for end, site in sites.items()]
    yield replace(segments(anchors), dots=np.arange(2)), [a.pointer, b.pointer]
    if node.model not in (models.HingeJoint, models.SliderJoint):
        return
    size = 0.25 * min((float(length(np.ptp(site.box, axis=0))) for site in (a, b) if site.box is not None), default=1)
    axes = [unit(site.pose.turn(node.get(f"axis_{end}") or ALONG_Y)) for end, site in sites.items()]
    for site, anchor, axis in zip((a, b), anchors, axes, strict=True):
        tip = anchor + size * axis
        yield joined([segments([anchor - size * axis, tip]), arrowhead(tip, axis, size / 5)]), [site.pointer]
    anchor = anchors[1]
    axis = axes[1]
    limits = node.get("limits")
    if node.model is models.SliderJoint:
        if limits:
            ends = anchor + np.outer(limits, axis)
            bar = perpendicular(axis) * size / 4
            yield segments([ends, *([end - bar, end + bar] for end in ends)]), [b.pointer]
        return
    # Angle 0 points at the body that turns.
    spoke = a.pose.place(np.zeros(3) if a.box is None else a.box.mean(axis=0)) - anchor
    spoke -= axis * (spoke @ axis)
    spoke = size * (unit(spoke) if length(spoke) > size / 100 else perpendicular(axis))
    low, high = limits or (-180, 180)
    angles = np.radians(np.linspace(low, high, _ARC_POINTS))[:, None]
    arc = anchor + np.cos(angles) * spoke + np.sin(angles) * cross(axis, spoke)
    yield path([anchor, *arc, anchor] if limits else arc), [b.pointer]


def belt_guide(node: Node, host: Site) -> Piece | None:
    """Return chevrons on the body's top that point the way that cargo goes, in the asset's frame."""
    if host.box is None or not node.get("direction"):
        return None
    way = np.array(node.get("direction"), float) * (-1 if (node.get("speed") or 0) < 0 else 1)
    way = host.pose.turn(np.eye(3)) @ way if node.get("space") == "world" else way
    size = np.ptp(host.box, axis=0)
    middle = host.box.mean(axis=0)
    along = unit(way * (1, 1, 0))
    side = cross(_UP, along)
    top = middle + _UP * (size[2] / 2 + 0.01 * size.max())
    if not along.any():
        tip = top + _UP * size.max() / 4 if way[2] > 0 else top
        arrow = [segments([top, top + _UP * size.max() / 4]), arrowhead(tip, way, size.max() / 10)]
        return joined(arrow).placed(host.pose)
    run, width = (float(1 / np.max(np.abs(axis[:2]) / (size[:2] + 1e-9))) for axis in (along, side))
    barb = min(run / 8, width / 3)
    tips = [top + along * (run * share + barb / 2) for share in (-0.3, 0, 0.3)]
    chevrons = [path([tip - barb * (along + side), tip, tip - barb * (along - side)]) for tip in tips]
    return joined(chevrons).placed(host.pose)


def balance_guide(body: Sequence[Piece], up: Floats) -> tuple[Piece, Floats]:
    """Return the outline of a body's base with its plumb line, and the direction from which to see how it leans."""
    points = np.concatenate([piece.vertices for piece in body if len(piece.triangles)])
    heights = points @ up
    base = points[heights <= heights.min() + BASE_HEIGHT]
    center = next(piece.vertices[0] for piece in body if piece.role == "center")
    foot = center - up * (center @ up - heights.min())
    lean = cross(foot - base.mean(axis=0), up)
    side = unit(lean) if lean.any() else perpendicular(up)
    return joined([rim(base), segments([center, foot]), dots(foot)]), side + _LOOKING_DOWN * up


def crossing_guide(point: Floats, normal: Floats, radius: float) -> Piece:
    """Return a ring on a surface, with four spokes that point at its middle and leave that free."""
    across = perpendicular(normal)
    angles = np.linspace(0, math.tau, _ARC_POINTS)[:, None]
    ways = radius * (np.cos(angles) * across + np.sin(angles) * cross(normal, across))
    spokes = [(point + 0.75 * way, point + 1.4 * way) for way in ways[: -1 : _ARC_POINTS // 4]]
    return joined([path(point + ways), segments(spokes)])
