"""Flat groups of triangles, as polygons that can be clipped and cut into triangles again."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import shapely

from jolt_assets._cook.merge.arrays import TOLERANCE, Regions, area_vectors
from jolt_assets._cook.merge.shells import Shells
from jolt_assets._geometry.vectors import Floats, Indices, cross, unit

_MOST_CORNERS = 200  # of a polygon to triangulate, which takes quadratic time
_SHARPEST_MITRE = 1000.0


class Plane:
    """The plane that fits some triangles best, with axes from whose front they run counter-clockwise."""

    def __init__(self, corners: Floats, areas: Floats) -> None:
        weights = np.linalg.norm(areas, axis=1)
        self.origin: Floats = weights @ corners.sum(axis=1) / (3 * weights.sum())
        self.normal = unit(areas.sum(axis=0))
        across = unit(cross(np.eye(3)[np.abs(self.normal).argmin()], self.normal))
        self._axes = np.array([across, cross(self.normal, across)])

    def heights(self, points: Floats) -> Floats:
        return np.asarray((points - self.origin) @ self.normal)

    def flattened(self, points: Floats) -> Floats:
        return np.asarray((points - self.origin) @ self._axes.T)

    def polygons(self, corners: Floats) -> Regions:
        """Return (n, k, 3) outlines as polygons in the plane."""
        return np.asarray(shapely.polygons(self.flattened(corners)))

    def triangles(self, region: shapely.Geometry) -> Floats:
        """Return the (n, 3, 3) corners of triangles that fill a region and face as the plane does."""
        simple = shapely.simplify(region, TOLERANCE / 2)
        # Delaunay's, since earcut leaves slivers, whose normals are so inexact that Jolt sees a crease.
        filled = shapely.constrained_delaunay_triangles(np.array(list(_small_polygons(simple)), object))
        corners = shapely.get_coordinates(filled).reshape(-1, 4, 2)[:, :3] @ self._axes + self.origin
        is_reversed = area_vectors(corners) @ self.normal < 0
        corners[is_reversed] = corners[is_reversed, ::-1]
        return np.asarray(corners)


def flat_groups(shells: Shells, triangles: Indices) -> Iterator[tuple[Plane, Indices]]:
    """Yield triangles that are flush with their neighbours as one group, or as several if they curve gently."""
    while len(triangles):
        corners = shells.corners[triangles]
        areas = shells.areas[triangles]
        plane = Plane(corners, areas)
        fits = np.abs(plane.heights(corners)).max(axis=1) <= TOLERANCE
        if not fits.all():
            largest = np.linalg.norm(areas, axis=1).argmax(keepdims=True)
            plane = Plane(corners[largest], areas[largest])
            fits = np.abs(plane.heights(corners)).max(axis=1) <= TOLERANCE
        yield plane, triangles[fits]
        triangles = triangles[~fits]


def united(regions: Regions) -> shapely.Geometry:
    """Return the union of some polygons, without the hairline gaps between them."""
    return _grown(_grown(shapely.union_all(regions), TOLERANCE / 2), -TOLERANCE / 2)


def without(region: shapely.Geometry, cover: shapely.Geometry) -> shapely.Geometry:
    """Return what a cover leaves of a region, without the hairlines that it leaves around itself."""
    rest = _grown(shapely.difference(region, cover), -TOLERANCE / 2)
    return rest if shapely.is_empty(rest) else _grown(rest, TOLERANCE / 2)


def _grown(region: shapely.Geometry, distance: float) -> shapely.Geometry:
    grown = shapely.buffer(region, distance, join_style="mitre", mitre_limit=_SHARPEST_MITRE)
    return grown if grown.is_valid else shapely.make_valid(grown, method="structure", keep_collapsed=False)


def _small_polygons(region: shapely.Geometry) -> Iterator[shapely.Polygon]:
    """Yield a region's polygons, with those that have many corners cut in halves."""
    for polygon in shapely.get_parts(region):
        if not isinstance(polygon, shapely.Polygon) or polygon.is_empty:
            continue
        points = shapely.get_coordinates(polygon)
        if len(points) <= _MOST_CORNERS:
            yield polygon
            continue
        axis = np.ptp(points, axis=0).argmax()
        places = np.unique(points[:, axis])
        middle = places[len(places) // 3 : 2 * len(places) // 3 + 1]
        widest = np.diff(middle).argmax()  # so that the cut passes no corner closely
        for side in (0, 1):
            half = np.array([points.min(axis=0) - 1, points.max(axis=0) + 1])
            half[side, axis] = middle[widest : widest + 2].mean()
            yield from _small_polygons(shapely.intersection(polygon, shapely.box(*half.ravel())))
