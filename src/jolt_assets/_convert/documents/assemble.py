"""Colliders, controls and joints, gathered into the bodies of one document."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from jolt_assets._base import limits
from jolt_assets._base.rule import ERROR, UPSTREAM, Rules
from jolt_assets._base.wording import counted, listed
from jolt_assets._check.rules.values import LIMIT_EXCEEDED
from jolt_assets._convert.colliders.automatic import is_automatic
from jolt_assets._convert.colliders.collider import Collider
from jolt_assets._convert.documents.conveyors import conveyor_fields
from jolt_assets._convert.documents.keys import CacheKeys, Keys
from jolt_assets._convert.documents.layers import layer_records
from jolt_assets._convert.documents.masses import settle_mass
from jolt_assets._convert.documents.origin import document_frame
from jolt_assets._convert.documents.whole_asset import Asset, TypedSettings, merged_settings, typed_name
from jolt_assets._convert.gltf_physics.motion import add_motion, moving_mass, solid_mass
from jolt_assets._convert.joints.links import Link
from jolt_assets._convert.joints.records import joint_fields
from jolt_assets._convert.log import NOT_CONVERTED, Log, quoted
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.options import Options
from jolt_assets._convert.placement import pose_fields, rounded
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._scene.names import PREFIX, Distinct, derived_id, key_from
from jolt_assets._scene.placement import mirrored
from jolt_assets.models._bodies import ROOT_KEY

_STATIC_NAME = "static"

RULES = Rules("Converting")
CONTROL_PARENT = RULES.define(
    "control-parent",
    ERROR,
    UPSTREAM,
    summary="Controls in one asset are on bodies that move apart.",
    explanation="All the controls of a document have one parent, its root body.",
    hint="Convert with --split, or export each body with its controls to a file of its own.",
)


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


def _place(body: Part | None) -> tuple[float, str]:
    """Return the key that sorts a body among the others."""
    return (body.rank(), body.label) if body else (-1, "")


def _is_tilted_belt(body: Part) -> bool:
    """Return whether a body is a belt whose top would be another side in the root's frame, which is never turned."""
    return body.is_conveyor and bool(rounded(body.frame.axes[:2, 2]).any() or body.frame.axes[2, 2] < 0)


class _Assembler:
    def __init__(self, content: Content, options: Options, log: Log) -> None:
        self._content = content
        self._flags = options
        self._mirror_x = options.mirror_x
        self._log = log
        self._groups: defaultdict[Part | None, list[Collider]] = defaultdict(list)
        for collider in content.colliders:
            self._groups[collider.part.body].append(collider)
        self._sources: dict[str, str] = {}
        self._shapes_made: list[tuple[dict[str, Any], Collider]] = []
        self._record_counts: Counter[tuple[str, str | None]] = Counter()
        self._placed: dict[Part | None, tuple[str, Frame]] = {}
        self._body_keys_of: defaultdict[Part, list[str]] = defaultdict(list)
        self._options_of: dict[Part, dict[str, Any]] = {}
        self._masses: dict[Part, MassProperties | None] = {}
        self._ids_kept: set[str] = set()
        self._cache_keys = CacheKeys()
        self._asset = next(iter(content.assets), None)
        parts = [*(collider.part for collider in content.colliders), *content.controls]
        self._origin = document_frame([self._asset.part] if self._asset else parts, options)
        # An object that is a body gives its key to the body, and not to its shape.
        self._shape_keys = Keys([c.part for c in content.colliders if c.part.body is not c.part], log)

    def assemble(self) -> Assembly:
        root = self._choose_root()
        others = [body for body in self._groups if body is not None and body is not root]
        body_keys = Keys(others, self._log, reserved=(ROOT_KEY,))
        fields: dict[str, Any] = {"shapes": [], "bodies": []}
        for body, colliders in sorted(self._groups.items(), key=lambda group: _place(group[0])):
            for index, batch in enumerate(self._batches(body, colliders)):
                if body is root and not index:
                    fields["body"] = self._options(body, self._origin)
                    fields["shapes"] = self._shapes(batch, ROOT_KEY, self._origin)
                    self._placed[body] = (ROOT_KEY, self._origin)
                    continue
                key = body_keys.next_for(body, body.plain_name if body else _STATIC_NAME)
                frame = body.frame if body else self._origin
                self._placed.setdefault(body, (key, frame))
                pose = pose_fields(self._origin.inverse() @ frame)
                record = {**self._record("body", body, key), **pose, **self._options(body, frame)}
                fields["bodies"].append({**record, "shapes": self._shapes(batch, key, frame)})
        if root:
            root.properties.key()  # the root body's key is always `root`
        fields |= {"joints": self._joints(), "controls": self._controls(), "conveyors": self._conveyors()}
        fields["layers"] = layer_records(self._content.layers, list(filter(None, self._groups)), fields["conveyors"])
        fields |= self._settings()
        self._summarise()
        identity = self._asset.identity if self._asset else None
        return Assembly(fields, self._sources, self._shapes_made, root.label if root else None, identity, self._origin)

    def _choose_root(self) -> Part | None:
        """Choose the root: a moving body with controls, else an exported root, the static content or the only body."""
        carriers = {part.body if part.body in self._groups else None: part for part in self._content.controls}
        exported = self._asset.part if self._asset and self._asset.part in self._groups else None
        if moving := [body for body in (*carriers, exported) if body is not None and body.moves]:
            for body, control in carriers.items():
                if body is not moving[0]:
                    message = f"it is not on {quoted(moving[0].label)}, a moving body that has controls of its own"
                    self._log.report(CONTROL_PARENT, control.label, message)
            return moving[0]
        if self._asset or None in self._groups:
            return exported
        candidates = carriers or (self._groups if len(self._groups) == 1 else ())
        return next((body for body in candidates if body and not _is_tilted_belt(body)), None)

    def _batches(self, body: Part | None, colliders: list[Collider]) -> list[list[Collider]]:
        most = limits.MAX_SHAPES_PER_BODY
        if body is not None and body.moves and len(colliders) > most:
            message = f"the {body.options['motion']} body has {len(colliders):,} shapes, and the limit is {most}"
            hint = "Set jolt_shape to auto on its parts, which then share their shapes, or make the body static."
            self._log.report(LIMIT_EXCEEDED, body.label, message, hint)
        return [colliders[start : start + most] for start in range(0, len(colliders), most)]

    def _record(self, category: str, part: Part | None, key: str) -> dict[str, Any]:
        label = part.label if part else None
        if part and (kept := self._kept_id(part.uuid("id"), part)):
            part.properties.take("id")
            has_key = category in ("body", "control") or ("key" in part.properties and part.body is not part)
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

    def _shapes(self, colliders: list[Collider], body_key: str, body_frame: Frame) -> list[dict[str, Any]]:
        shapes = []
        for collider in colliders:
            part = collider.part
            self._body_keys_of[part].append(body_key)
            record = self._record("shape", part, self._shape_keys.next_for(part, part.label))
            pose = pose_fields(body_frame.inverse() @ collider.frame)
            cache_key, shared = self._cache_keys.share(collider)
            shapes.append({**record, "type": collider.type, **pose, **cache_key})
            self._shapes_made.append((shapes[-1], shared))
        return shapes

    def _joints(self) -> list[dict[str, Any]]:
        links = self._content.links
        keys = Keys([link.part for link in links], self._log)
        return [
            self._record("joint", link.part, keys.next_for(link.part, link.part.label))
            | joint_fields(link, self._placed, self._origin, self._mass_of, self._mirror_x, self._log)
            for link in links
        ]

    def _controls(self) -> list[dict[str, Any]]:
        keys = Keys(list(self._content.controls), self._log)
        controls = []
        for part, fields in self._content.controls.items():
            if fields is not None:
                key = keys.next_for(part, part.plain_name)
                position = rounded(fields["position"] - self._origin.position).tolist()
                controls.append(self._record("control", part, key) | fields | {"position": position})
                self._log.used(part.label, f"{fields['type']} {key}", f"it has a {PREFIX}type")
        return controls

    def _conveyors(self) -> list[dict[str, Any]]:
        conveyors = []
        keys = Distinct(limit=limits.MAX_KEY_LENGTH)
        for body in sorted(filter(None, self._placed), key=lambda body: body.rank("conveyor_order")):
            if (fields := conveyor_fields(body, *self._placed[body], self._mirror_x, self._log)) is not None:
                if not self._kept_id(fields.get("id"), body):
                    fields["id"] = derived_id("conveyor", body.label)
                    self._sources[fields["id"]] = body.label
                if not body.is_exported:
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

    def _summarise(self) -> None:
        made: defaultdict[Part, list[Collider]] = defaultdict(list)
        for collider in self._content.colliders:
            made[collider.part].append(collider)
        for body, (key, _) in self._placed.items():
            if body is not None and not is_automatic(body):
                is_rigid = body.item.rigid_body or not body.properties
                reason = "it is a rigid body" if is_rigid else "it has body options"
                if body.is_joined and not body.options:
                    reason = "a joint names it"
                if self._flags.motion == body.options.get("motion", ""):
                    reason = f"{self._flags.named('motion')} says {self._flags.motion}"
                self._log.used(body.label, f"{body.options.get('motion', 'static')} body {key}", reason)
        for part, keys in self._body_keys_of.items():
            types = Counter(collider.type for collider in made[part])
            counts = (counted(count, f"{kind} shape") for kind, count in sorted(types.items()))
            shapes = made[part][0].type if len(keys) == 1 else listed(counts, "and")
            motion = f"{part.body.options['motion']} " if part.body and part.moves else ""
            became = f"{shapes} on {motion}{listed(dict.fromkeys(keys), 'and')}"
            if union := made[part][0].union:
                became += f", within {union.fit}"
            self._log.used(part.label, became, part.mark.source if part.mark else "")
