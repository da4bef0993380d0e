"""What a GLB holds for `convert` alone, and what it does not hold at all."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from jolt_assets import models
from jolt_assets._base.rule import NOTE, PROJECT, WARNING, JsonPath, Problems, Rules
from jolt_assets._base.wording import counted, show
from jolt_assets._export.dialects import godot_losses
from jolt_assets.models._base import Model
from jolt_assets.models._joints import AxisJoint

_OPTIONS_WITHOUT_A_PLACE = ("linear_damping", "angular_damping", "allow_sleeping", "ccd", "impact_sensor", "character")

RULES = Rules("glTF physics")
EXTRAS_ONLY = RULES.define(
    "extras-only",
    NOTE,
    PROJECT,
    summary="glTF's physics extensions can't say this, so `export` keeps it in `jolt_` extras alone.",
    explanation="`convert` takes it back, also after a visit to Blender. Other programs that read the file see no "
    "controls, conveyors or settings, and no damping, for example.",
    hint="If the file is for another engine, set this up there.",
)
NOT_EXPORTED = RULES.define(
    "not-exported",
    WARNING,
    PROJECT,
    summary="`export` leaves out a part of the document.",
    explanation="A field that the format does not define has no place in the file, so `convert` can't bring it back.",
    hint="Keep the document, or add the field again after converting.",
)


def losses(document: models.Document, *, for_godot: bool) -> Problems:
    """Yield what the GLB does not carry: one finding for each kind of thing, at the first of its kind."""
    reader = "Godot's importer" if for_godot else "glTF's physics"
    for what, path, others in _first_of_each(_extras_only(document, for_godot)):
        yield EXTRAS_ONLY.at(path, f"{reader} has no {what}: only `jolt_` extras hold that{others}")
    for what, path, others in _first_of_each(_ignored_by_godot(document) if for_godot else ()):
        yield godot_losses.GODOT_IGNORES.at(path, f"Godot ignores {what}{others}")
    for path in _unknown_fields(document, ()):
        yield NOT_EXPORTED.at(path, f"the unknown field {show(path[-1])} is left out", at_name=True)


def _first_of_each(found: Iterable[tuple[str, JsonPath]]) -> Iterator[tuple[str, JsonPath, str]]:
    """Yield each kind of thing with its first place, and the words for its other places."""
    places: defaultdict[str, list[JsonPath]] = defaultdict(list)
    for what, path in found:
        places[what].append(path)
    for what, paths in places.items():
        yield what, paths[0], f", here and in {counted(len(paths) - 1, 'more place')}" if len(paths) > 1 else ""


def _bodies(document: models.Document) -> Iterator[tuple[models.BodyOptions, JsonPath, list[models.Shape], JsonPath]]:
    """Yield each body's options and its shapes, each with its place."""
    if document.shapes:
        yield document.body, ("body",), document.shapes, ("shapes",)
    for index, body in enumerate(document.bodies):
        yield body, ("bodies", index), body.shapes, ("bodies", index, "shapes")


def _extras_only(document: models.Document, for_godot: bool) -> Iterator[tuple[str, JsonPath]]:
    for category in ("controls", "conveyors"):
        yield from ((category, (category, index)) for index in range(len(getattr(document, category))))
    if document.settings is not None:
        yield "world settings", ("settings",)
    for options, path, shapes, shapes_path in _bodies(document):
        for name in _OPTIONS_WITHOUT_A_PLACE:
            if getattr(options, name) != models.BodyOptions.model_fields[name].default:
                yield f"`{name}`", (*path, name)
        for index, shape in enumerate(shapes):
            if isinstance(shape, models.HeightField):
                yield "height fields, and gets a mesh instead", (*shapes_path, index)
            elif for_godot and (what := godot_losses.replacement(shape)):
                yield what, (*shapes_path, index)
    for index, joint in enumerate(document.joints):
        if isinstance(joint, AxisJoint) and joint.friction and (joint.motor or joint.drive):
            yield "friction for a joint whose motor is turned off", ("joints", index, "friction")


def _ignored_by_godot(document: models.Document) -> Iterator[tuple[str, JsonPath]]:
    yield from godot_losses.ignored_joints_and_layers(document)
    for options, path, _, _ in _bodies(document):
        yield from godot_losses.ignored_options(options, path)


def _unknown_fields(record: Model, path: JsonPath) -> Iterator[JsonPath]:
    yield from ((*path, name) for name in record.model_extra or ())
    for name in type(record).model_fields:
        value = getattr(record, name)
        if isinstance(value, Model):
            yield from _unknown_fields(value, (*path, name))
        elif isinstance(value, list) and value and isinstance(value[0], Model):
            for index, item in enumerate(value):
                yield from _unknown_fields(item, (*path, name, index))
