"""Checking an extension's JSON, indices included, so that a fault is reported at its pointer."""

from __future__ import annotations

from collections.abc import Mapping, Sized
from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import AfterValidator, ValidationError, ValidationInfo

from jolt_assets._scene.gltf_file import first_fault
from jolt_assets._scene.gltf_json import JsonPart
from jolt_assets._scene.scene import MeshFileError
from jolt_assets.models._values import Whole

Index: TypeAlias = Annotated[int, Whole(0, 2**53)]
Lists: TypeAlias = Mapping[str, Sized]
"""The lists that indices may lead into, by what a message calls their items."""

_Model = TypeVar("_Model", bound=JsonPart)


def into(what: str) -> AfterValidator:
    """Return the check of an index into one of the `Lists`."""

    def check(index: int, info: ValidationInfo) -> int:
        count = len((info.context or {})[what])
        if index >= count:
            raise ValueError(f"the file refers to {what} {index}, and has {count}, counted from 0")
        return index

    return AfterValidator(check)


NodeIndex: TypeAlias = Annotated[Index, into("node")]
MeshIndex: TypeAlias = Annotated[Index, into("mesh")]
ShapeIndex: TypeAlias = Annotated[Index, into("implicit shape")]
MaterialIndex: TypeAlias = Annotated[Index, into("physics material")]
FilterIndex: TypeAlias = Annotated[Index, into("collision filter")]
JointIndex: TypeAlias = Annotated[Index, into("physics joint")]


def checked(model: type[_Model], data: Any, place: str, lists: Lists) -> _Model:
    """Return the JSON that is at the pointer `place` as a model, or raise MeshFileError."""
    try:
        return model.model_validate(data, context=lists)
    except ValidationError as error:
        steps, fault = first_fault(error)
        raise physics_error(place + _steps_within(data, steps), fault) from None


def physics_error(pointer: str, fault: str) -> MeshFileError:
    return MeshFileError(f"the file's physics can't be read: at {pointer}, {fault}", pointer=pointer)


def _steps_within(data: Any, steps: str) -> str:
    """Return the part of a pointer that exists, since a model adds levels to an older spelling."""
    kept = ""
    for name in steps.split("/")[1:]:
        if isinstance(data, list) and name.isdigit() and int(name) < len(data):
            data = data[int(name)]
        elif isinstance(data, dict) and name in data:
            data = data[name]
        else:
            continue
        kept += f"/{name}"
    return kept
