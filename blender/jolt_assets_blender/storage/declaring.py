"""Blender's own kind of property for each kind of field."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty

from .forms import Field

UNSET = "unset"
"""The first entry of a choice that has no default."""


def declared(field: Field, **options: Any) -> Any:
    """Return a property with a field's label, tooltip and range. `options` go to Blender as they are."""
    # Blender ends each tooltip with a full stop of its own.
    options |= {"name": field.label, "description": field.description.removesuffix(".")}
    options.setdefault("options", set())  # not animatable
    bounds = {name: bound for name, bound in (("min", field.least), ("max", field.most)) if bound is not None}
    steps = {"precision": 1, "step": 100} if field.is_coarse else {"precision": 3, "step": 1}
    match field.type:
        case "number":
            return FloatProperty(**steps, **bounds, **options)
        case "vector":
            return FloatVectorProperty(size=field.size, **steps, **bounds, **options)
        case "whole":
            return IntProperty(**{name: int(bound) for name, bound in bounds.items()}, **options)
        case "flag":
            return BoolProperty(**options)
        case "choice":
            return EnumProperty(items=choices_of(field), **options)
    return StringProperty(**options)


def choices_of(field: Field) -> list[tuple[str, ...]]:
    unset = [] if field.default else [(UNSET, "Not Set", "Leave it to the conversion")]
    return [*unset, *map(tuple, field.choices)]
