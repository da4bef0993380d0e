"""Draws the survey's lines over the viewport."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import bpy
import gpu
from bpy.types import Context
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from . import survey
from .posing import following, previewed
from .survey import Sight

_COLOURS = {
    "static": (0.3, 0.85, 0.45),
    "kinematic": (0.7, 0.5, 1.0),
    "dynamic": (0.25, 0.65, 1.0),
    "center": (0.25, 0.65, 1.0),
    "sensor": (1.0, 0.45, 0.75),
    "control": (0.2, 0.9, 0.95),
    "travel": (1.0, 0.9, 0.2),
    "ends": (1.0, 0.9, 0.2),
    "joint": (1.0, 0.35, 0.3),
    "belt": (1.0, 0.9, 0.2),
}
_GUIDES = ("travel", "ends", "joint", "belt")
_HIDDEN = 0.25  # the opacity of a selected object's lines where something is in front of them
_MOST_OBJECTS = 1000  # with more, only so many selected ones are drawn, since each costs a few calls in every frame


class Line(NamedTuple):
    """One stroke of the survey, ready to draw."""

    name: str
    stroke: dict[str, Any]
    matrix: Matrix
    is_selected: bool


@dataclass
class _Canvas:
    handler: Any = None
    sights: dict[str, Sight] | None = None
    batches: dict[int, Any] = field(default_factory=dict)
    """The batch of each stroke of `sights`, by its `id`."""


_canvas = _Canvas()


def register() -> None:
    _canvas.handler = bpy.types.SpaceView3D.draw_handler_add(_on_draw, (), "WINDOW", "POST_VIEW")


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_canvas.handler, "WINDOW")
    vars(_canvas).update(vars(_Canvas()))


def is_crowded() -> bool:
    return sum(bool(sight.strokes) for sight in survey.latest.sights.values()) > _MOST_OBJECTS


def lines(context: Context) -> Iterator[Line]:
    """Yield the strokes that the overlay's settings ask for, each with its matrix."""
    session = context.window_manager.jolt_assets
    sights = survey.latest.sights
    objects = dict(context.scene.objects.items())
    selected = set(context.view_layer.objects.selected)
    chosen = {name for name, item in objects.items() if item in selected or item.parent in selected}
    names: Iterable[str] = sights
    if session.only_selected or is_crowded():
        names = islice((name for name in sights if name in chosen and sights[name].strokes), _MOST_OBJECTS)
    for name in names:
        item, sight = objects.get(name), sights[name]
        if sight.undo_pose and not (item and _is_in_sight(item)):
            continue
        moved = following(item, sight)
        for stroke in sight.strokes:
            if session.show_guides if stroke["role"] in _GUIDES else session.show_colliders:
                yield Line(
                    name, stroke, moved @ previewed(stroke["carrier"], sights, survey.latest.previews), name in chosen
                )


def draw(context: Context, size: Sequence[float]) -> None:
    """Draw with the current matrices of `gpu`, in a viewport of a size in pixels."""
    if _canvas.sights is not survey.latest.sights:
        _canvas.sights, _canvas.batches = survey.latest.sights, {}
    scale = context.preferences.system.ui_scale or 1
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("viewportSize", size)
    gpu.state.blend_set("ALPHA")
    for _, stroke, matrix, is_selected in lines(context):
        if id(stroke) not in _canvas.batches:
            _canvas.batches[id(stroke)] = batch_for_shader(shader, "LINES", {"pos": stroke["points"]})
        is_bold = stroke["role"] in _GUIDES and stroke["role"] != "ends"
        opacity = (1.0 if is_selected else 0.6) * (0.5 if stroke["role"] == "ends" else 1)
        colour = _COLOURS.get(stroke["role"], (1, 1, 1))
        passes = {"NONE": opacity} if is_bold else {"LESS_EQUAL": opacity} | ({"NONE": _HIDDEN} if is_selected else {})
        shader.uniform_float("lineWidth", scale * (2.0 if is_bold else 1.3))
        with gpu.matrix.push_pop():
            gpu.matrix.multiply_matrix(matrix)
            for depth_test, alpha in passes.items():
                gpu.state.depth_test_set(depth_test)
                shader.uniform_float("color", (*colour, alpha))
                _canvas.batches[id(stroke)].draw(shader)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def _is_in_sight(item: bpy.types.Object) -> bool:
    """Return whether an object shows, or is a hidden part of one that does, as colliders often are."""
    return bool(item.visible_get() or (item.parent and item.parent.visible_get()))


def _on_draw() -> None:
    context = bpy.context
    if (
        survey.latest.sights
        and context.space_data.overlay.show_overlays
        and context.window_manager.jolt_assets.show_overlay
    ):
        survey.keep_fresh()
        with gpu.matrix.push_pop_projection():
            nearer = gpu.matrix.get_projection_matrix()
            nearer[2][3] -= abs(nearer[2][3]) * 0.002 if context.region_data.is_perspective else 2e-5
            gpu.matrix.load_projection_matrix(nearer)  # so that a line on a surface is not hidden by it
            draw(context, (context.region.width, context.region.height))
