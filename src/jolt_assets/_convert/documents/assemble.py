"""Colliders, controls and joints, gathered into the bodies of one document."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from jolt_assets._base import limits
from jolt_assets._check.rules.values import LIMIT_EXCEEDED
from jolt_assets._convert.colliders.collider import Collider
from jolt_assets._convert.documents.conveyors import read_belt
from jolt_assets._convert.documents.keys import CacheKeys, Keys
from jolt_assets._convert.documents.layers import layer_records
from jolt_assets._convert.documents.masses import settle_mass
from jolt_assets._convert.documents.origin import document_frame
from jolt_assets._convert.documents.root import choose_root, mounting_bodies
from jolt_assets._convert.documents.summary import shapes_in_words, summarise_body, summarise_shapes
from jolt_assets._convert.documents.whole_asset import Asset, TypedSettings, merged_settings, typed_name
from jolt_assets._convert.gltf_physics.motion import add_motion, moving_mass, solid_mass
from jolt_assets._convert.joints.links import Link
from jolt_assets._convert.joints.records import joint_fields
from jolt_assets._convert.log import NOT_CONVERTED, Log, quoted
from jolt_assets._convert.objects.extras import extras_field, merged_extras
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.options import Options
from jolt_assets._convert.placement import pose_fields, rounded
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._scene.names import PREFIX, Distinct, derived_id, key_from
from jolt_assets._scene.placement import mirrored
from jolt_assets.models._bodies import ROOT_KEY

_STATIC_NAME = "static"


@dataclass
class Content:
    """What goes into one document."""

    colliders: list[Collider] = field(default_factory=list)
    controls: dict[Part, dict[str, Any] | None] = field(default_factory=dict)
    """Each control's fields, or None if it has an error. Its key is checked all the same."""
    links: list[Link] = field(default_factory=list)
    assets: list[Asset] = field(default_factory=list)
    """The objects that stand for an exported document. The first counts."""
    layers: list[dict[str, Any]] = field(default_factory=list)
    """The layers that the file declares."""
    settings: list[TypedSettings] = field(default_factory=list)
    """The world's settings, other than those of an exported document."""
    extras: dict[str, Any] | None = None
    """The scene's own data for the game."""
    broken_props: set[str] = field(default_factory=set)
    """The props whose errors keep this content from being written."""


@dataclass(frozen=True)
class Assembly:
    """A document's fields, and the object that each record came from, by the record's id."""

    fields: dict[str, Any]
    sources: dict[str, str]
    shapes: list[tuple[dict[str, Any], Collider]]
    """Each shape's record within `fields`, which has yet to get its dimensions or geometry."""
    root: str | None
    """The object whose options the root body has."""
    identity: dict[str, Any] | None
    """The `configuration_id` and `name` that an exported document had."""
    origin: Frame
    """The document's frame in the placed scene."""


def assemble(content: Content, options: Options, log: Log) -> Assembly:
    log.assemblies.append(_Assembler(content, options, log).assemble())
    return log.assemblies[-1]


def _order(body: Part | None) -> tuple[float, str]:
    """Return the key that sorts a body among the others."""
    return (body.rank(), body.label) if body else (-1, "")


class _Assembler:
    def __init__(self, content: Content, options: Options, log: Log) -> None:
        self._content = content
        self._flags = options
        self._mirror_x = options.mirror_x
        self._log = log
        self._groups: defaultdict[Part | None, list[Collider]] = defaultdict(list)
        self._of_controls: defaultdict[Part | None, list[Collider]] = defaultdict(list)
        for collider in content.colliders:
            (self._of_controls if collider.part.control else self._groups)[collider.part.holder].append(collider)
        self._sources: dict[str, str] = {}
        self._shapes_made: list[tuple[dict[str, Any], Collider]] = []
        self._record_counts: Counter[tuple[str, str | None]] = Counter()
        self._placed: dict[Part | None, tuple[str, Frame]] = {}
        self._all_placed: defaultdict[Part | None, list[tuple[str, Frame]]] = defaultdict(list)
        self._owner_keys: defaultdict[Part, list[str]] = defaultdict(list)
        self._options_of: dict[Part, dict[str, Any]] = {}
        self._masses: dict[Part, MassProperties | None] = {}
        self._ids_kept: set[str] = set()
        self._cache_keys = CacheKeys()
        self._asset = next(iter(content.assets), None)
        parts = [*(collider.part for collider in content.colliders), *content.controls]
        self._origin = document_frame([self._asset.part] if self._asset else parts, options)
        self._belts = {body: belt for body in self._groups if body and (belt := read_belt(body, self._mirror_x, log))}
        # An object that is a body or a control gives its key to that, and not to its shape.
        self._shape_keys = Keys([c.part for c in content.colliders if c.part.holder is not c.part], log)

    def assemble(self) -> Assembly:
        mounts = mounting_bodies(self._content.controls, self._groups)
        unfit = {body for body, belt in self._belts.items() if not belt.works_in(self._origin)}
        root = choose_root(self._groups, mounts, self._asset.part if self._asset else None, unfit, self._log)
        others = [body for body in self._groups if body is not None and body is not root]
        body_keys = Keys(others, self._log, reserved=(ROOT_KEY,))
        fields: dict[str, Any] = {"shapes": [], "bodies": []}
        for body, colliders in sorted(self._groups.items(), key=lambda group: _order(group[0])):
            for index, batch in enumerate(self._batches(body, colliders)):
                if body is root and not index:
                    fields["body"] = self._options(body, self._origin)
                    fields["shapes"] = self._shapes(batch, ROOT_KEY, self._origin)
                    self._place(body, ROOT_KEY, self._origin)
                    continue
                key = body_keys.next_for(body, body.plain_name if body else _STATIC_NAME)
                frame = self._belts.get(body, body).frame if body else self._origin
                self._place(body, key, frame)
                pose = pose_fields(self._origin.inverse() @ frame)
                record = {**self._record("body", body, key), **pose, **self._options(body, frame)}
                fields["bodies"].append({**record, "shapes": self._shapes(batch, key, frame)})
        if root:
            root.properties.key()  # the root body's key is always `root`
        fields |= {"joints": self._joints(), "controls": self._controls(mounts, root), "conveyors": self._conveyors()}
        fields["layers"] = layer_records(self._content.layers, list(filter(None, self._groups)), fields["conveyors"])
        fields |= self._settings()
        whole = self._asset.part if self._asset else root
        fields |= extras_field(merged_extras(self._content.extras, whole.extras if whole else None))
        for body in filter(None, self._placed):
            summarise_body(body, self._placed[body][0], self._flags, self._log)
        summarise_shapes(self._content.colliders, self._owner_keys, self._log)
        identity = self._asset.identity if self._asset else None
        sources = {id_: self._log.shown_as.get(label, label) for id_, label in self._sources.items()}
        return Assembly(fields, sources, self._shapes_made, root.label if root else None, identity, self._origin)

    def _place(self, body: Part | None, key: str, frame: Frame) -> None:
        """Note a record of a body. One with too many shapes has several, and joints and controls go on the first."""
        self._placed.setdefault(body, (key, frame))
        self._all_placed[body].append((key, frame))

    def _batches(self, body: Part | None, colliders: list[Collider]) -> list[list[Collider]]:
        most = limits.MAX_SHAPES_PER_BODY
        if body is not None and body.moves and len(colliders) > most:
            message = f"the {body.options['motion']} body has {len(colliders):,} shapes, and the limit is {most}"
            hint = "Set jolt_shape to auto on its parts, which then share their shapes, or make the body static."
            self._log.report(LIMIT_EXCEEDED, body.label, message, hint)
        return [colliders[start : start + most] for start in range(0, len(colliders), most)]

    def _record(self, category: str, part: Part | None, key: str) -> dict[str, Any]:
        extras = None if part is None else part.shape_extras if category == "shape" else part.extras
        return self._identity(category, part, key) | extras_field(extras)

    def _identity(self, category: str, part: Part | None, key: str) -> dict[str, Any]:
        label = part.label if part else None
        if part and (kept := self._kept_id(part.uuid("id"), part)):
            part.properties.take("id")
            has_key = category in ("body", "control") or ("key" in part.properties and part.holder is not part)
            return {"id": kept, **({"key": key} if has_key else {}), **typed_name(part.properties)}
        if part and part.uuid("id"):  # a copy, which gets an id and a name of its own
            for name in ("id", "name"):
                part.properties.take(name)
        self._record_counts[category, label] += 1
        record = {"id": derived_id(category, label or "", str(self._record_counts[category, label])), "key": key}
        if label is not None:
            self._sources[record["id"]] = record["name"] = label
        return record

    def _kept_id(self, typed: str | None, part: Part) -> str | None:
        """Return the id that an exported record had. Only the first to ask gets it, since copies repeat it."""
        if typed is None or typed.lower() in self._ids_kept:
            return None
        self._ids_kept.add(typed.lower())
        self._sources[typed] = part.label
        return typed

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
        add_motion(body, self._groups[body], frame, options, self._log)
        settle_mass(body, self._groups[body], frame, options, self._flags, self._log)
        self._options_of.setdefault(body, options)
        return options

    def _mass_of(self, body: Part) -> MassProperties | None:
        if body not in self._masses:
            solid = solid_mass(self._groups[body]) if body.moves else None
            self._masses[body] = moving_mass(solid, self._placed[body][1], self._options_of[body])
        return self._masses[body]

    def _shapes(self, colliders: list[Collider], owner_key: str, owner_frame: Frame) -> list[dict[str, Any]]:
        shapes = []
        for collider in colliders:
            part = collider.part
            self._owner_keys[part].append(owner_key)
            record = self._record("shape", part, self._shape_keys.next_for(part, part.label))
            pose = pose_fields(owner_frame.inverse() @ collider.frame)
            cache_key, shared = self._cache_keys.share(collider)
            shapes.append({**record, "type": collider.type, **pose, **cache_key})
            self._shapes_made.append((shapes[-1], shared))
        return shapes

    def _joints(self) -> list[dict[str, Any]]:
        links = self._content.links
        keys = Keys([link.part for link in links], self._log)
        return [
            self._record("joint", link.part, keys.next_for(link.part, link.part.label))
            | extras_field(link.extras)
            | joint_fields(link, self._placed, self._origin, self._mass_of, self._mirror_x, self._log)
            for link in links
        ]

    def _controls(self, mounts: dict[Part, Part | None], root: Part | None) -> list[dict[str, Any]]:
        typed = Keys(list(self._content.controls), self._log)
        sound = {part: fields for part, fields in self._content.controls.items() if fields is not None}
        keys = {part: typed.next_for(part, part.plain_name) for part in sound}
        controls = []
        for part, fields in sound.items():
            position = rounded(fields["position"] - self._origin.position).tolist()
            record = self._record("control", part, keys[part]) | fields | {"position": position}
            body = mounts.get(part)
            if part.rides_on in keys:
                record["parent_control"] = keys[part.rides_on]
            elif body and (body is not root or (part.is_exported and "parent_body" in part.named)):
                record["parent_body"] = self._placed[body][0]
            parent = record.get("parent_control") or record.get("parent_body")
            became = f"{fields['type']} {keys[part]}{f' on {parent}' if parent else ''}"
            if colliders := self._of_controls.get(part):
                frame = Frame.at(fields["position"], fields["rotation"])
                record["shapes"] = self._shapes(colliders, keys[part], frame)
                became += f", as {shapes_in_words(colliders)}"
            controls.append(record)
            self._log.used(part.label, became, f"it has a {PREFIX}type")
        return controls

    def _conveyors(self) -> list[dict[str, Any]]:
        conveyors = []
        keys = Distinct(limit=limits.MAX_KEY_LENGTH)
        for body in sorted(self._belts, key=lambda body: (body.rank("conveyor_order"), _order(body))):
            for index, (key, frame) in enumerate(self._all_placed[body]):
                fields = self._belts[body].on(key, frame)
                if not self._kept_id(fields.get("id"), body):
                    fields["id"] = derived_id("conveyor", f"{body.label}/{key}" if index else body.label)
                    self._sources[fields["id"]] = body.label
                if index:
                    fields["key"] = keys.claim(key)
                elif not body.is_exported:
                    fields = {"key": keys.claim(body.properties.key() or key_from(body.plain_name)), **fields}
                conveyors.append(fields)
        return conveyors

    def _settings(self) -> dict[str, Any]:
        sources = self._content.settings
        if self._asset:
            for other in self._content.assets[1:]:
                message = f"the asset takes its id, name and settings from {quoted(self._asset.part.label)} instead"
                self._log.report(NOT_CONVERTED, other.part.label, message, "Convert with --split to keep both.")
            self._log.used(self._asset.part.label, "the asset", f"it has a {PREFIX}configuration_id")
            sources = [*self._asset.settings, *sources]
        return {"settings": merged_settings(sources, self._mirror_x)} if sources else {}
