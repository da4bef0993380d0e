"""Parsing TOML as people write it, and finding the line of a key."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from typing import Any, TypeAlias

from jolt_assets._base import limits
from jolt_assets._base.text_damage import damage_at
from jolt_assets._base.wording import shorten

KeyPath: TypeAlias = tuple[str, ...]

BACKSLASH_ADVICE = "Between double quotes a backslash starts an escape, so write a path with /."
_LONGEST_COMPLAINT = 200
# tomllib's time and memory grow with the square of the number of parts in a key.
_DEEP_KEY = rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{limits.MAX_NESTING}}}"""


class TomlError(ValueError):
    """Some text is not TOML that we read. The message goes on from a subject, such as "the config"."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def parse_toml(text: str) -> dict[str, Any]:
    """Return the data of some text with LF line ends. Raises TomlError, which names the cause."""
    too_deep = TomlError(f"nests more than {limits.MAX_NESTING} levels deep")
    if text.count(".") >= limits.MAX_NESTING and re.search(_DEEP_KEY, text):
        raise too_deep
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except tomllib.TOMLDecodeError as error:
        cause, line = _cause(str(error), text)
        raise TomlError(f"is not valid TOML: {cause}", line) from error
    except ValueError:
        raise TomlError("is not valid TOML: a number has too many digits") from None


def key_lines(text: str) -> dict[KeyPath, int]:
    """Return the line on which each key and table of some valid TOML first stands. No TOML library tells that."""
    lines: dict[KeyPath, int] = {}
    table: KeyPath = ()
    for number, statement, data in _statements(text):
        is_heading = statement.lstrip().startswith("[")
        paths = list(_paths(data, () if is_heading else table))
        if is_heading:
            table = paths[-1]
        for path in paths:
            lines.setdefault(path, number)
    return lines


def table_ends(text: str) -> dict[KeyPath, int]:
    """Return the last line of each table that has a heading, without the comments that lead to the next one."""
    ends: dict[KeyPath, int] = {}
    table: KeyPath = ()
    for number, statement, data in _statements(text):
        if statement.lstrip().startswith("["):
            *_, table = _paths(data, ())
        if data:
            ends[table] = number + statement.count("\n")
    return ends


def _statements(text: str) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Yield each heading and assignment, with its first line and its data. It is the fewest lines that parse."""
    pending: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        pending.append(line)
        if len(pending) == 1 or re.search(r"""[]}'"]\s*(#|$)""", line):
            statement = "\n".join(pending)
            try:
                yield number - len(pending) + 1, statement, tomllib.loads(statement)
            except tomllib.TOMLDecodeError:
                continue
            pending = []


def _paths(data: dict[str, Any], above: KeyPath) -> Iterator[KeyPath]:
    for key, value in data.items():
        yield (*above, key)
        if isinstance(value, dict):
            yield from _paths(value, (*above, key))


def _cause(complaint: str, text: str) -> tuple[str, int | None]:
    # Before Python 3.14 the place is only in the message.
    place = re.search(r"\(at line (\d+), column (\d+)\)$", complaint)
    if place is None:
        return shorten(complaint, _LONGEST_COMPLAINT), None
    number = int(place[1])
    line = text.split("\n")[number - 1]
    column = int(place[2]) - 1
    # A key that runs into damage is reported at the damage, but a Git LFS pointer after its first word.
    if damage := damage_at(line, column) or damage_at(line):
        return f"found {damage.found} {place[0]}. {damage.hint}", number
    said = f"{shorten(complaint[: place.start()], _LONGEST_COMPLAINT)}{place[0]}"
    return f"{said}. {advice}" if (advice := _advice(line, column)) else said, number


def _advice(line: str, column: int) -> str | None:
    if "\\" in line[: column + 1] and '"' in line:
        return BACKSLASH_ADVICE
    if line.lstrip().startswith("[") and '"' not in line and line.rstrip().endswith("]") and line[column:] not in "]":
        return "Put a name in double quotes if it has more than letters from a to z, digits, _ and -."
    if re.match(r"(?i:true|false|yes|no|on|off)\b", line[column:]):
        return "Write true or false, in lower case."
    if re.match(r"\d,\d", line[column - 1 :]):
        return "Write a decimal point, not a comma."
    if re.search(r"=\s*([^\W\d].*|[\d.]+\s*%)$", line):
        return "Put text in double quotes."
    return None
