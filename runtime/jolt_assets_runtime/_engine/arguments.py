"""Checks of what callers pass in. Each returns the value in the form that the engine holds."""

from __future__ import annotations

import math
import numbers
import re
import reprlib
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jolt_assets import Document
from jolt_assets._base import limits
from jolt_assets.models._shared import UUID_PATTERN
from jolt_assets_runtime._engine.errors import InvalidValueError
from jolt_assets_runtime._engine.math import Floats, from_euler

VectorLike: TypeAlias = Sequence[float] | NDArray[np.floating[Any]]
Vector: TypeAlias = tuple[float, float, float]
Quaternion: TypeAlias = tuple[float, float, float, float]


def bad_value(name: str, expected: str, value: object) -> InvalidValueError:
    return InvalidValueError("bad-value", f"must be {expected}, not {reprlib.repr(value)}", name)


def _is_number(value: Any) -> bool:
    """Return whether a value is finite as a float32, as Jolt holds it. A step's products then fit a float64."""
    # The first test answers nearly always, and takes a tenth of the time of the second.
    is_real = type(value) in (float, int) or (isinstance(value, numbers.Real) and not isinstance(value, bool))
    return is_real and bool(abs(value) < limits.FLOAT32_OVERFLOW)


def number(value: float, name: str, least: float = -math.inf, most: float = math.inf) -> float:
    if not _is_number(value):
        raise bad_value(name, "a finite number", value)
    if not least <= value <= most:
        raise bad_value(name, f"{least:g} or more" if most == math.inf else f"from {least:g} to {most:g}", value)
    return float(value)


def positive(value: float, name: str) -> float:
    if number(value, name) <= limits.FLOAT32_UNDERFLOW:
        raise bad_value(name, "above 0", value)
    return float(value)


def whole(value: int, name: str, least: int, most: int) -> int:
    if not isinstance(value, numbers.Integral) or isinstance(value, bool) or not least <= value <= most:
        raise bad_value(name, f"a whole number from {least} to {most}", value)
    return int(value)


def flag(value: bool, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise bad_value(name, "True or False", value)
    return bool(value)


def uuid(value: str, name: str) -> str:
    if not isinstance(value, str) or not re.fullmatch(UUID_PATTERN, value):
        raise bad_value(name, "a UUID, as text", value)
    return value.lower()


def document(value: Document) -> Document:
    if not isinstance(value, Document):
        raise bad_value("document", "a Document, as jolt_assets.load returns", value)
    return value


def _numbers(value: VectorLike, name: str, lengths: tuple[int, ...], expected: str) -> Floats:
    items = value.tolist() if isinstance(value, np.ndarray) else value
    try:
        listed = [items[index] for index in range(len(items))] if len(items) in lengths else []
    except (TypeError, LookupError):
        listed = []
    if not listed or not all(map(_is_number, listed)) or isinstance(items, (bytes, dict)):
        raise bad_value(name, expected, value)
    return np.array(listed, np.float64)


def vector(value: VectorLike, name: str, length: int = 3) -> Floats:
    return _numbers(value, name, (length,), f"{length} finite numbers")


def rotation(value: VectorLike, name: str) -> Floats:
    """Return the unit quaternion of a quaternion of any length but 0, or of three Euler angles in degrees."""
    given = _numbers(value, name, (3, 4), "a finite quaternion [x, y, z, w] or three Euler angles in degrees")
    if len(given) == 3:
        return from_euler(given)
    length = math.hypot(*given)
    if length <= limits.FLOAT32_UNDERFLOW:
        raise bad_value(name, "a quaternion with a length above 0", value)
    return given / length


def as_vector(values: Floats) -> Vector:
    x, y, z = values.tolist()
    return x, y, z


def as_quaternion(values: Floats) -> Quaternion:
    x, y, z, w = values.tolist()
    return x, y, z, w
