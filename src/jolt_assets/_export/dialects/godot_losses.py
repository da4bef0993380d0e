"""What Godot's importer leaves out of a file with OMI's physics, or gets in another form."""

from __future__ import annotations

from collections.abc import Iterator

from jolt_assets import models
from jolt_assets._base.rule import PROJECT, WARNING, JsonPath, Rules
from jolt_assets._base.wording import length
from jolt_assets._export.dialects.omi import PLANE_WIDTH, is_tapered

RULES = Rules("glTF physics")
GODOT_IGNORES = RULES.define(
    "godot-ignores",
    WARNING,
    PROJECT,
    summary="`export --physics omi` writes this, but Godot's importer does not read it.",
    explanation="Godot makes bodies, areas and shapes, with their masses and a dynamic body's velocities. It reads no "
    "joint, physics material, collision filter or gravity factor. `convert` takes them all back.",
    hint="Set it up in Godot. OMI's add-on for Godot reads joints.",
)


def ignored_joints_and_layers(document: models.Document) -> Iterator[tuple[str, JsonPath]]:
    for index in range(len(document.joints)):
        yield "joints, so their bodies will be loose", ("joints", index)
    for index, layer in enumerate(document.layers):
        if layer.ignores:
            yield "layers, so all bodies will collide", ("layers", index, "ignores")


def ignored_options(options: models.BodyOptions, path: JsonPath) -> Iterator[tuple[str, JsonPath]]:
    ignored = {
        **({} if options.sensor else {"friction": "`friction`, and uses 1", "restitution": "`restitution`"}),
        **({"gravity_factor": "`gravity_factor`"} if options.motion == "dynamic" else {}),
    }
    if options.motion == "kinematic":
        ignored |= dict.fromkeys(("velocity", "angular_velocity"), "the velocity of a kinematic body")
    for name, what in ignored.items():
        value = getattr(options, name)
        if value != models.BodyOptions.model_fields[name].default and (name, value) != ("friction", 1):
            yield what, (*path, name)


def replacement(shape: models.Shape) -> str | None:
    """Return what Godot's importer lacks for a shape, and what it gets instead."""
    if isinstance(shape, models.Plane):
        return f"planes, and gets a mesh {length(PLANE_WIDTH)} wide instead"
    return "tapered shapes, and gets a hull instead" if is_tapered(vars(shape)) else None
