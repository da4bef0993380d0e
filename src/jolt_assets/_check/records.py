"""Checking one joint or control outside any document, for the runtime."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from jolt_assets._base.formats import FORMAT
from jolt_assets._base.rule import Problem, Problems
from jolt_assets._check.rules import assemblies, bodies, controls, detents, joints, structure
from jolt_assets._check.rules.controls import is_below
from jolt_assets._check.rules.structure import UNKNOWN_FIELD
from jolt_assets._check.rules.tree import Tree
from jolt_assets._format.serialization import plain
from jolt_assets._parts.mounting import parents_first

__all__ = ["UNKNOWN_FIELD", "check_record", "is_below", "parents_first", "plain"]

_CHECKS: Final[dict[str, tuple[Callable[[Tree], Problems], ...]]] = {
    "joints": (joints.check_joints,),
    "controls": (bodies.check_rotations, controls.check_controls, assemblies.check_assemblies, detents.check_detents),
}
_EMPTY_DOCUMENT: Final = {
    "format": FORMAT,
    "version": 3,
    "configuration_id": "00000000-0000-4000-8000-000000000000",
    "shapes": [],
}
_ANY_TWO_ENDS: Final = {"body_a": "a", "body_b": "b"}  # the real ends are arguments, and are checked as such


def check_record(data: dict[str, Any], category: str) -> list[Problem]:
    """Return the problems of one item of "joints" or "controls"."""
    problems: list[Problem] = []
    record = data | _ANY_TWO_ENDS if category == "joints" else data
    tree = structure.read_tree({**_EMPTY_DOCUMENT, category: [record]}, problems)
    return problems + [problem for check in _CHECKS[category] for problem in check(tree)]
