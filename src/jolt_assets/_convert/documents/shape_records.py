"""Putting geometry into a document's shape records, with the work done once for the copies that share it."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from functools import cache
from typing import Any

from jolt_assets._base.progress import tracked
from jolt_assets._convert.colliders.collider import Collider
from jolt_assets._convert.documents.storage import Buffers, GeometryChecks, inline_fields
from jolt_assets._format.jsontext.formatting import format_json
from jolt_assets._format.serialization import document_bytes
from jolt_assets._parts.shapes import STORED_TYPES
from jolt_assets.models import Document, HeightField

_STAND_IN = re.compile(rb'^( +)"buffer": "([0-9]+)\.jcol"', re.MULTILINE)
_FIELD_ORDER = ["points", "vertices", "triangles", *HeightField.model_fields]


class ShapeRecords:
    """The records of one document. Until its geometry is filled in, a record may name a buffer that stands in."""

    def __init__(self, shapes: list[tuple[dict[str, Any], Collider]], checks: GeometryChecks) -> None:
        self._checks = checks
        self._stored = [(record, collider) for record, collider in shapes if collider.type in STORED_TYPES]
        self._uses = Counter(id(collider.fields) for _, collider in self._stored)
        self._inline: dict[int, dict[str, Any]] = {}
        for record, collider in shapes:
            if collider.type not in STORED_TYPES:
                record |= inline_fields(collider)

    def prepare_check(self, *, is_cooked: bool) -> None:
        """Give the records the geometry that the document's rules are to see, and check the rest here."""
        # The rules on mass need the points of a hull that moves, and shapes with one cache key must look alike.
        moving = {id(collider.fields) for _, collider in self._stored if collider.part.moves}
        for record, collider in tracked(self._stored, "shapes"):
            is_shared = self._uses[id(collider.fields)] > 1
            is_large = is_cooked and collider.type != "convex"
            if (is_shared or is_large) and id(collider.fields) not in moving:
                self._checks.checked(collider)
                _set_buffer(record, collider, _stand_in(collider))
            else:
                record |= self._fields(collider)

    def cook(self, buffers: Buffers) -> None:
        for record, collider in self._stored:
            _set_buffer(record, collider, buffers.add(self._checks.checked(collider)))

    def fill_in(self) -> None:
        for record, collider in self._stored:
            record.pop("buffer", None)
            record |= self._fields(collider)

    def inline_bytes(self, data: dict[str, Any]) -> bytes:
        """Return what `save` writes for the document `data`, which holds the records, once they are filled in.

        Formatting numbers is most of the work, so each geometry's text is made once and put in for its stand-ins.
        """
        colliders = {id(collider.fields): collider for _, collider in self._stored}
        for record, collider in self._stored:
            _set_buffer(record, collider, _stand_in(collider))

        @cache
        def text(indent: bytes, number: bytes) -> bytes:
            fields = self._fields(colliders[int(number)])
            whole = format_json({name: fields[name] for name in _FIELD_ORDER if name in fields})
            members = textwrap.dedent(whole.removeprefix("{\n").removesuffix("\n}\n"))
            return textwrap.indent(members, indent.decode()).encode()

        def filled(found: re.Match[bytes]) -> bytes:
            return text(*found.groups()) if int(found[2]) in colliders else found[0]  # else it is among some extras

        return _STAND_IN.sub(filled, document_bytes(Document.model_validate(data)))

    def _fields(self, collider: Collider) -> dict[str, Any]:
        if id(collider.fields) not in self._inline:
            self._inline[id(collider.fields)] = inline_fields(collider)
        return self._inline[id(collider.fields)]


def _stand_in(collider: Collider) -> str:
    return f"{id(collider.fields)}.jcol"


def _set_buffer(record: dict[str, Any], collider: Collider, name: str) -> None:
    for field in collider.fields:
        record.pop(field, None)
    record["buffer"] = name
