"""The part of a joint or control that says which one it is, and whether it still exists."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from jolt_assets_runtime._engine.bodies.body import Body, own_slot
from jolt_assets_runtime._engine.dynamics.simulation import Simulation
from jolt_assets_runtime._engine.errors import InvalidValueError, StaleHandleError

if TYPE_CHECKING:
    from jolt_assets_runtime._engine.world import World


class RowHandle:
    __slots__ = ("_row", "_serial", "_world")
    _NOUN: ClassVar[str]

    def __init__(self, _world: World, _row: int, _serial: int | None = None) -> None:
        self._world = _world
        self._row = _row
        self._serial = int(_world._simulation().joints.serial[_row]) if _serial is None else _serial

    @property
    def is_valid(self) -> bool:
        """Whether it and its bodies still exist. If not, all but `destroy` raises StaleHandleError."""
        simulation = self._world._open_simulation
        return simulation is not None and bool(simulation.joints.serial[self._row] == self._serial)

    def _simulation(self) -> Simulation:
        simulation = self._world._simulation()
        if simulation.joints.serial[self._row] != self._serial:
            raise StaleHandleError(f"stale-{self._NOUN}", f"the {self._NOUN} has been destroyed")
        return simulation

    def _end(self, side: int) -> Body | None:
        simulation = self._simulation()
        slot = simulation.joints.ends[self._row, side]
        return Body(self._world, int(simulation.bodies.handle[slot])) if slot else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RowHandle) and other._world is self._world and other._serial == self._serial

    def __hash__(self) -> int:
        return hash(self._serial)


def slot_of(world: World, body: Body | None, name: str) -> int:
    """The slot of a body that must be this world's, or 0 for the world itself."""
    return 0 if body is None else own_slot(world, body, name, "a Body, or None for the world")


def require_two_ends(a: object, b: object, context: str) -> None:
    if a == b:
        raise InvalidValueError("same-body", "a joint needs two different bodies, or one and the world", context)
