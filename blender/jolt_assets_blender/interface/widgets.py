"""Drawing a form's fields, and text that wraps."""

import textwrap

import bpy
from bpy.types import ID, Context, Object, Scene, UILayout

from ..storage import detents, properties, roles, values
from ..storage.forms import Field, Form, Group
from . import fields

ICONS = {"error": "CANCEL", "warning": "ERROR", "note": "INFO"}
_CHARACTER = 5.8  # pixels, on average
_MARGIN = 62  # pixels of the sidebar that tabs and padding take
_LABEL_SHARE = 0.5
_DETENTS_PER_ROW = 5


def paragraph(layout: UILayout, context: Context, text: str, icon: str = "NONE") -> None:
    width = context.region.width / (context.preferences.system.ui_scale or 1) - _MARGIN - (20 if icon != "NONE" else 0)
    text = text.replace("`", "")
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(textwrap.wrap(text, max(int(width / _CHARACTER), 12))):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon, translate=False)


def draw_form(layout: UILayout, item: ID, form: Form) -> None:
    for group in form.groups:
        body = _section(layout, item, form, group) if group.label else layout
        if body and (not group.starter or roles.is_on(item, group)):
            column = body.column()
            for field in group.fields:
                _draw_field(column, item, form, group, field)
        if form.detent and group is form.groups[0]:
            _draw_detents(layout, item, form)


def draw_raw(layout: UILayout, item: ID, name: str, label: str) -> None:
    """Draw a custom property as Blender does, with a button that removes it."""
    owner, key = properties.places(item)[name]
    row = labelled(layout, label)
    value = properties.read(item, name)
    if isinstance(value, dict | ID | None) or (isinstance(value, list) and not hasattr(owner[key], "to_list")):
        row.label(text=str(getattr(value, "name", value)), translate=False)
    else:
        row.column(align=True).prop(owner, f'["{bpy.utils.escape_identifier(key)}"]', text="")
    _draw_unset(row, item, name)


def _section(layout: UILayout, item: ID, form: Form, group: Group) -> UILayout | None:
    header, body = layout.panel(f"jolt_assets_{group.name or group.label}", default_closed=not group.starter)
    if group.starter:
        header.prop(item, fields.attribute(form, f"use_{group.name}"))
    else:
        header.label(text=group.label)
    return body


def labelled(layout: UILayout, label: str, *, is_set: bool = True) -> UILayout:
    """Draw a label, dimmed if its value is left to the conversion, and return the row beside it."""
    split = layout.split(factor=_LABEL_SHARE)
    left = split.row()
    left.alignment, left.active = "RIGHT", is_set
    left.label(text=label, translate=False)
    return split.row(align=True)


def _draw_value(row: UILayout, item: ID, name: str, field: Field) -> None:
    if field.type == "object":
        row.prop_search(item, name, bpy.context.scene, "objects", text="")
    else:
        row.column(align=True).prop(item, name, text="", slider=field.most == 1)


def _draw_field(layout: UILayout, item: ID, form: Form, group: Group, field: Field) -> None:
    typed = roles.typed_value(item, group, field)
    if typed is not None and values.understood(field, typed) is None and properties.has_any(item, [field.name]):
        draw_raw(layout, item, field.name, field.label)
        return
    row = labelled(layout, field.label, is_set=typed is not None)
    _draw_value(row, item, fields.attribute(form, field.name), field)
    # A 0 that only stands in for what the conversion has yet to choose, or has no use for.
    row.active = field.type not in ("number", "vector") or fields.shown(item, group, field) is not None
    if typed is None or field.type == "object":  # which has an × of its own
        row.label(icon="BLANK1")
    else:
        _draw_unset(row, item, field.name)


def _draw_unset(row: UILayout, item: ID, name: str) -> None:
    button = row.operator("jolt_assets.unset", text="", icon="X", emboss=False)
    button.name, button.owner = name, "SCENE" if isinstance(item, Scene) else "OBJECTS"


def _draw_detents(layout: UILayout, item: Object, form: Form) -> None:
    present = detents.read(item, form)
    header, body = layout.panel("jolt_assets_detents", default_closed=False)
    header.label(text=f"Detents ({len(present)})" if present else "Detents")
    buttons = header.row(align=True)
    place = detents.place_names(form)
    for action, icon in (("SPREAD", "ALIGN_JUSTIFY"), ("ADD", "ADD"), ("REMOVE", "REMOVE")):
        if (action != "SPREAD" or len(place) == 1) and (action != "REMOVE" or present):
            buttons.operator("jolt_assets.edit_detents", text="", icon=icon).action = action
    if not (body and present):
        return
    index, typed = fields.active_detent(item, form)
    grid = body.grid_flow(row_major=True, columns=_DETENTS_PER_ROW // len(place), even_columns=True, align=True)
    for number, detent in enumerate(present):
        text = ", ".join(f"{value:.3g}" if isinstance(value, float) else str(value) for value in map(detent.get, place))
        grid.operator("jolt_assets.show_detent", text=text, depress=number == index, translate=False).index = number
    column = body.column()
    for field in form.detent:
        row = labelled(column, field.label, is_set=field.name in typed)
        _draw_value(row, item, fields.attribute(form, f"detent_{field.name}"), field)
        if field.name in typed and field.name not in place:
            button = row.operator("jolt_assets.edit_detents", text="", icon="X", emboss=False)
            button.action, button.setting = "UNSET", field.name
        else:
            row.label(icon="BLANK1")
