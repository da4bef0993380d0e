"""The scenario file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from jolt_assets._base.formats import MAX_SCENARIO_VERSION
from jolt_assets._base.limits import MAX_SCENARIO_ENTRIES, MAX_SCENARIO_SECONDS
from jolt_assets._base.rule import JsonPath
from jolt_assets._format.scenarios.actions import Action, ActionBase
from jolt_assets._format.scenarios.expectations import Expectation, ExpectationBase
from jolt_assets._format.scenarios.values import ROTATION, Rotation, Seconds
from jolt_assets.models._base import Model
from jolt_assets.models._values import IDENTITY, ORIGIN, Key, NonNegative, Number, String, Vec3, Whole


class Floor(Model):
    """A level, static plane."""

    key: Key = Field(default="floor", description="What the scenario calls it. No body of the asset may have this key.")
    height: Number = Field(default=0.0, description="Its z, in metres.")
    friction: NonNegative = Field(default=0.2, description="0 or more.")


class Scenario(Model):
    """A test of one asset: what happens to it, and what must then be so. Z is up; metres, seconds and degrees."""

    schema_uri: String | None = Field(
        default=None,
        validation_alias="$schema",
        serialization_alias="$schema",
        description="The path or URL of a JSON Schema, for editors.",
    )
    format: Literal["jolt-assets-scenario"] = Field(description="Marks the file as a scenario.")
    version: Annotated[int, Whole(1, MAX_SCENARIO_VERSION)] = Field(description="The version of the scenario format.")
    name: String | None = Field(default=None, description="A name for people: any text.")
    asset: String = Field(description="The name of the asset's file, which is in the same folder as the scenario.")
    position: Vec3 = Field(default=ORIGIN, description="Where the asset stands in the world, in metres.")
    rotation: Rotation = Field(default=IDENTITY, description=f"Of the asset. {ROTATION}")
    floor: Floor | None = Field(default=None, description="Left out: there is only the asset.")
    duration: Seconds = Field(description=f"How long it runs, in seconds: 0 to {MAX_SCENARIO_SECONDS}.")
    actions: list[Action] = Field(
        default_factory=list,
        max_length=MAX_SCENARIO_ENTRIES,
        description="In any order of time. Those of one step happen in the order written.",
    )
    expectations: list[Expectation] = Field(max_length=MAX_SCENARIO_ENTRIES, description="At least one.")

    def entries(self) -> Iterator[tuple[JsonPath, ActionBase | ExpectationBase]]:
        """Each action and expectation, with its place in the file."""
        yield from ((("actions", index), action) for index, action in enumerate(self.actions))
        yield from ((("expectations", index), expected) for index, expected in enumerate(self.expectations))
