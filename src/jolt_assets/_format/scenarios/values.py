"""The value types that only scenarios have."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any, Final, TypeAlias

from pydantic_core import CoreSchema, SchemaValidator, core_schema

from jolt_assets._base.limits import MAX_SCENARIO_SECONDS
from jolt_assets.models._values import ANY_NUMBER, Constraint, Float32, Vector


@dataclass(frozen=True)
class _NumberOrPair(Constraint):
    """Validates a number or a pair, with the error of the likelier one. A union would report both."""

    def schema(self) -> CoreSchema:
        choices = ANY_NUMBER.schema(), Vector(ANY_NUMBER, 2).schema()
        number, pair = map(SchemaValidator, choices)

        def validate(value: Any) -> Any:
            return (pair if isinstance(value, list | tuple) else number).validate_python(value)

        described = core_schema.union_schema(list(choices))
        return core_schema.no_info_plain_validator_function(validate, json_schema_input_schema=described)


@dataclass(frozen=True)
class _ThreeOrFour(Constraint):
    def schema(self) -> CoreSchema:
        return core_schema.tuple_schema([ANY_NUMBER.schema()], variadic_item_index=0, min_length=3, max_length=4)


Seconds: TypeAlias = Annotated[float, Float32(at_least=0, at_most=MAX_SCENARIO_SECONDS)]
ControlValue: TypeAlias = Annotated[Any, _NumberOrPair()]
Rotation: TypeAlias = Annotated[tuple[float, ...], _ThreeOrFour()]

ROTATION: Final = "A unit quaternion [x, y, z, w], or three angles in degrees about the world's X, then Y, then Z."
CONTROL: Final = "The key of one of the asset's controls."
JOINT: Final = "The key of one of the asset's joints, or the id of one that has no key."
BODY: Final = "The key of a body of the asset, root, a dropped body or the floor; or of a control, for its moving part."
VALUE_UNITS: Final = "0 to 1; [x, y] in the unit disc for a joystick; accumulated degrees for a wheel or crank."


def step_at(seconds: float, rate: float) -> int:
    """The number of steps after which a time has come, to the nearest."""
    return int(seconds * rate + 0.5)
