"""The value types that fields are made of."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

from pydantic_core import CoreSchema, core_schema

from jolt_assets._base import limits

UUID_PATTERN = "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$"
KEY_PATTERN = f"^[a-z][a-z0-9_]{{0,{limits.MAX_KEY_LENGTH - 1}}}$"
ASCII_PATTERN = r"^[\x00-\x7f]*$"


class Constraint:
    """An `Annotated` marker that gives pydantic a field's whole schema."""

    def schema(self) -> CoreSchema:
        raise NotImplementedError

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> CoreSchema:
        return self.schema()


@dataclass(frozen=True)
class Float32(Constraint):
    """A number that is finite as a float32. `true` and `"3"` are not numbers."""

    at_least: float | None = None
    above: float = -limits.FLOAT32_OVERFLOW
    at_most: float | None = None
    below: float = limits.FLOAT32_OVERFLOW

    def schema(self) -> CoreSchema:
        return core_schema.float_schema(
            strict=True,
            allow_inf_nan=False,
            ge=self.at_least,
            gt=self.above if self.at_least is None else None,
            le=self.at_most,
            lt=self.below if self.at_most is None else None,
        )


@dataclass(frozen=True)
class Whole(Constraint):
    """An integer, which GameMaker writes as `3.0`."""

    at_least: int
    at_most: int

    def schema(self) -> CoreSchema:
        integer = {"type": "integer", "minimum": self.at_least, "maximum": self.at_most}
        number = core_schema.float_schema(strict=True, allow_inf_nan=False, ge=self.at_least, le=self.at_most)
        return core_schema.chain_schema(
            [number, core_schema.int_schema()],
            metadata={"pydantic_js_functions": [lambda *_: dict(integer)]},
            serialization=core_schema.simple_ser_schema("int"),
        )


@dataclass(frozen=True)
class Text(Constraint):
    """A string."""

    pattern: str | None = None
    max_length: int | None = None

    def schema(self) -> CoreSchema:
        return core_schema.str_schema(strict=True, pattern=self.pattern, max_length=self.max_length)


@dataclass(frozen=True)
class Flag(Constraint):
    """`true` or `false`, and not 0 or 1."""

    def schema(self) -> CoreSchema:
        return core_schema.bool_schema(strict=True)


@dataclass(frozen=True)
class Vector(Constraint):
    """A fixed number of like values: an array in JSON, any sequence in code, held as a tuple."""

    item: Constraint
    length: int

    def schema(self) -> CoreSchema:
        return core_schema.tuple_schema(
            [self.item.schema()], variadic_item_index=0, min_length=self.length, max_length=self.length
        )


@dataclass(frozen=True)
class AnyObject(Constraint):
    """A JSON object, whatever it holds."""

    def schema(self) -> CoreSchema:
        return core_schema.dict_schema(strict=True)


ANY_NUMBER = Float32()
POSITIVE = Float32(above=limits.FLOAT32_UNDERFLOW)
NON_NEGATIVE = Float32(at_least=0)
HALF_TURN = Float32(at_least=-180, at_most=180)
SIGNED_FRACTION = Float32(at_least=-1, at_most=1)

Number: TypeAlias = Annotated[float, ANY_NUMBER]
Positive: TypeAlias = Annotated[float, POSITIVE]
NonNegative: TypeAlias = Annotated[float, NON_NEGATIVE]
Fraction: TypeAlias = Annotated[float, Float32(at_least=0, at_most=1)]
SignedFraction: TypeAlias = Annotated[float, SIGNED_FRACTION]
HalfTurn: TypeAlias = Annotated[float, HALF_TURN]
Bool: TypeAlias = Annotated[bool, Flag()]
String: TypeAlias = Annotated[str, Text()]
Uuid: TypeAlias = Annotated[str, Text(UUID_PATTERN)]
Key: TypeAlias = Annotated[str, Text(KEY_PATTERN)]
Vec3: TypeAlias = Annotated[tuple[float, float, float], Vector(ANY_NUMBER, 3)]
Size: TypeAlias = Annotated[tuple[float, float, float], Vector(POSITIVE, 3)]
Quaternion: TypeAlias = Annotated[tuple[float, float, float, float], Vector(ANY_NUMBER, 4)]
Tilt: TypeAlias = Annotated[tuple[float, float], Vector(SIGNED_FRACTION, 2)]
Extras: TypeAlias = Annotated[dict[str, Any], AnyObject()]
Motion: TypeAlias = Literal["static", "kinematic", "dynamic"]

ORIGIN = (0.0, 0.0, 0.0)
IDENTITY = (0.0, 0.0, 0.0, 1.0)
ALONG_Y = (0.0, 1.0, 0.0)
