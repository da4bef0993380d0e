"""Setting values in JSON text while every other character stays as it is."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from jolt_assets._base.rule import JsonPath
from jolt_assets._base.wording import format_inline
from jolt_assets._format.jsontext.positions import Locator


class Edit(NamedTuple):
    """A replacement of the text from `start` up to `end`."""

    start: int
    end: int
    replacement: str

    def moved(self, by: int) -> Edit:
        return Edit(self.start + by, self.end + by, self.replacement)


def edits_for(locator: Locator, values: Mapping[JsonPath, Any], after: Mapping[str, tuple[str, ...]]) -> list[Edit]:
    """Return the edits that replace each value or add it to its object, in the order of the text.

    A new field goes after the first field of `after[name]` that the object has, else at its start.
    """
    edits = [_edit(locator, path, value, after.get(str(path[-1]), ())) for path, value in values.items()]
    return sorted(edits, key=lambda edit: edit[:2])


def edited(text: str, edits: Iterable[Edit]) -> str:
    pieces = []
    done = 0
    for start, end, replacement in edits:
        pieces += [text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]])


def _edit(locator: Locator, path: JsonPath, value: Any, after: tuple[str, ...]) -> Edit:
    opening = locator.find(path[:-1]).value_start
    members = {member.name: member for member in locator.members(opening)}
    if existing := members.get(path[-1]):
        return Edit(existing.value_start, existing.value_end, format_inline(value))
    entry = f"{format_inline(path[-1])}: {format_inline(value)}"
    if not members:
        return Edit(opening + 1, opening + 1, entry)
    first = next(iter(members.values()))
    gap = locator.text[opening + 1 : first.start] or " "  # the line break and indent that the object uses
    if anchor := next((members[name] for name in after if name in members), None):
        return Edit(anchor.value_end, anchor.value_end, f",{gap}{entry}")
    return Edit(first.start, first.start, f"{entry},{gap}")
