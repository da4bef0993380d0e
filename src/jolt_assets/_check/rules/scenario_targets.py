"""What a scenario names: whether the asset has it, and whether it can do what is asked."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from jolt_assets._base import limits
from jolt_assets._base.rule import ERROR, PROJECT, JsonPath, Problem, Problems, Rules
from jolt_assets._base.wording import did_you_mean, listed, show
from jolt_assets._check.rules.identity import DUPLICATE_KEY
from jolt_assets._check.rules.scenarios import SCENARIO_IMPOSSIBLE
from jolt_assets.models import Button, Control, Document, Joystick, Switch
from jolt_assets.models._bodies import ROOT_KEY
from jolt_assets.models._controls import AngularControl, RotaryControl
from jolt_assets.models._world import DEFAULT_LAYER

if TYPE_CHECKING:
    from jolt_assets._format.scenarios.scenario import Scenario

RULES = Rules("What a scenario names")
SCENARIO_UNKNOWN_KEY = RULES.define(
    "scenario-unknown-key",
    ERROR,
    PROJECT,
    summary="A scenario names a body, control, joint, conveyor or layer that does not exist.",
    explanation="It may have been renamed in the asset. A joint or conveyor that has no key goes by its id.",
    hint="Use a key from the asset.",
)


def check_targets(scenario: Scenario, asset: Document) -> Problems:
    controls = {control.key: control for control in asset.controls}
    joints = {joint.key or joint.id: joint for joint in asset.joints}
    bodies = [*([ROOT_KEY] if asset.shapes else []), *(body.key for body in asset.bodies), *controls]
    for path, key in _added_bodies(scenario):
        if key in bodies:
            message = f"another body or control already has the key {show(key)}"
            yield DUPLICATE_KEY.at(path, message, show(key), "a new key", hint="Give it another `key`.", basis=PROJECT)
        bodies.append(key)
    layers = [DEFAULT_LAYER, *(layer.key for layer in asset.layers)]
    known: dict[str, tuple[str, Collection[str]]] = {
        **dict.fromkeys(("body", "other", "hit"), ("body", bodies)),
        "control": ("control", controls),
        "joint": ("joint", joints),
        "conveyor": ("conveyor", [conveyor.key or conveyor.id for conveyor in asset.conveyors]),
        "layer": ("layer", layers),
    }
    for path, entry in scenario.entries():
        fields = vars(entry)
        for name, (noun, keys) in known.items():
            if fields.get(name) is not None and fields[name] not in keys:
                yield _unknown((*path, name), noun, fields[name], keys)
        for index, key in enumerate(fields.get("layers") or ()):
            if key not in layers:
                yield _unknown((*path, "layers", index), "layer", key, layers)
        if "other" in fields and fields["other"] == fields["body"]:
            yield SCENARIO_IMPOSSIBLE.at((*path, "other"), "a body never collides with itself", show(fields["other"]))
        if control := controls.get(fields.get("control", "")):
            yield from _check_abilities(path, fields, control)
            yield from _check_value(path, fields, control)
        joint = joints.get(fields["joint"]) if entry.type == "run_motor" else None
        if joint and joint.type not in ("hinge", "slider"):
            message = f"only a hinge or slider takes a motor, but {show(fields['joint'])} is a {joint.type}"
            yield SCENARIO_IMPOSSIBLE.at((*path, "joint"), message, f"a {joint.type} joint", "a hinge or slider")


def _added_bodies(scenario: Scenario) -> list[tuple[JsonPath, str]]:
    added: list[tuple[JsonPath, str]] = [(("floor",), scenario.floor.key)] if scenario.floor else []
    return added + [((*path, "key"), vars(one)["key"]) for path, one in scenario.entries() if one.type == "drop"]


def _unknown(path: JsonPath, noun: str, key: str, keys: Collection[str]) -> Problem:
    choices = listed(map(show, dict.fromkeys(keys)))
    hint = did_you_mean(key, keys) + (f"Use {choices}." if keys else f"The asset has no {noun} at all.")
    return SCENARIO_UNKNOWN_KEY.at(path, f"there is no {noun} {show(key)}", show(key), choices or None, hint=hint)


def _check_abilities(path: JsonPath, fields: dict[str, Any], control: Control) -> Problems:
    """Report what a control can't do. That includes events, which with a count of 0 would always pass."""
    listed_detents = len(getattr(control, "detents", ()))
    has_detents = bool(listed_detents or getattr(control, "periodic_detents", None))
    positions = control.positions if isinstance(control, Switch) else 0
    lacks = {
        "turn": not isinstance(control, AngularControl | RotaryControl) and "does not turn about one axis",
        "drive": isinstance(control, RotaryControl) and "has no drive",
        **dict.fromkeys(("pressed", "released"), not isinstance(control, Button) and "is never pressed"),
        **dict.fromkeys(("switched", "switch_position"), not positions and "has no positions"),
        **dict.fromkeys(
            ("detent", "in_detent", "detent_captured", "detent_released"), not has_detents and "has no detents"
        ),
    }
    label = f"the {control.type.replace('_', ' ')} {show(control.key)}"
    for name, value in fields.items():
        if value is not None and (lack := lacks.get(value if name in ("type", "event") else name)):
            yield SCENARIO_IMPOSSIBLE.at((*path, name), f"{label} {lack}", show(value))

    event = fields.get("event", "")
    counts = {"switch_position": positions, "detent": listed_detents}
    counts["index"] = positions if event == "switched" else listed_detents
    for name, count in counts.items():
        if (index := fields.get(name)) is None:
            continue
        if event in ("pressed", "released"):
            yield SCENARIO_IMPOSSIBLE.at((*path, name), f"a {event} event has no `index`", at_name=True)
        elif count and not 0 <= index < count:
            message = f"`{name}` is {index}, but those of {label} are 0 to {count - 1}"
            yield SCENARIO_IMPOSSIBLE.at((*path, name), message, str(index), f"0 to {count - 1}")


def _check_value(path: JsonPath, fields: dict[str, Any], control: Control) -> Problems:
    name = "to" if "to" in fields else "equals"
    if (value := fields.get(name)) is None:
        return
    if isinstance(control, Joystick):
        fits = isinstance(value, tuple) and math.hypot(*value) <= 1 + limits.UNIT_DISC_TOLERANCE
        expected = "[x, y] in the unit disc"
    else:
        least, most = (control.min_angle, control.max_angle) if isinstance(control, RotaryControl) else (0, 1)
        fits = not isinstance(value, tuple)
        expected = "a number of degrees"
        if least is not None and most is not None:
            fits = fits and least <= value <= most
            expected = f"a number from {least:g} to {most:g}"
    if not fits:
        message = f"`{name}` is {show(value)}, but the value of {show(control.key)} is {expected}"
        yield SCENARIO_IMPOSSIBLE.at((*path, name), message, show(value), expected)
