"""The shapes of colliders."""

from typing import Annotated, ClassVar, Literal, TypeAlias

from pydantic import Field

from jolt_assets._base import limits
from jolt_assets.models._base import ENGINE_RANGE, UPSTREAM_RANGE, WRITTEN, Alternatives, Record
from jolt_assets.models._values import (
    ASCII_PATTERN,
    IDENTITY,
    ORIGIN,
    POSITIVE,
    NonNegative,
    Number,
    Positive,
    Quaternion,
    Size,
    String,
    Text,
    Vec3,
    Vector,
    Whole,
)

_CacheKey: TypeAlias = Annotated[str, Text(ASCII_PATTERN, limits.MAX_CACHE_KEY_LENGTH)]
_Length: TypeAlias = Annotated[Positive, ENGINE_RANGE]
_Triangle: TypeAlias = Annotated[tuple[int, int, int], Vector(Whole(0, 2**32 - 1), 3)]
_SampleCount: TypeAlias = Annotated[int, Whole(limits.MIN_SAMPLE_COUNT, limits.MAX_SAMPLE_COUNT)]
_CellSize: TypeAlias = Annotated[tuple[float, float], Vector(POSITIVE, 2)]

_RADIUS = "Radius in metres, above 0, about the shape's Z axis."
_HEIGHT = "Full height in metres from tip to tip, along the shape's Z axis; "
_BUFFER = "The path of a .jcol with the geometry, relative to the document and in or below its folder."


class ShapeBase(Record):
    """What every shape has. Round shapes run along their own Z axis."""

    _static_only: ClassVar[bool] = False

    type: Annotated[String, WRITTEN] = Field(description="The kind of shape.")
    position: Vec3 = Field(default=ORIGIN, description="The shape's origin in metres, in its body's frame.")
    rotation: Quaternion = Field(
        default=IDENTITY, description="A unit quaternion [x, y, z, w] from the shape's frame to its body's."
    )
    cache_key: Annotated[_CacheKey | None, UPSTREAM_RANGE] = Field(
        default=None,
        description=f"Up to {limits.MAX_CACHE_KEY_LENGTH} ASCII characters. "
        "Shapes with the same cache key are built once and shared.",
    )


class Box(ShapeBase):
    """A box, centred on its origin."""

    type: Annotated[Literal["box"], WRITTEN] = "box"
    size: Annotated[Size, ENGINE_RANGE] = Field(
        description="Full extents [x, y, z] in metres along the shape's axes, each above 0."
    )


class Sphere(ShapeBase):
    """A sphere, centred on its origin."""

    type: Annotated[Literal["sphere"], WRITTEN] = "sphere"
    radius: _Length = Field(description="Radius in metres, above 0, about the shape's origin.")


class Capsule(ShapeBase):
    """A cylinder with round ends, centred on its origin."""

    type: Annotated[Literal["capsule"], WRITTEN] = "capsule"
    radius: _Length = Field(description=_RADIUS)
    height: _Length = Field(description=_HEIGHT + "at least twice the radius.")


class Cylinder(ShapeBase):
    """A cylinder, centred on its origin."""

    type: Annotated[Literal["cylinder"], WRITTEN] = "cylinder"
    radius: _Length = Field(description=_RADIUS)
    height: _Length = Field(description=_HEIGHT + "above 0.")


class TaperedCapsule(ShapeBase):
    """The hull of two spheres. Its origin is midway between their centres."""

    type: Annotated[Literal["tapered_capsule"], WRITTEN] = "tapered_capsule"
    top_radius: _Length = Field(description="Radius in metres of the sphere at the shape's +Z end, above 0.")
    bottom_radius: _Length = Field(description="Radius in metres of the sphere at the shape's -Z end, above 0.")
    height: _Length = Field(description=_HEIGHT + "at least the sum of the radii.")


class TaperedCylinder(ShapeBase):
    """A cone, whole or cut. Its origin is midway between its caps."""

    type: Annotated[Literal["tapered_cylinder"], WRITTEN] = "tapered_cylinder"
    top_radius: Annotated[NonNegative, ENGINE_RANGE] = Field(
        description="Radius in metres of the cap at the shape's +Z end, 0 or more. One radius may be 0."
    )
    bottom_radius: Annotated[NonNegative, ENGINE_RANGE] = Field(
        description="Radius in metres of the cap at the shape's -Z end, 0 or more. One radius may be 0."
    )
    height: _Length = Field(description=_HEIGHT + "above 0.")


class Convex(ShapeBase):
    """The convex hull of some points, given inline or in a buffer."""

    _alternatives = Alternatives((("points",), ("buffer",)), required=True)

    type: Annotated[Literal["convex"], WRITTEN] = "convex"
    points: Annotated[list[Vec3] | None, UPSTREAM_RANGE] = Field(
        default=None,
        min_length=4,
        max_length=limits.MAX_CONVEX_POINTS,
        description=f"4 to {limits.MAX_CONVEX_POINTS} points [x, y, z] in metres, in the shape's frame, "
        "not all in one plane.",
    )
    buffer: String | None = Field(default=None, description=_BUFFER)


class Mesh(ShapeBase):
    """One-sided triangles, given inline or in a buffer. For static bodies only."""

    _static_only = True
    _alternatives = Alternatives((("vertices", "triangles"), ("buffer",)), required=True)

    type: Annotated[Literal["mesh"], WRITTEN] = "mesh"
    vertices: Annotated[list[Vec3] | None, UPSTREAM_RANGE] = Field(
        default=None,
        max_length=limits.MAX_MESH_VERTICES,
        description=f"Up to {limits.MAX_MESH_VERTICES} vertices [x, y, z] in metres, in the shape's frame.",
    )
    triangles: Annotated[list[_Triangle] | None, UPSTREAM_RANGE] = Field(
        default=None,
        min_length=1,
        max_length=limits.MAX_MESH_TRIANGLES,
        description=f"1 to {limits.MAX_MESH_TRIANGLES} triples of vertex indices, counted from 0 and "
        "counter-clockwise seen from the front.",
    )
    buffer: String | None = Field(default=None, description=_BUFFER)


class HeightField(ShapeBase):
    """A square grid of heights, centred on its origin, given inline or in a buffer. For static bodies only."""

    _static_only = True
    _alternatives = Alternatives((("sample_count", "cell_size", "heights"), ("buffer",)), required=True)

    type: Annotated[Literal["heightfield"], WRITTEN] = "heightfield"
    sample_count: Annotated[_SampleCount | None, UPSTREAM_RANGE] = Field(
        default=None,
        description=f"Samples along each side, {limits.MIN_SAMPLE_COUNT} to {limits.MAX_SAMPLE_COUNT}.",
    )
    cell_size: Annotated[_CellSize | None, ENGINE_RANGE] = Field(
        default=None,
        description="The distance [x, y] in metres between samples along the shape's axes, each above 0.",
    )
    heights: Annotated[list[Number | None] | None, UPSTREAM_RANGE] = Field(
        default=None,
        max_length=limits.MAX_SAMPLE_COUNT**2,
        description="sample_count² heights in metres along the shape's Z axis; a row is one Y, a column "
        "one X, and null is a hole. A cell splits from (x, y) to (x+1, y+1).",
    )
    buffer: String | None = Field(default=None, description=_BUFFER)


class Plane(ShapeBase):
    """The plane z = 0 of the shape's frame, facing +Z. For static bodies only."""

    _static_only = True

    type: Annotated[Literal["plane"], WRITTEN] = "plane"


Shape: TypeAlias = Annotated[
    Box | Sphere | Capsule | Cylinder | TaperedCapsule | TaperedCylinder | Convex | Mesh | HeightField | Plane,
    Field(discriminator="type"),
]
