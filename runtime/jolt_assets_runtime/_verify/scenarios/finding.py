"""Which scenarios belong to an asset."""

from __future__ import annotations

import os
from functools import lru_cache
from pathlib import Path

from jolt_assets._check.toolkit import BufferPathError, Source, StrPath, asset_path, is_scenario


def scenarios_beside(asset: StrPath) -> list[Path]:
    """Return the scenarios in an asset's folder that name it, in order of name.

    One that is too broken to name any asset counts if it is called after this one or mentions it, so that a
    typo can't switch a test off.
    """
    asset = Path(asset)
    try:
        names = sorted(name for name in os.listdir(asset.parent) if is_scenario(name) and not name.startswith("."))
    except OSError:
        return []
    return [path for name in names if not os.path.isdir(path := asset.parent / name) and _belongs(path, asset)]


def _belongs(scenario: Path, asset: Path) -> bool:
    try:
        status = scenario.stat()
        named, text = _subject(scenario.absolute(), status.st_mtime_ns, status.st_size)
    except OSError:
        named = None
        text = ""
    if named is not None:
        try:
            return os.path.samefile(asset_path(scenario.parent, named), asset)
        except (BufferPathError, OSError):
            text = named
    return scenario.name.casefold().startswith(f"{asset.stem.casefold()}.") or _mentions(text, asset.name)


def _mentions(text: str, name: str) -> bool:
    words = text.casefold().replace("'", '"').replace("\\", '"').replace("/", '"').split('"')
    return name.casefold() in words


@lru_cache(maxsize=1024)  # each asset of a folder asks about every scenario in it
def _subject(scenario: Path, _changed: int, _size: int) -> tuple[str | None, str]:
    """Return the file's `asset`, or else its whole text."""
    source = Source.read(scenario)
    named = source.data.get("asset") if isinstance(source.data, dict) else None
    return (named, "") if isinstance(named, str) else (None, source.decoded.text)
