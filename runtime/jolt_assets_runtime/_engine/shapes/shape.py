"""The public shape: immutable, and free to be shared between bodies and worlds."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets import InputError, jcol
from jolt_assets._base import limits
from jolt_assets._geometry.toolkit import MassProperties, collapsed_triangles, engine_hull, find_seed, sanitize
from jolt_assets._geometry.toolkit import mass as masses
from jolt_assets._parts.shapes import Balls, Block, Discs
from jolt_assets.models._shared import IDENTITY, ORIGIN
from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine.arguments import Vector, VectorLike, as_vector
from jolt_assets_runtime._engine.errors import InvalidValueError
from jolt_assets_runtime._engine.math import Floats, to_matrix
from jolt_assets_runtime._engine.shapes import parts
from jolt_assets_runtime._engine.shapes.hulls import hull_polytope
from jolt_assets_runtime._engine.shapes.triangles import TriangleMesh, height_field_triangles

Part: TypeAlias = parts.ConvexPart | TriangleMesh

_MASSLESS: Final = MassProperties(0.0, np.zeros(3), np.zeros((3, 3)))
# Equal primitives are one object, so that a thousand crates cost the memory of one.
_REMEMBERED_PRIMITIVES: Final = 256
# A height that equals the sum of two radii may be a little less once it is written in decimals.
_LENGTH_ROUNDING: Final = 1 - 1e-6


class Shape:
    """A collider. Make one with the static methods: sizes are full extents in metres, and round shapes run along Z.

    Each raises InvalidValueError for what Jolt would refuse, or would turn into a shape that cannot work.
    """

    def __init__(
        self, _type: str, _parts: tuple[Part, ...], _mass: MassProperties, _inner_radius: float, _static_only: bool
    ) -> None:
        self._type = _type
        self._parts = _parts
        self._mass = _mass
        self._inner_radius = _inner_radius
        self._static_only = _static_only

    @staticmethod
    def box(size: VectorLike) -> Shape:
        x, y, z = (check.positive(extent, "size") for extent in check.vector(size, "size").tolist())
        return _box(x, y, z)

    @staticmethod
    def sphere(radius: float) -> Shape:
        radius = check.positive(radius, "radius")
        return _capsule("sphere", radius, radius, 2 * radius)

    @staticmethod
    def capsule(radius: float, height: float) -> Shape:
        """Return a capsule along Z. `height` is from tip to tip."""
        radius = check.positive(radius, "radius")
        return _capsule("capsule", radius, radius, check.positive(height, "height"))

    @staticmethod
    def tapered_capsule(top_radius: float, bottom_radius: float, height: float) -> Shape:
        """Return a capsule with unequal ends. The origin is midway between their centres. Jolt estimates its mass."""
        top, bottom = check.positive(top_radius, "top_radius"), check.positive(bottom_radius, "bottom_radius")
        return _capsule("tapered_capsule", top, bottom, check.positive(height, "height"))

    @staticmethod
    def cylinder(radius: float, height: float) -> Shape:
        radius = check.positive(radius, "radius")
        return _cylinder("cylinder", radius, radius, check.positive(height, "height"))

    @staticmethod
    def tapered_cylinder(top_radius: float, bottom_radius: float, height: float) -> Shape:
        """Return a cylinder with unequal ends, or a cone if one radius is 0. The origin is midway between its caps."""
        top, bottom = check.number(top_radius, "top_radius", 0), check.number(bottom_radius, "bottom_radius", 0)
        check.positive(max(top, bottom), "top_radius or bottom_radius")
        return _cylinder("tapered_cylinder", top, bottom, check.positive(height, "height"))

    @staticmethod
    def convex(points: ArrayLike) -> Shape:
        """Return the hull that Jolt builds around (n, 3) points."""
        try:
            cloud = jcol.ConvexGeometry(points).points
        except InputError as error:
            raise _bad_shape("convex", error.message) from None
        _require_count("convex", len(cloud), "points", 4, limits.MAX_CONVEX_POINTS)
        _require_finite("convex", cloud, "point")
        seed = find_seed(cloud)
        if seed.flaw:
            raise _bad_shape("convex", "the points enclose no volume: they are in one plane, or too close together")
        hull = engine_hull(cloud, seed)
        mass = masses.convex(hull)
        part = hull_polytope(hull, mass.center)
        inner_radius = float((part.planes[:, 3] - part.planes[:, :3] @ mass.center).min())
        return Shape("convex", (part,), mass, inner_radius, False)

    @staticmethod
    def mesh(vertices: ArrayLike, triangles: ArrayLike) -> Shape:
        """Return a mesh of one-sided triangles, counter-clockwise from the front, without those that Jolt drops."""
        try:
            mesh = jcol.MeshGeometry(vertices, triangles)
        except InputError as error:
            raise _bad_shape("mesh", error.message) from None
        _require_count("mesh", len(mesh.vertices), "vertices", 3, limits.MAX_MESH_VERTICES)
        _require_count("mesh", len(mesh.triangles), "triangles", 1, limits.MAX_MESH_TRIANGLES)
        _require_finite("mesh", mesh.vertices, "vertex")
        if (last := mesh.triangles.max()) >= len(mesh.vertices):
            raise _bad_shape("mesh", f"a triangle uses vertex {last}, but there are only {len(mesh.vertices)}")
        given = mesh.triangles.astype(np.intp)
        part = TriangleMesh(mesh.vertices.astype(np.float64), given[sanitize(mesh.vertices, given).kept])
        if not len(part.triangles):
            raise _bad_shape("mesh", "every triangle is degenerate, so Jolt keeps none")
        if collapsed_triangles(mesh.vertices, part.triangles)[0].any():
            raise _bad_shape("mesh", "a triangle is too small for the grid that Jolt stores so wide a mesh on")
        return Shape("mesh", (part,), _MASSLESS, 0.0, True)

    @staticmethod
    def heightfield(heights: ArrayLike, cell_size: VectorLike) -> Shape:
        """Return a square grid indexed [y, x], centred on the origin. A hole is the greatest float32, as in a .jcol."""
        cell = [check.positive(side, "cell_size") for side in check.vector(cell_size, "cell_size", 2).tolist()]
        try:
            field = jcol.HeightFieldGeometry(heights, cell)
        except InputError as error:
            raise _bad_shape("heightfield", error.message) from None
        _require_count(
            "heightfield", len(field.heights), "samples a side", limits.MIN_SAMPLE_COUNT, limits.MAX_SAMPLE_COUNT
        )
        _require_finite("heightfield", field.heights, "row")
        return Shape("heightfield", (height_field_triangles(field),), _MASSLESS, 0.0, True)

    @staticmethod
    def plane() -> Shape:
        """Return the plane z = 0, facing +Z and solid below. As in Jolt, it ends 1000 m from its origin."""
        return Shape("plane", (parts.plane(),), _MASSLESS, 0.0, True)

    @staticmethod
    def compound(children: Iterable[Shape]) -> Shape:
        """Return several shapes as one; see `placed`. Where they overlap, the mass counts twice, as in Jolt."""
        shapes = list(children) if isinstance(children, Iterable) else [children]
        for shape in shapes:
            require_shape(shape, "children")
        joined = tuple(part for shape in shapes for part in shape._parts)
        _require_count("compound", len(joined), "children", 1, limits.MAX_SHAPES_PER_BODY)
        if len(shapes) == 1:
            return shapes[0]
        solids = [shape._mass for shape in shapes if shape.mass > 0]
        mass = masses.compound(solids) if solids else _MASSLESS
        inner_radius = min(shape.inner_radius for shape in shapes)
        return Shape("compound", joined, mass, inner_radius, any(shape.static_only for shape in shapes))

    def placed(self, position: VectorLike = ORIGIN, rotation: VectorLike = IDENTITY) -> Shape:
        """Return this shape turned, by a quaternion or Euler degrees, and then moved."""
        offset, quaternion = check.vector(position, "position"), check.rotation(rotation, "rotation")
        if not offset.any() and not quaternion[:3].any():
            return self
        moved = tuple(part.placed(to_matrix(quaternion), offset) for part in self._parts)
        return Shape(self.type, moved, self._mass.placed(offset, quaternion), self.inner_radius, self.static_only)

    @property
    def type(self) -> str:
        """The shape's type as a document names it, or "compound"."""
        return self._type

    @property
    def static_only(self) -> bool:
        """Whether it is, or holds, a mesh, height field or plane."""
        return self._static_only

    @property
    def mass(self) -> float:
        """The mass in kg, at 1000 kg/m³. Meshes, height fields and planes have none."""
        return self._mass.mass

    @property
    def center_of_mass(self) -> Vector:
        return as_vector(self._mass.center)

    @property
    def inertia(self) -> tuple[Vector, Vector, Vector]:
        """The inertia tensor about the centre of mass, in kg·m²."""
        x, y, z = map(as_vector, self._mass.inertia)
        return x, y, z

    @property
    def inner_radius(self) -> float:
        """The radius of a ball that fits inside, as Jolt reckons it. CCD needs it to be above 0."""
        return self._inner_radius

    @property
    def bounds(self) -> tuple[Vector, Vector]:
        """The least and the greatest corner of the box around it."""
        return as_vector(self._bounds[0]), as_vector(self._bounds[1])

    @cached_property
    def _bounds(self) -> Floats:
        corners = np.concatenate([part.bounds for part in self._parts])
        return np.array([corners.min(axis=0), corners.max(axis=0)])

    @cached_property
    def _extents(self) -> tuple[Floats, Floats]:
        """The centre and the half extents of the bounds."""
        low, high = self._bounds
        return (low + high) / 2, (high - low) / 2

    @cached_property
    def _sleep_probes(self) -> Floats:
        """The points that the sleep test follows: the centre of mass, and a half extent along the two longest sides."""
        probes = np.diag(self._extents[1])
        probes[self._extents[1].argmin()] = 0
        return probes

    @cached_property
    def _inverse_inertia(self) -> Floats:
        return inverted_inertia(self._mass.inertia)

    def __repr__(self) -> str:
        return f"<Shape {self.type}>"


def inverted_inertia(inertia: Floats) -> Floats:
    moments, axes = np.linalg.eigh(inertia)
    # A needle's least moment can be lost in the rounding of its greatest.
    inverse: Floats = axes / np.maximum(moments, moments[-1] * 1e-12) @ axes.T
    return inverse


def require_shape(shape: Shape, name: str) -> Shape:
    if not isinstance(shape, Shape):
        raise check.bad_value(name, "a runtime Shape, such as Shape.box((1, 1, 1))", shape)
    return shape


@lru_cache(_REMEMBERED_PRIMITIVES)
def _box(x: float, y: float, z: float) -> Shape:
    mass = masses.primitive(Block((x, y, z)).mass())
    return Shape("box", (parts.box(np.array([x, y, z]) / 2),), mass, min(x, y, z) / 2, False)


@lru_cache(_REMEMBERED_PRIMITIVES)
def _capsule(kind: str, top: float, bottom: float, height: float) -> Shape:
    if height < (top + bottom) * _LENGTH_ROUNDING:
        raise _bad_shape(kind, f"the height, {height:g}, is less than the {top + bottom:g} that its two ends take")
    mass = masses.primitive(Balls(top, bottom, height).mass())
    part = parts.between_balls(top, bottom, max(height - top - bottom, 0.0), mass.center)
    return Shape(kind, (part,), mass, part.margin, False)


@lru_cache(_REMEMBERED_PRIMITIVES)
def _cylinder(kind: str, top: float, bottom: float, height: float) -> Shape:
    mass = masses.primitive(Discs(top, bottom, height).mass())
    inner_radius = min(top, height / 2) if top == bottom else min(top, bottom)
    return Shape(kind, (parts.between_discs(top, bottom, height, mass.center),), mass, inner_radius, False)


def _bad_shape(kind: str, message: str) -> InvalidValueError:
    return InvalidValueError("bad-shape", message, kind)


def _require_count(kind: str, count: int, things: str, least: int, most: int) -> None:
    if not least <= count <= most:
        raise _bad_shape(kind, f"it takes {least} to {most} {things}, not {count}")


def _require_finite(kind: str, rows: ArrayLike, thing: str) -> None:
    broken = np.flatnonzero(~np.isfinite(rows).all(axis=1))
    if len(broken):
        raise _bad_shape(kind, f"{thing} {broken[0]} holds NaN or infinity")
