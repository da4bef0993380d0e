"""How to cook."""

from __future__ import annotations

from dataclasses import dataclass

from jolt_assets._base import limits
from jolt_assets._base.errors import InputError
from jolt_assets._check.rules.hulls import THIN_HULL

_FEWEST_VERTICES = 4
# Jolt's tolerance wrecks a plate of 1 mm.
_THINNEST = 2 * limits.HULL_TOLERANCE
_THICKEST = 10.0


@dataclass(frozen=True, kw_only=True)
class CookOptions:
    """The options of a cook. A value out of range raises InputError."""

    max_vertices: int = limits.MAX_HULL_VERTICES
    thicken: float | None = None
    """The thickness in metres to give a hull that is flat, or too thin for Jolt."""
    ignored: frozenset[str] = frozenset()
    """The codes of faults that are to be left unrepaired."""

    @property
    def pad(self) -> bool:
        """Whether a hull that Jolt might fail to build is made a little thicker."""
        return THIN_HULL.code not in self.ignored

    def __post_init__(self) -> None:
        if self.max_vertices not in range(_FEWEST_VERTICES, limits.MAX_HULL_VERTICES + 1):
            span = f"{_FEWEST_VERTICES} to {limits.MAX_HULL_VERTICES}"
            raise InputError("bad-option", f"--max-vertices must be from {span}, not {self.max_vertices}")
        if self.thicken is not None and not _THINNEST <= self.thicken <= _THICKEST:
            span = f"{_THINNEST:g} to {_THICKEST:g}"
            raise InputError("bad-option", f"--thicken is in metres, and must be from {span}, not {self.thicken:g}")
