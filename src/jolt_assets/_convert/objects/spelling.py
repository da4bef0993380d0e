"""The names that a custom property may go by."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from jolt_assets._convert.objects.typed_values import as_word
from jolt_assets._scene.names import PREFIX

OTHER_SPELLINGS = {"body_a": "joint_body_a", "body_b": "joint_body_b", "joint_type": "joint", "joint_end_of": "end_of"}
MAIN_PARTS = {
    "conveyor": "speed",
    "impact_sensor": "min_value",
    "joint_drive": "target",
    "joint_motor": "speed",
    "joint_spring": "frequency",
    "periodic_detents": "count",
}
"""The part that a property with several stands for when it is given as one plain value."""

# What follows this is the game's own name for something, so it keeps its spelling.
_EXTRA = re.compile(r"(\s*jolt(?:[_. -]conveyor|[_. -]joint)?[_. -]extras)[_. -](.+)", re.IGNORECASE | re.DOTALL)


def plain_name(name: str) -> str | None:
    """Return the usual name of a custom property, without the prefix, or None if it is not one of ours."""
    name = f"{as_word(extra[1])}_{extra[2]}" if (extra := _EXTRA.fullmatch(name)) else as_word(name)
    return OTHER_SPELLINGS.get(name[len(PREFIX) :], name[len(PREFIX) :]) if name.startswith(PREFIX) else None


def ours(properties: Mapping[str, Any]) -> dict[str, Any]:
    """Return our custom properties by their plain names."""
    return {name: value for key, value in properties.items() if (name := plain_name(key)) is not None}
