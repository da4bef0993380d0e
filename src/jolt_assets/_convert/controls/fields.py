"""The fields of a control, from an object with `jolt_type`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from jolt_assets import models
from jolt_assets._base import limits
from jolt_assets._base.float32 import float32
from jolt_assets._base.wording import listed, show
from jolt_assets._convert.controls.motors import Mechanics, default_mass
from jolt_assets._convert.controls.pose import CONTROL_POSE, measure_control
from jolt_assets._convert.log import Log
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.properties import Properties
from jolt_assets._convert.objects.roles import SHAPES
from jolt_assets._convert.objects.typed_values import as_structure, as_word
from jolt_assets._convert.placement import pose_fields, rounded
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._geometry.vectors import Floats
from jolt_assets._parts.controls import CONTROL_PARTS, ControlPart, Disc, Motion, Rotary, Sliding
from jolt_assets._scene.names import PREFIX
from jolt_assets.models._base import Model
from jolt_assets.models._controls import ControlBase
from jolt_assets.models._values import IDENTITY, ORIGIN

CONTROL_MODELS: dict[str, type[ControlBase]] = {
    model.model_fields["type"].default: model for model in get_args(get_args(models.Control)[0])
}
CONTROL_SYNONYMS = {"pullhandle": "pull_handle"}
_NOT_PLAIN = (
    *("id", "key", "name", "type", "position", "rotation", "drive", "detents", "periodic_detents"),
    *("parent_body", "parent_control", "shapes", "extras"),
)
MOTOR_MODELS: dict[Motion, tuple[type[Model], type[Model]]] = {
    Motion.SLIDES: (models.LinearDrive, models.LinearDetent),
    Motion.TURNS: (models.AngularDrive, models.AngularDetent),
    Motion.TILTS: (models.AngularDrive, models.JoystickDetent),
}
_EVEN_SWITCH_ANGLES = (0.0, 60.0)  # with no middle position, the modelled pose is the first
_JOYSTICK_TILT = 25.0
_LEAST_TRAVEL = 0.005
_DEFAULT_NOTCHES = 12


@dataclass(frozen=True)
class Control:
    """A control whose `fields` may still lack its motors, which depend on what rides on it."""

    fields: dict[str, Any]
    frame: Frame
    solid: MassProperties | None
    """The mass properties of its own shapes, in its frame, if it has any."""
    typed_motors: tuple[dict[str, Any], list[dict[str, Any]], dict[str, Any] | None]

    @property
    def moving(self) -> ControlPart:
        return CONTROL_PARTS[self.fields["type"]](self.fields)

    @property
    def center(self) -> Floats:
        """About where its centre of mass is, in the asset's frame."""
        return self.frame.place(self.solid.center if self.solid else self.moving.primitives[0].position)


def read_control(part: Part, solid: MassProperties | None, mirror_x: bool, log: Log) -> Control | None:
    """Return an object's control, or None if it has an error. `solid` is that of its shapes, in the asset's frame."""
    properties = part.properties
    kind = _kind(properties)
    if kind is None:
        return None
    model = CONTROL_MODELS[kind]
    typed = properties.fields(model, (name for name in model.model_fields if name not in _NOT_PLAIN))
    frame, measured = measure_control(part, kind, mirror_x, log)
    pose = {"position": list(ORIGIN), "rotation": list(IDENTITY)} | pose_fields(frame)
    fields = {"type": kind, **pose, **_dimensions(kind, measured, properties), **typed}
    _complete_range(kind, fields, properties)
    motors = _typed_motors(kind, model, properties)
    if properties.failed:
        return None

    moving = CONTROL_PARTS[kind](fields)
    if isinstance(moving, Sliding):
        length = fields["size"][moving.axis]
        fields.setdefault("travel", max(round(moving.usual_travel * length, 4), _LEAST_TRAVEL))
    inward = frame.inverse()
    solid = solid and solid.placed(inward.position, inward.quaternion())
    fields.setdefault("mass", default_mass(moving, solid))
    _complete_pose(kind, fields, part, log)
    return Control(fields, frame, solid, motors)


def complete_motors(control: Control, riders: Sequence[Control]) -> None:
    """Fill in a control's drive, detents and friction. `riders` are all the controls that it carries."""
    fields = control.fields
    model = CONTROL_MODELS[fields["type"]]
    drive, detents, periodic = control.typed_motors
    carried = [(rider.fields["mass"], control.frame.inverse().place(rider.center)) for rider in riders]
    mechanics = Mechanics.of(control.moving, fields["mass"], control.solid, carried)
    if "drive" in model.model_fields:
        # Auto-return would override detents, so they turn it off unless it is asked for.
        fields.setdefault("auto_return", model.model_fields["auto_return"].default and not detents)
        fields["drive"] = mechanics.drive(fields.get("released_threshold", math.inf) / 2 or math.inf) | drive
        fields["detents"] = _complete_detents(detents, mechanics)
    elif periodic is not None:
        fields["periodic_detents"] = mechanics.periodic_detents({"count": _DEFAULT_NOTCHES} | periodic)
    always_driven = fields.get("auto_return") or "positions" in fields
    fields.setdefault("resistance", 0.0 if always_driven else mechanics.friction())


def _kind(properties: Properties) -> str | None:
    word = as_word(str(properties.take("type")))
    hint = ""
    if word in SHAPES or word in ("static", "kinematic", "dynamic"):
        hint = f"{PREFIX}type makes a control. Did you mean {PREFIX}{'shape' if word in SHAPES else 'motion'}?"
    return properties.choice("type", CONTROL_MODELS, CONTROL_SYNONYMS, hint)


def _dimensions(kind: str, measured: dict[str, Any], properties: Properties) -> dict[str, Any]:
    wanted = [name for name in CONTROL_PARTS[kind].dimensions if name not in properties]
    if missing := [PREFIX + name for name in wanted if np.min(measured.get(name, 0.0)) < limits.WELD_DISTANCE]:
        cause = "its mesh is flat" if measured else "it has no mesh"
        properties.error(f"{cause}, so it needs {listed(missing, 'and')}", "Add that, or give it a solid mesh.")
        return {}
    return {name: rounded(measured[name]).tolist() for name in wanted}


def _complete_range(kind: str, fields: dict[str, Any], properties: Properties) -> None:
    """Fill in the limits and thresholds that were left out, and put swapped ones in order."""
    form = CONTROL_PARTS[kind]
    if form.motion is Motion.TILTS:
        fields.setdefault("max_angle", _JOYSTICK_TILT)
    elif kind == "button":
        _complete_thresholds(fields)
        _put_in_order(fields, "released_threshold", "pressed_threshold", properties)
    elif form.usual_angles:
        _complete_angles(kind, form.usual_angles, fields)
    elif issubclass(form, Rotary) and ("min_angle" in properties) != ("max_angle" in properties):
        properties.error(f"a {kind} needs both {PREFIX}min_angle and {PREFIX}max_angle, or neither")
    if "min_angle" in fields and "max_angle" in fields:
        _put_in_order(fields, "min_angle", "max_angle", properties)


def _complete_thresholds(fields: dict[str, Any]) -> None:
    """Fill in a button's thresholds with the usual ones, moved if a typed one is in the way."""
    pressed, released = (models.Button.model_fields[f"{end}_threshold"].default for end in ("pressed", "released"))
    typed_released = fields.get("released_threshold", released)
    fields.setdefault("pressed_threshold", pressed if typed_released < pressed else (1 + typed_released) / 2)
    in_proportion = round(fields["pressed_threshold"] * released / pressed, 6)
    fields.setdefault("released_threshold", min(released, in_proportion))


def _complete_angles(kind: str, usual: tuple[float, float], fields: dict[str, Any]) -> None:
    """Fill in the usual limits. If a typed one is in the way, keep the usual span beside it."""
    is_even_switch = kind == "switch" and fields.setdefault("positions", limits.MIN_SWITCH_POSITIONS) % 2 == 0
    low, high = _EVEN_SWITCH_ANGLES if is_even_switch else usual
    span = high - low
    most = math.inf if issubclass(CONTROL_PARTS[kind], Disc) else 180.0
    if fields.get("max_angle", high) <= low:
        low = max(fields["max_angle"] - span, -most)
    elif fields.get("min_angle", low) >= high:
        high = min(fields["min_angle"] + span, most)
    fields.setdefault("min_angle", low)
    fields.setdefault("max_angle", high)


def _put_in_order(fields: dict[str, Any], lower: str, upper: str, properties: Properties) -> None:
    low, high = fields[lower], fields[upper]
    if float32(low) == float32(high):
        properties.error(f"{PREFIX}{lower} and {PREFIX}{upper} are both {show(low)}, but must differ")
    elif low > high:
        fields[lower] = high
        fields[upper] = low
        properties.repaired(f"{PREFIX}{lower} is {show(low)}, above {PREFIX}{upper}, {show(high)}; swapped them")


def _complete_pose(kind: str, fields: dict[str, Any], part: Part, log: Log) -> None:
    """Make the modelled pose the start and the target. It is angle 0, mid-travel of a slider, or else value 0."""
    low, high = fields.get("min_angle"), fields.get("max_angle")
    modelled: Any = CONTROL_PARTS[kind].modelled_value
    if low is not None and high is not None:
        modelled = round(min(max(-low / (high - low), 0.0), 1.0), 7) + 0.0
        is_meant = part.is_exported or "initial_value" in fields or "initial_angle" in fields
        if not (low <= 0 <= high or is_meant):
            message = f"it is modelled at 0°, outside its limits of {low:g}° to {high:g}°; it starts at the nearer one"
            log.report(CONTROL_POSE, part.label, message, "Measure the limits from the modelled pose.")
    if not issubclass(CONTROL_PARTS[kind], Rotary):
        fields.setdefault("initial_value", modelled)
        fields.setdefault("target", modelled)


def _typed_motors(
    kind: str, model: type[ControlBase], properties: Properties
) -> tuple[dict[str, Any], list[dict[str, Any]], dict[str, Any] | None]:
    """Return what the artist gave of the drive, the detents and the periodic detents."""
    if "drive" not in model.model_fields:
        return {}, [], properties.group("periodic_detents", models.PeriodicDetents)
    drive_model, detent = MOTOR_MODELS[CONTROL_PARTS[kind].motion]
    drive = properties.group("drive", drive_model)
    return drive or {}, _typed_detents(detent, properties), None


def _typed_detents(model: type[Model], properties: Properties) -> list[dict[str, Any]]:
    typed = properties.take("detents")
    entries = as_structure(typed)
    if "detents" not in properties or entries == "":
        return []
    place = ("value",) if "value" in model.model_fields else ("x", "y")
    if not isinstance(entries, list):
        entries = [entries]
    if len(place) == 2 and not any(isinstance(entry, list | dict) for entry in entries):  # Blender's arrays are flat
        entries = [entries[start : start + 2] for start in range(0, len(entries), 2)]
    if len(entries) > limits.MAX_DETENTS:
        properties.error(f"{PREFIX}detents has {len(entries):,} positions, and the limit is {limits.MAX_DETENTS}")
        return []
    detents = []
    for index, entry in enumerate(entries):
        if not isinstance(entry, dict):
            numbers = entry if isinstance(entry, list) else [entry]
            entry = dict(zip(place, numbers, strict=True)) if len(numbers) == len(place) else {}
        if not all(name in entry for name in place):
            properties.error(f"{PREFIX}detents[{index}] needs a position: {listed(place, 'and')}")
        detents.append(properties.read_group(model, entry, f"{PREFIX}detents[{index}] "))
    return detents


def _complete_detents(detents: list[dict[str, Any]], mechanics: Mechanics) -> list[dict[str, Any]]:
    places = [[detent[name] for name in ("value", "x", "y") if name in detent] for detent in detents]
    gaps = (min(filter(None, (math.dist(place, other) for other in places)), default=1.0) for place in places)
    return [mechanics.detent(max(gap, 1e-6), detent) for gap, detent in zip(gaps, detents, strict=True)]
