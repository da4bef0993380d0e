"""The kinds of output that replace a document."""

from __future__ import annotations

import re

from jolt_assets._base.decoding import decode_text
from jolt_assets._base.files import is_lfs_pointer
from jolt_assets._base.formats import FORMAT
from jolt_assets._base.writing.kinds import Existing, Kind
from jolt_assets._check.source import Source

_HEAD_BYTES = 64 * 1024
_FLAT_OPENING = re.compile(r"\s*\{[^{\[]*")
_ID = re.compile(r'"configuration_id"\s*:\s*"([^"\\]*)"')


def any_document(file: Existing) -> str | None:
    """Object to replacing anything but a document, which may be broken."""
    if asset_id(file.content) is not None:
        return None
    what = "a Git LFS pointer" if is_lfs_pointer(file.first_bytes) else "no asset"
    return f"this file is {what}, and would be overwritten"


def same_asset(configuration_id: str | None) -> Kind:
    """Return the kind that replaces only a document with this id, as `asset_id` gives it."""

    def objection(file: Existing) -> str | None:
        if configuration_id and asset_id(file.content) == configuration_id:
            return None
        return any_document(file) or "this file is another asset (its configuration_id differs), and would be lost"

    return objection


def asset_id(content: bytes) -> str | None:
    """Return a document's `configuration_id` in lower case: empty if it has none, and None if this is no document."""

    head = decode_text(content[:_HEAD_BYTES]).text.lstrip()
    # Most documents say what they are before their first list, which spares parsing a level.
    opening = _FLAT_OPENING.match(head)
    if opening and re.search(rf'"format"\s*:\s*"{FORMAT}"', opening[0]) and (found := _ID.search(opening[0])):
        return found[1].lower()
    if not head.startswith(("{", "/*", "//", "<<<<<<<")) or not (source := Source(content)).is_ours:
        return None
    if isinstance(source.data, dict):
        return str(source.data.get("configuration_id") or "").lower()
    if head.startswith("/"):  # a script that quotes a document
        return None
    return found[1].lower() if (found := _ID.search(source.decoded.text)) else ""
