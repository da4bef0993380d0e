"""Reading and writing the `jolt_` custom properties of an object or a scene, however they were spelt."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import bpy
from bpy.types import ID, Context, Object

from .forms import PREFIX, SPELLINGS


@lru_cache(maxsize=4096)
def as_word(text: str) -> str:
    """Return text as a lower-case word with underscores, such as `pull_handle` for `Pull Handle`."""
    return re.sub(r"[\s.-]+", "_", text.strip().lower())


def places(item: ID) -> dict[str, tuple[ID, str]]:
    """Return the owner and the spelling of each property, by its name without the prefix."""
    return {name: (owner, key) for name, owner, key in _stored(item)}


def read(item: ID, name: str) -> Any:
    """Return a property as plain Python data, or None."""
    place = places(item).get(name)
    return _plain(place[0][place[1]]) if place else None


def has_any(item: ID, names: Iterable[str]) -> bool:
    return not places(item).keys().isdisjoint(names)


def write(item: ID, name: str, value: Any) -> None:
    """Set a property on the object, in place of any other spelling of it there."""
    for found, owner, key in list(_stored(item)):
        if found == as_word(name) and owner is item and key != PREFIX + name:
            del item[key]
    item[PREFIX + name] = value
    item.update_tag()


def remove(item: ID, names: Iterable[str]) -> None:
    unwanted = set(names)
    for name, owner, key in list(_stored(item)):
        if name in unwanted and not is_linked(owner):
            del owner[key]
    item.update_tag()


def is_linked(item: ID) -> bool:
    """Return whether something is of another file. So is a library override, whose new properties are not saved."""
    return bool(item.library or item.override_library)


def selection(context: Context) -> list[Object]:
    """Return the selected objects that can be edited, with the active one first."""
    # A timer's context has no window, and so no selection of its own.
    selected = getattr(context, "selected_objects", context.view_layer.objects.selected)
    active = context.view_layer.objects.active
    return sorted((item for item in selected if not is_linked(item)), key=lambda item: item != active)


def named_object(context: Context, label: str) -> Object | None:
    """Return the object that the command means by a label, which within collection instances is a path: `Left/Door`."""
    return context.scene.objects.get(label) or bpy.data.objects.get(label.rpartition("/")[2])


def _stored(item: ID) -> Iterator[tuple[str, ID, str]]:
    """Yield the name, owner and spelling of each property. The object's come last, as they win over its mesh's."""
    for owner in filter(None, (getattr(item, "data", None), item)):
        for key in owner.keys():  # noqa: SIM118, an ID is no dict
            if (word := as_word(key)).startswith(PREFIX):
                name = word.removeprefix(PREFIX)
                yield SPELLINGS.get(name, name), owner, key


def _plain(value: Any) -> Any:
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if hasattr(value, "to_list"):
        return value.to_list()
    return [_plain(entry) for entry in value] if isinstance(value, list) else value
