"""The part of a body that says which one it is, and whether it still exists."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine.bodies.table import SLOT_MASK, Bodies
from jolt_assets_runtime._engine.errors import InvalidValueError, StaleHandleError
from jolt_assets_runtime._engine.extras import BodyExtras, Extras, copied

if TYPE_CHECKING:
    from jolt_assets_runtime._engine.world import World


class BodyHandle:
    __slots__ = ("_handle", "_world")

    def __init__(self, _world: World, _handle: int) -> None:
        self._world = _world
        self._handle = _handle

    @property
    def world(self) -> World:
        return self._world

    @property
    def handle(self) -> int:
        """The body's number, above 0, which no other body of this world ever has. `World.body` looks it up."""
        return self._handle

    @property
    def is_valid(self) -> bool:
        """Whether the body still exists. Once it does not, all but `destroy` raises StaleHandleError."""
        simulation = self._world._open_simulation
        return simulation is not None and bool(simulation.bodies.handle[self._handle & SLOT_MASK] == self._handle)

    def destroy(self) -> None:
        """Remove the body with its joints and controls, and wake those around it. Doing so again does nothing."""
        if self.is_valid:
            self._world._destroy(self._handle & SLOT_MASK)

    @property
    def user_data(self) -> Any:
        """Any object that you keep with the body. None at first."""
        return self._world._user_data.get(self._place()[1])

    @user_data.setter
    def user_data(self, value: Any) -> None:
        self._world._user_data[self._place()[1]] = value

    @property
    def extras(self) -> Extras:
        """A copy of its record's `extras`, or an empty dict. Those of a root body are the document's."""
        return copied(self._authored.own)

    @property
    def uuid(self) -> str | None:
        """The name by which saved links know it, in lower case. No other body of the world has the same."""
        return self._world._uuids.by_slot.get(self._place()[1])

    @uuid.setter
    def uuid(self, uuid: str | None) -> None:
        self._world._uuids.assign(self._place()[1], None if uuid is None else check.uuid(uuid, "uuid"))

    @property
    def _authored(self) -> BodyExtras:
        return self._world._extras.get(self._place()[1], BodyExtras())

    def _shape_extras(self, index: int) -> Extras:
        """Return a copy of the `extras` of one of its shapes. It is empty once the body or that shape is gone."""
        of_shapes = self._authored.of_shapes if self.is_valid else ()
        return copied(of_shapes[index] if index < len(of_shapes) else None)

    def _place(self) -> tuple[Bodies, int]:
        bodies = self._world._simulation().bodies
        slot = self._handle & SLOT_MASK
        if bodies.handle[slot] != self._handle:
            raise StaleHandleError("stale-body", "the body has been destroyed", f"body {self._handle}")
        return bodies, slot

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BodyHandle) and other._world is self._world and other._handle == self._handle

    def __hash__(self) -> int:
        return hash(self._handle)


class Uuids:
    """A two-way map between slots and the lower-case UUIDs by which saved links know bodies."""

    def __init__(self) -> None:
        self.slots: dict[str, int] = {}
        self.by_slot: dict[int, str] = {}

    def assign(self, slot: int, uuid: str | None) -> None:
        if uuid is not None and self.slots.get(uuid, slot) != slot:
            raise InvalidValueError("duplicate-key", f"another body of this world has the UUID {uuid}", "uuid")
        if slot in self.by_slot:
            del self.slots[self.by_slot.pop(slot)]
        if uuid is not None:
            self.slots[uuid] = slot
            self.by_slot[slot] = uuid
