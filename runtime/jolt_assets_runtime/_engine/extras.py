"""The game's own data, which the engine hands on and never reads."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any, NamedTuple, TypeAlias

Extras: TypeAlias = dict[str, Any]


class BodyExtras(NamedTuple):
    own: Extras | None = None
    of_shapes: Sequence[Extras | None] = ()
    """Those of each part of its shape. They are not kept with the shape, which other bodies may share."""


def copied(extras: Mapping[str, Any] | None) -> Extras:
    """Return an independent copy, which is empty if there are none."""
    return deepcopy(dict(extras)) if extras else {}
