"""Checks a joint's or control's record by the validator's own rules, so that code can make just what a file can."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from jolt_assets import InputError, Severity
from jolt_assets._check.records import UNKNOWN_FIELD, check_record, plain
from jolt_assets.models._shared import Model
from jolt_assets_runtime._engine.errors import InvalidValueError

_Record = TypeVar("_Record", bound=Model)


def as_data(value: object, name: str) -> Any:
    """An independent copy, as JSON data."""
    try:
        return plain(value)
    except InputError as error:
        raise InvalidValueError("bad-value", error.message, name) from None


def with_changes(record: Model, changes: Mapping[str, object]) -> dict[str, Any]:
    """A record's data with fields replaced. None leaves a field out, and a dict may name only some of its fields."""
    data: dict[str, Any] = as_data(record, "settings")
    for name, change in changes.items():
        old = data.pop(name, None)
        new = as_data(change, name)
        if new is not None:
            data[name] = old | new if isinstance(old, dict) and isinstance(change, dict) else new
    return data


def checked(model: type[_Record], data: dict[str, Any], category: str, original: Model | None = None) -> _Record:
    """The record of this data. An unknown field is taken for a slip, unless the `original` had it too."""
    problems = check_record(data, category)
    unknown = [problem for problem in problems if problem.rule is UNKNOWN_FIELD]
    if unknown and original is not None:
        kept = {problem.path for problem in check_record(as_data(original, "settings"), category)}
        unknown = [problem for problem in unknown if problem.path not in kept]
    for problem in [*unknown, *(problem for problem in problems if problem.rule.severity is Severity.ERROR)]:
        field = ".".join(map(str, problem.path[2:]))
        label = f"{category[:-1]} {data['key']}" if data.get("key") else category[:-1]
        raise InvalidValueError("bad-value", problem.message, f"{label}, {field}" if field else label)
    try:
        return model.model_validate(data)
    except ValidationError as error:  # a joint's body keys, which the rules did not see
        raise InvalidValueError("bad-value", error.errors()[0]["msg"].lower(), category[:-1]) from None
