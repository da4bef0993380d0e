"""Collision layers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from jolt_assets._base import limits
from jolt_assets.models._shared import DEFAULT_LAYER
from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine.dynamics.simulation import Simulation
from jolt_assets_runtime._engine.errors import InvalidOperationError, InvalidValueError


class Layers:
    """A world's layers, by name: at most 32, "default" included. Iterating gives the names in order of bit."""

    def __init__(self, _simulation: Callable[[], Simulation]) -> None:
        self._simulation = _simulation
        self._names = [DEFAULT_LAYER]

    def __iter__(self) -> Iterator[str]:
        return iter(tuple(self._names))

    def __len__(self) -> int:
        return len(self._names)

    def create(self, name: str) -> str:
        """Add a layer that collides with all others, unless it exists already. Returns the name."""
        self._simulation()
        self._names += self._missing([name])
        return name

    def set_collision(self, one: str, other: str, enabled: bool) -> None:
        """Say whether bodies on two layers meet, both ways."""
        simulation = self._simulation()
        a = self._index(one)
        b = self._index(other)
        if simulation.layers_collide[a, b] != check.flag(enabled, "enabled"):
            simulation.layers_collide[a, b] = simulation.layers_collide[b, a] = enabled
            layer = simulation.bodies.layer
            simulation.bodies.wake(((layer == a) | (layer == b)).nonzero()[0])

    def collide(self, one: str, other: str) -> bool:
        return bool(self._simulation().layers_collide[self._index(one), self._index(other)])

    def mask(self, *names: str) -> int:
        """Return the bits of some layers, for a ray's `mask`."""
        return sum({1 << self._index(name) for name in names})

    def _index(self, name: str) -> int:
        if not isinstance(name, str) or name not in self._names:
            raise InvalidValueError("unknown-layer", f"there is no {name!r}, only {', '.join(self._names)}", "layer")
        return self._names.index(name)

    def _missing(self, names: Iterable[str]) -> list[str]:
        """Return the names that are not layers yet, after checking that they could all be added."""
        wanted = list(names)
        for name in wanted:
            if not isinstance(name, str) or not name:
                raise check.bad_value("layer", "a name", name)
        missing = [name for name in dict.fromkeys(wanted) if name not in self._names]
        if (total := len(self._names) + len(missing)) > limits.MAX_LAYERS:
            message = f"a world has {limits.MAX_LAYERS} layers at most, not {total}"
            raise InvalidOperationError("too-many-layers", message)
        return missing
