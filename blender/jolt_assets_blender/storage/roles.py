"""Which forms an object has, and the groups of their fields."""

from collections.abc import Mapping
from typing import Any

from bpy.types import ID, Context, Object, Scene

from . import properties, values
from .forms import BELT, BODY, COLLIDER, CONTROLS, JOINTS, WORLD, Field, Form, Group

_ANY_RECORD = {"key"}


def control_form(item: Object) -> Form | None:
    return _named(CONTROLS, properties.read(item, "type"))


def joint_form(item: Object) -> Form | None:
    return _named(JOINTS, properties.read(item, "joint"))


def forms_of(item: ID) -> list[Form]:
    """Return the forms that apply to an object or a scene."""
    if isinstance(item, Scene):
        return [WORLD]
    if control := control_form(item):
        return [COLLIDER, control]
    joint = joint_form(item)
    others = [form for form in (BODY, BELT, WORLD) if properties.has_any(item, form.names - _ANY_RECORD)]
    return [*([joint] if joint else []), *([] if is_only_joint(item) else [COLLIDER]), *others]


def is_only_joint(item: Object) -> bool:
    """Return whether an object is the empty of a joint. A body may also have a joint's properties itself."""
    return item.type == "EMPTY" and properties.has_any(item, ["joint"]) and not properties.has_any(item, ["motion"])


def world_holder(scene: Scene) -> ID:
    """Return what has the world's settings: the scene, unless only an object has some, as an imported asset does."""
    names = WORLD.names
    return next((one for one in (scene, *scene.objects) if properties.has_any(one, names)), scene)


def alike(context: Context, item: Object | None) -> list[Object]:
    """Return the objects that are edited with one: itself, and if it is selected, the others of its kind that are."""
    if item is None or not item.select_get():
        return [item] if item else []
    kind = control_form(item) or joint_form(item)
    return [other for other in properties.selection(context) if (control_form(other) or joint_form(other)) is kind]


def become(item: Object, form: Form, earlier: Form | None = None) -> None:
    """Give an object a form's first properties, and remove those that only its earlier form has a use for."""
    if earlier:
        properties.remove(item, earlier.names - form.names)
    for name, value in (form.starter or {}).items():
        if not properties.has_any(item, [name]):
            properties.write(item, name, value)


def typed_value(item: ID, group: Group, field: Field) -> Any:
    """Return a field's own property, or else its part of a property that holds the whole group, or None."""
    own = properties.read(item, field.name)
    return _parts_of_whole(item, group).get(field.name) if own is None else own


def is_on(item: ID, group: Group) -> bool:
    whole = properties.read(item, group.name)
    return whole is not False and (whole is not None or properties.has_any(item, _names(group)))


def switch(item: ID, form: Form, group: Group, known: Mapping[str, Any], *, on: bool) -> None:
    """Give an optional group its first values, or remove it. `known` are those that it already comes to."""
    if on and is_on(item, group):
        return
    for other in form.groups:
        if other is group or (on and other.name == group.excludes):
            properties.remove(item, [other.name, *_names(other)])
    for name, value in (group.starter or {}).items() if on else ():
        properties.write(item, name, known.get(name, value))


def take_apart(item: ID, group: Group) -> None:
    """Replace a property that holds a whole group with one for each part, so that each can be edited."""
    if parts := _parts_of_whole(item, group):
        properties.remove(item, [group.name])
        for name, value in parts.items():
            if not properties.has_any(item, [name]):
                properties.write(item, name, value)


def _parts_of_whole(item: ID, group: Group) -> dict[str, Any]:
    whole = values.as_structure(properties.read(item, group.name))
    if isinstance(whole, dict):
        return {f"{group.name}_{name}": value for name, value in whole.items()}
    return {group.shorthand: whole} if group.shorthand and not isinstance(whole, bool | None) else {}


def _names(group: Group) -> list[str]:
    return [field.name for field in group.fields]


def _named(forms: dict[str, Form], typed: Any) -> Form | None:
    word = properties.as_word(typed) if isinstance(typed, str) else None
    return next((form for form in forms.values() if word == form.name or word in form.synonyms), None)
