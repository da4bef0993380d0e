"""A joint's own fields, from its `jolt_joint_` properties."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from jolt_assets import models
from jolt_assets._convert.controls.motors import GRAVITY, tidy
from jolt_assets._convert.objects.directions import typed_direction
from jolt_assets._convert.objects.properties import Properties
from jolt_assets._convert.objects.typed_values import as_structure
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.names import PREFIX
from jolt_assets.models._base import Model
from jolt_assets.models._joints import HingeDrive, JointBase, SliderDrive

JOINT_MODELS: dict[str, type[JointBase]] = {
    model.model_fields["type"].default: model for model in get_args(get_args(models.Joint)[0])
}
JOINT_SYNONYMS = {"fixed": "weld", "point": "ball", "ball_socket": "ball", "revolute": "hinge", "prismatic": "slider"}
_PLAIN_FIELDS = ("collide", "limits", "friction", "length")
USUAL_AXES = {"hinge": (1.0, 0.0, 0.0), "slider": (0.0, 0.0, 1.0)}
_POWER = ("motor", "drive")
_OPTIONAL = ("limits", "spring", *_POWER)
_USUAL_DRIVE = {"target": 0.0, "frequency": 5.0, "damping": 1.0}
_STRENGTH = 8.0  # of a motor or drive, as a multiple of what gravity takes at worst


@dataclass(frozen=True)
class TypedJoint:
    """What the properties of an object say of its joint, apart from the bodies."""

    type: str
    fields: dict[str, Any]
    axis: Floats
    """Along the object's own axes."""
    switched_off: frozenset[str] = frozenset()
    """The fields whose property is false, which takes away what a constraint or a glTF joint gives."""

    def over(
        self, given: dict[str, Any], masses: Callable[[], Sequence[MassProperties | None]], anchor: Floats
    ) -> dict[str, Any]:
        """Return its fields on top of those that a constraint or a glTF joint gives, and the rest filled in."""
        power = [name for name in _POWER if name in self.fields]
        dropped = self.switched_off.union(name for name in _POWER if power and name not in power)
        fields = {name: value for name, value in given.items() if name not in dropped}
        for name, value in self.fields.items():
            fields[name] = fields.get(name, {}) | value if isinstance(value, dict) else value
        for name in power:
            fields[name] = (_USUAL_DRIVE if name == "drive" else {}) | fields[name]
            if "max_effort" not in fields[name]:
                loads = (body.mass * GRAVITY * self._arm(body, anchor) for body in masses() if body)
                fields[name]["max_effort"] = tidy(_STRENGTH * max(loads, default=1.0))
        return fields

    def _arm(self, body: MassProperties, anchor: Floats) -> float:
        """Return the lever that a body's weight has. Its own size counts, so that a balanced wheel turns too."""
        if self.type != "hinge":
            return 1.0
        return float(np.sqrt(np.sum((body.center - anchor) ** 2) + np.trace(body.inertia) / 2 / body.mass))


def typed_joint(properties: Properties) -> TypedJoint | None:
    """Return the joint of an object with `jolt_joint`, or None if its type is unknown."""
    if (kind := properties.choice("joint", JOINT_MODELS, JOINT_SYNONYMS)) is None:
        return None
    joint = typed_fields(kind, properties)
    if "speed" not in joint.fields.get("motor", ["speed"]) and not properties.failed:
        unit = "radians" if kind == "hinge" else "metres"
        properties.error(f"its motor needs a {PREFIX}joint_motor_speed", f"Add that, in {unit} per second.")
    axis = typed_direction(properties, "joint_axis") if kind in USUAL_AXES else None
    return joint if axis is None else replace(joint, axis=axis)


def typed_fields(kind: str, properties: Properties) -> TypedJoint:
    """Return what an object's properties say of its joint, whose type is known."""
    model = JOINT_MODELS[kind]
    off = frozenset(name for name in _OPTIONAL if properties.peek(f"joint_{name}") is False)
    plain = {
        name: typed
        for name in _PLAIN_FIELDS
        if name in model.model_fields and (typed := properties.take(f"joint_{name}")) is not None and name not in off
    }
    if isinstance(length := as_structure(plain.get("length")), list) and len(length) == 1:  # one number, as text
        (length,) = length
    if type(length) in (int, float):
        plain["length"] = [0 if kind == "rope" else length, length]
    fields = properties.read_group(model, plain, f"{PREFIX}joint_")
    groups: dict[str, type[Model]] = {
        "motor": models.Motor,
        "drive": HingeDrive if kind == "hinge" else SliderDrive,
        "spring": models.Spring,
    }
    for name, group in groups.items():
        if name in model.model_fields and (typed := properties.group(f"joint_{name}", group)) is not None:
            fields[name] = typed
    return TypedJoint(kind, fields, np.array(USUAL_AXES.get(kind, USUAL_AXES["slider"])), off)
