"""Keys for new controls, joints and copies."""

import re
import unicodedata
from collections.abc import Container, Iterable
from itertools import count

from bpy.types import Object

from . import properties
from .forms import LIMITS

NAMES = ("key", "shape_key", "conveyor_key")
"""The properties that hold an object's own keys."""
_NUMBER_ROOM = 8


def key_from(name: str) -> str:
    """Return a valid key that looks like a name, such as `start_button` for `StartButton`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)
    letters = (char for char in unicodedata.normalize("NFKD", spaced).casefold() if not unicodedata.combining(char))
    words = re.findall("[a-z0-9]+", "".join(letters))
    return "_".join(words if words and words[0][0].isalpha() else ["object", *words])[: LIMITS["key_length"]]


def free_key(key: str, taken: Container[str]) -> str:
    """Return the key, or the next free one in its series: `fuse_2` after `fuse`, and `fuse_08` after `fuse_07`."""
    if key not in taken:
        return key
    numbered = re.fullmatch(r"(.+)_([0-9]{1,6})", key)
    stem, digits = numbered.groups() if numbered else (key, "1")
    stem = stem[: LIMITS["key_length"] - _NUMBER_ROOM]
    series = (f"{stem}_{number:0{len(digits)}}" for number in count(int(digits) + 1))
    return next(candidate for candidate in series if candidate not in taken)


def give_keys(objects: Iterable[Object], others: Iterable[Object]) -> None:
    """Give a key to each object that has none, so that renaming it later does not break the game."""
    taken = {key_from(key) for item in others if isinstance(key := properties.read(item, "key"), str)}
    for item in objects:
        if not properties.has_any(item, ["key"]):
            taken.add(key := free_key(key_from(item.name), taken))
            properties.write(item, "key", key)
