"""The options of a run, from code, from the command line or from a `jolt-assets.toml`."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

from jolt_assets import _limits as limits
from jolt_assets._errors import InputError
from jolt_assets._files import StrPath, read_bounded, reason
from jolt_assets._jsontext.decoding import decode_text
from jolt_assets._rules import find_rule
from jolt_assets._wording import did_you_mean, listed, show

CONFIG_NAME = "jolt-assets.toml"
PROFILES = ("default", "upstream")

_STRINGS = "an array of strings"
_SETTINGS = {
    "strict": "true or false",
    "profile": "a string",
    "select": _STRINGS,
    "ignore": _STRINGS,
    "exclude": _STRINGS,
    "schemas": _STRINGS,
    "per-path-ignores": "a table of arrays of strings",
    "mirror-x": "true or false",
}


@dataclass(frozen=True, kw_only=True)
class Config:
    """How to validate. An unknown profile or finding code raises InputError."""

    strict: bool = False
    """Whether warnings fail the run."""
    profile: Literal["default", "upstream"] = "default"
    select: Collection[str] = ()
    """The only codes to report, if any are given."""
    ignore: Collection[str] = ()
    per_path_ignores: Mapping[str, Collection[str]] = field(default_factory=dict)
    """Codes to ignore in the files that match a pattern."""
    exclude: Collection[str] = ()
    """Patterns of files to pass over in folders."""
    schemas: Sequence[StrPath] = ()
    """JSON Schemas that documents must also meet."""
    mirror_x: bool = True
    """Whether `convert` mirrors X, as the upstream add-on does."""
    root: Path = Path()
    """The folder that patterns and schema paths start from."""

    def __post_init__(self) -> None:
        if self.profile not in PROFILES:
            message = f"there is no profile {show(self.profile)}; use {listed(map(show, PROFILES))}"
            raise InputError("bad-config", message)
        for items in (self.select, self.ignore, self.exclude, self.schemas, *self.per_path_ignores.values()):
            if isinstance(items, str):
                raise InputError("bad-config", f"expected a list, but got the string {show(items)}")
        for codes in (self.select, self.ignore, *self.per_path_ignores.values()):
            for code in codes:
                find_rule(code)

    @classmethod
    def load(cls, path: StrPath) -> Config:
        """Read a config file. Raises InputError."""
        try:
            settings = _read_settings(Path(path))
            return cls(root=Path(path).parent, **{name.replace("-", "_"): value for name, value in settings.items()})
        except InputError as error:
            raise InputError("bad-config", error.message, str(path)) from error

    @classmethod
    def find(cls, *paths: StrPath) -> Config:
        """The nearest `jolt-assets.toml` above all the paths, else above the current folder, else the defaults."""
        for start in (_common_folder(paths), Path.cwd()):
            for folder in (start, *start.parents):
                if os.path.isfile(folder / CONFIG_NAME):
                    return cls.load(folder / CONFIG_NAME)
        return cls()

    def ignored_in(self, path: StrPath) -> frozenset[str]:
        """The codes that are not reported for a file."""
        matching = (codes for pattern, codes in self.per_path_ignores.items() if self._matches(pattern, path))
        return frozenset(self.ignore).union(*matching)

    def excludes(self, path: StrPath) -> bool:
        """Whether a file that is found in a folder is passed over."""
        return any(self._matches(pattern, path) for pattern in self.exclude)

    def _matches(self, pattern: str, path: StrPath) -> bool:
        try:
            parts = Path(os.path.relpath(path, self.root)).parts
        except ValueError:  # on another drive
            return False
        wanted = [part for part in re.split(r"[\\/]", pattern) if part not in ("", ".")]
        # As in .gitignore: a bare name matches at any depth, and a folder matches all that is in it.
        is_bare = not re.search(r"[\\/].", pattern)
        return _match_parts(["**"] * is_bare + wanted + ["**"], parts)


def _match_parts(pattern: Sequence[str], parts: Sequence[str]) -> bool:
    if not pattern:
        return not parts
    if pattern[0] == "**":
        return any(_match_parts(pattern[1:], parts[skipped:]) for skipped in range(len(parts) + 1))
    return bool(parts) and fnmatchcase(parts[0], pattern[0]) and _match_parts(pattern[1:], parts[1:])


def _common_folder(paths: Sequence[StrPath]) -> Path:
    try:
        return Path(os.path.commonpath([os.path.abspath(path) for path in paths]))
    except ValueError:  # none, or on several drives
        return Path.cwd()


def _read_settings(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        decoded = decode_text(read_bounded(path, limits.MEBIBYTE))
        settings = tomllib.loads(decoded.text)
    except OSError as error:
        raise InputError("bad-config", f"cannot read the config: {reason(error)}") from error
    except (ValueError, RecursionError) as error:
        raise InputError("bad-config", f"the config is not valid TOML: {error}") from error
    for name, value in settings.items():
        if name not in _SETTINGS:
            advice = did_you_mean(name, _SETTINGS) or f"The settings are {listed(_SETTINGS, 'and')}."
            raise InputError("bad-config", f"unknown setting {show(name)}. {advice}".strip())
        if _kind_of(value) != _SETTINGS[name]:
            raise InputError("bad-config", f"`{name}` must be {_SETTINGS[name]}")
    return settings


def _kind_of(value: Any) -> str | None:
    if isinstance(value, bool):
        return "true or false"
    if isinstance(value, str):
        return "a string"
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return _STRINGS
    if isinstance(value, dict) and all(_kind_of(item) == _STRINGS for item in value.values()):
        return "a table of arrays of strings"
    return None
