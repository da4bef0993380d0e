"""A document's text: reading it, telling whether it is ours, and placing problems in it."""

from __future__ import annotations

import re
from itertools import takewhile
from pathlib import Path
from typing import Any

from jolt_assets._base import limits
from jolt_assets._base.decoding import decode_text
from jolt_assets._base.files import is_lfs_pointer, read_bounded
from jolt_assets._base.findings import Finding
from jolt_assets._base.formats import FORMAT
from jolt_assets._base.rule import JsonPath, Problem
from jolt_assets._check.rules import files
from jolt_assets._check.sound import read_sound
from jolt_assets._format.jsontext.parsing import ParsedJson, parse_json
from jolt_assets._format.jsontext.positions import Lines, Locator, Place, pointer

IN_MEMORY = Path("<document>")
"""The name that findings give a document which has no file."""
_SNIFFED_BYTES = 64 * 1024
# A schema of our format names these too, but with an object for a value.
_OUR_FORMAT = re.compile(r"""format\W{1,40}joltphysics""", re.IGNORECASE)
_OUR_ID = re.compile(r"""configuration_id["'\u201d]?\s*:\s*["'\u201c][0-9a-fA-F]{8}-""")
_CONTENT_FIELDS = ("shapes", "bodies", "controls")


class Source:
    """The bytes of a JSON file, decoded and parsed."""

    def __init__(self, content: bytes) -> None:
        self.decoded = decode_text(content)
        text = self.decoded.text
        self.lines = Lines(text)
        self.tree = read_sound(text)
        """The document's tree if every field is in order, else None."""
        parsed = ParsedJson(self.tree.root.raw, Locator(text)) if self.tree else parse_json(text)
        self.data: Any = parsed.value
        self.locator = parsed.locator
        """Finds values in the text. None if it could not be parsed."""
        self._is_lfs_pointer = is_lfs_pointer(content)
        in_text = files.check_text(self.decoded, parsed.faults, self.lines)
        self.problems = [files.lfs_pointer()] if self._is_lfs_pointer else list(in_text)
        """The problems of the encoding and the JSON syntax."""

    @classmethod
    def read(cls, path: Path) -> Source:
        """Read and parse a file. Raises OSError if it is unreadable or too large."""
        return cls(read_bounded(path, limits.MAX_DOCUMENT_BYTES))

    @property
    def is_ours(self) -> bool:
        """Whether this is a document, however broken, and not somebody else's JSON."""
        if self.tree:
            return True
        if self.locator is None:
            return self._is_lfs_pointer or _reads_as_ours(self.decoded.text)
        if isinstance(self.data, list):
            return any(isinstance(item, dict) and item.get("format") == FORMAT for item in self.data[:1])
        if not isinstance(self.data, dict):
            return False
        if "jolt" in (said := str(self.data.get("format")).lower()) and "auth" in said:
            return True
        return isinstance(self.data.get("configuration_id"), str) and any(name in self.data for name in _CONTENT_FIELDS)

    @property
    def is_document(self) -> bool:
        """Whether it parsed, and holds an object that is meant as a document."""
        return bool(self.locator) and isinstance(self.data, dict) and self.is_ours

    def finding(self, problem: Problem, path: str) -> Finding:
        offset = problem.offset
        if offset is None:
            member = self.locator.find(problem.path) if self.locator else None
            offset = 0 if member is None else member.start if problem.at_name else member.value_start
        return as_finding(problem, path, self.lines.place(offset), _nearest_key(self.data, problem.path))


def as_finding(problem: Problem, path: str, place: Place | None = None, key: str | None = None) -> Finding:
    line, column, excerpt, excerpt_offset = place or (None, None, None, 0)
    return Finding(
        code=problem.rule.code,
        severity=problem.rule.severity,
        basis=problem.basis,
        message=problem.message,
        hint=problem.hint,
        path=path,
        pointer=pointer(problem.path),
        line=line,
        column=column,
        key=key,
        actual=problem.actual,
        expected=problem.expected,
        fixable=problem.repair is not None,
        source_line=excerpt,
        source_offset=excerpt_offset,
    )


def large_file_is_ours(path: Path) -> bool:
    """Judge a file that is too large to read by its two ends."""
    try:
        with path.open("rb") as file:
            head = file.read(_SNIFFED_BYTES)
            file.seek(-_SNIFFED_BYTES, 2)
            ends = head + file.read()
    except OSError:
        return True
    return _reads_as_ours(ends.replace(b"\0", b"").decode("utf-8", "replace"))


def _reads_as_ours(text: str) -> bool:
    return bool(_OUR_FORMAT.search(text) or _OUR_ID.search(text))


def _nearest_key(data: Any, path: JsonPath) -> str | None:
    key = None
    for step in takewhile(lambda step: step != "extras", path):
        try:
            data = data[step]
        except (LookupError, TypeError):
            break
        if isinstance(data, dict) and isinstance(data.get("key"), str):
            key = data["key"]
    return key
