"""Deciding which side of a conflict is the wrong one."""

from __future__ import annotations

import numpy as np

from jolt_assets._geometry.mesh_topology import total_by
from jolt_assets._geometry.vectors import Floats, Indices, Mask
from jolt_assets._geometry.winding.surface import Surface

# A face that looks up by more than this, about 6° from a wall, might bear something.
_LEAST_RISE = 0.1
_HALF = 0.5 + 1e-6  # so that rounding breaks no tie


def outvoted(surface: Surface) -> Mask:
    """Return triangles that are flipped beyond doubt, by the first kind of evidence that finds any."""
    for evidence in (_in_closed_shells, _lids, _in_open_shells, _in_sheets):
        if (found := evidence(surface)).any():
            break
    return found


def suspects(surface: Surface) -> Mask:
    """Return the likelier culprits of conflicts that nothing settles: the smaller side of each."""
    if not surface.conflicts.any():
        return np.zeros(len(surface.triangles), bool)
    label, against_first, twisted, _ = surface.shells
    found = _smaller_side(surface, label, against_first) & ~twisted
    beside = surface.links[0, surface.conflicts]
    found[beside[twisted[beside]]] = True
    return found


def _in_closed_shells(surface: Surface) -> Mask:
    """Find the smaller side of each closed shell, so that a room or a cavity with one wrong face stays one."""
    label, against_first, _, closed = surface.shells
    smaller = _smaller_side(surface, label, against_first)
    # A room whose ceiling faces up, as the floor of the storey above, is meant to be stood on twice.
    only_bears = total_by(label, smaller & ~_bears(surface)) == 0
    has_no_ceiling = total_by(label, _hangs(surface)) == 0
    height = surface.corners.mean(axis=1) @ surface.up
    is_on_top = _mean(surface, label, height, smaller) > _mean(surface, label, height, ~smaller)
    flipped: Mask = smaller & closed & ~(only_bears & has_no_ceiling & is_on_top)
    return flipped


def _lids(surface: Surface) -> Mask:
    """Find whole faces that look down against most of their neighbours: a flipped top, tread or room's floor."""
    patches = surface.patches
    shell = surface.shells.label
    is_whole_face = _edges_of(surface, patches, surface.conflicts & surface.is_smooth) == 0
    all_hang = total_by(patches, ~_hangs(surface)) == 0
    everything = np.ones(len(patches), bool)
    is_lesser = (total_by(patches, everything) <= _HALF * total_by(shell, everything)) | (
        total_by(patches, surface.areas) <= _HALF * total_by(shell, surface.areas)
    )
    lids: Mask = all_hang & is_whole_face & is_lesser & _is_surrounded(surface) & ~surface.shells.closed
    return lids


def _in_open_shells(surface: Surface) -> Mask:
    """Find the patches on an open shell's lesser side that most of their neighbours contradict."""
    label, against_first, twisted, closed = surface.shells
    lesser = _lesser_side(surface, label, against_first) & ~twisted & ~closed
    return lesser & _is_surrounded(surface) & _bears_nothing(surface, surface.patches)


def _in_sheets(surface: Surface) -> Mask:
    """Find the lesser side of each smooth stretch, such as a floor, unless the faces around it bear it out."""
    label, against_first, twisted = surface.sides(surface.is_smooth)
    agreeing = ~surface.edges.same_way
    regions = surface.grouped(surface.is_smooth & agreeing)
    is_borne_out = _edges_of(surface, regions, agreeing & ~surface.is_smooth) > _free_edges(surface, regions)
    lesser = _lesser_side(surface, label, against_first) & ~twisted & ~surface.shells.closed
    return lesser & ~is_borne_out & _bears_nothing(surface, regions)


def _smaller_side(surface: Surface, label: Indices, side: Mask) -> Mask:
    """Return the side of each surface that has less area. If they are equal, it is `side`."""
    return side ^ (_area(surface, label, side) > _area(surface, label, ~side))


def _lesser_side(surface: Surface, label: Indices, side: Mask) -> Mask:
    """Return the side of each surface that has less area or fewer triangles.

    If that holds for both, it is the one that looks down more. If they tie on that too, it is neither.
    """
    area_share = _area(surface, label, side) / np.maximum(total_by(label, surface.areas), np.finfo(float).tiny)
    count_share = total_by(label, side) / total_by(label, np.ones(len(side), bool))
    is_less = np.minimum(area_share, count_share) <= _HALF
    other_is_less = np.minimum(1 - area_share, 1 - count_share) <= _HALF
    hangs_more = _area(surface, label, side & _hangs(surface)) - _area(surface, label, ~side & _hangs(surface))
    return np.where(side, is_less & (~other_is_less | (hangs_more > 0)), other_is_less & (~is_less | (hangs_more < 0)))


def _is_surrounded(surface: Surface) -> Mask:
    """Return which triangles are in a patch with more edges in conflict than free."""
    return _edges_of(surface, surface.patches, surface.conflicts) > _free_edges(surface, surface.patches)


def _bears(surface: Surface) -> Mask:
    return surface.rise > _LEAST_RISE


def _hangs(surface: Surface) -> Mask:
    return surface.rise < -_LEAST_RISE


def _bears_nothing(surface: Surface, label: Indices) -> Mask:
    found: Mask = total_by(label, _bears(surface)) == 0
    return found


def _area(surface: Surface, label: Indices, chosen: Mask) -> Floats:
    return total_by(label, np.where(chosen, surface.areas, 0))


def _mean(surface: Surface, label: Indices, values: Floats, chosen: Mask) -> Floats:
    """Return the mean of `values` over the area of each group's chosen triangles."""
    weighted = total_by(label, np.where(chosen, surface.areas * values, 0))
    return weighted / np.maximum(_area(surface, label, chosen), np.finfo(float).tiny)


def _edges_of(surface: Surface, label: Indices, links: Mask) -> Floats:
    """Return, for each triangle, how many sides of the chosen links its group has."""
    return total_by(label, np.bincount(surface.links[:, links].ravel(), minlength=len(label)))


def _free_edges(surface: Surface, label: Indices) -> Floats:
    """Return, for each triangle, how many of its group's edges have no neighbour that must agree with them."""
    return total_by(label, np.full(len(label), 3)) - _edges_of(surface, label, ~surface.standing)
