"""What `check_fit` returns."""

from __future__ import annotations

from dataclasses import dataclass

from jolt_assets._base.findings import FileReport
from jolt_assets._base.wording import length

_TOO_COARSE_FOR_A_LEVEL = 0.25  # m


@dataclass(frozen=True, slots=True, kw_only=True)
class Fit:
    """How well an asset's shapes fit a visible model. Lengths are in metres."""

    model: str
    invisible_wall: float
    """How deep the shapes reach into open space. A depth under a fifth of the tolerance reads as 0."""
    missing_collision: float
    """How far visible surface sticks out of the shapes. Under a fifth of the tolerance it too reads as 0."""
    within_tolerance: bool
    """Whether both are within the tolerance, give or take the error of measuring, which is up to a quarter of it."""
    tolerance: float
    opening: float
    """The radius of the ball that explored the model. It is more than was asked for if the model is too large."""
    diagonal: float
    """The diagonal of the visible model's bounding box."""
    origin: tuple[float, float, float]
    """The point of the model that was taken as the asset's origin, in Blender's coordinates."""
    cause: str | None = None
    """What explains a misfit as a whole, if anything: mirror, up, scale, shift or model, or several joined by +."""

    def __str__(self) -> str:
        lines = [
            f"{'Fits' if self.within_tolerance else 'Does not fit'} {self.model} within {self._share(self.tolerance)}.",
            f"Deepest invisible wall: {self._share(self.invisible_wall)}. "
            f"Worst missing collision: {self._share(self.missing_collision)}.",
            f"Gaps narrower than {length(2 * self.opening)} count as closed.",
        ]
        if any(self.origin):
            lines.append(f"The asset's origin is at {point(self.origin)} in Blender, as with --origin prop.")
        if self.tolerance > _TOO_COARSE_FOR_A_LEVEL and self.within_tolerance:
            lines.append("That is a coarse test. For a level, give metres, such as --tolerance 0.1 --opening 0.3.")
        return "\n".join(lines)

    def _share(self, metres: float) -> str:
        return f"{length(metres)} ({percentage(metres / self.diagonal)})" if metres else "none"


@dataclass(frozen=True, slots=True, kw_only=True)
class FitReport(FileReport):
    """The findings of `check_fit`, and what it measured."""

    fit: Fit | None = None
    """The measurement, or None if an error prevented it."""


def percentage(share: float) -> str:
    """Return a share in percent, to a tenth, or if it is tiny to one digit."""
    return f"{100 * share:,.1f}%" if share >= 0.001 else f"{100 * share:.1g}%"


def point(coordinates: tuple[float, ...]) -> str:
    """Return a point as (x, y, z), to a thousandth."""
    return f"({', '.join(f'{round(value, 3) + 0.0:.9g}' for value in coordinates)})"
