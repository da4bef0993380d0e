"""A control's detents, which one property holds: as bare positions, or with settings of their own."""

from itertools import pairwise
from typing import Any, TypeAlias

from bpy.types import Object

from . import properties, values
from .forms import Form

Detent: TypeAlias = dict[str, Any]
_STICK_PLACES = ((0.0, 0.0), (0.0, 1.0), (0.0, -1.0), (1.0, 0.0), (-1.0, 0.0))


def place_names(form: Form) -> list[str]:
    """Return the names of the fields that give a detent's position."""
    return [field.name for field in form.detent if field.name in ("value", "x", "y")]


def read(item: Object, form: Form) -> list[Detent]:
    place = place_names(form)
    entries = values.as_list(properties.read(item, "detents"))
    if not any(isinstance(entry, list | dict) for entry in entries):  # Blender's arrays are flat
        entries = [entries[start : start + len(place)] for start in range(0, len(entries), len(place))]
    return [
        entry if isinstance(entry, dict) else dict(zip(place, values.as_list(entry), strict=False)) for entry in entries
    ]


def write(item: Object, form: Form, detents: list[Detent]) -> None:
    place = place_names(form)
    are_bare = all(
        detent.keys() == set(place) and all(type(number) in (int, float) for number in detent.values())
        for detent in detents
    )
    if not detents:
        properties.remove(item, ["detents"])
    elif are_bare:
        properties.write(item, "detents", [float(detent[name]) for detent in detents for name in place])
    else:
        properties.write(item, "detents", detents)


def free_place(form: Form, detents: list[Detent]) -> Detent:
    """Return a new detent: at an end or the centre, or else in the widest gap."""
    place = place_names(form)
    taken = [tuple(detent.get(name) for name in place) for detent in detents]
    if len(place) == 2:
        spot = next((spot for spot in _STICK_PLACES if spot not in taken), (round(1 / (len(taken) - 3), 4), 0.0))
        return dict(zip(place, spot, strict=True))
    stops = sorted(value for (value,) in taken if isinstance(value, int | float))
    if ends := [end for end in (0.0, 1.0) if end not in stops]:
        return {"value": ends[0]}
    low, high = max(pairwise(stops), key=lambda gap: gap[1] - gap[0])
    return {"value": values.as_typed((low + high) / 2)}
