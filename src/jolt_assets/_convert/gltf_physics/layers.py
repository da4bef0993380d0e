"""Converting glTF's collision filters to layers, one for each distinct filter."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from jolt_assets._base import limits
from jolt_assets._base.rule import NOTE, PROJECT, Rules
from jolt_assets._base.wording import show
from jolt_assets._check.rules.values import LIMIT_EXCEEDED
from jolt_assets._convert.log import Log
from jolt_assets._scene.names import Distinct, key_from, printable
from jolt_assets.models._world import DEFAULT_LAYER

if TYPE_CHECKING:
    from jolt_assets._scene.gltf_physics.khr_json import Filter

# Every pair of filters is compared, so their number needs a bound, though far more than there are layers.
_MOST_FILTERS = 1024

RULES = Rules("glTF physics")
APPROXIMATED = RULES.define(
    "physics-approximated",
    NOTE,
    PROJECT,
    summary="A glTF's physics has a detail that Jolt works out in a way of its own.",
    explanation="Jolt has one friction for rest and motion, its own rules for combining two materials, and motors that "
    "give their full effort at any speed. What changes more than a detail is reported as `not-converted`.",
    hint="Check how it behaves with `jolt-assets verify` or `simulate`.",
)


class _Rules(NamedTuple):
    systems: frozenset[str] = frozenset()
    only: frozenset[str] | None = None
    never: frozenset[str] = frozenset()

    @classmethod
    def of(cls, rules: Filter | None) -> _Rules:
        if rules is None:
            return cls()
        only = None if rules.collide_with_systems is None else frozenset(rules.collide_with_systems)
        return cls(frozenset(rules.collision_systems), only, frozenset(rules.not_collide_with_systems))

    def admitted(self, other: _Rules) -> frozenset[str]:
        return (other.systems if self.only is None else other.systems & self.only) - self.never

    def admits(self, other: _Rules) -> bool:
        """Return whether this filter accepts another. One system is enough, and naming none means being in all."""
        return bool(self.admitted(other)) if other.systems else self.only != frozenset()


_Mix: TypeAlias = tuple[_Rules, ...]
"""The filters that one layer stands for. It collides with whatever one of them does."""


def _mix_of(filters: Iterable[Filter | None]) -> _Mix:
    return tuple(sorted(set(map(_Rules.of, filters)), key=_order))


def _collide(first: _Mix, second: _Mix) -> bool:
    return any(a.admits(b) and b.admits(a) for a in first for b in second)


class Layers:
    """A layer for each group of filters that must share one. None is the filter of a collider without one."""

    def __init__(self, groups: Iterable[Iterable[Filter | None]], log: Log) -> None:
        self._keys: dict[_Mix, str] = {}
        self.ignores: dict[str, list[str]] = {}
        """For each layer, those that it ignores. A pair is listed once."""
        used = sorted(set(map(_mix_of, groups)), key=lambda mix: list(map(_order, mix)))
        if (count := sum(map(len, used))) > _MOST_FILTERS:
            message = f"the file has {count:,} collision filters that differ, and the limit is {_MOST_FILTERS:,}"
            log.report(LIMIT_EXCEEDED, None, message, f"Merge them: an asset has at most {limits.MAX_LAYERS} layers.")
            return
        apart = {a: frozenset(b for b in used if not _collide(a, b)) for a in used}
        plain = _mix_of([None])
        names = Distinct(taken=[DEFAULT_LAYER] if plain in apart else [], limit=limits.MAX_KEY_LENGTH)
        alike: dict[frozenset[_Mix], str] = {}
        for mix in used:
            if len(used) >= limits.MAX_LAYERS and apart[mix] in alike:  # only then, since it costs them their names
                self._keys[mix] = alike[apart[mix]]
                continue
            systems = sorted({system for rules in mix for system in rules.systems})
            name = key_from(printable(" ".join(systems)) or "filter")
            self._keys[mix] = alike[apart[mix]] = DEFAULT_LAYER if mix == plain else names.claim(name)
        ranked = sorted(set(self._keys.values()), key=lambda key: (key == DEFAULT_LAYER, key))
        for mix, key in self._keys.items():
            ignored = {self._keys[other] for other in apart[mix]}
            self.ignores[key] = [other for other in ranked[ranked.index(key) :] if other in ignored]
        self._report_partial_matches(log)

    def key_of(self, filters: Iterable[Filter | None]) -> str:
        return self._keys.get(_mix_of(filters), DEFAULT_LAYER)

    def gained_by(self, filters: Iterable[Filter | None]) -> list[str]:
        """Return the layers that some of a group's filters collide with only because they share its layer."""
        mix = _mix_of(filters)
        met = (other for other in self._keys if len(mix) > 1 and _collide(mix, other))
        return sorted({self._keys[other] for other in met if not all(_collide((rules,), other) for rules in mix)})

    def _report_partial_matches(self, log: Log) -> None:
        keys = {rules: key for mix, key in self._keys.items() for rules in mix}
        for a in keys:
            if b := next((b for b in keys if _collide((a,), (b,)) and a.admitted(b) != b.systems), None):
                message = (
                    f"the layer {show(keys[a])} collides with {show(keys[b])}, although its filter admits only some of"
                )
                log.report(APPROXIMATED, None, f"{message} that one's systems", "Other programs may keep them apart.")


def _order(rules: _Rules) -> tuple[list[str], bool, list[str], list[str]]:
    return sorted(rules.systems), rules.only is not None, sorted(rules.only or ()), sorted(rules.never)
