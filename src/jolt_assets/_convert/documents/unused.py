"""Reporting the properties that nothing read, with where each belongs."""

from __future__ import annotations

from jolt_assets._convert.controls.fields import CONTROL_MODELS
from jolt_assets._convert.joints.typed import JOINT_MODELS
from jolt_assets._convert.log import quoted
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.properties import Properties
from jolt_assets._scene.names import PREFIX
from jolt_assets.models import BodyOptions, Conveyor, HingeDrive, Motor, Spring

_CONTROL_FIELDS = [name for model in CONTROL_MODELS.values() for name in model.model_fields]
_COUNTERPARTS = {
    "initial_value": f"A wheel or crank takes {PREFIX}initial_angle, in degrees.",
    "detents": f"A wheel or crank takes {PREFIX}periodic_detents, the notches in a turn.",
    "initial_angle": f"It takes {PREFIX}initial_value, a share of its range.",
    "periodic_detents": f"It takes {PREFIX}detents, a list of positions.",
}
_NEVER_TYPED = {
    **dict.fromkeys(("position", "rotation"), "Move or turn the object instead."),
    **dict.fromkeys(("id", "name"), "It comes from the object's name."),
    "key": "Only an object that becomes a shape, a body, a joint or a control has a key.",
}
_JOINT_FIELDS = [
    *(f"joint_{name}" for model in JOINT_MODELS.values() for name in model.model_fields),
    *(
        f"joint_{group}_{name}"
        for group, model in (("motor", Motor), ("drive", HingeDrive), ("spring", Spring))
        for name in model.model_fields
    ),
    "joint_axis",
]
_OF_A_BELT = [f"conveyor_{name}" for name in Conveyor.model_fields]
_OF_A_BODY = [*BodyOptions.model_fields, "layer_ignores", *_OF_A_BELT]
_PLACED_BY_THE_OBJECT = {
    **dict.fromkeys(("joint_anchor_a", "joint_anchor_b"), f"Move the object, or add one with {PREFIX}end_of."),
    **dict.fromkeys(("joint_axis_a", "joint_axis_b"), f"Turn the object, or set {PREFIX}joint_axis."),
}


def report_unused_properties(parts: list[Part], scene: Properties) -> None:
    scene.report_unused("the scene", dict.fromkeys([*_CONTROL_FIELDS, *_OF_A_BODY], "Put it on an object."))
    for part in filter(lambda part: part.properties, parts):
        hints = dict.fromkeys(_CONTROL_FIELDS, f"It is for a control, which needs a {PREFIX}type.")
        hints |= dict.fromkeys(_OF_A_BODY, "Put it on the object that has the body's other options.")
        hints |= dict.fromkeys(_JOINT_FIELDS, f"It is for a joint, which needs a {PREFIX}joint.")
        role = "an object that is no control"
        if part.properties.peek("conveyor") is False:
            part.properties.take("conveyor")
            hints |= {name: f"{PREFIX}conveyor turns the belt off." for name in hints if name.startswith("conveyor_")}
        if part.control is part:
            if part.properties.failed:
                continue  # what applies to it is not known
            role = "this type of control"
            hints = dict.fromkeys(hints, "") | _COUNTERPARTS
        elif part.control is not None:
            role = "a part of a control"
            hints = dict.fromkeys(hints, f"Put it on {quoted(part.control.label)}.")
        elif "joint" in part.properties:
            if part.properties.failed:
                continue
            role = "this type of joint"
            hints |= dict.fromkeys(_JOINT_FIELDS, "") | _PLACED_BY_THE_OBJECT
            hints["axis"] = f"A joint takes {PREFIX}joint_axis."
        elif part.body is part and part.is_conveyor:
            role = "a belt" if len(part.points()) else "a belt with no collider of its own"
            hints |= dict.fromkeys(_OF_A_BELT, "Put it on the object that has the colliders and their body options.")
        elif part.body is not None and part.body is not part:
            role = f"a part of the body {quoted(part.body.label)}"
            hints |= dict.fromkeys(_OF_A_BELT, f"A belt is a body of its own. Set its {PREFIX}motion to kinematic.")
        part.properties.report_unused(role, hints | _NEVER_TYPED)
