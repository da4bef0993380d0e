"""How each model stands in a file, read from its annotations."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import TypeAdapter
from pydantic.fields import FieldInfo
from pydantic_core import CoreSchema, SchemaValidator, core_schema

from jolt_assets.models._base import Mark, Model
from jolt_assets.models._controls import AnyControl, ControlBase
from jolt_assets.models._joints import DEFAULT_JOINT_TYPE, JointBase
from jolt_assets.models._shapes import ShapeBase
from jolt_assets.models._values import Constraint


@dataclass(frozen=True, eq=False)
class Family:
    """Models that share a list, and are told apart by `type`."""

    noun: str
    members: dict[str, type[Model]]
    common: type[Model]
    """What can be checked of a record whose type is unknown."""
    default_type: str | None


@dataclass(frozen=True, eq=False)
class FieldLayout:
    """One field of a model."""

    name: str
    """The field's name in JSON."""
    attribute: str
    info: FieldInfo
    marks: frozenset[Mark]
    annotation: Any
    """The field's type, without the None that stands for "left out"."""
    constraints: tuple[Any, ...]
    required: bool
    holds: type[Model] | Family | None
    """What the field holds, if that is objects."""
    is_list: bool

    @property
    def since_version(self) -> int:
        return 3 if Mark.SINCE_V3 in self.marks else 2 if Mark.SINCE_V2 in self.marks else 1

    @cached_property
    def length_range(self) -> tuple[int, int | None]:
        bounds = {name: getattr(m, name, None) for m in self.info.metadata for name in getattr(m, "__slots__", ())}
        return bounds.get("min_length") or 0, bounds.get("max_length")

    def adapter(self) -> TypeAdapter[Any]:
        """Return the validator of a field that holds no objects."""
        return _adapter(self.annotation, self.constraints)

    def core_schema(self) -> CoreSchema:
        """Return the core schema of `adapter`."""
        return _core_schema(self.annotation, self.constraints)


class Layout:
    """The fields of a model, in the order in which they are written."""

    def __init__(self, model: type[Model]) -> None:
        self.model = model
        self.alternatives = model._alternatives
        fields = [_field_layout(attribute, info) for attribute, info in model.model_fields.items()]
        self.fields = {field.name: field for field in sorted(fields, key=_writing_order)}
        self.names = frozenset(self.fields)
        self.required = frozenset(field.name for field in fields if field.required)
        self.nested = [field for field in self.fields.values() if field.holds]
        self.defaults = {
            field.name: None if field.required else field.info.get_default(call_default_factory=True)
            for field in fields
            if not field.holds
        }

    @cached_property
    def values_validator(self) -> SchemaValidator:
        """A validator for the fields that are there and hold no objects. It passes over the rest.

        Checking one object at a time lets a broken record hide nothing in another, and builds only
        the validators that a file needs.
        """
        fields = {
            name: core_schema.typed_dict_field(self.fields[name].core_schema(), required=False)
            for name in self.defaults
        }
        return SchemaValidator(core_schema.typed_dict_schema(fields, extra_behavior="ignore"))


@cache
def layout_of(model: type[Model]) -> Layout:
    return Layout(model)


@cache
def _adapter(annotation: Any, constraints: tuple[Any, ...]) -> TypeAdapter[Any]:
    return TypeAdapter(Annotated[(annotation, *constraints)] if constraints else annotation)


@cache
def _core_schema(annotation: Any, constraints: tuple[Any, ...]) -> CoreSchema:
    """Return a field's core schema, without an adapter if possible: building those takes much of a small run."""
    origin = get_origin(annotation)
    arguments = get_args(annotation)
    if origin is Annotated:
        return _core_schema(arguments[0], _constraints(arguments[1:]) + constraints)
    if origin is Literal and not constraints:
        return core_schema.literal_schema(list(arguments))
    if len(constraints) == 1 and isinstance(constraints[0], Constraint):
        return constraints[0].schema()
    return _adapter(annotation, constraints).core_schema


def _constraints(metadata: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(item for item in metadata if not isinstance(item, Mark))


_FIRST = (
    *("$schema", "format", "version", "configuration_id", "id", "key", "name", "type"),
    *("parent_body", "parent_control", "position", "rotation"),
)
_LAST = ("auto_return", "target", "drive", "detents", "periodic_detents", "frequency", "damping", "extras")


def _writing_order(field: FieldLayout) -> int:
    if field.name in _FIRST:
        return _FIRST.index(field.name) - len(_FIRST)
    if field.name in ("value", "x", "y"):
        return -1
    if field.name == "shapes" and not field.required:  # a control's: after its settings, before its extras
        return len(_LAST) - 1
    return 1 + _LAST.index(field.name) if field.name in _LAST else 0


def _field_layout(attribute: str, info: FieldInfo) -> FieldLayout:
    marks = frozenset(item for item in info.metadata if isinstance(item, Mark))
    annotation: Any = info.annotation
    if Mark.NULLABLE not in marks and get_origin(annotation) in (Union, UnionType):
        (annotation,) = (choice for choice in get_args(annotation) if choice is not NoneType)
    is_list = get_origin(annotation) is list
    holds = _held_by(get_args(annotation)[0] if is_list else annotation)
    name = info.serialization_alias or attribute
    required = info.is_required() or Mark.WRITTEN in marks
    return FieldLayout(name, attribute, info, marks, annotation, _constraints(info.metadata), required, holds, is_list)


def _held_by(annotation: Any) -> type[Model] | Family | None:
    if get_origin(annotation) is Annotated:
        annotation = get_args(annotation)[0]
    choices = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    models = [choice for choice in choices if isinstance(choice, type) and issubclass(choice, Model)]
    if len(models) < 2:
        return models[0] if models else None
    members = {model.model_fields["type"].default: model for model in models}
    if noun := models[0]._family:
        return Family(noun, members, next(base for base in models[0].__mro__ if "_family" in vars(base)), None)
    if issubclass(models[0], ShapeBase):
        return Family("shape", members, ShapeBase, None)
    if issubclass(models[0], ControlBase):
        return Family("control", members, AnyControl, None)
    return Family("joint", members, JointBase, DEFAULT_JOINT_TYPE)
