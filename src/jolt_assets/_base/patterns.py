"""Patterns of paths. A part that is a name as it stands, such as `Props [old]`, means that name."""

from __future__ import annotations

import glob
import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path


def split_pattern(pattern: str) -> tuple[Path, tuple[str, ...]]:
    """Return the plain path that a pattern starts with, and its parts from the first wildcard on."""
    parts = Path(pattern).parts
    for count, part in enumerate(parts):
        if _is_wildcard(Path(*parts[:count]), part):
            return Path(*parts[:count]), parts[count:]
    return Path(pattern), ()


def expand(top: Path, parts: Sequence[str]) -> list[Path]:
    """Return the paths below `top` that match the parts of a pattern, none of which is `**`."""
    found = [top]
    for part in parts:
        found = [folder / name for folder in found for name in _names(folder, part)]
    return found


def match_parts(pattern: Sequence[str], parts: Sequence[str]) -> bool:
    """Tell whether the parts of a path match those of a pattern, without looking at the disk."""
    reached = {0}  # each number of parts that the pattern so far can cover; backtracking would be exponential
    for wanted in pattern:
        if wanted == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {count + 1 for count in reached if count < len(parts) and _matches(parts[count], wanted)}
        if not reached:
            return False
    return len(parts) in reached


def _matches(name: str, wanted: str) -> bool:
    return name == wanted or fnmatchcase(name, wanted)


def _is_wildcard(folder: Path, part: str) -> bool:
    return "*" in part or (glob.has_magic(part) and not os.path.lexists(folder / part))


def _names(folder: Path, part: str) -> list[str]:
    if _is_wildcard(folder, part):
        return glob.glob(part, root_dir=folder)
    return [part] if os.path.lexists(folder / part) else []
