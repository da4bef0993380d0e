"""Keeping a relative `$schema` pointing at its file when a document is cooked into another folder."""

from __future__ import annotations

import os
import posixpath
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jolt_assets._base.buffer_paths import ABSOLUTE
from jolt_assets._check.discovery import file_identity


def with_schema_moved(data: dict[str, Any], old_folder: Path, new_folder: Path) -> dict[str, Any]:
    """Return a document's data with `$schema` as seen from `new_folder`: `data` itself, if that needs no change."""
    link = data.get("$schema")
    if not isinstance(link, str) or ABSOLUTE.match(link) or file_identity(old_folder) == file_identity(new_folder):
        return data
    path, mark, fragment = link.replace("\\", "/").partition("#")
    try:
        way_back = Path(os.path.relpath(old_folder, new_folder)).as_posix()
    except ValueError:  # from another drive there is no relative path
        return data
    # It is a URI, in which these three would mean something else.
    moved = posixpath.normpath(posixpath.join(re.sub("[%#?]", lambda sign: quote(sign[0]), way_back), path))
    if not path or moved == posixpath.normpath(path):
        return data
    return {**data, "$schema": f"{moved if moved.startswith('../') else f'./{moved}'}{mark}{fragment}"}
