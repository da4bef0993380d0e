"""The names by which saved links know bodies."""

from __future__ import annotations

from jolt_assets_runtime._engine.errors import InvalidValueError


class Uuids:
    """A two-way map between slots and lower-case UUIDs."""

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
