"""`--tolerance` and `--opening`: lengths in metres, or as a share of a model's size."""

from __future__ import annotations

import math
from dataclasses import dataclass

from jolt_assets._base.errors import InputError

DEFAULT_TOLERANCE = "2%"
DEFAULT_OPENING = "5%"
_LEAST = 1e-6
_MOST_METRES = 1e6


@dataclass(frozen=True)
class Length:
    """A number of metres, or a percentage of a model's bounding-box diagonal."""

    number: float
    is_percentage: bool = False

    def metres(self, diagonal: float) -> float:
        """Return the length for a model with that diagonal."""
        return self.number / 100 * diagonal if self.is_percentage else self.number

    def __str__(self) -> str:
        return f"{self.number:g}{'%' if self.is_percentage else ''}"


def parse_length(value: float | str, flag: str) -> Length:
    """Return the length that "2%", "0.05" or 0.05 stands for. Raises InputError, which names `flag`, for all else."""
    text = str(value).strip()
    is_percentage = text.endswith("%")
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = math.nan
    if math.isnan(number):
        forms = "a share of the model's size, such as 2%, or a number of metres, such as 0.05"
        raise InputError("bad-option", f'{flag} must be {forms}, not "{text}"')
    most = 100 if is_percentage else _MOST_METRES
    if not _LEAST <= number <= most:
        least, greatest = Length(_LEAST, is_percentage), Length(most, is_percentage)
        raise InputError("bad-option", f"{flag} must be from {least} to {greatest}, not {text}")
    return Length(number, is_percentage)
