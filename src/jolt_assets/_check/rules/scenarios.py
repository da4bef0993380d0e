"""Scenario files: their format, their times and their limits."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from jolt_assets._base import formats, limits
from jolt_assets._base.limits import MAX_SCENARIO_DROPS, MAX_SCENARIO_STEPS, MAX_SCENARIO_TURNS
from jolt_assets._base.rule import ERROR, PROJECT, JsonPath, Problem, Problems, Rules
from jolt_assets._base.wording import listed, show
from jolt_assets._check.rules.bodies import UNNORMALIZED_QUATERNION
from jolt_assets._check.rules.joints import ZERO_DIRECTION, is_zero
from jolt_assets._format.scenarios.values import step_at
from jolt_assets.models import Document, Settings

if TYPE_CHECKING:
    from jolt_assets._format.scenarios.scenario import Scenario

RULES = Rules("Scenarios")

SCENARIO_FORMAT = RULES.define(
    "scenario-format",
    ERROR,
    PROJECT,
    summary=f"A file named *{formats.SCENARIO_SUFFIX} is not a scenario of a known version.",
    explanation="Its name makes it one. Running only what is understood of it could pass a test that should fail.",
    hint=f'A scenario is an object with "format": "{formats.SCENARIO_FORMAT}" and '
    f'"version": {formats.MAX_SCENARIO_VERSION}. Rename any other file.',
    essential=True,
)
SCENARIO_TIME = RULES.define(
    "scenario-time",
    ERROR,
    PROJECT,
    summary="A time is after the scenario's end, or a span is empty.",
    explanation="The action would never happen, or the expectation never be checked.",
    hint="Times are seconds from the start. Correct this one, or raise `duration`.",
    example=('"at": 2, "until": 0.5', '"at": 2, "until": 2.5'),
)
SCENARIO_TOO_LONG = RULES.define(
    "scenario-too-long",
    ERROR,
    PROJECT,
    summary="A scenario asks for too much work.",
    explanation=f"It may take {MAX_SCENARIO_STEPS:,} steps at the asset's frame rate, and drop {MAX_SCENARIO_DROPS} "
    f"bodies. The spans of its forces and expectations may cover {MAX_SCENARIO_TURNS:,} steps in all.",
    hint="Shorten it, or split it into several files.",
)
SCENARIO_EXPECTS_NOTHING = RULES.define(
    "scenario-expects-nothing",
    ERROR,
    PROJECT,
    summary="A scenario, or one of its expectations, could never fail.",
    explanation="It would pass whatever the asset did. A misspelt field is the usual cause.",
    hint="Say what must be so.",
    example=(
        '{"type": "pose", "at": 1, "body": "crate"}',
        '{"type": "pose", "at": 1, "body": "crate", "up": [0, 0, 1]}',
    ),
)
SCENARIO_IMPOSSIBLE = RULES.define(
    "scenario-impossible",
    ERROR,
    PROJECT,
    summary="A scenario asks for something that can't be done, or can't be so.",
    explanation="For example, it turns a button, pushes a static body, or looks at a body that it has yet to drop. "
    "The run stops at such an action.",
    hint="Correct the scenario, or the asset if that is what changed.",
    essential=True,
)


def check_format(data: Any) -> Problem | None:
    """Return the problem if this is no scenario of a known version. Nothing else is then worth checking."""
    if not isinstance(data, dict):
        return SCENARIO_FORMAT.at(
            (), f"a scenario must be an object, but this is {show(data)}", show(data), "an object"
        )
    for name, wanted in (("format", formats.SCENARIO_FORMAT), ("version", formats.MAX_SCENARIO_VERSION)):
        if name not in data:
            return SCENARIO_FORMAT.at((), f"the scenario is missing `{name}`", "nothing", show(wanted))
        if data[name] != wanted or data[name] is True:
            message = f"`{name}` must be {show(wanted)}, but is {show(data[name])}"
            hint = "Correct it, or upgrade jolt-assets if the file is for a newer one." if name == "version" else ""
            return SCENARIO_FORMAT.at((name,), message, show(data[name]), show(wanted), hint=hint)
    return None


def frame_rate(asset: Document | None) -> float:
    return ((asset and asset.settings) or Settings()).fixed_frame_rate


def check_scenario(scenario: Scenario, asset: Document | None) -> Problems:
    rate = frame_rate(asset)
    yield from _check_directions((), vars(scenario))
    yield from _check_work(scenario, rate)
    if not scenario.expectations:
        yield SCENARIO_EXPECTS_NOTHING.at(("expectations",), "the scenario has no expectation", "0", "at least 1")
    for path, entry in scenario.entries():
        fields = vars(entry)
        yield from _check_times(path, fields, scenario.duration, rate)
        yield from _check_directions(path, fields)
        yield from _check_claims(path, fields, getattr(type(entry), "_claims", ()))


def _check_work(scenario: Scenario, rate: float) -> Problems:
    if (steps := step_at(scenario.duration, rate)) > MAX_SCENARIO_STEPS:
        message = f"{scenario.duration:g} s is {steps:,} steps at the asset's {rate:g} Hz"
        message += f"; the limit is {MAX_SCENARIO_STEPS:,}"
        yield SCENARIO_TOO_LONG.at(("duration",), message, f"{steps:,} steps", f"at most {MAX_SCENARIO_STEPS:,}")
    if (drops := sum(action.type == "drop" for action in scenario.actions)) > MAX_SCENARIO_DROPS:
        message = f"the scenario drops {drops} bodies; the limit is {MAX_SCENARIO_DROPS}"
        yield SCENARIO_TOO_LONG.at(("actions",), message, f"{drops} bodies", f"at most {MAX_SCENARIO_DROPS}")
    spans = [fields for _, entry in scenario.entries() if "at" in (fields := vars(entry)) and fields.get("until")]
    if (turns := sum(max(step_at(span["until"] - span["at"], rate), 0) for span in spans)) > MAX_SCENARIO_TURNS:
        message = f"the spans from `at` to `until` cover {turns:,} steps in all; the limit is {MAX_SCENARIO_TURNS:,}"
        yield SCENARIO_TOO_LONG.at(("expectations",), message, f"{turns:,} steps", f"at most {MAX_SCENARIO_TURNS:,}")


def _check_times(path: JsonPath, fields: dict[str, Any], duration: float, rate: float) -> Problems:
    times = {name: fields[name] for name in ("at", "after", "until") if fields.get(name) is not None}
    late = {name: time for name, time in times.items() if time > duration}
    for name, time in late.items():
        message = f"`{name}` is {time:g} s, but the scenario ends at {duration:g} s"
        yield SCENARIO_TIME.at((*path, name), message, show(time), f"at most {duration:g}")
    first, last = times.get("at", times.get("after", 0)), times.get("until", duration)
    if not late and (last < first or ("after" in times and step_at(last, rate) == step_at(first, rate))):
        message = f"there is no step from {first:g} s to {last:g} s"
        yield SCENARIO_TIME.at((*path, "until") if "until" in times else path, message, show(last), f"above {first:g}")


def _check_directions(path: JsonPath, fields: dict[str, Any]) -> Problems:
    rotation = fields.get("rotation") or ()
    if len(rotation) == 4 and abs((size := math.hypot(*rotation)) - 1) > limits.QUATERNION_TOLERANCE:
        message = f"`rotation` has length {size:.6g}"
        hint = "Give a unit quaternion, or three angles in degrees."
        yield UNNORMALIZED_QUATERNION.at((*path, "rotation"), message, show(rotation), "length 1", hint=hint)
    for name in ("up", "normal"):
        if is_zero(fields.get(name)):
            message = f"`{name}` has no length"
            yield ZERO_DIRECTION.at((*path, name), message, show(fields[name]), "a direction", basis=PROJECT)


def _check_claims(path: JsonPath, fields: dict[str, Any], claims: tuple[str, ...]) -> Problems:
    if claims and all(fields[name] is None for name in claims):
        choices = listed(f"`{name}`" for name in claims)
        message = f"the {fields['type']} expectation has none of {choices}"
        yield SCENARIO_EXPECTS_NOTHING.at(path, message, "nothing", choices, hint=f"Add {choices}.")
    least, most = fields.get("at_least"), fields.get("at_most")
    if least is not None and most is not None:
        pairs = zip(least, most, strict=True) if isinstance(least, tuple) else [(least, most)]
        if any(low > high for low, high in pairs):
            message = f"`at_most` is {show(most)}, which is below `at_least`, {show(least)}"
            yield SCENARIO_IMPOSSIBLE.at((*path, "at_most"), message, show(most), f"at least {show(least)}")
    if fields["type"] == "ray":
        if fields["start"] == fields["end"]:
            yield SCENARIO_IMPOSSIBLE.at((*path, "end"), "the ray ends where it starts", show(fields["end"]))
        for name in ("distance", "normal"):
            if fields["hit"] is None and fields[name] is not None:
                yield SCENARIO_IMPOSSIBLE.at((*path, name), f"a ray that hits nothing has no `{name}`", at_name=True)
