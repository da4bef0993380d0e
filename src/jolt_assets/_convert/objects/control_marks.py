"""Which objects of a control give it its size, and which are shapes of its own."""

from __future__ import annotations

from collections.abc import Mapping

from jolt_assets._convert.log import quoted
from jolt_assets._convert.objects.marks import NO_SHAPE, Mark
from jolt_assets._convert.objects.parts import Part
from jolt_assets._scene.names import PREFIX
from jolt_assets._scene.scene import SceneObject


def mark_control(control: Part, marks: Mapping[SceneObject, Mark | None]) -> None:
    """Settle `left_out` and `mark` for the objects of a control, given what each says of itself.

    It has shapes of its own if any has a `jolt_shape`, or several are marked by name. One collider that is marked
    by name can't be hollow, so it only gives the built-in part its size.
    """
    members = control.members()
    for part in members:
        mark = marks.get(part.item)
        if mark and mark.shape == NO_SHAPE and part is not control:
            part.left_out = mark.source
    for part in members[1:]:
        owner = part.parent
        if part.item.surface and not part.left_out and owner and owner.item.name in part.owner_names:
            owner.left_out = owner.left_out or "its marked colliders stand in for it"
    marked = {part: mark for part in members if (mark := _mark_of(part, control, marks)) and _is_solid(part, mark)}
    is_typed = any("shape" in part.properties and _is_shape(marks.get(part.item)) for part in members)
    if is_typed or len(marked.keys() - {control}) > 1:
        for part in members:
            part.mark = marked.get(part)
            part.left_out = "" if part.mark else part.left_out
    elif "shape" in control.properties and not control.properties.failed:
        hint = "A control always collides. Give it marked colliders, to collide in place of its mesh."
        control.properties.unused(f"{PREFIX}shape has no effect on this control", hint)


def _mark_of(part: Part, control: Part, marks: Mapping[SceneObject, Mark | None]) -> Mark | None:
    """Return an object's own mark, else that of a group above it, else the control's `jolt_shape`."""
    if (own := marks.get(part.item)) or part.left_out or part.item.surface is None:
        return own
    for above in part.lineage():
        mark = marks.get(above.item)
        if mark and ("shape" in above.properties if above is control else above.item.kind == "empty"):
            return Mark(mark.shape, f"its parent {quoted(above.item.name)} is marked")
        if above is control:
            break
    return None


def _is_shape(mark: Mark | None) -> bool:
    return mark is not None and mark.shape != NO_SHAPE


def _is_solid(part: Part, mark: Mark) -> bool:
    return _is_shape(mark) and part.can_collide(mark)
