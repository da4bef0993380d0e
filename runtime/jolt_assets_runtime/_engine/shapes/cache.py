"""Builds the shapes of documents, each once."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from jolt_assets import jcol, models
from jolt_assets._base import limits
from jolt_assets._format.shape_geometry import shape_geometry
from jolt_assets._parts.shapes import dimensions_of
from jolt_assets.models._shared import IDENTITY, ORIGIN
from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine.shapes.shape import Shape, require_shape


class ShapeCache:
    def __init__(self) -> None:
        self.by_key: dict[str, Shape] = {}
        # Lets instances of one asset share their shapes without keys, for as long as any of them exists.
        self._by_content: WeakValueDictionary[Hashable, Shape] = WeakValueDictionary()

    def get(self, cache_key: str, build: Callable[[], Shape]) -> Shape:
        if not isinstance(cache_key, str) or not cache_key.isascii() or len(cache_key) > limits.MAX_CACHE_KEY_LENGTH:
            raise check.bad_value("cache_key", f"up to {limits.MAX_CACHE_KEY_LENGTH} ASCII characters", cache_key)
        if cache_key not in self.by_key:
            self.by_key[cache_key] = require_shape(build(), "what build returns")
        return self.by_key[cache_key]

    def for_body(self, records: Sequence[models.Shape], folder: Path | None) -> Shape:
        children = tuple(
            (self.for_record(record, folder), tuple(record.position), tuple(record.rotation)) for record in records
        )
        if len(children) == 1 and children[0][1:] == (ORIGIN, IDENTITY):
            return children[0][0]
        shape = self._by_content.get(children) or Shape.compound(child.placed(*pose) for child, *pose in children)
        if shape is not children[0][0]:  # inside its own key, it would never be let go
            self._by_content[children] = shape
        return shape

    def for_record(self, record: models.Shape, folder: Path | None) -> Shape:
        """Return a record's shape in its own frame, without the record's pose."""
        if record.cache_key:
            return self.get(record.cache_key, lambda: self._build(record, folder))
        return self._build(record, folder)

    def part_count(self, record: models.Shape) -> int:
        """Return how many parts a record has been given: one, unless a program put a compound under its key."""
        return len(self.by_key[record.cache_key]._parts) if record.cache_key else 1

    def _build(self, record: models.Shape, folder: Path | None) -> Shape:
        if isinstance(record, models.Plane):
            return Shape.plane()
        if not isinstance(record, models.Convex | models.Mesh | models.HeightField):
            primitive: Shape = getattr(Shape, record.type)(**dimensions_of(record.type, vars(record)))
            return primitive
        geometry = shape_geometry(record, folder)
        digest = _digest(geometry)
        shape = self._by_content[digest] = self._by_content.get(digest) or _from_geometry(geometry)
        return shape


def _digest(geometry: jcol.Geometry) -> bytes:
    digest = hashlib.sha256()
    for name, value in vars(geometry).items():
        digest.update(f"{name}{np.shape(value)}".encode() + np.asarray(value).tobytes())
    return digest.digest()


def _from_geometry(geometry: jcol.Geometry) -> Shape:
    if isinstance(geometry, jcol.ConvexGeometry):
        return Shape.convex(geometry.points)
    if isinstance(geometry, jcol.MeshGeometry):
        return Shape.mesh(geometry.vertices, geometry.triangles)
    return Shape.heightfield(geometry.heights, geometry.cell_size)
