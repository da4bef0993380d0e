"""Triangles from strips, and from faces of any size, concave ones included."""

from __future__ import annotations

import numpy as np

from jolt_assets._base import limits
from jolt_assets._geometry.vectors import Floats, Indices
from jolt_assets._scene.scene import MeshFileError, triangle_allowance

_QUAD_SPLITS = np.array([[[0, 1, 2], [0, 2, 3]], [[0, 1, 3], [1, 2, 3]]])


def check_faces(sizes: Indices) -> None:
    """Hold the corner counts of a file's faces to the limits. Call it before the corners are read."""
    if len(sizes) and sizes.max() > limits.MAX_FACE_CORNERS:
        message = f"a face has more than {limits.MAX_FACE_CORNERS:,} corners, which is the limit"
        raise MeshFileError(message, "Export the file with its faces triangulated.")
    triangle_allowance().claim(int(np.maximum(sizes - 2, 0).sum()))


def strip_triangles(corners: Indices, strips: Indices) -> Indices:
    """Return the triangles of strips, all facing one way. `strips` rises from each strip's corners to the next's."""
    first = np.flatnonzero(strips[:-2] == strips[2:])
    is_odd = (first - np.searchsorted(strips, strips[first])) % 2
    triangles = np.column_stack([corners[first], corners[first + 1 + is_odd], corners[first + 2 - is_odd]])
    # Strips are joined by repeating an index, which is not the artist's degenerate triangle.
    return triangles.compress((triangles != np.roll(triangles, 1, axis=1)).all(axis=1), axis=0)


def triangulate(vertices: Floats, corners: Indices, sizes: Indices) -> tuple[Indices, Indices]:
    """Split faces into triangles that cover them exactly and keep their winding.

    `corners` holds the vertex indices of all faces in a row, and `sizes` how many each face has.
    Returns the triangles in the order of their faces, and the face of each.
    """
    starts = np.cumsum(sizes) - sizes
    triangles = [np.empty((0, 3), np.int64)]
    owners = [np.empty(0, np.int64)]
    for size in np.unique(sizes[sizes >= 3]).tolist():
        faces = np.flatnonzero(sizes == size)
        loops = corners[starts[faces, None] + np.arange(size)]
        if size == 3:
            triangles.append(loops)
            owners.append(faces)
        elif size == 4:
            triangles.append(_split_quads(vertices, loops))
            owners.append(np.repeat(faces, 2))
        else:
            for face, loop, outline in zip(faces, loops, _outlines(vertices[loops]), strict=True):
                triangles.append(loop[_clip_ears(outline)])
                owners.append(np.full(len(triangles[-1]), face))
    owner = np.concatenate(owners)
    order = np.argsort(owner, kind="stable")
    return np.concatenate(triangles)[order], owner[order]


def _split_quads(vertices: Floats, loops: Indices) -> Indices:
    """Cut from the first corner to the third, as Blender does, unless that cut leaves the quad."""
    first = vertices[loops[:, 0]]
    to_second, to_third, to_fourth = (vertices[loops[:, corner]] - first for corner in (1, 2, 3))
    agreement = np.einsum("ij,ij->i", np.cross(to_second, to_third), np.cross(to_third, to_fourth))
    splits = _QUAD_SPLITS[(agreement <= 0).astype(np.intp)]
    return np.take_along_axis(loops, splits.reshape(-1, 6), axis=1).reshape(-1, 3)


def _outlines(faces: Floats) -> Floats:
    """Return faces (k, n, 3) as counter-clockwise outlines (k, n, 2), each seen along the axis nearest its normal."""
    faces = faces - faces[:, :1]
    normals = np.cross(faces, np.roll(faces, -1, axis=1)).sum(axis=1)
    along = np.abs(normals).argmax(axis=1)
    axes = (along[:, None] + [1, 2]) % 3
    backwards = normals[np.arange(len(faces)), along] < 0
    axes[backwards] = axes[backwards, ::-1]
    return np.take_along_axis(faces, axes[:, None, :], axis=2)


def _clip_ears(outline: Floats) -> Indices:
    import mapbox_earcut

    ring_ends = np.array([len(outline)], np.uint32)
    triangles = mapbox_earcut.triangulate_float64(np.ascontiguousarray(outline), ring_ends)
    return np.asarray(triangles, np.int64).reshape(-1, 3)  # counter-clockwise, like the outline
