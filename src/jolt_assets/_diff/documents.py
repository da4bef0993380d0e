"""Comparing two documents field by field. The fields come from the models, so a new one needs nothing here."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import Any

from jolt_assets._base.rule import JsonPath
from jolt_assets._base.wording import shorten
from jolt_assets._check.rules.tree import Node
from jolt_assets._diff import values
from jolt_assets._diff.asset import Asset, MissingBufferError, body_options, geometry_fields
from jolt_assets._diff.breaking import breaks_if_changed, breaks_if_removed
from jolt_assets._diff.masses import derived_mass_change
from jolt_assets._diff.matching import match
from jolt_assets._diff.places import ROOT_BODY, Place, outline, shape_noun, title
from jolt_assets._diff.result import Difference
from jolt_assets._diff.values import from_to, in_short, same_field, same_json, value_of
from jolt_assets._parts.shapes import PRIMITIVE_TYPES
from jolt_assets.models import Body, BodyOptions, Convex, Document
from jolt_assets.models._base import Record
from jolt_assets.models._layout import FieldLayout, layout_of
from jolt_assets.models._shapes import ShapeBase

_MEANINGLESS = frozenset({"$schema", "version"})
_POSE = ("position", "rotation")
_DIMENSIONS = frozenset(name for kind in PRIMITIVE_TYPES.values() for name in kind.dimensions)
_ABSENT: Any = object()
_LONGEST_NAME = 60


class Comparison:
    """The differences of two documents or scenarios.

    `for_git` is for Git's diff driver, which may lack any buffer, and which shows a changed one by itself.
    """

    def __init__(self, old: Asset, new: Asset, *, for_git: bool = False) -> None:
        self._old, self._new = old, new
        self._for_git = for_git
        self.differences: list[Difference] = []
        self.unread_buffers: dict[str, None] = {}
        """The buffers that both sides name and neither has, which are taken to be the same."""
        self._object(old.root, new.root, Place())

    def _object(self, old: Node, new: Node, place: Place) -> None:
        start = len(self.differences)
        old_layout, layout = layout_of(old.model), layout_of(new.model)
        skipped = self._shape(old, new, place) if issubclass(new.model, ShapeBase) else frozenset()
        for name, field in layout.fields.items():
            if field.holds:
                self._nested(old, new, field, place)
            elif not (same_field(old, new, name) or name in skipped or (name in _MEANINGLESS and not new.path)):
                self._field(old, new, name, place)
        if not (old.raw.keys() <= old_layout.names and new.raw.keys() <= layout.names):
            for name in old.raw | new.raw:
                if name not in layout.names and (name not in old_layout.names or name in new.raw):
                    self._json(old.raw.get(name, _ABSENT), new.raw.get(name, _ABSENT), (name,), old, new, place)
        if new.model in (Body, Document) and len(self.differences) > start:
            self._mass(old, new, ROOT_BODY if new.model is Document else place, start)

    def _mass(self, old: Node, new: Node, place: Place, start: int) -> None:
        """Add the change in a mass that follows from the volume, or say it in place of the bare field's."""
        mass = derived_mass_change(self._old, self._new, (old, new), place)
        if mass and mass.kind == "derived":
            self.differences.append(mass)
        elif mass:
            self.differences[start:] = [
                mass if it.new_pointer == mass.new_pointer else it for it in self.differences[start:]
            ]

    def _field(self, old: Node, new: Node, name: str, place: Place) -> None:
        before, after = value_of(old, name), value_of(new, name)
        if name == "extras":
            self._json(old.raw.get(name, _ABSENT), new.raw.get(name, _ABSENT), (name,), old, new, place)
            return
        if values.is_rotation(name, before) and values.is_rotation(name, after):
            words = values.turn_in_words(before, after)
        elif name in ("id", "configuration_id"):
            words = f"{name} changed"
        elif name == "key" and isinstance(before, str) and isinstance(after, str):
            words = f"key `{shorten(before, _LONGEST_NAME)}` → `{shorten(after, _LONGEST_NAME)}`"
        elif name == "type" and issubclass(new.model, ShapeBase):
            words = f"replaces a {shape_noun(old.text(name))}"
        else:
            words = f"{name} {from_to(before, after, values.unit_of(new, name))}"
        breaking = breaks_if_changed(old, name, before)
        paths = (old.at(name), new.at(name))
        self.differences.append(place.difference("changed", words, (name,), paths, (before, after), breaking=breaking))

    def _json(self, before: Any, after: Any, steps: tuple[str, ...], old: Node, new: Node, place: Place) -> None:
        """Compare data that the format gives no meaning to."""
        if isinstance(before, dict) and isinstance(after, dict):
            for name in before | after:
                self._json(before.get(name, _ABSENT), after.get(name, _ABSENT), (*steps, name), old, new, place)
            return
        if same_json(before, after):
            return
        name, paths = shorten(".".join(steps), _LONGEST_NAME), (old.at(*steps), new.at(*steps))
        if before is _ABSENT:
            found = place.difference("added", f"{name} {in_short(after)} added", steps, paths, (None, after))
        elif after is _ABSENT:
            is_read = steps[0] == "extras"
            found = place.difference("removed", f"{name} removed", steps, paths, (before, None), breaking=is_read)
        else:
            found = place.difference("changed", f"{name} {from_to(before, after)}", steps, paths, (before, after))
        self.differences.append(found)

    def _nested(self, old: Node, new: Node, field: FieldLayout, place: Place) -> None:
        name = field.name
        if name not in old.raw and name not in new.raw:
            return
        if _is_malformed(old, field) or _is_malformed(new, field):
            self._json(old.raw.get(name, _ABSENT), new.raw.get(name, _ABSENT), (name,), old, new, place)
            return
        olds, news = self._old.children(old, name), self._new.children(new, name)
        if field.holds is BodyOptions:
            olds, news = [body_options(old)], [body_options(new)]
        pairs, removed, added = match(self._old, self._new, olds, news)
        is_alone = len(olds) <= 1 and len(news) <= 1
        # Game code knows a detent by its index. Of a scenario's entries, only the order can matter.
        is_numbered = name == "detents" or any(a.path > b.path for (a, _), (b, _) in pairwise(pairs))
        for before, after in pairs:
            inner = place.inside(after, is_alone=is_alone)
            if is_numbered and before.path[-1] != after.path[-1] and not issubclass(after.model, Record):
                self._renumbered(before, after, inner)
            self._object(before, after, inner)
        for node in removed:
            self._gone_or_come(node, name, place, is_alone=is_alone, is_gone=True)
        for node in added:
            self._gone_or_come(node, name, place, is_alone=is_alone, is_gone=False)
        if new.model is Document and name == "shapes" and olds and not news:
            paths = (("shapes",), None)
            found = ROOT_BODY.difference("removed", "root body removed", (), paths, (None, None), breaking=True)
            self.differences.append(found)

    def _renumbered(self, old: Node, new: Node, place: Place) -> None:
        """Note the new index of an object that has no id."""
        indices = (old.path[-1], new.path[-1])
        words, breaking = f"was number {indices[0]}", breaks_if_removed(old, str(old.path[-2]))
        self.differences.append(
            place.difference("changed", words, (), (old.path, new.path), indices, breaking=breaking)
        )

    def _gone_or_come(self, node: Node, field: str, owner: Place, *, is_alone: bool, is_gone: bool) -> None:
        place = replace(
            owner.inside(node), subject=owner.subject, words=f"{owner.words}{title(node, is_alone=is_alone)} "
        )
        if is_gone:
            breaking = breaks_if_removed(node, field)
            found = place.difference(
                "removed", "removed", (), (node.path, None), (outline(node), None), breaking=breaking
            )
        else:
            found = place.difference("added", f"added{_values_of(node)}", (), (None, node.path), (None, outline(node)))
        self.differences.append(found)

    def _shape(self, old: Node, new: Node, place: Place) -> frozenset[str]:
        """Compare the arrays of two shapes, and return the fields that need no more comparing."""
        arrays = geometry_fields(new.model)
        if old.model is not new.model:
            return arrays | _DIMENSIONS
        if not arrays or self._is_stored_alike(old, new):
            return arrays
        from jolt_assets._diff import shapes  # brings in numpy

        paths: tuple[JsonPath, JsonPath] = (old.path, new.path)
        try:
            change = shapes.shape_change(self._old, self._new, old, new)
        except MissingBufferError:
            if not self._for_git:
                raise
            words, names = "may have changed: its buffer is not at hand", (old.get("buffer"), new.get("buffer"))
            self.differences.append(place.difference("changed", words, ("buffer",), paths, names))
            return arrays
        if change:
            is_moved = new.model is Convex and not all(same_field(old, new, name) for name in _POSE)
            if is_moved and shapes.is_same_in_place(self._old, self._new, old, new):
                return arrays.union(_POSE)
            self.differences.append(place.difference("changed", change.words, ("geometry",), paths, change[1:]))
        return arrays

    def _is_stored_alike(self, old: Node, new: Node) -> bool:
        old_names, new_names = self._old.buffer_names(old), self._new.buffer_names(new)
        if not (old_names or new_names):
            return all(old.raw.get(name) == new.raw.get(name) for name in geometry_fields(new.model))
        if self._for_git and old_names == new_names:
            return True
        before, after = list(map(self._old.read_buffer, old_names)), list(map(self._new.read_buffer, new_names))
        if before != after or None not in before:
            return before == after
        if old_names == new_names:
            self.unread_buffers |= dict.fromkeys(old_names)
        return old_names == new_names


def _values_of(node: Node) -> str:
    """Return the values of a group such as a motor or the settings, in brackets. An entry of a list gives none."""
    fields = [name for name in layout_of(node.model).fields if name in node.raw and isinstance(node.path[-1], str)]
    words = ", ".join(f"{name} {in_short(value_of(node, name))}{values.unit_of(node, name)}" for name in fields)
    return f" ({words})" if words else ""


def _is_malformed(owner: Node, field: FieldLayout) -> bool:
    """Return whether a field that should hold objects holds something that could not be read as one."""
    if field.name not in owner.raw:
        return False
    written, found = owner.raw[field.name], len(owner.children(field.name))
    return not isinstance(written, list) or len(written) != found if field.is_list else not found
