"""Changes to a record that may cure a fault. None is advised until a trial has shown that it does."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Final, TypeVar

from jolt_assets._base.rule import JsonPath
from jolt_assets._base.wording import listed, show

Edited = TypeVar("Edited")

# Steps by which to stiffen a spring. Sag goes with the square, so the last leaves 1/1600 of it.
_STIFFER: Final = (1.5, 2, 3, 5, 10, 40)
# Steps by which to strengthen a motor, from its load or its present effort, whichever is more.
_STRONGER: Final = (1.5, 4, 30)
_MARGIN: Final = 1.15
_FIELDS_WITH_MARGIN: Final = ("max_effort", "max_force", "max_torque", "frequency", "resistance", "friction")
_USUAL_DAMPING: Final = (0.5, 2.0)
_LEAST_USEFUL_FREQUENCY: Final = 1.0  # Hz


@dataclass(frozen=True)
class Cure:
    """Values to set, and the advice that says so.

    A path starts at the subject that was examined. A subject that is not one record lays its records out as a
    document does, though it may keep bodies by key: `("joints", 2, "collide")`, `("bodies", "door", "mass")`.
    """

    edits: tuple[tuple[JsonPath, Any], ...]
    phrases: tuple[str, ...]
    eased: tuple[tuple[JsonPath, Any], ...] = ()
    """Its efforts, frequencies and frictions, each made 15% less helpful. If it works so too, it has a margin."""

    @property
    def advice(self) -> str:
        return listed(self.phrases, "and")

    def __add__(self, other: Cure) -> Cure:
        return Cure(self.edits + other.edits, self.phrases + other.phrases, self.eased + other.eased)

    def named(self, words: str) -> Cure:
        """Return this cure with other words for its field, for one outside the record that the finding points at."""
        return replace(self, phrases=(self.phrases[0].replace(_field(self.edits[0][0]), words),))

    def under(self, record: JsonPath) -> Cure:
        """Return this cure of one record as a cure of what holds the record at a path."""
        edits = tuple(((*record, *path), value) for path, value in self.edits)
        return Cure(edits, self.phrases, tuple(((*record, *path), value) for path, value in self.eased))

    def without_margin(self) -> Cure:
        """Return this cure with its eased values."""
        return Cure(self.edits + self.eased, self.phrases)

    def applied_to(self, record: Edited) -> Edited:
        for path, value in self.edits:
            record = _with(record, path, value)
        return record


NO_CHANGE: Final = Cure((), ())


def raised(path: JsonPath, least: float, unit: str = "") -> Cure:
    value = _two_digits(least, math.ceil)
    return Cure(
        ((path, value),), (f"raise {_field(path)} to {_amount(value, unit)} or more",), _eased(path, value / _MARGIN)
    )


def lowered(path: JsonPath, most: float, unit: str = "") -> Cure:
    value = _two_digits(most, math.floor)
    return Cure(
        ((path, value),), (f"lower {_field(path)} to {_amount(value, unit)} or less",), _eased(path, value * _MARGIN)
    )


def changed(path: JsonPath, value: Any) -> Cure:
    return Cure(((path, value),), (f"set {_field(path)} to {show(value)}",))


def spring_cures(path: JsonPath, spring: Any, effort: str, unit: str, load: float) -> list[Cure]:
    """Return the cures for a drive or detent that gives way under `load`: each change alone, and then together."""
    present = getattr(spring, effort)
    frequency = max(spring.frequency, _LEAST_USEFUL_FREQUENCY)
    stiffer = [raised((*path, "frequency"), frequency * step, "Hz") for step in _STIFFER]
    stronger = [raised((*path, effort), max(present, load) * step, unit) for step in _STRONGER]
    is_odd = not _USUAL_DAMPING[0] <= spring.damping <= _USUAL_DAMPING[1]
    damped = changed((*path, "damping"), 1) if is_odd else NO_CHANGE
    alone = stronger + stiffer if present < load else stiffer + stronger
    if is_odd:
        alone.insert(0, damped)
    basis = (stronger[1] if present < 2 * load else NO_CHANGE) + damped
    return alone + ([basis + cure for cure in (NO_CHANGE, *stiffer)] if basis.edits else [])


def rounded(values: Iterable[float], decimals: int = 4) -> tuple[float, ...]:
    """Return numbers as a person would type them."""
    return tuple(_plain(round(float(value), decimals)) for value in values)


def _eased(path: JsonPath, value: float) -> tuple[tuple[JsonPath, Any], ...]:
    return ((path, value),) if path[-1] in _FIELDS_WITH_MARGIN else ()


def _plain(value: float) -> float:
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def _two_digits(value: float, direction: Any) -> float:
    if not value:
        return 0
    scale = 10.0 ** (math.floor(math.log10(abs(value))) - 1)
    return _plain(float(f"{direction(round(value / scale, 6)) * scale:.3g}"))


def _amount(value: float, unit: str) -> str:
    return f"{show(value)} {unit}".rstrip()


def _field(path: JsonPath) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return f"`{''.join(steps).lstrip('.')}`"


def _with(container: Any, path: JsonPath, value: Any) -> Any:
    if not path:
        return value
    step = path[0]
    rest = path[1:]
    if isinstance(container, dict):
        return {**container, step: _with(container[step], rest, value)}
    if isinstance(step, int):
        return [_with(item, rest, value) if index == step else item for index, item in enumerate(container)]
    return container.model_copy(update={step: _with(getattr(container, step), rest, value)})
