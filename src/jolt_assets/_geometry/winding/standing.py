"""Telling a piece that stands on a surface from a flipped face.

A ramp with no underside may share its back edge with the floor's rim. The two faces there disagree, yet both are
right. What gives it away is that the ramp covers the floor beside that edge, and leaves it bare elsewhere.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from jolt_assets._geometry.mesh_topology import members_by
from jolt_assets._geometry.vectors import Floats, Indices, Mask, cross, dot

# Cover is a share of all directions: a half under a closed lid, and a quarter at the foot of a lone, endless wall.
_LEAST_COVER = 0.3
_STEP_IN = 1e-3  # metres from the shared edge
_MOST_SAMPLED_TRIANGLES = 16
_NEAR_CORNERS = np.eye(3) * 0.997 + 0.001
# Pairs of a point and a triangle. Only a mesh that is flipped all over needs more, and its disputes stay faults.
_MOST_WORK = 5_000_000
_WORK_PER_CONTACT = 500


class Contacts(NamedTuple):
    """Edges at which one face, the ground, has the back of another in front of it."""

    ground_edge: Indices
    """The ground's half-edge."""
    piece: Indices
    """The patch of the other face."""


def standing_edges(corners: Floats, contacts: Contacts, sheets: Indices, patches: Indices) -> Mask:
    """Return at which contacts a piece stands on the ground. `sheets` and `patches` label the (n, 3, 3) `corners`."""
    ground = sheets[contacts.ground_edge // 3]
    pairs, first, pair_of = np.unique([ground, contacts.piece], axis=1, return_index=True, return_inverse=True)
    ground_size = np.bincount(sheets)[pairs[0]]
    piece_size = np.bincount(patches)[pairs[1]]
    work = _WORK_PER_CONTACT + 4 * np.minimum(ground_size, _MOST_SAMPLED_TRIANGLES) * piece_size
    tried = np.argsort(work, kind="stable")
    tried = tried[np.minimum(ground_size, piece_size)[tried] > 1]  # a lone triangle is a flipped one
    tried = tried[np.cumsum(work[tried]) <= _MOST_WORK]
    grounds = {sheets[faces[0]]: faces for faces in members_by(sheets, np.isin(sheets, pairs[0, tried]))}
    pieces = {patches[faces[0]]: faces for faces in members_by(patches, np.isin(patches, pairs[1, tried]))}
    spots = {sheet: _spots(corners[faces]) for sheet, faces in grounds.items()}
    stands = np.zeros(len(first), bool)
    for pair in tried:
        sheet, piece = pairs[:, pair]
        faces = pieces[piece][sheets[pieces[piece]] != sheet]
        cover = covered_shares(
            np.vstack([_beside(corners, contacts.ground_edge[first[pair]]), spots[sheet]]), corners[faces]
        )
        is_buried = cover[0].clip(min=0).sum() > _LEAST_COVER
        stands[pair] = is_buried and cover[0].sum() - cover.sum(axis=1).min() > _LEAST_COVER
    return stands[pair_of.ravel()]


def _beside(corners: Floats, half_edge: int) -> Floats:
    """Return a point on a half-edge's triangle, just inside its middle."""
    start, end, apex = np.roll(corners[half_edge // 3], -(half_edge % 3), axis=0)
    middle = (start + end) / 2
    point: Floats = middle + (apex - middle) * _STEP_IN / max(float(np.linalg.norm(apex - middle)), 10 * _STEP_IN)
    return point


def _spots(corners: Floats) -> Floats:
    """Return points spread over some triangles, and out to their farthest ends."""
    spread = np.linspace(0, len(corners) - 1, _MOST_SAMPLED_TRIANGLES).astype(np.intp)
    centres = corners.mean(axis=1)
    chosen = np.unique([*spread, *centres.argmin(axis=0), *centres.argmax(axis=0)])
    return np.vstack([centres[chosen], (_NEAR_CORNERS @ corners[chosen]).reshape(-1, 3)])


def covered_shares(points: Floats, corners: Floats) -> Floats:
    """Return the share of all directions from each point that each triangle fills: negative if it shows its front."""
    # The solid angle of a triangle, by Van Oosterom and Strackee's formula.
    a, b, c = corners.transpose(1, 0, 2)[:, None] - points[:, None]
    la, lb, lc = (np.sqrt(dot(spoke, spoke)) for spoke in (a, b, c))
    below = la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb
    shares: Floats = np.arctan2(dot(a, cross(b, c)), below) / (2 * np.pi)
    return shares
