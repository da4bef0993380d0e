"""Making controls, bodies, belts and joints of the selected objects. These only set custom properties."""

from collections.abc import Iterable

from bpy.props import EnumProperty
from bpy.types import Context, Object, Operator
from mathutils import Vector

from ..client.snapshot import metres_per_unit
from ..storage import fits, keys, properties, roles
from ..storage.forms import BELT, BODY, COLLIDER, CONTROLS, JOINTS, Form
from .objects import add_object, select_only

_JOINT_SIZE = 0.25  # of the size of the body that it moves


def _items(forms: Iterable[Form]) -> list[tuple[str, str, str]]:
    return [(form.name, form.label, form.description.removesuffix(".")) for form in forms]


def _choices(form: Form, name: str) -> list[tuple[str, ...]]:
    return [tuple(choice) for field in form.fields if field.name == name for choice in field.choices]


def _subjects(context: Context) -> list[Object]:
    """Return the selected objects, without lights and the like, and without colliders that Auto Collider made."""
    selected = [item for item in properties.selection(context) if item.type not in ("CAMERA", "LIGHT", "LIGHT_PROBE")]
    return [item for item in selected if not (item.parent in selected and fits.is_fitted(item))]


def _plain_subjects(context: Context) -> list[Object]:
    return [
        item for item in _subjects(context) if not (properties.has_any(item, ["type"]) or roles.is_only_joint(item))
    ]


class OnSelection(Operator):
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select an object of this file")
        return bool(properties.selection(context))

    def nothing_to_do(self, needed: str) -> set[str]:
        self.report({"ERROR"}, f"Select {needed}")
        return {"CANCELLED"}


class MakeControl(OnSelection):
    """Make each selected object a control. Its size comes from its mesh, and its direction from its own axes"""

    bl_idname = "jolt_assets.make_control"
    bl_label = "Make Control"

    type: EnumProperty(name="Type", items=_items(CONTROLS.values()))

    def execute(self, context: Context) -> set[str]:
        if not (items := [item for item in _subjects(context) if not properties.has_any(item, ["joint"])]):
            return self.nothing_to_do("the model of the moving part")
        form = CONTROLS[self.type]
        for item in items:
            earlier = roles.control_form(item)
            if earlier is None:
                properties.remove(item, (BODY.names | BELT.names) - form.names)
            elif earlier is not form:
                properties.remove(item, _differing(earlier, form))
            properties.write(item, "type", self.type)
            roles.become(item, form, earlier)
        keys.give_keys(items, context.scene.objects)
        return {"FINISHED"}


def _differing(earlier: Form, form: Form) -> set[str]:
    """Return the properties that two forms share in name, but not in meaning or range."""
    names = {field.name for field in earlier.fields if field not in form.fields}
    return names if earlier.detent == form.detent else {*names, "detents", "drive"}


class MakeCollider(OnSelection):
    """Mark each selected object as a collider. Once any object is marked, those that are not are left out"""

    bl_idname = "jolt_assets.make_collider"
    bl_label = "Make Collider"

    shape: EnumProperty(name="Shape", items=_choices(COLLIDER, "shape"))

    def execute(self, context: Context) -> set[str]:
        for item in _subjects(context):
            if not roles.is_only_joint(item):
                properties.write(item, "shape", self.shape)
        return {"FINISHED"}


class MakeBody(OnSelection):
    """Make each selected object a body. Its own collider and those of its children are its shapes"""

    bl_idname = "jolt_assets.make_body"
    bl_label = "Make Body"

    motion: EnumProperty(name="Motion", items=_choices(BODY, "motion"), default="dynamic")

    def execute(self, context: Context) -> set[str]:
        if not (items := _plain_subjects(context)):
            return self.nothing_to_do("an object that is no control or joint")
        for item in items:
            properties.write(item, "motion", self.motion)
        return {"FINISHED"}


class MakeBelt(OnSelection):
    """Make the top of each selected object carry what lies on it"""

    bl_idname = "jolt_assets.make_belt"
    bl_label = "Make Belt"

    def execute(self, context: Context) -> set[str]:
        if not (items := _plain_subjects(context)):
            return self.nothing_to_do("an object that is no control or joint")
        for item in items:
            if BELT not in roles.forms_of(item):
                roles.become(item, BELT)
        return {"FINISHED"}


class MakeJoint(OnSelection):
    """Join the active object to the other selected one, or to the world. On a joint, change its type"""

    bl_idname = "jolt_assets.make_joint"
    bl_label = "Make Joint"

    type: EnumProperty(name="Type", items=_items(JOINTS.values()), default="hinge")

    def execute(self, context: Context) -> set[str]:
        form = JOINTS[self.type]
        joints = [item for item in _subjects(context) if properties.has_any(item, ["joint"])]
        if not joints:
            bodies = _plain_subjects(context)
            if not 1 <= len(bodies) <= 2:
                return self.nothing_to_do("one body or two, with the one that moves last")
            joints = [_new_joint(context, form, *bodies)]
        for item in joints:
            if (earlier := roles.joint_form(item)) and earlier is not form:
                properties.remove(item, _differing(earlier, form))
            properties.write(item, "joint", self.type)
            roles.become(item, form, earlier)
        keys.give_keys(joints, context.scene.objects)
        return {"FINISHED"}


def _new_joint(context: Context, form: Form, moving: Object, other: Object | None = None) -> Object:
    """Add the empty of a joint, and select it. It is on the moving body's origin, or for a rope at the far end."""
    if not any(_moves(body) for body in filter(None, (moving, other))):
        properties.write(moving, "motion", "dynamic")
    context.view_layer.update()
    size = moving.dimensions.length or 1 / metres_per_unit()
    spans = "joint_length" in form.names
    holder = other if spans else moving
    joint = add_object(f"{moving.name} {form.label}", None, beside=moving)
    joint.empty_display_type, joint.empty_display_size, joint.show_in_front = "ARROWS", _JOINT_SIZE * size, True
    if holder:
        joint.parent, joint.matrix_parent_inverse = holder, holder.matrix_world.inverted_safe()
        joint.location, joint.rotation_euler = (
            holder.matrix_world.translation,
            holder.matrix_world.to_quaternion().to_euler(),
        )
    else:
        joint.location = moving.matrix_world.translation + Vector((0, 0, size))
    properties.write(joint, "joint_body_a", moving)
    if other:
        properties.write(joint, "joint_body_b", other)
    select_only(context, joint)
    return joint


def _moves(body: Object) -> bool:
    motion = properties.read(body, "motion")
    if motion is None:
        return bool(body.rigid_body and body.rigid_body.type == "ACTIVE")
    return properties.as_word(str(motion)) != "static"


CLASSES = (MakeControl, MakeCollider, MakeBody, MakeBelt, MakeJoint)
