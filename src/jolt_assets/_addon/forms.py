"""The forms of the add-on's panel. Ranges, defaults and tooltips are the models', and a new field shows by itself."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from jolt_assets import models
from jolt_assets._addon import PROTOCOL
from jolt_assets._addon.fields import Entry, choice, model_fields, title
from jolt_assets._base import limits
from jolt_assets._base.lengths import DEFAULT_OPENING, DEFAULT_TOLERANCE
from jolt_assets._convert.controls.fields import CONTROL_MODELS, CONTROL_SYNONYMS, MOTOR_MODELS
from jolt_assets._convert.joints.typed import JOINT_MODELS, JOINT_SYNONYMS, USUAL_AXES
from jolt_assets._convert.objects.marks import FIT_PROPERTY, MEASURED_PROPERTY
from jolt_assets._convert.objects.roles import SHAPE_SYNONYMS, SHAPES
from jolt_assets._convert.objects.spelling import OTHER_SPELLINGS
from jolt_assets._parts.controls import CONTROL_PARTS, Motion, Rotary
from jolt_assets._scene.names import PREFIX
from jolt_assets._version import __version__
from jolt_assets.models._base import Record
from jolt_assets.models._joints import HingeDrive, JointBase, SliderDrive

_BELT_FRICTION = 0.8  # it carries by friction, of which a plain body has little
_AXES = [(sign + name, (sign or "+") + name, "") for name in "XYZ" for sign in ("", "-")]
_SHAPES = {
    "tapered_cylinder": "A cone, or one with its tip cut off, fitted to the mesh",
    "convex": "The mesh as if shrink-wrapped",
    "auto": "A few shapes that follow the mesh, fitted anew in each conversion",
    "decompose": "Hulls that CoACD cuts the mesh into, in each conversion",
    "mesh": "The triangles themselves, for what never moves",
    "heightfield": "Terrain, from an evenly spaced grid",
    "plane": "Endless ground: the object's XY plane",
    "none": "No collider",
}
# Fields that come from an object's name, place and mesh, or that have a section of their own.
_FROM_OBJECT = {*Record.model_fields, "type", "position", "rotation", "shapes"}
_CONTROL_FIRST = ("travel", "min_angle", "max_angle", "positions", "initial_value", "initial_angle", "auto_return")
_BODY_FIRST = ("motion", "mass", "friction", "restitution", "sensor", "layer")
_MOTOR_FIRST = ("value", "x", "y", "count", "speed", "target", "capture_range", "release_range")


def panel_data() -> dict[str, Any]:
    """Return the content of the add-on's `forms.json`."""
    return {
        "version": __version__,
        "protocol": PROTOCOL,
        "prefix": PREFIX,
        "spellings": OTHER_SPELLINGS,
        "limits": {"key_length": limits.MAX_KEY_LENGTH, "detents": limits.MAX_DETENTS},
        "fit_property": FIT_PROPERTY,
        "measured_property": MEASURED_PROPERTY,
        "auto_collider": _auto_collider(),
        "collider": _collider(),
        "body": _body(),
        "belt": _belt(),
        "world": _form("world", models.Settings, [_group("settings", "", _all_of(models.Settings, "settings_"))]),
        "controls": [_control(kind) for kind in CONTROL_MODELS],
        "joints": [_joint(kind) for kind in JOINT_MODELS],
    }


def _form(name: str, model: type[BaseModel], groups: Iterable[Entry], **more: Any) -> Entry:
    shown = [group for group in groups if group["fields"]]
    return {"name": name, "label": title(name), "description": inspect.getdoc(model), "groups": shown, **more}


def _group(name: str, label: str, fields: list[Entry], description: str = "", **more: Any) -> Entry:
    """Return a group. `name` is that of the property that can hold it whole, and one with no `label` is always open."""
    return {"name": name, "label": label, "description": description, "fields": fields, **more}


def _names(model: type[BaseModel], first: Iterable[str] = (), without: Iterable[str] = ()) -> list[str]:
    unwanted = _FROM_OBJECT.union(without)
    return [name for name in dict.fromkeys([*first, *model.model_fields]) if name not in unwanted]


def _all_of(model: type[BaseModel], group: str, **units: str) -> list[Entry]:
    return model_fields(model, _names(model, _MOTOR_FIRST), group, **units)


def _optional(name: str, label: str, model: type[BaseModel], value: float, **units: str) -> Entry:
    """Return the group of a model's fields that a checkbox adds, by giving the first of them a value."""
    fields = _all_of(model, f"{name}_", **units)
    first = fields[0]["name"]
    return _group(name, label, fields, inspect.getdoc(model) or "", starter={first: value}, shorthand=first)


def _axis(name: str, label: str, description: str, default: Iterable[float] | None) -> Entry:
    named = next((f"{'-' * (part < 0)}{axis}" for axis, part in zip("XYZ", default or (), strict=False) if part), None)
    return choice(name, label, description, {}, default=named) | {"choices": _AXES}


def _pointer(name: str, label: str, description: str) -> Entry:
    return {"name": name, "label": label, "description": description, "type": "object"}


def _auto_collider() -> list[Entry]:
    def share(name: str, description: str, default: str) -> Entry:
        entry = {"name": name, "label": f"{title(name)} (%)", "description": f"{description}, as a share of its size."}
        return entry | {
            "type": "number",
            "default": float(default.removesuffix("%")),
            "least": 0.1,
            "most": 100,
            "is_coarse": True,
        }

    most = limits.MAX_SHAPES_PER_BODY
    count = {"name": "max_shapes", "label": "Max Shapes", "description": "The most shapes for one model."}
    return [
        share("tolerance", "How far the collider may be from the model", DEFAULT_TOLERANCE),
        share("opening", "The radius of a ball for which gaps in the model stay open", DEFAULT_OPENING),
        count | {"type": "whole", "default": most, "least": 1, "most": most},
    ]


def _collider() -> Entry:
    description = "What the object collides as. Once any object is marked, those that are not are left out."
    shapes = {shape: _SHAPES.get(shape, f"A {shape.replace('_', ' ')}, fitted to the mesh") for shape in SHAPES}
    groups = [_group("", "", [choice("shape", "Shape", description, shapes, synonyms=SHAPE_SYNONYMS)])]
    return {"name": "collider", "label": "Collider", "description": description, "groups": groups}


def _body() -> Entry:
    model = models.BodyOptions
    (ignores,) = model_fields(models.Layer, ["ignores"], "layer_")
    main = [*model_fields(model, _BODY_FIRST), ignores | {"label": "Layer Ignores"}]
    rest = model_fields(model, _names(model, without=(*_BODY_FIRST, "impact_sensor")))
    groups = [
        _group("", "", main),
        _group("", "More", [*model_fields(models.Body, ["key"]), *rest]),
        _optional("impact_sensor", "Impact Sensor", models.ImpactSensor, 0.0),
    ]
    return _form("body", model, groups)


def _belt() -> Entry:
    model = models.Conveyor
    way = _axis("conveyor_direction", "Direction", "The axis that it runs along. Not set: its longer side.", None)
    speed, *rest = model_fields(model, _names(model, ["speed"], ("body", "direction")), "conveyor_", speed="m/s")
    fields = [speed, way, *rest, *model_fields(model, ["key"], "conveyor_")]
    group = _group("conveyor", "", fields, shorthand=speed["name"])
    return _form("belt", model, [group], starter={speed["name"]: 1.0, "friction": _BELT_FRICTION})


def _control(kind: str) -> Entry:
    model, part = CONTROL_MODELS[kind], CONTROL_PARTS[kind]
    is_rotary = issubclass(part, Rotary)
    limits_ = ("min_angle", "max_angle") if is_rotary else ()
    apart = (*part.dimensions, *limits_, "drive", "detents", "periodic_detents", "parent_body", "parent_control")
    verb = {Motion.SLIDES: "moves along", Motion.TURNS: "turns about", Motion.TILTS: "tilts away from"}[part.motion]
    usual = [part.direction * (axis == part.axis) for axis in range(3)]
    effort = "N" if part.motion is Motion.SLIDES else "N·m"
    main = [
        *model_fields(model, ["key"]),
        _axis("axis", "Axis", f"The object's own axis that it {verb}.", usual),
        *model_fields(model, _names(model, (*_CONTROL_FIRST, "target"), apart), resistance=effort),
    ]
    mounts = [
        _pointer("parent_body", "Body", "The body that it is mounted on. Not set: the object's parent."),
        _pointer("parent_control", "Control", "The control that it rides on. Not set: the object's parent."),
    ]
    drive, detent = MOTOR_MODELS[part.motion]
    if is_rotary:
        stops = {"min_angle": -360.0, "max_angle": 360.0}
        motors = [
            _group("limits", "Limits", model_fields(model, stops), "Whether it stops at two angles.", starter=stops),
            _optional("periodic_detents", "Periodic Detents", models.PeriodicDetents, 12),
        ]
    else:
        motors = [_group("drive", "Drive", _all_of(drive, "drive_"))]
    size = _group("", "Size", model_fields(model, part.dimensions))
    groups = [_group("", "", main), *motors, size, _group("", "Mounted On", mounts)]
    detent_fields = [] if is_rotary else _all_of(detent, "")
    return _form(kind, model, groups, detent=detent_fields, synonyms=_meaning(kind, CONTROL_SYNONYMS))


def _joint(kind: str) -> Entry:
    model = JOINT_MODELS[kind]
    place, speed, effort = ("°", "rad/s", "N·m") if kind == "hinge" else ("m", "m/s", "N")
    main = [
        *model_fields(model, ["key"]),
        _pointer("joint_body_a", "Body A", "The body that moves."),
        _pointer("joint_body_b", "Body B", "The body that it is held to. Not set: the world."),
    ]
    if kind in USUAL_AXES:
        main.append(_axis("joint_axis", "Axis", "The empty's own axis that it moves on.", USUAL_AXES[kind]))
    ranges = {"limits": [-90.0, 90.0] if kind == "hinge" else [-0.5, 0.5], "length": [0.0, 1.0]}
    apart = (*set(JointBase.model_fields) - {"collide"}, *ranges, "motor", "drive", "spring")
    groups = [_group("", "", main + model_fields(model, _names(model, without=apart), "joint_", friction=effort))]
    for name, usual in ranges.items():
        for field in model_fields(model, [name], "joint_", limits=place):
            field["label"] = f"From, To ({place})"
            groups.append(
                _group(field["name"], title(name), [field], field["description"], starter={field["name"]: usual})
            )
    if "motor" in model.model_fields:
        drive = HingeDrive if kind == "hinge" else SliderDrive
        groups += [
            _optional("joint_motor", "Motor", models.Motor, 1.0, speed=speed, max_effort=effort)
            | {"excludes": "joint_drive"},
            _optional("joint_drive", "Drive", drive, 0.0, target=place, max_effort=effort)
            | {"excludes": "joint_motor"},
        ]
    if "spring" in model.model_fields:
        groups.append(_optional("joint_spring", "Spring", models.Spring, 2.0))
    starter = groups[-1]["starter"] if kind == "spring" else None
    return _form(kind, model, groups, starter=starter, synonyms=_meaning(kind, JOINT_SYNONYMS))


def _meaning(kind: str, synonyms: dict[str, str]) -> list[str]:
    return [word for word, meant in synonyms.items() if meant == kind]
