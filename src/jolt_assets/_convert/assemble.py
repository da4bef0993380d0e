"""Colliders, controls and joints, gathered into the bodies of one document."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from jolt_assets import _limits as limits
from jolt_assets._convert.colliders import Collider
from jolt_assets._convert.joints import Link, joint_fields
from jolt_assets._convert.log import Log, quoted
from jolt_assets._convert.marks import without_mark
from jolt_assets._convert.names import Distinct, derived_id, key_from
from jolt_assets._convert.placement import mirrored, pose_fields, rounded
from jolt_assets._convert.properties import PREFIX
from jolt_assets._convert.roles import Part
from jolt_assets._geometry.frames import Frame
from jolt_assets._rules.conversion import CONTROL_PARENT
from jolt_assets._rules.identity import DUPLICATE_KEY, RESERVED_KEY
from jolt_assets._rules.values import LIMIT_EXCEEDED
from jolt_assets._wording import counted, listed, show
from jolt_assets.models._bodies import ROOT_KEY
from jolt_assets.models._world import DEFAULT_LAYER

_STATIC_NAME = "static"


@dataclass
class Content:
    """What goes into one document."""

    colliders: list[Collider] = field(default_factory=list)
    controls: dict[Part, dict[str, Any] | None] = field(default_factory=dict)
    """None for one with an error, whose key is checked all the same."""
    links: list[Link] = field(default_factory=list)


@dataclass(frozen=True)
class Assembly:
    """A document's fields, and the object that each record came from, by the record's id."""

    fields: dict[str, Any]
    sources: dict[str, str]
    shapes: list[tuple[dict[str, Any], Collider]]
    """Each shape's record within `fields`, which has yet to get its dimensions or geometry."""
    root: str | None
    """The object whose options the root body has."""


def assemble(content: Content, mirror_x: bool, log: Log) -> Assembly:
    return _Assembler(content, mirror_x, log).assemble()


class _Keys:
    """The keys of one category. Typed ones must be unique; derived ones make way for them."""

    def __init__(self, parts: list[Part], log: Log, reserved: tuple[str, ...] = ()) -> None:
        self._typed: dict[Part, str] = {}
        owners: dict[str, Part] = {}
        for part in dict.fromkeys(parts):
            if (key := part.properties.key()) is None:
                continue
            if key in reserved:
                log.report(
                    RESERVED_KEY, part.label, f"{PREFIX}key is {show(key)}, which is reserved", "Choose another."
                )
            elif owners.setdefault(key, part) is not part:
                message = f"duplicate key: {PREFIX}key is {show(key)}, as on {quoted(owners[key].label)}"
                log.report(DUPLICATE_KEY, part.label, message, "Change one of them. Shift+D copies custom properties.")
            else:
                self._typed[part] = key
        self._distinct = Distinct(taken=(*reserved, *owners), limit=limits.MAX_KEY_LENGTH)
        self._first: dict[Part | None, str] = {}

    def next_for(self, part: Part | None, name: str) -> str:
        """The key of an object's record; numbered for any after its first."""
        if part in self._first:
            return self._distinct.claim(self._first[part])
        self._first[part] = (part and self._typed.get(part)) or self._distinct.claim(key_from(name))
        return self._first[part]


class _Assembler:
    def __init__(self, content: Content, mirror_x: bool, log: Log) -> None:
        self._content = content
        self._mirror_x = mirror_x
        self._log = log
        self._groups: defaultdict[Part | None, list[Collider]] = defaultdict(list)
        for collider in content.colliders:
            self._groups[collider.part.body].append(collider)
        self._sources: dict[str, str] = {}
        self._shapes_made: list[tuple[dict[str, Any], Collider]] = []
        self._record_counts: Counter[tuple[str, str | None]] = Counter()
        self._placed: dict[Part | None, tuple[str, Frame]] = {}
        self._body_keys_of: defaultdict[Part, list[str]] = defaultdict(list)
        # An object that is a body gives its key to the body, and not to its shape.
        self._shape_keys = _Keys([c.part for c in content.colliders if c.part.body is not c.part], log)

    def assemble(self) -> Assembly:
        root = self._choose_root()
        others = [body for body in self._groups if body is not None and body is not root]
        body_keys = _Keys(others, self._log, reserved=(ROOT_KEY,))
        fields: dict[str, Any] = {"shapes": [], "bodies": []}
        for body, colliders in sorted(self._groups.items(), key=lambda group: group[0].label if group[0] else ""):
            for index, batch in enumerate(self._batches(body, colliders)):
                if body is root and not index:
                    fields |= {"body": self._options(body, Frame()), "shapes": self._shapes(batch, ROOT_KEY, Frame())}
                    self._placed[body] = (ROOT_KEY, Frame())
                    continue
                key = body_keys.next_for(body, without_mark(body.label) if body else _STATIC_NAME)
                frame = body.frame if body else Frame()
                self._placed.setdefault(body, (key, frame))
                record = {**self._record("body", body, key), **pose_fields(frame), **self._options(body, frame)}
                fields["bodies"].append({**record, "shapes": self._shapes(batch, key, frame)})
        if root:
            root.properties.key()  # the root body's key is always `root`
        fields |= {"joints": self._joints(), "controls": self._controls(), "layers": self._layers()}
        self._summarise()
        return Assembly(fields, self._sources, self._shapes_made, root.label if root else None)

    def _choose_root(self) -> Part | None:
        """The body that carries the controls; else the plain static content, or the only body."""
        carriers = {part.body if part.body in self._groups else None: part for part in self._content.controls}
        if moving := [body for body in carriers if body is not None and body.moves]:
            for body, control in carriers.items():
                if body is not moving[0]:
                    message = f"it is not on {quoted(moving[0].label)}, a moving body that has controls of its own"
                    self._log.report(CONTROL_PARENT, control.label, message)
            return moving[0]
        if None in self._groups:
            return None
        if carriers:
            return next(filter(None, carriers), None)
        return next(iter(self._groups)) if len(self._groups) == 1 else None

    def _batches(self, body: Part | None, colliders: list[Collider]) -> list[list[Collider]]:
        most = limits.MAX_SHAPES_PER_BODY
        if body is not None and body.moves and len(colliders) > most:
            message = f"the {body.options['motion']} body has {len(colliders):,} shapes, and the limit is {most}"
            hint = "Join neighbouring colliders into fewer convex ones, or make the body static."
            self._log.report(LIMIT_EXCEEDED, body.label, message, hint)
        return [colliders[start : start + most] for start in range(0, len(colliders), most)]

    def _record(self, category: str, part: Part | None, key: str) -> dict[str, Any]:
        label = part.label if part else None
        self._record_counts[category, label] += 1
        record = {"id": derived_id(category, label or "", str(self._record_counts[category, label])), "key": key}
        if label is not None:
            self._sources[record["id"]] = record["name"] = label
        return record

    def _options(self, body: Part | None, frame: Frame) -> dict[str, Any]:
        if body is None:
            return {}
        options = dict(body.options)
        for name in ("velocity", "angular_velocity"):
            if name in options:
                options[name] = (mirrored(options[name], self._mirror_x, axial=name != "velocity") + 0.0).tolist()
        if offset := options.get("center_of_mass_offset"):  # typed along the object's own axes
            options["center_of_mass_offset"] = rounded(
                body.frame.axes @ mirrored(offset, self._mirror_x) @ frame.axes
            ).tolist()
        return options

    def _shapes(self, colliders: list[Collider], body_key: str, body_frame: Frame) -> list[dict[str, Any]]:
        shapes = []
        for collider in colliders:
            part = collider.part
            self._body_keys_of[part].append(body_key)
            record = self._record("shape", part, self._shape_keys.next_for(part, part.label))
            pose = pose_fields(body_frame.inverse() @ collider.frame)
            shapes.append({**record, "type": collider.type, **pose})
            self._shapes_made.append((shapes[-1], collider))
        return shapes

    def _joints(self) -> list[dict[str, Any]]:
        links = self._content.links
        keys = _Keys([link.part for link in links], self._log)
        return [
            self._record("joint", link.part, keys.next_for(link.part, link.part.label))
            | joint_fields(link, self._placed, self._mirror_x, self._log)
            for link in links
        ]

    def _controls(self) -> list[dict[str, Any]]:
        keys = _Keys(list(self._content.controls), self._log)
        controls = []
        for part, fields in self._content.controls.items():
            if fields is not None:
                key = keys.next_for(part, without_mark(part.label))
                controls.append(self._record("control", part, key) | fields)
                self._log.used(part.label, f"{fields['type']} {key}", f"it has a {PREFIX}type")
        return controls

    def _layers(self) -> list[dict[str, Any]]:
        named = {body.options.get("layer", DEFAULT_LAYER) for body in self._groups if body} - {DEFAULT_LAYER}
        return [{"id": derived_id("layer", key), "key": key} for key in sorted(named)]

    def _summarise(self) -> None:
        types = {collider.part: collider.type for collider in self._content.colliders}
        for body, (key, _) in self._placed.items():
            if body is not None:
                reason = "it is a rigid body" if body.item.rigid_body else "it has body options"
                self._log.used(body.label, f"{body.options.get('motion', 'static')} body {key}", reason)
        for part, keys in self._body_keys_of.items():
            shapes = types[part] if len(keys) == 1 else counted(len(keys), f"{types[part]} shape")
            motion = f"{part.body.options['motion']} " if part.body and part.moves else ""
            became = f"{shapes} on {motion}{listed(dict.fromkeys(keys), 'and')}"
            self._log.used(part.label, became, part.mark.source if part.mark else "")
