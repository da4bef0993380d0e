"""Numbers as Jolt holds them."""

from __future__ import annotations

from struct import Struct

_FLOAT32 = Struct("<f")


def float32(value: float) -> float:
    """The nearest float32 to a number within its range."""
    rounded: float = _FLOAT32.unpack(_FLOAT32.pack(value))[0]
    return rounded
