"""Cutting a model into pieces whose hulls stay within the tolerance."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

import numpy as np

from jolt_assets._cook.auto.bounds import Bounds, Piece
from jolt_assets._cook.auto.mesh import Patch
from jolt_assets._cook.auto.outline import mean_width, outermost
from jolt_assets._geometry.fit.solids import HullSolid
from jolt_assets._geometry.fit.surface import area_vectors, directions, lengths
from jolt_assets._geometry.vectors import Floats, Mask, cross, dot

_POSTS_WEIGHED = 500
_FEW_POSTS = 10
_FACES_TRIED = 8
_FACES_TRIED_AHEAD = 3
_SHELLS_TRIED = 4
# Beside the free space that a side holds, its cost counts its volume, and whether it must be cut again at all.
_VOLUME_COST = 0.1
_UNFINISHED_COST = 0.2
# A cut along a face leaves parts as they were modelled, so another must be clearly better.
_OFF_FACE_SHARE = 0.9
# Cuts that gain less only nibble at a patch, so it is halved instead.
_LEAST_GAIN = 0.03


def split(bounds: Bounds, most_pieces: int) -> list[Piece] | None:
    """Return pieces that together make up the prop, or None if that takes more than `most_pieces`."""
    prop = bounds.prop
    pieces: list[Piece] = []
    to_cut: deque[tuple[Patch, Floats, HullSolid]] = deque()
    halves = [(prop.patch, prop.core)]
    while halves:
        for patch, core in halves:
            hull = bounds.hull_of(patch.vertices)
            if piece := bounds.piece(patch.vertices, hull):
                # Where three cuts meet inside the model, the surface alone would leave a hollow.
                hollow = core[hull.heights(core) > prop.level]
                filled = bounds.piece(np.concatenate([piece.points, hollow])) if len(hollow) else None
                pieces.append(filled or piece)
            else:
                to_cut.append((patch, core, hull))
        if len(pieces) + 2 * len(to_cut) > most_pieces:
            return None
        if not to_cut:
            return pieces
        patch, core, hull = to_cut.popleft()
        halves = _Choice(bounds, patch, hull).halves(core)
    return None


def as_modelled(bounds: Bounds, most_pieces: int) -> list[Piece] | None:
    """Return a piece for each part that was modelled apart, if they are few enough and each hull fits as it is."""
    prop = bounds.prop
    shells = np.unique(prop.patch.shell)
    if not 1 < len(shells) <= most_pieces:
        return None
    pieces, hollow = [], prop.core
    for shell in shells:
        hull = bounds.hull_of(prop.patch.only(prop.patch.shell == shell).vertices)
        if not bounds.admits(hull):
            return None
        pieces.append(Piece(hull.vertices, hull))
        hollow = hollow[hull.distances(hollow, bounds.shortfall) > bounds.shortfall]
    return None if len(hollow) else pieces


class _Choice:
    """The ways to part a patch in two, weighed by how much free space the two hulls would still hold."""

    def __init__(self, bounds: Bounds, patch: Patch, hull: HullSolid) -> None:
        self.bounds = bounds
        self.patch = patch
        self.hull = hull
        self.width = mean_width(hull.vertices)
        self.own_axes = np.linalg.eigh(np.cov(hull.vertices.T))[1].T
        self.slack = bounds.prop.level
        posts, depths = bounds.some_posts_in(hull)
        if len(posts) < _FEW_POSTS:
            posts, depths = bounds.posts_in(hull)
        if not len(posts):
            posts, depths = hull.vertices.mean(axis=0, keepdims=True), np.zeros(1)
        self.deepest = posts[depths.argmax()]
        self.posts = posts[:: len(posts) // _POSTS_WEIGHED + 1]

    def halves(self, core: Floats) -> list[tuple[Patch, Floats]]:
        """Return the best two halves, each with its share of the core. Empty if the patch can't be parted."""
        patch = self.patch
        faces = list(self._face_planes())
        planes = _distinct(np.array([*faces, *self._square_planes()]), self.slack)
        gains = np.array([self._gain(*patch.side_points(plane, self.slack)) for plane in planes])
        gains[len(faces) :] *= _OFF_FACE_SHARE
        most, plane = max(float(gains.max()), _LEAST_GAIN), planes[gains.argmax()]
        parted = None
        for is_shell in self._shells():
            sides = patch.only(is_shell), patch.only(~is_shell)
            if (gain := self._gain(sides[0].vertices, sides[1].vertices)) >= most:
                most, parted = gain, sides
        if parted:
            is_first = self.bounds.hull_of(parted[0].vertices).heights(core) < 0
            return [(parted[0], core[is_first]), (parted[1], core[~is_first])]
        if most == _LEAST_GAIN:
            plane = self._halving_plane()
            if not all(map(len, patch.side_points(plane, self.slack))):
                return []
        behind, ahead = patch.cut(plane, self.slack)
        is_ahead = core @ plane[:3] + plane[3] > 0
        return [(behind, core[~is_ahead]), (ahead, core[is_ahead])]

    def _gain(self, *sides: Floats) -> float:
        """Return how much less the hulls of two sets of points cost than the patch's own."""
        if not all(map(len, sides)):
            return -np.inf
        cost = 0.0
        for points in sides:
            hull = self.bounds.prop.hull_of(outermost(points))
            if hull.volume > 0.999 * self.hull.volume and len(points) >= len(self.patch.vertices):
                return -np.inf
            held = float((hull.heights(self.posts) < 0).mean())
            # Width counts, or a ring would be sliced into thinner rings for ever.
            cost += (held + _UNFINISHED_COST * min(20 * held, 1)) * mean_width(hull.vertices) / self.width
            cost += _VOLUME_COST * hull.volume / self.hull.volume
        return 1 + _UNFINISHED_COST + _VOLUME_COST - cost

    def _halving_plane(self) -> Floats:
        heights = self.hull.vertices @ self.own_axes[2]
        return np.append(self.own_axes[2], -(heights.min() + heights.max()) / 2)

    def _shells(self) -> Iterator[Mask]:
        """Yield the largest of the parts that were modelled apart."""
        shells, shell_of = np.unique(self.patch.shell, return_inverse=True)
        if len(shells) > 1:
            areas = np.bincount(shell_of, lengths(area_vectors(self.patch.vertices[self.patch.triangles])))
            for shell in np.argsort(-areas, kind="stable")[: min(_SHELLS_TRIED, len(shells) - 1)]:
                yield shell_of == shell

    def _face_planes(self) -> Iterator[Floats]:
        """Yield the planes of the flat faces that the most posts are in front of, since a hollow ends at those."""
        corners = self.patch.vertices[self.patch.triangles]
        scaled = area_vectors(corners)
        areas = lengths(scaled)
        largest = np.argsort(-areas, kind="stable")[:400]
        largest = largest[areas[largest] > self.slack**2]
        normals, middles, areas = directions(scaled[largest]), corners[largest].mean(axis=1), areas[largest]
        facing = self.patch.facing[largest]
        towards = np.where(lengths(facing)[:, None] > 0, facing, self.deepest - middles)
        normals[dot(normals, towards) < 0] *= -1
        planes = np.column_stack([normals, -dot(normals, middles)])
        # A face counts for more the farther the hull stands out in front of it.
        overhang = (normals @ self.hull.vertices.T).max(axis=1) + planes[:, 3]
        is_seen = self.bounds.prop.space.rough_beyond(middles) < 2 * self.bounds.tolerance
        is_same = _are_same(planes, 5 * self.slack)
        merit = (is_same @ np.where(is_seen, areas, 0.1 * areas)) * np.minimum(overhang, 5 * self.bounds.tolerance)
        merit[overhang < self.bounds.tolerance / 2] = 0
        for rank in range(_FACES_TRIED):
            if not merit.any():
                return
            best = merit.argmax()
            yield planes[best]
            cosines = normals @ normals[best]
            is_curved = areas[(cosines > 0.7) & (cosines < 0.999) & (merit > 0)].sum() > areas[is_same[best]].sum()
            if is_curved and rank < _FACES_TRIED_AHEAD:  # takes a longer arc off the wall
                yield planes[best] - (0, 0, 0, self.bounds.tolerance)
            merit[cosines > 0.9] *= 0.7
            merit[is_same[best]] = 0

    def _square_planes(self) -> Iterator[Floats]:
        """Yield planes across the prop's axes and the patch's own, through the middle and through the hollow."""
        for axis in self.bounds.prop.axes:
            heights, posts = self.patch.vertices @ axis, self.posts @ axis
            for height in (self.deepest @ axis, *np.quantile(posts, (0.0, 0.5, 1.0))):
                # A model's own rings of vertices are where its outline turns.
                nearest = heights[np.abs(heights - height).argmin()]
                is_ring = abs(nearest - height) < 1.5 * self.bounds.tolerance
                if heights.min() + self.slack < (height := nearest if is_ring else height) < heights.max() - self.slack:
                    yield np.append(axis, -height)
        yield self._halving_plane()
        # Across the lid of the hollow, which halves a bend.
        lid = self.hull.planes[self.hull.plane_heights(self.deepest[None]).argmax(), :3]
        middle = self.posts.mean(axis=0)
        for normal in (*directions(cross(lid, self.own_axes[1:])), *directions(cross(lid, self.bounds.prop.axes[:1]))):
            if normal.any():
                yield np.append(normal, -normal @ middle)


def _are_same(planes: Floats, slack: float) -> Mask:
    """Return, for each pair of planes, whether they are one."""
    is_same: Mask = (planes[:, :3] @ planes[:, :3].T > 0.9999) & (np.abs(planes[:, 3:] - planes[:, 3]) < slack)
    return is_same


def _distinct(planes: Floats, slack: float) -> Floats:
    return planes[~np.tril(_are_same(planes, slack), -1).any(axis=1)]
