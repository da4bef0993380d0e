"""The settings in a `jolt-assets.toml`, however an editor saved it."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

from jolt_assets._base import limits
from jolt_assets._base.decoding import decode_text
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import read_bounded, reason
from jolt_assets._base.toml_text import BACKSLASH_ADVICE, TomlError, parse_toml
from jolt_assets._base.wording import did_you_mean, listed, show

_STRINGS = "an array of strings"
_NUMBERS = "a table of numbers"
_SETTINGS = {
    "strict": "true or false",
    "profile": "a string",
    "select": _STRINGS,
    "ignore": _STRINGS,
    "exclude": _STRINGS,
    "schemas": _STRINGS,
    "per-path-ignores": "a table of arrays of strings",
    "mirror-x": "true or false",
    "blender": "a string",
    "acceleration": "a number",
    "tilt": "a number",
    "per-path-acceleration": _NUMBERS,
    "per-path-tilt": _NUMBERS,
}
_PER_PATH = tuple(name for name in _SETTINGS if name.startswith("per-path-"))


def read_settings(path: Path) -> dict[str, Any]:
    """Return the checked settings of a config file. Raises InputError if it is unreadable or wrong."""
    try:
        decoded = decode_text(read_bounded(path, limits.MAX_CONFIG_BYTES))
    except OSError as error:
        raise _bad(f"cannot read the config: {reason(error)}") from error
    text = decoded.plain + "\n"
    try:
        settings = parse_toml(text)
    except TomlError as error:
        raise _bad(f"the config {error}") from error
    tables = [table for table in _PER_PATH if isinstance(settings.get(table), dict)]
    patterns = {name: table for table in tables for name in settings[table]}
    for name, table in patterns.items():
        # All that follows a table's heading is in the table, so a setting added at the end reads as a pattern.
        is_bare_setting = name in _SETTINGS and re.search(rf"(?m)^[ \t]*{name}[ \t]*=", text)
        if is_bare_setting and name not in settings and not os.path.lexists(path.parent / name):
            raise _bad(f"`{name}` stands below [{table}]. Move it above that, or quote it if it is a pattern.")
    recipes = settings.pop("build", None)
    for name, value in settings.items():
        if name not in _SETTINGS:
            advice = did_you_mean(name, (*_SETTINGS, "build")) or f"The settings are {listed(_SETTINGS, 'and')}."
            raise _bad(f"unknown setting {show(name)}. {advice}".strip())
        if _kind_of(value) != _SETTINGS[name] and not (name in tables and not value):
            raise _bad(f"`{name}` must be {_SETTINGS[name]}")
    for name in ("exclude", "schemas", *_PER_PATH):
        for written in settings.get(name, ()):
            _check_path(name, written, is_garbled=bool(decoded.bad_bytes))
    _check_path("blender", settings.get("blender", ""), is_garbled=bool(decoded.bad_bytes))
    if "schemas" in settings:  # so that what works on Windows works in CI
        settings["schemas"] = [written.replace("\\", "/") for written in settings["schemas"]]
    if recipes is not None:
        from jolt_assets._base.recipes import read_recipes

        settings["build"] = read_recipes(recipes, text, _SETTINGS)
    return settings


def _bad(message: str) -> InputError:
    return InputError("bad-config", message)


def _check_path(setting: str, written: str, *, is_garbled: bool) -> None:
    """Raise InputError for a path that is valid TOML, but would silently match nothing."""
    subject = f"{show(written)} in `{setting}`"
    if is_garbled and "\ufffd" in written:
        raise _bad(f"{subject} is garbled, as the config's encoding is not UTF-8. Save the file as UTF-8.")
    if re.search(r"[\x00-\x1f]", written):
        raise _bad(f"{subject} holds a control character. {BACKSLASH_ADVICE}")
    if setting not in ("schemas", "blender") and re.match(r"[A-Za-z]:[\\/]", written):
        raise _bad(f"{subject} is an absolute path, but a pattern starts at the config's folder")


def _kind_of(value: Any) -> str | None:
    if isinstance(value, bool):
        return "true or false"
    if isinstance(value, str):
        return "a string"
    if isinstance(value, int | float):
        return "a number"
    if _is_strings(value):
        return _STRINGS
    if isinstance(value, dict) and all(map(_is_strings, value.values())):
        return "a table of arrays of strings"
    if isinstance(value, dict) and all(_kind_of(item) == "a number" for item in value.values()):
        return _NUMBERS
    return None


def _is_strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
