"""Reading the `.toml` beside a model."""

from __future__ import annotations

import math
import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from jolt_assets._base import limits
from jolt_assets._base.convert_options import OPTIONS, read_options
from jolt_assets._base.decoding import decode_text
from jolt_assets._base.files import read_bounded, read_if_present, reason
from jolt_assets._base.findings import Finding
from jolt_assets._base.inputs import tuning_path
from jolt_assets._base.rule import ERROR, PROJECT, WARNING, Rule, Rules
from jolt_assets._base.toml_text import KeyPath, TomlError, key_lines, parse_toml
from jolt_assets._base.wording import did_you_mean, show

CODE_PAGE = "cp1252"
"""What a `.toml` that is not UTF-8 is read as: the "ANSI" of Notepad in western Europe and the Americas."""

_TABLES = ("options", "objects")
_UNDER_AN_OBJECT = 'A property goes under a heading with its object\'s name, such as [objects."Crate"].'

RULES = Rules("Converting")
BAD_TUNING = RULES.define(
    "bad-tuning",
    ERROR,
    PROJECT,
    summary="A model's `.toml` can't be read, or has a value that can't be used.",
    explanation="Without it the asset would lose what was tuned, so nothing is written.",
    hint="Correct it in the model's .toml.",
    essential=True,
)
UNUSED_TUNING = RULES.define(
    "unused-tuning",
    WARNING,
    PROJECT,
    summary="Something in a model's `.toml` has no effect.",
    explanation="A key is misspelt or does not apply to its object, or a pattern matches no object, as happens when "
    "one is renamed.",
    hint="Correct it or remove it.",
)


@dataclass
class Tuning:
    """What a model's `.toml` says. It is empty if the model has none."""

    path: Path
    text: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    """`[options]`, as arguments of `convert`."""
    objects: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The table of each pattern, in the file's order."""
    findings: list[Finding] = field(default_factory=list)

    def report(self, rule: Rule, keys: KeyPath, message: str, hint: str = "") -> None:
        """Add a finding on the line of a key."""
        self.findings.append(self.finding(rule, keys, message, hint))

    def finding(self, rule: Rule, keys: KeyPath, message: str, hint: str = "") -> Finding:
        """Return a finding on the line of a key, or about the whole file if `keys` is empty."""
        return rule.finding(self.path.as_posix(), message, hint.strip(), self._lines.get(keys) if keys else None)

    @cached_property
    def _lines(self) -> dict[KeyPath, int]:
        return key_lines(self.text)


def read_tuning(model: Path, content: bytes | None = None) -> Tuning:
    """Return what the `.toml` beside a model says, with its faults as findings. `content` stands in for the file's."""
    tuning = Tuning(tuning_path(model))
    if content is None and not os.path.lexists(tuning.path):
        return tuning
    try:
        content = read_bounded(tuning.path, limits.MAX_CONFIG_BYTES) if content is None else content
        tuning.text = decode_text(content, code_page=CODE_PAGE).plain + "\n"
        data = parse_toml(tuning.text)
    except OSError as error:
        tuning.report(BAD_TUNING, (), f"cannot read the file: {reason(error)}")
    except TomlError as error:
        tuning.findings.append(BAD_TUNING.finding(tuning.path.as_posix(), f"the file {error}", line=error.line))
    else:
        _read_tables(tuning, data)
    return tuning


def looks_like_tuning(path: Path) -> bool:
    """Return whether a file has one of the headings of a model's `.toml`."""
    return bool(re.search(r"(?m)^\[(options\]|objects[].])", decode_text(read_if_present(path)).plain))


def report_misnamed(tuning: Tuning) -> None:
    """Warn of a file that was meant to be a model's `.toml`, if it has none: `crate.toml`, or Notepad's `.toml.txt`."""
    right = tuning.path
    for path in (right.with_suffix(".toml.txt"), right.with_suffix("").with_suffix(".toml")):
        if not tuning.text and looks_like_tuning(path):
            message = f"this file is not read, because a model's settings are in {right.name}"
            tuning.findings.append(UNUSED_TUNING.finding(path.as_posix(), message, "Rename it."))


def _read_tables(tuning: Tuning, data: dict[str, Any]) -> None:
    for name, value in data.items():
        if name not in _TABLES:
            advice = "It goes under the heading [options]." if name in OPTIONS else _UNDER_AN_OBJECT
            tuning.report(UNUSED_TUNING, (name,), f"unknown key {show(name)}", did_you_mean(name, _TABLES) or advice)
        elif not isinstance(value, dict):
            tuning.report(BAD_TUNING, (name,), f"`{name}` must be a table", "Its heading has single brackets.")
        elif name == "options":
            tuning.options, faults = read_options(value)
            for fault in faults:
                tuning.report(UNUSED_TUNING if fault.is_unknown else BAD_TUNING, (name, fault.key), *fault[1:3])
        else:
            for pattern, table in value.items():
                if not isinstance(table, dict):
                    tuning.report(BAD_TUNING, (name, pattern), f"{show(pattern)} must be a table", _UNDER_AN_OBJECT)
                elif _holds_json(tuning, (name, pattern), table):
                    tuning.objects[pattern] = table


def _holds_json(tuning: Tuning, keys: KeyPath, value: Any, depth: int = 0) -> bool:
    """Return whether a document could hold a value, and report each part of it that none could."""
    if depth > limits.MAX_NESTING // 2:
        fault = "nests too deeply"
    elif isinstance(value, dict):
        sound = [_holds_json(tuning, (*keys, key), item, depth + 1) for key, item in value.items()]
        return all(sound)
    elif isinstance(value, list):
        return all(_holds_json(tuning, keys, item, depth + 1) for item in value)
    elif isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return True
    else:
        fault = "must be a finite number" if isinstance(value, float) else "is a date or time, which needs quotes"
    tuning.report(BAD_TUNING, keys, f"`{keys[-1]}` {fault}")
    return False
