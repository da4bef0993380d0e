"""What a name says about an object, in Unreal's and Godot's conventions."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jolt_assets._convert.options import Hints
    from jolt_assets._geometry.primitive_fit import Primitive
    from jolt_assets._geometry.vectors import Floats
    from jolt_assets._scene.scene import SceneObject

NO_SHAPE = "none"
FIT_PROPERTY = "auto_fit"
"""What the Blender add-on knows the colliders that it fitted by. It has no effect on a conversion."""
MEASURED_PROPERTY = "measured_fit"
"""Where the add-on keeps the fit of those colliders, on their model."""

_UNREAL_SHAPES = {"ucx": "convex", "ubx": "box", "usp": "sphere", "ucp": "capsule"}
# In the order in which Godot's importer tries them.
_GODOT_SHAPES = {
    "noimp": NO_SHAPE,
    "colonly": "mesh",
    "convcolonly": "convex",
    "rigid": "convex",
    "col": "mesh",
    "convcol": "convex",
    "navmesh": NO_SHAPE,
    "occonly": NO_SHAPE,
}
_NOT_SOLID = {"noimp": "what is not to be imported", "navmesh": "a navigation mesh", "occonly": "an occluder"}
_ON_ANY_OBJECT = ("noimp", "colonly", "convcolonly")  # Godot reads the others on meshes only

_UNREAL = re.compile(r"(UCX|UBX|USP|UCP)_(.*)", re.IGNORECASE | re.ASCII | re.DOTALL)
# A stray space at the end is invisible in Blender, and is an underscore in an OBJ.
_STANDARD = re.compile(
    r"-((?:conv)?col(?:only)?|noimp|navmesh|occonly)((?:[._]\d+){0,3})[ _]*\Z", re.IGNORECASE | re.ASCII
)
# Godot takes a hint after - or _ at the end of a name, numbers and spaces aside, and after $ anywhere.
_GODOT_SPELLINGS = [
    re.compile(pattern, re.IGNORECASE | re.ASCII)
    for hint in _GODOT_SHAPES
    for pattern in (rf"[-_]({hint})([\d\s._]*)\Z", rf"\$({hint})()")
]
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
    may_hold_several: bool = False
    """Whether its convention lets one object hold several hulls, so that the islands may be meant to stay apart."""
    implicit: tuple[Primitive, Floats] | None = None
    """A shape that the file gives by its dimensions, and the 4 × 4 transform from its frame to the asset's."""


def name_mark(item: SceneObject, hints: Hints) -> Mark | None:
    """Return the mark that an object's name gives it."""
    found = godot_hint(item, hints)
    shape = found and _GODOT_SHAPES[found[1].lower()]
    if shape != NO_SHAPE and hints != "none" and (prefix := _UNREAL.match(item.name)):
        kind = prefix[1].lower()
        return Mark(_UNREAL_SHAPES[kind], f"its name starts with {prefix[1]}_", may_hold_several=kind == "ucx")
    if not (found and shape):
        return None
    source = f"its name {'has' if found[0][0] == '$' else 'ends in'} {found[0][0]}{found[1]}"
    meaning = _NOT_SOLID.get(found[1].lower())
    return Mark(shape, f"{source}, which marks {meaning}" if meaning else source)


def godot_hint(item: SceneObject, hints: Hints) -> re.Match[str] | None:
    """Find Godot's hint in an object's name. Group 1 is the hint, and group 2 the numbers after it."""
    if hints == "none":
        return None
    found = _any_spelling(item.name) if hints == "godot" else None
    if found and (item.surface is not None or found[1].lower() in _ON_ANY_OBJECT):
        return found
    return _STANDARD.search(item.name)


def _any_spelling(name: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.search(name) for pattern in _GODOT_SPELLINGS)), None)


def owner_names(name: str) -> list[str]:
    """Return the names that the object which an Unreal collider belongs to may have, likeliest first."""
    if not (found := _UNREAL.match(name)):
        return []
    rest = found[2]
    original = without_copy_number(rest)
    owner = _PART_NUMBER.sub("", original)
    # Copying a prop with its collider gives Crate.001 and UCX_Crate_01.001.
    return list(dict.fromkeys([rest, original, owner + rest[len(original) :], owner]))


def without_copy_number(name: str) -> str:
    """Return a name without the number that Blender gives a copy: Crate for Crate.001."""
    return _COPY_NUMBER.sub("", name)


def without_mark(name: str, hints: Hints = "standard") -> str:
    """Return the name of the thing itself: Crate for UCX_Crate_01, and Rock.001 for Rock-col.001."""
    if hints == "none":
        return name
    if owners := owner_names(name):
        return owners[-1] or name
    found = _any_spelling(name) if hints == "godot" else _STANDARD.search(name)
    return (found and name[: found.start()] + found[2] + name[found.end() :]) or name
