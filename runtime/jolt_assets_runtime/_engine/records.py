"""Checks a joint's or control's record by the validator's own rules, so that code can make just what a file can."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Final, TypeVar

from pydantic import ValidationError

from jolt_assets import InputError, Severity
from jolt_assets._base.formats import FORMAT
from jolt_assets._base.rule import Problem, Problems
from jolt_assets._check.rules import bodies, controls, detents, joints, structure
from jolt_assets._check.rules.tree import Tree
from jolt_assets._format.serialization import plain
from jolt_assets.models._base import Model
from jolt_assets_runtime._engine.errors import InvalidValueError

_Record = TypeVar("_Record", bound=Model)

_CHECKS: Final[dict[str, tuple[Callable[[Tree], Problems], ...]]] = {
    "joints": (joints.check_joints,),
    "controls": (bodies.check_rotations, controls.check_controls, detents.check_detents),
}
_EMPTY_DOCUMENT: Final = {
    "format": FORMAT,
    "version": 3,
    "configuration_id": "00000000-0000-4000-8000-000000000000",
    "shapes": [],
}
_ANY_TWO_ENDS: Final = {"body_a": "a", "body_b": "b"}  # the real ends are arguments, and are checked as such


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
    problems = _problems(data, category)
    unknown = [problem for problem in problems if problem.rule is structure.UNKNOWN_FIELD]
    if unknown and original is not None:
        kept = {problem.path for problem in _problems(as_data(original, "settings"), category)}
        unknown = [problem for problem in unknown if problem.path not in kept]
    for problem in [*unknown, *(problem for problem in problems if problem.rule.severity is Severity.ERROR)]:
        field = ".".join(map(str, problem.path[2:]))
        label = f"{category[:-1]} {data['key']}" if data.get("key") else category[:-1]
        raise InvalidValueError("bad-value", problem.message, f"{label}, {field}" if field else label)
    try:
        return model.model_validate(data)
    except ValidationError as error:  # a joint's body keys, which the rules did not see
        raise InvalidValueError("bad-value", error.errors()[0]["msg"].lower(), category[:-1]) from None


def _problems(data: dict[str, Any], category: str) -> list[Problem]:
    problems: list[Problem] = []
    record = data | _ANY_TWO_ENDS if category == "joints" else data
    tree = structure.read_tree({**_EMPTY_DOCUMENT, category: [record]}, problems)
    return problems + [problem for check in _CHECKS[category] for problem in check(tree)]
