"""What each object of a scene is for: a collider, a body, a control, or nothing."""

from __future__ import annotations

import re
from collections import defaultdict

from jolt_assets._base.rule import PROJECT, WARNING, Rules
from jolt_assets._convert.gltf_physics.bodies import gather_bodies, overlay
from jolt_assets._convert.gltf_physics.shapes import volume_mark
from jolt_assets._convert.log import NOT_CONVERTED, Log, quoted
from jolt_assets._convert.objects.control_marks import mark_control
from jolt_assets._convert.objects.detail_levels import later_level_marks
from jolt_assets._convert.objects.marks import FIT_PROPERTY, MEASURED_PROPERTY, NO_SHAPE, Mark, name_mark
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.properties import Properties
from jolt_assets._convert.objects.references import resolve_references
from jolt_assets._convert.options import Hints, Rank
from jolt_assets._geometry.primitive_fit import PRIMITIVES
from jolt_assets._scene.names import PREFIX, printable, unique_labels
from jolt_assets._scene.scene import Scene, SceneObject
from jolt_assets.models import BodyOptions, ImpactSensor
from jolt_assets.models._world import DEFAULT_LAYER

SHAPES = (*PRIMITIVES, "tapered_capsule", "convex", "auto", "decompose", "mesh", "heightfield", "plane", NO_SHAPE)
SHAPE_SYNONYMS = {
    "cube": "box",
    "cone": "tapered_cylinder",
    "hull": "convex",
    "convex_hull": "convex",
    "trimesh": "mesh",
    "height_field": "heightfield",
}
UNMARKED = "it is not marked, and other objects are"
_COMPOUND = "compound"
_COLUMN = re.compile(r"[-_]col[0-9]", re.IGNORECASE)  # more often a column or a colour than a hint
_SPECIAL_OPTIONS = ("layer", "impact_sensor")
_BELT_MARK = Mark("mesh", "it belongs to a belt that has no marked collider", is_default=True)

RULES = Rules("Converting")
UNREAD_HINT = RULES.define(
    "unread-hint",
    WARNING,
    PROJECT,
    summary="A name has a hint that Godot reads, and that `convert` reads only with `--hints godot`.",
    explanation="Godot takes `_` and `$` before a hint as well as `-`, and makes a dynamic body of `-rigid`. Those are "
    "not read by default, since a name such as `Pillar_col` may mean something else.",
    hint="Pass --hints godot if the model is named for Godot. If not, rename the object or pass --ignore unread-hint.",
)


def assign_roles(
    scene: Scene, unmarked_shape: str | None, hints: Hints, log: Log, rank: Rank = Rank.FLAG
) -> list[Part]:
    """Return the objects in their document's order, else by name.

    `unmarked_shape` applies if none is marked, and `rank` is who gave it.
    """
    for item in scene.objects:
        item.name = printable(item.name)
    labels = unique_labels(scene.objects)
    log.shown_as = {label: labels[item.split_from] for item, label in labels.items() if item.split_from}
    parts = {item: Part(item, label, Properties(item, label, log), hints) for item, label in labels.items()}
    for part in parts.values():
        part.tuned.update(log.tuned.get(part.label, ()))
    parts = _imported(parts, log)
    ordered = sorted(parts.values(), key=lambda part: (part.rank(), part.label))
    for part in ordered:
        for loss in part.item.losses:
            log.report(NOT_CONVERTED, part.label, loss)
    _link(parts, ordered)
    resolve_references(ordered)
    for part in _parents_first(ordered):
        inherited = part.parent.control if part.parent else None
        part.control = part if "type" in part.properties else inherited
        part.body = part.carrier = _body_of(part, log)

    own_marks = {part.item: _own_mark(part) for part in ordered}
    own_marks |= later_level_marks(ordered, own_marks)
    for part in ordered:
        if part.control is None:
            part.mark = own_marks[part.item] or _parent_mark(part.item, own_marks)
    for part in ordered:
        if part.control is None and part.mark is None:
            part.mark = _rigid_body_mark(part)

    any_marked = any(part.mark and part.mark.shape != NO_SHAPE and part.can_collide(part.mark) for part in ordered)
    option = rank.naming("as")
    if any_marked and unmarked_shape and rank > Rank.MODEL:
        message = f"{option} {unmarked_shape} has no effect, because the file marks its colliders"
        log.report(NOT_CONVERTED, None, message, f"Set {PREFIX}shape on the objects instead.")
    source = f"no object is marked, and {option} says {unmarked_shape}" if unmarked_shape else "no object is marked"
    # In a file with physics, a mesh without a collider is for looks, even if that leaves nothing.
    has_physics = any(part.item.physics for part in ordered)
    is_declared = any_marked or (has_physics and not (unmarked_shape and rank > Rank.MODEL))
    unmarked = "it has no glTF collider" if has_physics else UNMARKED
    fallback = None if is_declared else Mark(unmarked_shape or "mesh", source, is_default=True)
    bare_belts = _of_bare_belts(ordered)
    for part in ordered:
        if part.control is None:
            default = fallback or (_BELT_MARK if part in bare_belts else None)
            part.mark = _settle(part, part.mark, default, unmarked, log)
    if hints == "standard":
        _report_unread_hints(ordered, log)
    gather_bodies(ordered, log)
    for part in ordered:  # only now, since a control's marks say nothing of the panel under it
        if part.control is part:
            mark_control(part, own_marks)
    return ordered


def _imported(parts: dict[SceneObject, Part], log: Log) -> dict[SceneObject, Part]:
    """Return the parts without those that -noimp removes, which takes all below them too, as in Godot."""
    marks = {
        item: mark
        for item, part in parts.items()
        if part.hint == "noimp" and not _is_typed(part) and (mark := name_mark(item, part.hints))
    }
    kept = {}
    for item, part in parts.items():
        if item in marks:
            log.skipped(part.label, marks[item].source)
        elif above := next((above for above in item.ancestors() if above in marks), None):
            log.skipped(part.label, f"it is below {quoted(above.name)}, which is not to be imported")
        else:
            kept[item] = part
    return kept


def _is_typed(part: Part) -> bool:
    """Return whether a property says what it is, which wins over its name."""
    return "shape" in part.properties or "type" in part.properties


def _report_unread_hints(parts: list[Part], log: Log) -> None:
    """Warn of the names that --hints godot would make something else of."""
    unread = {
        part: mark
        for part in parts
        if part.reads_name and part.control is None and not _is_typed(part) and not _COLUMN.search(part.item.name)
        if (mark := name_mark(part.item, "godot")) and not name_mark(part.item, "standard")
    }
    # With Wall_col among unmarked meshes, the hint would leave out the others.
    others_would_go = any(part.mark and part.mark.is_default and part not in unread for part in parts)
    for part, mark in unread.items():
        if others_would_go or not (part.mark and part.mark.shape == mark.shape == "mesh"):
            log.report(UNREAD_HINT, part.label, f"{mark.source}: Godot reads that, but only --hints godot does here")


def _link(parts: dict[SceneObject, Part], ordered: list[Part]) -> None:
    # An owner is no collider itself, nor below one, so following owners can't go round in a circle.
    owners: defaultdict[str, dict[SceneObject | None, Part]] = defaultdict(dict)
    for part in ordered:
        if not any(parts[item].owner_names for item in (part.item, *part.item.ancestors())):
            owners[part.item.name].setdefault(part.item.parent, part)
    for part in ordered:
        parent = part.item.parent
        part.parent = parts[parent] if parent else None
        if any(item.name in part.owner_names for item in part.item.ancestors()):
            continue
        for name in part.owner_names:
            # Members of a collection instance share their names with those of the other instances.
            namesakes = owners.get(name, {})
            if owner := namesakes.get(parent) or (next(iter(namesakes.values())) if len(namesakes) == 1 else None):
                part.parent = owner
                break
    for part in ordered:
        if part.parent:
            part.parent.children.append(part)


def _parents_first(parts: list[Part]) -> list[Part]:
    ordered = [part for part in parts if part.parent is None]
    for part in ordered:
        ordered.extend(part.children)
    return ordered


def _body_of(part: Part, log: Log) -> Part | None:
    """Return the object whose body a part is on.

    An object with options, a belt or a joint is a body, except within a moving one, where it must say how it moves.
    """
    parent = part.parent
    properties = part.properties
    rigid = part.item.rigid_body
    outer = parent.body if parent else None
    if part.control is not None and rigid:
        hint = f"A control takes {PREFIX}mass and {PREFIX}resistance instead."
        log.report(NOT_CONVERTED, part.label, "the asset does not get its rigid body, as it belongs to a control", hint)
    if part.control is not None or _is_in_compound(part):
        return outer
    motion = part.item.physics and part.item.physics.motion
    is_named_rigid = part.hint == "rigid"
    is_declared = rigid or motion or is_named_rigid
    if parent and parent.moves and not is_declared and "motion" not in properties:
        return outer
    # A joint turns off collisions between its bodies, which must not take in the rest of the level.
    is_apart = part.is_joined and not (part.is_exported or (outer and outer.is_conveyor))
    if not (is_declared or is_apart or part.is_conveyor or properties.has_any(BodyOptions.model_fields)):
        return outer
    typed = properties.fields(BodyOptions, (name for name in BodyOptions.model_fields if name not in _SPECIAL_OPTIONS))
    if layer := properties.key("layer"):
        typed["layer"] = layer
    if (sensor := properties.group("impact_sensor", ImpactSensor)) is not None:
        typed["impact_sensor"] = sensor
    inherited = outer.options if outer and parent and not parent.moves else {}
    named = {"motion": "dynamic"} if is_named_rigid else {}
    if rigid and rigid.layer != DEFAULT_LAYER:
        named["layer"] = rigid.layer
    part.options = {**inherited, **named, **(rigid.options if rigid else {}), **typed}
    if outer:
        part.tuned |= {name for name in outer.tuned & inherited.keys() if part.options[name] == inherited[name]}
    if motion:
        overlay(part, part.options, {"motion": motion.kind}, log)
    return part


def _of_bare_belts(parts: list[Part]) -> set[Part]:
    """Return the objects of the belts that have no marked collider. Their meshes collide, as a control's do."""
    marked = [part for part in parts if part.mark and part.mark.shape != NO_SHAPE]
    served = {part.body for part in marked}
    stood_for = {name for part in marked for name in (part.plain_name, *part.owner_names)}
    bare = {part for part in parts if part.is_conveyor and part not in served and part.label not in stood_for}
    return {part for part in parts if part.body in bare}


def _is_in_compound(part: Part) -> bool:
    outer = part.parent.item.rigid_body if part.parent else None
    return part.item.rigid_body is not None and outer is not None and outer.shape == _COMPOUND


def _own_mark(part: Part) -> Mark | None:
    part.properties.take(MEASURED_PROPERTY)
    if "shape" in part.properties:
        part.properties.take(FIT_PROPERTY)
        shape = part.properties.choice("shape", SHAPES, SHAPE_SYNONYMS)
        typed = Mark(shape, f"its {PREFIX}shape is {shape}") if shape else Mark(NO_SHAPE, "it has an error")
        return volume_mark(part, typed)
    if part.is_explicit:
        return None if part.control is part else volume_mark(part, None)
    mark = name_mark(part.item, part.hints)
    if mark is None and part.item.is_cutter and part.item.rigid_body is None:
        return Mark(NO_SHAPE, "it is a Boolean modifier's cutter")  # as a collider it would seal what it opens
    return mark


def _parent_mark(item: SceneObject, marks: dict[SceneObject, Mark | None]) -> Mark | None:
    if item.surface is not None:
        for above in item.ancestors():
            if above.kind == "empty" and (mark := marks.get(above)):
                state = f"is left out: {mark.source}" if mark.shape == NO_SHAPE else "is marked"
                return Mark(mark.shape, f"its parent {quoted(above.name)} {state}")
    return None


def _rigid_body_mark(part: Part) -> Mark | None:
    if (rigid := part.item.rigid_body) is None:
        return None
    if any(child.mark and not child.item.rigid_body and child.body is part.body for child in part.children):
        return Mark(NO_SHAPE, "its marked colliders stand in for it")
    if rigid.shape != _COMPOUND:
        return Mark(rigid.shape, "it is a rigid body", on_bounds=True)
    if any(map(_is_in_compound, part.children)):
        return Mark(NO_SHAPE, "it is a compound of its children")
    return Mark("convex", "it is a rigid body")


def _settle(part: Part, mark: Mark | None, fallback: Mark | None, unmarked: str, log: Log) -> Mark | None:
    """Return the mark of an object that becomes a collider. For any other, log why it does not."""
    kind = part.item.kind
    if mark and mark.shape == NO_SHAPE:
        log.skipped(part.label, mark.source)
    elif part.can_collide(mark):
        if mark or fallback:
            return mark or fallback
        log.skipped(part.label, unmarked)
    elif mark and kind == "empty" and part.children:
        log.used(part.label, "a mark for its children", mark.source)
    else:
        what = "it has no vertices" if kind == "mesh" else f"it is {'an' if kind[0] in 'aeiou' else 'a'} {kind}"
        log.skipped(part.label, what)
        if kind == "mesh" and fallback and fallback.shape == "auto":
            mark = mark or fallback
        if mark:
            hint = f"Give it a mesh. An empty can stand for a shape if its {PREFIX}shape is box or sphere."
            log.report(NOT_CONVERTED, part.label, f"{mark.source}, but it gives no collider: {what}", hint)
    return None
