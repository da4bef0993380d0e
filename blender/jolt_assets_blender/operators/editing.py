"""The panel's small buttons: removing properties, and editing detents and extras."""

from typing import Any

from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Object, Operator

from ..overlay import survey
from ..storage import detents, properties, roles, values
from ..storage.forms import BELT, BODY, CONTROLS, JOINTS, LIMITS, PREFIX, Form
from .authoring import OnSelection

_FORMS = {"control": [*CONTROLS.values()], "joint": [*JOINTS.values()], "body": [BODY], "belt": [BELT]}
_MARKS = {"control": "type", "joint": "joint", "belt": "conveyor"}
"""The first word of the properties that make an object such a thing, whether or not a field shows them."""
_LONGEST_NAME = 63  # bytes, of a custom property


class Clear(OnSelection):
    """Take this away from the selected objects"""

    bl_idname = "jolt_assets.clear"
    bl_label = "Remove"
    bl_options = {"UNDO"}

    what: EnumProperty(items=[(name, name.title(), "") for name in _FORMS])

    def execute(self, context: Context) -> set[str]:
        for item in properties.selection(context):
            forms = roles.forms_of(item)
            for form in filter(_FORMS[self.what].__contains__, forms):
                shared = set().union(*(other.names for other in forms if other is not form))
                marks = (name for name in properties.places(item) if name.partition("_")[0] == _MARKS.get(self.what))
                properties.remove(item, {*form.names - shared, *marks})
        return {"FINISHED"}


class Unset(Operator):
    """Remove this property, so that it takes its default"""

    bl_idname = "jolt_assets.unset"
    bl_label = "Remove Property"
    bl_options = {"UNDO", "INTERNAL"}

    name: StringProperty(description="The property, without its prefix")
    owner: EnumProperty(items=[("OBJECTS", "Selected Objects", ""), ("SCENE", "Scene", "")], options={"SKIP_SAVE"})

    def execute(self, context: Context) -> set[str]:
        for item in [context.scene] if self.owner == "SCENE" else roles.alike(context, context.object):
            for group in (group for form in roles.forms_of(item) for group in form.groups):
                if any(field.name == self.name for field in group.fields):
                    roles.take_apart(item, group)
            properties.remove(item, [self.name])
        return {"FINISHED"}


class EditDetents(OnSelection):
    bl_idname = "jolt_assets.edit_detents"
    bl_label = "Edit Detents"
    bl_options = {"UNDO"}

    action: EnumProperty(
        items=[
            ("ADD", "Add Detent", "Add a notch that the control clicks into"),
            ("REMOVE", "Remove Detent", "Remove the highlighted detent"),
            ("SPREAD", "Even Detents", "Replace the detents with evenly spaced ones"),
            ("UNSET", "Remove Setting", "Leave this setting of the detent to its default"),
        ],
        options={"HIDDEN"},
    )
    setting: StringProperty(options={"HIDDEN"})
    count: IntProperty(name="Detents", default=3, min=2, max=LIMITS["detents"])

    @classmethod
    def description(cls, context: Context, chosen: Any) -> str:
        return str(chosen.bl_rna.properties["action"].enum_items[chosen.action].description)

    def invoke(self, context: Context, event: Event) -> set[str]:
        if self.action == "SPREAD":
            return set(context.window_manager.invoke_props_dialog(self, title="Evenly Spaced Detents"))
        return self.execute(context)

    def execute(self, context: Context) -> set[str]:
        session = context.window_manager.jolt_assets
        for item in reversed(roles.alike(context, context.object)):
            if (form := roles.control_form(item)) and form.detent:
                edited, index = self._edited(item, form, session.detent)
                detents.write(item, form, edited)
                if item == context.object:
                    session.detent = index
        return {"FINISHED"}

    def _edited(self, item: Object, form: Form, index: int) -> tuple[list[detents.Detent], int]:
        """Return an object's new detents, and the one to highlight."""
        present = detents.read(item, form)
        index = min(index, len(present) - 1)
        if self.action == "REMOVE":
            return present[:index] + present[index + 1 :], max(index - 1, 0)
        if self.action == "UNSET":
            for detent in present[index : index + 1]:
                detent.pop(self.setting, None)
            return present, max(index, 0)
        if self.action == "SPREAD" and len(detents.place_names(form)) == 1:
            return [{"value": values.as_typed(step / (self.count - 1))} for step in range(self.count)], 0
        return [*present, detents.free_place(form, present)][: LIMITS["detents"]], len(present)


class ShowDetent(Operator):
    """Show this detent's settings"""

    bl_idname = "jolt_assets.show_detent"
    bl_label = "Show Detent"
    bl_options = {"INTERNAL"}

    index: IntProperty()

    def execute(self, context: Context) -> set[str]:
        context.window_manager.jolt_assets.detent = self.index
        return {"FINISHED"}


class EndPreview(Operator):
    """Put the overlays of all controls back where they start"""

    bl_idname = "jolt_assets.end_preview"
    bl_label = "End Preview"
    bl_options = {"INTERNAL"}

    def execute(self, context: Context) -> set[str]:
        survey.latest.previews.clear()
        survey.redraw()
        return {"FINISHED"}


class AddExtra(OnSelection):
    """Give the selected objects a piece of the game's own data, such as the name of a surface"""

    bl_idname = "jolt_assets.add_extra"
    bl_label = "Add Extra"
    bl_options = {"UNDO"}

    name: StringProperty(name="Name", default="surface")
    value: StringProperty(name="Value", description="Text, a number, true or false")

    def invoke(self, context: Context, event: Event) -> set[str]:
        return set(context.window_manager.invoke_props_dialog(self))

    def execute(self, context: Context) -> set[str]:
        name = f"extras_{self.name.strip()}"
        if not self.name.strip() or len((PREFIX + name).encode()) > _LONGEST_NAME:
            self.report({"ERROR"}, "Give it a name, of up to 50 letters")
            return {"CANCELLED"}
        value = values.as_structure(self.value)
        is_plain = isinstance(value, int | float) and abs(value) < 2**31  # which NaN is not
        for item in properties.selection(context):
            properties.write(item, name, value if is_plain else self.value)
        return {"FINISHED"}


CLASSES = (Clear, Unset, EditDetents, ShowDetent, EndPreview, AddExtra)
