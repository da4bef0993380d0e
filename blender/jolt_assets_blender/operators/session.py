"""What the add-on keeps only while Blender runs, as `window_manager.jolt_assets`."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, Object, PropertyGroup

from ..overlay import survey
from ..storage.declaring import declared
from ..storage.forms import AUTO_COLLIDER
from .objects import select_only


class Finding(PropertyGroup):
    """One finding of the last check or export. Its `name` is the message too, for the list's search."""

    code: StringProperty()
    severity: StringProperty()
    message: StringProperty()
    hint: StringProperty()
    object: StringProperty(description="The name of the object that it is about, if any")
    fix: StringProperty(description="The changes that mended it in a trial, as JSON; empty if there are none")
    is_fixed: BoolProperty()


def _select_finding(session: Any, context: Context) -> None:
    if (finding := session.finding) and (item := _in_view_layer(context, finding.object)):
        select_only(context, item)


def _in_view_layer(context: Context, label: str) -> Object | None:
    """Return the object of a label, or else the collection instance that it is in."""
    objects = context.view_layer.objects
    holders = (item for item in objects if item.instance_collection and label in item.instance_collection.all_objects)
    return objects.get(label) or objects.get(label.partition("/")[0]) or next(holders, None)


def _preview() -> list[float]:
    item = bpy.context.view_layer.objects.active
    motion = item and survey.sight_of(item).motion
    return [*(survey.latest.previews.get(item.name, motion["rest"]) if motion else ()), 0.0, 0.0]


def _set_preview(shares: Sequence[float]) -> None:
    """Preview the active control, and those selected with it that have as many sliders."""
    objects = bpy.context.view_layer.objects
    for item in filter(None, (objects.active, *objects.selected)):
        if (motion := survey.sight_of(item).motion) and len(motion["rest"]) == len(shares):
            survey.latest.previews[item.name] = list(shares)
    survey.redraw()


def _redraw(session: Any, context: Context) -> None:
    survey.redraw()


class Session(PropertyGroup):
    findings: CollectionProperty(type=Finding)
    active_finding: IntProperty(name="Finding", description="Select its object", update=_select_finding)
    verdict: StringProperty(description="What the last check or export came to")
    unmarked: StringProperty(description="The meshes that it left out for want of a Shape, in words")
    exported_to: StringProperty(description="The file that Export offers")

    show_overlay: BoolProperty(
        name="Overlays", description="Draw what the scene converts to", default=True, update=_redraw
    )
    show_colliders: BoolProperty(
        name="Colliders", description="Draw colliders and moving parts", default=True, update=_redraw
    )
    show_guides: BoolProperty(
        name="Motion", description="Draw travel, detents, joints and belts", default=True, update=_redraw
    )
    only_selected: BoolProperty(
        name="Only Selected", description="Draw only the selected objects and their children", update=_redraw
    )
    preview: FloatProperty(
        name="Preview",
        description="Move the control's overlay from one end of its travel to the other. The model stays as it is",
        min=0,
        max=1,
        subtype="FACTOR",
        get=lambda _: _preview()[0],
        set=lambda _, share: _set_preview([share]),
    )
    preview_tilt: FloatVectorProperty(
        name="Preview",
        description="Tilt the joystick's overlay. The model stays as it is",
        size=2,
        min=-1,
        max=1,
        subtype="XYZ",
        get=lambda _: _preview()[:2],
        set=lambda _, shares: _set_preview(shares),
    )

    detent: IntProperty(name="Detent", description="The detent whose settings show, counted from 0", min=0)
    tolerance: declared(AUTO_COLLIDER["tolerance"], default=AUTO_COLLIDER["tolerance"].default)
    opening: declared(AUTO_COLLIDER["opening"], default=AUTO_COLLIDER["opening"].default)
    max_shapes: declared(AUTO_COLLIDER["max_shapes"], default=AUTO_COLLIDER["max_shapes"].default)

    @property
    def finding(self) -> Any:
        """The active finding, or None."""
        return self.findings[self.active_finding] if 0 <= self.active_finding < len(self.findings) else None


def register() -> None:
    bpy.utils.register_class(Finding)
    bpy.utils.register_class(Session)
    bpy.types.WindowManager.jolt_assets = PointerProperty(type=Session)
    bpy.app.handlers.load_post.append(_forget)
    bpy.app.handlers.undo_post.append(_offer_fixes_again)


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_forget)
    bpy.app.handlers.undo_post.remove(_offer_fixes_again)
    bpy.context.window_manager.property_unset("jolt_assets")
    del bpy.types.WindowManager.jolt_assets
    bpy.utils.unregister_class(Session)
    bpy.utils.unregister_class(Finding)


@bpy.app.handlers.persistent
def _forget(*_: Any) -> None:
    session = bpy.context.window_manager.jolt_assets
    session.findings.clear()
    session.verdict = session.unmarked = session.exported_to = ""


@bpy.app.handlers.persistent
def _offer_fixes_again(*_: Any) -> None:
    for finding in bpy.context.window_manager.jolt_assets.findings:
        finding.is_fixed = False
