"""How far a shape may reach into free space, and drawing a hull back until it does not."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from jolt_assets._cook.auto.outline import outline
from jolt_assets._cook.auto.prop import Prop
from jolt_assets._geometry.fit.solids import HullSolid, Solid
from jolt_assets._geometry.fit.surface import lengths, one_per_cube, spread_over
from jolt_assets._geometry.vectors import Floats, Mask

# Shares of the tolerance. What they leave over is for whatever lies between two samples.
_POST_DEPTH = 0.92
_MOST_DEPTH = 0.99
_MOST_SHORTFALL = 0.94
_UNNOTICED = 0.06
_TRIM_ROUNDS = 6
_MANY_POSTS = 20_000


@dataclass(frozen=True, eq=False)
class Piece:
    """The corners of a part of the model, and a hull that stands for them within the tolerance."""

    points: Floats
    hull: HullSolid


class Bounds:
    """A tolerance around a prop, marked out by posts: points of free space that no shape may hold."""

    def __init__(self, prop: Prop, tolerance: float) -> None:
        self.prop = prop
        self.tolerance = tolerance
        self.shortfall = _MOST_SHORTFALL * tolerance
        """How far a shape may stay from the surface."""
        self.post_depth = _POST_DEPTH * tolerance
        self.deep_core = prop.core[self.is_deep(prop.core)]
        self.even_posts = self._first_posts()
        """The posts that are evenly spread, so that their number measures space."""
        self.posts = self.even_posts

    def is_deep(self, points: Floats) -> Mask:
        """Return which points are so far inside that no shortfall at the surface excuses leaving them out."""
        return self.prop.space.rough_beyond(points) > self.tolerance + self.prop.space.cell

    def hull_of(self, points: Floats) -> HullSolid:
        """Return the hull of some points. That of very many leaves out the corners that hardly stand out."""
        return self.prop.hull_of(outline(points, _UNNOTICED * self.tolerance))

    def posts_in(self, solid: Solid, among: Floats | None = None) -> tuple[Floats, Floats]:
        """Return the posts that a shape holds, and how far inside it each is."""
        posts = self.posts if among is None else among
        posts = posts[solid.is_near(posts)]
        heights = solid.heights(posts)
        return posts[heights < 0], -heights[heights < 0]

    def some_posts_in(self, solid: Solid) -> tuple[Floats, Floats]:
        """Return an even share of the posts that a shape holds, which is quick however many there are."""
        posts = self.even_posts[solid.is_near(self.even_posts)]
        return self.posts_in(solid, posts[:: len(posts) // _MANY_POSTS + 1])

    def overreach(self, solid: Solid) -> tuple[Floats, Floats]:
        """Return points of a shape's surface that are too deep in free space, and the step back that each needs."""
        points = spread_over(solid.vertices[solid.triangles], self.prop.space.cell)[0]
        depths, edge = self.prop.space.depths(points, _MOST_DEPTH * self.tolerance)
        deep = np.flatnonzero(depths)
        return points[deep], (edge[deep] - points[deep]) * (1 - self.post_depth / depths[deep, None])

    def admits(self, solid: Solid) -> bool:
        """Return whether a shape stays within the tolerance of free space's edge as it is."""
        return not len(self.posts_in(solid)[0]) and not len(self.overreach(solid)[0])

    def piece(self, points: Floats, hull: HullSolid | None = None) -> Piece | None:
        """Return the piece for some points, or None if no hull can stand for them within the tolerance.

        Their hull is drawn back from the posts that it holds. No corner moves by more than the shortfall, so no
        point between the corners is left farther out than that.
        """
        hull = hull or self.hull_of(points)
        if len(self.posts) > _MANY_POSTS:
            few = self.posts[:: len(self.posts) // _MANY_POSTS + 1]
            if (self.posts_in(hull, few)[1] > self.shortfall).any():
                return None
        corners = hull.vertices
        moved = corners.copy()
        is_on_floor = self.prop.is_on_floor(corners)
        for _ in range(_TRIM_ROUNDS):
            posts, depths = self.posts_in(hull)
            if not len(posts):
                # An edge can slip between the posts. Where one has, there will be a post from now on.
                deep, steps = self.overreach(hull)
                if not len(deep):
                    return Piece(corners, hull)
                posts = deep + steps
                self.posts = np.concatenate([self.posts, posts[one_per_cube(posts, self.tolerance / 8)]])
                posts, depths = self.posts_in(hull, posts)
            if not len(posts) or depths.max() > self.shortfall:
                return None
            _draw_back(moved, hull, posts, depths + 0.02 * self.tolerance)
            moved[is_on_floor, 2] = corners[is_on_floor, 2]
            moved[:, 2] = np.maximum(moved[:, 2], self.prop.floor)
            if lengths(moved - corners).max() > self.shortfall:
                return None
            hull = self.prop.hull_of(moved)
        return None

    def _first_posts(self) -> Floats:
        """Return a close fence of posts at the tolerance, and a sparse lattice behind it. Only hulls need them."""
        space, depth = self.prop.space, self.post_depth
        band = max(depth, space.cell) + 0.5 * space.cell
        is_free = (space.beyond < 0) & (space.clearance > band - space.cell)
        is_fence = (space.clearance < band) | (-space.beyond < min(band, 0.99 * space.radius))
        cells = np.flatnonzero(is_free & (is_fence | space.grid.every(2)))
        points = space.grid.middles(cells)
        is_held = self.prop.hull.is_near(points, band - depth)
        is_held[is_held] = self.prop.rough_hull.heights(points[is_held]) < band - depth
        cells, points = cells[is_held], points[is_held]

        is_sure = (-space.beyond[cells] > depth + space.cell) & ~is_fence[cells]
        asked, is_fence = points[~is_sure], is_fence[cells[~is_sure]]
        depths, edge = space.depths(asked, depth)
        is_near = (depths > 0) & is_fence & (depths < band + space.cell)
        fence = edge[is_near] + (asked - edge)[is_near] * (depth / depths[is_near, None])
        return np.concatenate([points[is_sure], asked[(depths > 0) & ~is_near], fence])


def _draw_back(corners: Floats, hull: HullSolid, posts: Floats, depths: Floats) -> None:
    """Move corners so that each post is left outside the face of the hull that it is nearest to."""
    shifts = np.zeros(len(hull.planes))
    np.maximum.at(shifts, hull.plane_heights(posts).argmax(axis=0), depths)
    for face in np.argsort(-shifts, kind="stable")[: np.count_nonzero(shifts)]:
        normal, offset = hull.planes[face, :3], hull.planes[face, 3]
        corners -= np.maximum(corners @ normal + offset + shifts[face], 0)[:, None] * normal
