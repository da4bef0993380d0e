"""Levels of detail: which objects only repeat another with fewer triangles."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jolt_assets._convert.log import quoted
from jolt_assets._convert.objects.marks import NO_SHAPE, Mark
from jolt_assets._convert.objects.parts import Part
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.scene import SceneObject

# A word of its own: Rock_LOD1, rock.lod_2, RockLOD1 and LOD1_Rock, but not Clod1.
_LEVEL = re.compile(r"(?:(?:\A|[ ._-])(?i:lod)|(?<=[a-z0-9])L(?:OD|od))[ _-]?([0-9]{1,2})(?![a-zA-Z0-9])")
_COPY_NUMBER = re.compile(r"\.[0-9]{3,9}(?![0-9])")
_SAME_PLACE = 0.25  # of the diagonal: how far the bounds of two levels may differ


@dataclass
class _Level:
    part: Part
    number: int
    copy: list[str]
    """The numbers that Blender gave it as a copy, such as .001."""

    @cached_property
    def bounds(self) -> Floats:
        item = self.part.item
        points = item.surface.used_points() if item.surface else np.zeros((1, 3))
        placed = points @ item.matrix[:3, :3].T + item.matrix[:3, 3]
        return np.array([placed.min(axis=0), placed.max(axis=0)])


def later_level_marks(parts: list[Part], marks: Mapping[SceneObject, Mark | None]) -> dict[SceneObject, Mark]:
    """Return a mark that leaves out each object for which the file has an earlier level of detail.

    Only objects with the same mark compete, so a collider that is marked on a later level alone stays.
    """
    families: defaultdict[object, list[_Level]] = defaultdict(list)
    for part in filter(_may_be_level, parts):
        item = part.item
        mark = marks.get(part.item)
        found = _LEVEL.search(item.name)
        if (mark and mark.shape == NO_SHAPE) or not (found or item.surface):
            continue
        name = _COPY_NUMBER.sub("", _LEVEL.sub("", item.name, count=1)).strip(" ._-").casefold()
        level = _Level(part, int(found[1]) if found else 0, _COPY_NUMBER.findall(item.name))
        families[name or item.parent, mark and mark.shape].append(level)  # a bare LOD1 is a level of its parent
    return {
        later.part.item: Mark(NO_SHAPE, f"it is a later level of detail of {quoted(first.part.label)}")
        for family in families.values()
        for later, first in _with_earlier_level(family)
    }


def without_level(name: str) -> str:
    """Return a name without its level of detail: Rock for Rock_LOD1."""
    return _LEVEL.sub("", name, count=1).strip(" ._-")


def _may_be_level(part: Part) -> bool:
    item = part.item
    if not part.reads_name or "shape" in part.properties or part.control is part or item.rigid_body:
        return False
    return len(item.surface.vertices) > 0 if item.surface else item.kind == "empty" and bool(part.children)


def _with_earlier_level(family: list[_Level]) -> list[tuple[_Level, _Level]]:
    """Pair each later level with an earlier one: that of the same copy, or else one in the same place.

    Blender numbers the copies of each level apart, so Rock_LOD0.002 may well go with Rock_LOD1.001.
    """
    family = sorted(family, key=lambda level: level.number)
    # Instances of a collection repeat their names, and only their parents tell them apart.
    has_namesakes = len({level.part.item.name for level in family}) < len(family)
    firsts: dict[object, _Level] = {}
    pairs = []
    unpaired = []
    for level in family:
        first = firsts.setdefault((*level.copy, level.part.item.parent if has_namesakes else None), level)
        if first.number < level.number:
            pairs.append((level, first))
        elif level.number > family[0].number:
            unpaired.append(level)
    if not unpaired:
        return pairs
    numbers = np.array([level.number for level in family])
    bounds = np.array([level.bounds for level in family])
    reaches = _SAME_PLACE * np.linalg.norm(bounds[:, 1] - bounds[:, 0], axis=1)
    for level in unpaired:
        is_earlier = (numbers < level.number) & (np.abs(bounds - level.bounds).max(axis=(1, 2)) <= reaches)
        if is_earlier.any():
            pairs.append((level, family[is_earlier.argmax()]))
    return pairs
