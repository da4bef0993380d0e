"""Properties that name another object, such as `jolt_joint_body_a`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from jolt_assets._base.wording import did_you_mean, listed, show
from jolt_assets._convert.log import quoted
from jolt_assets._convert.objects.marks import without_copy_number
from jolt_assets._convert.objects.parts import Part
from jolt_assets._scene.names import PREFIX, key_from, printable
from jolt_assets._scene.scene import SceneObject
from jolt_assets.models._bodies import ROOT_KEY

JOINT_BODIES = ("joint_body_a", "joint_body_b")
MOUNTS = ("parent_body", "parent_control")

_NAMES_FOR = {"joint": JOINT_BODIES, "type": MOUNTS, "end_of": ("end_of",)}
_NO_OBJECT = ("world", ROOT_KEY)
_MOST_ORIGINALS = 8  # that a copy is compared with, so that a thousand joints on one body do not take quadratic time
_SAME_PLACE = 1e-3  # metres


def resolve_references(parts: list[Part]) -> None:
    """Fill in each part's `named`. A name that fits no object, or several, is an error."""
    finder = _Finder(parts)
    for part in parts:
        for needed, names in _NAMES_FOR.items():
            for name in names:
                if needed in part.properties and name in part.properties:
                    is_blank = _is_blank(part.properties.take(name))
                    if not (is_blank and name in MOUNTS):
                        part.named[name] = None if is_blank else finder.find(part, name)
    for part in parts:
        _mount(part)
        for end in filter(None, map(part.named.get, JOINT_BODIES)):
            owner = end.parent if end.parent and end.parent.item.name in end.owner_names else end
            owner.is_joined = True


def _name_in(typed: object) -> str | None:
    text = typed.get("name") if isinstance(typed, dict) else typed  # as glTF holds a pointer to an object
    return printable(text) if isinstance(text, str) else None


def _is_blank(typed: object) -> bool:
    return typed is None or (isinstance(typed, str) and not typed.strip())


def _mount(control: Part) -> None:
    """Put a control below the body or control that it names, as if it were parented to that."""
    names = [name for name in MOUNTS if name in control.named]
    if not names or control.properties.failed:
        return
    target = control.named[names[0]]
    said = f"{PREFIX}{names[0]} names {quoted(target.label) if target else 'the root'}"
    is_control = target is not None and _is_in_control(target)
    if len(names) > 1:
        control.properties.error(f"it has both {PREFIX}parent_body and {PREFIX}parent_control", "Remove one of them.")
    elif target and control in target.lineage():
        control.properties.error(f"{said}, which is on this control, so each would carry the other")
    elif is_control != (names[0] == "parent_control"):
        hint = f"Name it in {PREFIX}parent_{'control' if is_control else 'body'} instead."
        control.properties.error(f"{said}, which is {'a' if is_control else 'no'} control", hint)
    else:
        if control.parent:
            control.parent.children.remove(control)
        control.parent = target or next((above for above in control.lineage() if not _is_in_control(above)), None)
        if control.parent:
            control.parent.children.append(control)


def _is_in_control(part: Part) -> bool:
    return any("type" in above.properties for above in part.lineage())


class _Finder:
    def __init__(self, parts: list[Part]) -> None:
        self._parts = parts
        self._originals: defaultdict[tuple[str, Part], list[Part]] = defaultdict(list)

    def find(self, part: Part, name: str) -> Part | None:
        """Return the object that a property names, or None for the world and after an error."""
        typed = part.properties.peek(name)
        if (text := _name_in(typed)) is None:
            part.properties.error(f"{PREFIX}{name} is {show(typed)}, but must be the name of an object")
            return None
        found = self._nearest(part, text, name)
        if len(found) == 1:
            return self._own_copy(part, name, found[0])
        if found:
            labels = listed((quoted(other.label) for other in found), "and", most=4)
            hint = "Name one of them in full, or give it a name of its own."
            part.properties.error(f"{PREFIX}{name} is {show(text)}, which fits {labels}", hint)
        elif text.strip().lower() not in _NO_OBJECT or name == "end_of":
            hint = did_you_mean(text, self._names)
            hint += "If it was renamed, change the property too. If it is there, check that it is exported."
            part.properties.error(f"{PREFIX}{name} is {show(text)}, but no object has that name or key", hint)
        return None

    def _nearest(self, part: Part, text: str, name: str) -> list[Part]:
        """Return the objects that a text fits best. Those of a collection instance mean that instance's own."""
        for spelling in (("name", text), ("key", text.strip().lower()), ("derived", key_from(text))):
            for scope in (part.item, *part.item.ancestors(), None):
                found = self._index.get((scope, *spelling), [])
                if len(found) > 1:  # keys are unique only among their own kind
                    found = [other for other in found if _is_of_kind(other, name)] or found
                if found:
                    return found
        return []

    @cached_property
    def _names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.item.name for part in self._parts))

    @cached_property
    def _spoken_for(self) -> set[str | None]:
        """The names that any property has."""
        names = [name for names in _NAMES_FOR.values() for name in names]
        return {_name_in(part.properties.peek(name)) for part in self._parts for name in names}

    @cached_property
    def _index(self) -> dict[tuple[SceneObject | None, str, str], list[Part]]:
        """The parts by each way to name them, below each object and within the whole scene."""
        index = defaultdict(list)
        for part in self._parts:
            for spelling in set(_spellings(part)):
                for scope in (part.item, *part.item.ancestors(), None):
                    index[scope, *spelling].append(part)
        return index

    @cached_property
    def _copies(self) -> dict[str, tuple[list[Part], np.ndarray]]:
        """The objects whose names differ only in Blender's number, and their positions."""
        groups = defaultdict(list)
        for part in self._parts:
            groups[without_copy_number(part.item.name)].append(part)
        return {name: (group, np.array([one.item.matrix[:3, 3] for one in group])) for name, group in groups.items()}

    def _own_copy(self, part: Part, name: str, target: Part) -> Part:
        """Return the copy of `target` that was made along with `part`, if there is one, and else `target`.

        Shift+D leaves a name in a property as it is. The copy is the one that stands to `part` just as `target`
        stands to an earlier object that names it, and that nothing names yet.
        """
        originals = self._originals[name, target]
        copies, positions = self._copies[without_copy_number(target.item.name)]
        for original in originals[:_MOST_ORIGINALS] if len(copies) > 1 else ():
            moved = part.item.matrix @ np.linalg.pinv(original.item.matrix) @ target.item.matrix
            near = np.flatnonzero(np.abs(positions - moved[:3, 3]).max(axis=1) < _SAME_PLACE)
            alike = [copies[index] for index in near if np.allclose(copies[index].item.matrix, moved, 0, _SAME_PLACE)]
            if len(alike) == 1 and alike[0] is not target and alike[0].item.name not in self._spoken_for:
                copy = quoted(alike[0].label)
                message = f"{PREFIX}{name} names {quoted(target.label)}, but it was copied with {copy}; using that"
                part.properties.repaired(message, f"Set it to {copy}. Shift+D copies custom properties unchanged.")
                return alike[0]
        originals.append(part)
        return target


def _spellings(part: Part) -> Iterator[tuple[str, str]]:
    yield from (("name", part.item.name), ("name", part.label))
    for key in (part.properties.peek("key"), part.properties.peek("id"), part.uuid("configuration_id") and ROOT_KEY):
        if isinstance(key, str):
            yield "key", key.strip().lower()
    if not (part.parent and part.parent.item.name in part.owner_names):  # which has that key itself
        yield "derived", key_from(part.plain_name)


def _is_of_kind(part: Part, name: str) -> bool:
    """Return whether an object is what a property asks for: a joint, a control or a body."""
    if name in ("end_of", "parent_control"):
        return ("joint" if name == "end_of" else "type") in part.properties
    return part.properties.has_any(("motion", "conveyor")) or part.item.rigid_body is not None
