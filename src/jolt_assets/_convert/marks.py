"""What a name says about an object, in Unreal's and Godot's conventions."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jolt_assets._geometry.primitive_fit import Primitive
    from jolt_assets._geometry.vectors import Floats

NO_SHAPE = "none"

_UNREAL_SHAPES = {"ucx": "convex", "ubx": "box", "usp": "sphere", "ucp": "capsule"}
_GODOT_SHAPES = {"col": "mesh", "colonly": "mesh", "convcol": "convex", "convcolonly": "convex"}

_UNREAL = re.compile(r"(UCX|UBX|USP|UCP)_(.*)", re.IGNORECASE | re.ASCII | re.DOTALL)
# A stray space at the end is invisible in Blender, and is an underscore in an OBJ.
_GODOT = re.compile(r"-(col|colonly|convcol|convcolonly)((?:[._]\d+){0,3})[ _]*\Z", re.IGNORECASE | re.ASCII)
_COPY_NUMBER = re.compile(r"\.\d{1,9}\Z")
_PART_NUMBER = re.compile(r"_\d{1,9}\Z")


@dataclass(frozen=True)
class Mark:
    """An instruction to make a collider."""

    shape: str
    """A value of `jolt_shape`."""
    source: str
    """Where it comes from, as the summary says it."""
    on_bounds: bool = False
    """Whether a primitive is made from the object's dimensions, however poorly it fits."""
    is_default: bool = False
    """Whether it is what every mesh gets when none is marked. A box is then wanted however poorly it fits."""
    implicit: tuple[Primitive, Floats] | None = None
    """A shape that the file gives by its dimensions, and the 4 × 4 transform from its frame to the asset's."""


def name_mark(name: str) -> Mark | None:
    if found := _UNREAL.match(name):
        return Mark(_UNREAL_SHAPES[found[1].lower()], f"its name starts with {found[1]}_")
    if found := _GODOT.search(name):
        return Mark(_GODOT_SHAPES[found[1].lower()], f"its name ends in -{found[1]}")
    return None


def owner_names(name: str) -> list[str]:
    """The names that the object which an Unreal collider belongs to may have, likeliest first."""
    if not (found := _UNREAL.match(name)):
        return []
    rest = found[2]
    original = _COPY_NUMBER.sub("", rest)
    owner = _PART_NUMBER.sub("", original)
    # Copying a prop with its collider gives Crate.001 and UCX_Crate_01.001.
    return list(dict.fromkeys([rest, original, owner + rest[len(original) :], owner]))


def without_mark(name: str) -> str:
    """The name of the thing itself: Crate for UCX_Crate_01, and Rock.001 for Rock-col.001."""
    if owners := owner_names(name):
        return owners[-1] or name
    return _GODOT.sub(r"\2", name) or name
