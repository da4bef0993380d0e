"""Each field as a property of Blender's objects that stores nothing: it reads and writes the custom property.

Being the object's own, it gets Blender's undo. A script finds it as `jolt_assets_FORM_FIELD`.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import bpy
from bpy.props import BoolProperty
from bpy.types import ID, Object, Scene

from ..overlay import survey
from ..storage import detents, keys, properties, roles, values
from ..storage.declaring import UNSET, choices_of, declared
from ..storage.forms import BELT, BODY, COLLIDER, CONTROLS, JOINTS, WORLD, Field, Form, Group

_FORMS = {Object: (COLLIDER, BODY, BELT, WORLD, *CONTROLS.values(), *JOINTS.values()), Scene: (WORLD,)}


def attribute(form: Form, name: str) -> str:
    """Return the name that Blender knows a field by, such as `jolt_assets_lever_min_angle`."""
    kind = f"{form.name}_joint" if form in JOINTS.values() else form.name  # a slider may be a control or a joint
    return f"jolt_assets_{kind}_{name.replace('joint_', '')}"


def shown(item: ID, group: Group, field: Field) -> Any:
    """Return what a field shows: the property, else what the conversion chose, else the default, else None."""
    candidates = (roles.typed_value(item, group, field), survey.sight_of(item).values.get(field.name), field.default)
    return _first_understood(field, candidates)


def active_detent(item: Object, form: Form) -> tuple[int, detents.Detent]:
    """Return the index and the typed fields of the detent whose settings show."""
    present = detents.read(item, form)
    index = min(bpy.context.window_manager.jolt_assets.detent, len(present) - 1)
    return index, present[index] if present else {}


def register() -> None:
    for owner, forms in _FORMS.items():
        for name, declaration in _declarations(forms):
            setattr(owner, name, declaration)


def unregister() -> None:
    for owner, forms in _FORMS.items():
        for name, _ in _declarations(forms):
            delattr(owner, name)


def _declarations(forms: Iterable[Form]) -> Iterator[tuple[str, Any]]:
    for form in forms:
        for group in form.groups:
            if group.starter:
                yield attribute(form, f"use_{group.name}"), _checkbox(form, group)
            for field in group.fields:
                getter, setter = partial(shown, group=group, field=field), partial(_write, form, group, field)
                yield attribute(form, field.name), _accessor(field, getter, setter)
        for field in form.detent:
            getter, setter = partial(_shown_of_detent, form, field), partial(_write_to_detent, form, field)
            yield attribute(form, f"detent_{field.name}"), _accessor(field, getter, setter)


def _accessor(field: Field, getter: Any, setter: Any) -> Any:
    # Blender takes only plain functions.
    return declared(
        field,
        get=lambda item: _for_blender(field, getter(item)),
        set=lambda item, value: setter(item, _for_storage(field, value)),
    )


def _checkbox(form: Form, group: Group) -> Any:
    def switch(item: Object, on: bool) -> None:
        for one in _edited_with(item, form):
            roles.switch(one, form, group, survey.sight_of(one).values, on=on)

    description = group.description.removesuffix(".")
    return BoolProperty(
        name=group.label, description=description, options=set(), get=lambda item: roles.is_on(item, group), set=switch
    )


def _edited_with(item: ID, form: Form) -> list[ID]:
    """Return the objects that an edit reaches: if it is made on the active one, all selected with the same form."""
    objects = bpy.context.view_layer.objects
    if item != objects.active or not item.select_get():
        return [item]
    return [one for one in properties.selection(bpy.context) if one == item or form in roles.forms_of(one)]


def _write(form: Form, group: Group, field: Field, item: ID, value: Any) -> None:
    for one in [item] if field.name in keys.NAMES else _edited_with(item, form):
        roles.take_apart(one, group)
        if value is None:
            properties.remove(one, [field.name])
        else:
            properties.write(one, field.name, value)


def _shown_of_detent(form: Form, field: Field, item: Object) -> Any:
    index, detent = active_detent(item, form)
    completed = survey.sight_of(item).values.get("detents", [])
    return _first_understood(
        field, (detent.get(field.name), completed[index].get(field.name) if 0 <= index < len(completed) else None)
    )


def _write_to_detent(form: Form, field: Field, item: Object, value: Any) -> None:
    index, _ = active_detent(item, form)
    for one in _edited_with(item, form):
        present = detents.read(one, form)
        if 0 <= index < len(present):
            present[index][field.name] = value
            detents.write(one, form, present)


def _first_understood(field: Field, candidates: tuple[Any, ...]) -> Any:
    return next((value for typed in candidates if (value := values.understood(field, typed)) is not None), None)


def _for_blender(field: Field, value: Any) -> Any:
    if field.type == "choice":
        return [choice for choice, _, _ in choices_of(field)].index(value or UNSET)
    blanks = {"number": 0.0, "whole": 0, "flag": False, "vector": [0.0] * field.size}
    return blanks.get(field.type, "") if value is None else value


def _for_storage(field: Field, value: Any) -> Any:
    """Return the custom property for what Blender gives a setter, or None to have none."""
    match field.type:
        case "number":
            return values.as_typed(_in_range(field, value))
        case "whole":
            return int(_in_range(field, value))
        case "vector":
            return [values.as_typed(_in_range(field, number)) for number in value]
        case "choice":
            choice = choices_of(field)[value][0]
            return None if choice == UNSET else choice
        case "object":  # a pointer, which follows a new name and a copy
            return bpy.context.scene.objects.get(value) or value.strip() or None
        case "key":
            return keys.key_from(value) if value.strip() else None
        case "keys":
            return ", ".join(keys.key_from(word) for word in value.split(",") if word.strip()) or None
    return value


def _in_range(field: Field, number: float) -> float:
    """Return the nearest number that the field allows. Blender sees to that for the panel, but not for a script."""
    number = number if field.least is None else max(number, field.least)
    return number if field.most is None else min(number, field.most)
