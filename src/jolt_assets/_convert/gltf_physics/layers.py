"""Converting glTF's collision filters to layers, one for each distinct filter."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from jolt_assets._base import limits
from jolt_assets._base.rule import NOTE, PROJECT, Rules
from jolt_assets._base.wording import show
from jolt_assets._check.rules.values import LIMIT_EXCEEDED
from jolt_assets._convert.log import Log
from jolt_assets._scene.names import Distinct, key_from, printable
from jolt_assets.models._world import DEFAULT_LAYER

if TYPE_CHECKING:
    from jolt_assets._scene.gltf_physics_json import Filter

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


class Layers:
    """The layers of some filters, among which None is that of a collider without one."""

    def __init__(self, filters: Iterable[Filter | None], log: Log) -> None:
        self._keys: dict[_Rules, str] = {}
        self.ignores: dict[str, list[str]] = {}
        """For each layer, those that it ignores. A pair is listed once."""
        used = sorted(set(map(_Rules.of, filters)), key=_order)
        if len(used) > _MOST_FILTERS:
            message = f"the file has {len(used):,} collision filters that differ, and the limit is {_MOST_FILTERS:,}"
            log.report(LIMIT_EXCEEDED, None, message, f"Merge them: an asset has at most {limits.MAX_LAYERS} layers.")
            return
        apart = {a: frozenset(b for b in used if not (a.admits(b) and b.admits(a))) for a in used}
        names = Distinct(taken=[DEFAULT_LAYER] if _Rules() in apart else [], limit=limits.MAX_KEY_LENGTH)
        alike: dict[frozenset[_Rules], str] = {}
        for rules in used:
            if len(used) >= limits.MAX_LAYERS and apart[rules] in alike:  # only then, since it costs them their names
                self._keys[rules] = alike[apart[rules]]
                continue
            name = key_from(printable(" ".join(sorted(rules.systems))) or "filter")
            self._keys[rules] = alike[apart[rules]] = DEFAULT_LAYER if rules == _Rules() else names.claim(name)
        ranked = sorted(set(self._keys.values()), key=lambda key: (key == DEFAULT_LAYER, key))
        for rules, key in self._keys.items():
            ignored = {self._keys[other] for other in apart[rules]}
            self.ignores[key] = [other for other in ranked[ranked.index(key) :] if other in ignored]
        self._report_partial_matches(apart, log)

    def key_of(self, rules: Filter | None) -> str:
        return self._keys.get(_Rules.of(rules), DEFAULT_LAYER)

    def _report_partial_matches(self, apart: dict[_Rules, frozenset[_Rules]], log: Log) -> None:
        for a, ignored in apart.items():
            if b := next((b for b in apart if b not in ignored and a.admitted(b) != b.systems), None):
                first, second = show(self._keys[a]), show(self._keys[b])
                message = f"the layer {first} collides with {second}, although its filter admits only some of"
                log.report(APPROXIMATED, None, f"{message} that one's systems", "Other programs may keep them apart.")


def _order(rules: _Rules) -> tuple[list[str], bool, list[str], list[str]]:
    return sorted(rules.systems), rules.only is not None, sorted(rules.only or ()), sorted(rules.never)
