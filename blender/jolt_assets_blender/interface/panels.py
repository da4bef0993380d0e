"""The panels of the sidebar's Jolt tab."""

import json
from typing import Any

from bpy.types import Context, Object, Panel, UILayout, UIList

from ..client import command, preferences
from ..operators.request import named, under_way
from ..overlay import drawing, survey
from ..storage import fits, properties, roles
from ..storage.forms import AUTO_COLLIDER, BELT, BODY, COLLIDER, FIT_PROPERTY, MEASURED_PROPERTY, PREFIX, WORLD, Form
from .widgets import ICONS, draw_form, draw_raw, labelled, paragraph

_EXTRAS = "extras_"
_MOST_PROBLEMS = 3


class JoltPanel(Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Jolt"


class Findings(UIList):
    bl_idname = "JOLT_ASSETS_UL_findings"

    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: int, owner: Any, name: str
    ) -> None:
        mark = "CHECKMARK" if item.is_fixed else ICONS[item.severity]
        what = item.code.replace("-", " ")
        layout.label(text=f"{item.object}: {what}" if item.object else what, icon=mark, translate=False)


class AssetPanel(JoltPanel):
    bl_idname = "JOLT_ASSETS_PT_asset"
    bl_label = "Asset"

    def draw(self, context: Context) -> None:
        layout = self.layout
        session = context.window_manager.jolt_assets
        _draw_status(layout, context)
        column = layout.column(align=True)
        row = column.row(align=True)
        row.scale_y = 1.3
        if activity := under_way():
            row.label(text=f"{activity}…", icon="SORTTIME")
            row.operator("jolt_assets.cancel", icon="X")
        else:
            row.operator("jolt_assets.check", icon="CHECKMARK")
            row.operator("jolt_assets.report", icon="URL")
        row = column.row(align=True)
        row.operator("jolt_assets.export", text="Export", icon="EXPORT")
        row.operator("jolt_assets.import_asset", text="Import", icon="IMPORT")
        if session.verdict:
            since = ", but the scene has changed since" if survey.is_edited_since_check() else ""
            paragraph(layout, context, session.verdict + since)
        if session.unmarked:
            paragraph(layout, context, f"Left out for having no Shape: {session.unmarked}", "INFO")
        if session.findings:
            rows = min(len(session.findings), 4)
            layout.template_list(Findings.bl_idname, "", session, "findings", session, "active_finding", rows=rows)
        if finding := session.finding:
            _draw_finding(layout.box(), context, finding)


def _draw_status(layout: UILayout, context: Context) -> None:
    survey.keep_fresh()
    if command.status.obstacle:
        box = layout.box()
        paragraph(box, context, command.status.obstacle, "ERROR")
        if chosen := preferences.current():
            box.prop(chosen, "command", text="", placeholder="jolt-assets, on PATH")
        box.operator("jolt_assets.refresh", text="Try Again", icon="FILE_REFRESH")
    elif command.status.remark:
        paragraph(layout.box(), context, command.status.remark, "INFO")


def _draw_finding(layout: UILayout, context: Context, finding: Any) -> None:
    paragraph(layout, context, finding.message)
    if finding.hint:
        paragraph(layout, context, finding.hint, "LIGHT")
    if finding.fix:
        for change in json.loads(finding.fix):
            paragraph(layout, context, change["shown"], "FORWARD")
        layout.operator("jolt_assets.apply_fix", icon="MODIFIER")


class OverlayPanel(JoltPanel):
    bl_idname = "JOLT_ASSETS_PT_overlay"
    bl_label = "Overlays"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header(self, context: Context) -> None:
        self.layout.prop(context.window_manager.jolt_assets, "show_overlay", text="")

    def draw_header_preset(self, context: Context) -> None:
        latest = survey.latest
        if latest.job:
            self.layout.label(text="Updating…")
        else:
            is_left = latest.is_stale and not survey.is_automatic()
            remark = "Out of date" if is_left else "Selected only" if drawing.is_crowded() else ""
            self.layout.operator("jolt_assets.refresh", text=remark, icon="FILE_REFRESH", emboss=is_left)

    def draw(self, context: Context) -> None:
        session = context.window_manager.jolt_assets
        row = self.layout.row(align=True)
        row.prop(session, "show_colliders", toggle=True)
        row.prop(session, "show_guides", toggle=True)
        self.layout.prop(session, "only_selected")
        if drawing.is_crowded():
            paragraph(self.layout, context, "This scene has many colliders, so only the selected ones show.", "INFO")
        if survey.latest.is_slow:
            paragraph(self.layout, context, "This scene is large, so the overlays refresh only when you ask.", "INFO")


class ObjectPanel(JoltPanel):
    bl_idname = "JOLT_ASSETS_PT_object"
    bl_label = "Object"

    def draw(self, context: Context) -> None:
        survey.keep_fresh()
        layout = self.layout
        if survey.latest.error and not command.status.obstacle:
            paragraph(layout.box(), context, survey.latest.error, "CANCEL")
        _draw_problems(layout, context, survey.latest.sights.get("", survey.Sight()))  # those of the whole scene
        if dropped := survey.latest.dropped:
            advice = "Once any object has a Shape, each needs one. Choose None if that is meant."
            paragraph(layout.box(), context, f"No longer solid: {named(dropped)}. {advice}", "ERROR")
        if not (item := context.object):
            layout.label(text="Select an object")
            return
        _draw_outcome(layout, context, item)
        if is_linked := properties.is_linked(item):
            paragraph(layout, context, "It is linked from another file, so edit it there", "LINKED")
        layout = layout.column()
        layout.enabled = not is_linked
        forms = roles.forms_of(item)
        if properties.has_any(item, ["type"]):
            _draw_typed(layout, context, item, "control", roles.control_form(item))
        elif properties.has_any(item, ["joint"]):
            _draw_typed(layout, context, item, "joint", roles.joint_form(item))
        else:
            _draw_makers(layout, forms)
        if COLLIDER in forms:
            _draw_collider(layout, context, item)
        for form in (BELT, BODY):
            if form in forms and (body := _section(layout, form.name, form.label)):
                draw_form(body, item, form)
        _draw_other_properties(layout, item, forms)


def _draw_outcome(layout: UILayout, context: Context, item: Object) -> None:
    """Say what the object becomes, and what is wrong with it."""
    others = len(roles.alike(context, item)) - 1
    layout.label(
        text=f"{item.name}, and {others} more" if others > 0 else item.name, icon="OBJECT_DATA", translate=False
    )
    sight = survey.sight_of(item)
    if not sight.became and fits.fitted_colliders(item):
        paragraph(layout, context, "Collides as the colliders below it")
    elif sight.reason:
        paragraph(layout, context, f"Becomes: {sight.became}" if sight.became else f"Left out: {sight.reason}")
    if sight.tuned:
        paragraph(
            layout, context, f"The model's .toml sets {', '.join(sight.tuned)}, and wins over this panel.", "INFO"
        )
    _draw_problems(layout, context, sight)


def _draw_problems(layout: UILayout, context: Context, sight: survey.Sight) -> None:
    for problem in sight.problems[:_MOST_PROBLEMS]:
        paragraph(layout.box(), context, f"{problem['message']}. {problem['hint']}", ICONS[problem["severity"]])


def _draw_makers(layout: UILayout, forms: list[Form]) -> None:
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    grid.operator_menu_enum("jolt_assets.make_control", "type", text="Control", icon="ADD")
    grid.operator_menu_enum("jolt_assets.make_joint", "type", text="Joint", icon="ADD")
    if BODY not in forms:
        grid.operator_menu_enum("jolt_assets.make_body", "motion", text="Body", icon="ADD")
    if BELT not in forms:
        grid.operator("jolt_assets.make_belt", text="Belt", icon="ADD")
    layout.separator()


def _section(layout: UILayout, what: str, label: str) -> UILayout | None:
    header, body = layout.panel(f"jolt_assets_{what}")
    header.label(text=label)
    header.operator("jolt_assets.clear", text="", icon="TRASH", emboss=False).what = what
    return body


def _draw_typed(layout: UILayout, context: Context, item: Object, what: str, form: Form | None) -> None:
    """Draw a control or a joint. `form` is None if its type is unknown."""
    if not (body := _section(layout, what, what.title())):
        return
    body.operator_menu_enum(f"jolt_assets.make_{what}", "type", text=form.label if form else "Choose a Type")
    if motion := survey.sight_of(item).motion:
        row = body.row(align=True)
        is_stick = len(motion["rest"]) == 2
        row.prop(context.window_manager.jolt_assets, "preview_tilt" if is_stick else "preview", slider=True)
        if survey.latest.previews:
            row.operator("jolt_assets.end_preview", text="", icon="LOOP_BACK")
    if form:
        draw_form(body, item, form)


def _draw_collider(layout: UILayout, context: Context, item: Object) -> None:
    header, body = layout.panel("jolt_assets_collider")
    header.label(text=COLLIDER.label)
    if not body:
        return
    draw_form(body, item, COLLIDER)
    session = context.window_manager.jolt_assets
    model = item.parent if fits.is_fitted(item) else item
    if model and context.mode == "OBJECT" and properties.has_any(model, [MEASURED_PROPERTY]):
        _draw_fit(body, context, model)
    header, options = body.panel("jolt_assets_auto_collider", default_closed=True)
    button = header.operator("jolt_assets.auto_collider", icon="MESH_ICOSPHERE")
    for name in AUTO_COLLIDER:
        setattr(button, name, getattr(session, name))
        if options:
            labelled(options, AUTO_COLLIDER[name].label).prop(session, name, text="")


def _draw_fit(layout: UILayout, context: Context, model: Object) -> None:
    if fit := fits.current_fit(model):
        paragraph(layout, context, f"Fit: {fit}", "MOD_WIREFRAME")
    elif fits.colliders_of(model):
        session = context.window_manager.jolt_assets
        paragraph(layout, context, "Edited since the fit was measured", "MOD_WIREFRAME")
        button = layout.operator("jolt_assets.measure_fit", icon="DRIVER_DISTANCE")
        button.tolerance, button.opening = session.tolerance, session.opening


def _draw_other_properties(layout: UILayout, item: Object, forms: list[Form]) -> None:
    """Draw the game's extras, and whatever no form shows, so that nothing in a file is hidden."""
    known = {"type", "joint", FIT_PROPERTY, MEASURED_PROPERTY}.union(*(form.names for form in forms))
    rest = sorted(name for name in properties.places(item) if name not in known)
    extras = [name for name in rest if name.startswith(_EXTRAS)]
    header, body = layout.panel("jolt_assets_extras")
    header.label(text="Extras")
    header.operator("jolt_assets.add_extra", text="", icon="ADD")
    for name in extras if body else ():
        draw_raw(body, item, name, properties.places(item)[name][1].strip()[len(PREFIX + _EXTRAS) :])
    if others := [name for name in rest if name not in extras]:
        header, body = layout.panel("jolt_assets_others", default_closed=True)
        header.label(text="Other Properties")
        for name in others if body else ():
            draw_raw(body, item, name, name)


class WorldPanel(JoltPanel):
    bl_idname = "JOLT_ASSETS_PT_world"
    bl_label = WORLD.label
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        if isinstance(holder := roles.world_holder(context.scene), Object):
            self.layout.context_pointer_set("object", holder)
        draw_form(self.layout, holder, WORLD)


CLASSES = (Findings, AssetPanel, OverlayPanel, ObjectPanel, WorldPanel)
