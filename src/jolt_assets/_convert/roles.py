"""What each object of a scene is for: a collider, a body, a control, or nothing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from jolt_assets._convert.log import Log, quoted
from jolt_assets._convert.marks import Mark, name_mark, owner_names, without_mark
from jolt_assets._convert.names import printable, unique_labels
from jolt_assets._convert.properties import PREFIX, Properties
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.primitive_fit import PRIMITIVES
from jolt_assets._mesh_files.scene import Scene, SceneObject
from jolt_assets._rules.conversion import NOT_CONVERTED, UNUSED_PROPERTY
from jolt_assets.models import BodyOptions, ImpactSensor

NO_SHAPE = "none"
SHAPES = (*PRIMITIVES, "convex", "decompose", "mesh", "heightfield", "plane", NO_SHAPE)
_SHAPE_SYNONYMS = {
    "cube": "box",
    "cone": "tapered_cylinder",
    "hull": "convex",
    "convex_hull": "convex",
    "trimesh": "mesh",
    "height_field": "heightfield",
}
_COMPOUND = "compound"
_SPECIAL_OPTIONS = ("layer", "impact_sensor")


@dataclass(eq=False)
class Part:
    """An object, and its place in the asset."""

    item: SceneObject
    label: str
    properties: Properties
    parent: Part | None = None
    """What it belongs to: the object that an Unreal name points to, else its parent."""
    children: list[Part] = field(default_factory=list)
    mark: Mark | None = None
    """Set if it is to be a collider."""
    control: Part | None = None
    """The control that it is, or moves with."""
    body: Part | None = None
    """The object whose body it is on, which may be itself. None for plain static content."""
    options: dict[str, Any] = field(default_factory=dict)
    """Body options, if it is a body, in Blender's frame."""
    left_out: str = ""
    """Why its mesh does not count towards the size of its control."""

    @cached_property
    def frame(self) -> Frame:
        return Frame.of(self.item.matrix)

    @property
    def moves(self) -> bool:
        return self.body is not None and self.body.options.get("motion", "static") != "static"

    @property
    def prop(self) -> str:
        """The name that it shares with the other parts of its prop."""
        top = self
        while top.parent is not None:
            top = top.parent
        # Unreal colliders with one owner belong together, even if the export lacks the owner.
        return without_mark(top.item.name) if owner_names(top.item.name) else top.label


def assign_roles(scene: Scene, unmarked_shape: str | None, log: Log) -> list[Part]:
    """The scene's objects in the order of their names. `unmarked_shape` applies if none is marked."""
    for item in scene.objects:
        item.name = printable(item.name)
    labels = unique_labels(scene.objects)
    parts = {item: Part(item, label, Properties(item, label, log)) for item, label in labels.items()}
    ordered = sorted(parts.values(), key=lambda part: part.label)
    _link(parts, ordered)
    for part in _parents_first(ordered):
        inherited = part.parent.control if part.parent else None
        part.control = part if "type" in part.properties else inherited
        part.body = _body_of(part, log)

    own_marks = {part.item: _own_mark(part) for part in ordered if part.control is not part}
    for part in ordered:
        if part.control is None:
            part.mark = own_marks[part.item] or _parent_mark(part.item, own_marks)
        elif (mark := own_marks.get(part.item)) and mark.shape == NO_SHAPE:
            part.left_out = mark.source
    _prefer_stand_ins(ordered)
    for part in ordered:
        if part.control is None and part.mark is None:
            part.mark = _rigid_body_mark(part)

    any_marked = any(part.mark and part.mark.shape != NO_SHAPE and _can_collide(part, part.mark) for part in ordered)
    if any_marked and unmarked_shape:
        message = f"--as {unmarked_shape} has no effect, because the file marks its colliders"
        log.report(NOT_CONVERTED, None, message, f"Set {PREFIX}shape on the objects instead.")
    source = f"no object is marked, and --as says {unmarked_shape}" if unmarked_shape else "no object is marked"
    fallback = None if any_marked else Mark(unmarked_shape or "mesh", source, is_default=True)
    for part in ordered:
        if part.control is None:
            part.mark = _settle(part, part.mark, fallback, log)
    return ordered


def _link(parts: dict[SceneObject, Part], ordered: list[Part]) -> None:
    # An owner is no collider itself, nor below one, so following owners can't go round in a circle.
    owners: defaultdict[str, dict[SceneObject | None, Part]] = defaultdict(dict)
    for part in ordered:
        if not any(owner_names(item.name) for item in _lineage(part.item)):
            owners[part.item.name].setdefault(part.item.parent, part)
    for part in ordered:
        parent = part.item.parent
        part.parent = parts[parent] if parent else None
        if parent and any(item.name in owner_names(part.item.name) for item in _lineage(parent)):
            continue
        for name in owner_names(part.item.name):
            # Members of a collection instance share their names with those of the other instances.
            namesakes = owners.get(name, {})
            if owner := namesakes.get(parent) or (next(iter(namesakes.values())) if len(namesakes) == 1 else None):
                part.parent = owner
                break
    for part in ordered:
        if part.parent:
            part.parent.children.append(part)


def _lineage(item: SceneObject | None) -> Iterator[SceneObject]:
    while item is not None:
        yield item
        item = item.parent


def _parents_first(parts: list[Part]) -> list[Part]:
    ordered = [part for part in parts if part.parent is None]
    for part in ordered:
        ordered.extend(part.children)
    return ordered


def _body_of(part: Part, log: Log) -> Part | None:
    """An object with options is a body, except within a moving one, where it must also say how it moves."""
    parent, properties, rigid = part.parent, part.properties, part.item.rigid_body
    outer = parent.body if parent else None
    if part.control is not None or _is_in_compound(part):
        return outer
    if parent and parent.moves and not rigid and "motion" not in properties:
        return outer
    if not rigid and not properties.has_any(BodyOptions.model_fields):
        return outer
    typed = properties.fields(BodyOptions, (name for name in BodyOptions.model_fields if name not in _SPECIAL_OPTIONS))
    if layer := properties.key("layer"):
        typed["layer"] = layer
    if (sensor := properties.group("impact_sensor", ImpactSensor, shorthand="min_value")) is not None:
        typed["impact_sensor"] = sensor
    inherited = outer.options if outer and parent and not parent.moves else {}
    part.options = {**inherited, **(rigid.options if rigid else {}), **typed}
    if "mass" in typed and "motion" not in part.options and not properties.failed:
        message, hint = f"{PREFIX}mass has no effect on a static body", f"Set {PREFIX}motion, or {PREFIX}type."
        log.report(UNUSED_PROPERTY, part.label, message, hint)
    return part


def _is_in_compound(part: Part) -> bool:
    outer = part.parent.item.rigid_body if part.parent else None
    return part.item.rigid_body is not None and outer is not None and outer.shape == _COMPOUND


def _own_mark(part: Part) -> Mark | None:
    if "shape" in part.properties:
        shape = part.properties.choice("shape", SHAPES, _SHAPE_SYNONYMS)
        return Mark(shape, f"its {PREFIX}shape is {shape}") if shape else Mark(NO_SHAPE, "it has an error")
    mark = name_mark(part.item.name)
    if mark is None and part.item.is_cutter and part.item.rigid_body is None:
        return Mark(NO_SHAPE, "it is a Boolean modifier's cutter")  # as a collider it would seal what it opens
    return mark


def _parent_mark(item: SceneObject, marks: dict[SceneObject, Mark | None]) -> Mark | None:
    if item.surface is not None:
        for above in _lineage(item.parent):
            if above.kind == "empty" and (mark := marks.get(above)):
                return Mark(mark.shape, f"its parent {quoted(above.name)} is marked")
    return None


def _prefer_stand_ins(parts: list[Part]) -> None:
    """Within a control too, an Unreal collider takes the place of the mesh that it is named after."""
    for part in parts:
        if part.control is None or part.control is part or part.item.surface is None or part.left_out:
            continue
        owner = part.parent
        if owner and owner.item.name in owner_names(part.item.name) and not owner.left_out:
            owner.left_out = "its marked colliders stand in for it"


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


def _can_collide(part: Part, mark: Mark | None) -> bool:
    """Whether it has a mesh, or is a lone, marked empty that stands for a shape."""
    item = part.item
    if item.surface is not None:
        return len(item.surface.vertices) > 0
    if mark is None or item.kind != "empty" or part.children:
        return False
    return item.drawn_as is not None or mark.shape in ("box", "sphere", "plane")


def _settle(part: Part, mark: Mark | None, fallback: Mark | None, log: Log) -> Mark | None:
    """The mark of an object that becomes a collider. Of any other, say why it does not."""
    kind = part.item.kind
    if mark and mark.shape == NO_SHAPE:
        log.skipped(part.label, mark.source)
    elif _can_collide(part, mark):
        if mark or fallback:
            return mark or fallback
        log.skipped(part.label, "it is not marked, and other objects are")
    elif mark and kind == "empty" and part.children:
        log.used(part.label, "a mark for its children", mark.source)
    else:
        what = "it has no vertices" if kind == "mesh" else f"it is {'an' if kind[0] in 'aeiou' else 'a'} {kind}"
        log.skipped(part.label, what)
        if mark:
            hint = f"Give it a mesh. An empty can stand for a shape if its {PREFIX}shape is box or sphere."
            log.report(NOT_CONVERTED, part.label, f"{mark.source}, but it gives no collider: {what}", hint)
    return None
