"""Which objects get one automatic collider together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from jolt_assets._convert.objects.extras import extras_digest
from jolt_assets._convert.objects.parts import Part
from jolt_assets._geometry.clusters import label_components
from jolt_assets._geometry.vectors import Floats

# A diagonal in metres, which a car stays within. What is larger is taken for a level or a part of one.
_LARGEST_PROP = 6.0
# Of an object's longest side.
_TOUCHING = 0.05


def fitted_together(bounds: Mapping[Part, Floats], *, split: bool) -> Iterator[list[Part]]:
    """Yield the groups that objects are fitted in, given the low and high corner of each.

    A moving body or a control is one group, and so is a prop of `--split`. Other static objects are one only if they
    touch and are the size of a prop, so that a cup's tolerance is never a share of the level that it stands in.
    Objects whose extras differ stay apart.
    """
    groups: defaultdict[tuple[Part | None, str, str], list[Part]] = defaultdict(list)
    for part in bounds:
        groups[part.holder, part.prop if split else "", extras_digest(part)].append(part)
    for members in groups.values():
        if split or members[0].moves:
            yield members
        else:
            yield from _static_props(members, bounds)


def _static_props(parts: list[Part], bounds: Mapping[Part, Floats]) -> Iterator[list[Part]]:
    """Yield the props among static objects, going down their hierarchy until a branch is small enough."""
    lineages = {part: [*part.lineage()][::-1] for part in parts}
    pending = [(parts, 0)]
    for members, depth in pending:
        boxes = np.array([bounds[part] for part in members])
        branches: defaultdict[object, list[Part]] = defaultdict(list)
        if len(members) == 1:
            yield members
        elif np.linalg.norm(np.ptp(boxes, axis=(0, 1))) <= _LARGEST_PROP:
            for part, label in zip(members, _touching(boxes), strict=True):
                branches[label].append(part)
            yield from branches.values()
        else:
            for part in members:
                branches[lineages[part][min(depth, len(lineages[part]) - 1)]].append(part)
            pending += [(branch, depth + 1) for branch in branches.values()]


def _touching(boxes: Floats) -> list[int]:
    """Return a label for each of (n, 2, 3) boxes, which it shares with those that it nearly touches."""
    from scipy.spatial import KDTree

    middles = boxes.mean(axis=1)
    sizes = boxes[:, 1] - boxes[:, 0]
    longest = sizes.max(axis=1)
    # The larger of two boxes finds the other.
    neighbours = KDTree(middles).query_ball_point(middles, (1 + _TOUCHING) * longest, p=np.inf)
    first = np.repeat(np.arange(len(boxes)), [len(found) for found in neighbours])
    second = np.concatenate(list(neighbours))
    gaps = (np.abs(middles[first] - middles[second]) - (sizes[first] + sizes[second]) / 2).max(axis=1)
    is_touching = gaps <= _TOUCHING * longest[first]
    labels: list[int] = label_components(len(boxes), first[is_touching], second[is_touching]).tolist()
    return labels
