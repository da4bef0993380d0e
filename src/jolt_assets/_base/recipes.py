"""The `[[build]]` tables of a config."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from typing import Any, NamedTuple

from jolt_assets._base.buffer_paths import ABSOLUTE
from jolt_assets._base.convert_options import OPTIONS, read_options
from jolt_assets._base.errors import InputError
from jolt_assets._base.toml_text import BACKSLASH_ADVICE, key_lines
from jolt_assets._base.wording import show

_SWITCHES = ("verify", "check-fit")
_OWN_KEYS = ("source", "output", *_SWITCHES)
_HEADING = re.compile(r"""^[ \t]*\[\[[ \t]*["']?build["']?[ \t]*\]\]""", re.MULTILINE)


class Recipe(NamedTuple):
    """Which models to build, where to, and how. Paths start at the config's folder, and have forward slashes."""

    sources: tuple[str, ...]
    output: str
    options: dict[str, Any]
    """Arguments of `convert`."""
    verify: bool
    check_fit: bool
    line: int


class _KeyFaultError(Exception):
    """Takes the key of a recipe that is at fault, or None for the whole recipe, and the message."""


def read_recipes(tables: object, text: str, settings: Collection[str]) -> list[Recipe]:
    """Return the recipes in a config's `build`. `settings` are its other keys. Raises InputError, with the line."""
    if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
        line = key_lines(text)[("build",)]
        raise InputError("bad-config", f"line {line}: a recipe's heading has double brackets: [[build]]")
    starts = [heading.start() for heading in _HEADING.finditer(text)]
    recipes = []
    for number, table in enumerate(tables):
        start = starts[number] if len(starts) == len(tables) else 0  # else they are written inline
        line = text.count("\n", 0, start) + 1
        try:
            recipes.append(_recipe(table, line, settings))
        except _KeyFaultError as fault:
            key, message = fault.args
            lines = key_lines(text[start:])
            line += lines.get(("build", key), lines[("build",)]) - 1
            raise InputError("bad-config", f"line {line}: {message}") from None
    return recipes


def _recipe(table: dict[str, Any], line: int, settings: Collection[str]) -> Recipe:
    for key in table:
        if key in settings and key not in OPTIONS:
            raise _KeyFaultError(key, f"`{key}` is a setting of the whole project. Move it above the first [[build]].")
    options, faults = read_options(table, (*_OWN_KEYS, *table.keys() & {"check_fit"}))
    for fault in faults:
        raise _KeyFaultError(fault.key, f"{fault.message}. {fault.hint}".strip())
    for key in (*_SWITCHES, "check_fit"):
        if not isinstance(table.get(key, False), bool):
            raise _KeyFaultError(key, f"`{key}` must be true or false")
    for key, example in (("source", "art/*.glb"), ("output", "assets")):
        if not table.get(key):
            raise _KeyFaultError(key, f"the recipe has no `{key}`. Give it one, such as {key} = {show(example)}")
    written = table["source"] if isinstance(table["source"], list) else [table["source"]]
    sources = tuple(_path("source", source) for source in written)
    output = _path("output", table["output"])
    if re.search(r"[*?]", output) or output.lower().endswith(".jcol"):
        raise _KeyFaultError("output", f"`output` must be a folder, or a .json for one model, not {show(output)}")
    check_fit = table.get("check-fit", table.get("check_fit", False))
    return Recipe(sources, output, options, table.get("verify", False), check_fit, line)


def _path(key: str, written: object) -> str:
    if not isinstance(written, str) or not written:
        raise _KeyFaultError(key, f"`{key}` must be a path in quotes")
    subject = f"{show(written)} in `{key}`"
    if "\ufffd" in written:
        raise _KeyFaultError(key, f"{subject} is garbled, as the config is not UTF-8. Save the file as UTF-8.")
    if re.search(r"[\x00-\x1f]", written):
        raise _KeyFaultError(key, f"{subject} holds a control character. {BACKSLASH_ADVICE}")
    if ABSOLUTE.match(written):
        message = "is an absolute path, which would fail on another computer. Write it from the config's folder."
        raise _KeyFaultError(key, f"{subject} {message}")
    return unicodedata.normalize("NFC", written.replace("\\", "/"))  # as Git spells accents
