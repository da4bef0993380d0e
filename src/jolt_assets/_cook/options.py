"""How to cook."""

from __future__ import annotations

from dataclasses import dataclass

from jolt_assets._base import limits
from jolt_assets._base.convert_options import check_arguments
from jolt_assets._check.rules.hulls import THIN_HULL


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
        check_arguments(vars(self))
