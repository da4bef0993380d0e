"""Removing the parts of faces that are buried in a solid, or that repeat another face."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import shapely

from jolt_assets._cook.merge.arrays import TOLERANCE, WALKABLE, Regions, components, grouped
from jolt_assets._cook.merge.contacts import Contacts
from jolt_assets._cook.merge.planes import Plane, flat_groups, united, without
from jolt_assets._cook.merge.shells import Kind, Shells
from jolt_assets._geometry.vectors import Floats, Indices

CLEARANCE = 0.04
"""How far below a floor an exposed edge is harmless: twice the 2 cm within which Jolt makes contacts."""


def exposed_triangles(shells: Shells, contacts: Contacts) -> tuple[Floats, Indices]:
    """Return the (n, 3, 3) corners of the triangles that are left, and for each a mesh of the cluster that it is in."""
    count = len(shells.corners)
    patch_of = components(count, *contacts.flush)
    patches = patch_of.max() + 1
    relations = (contacts.solids, contacts.pressed, contacts.hanging)
    partners = [grouped(others, patch_of[triangles], patches) for triangles, others in relations]
    a, b = contacts.flush
    shared = a[shells.shell_of[a] != shells.shell_of[b]]
    affected = np.unique(patch_of[np.concatenate([shared, *(triangles for triangles, _ in relations)])])
    is_kept = np.ones(count, bool)
    is_kept[contacts.swallowed] = False
    members = grouped(np.flatnonzero(is_kept), patch_of[is_kept], patches)
    corners = []
    meshes = []
    for patch in affected:
        solids, pressed, floors = (np.unique(lists[patch]) for lists in partners)
        for plane, triangles in flat_groups(shells, members[patch]):
            covers = np.concatenate([np.empty(0, object), *_covers(shells, plane, solids, pressed, floors)])
            if (left := _left_of(shells, plane, triangles, covers[shapely.area(covers) > TOLERANCE**2])) is not None:
                is_kept[triangles] = False
                corners.append(left)
                meshes.append(np.full(len(left), shells.mesh_of[triangles[0]]))
    return np.concatenate([*corners, shells.corners[is_kept]]), np.concatenate([*meshes, shells.mesh_of[is_kept]])


def _left_of(shells: Shells, plane: Plane, triangles: Indices, covers: Regions) -> Floats | None:
    """Return the triangles that replace some flat ones, or None if those can stay as they are."""
    is_one_shell = np.ptp(shells.shell_of[triangles]) == 0 and not shells.is_tangled[triangles].any()
    if is_one_shell and not len(covers):
        return None
    faces = plane.polygons(shells.corners[triangles])
    if not len(covers):
        return plane.triangles(united(faces))
    cover = covers[0] if len(covers) == 1 else united(covers)
    if is_one_shell and not shapely.intersects(cover, faces).any():
        return None
    left = without(united(faces), cover)
    return np.empty((0, 3, 3)) if shapely.is_empty(left) else plane.triangles(left)


def _covers(shells: Shells, plane: Plane, solids: Indices, pressed: Indices, floors: Indices) -> Iterator[Regions]:
    """Yield the regions of a plane that have something solid just in front of them."""
    kinds = shells.kinds[solids]
    # A lid may be a roof or a dome, so the floor under it stays.
    is_convex = (kinds == Kind.CONVEX) | ((kinds == Kind.LID) & (abs(plane.normal[2]) <= WALKABLE))
    if is_convex.any():
        triangles = np.concatenate([shells.members[solid] for solid in solids[is_convex]])
        segments, cut = _section(plane, shells.corners[triangles])
        if len(cut):
            owners = np.unique(shells.shell_of[triangles[cut]], return_inverse=True)[1]
            outlines = shapely.linestrings(plane.flattened(segments).reshape(-1, 2), indices=owners.repeat(2))
            yield np.asarray(shapely.convex_hull(outlines))
    for solid in solids[kinds == Kind.CONCAVE]:
        yield _enclosed(plane.flattened(_section(plane, shells.corners[shells.members[solid]])[0]))
    if len(pressed):
        # The sections have these too, except of a solid so large that it strays from a small face's plane.
        corners = shells.corners[pressed]
        is_cut = shells.kinds[shells.shell_of[pressed]] >= Kind.CONVEX
        is_cut &= np.abs(plane.heights(corners)).max(axis=1) <= TOLERANCE
        yield plane.polygons(corners[~is_cut])
    if len(floors):
        # Nothing says what is solid under a sheet, so only the rim that would catch is removed.
        corners = shells.corners[floors]
        heights = plane.heights(corners)
        segments, _ = _crossings(corners, np.where(np.abs(heights) <= TOLERANCE, 0, heights))
        yield plane.polygons(np.concatenate([segments, segments[:, ::-1] - [0, 0, CLEARANCE]], axis=1))


def _section(plane: Plane, corners: Floats) -> tuple[Floats, Indices]:
    """Return the segments in which solids cross a plane, and the triangle that each is from.

    A face within the tolerance counts as in the plane. A lone corner does not: two faces that cross at a shallow
    angle would each bury the other.
    """
    heights = plane.heights(corners.reshape(-1, 3)).reshape(-1, 3).round(9)
    is_level = (np.abs(heights) <= TOLERANCE).all(axis=1)
    if is_level.any():
        heights[np.isin(heights, heights[is_level])] = 0
    return _crossings(corners, heights)


def _crossings(corners: Floats, heights: Floats) -> tuple[Floats, Indices]:
    """Return the (n, 2, 3) segments in which triangles rise above height 0, and the triangle that each is from."""
    is_above = heights > 0
    cut = np.flatnonzero(is_above.any(axis=1) & ~is_above.all(axis=1))
    is_above = is_above[cut]
    next_is_above = is_above[:, [1, 2, 0]]
    falling = (is_above & ~next_is_above).argmax(axis=1)
    rising = (~is_above & next_is_above).argmax(axis=1)
    # From the low end, so that the two triangles of an edge give the very same point.
    low = cut[:, None], np.column_stack([(falling + 1) % 3, rising])
    high = cut[:, None], np.column_stack([falling, (rising + 1) % 3])
    share = heights[low] / (heights[low] - heights[high])
    return corners[low] + share[..., None] * (corners[high] - corners[low]), cut


def _enclosed(segments: Floats) -> Regions:
    """Return the regions that (n, 2, 2) segments wind around counter-clockwise."""
    segments = segments[(segments[:, 0] != segments[:, 1]).any(axis=1)]
    if not len(segments):
        return np.empty(0, object)
    lines = shapely.union_all(shapely.linestrings(segments), grid_size=1e-7)
    regions = shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))
    is_inside = np.zeros(len(regions), bool)
    for index, point in enumerate(shapely.get_coordinates(shapely.point_on_surface(regions))):
        (x0, y0), (x1, y1) = (segments - point).transpose(1, 2, 0)
        is_inside[index] = np.arctan2(x0 * y1 - y0 * x1, x0 * x1 + y0 * y1).sum() > np.pi
    return np.asarray(regions[is_inside])
