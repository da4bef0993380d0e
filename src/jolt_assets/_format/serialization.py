"""A document as JSON: a fixed order, unknown fields kept, and the lowest version that fits."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from jolt_assets._base import limits
from jolt_assets._base.errors import InputError
from jolt_assets._format.jsontext.formatting import format_json
from jolt_assets.models import Document
from jolt_assets.models._base import Mark, Model
from jolt_assets.models._layout import FieldLayout, layout_of

CATEGORIES = {field.name: field.since_version for field in layout_of(Document).nested}
"""The version from which a document may have each list or object."""


def lowest_version(fields: Container[str]) -> int:
    """The lowest version that has all of a document's fields."""
    return max((since for name, since in CATEGORIES.items() if name in fields), default=1)


def document_bytes(document: Document) -> bytes:
    """Return the bytes that `save` writes: UTF-8 with LF line ends."""
    data = plain(document)
    return format_json(data | {"version": lowest_version(data)}).encode()


def plain(value: Any, depth: int = 0) -> Any:
    """A value as JSON data. Models are changed without checks, so a field may hold anything by now."""
    if value is None or type(value) in (float, int, str, bool):
        return value
    if depth > limits.MAX_NESTING:
        raise InputError("bad-value", f"the document nests deeper than {limits.MAX_NESTING} levels, or holds itself")
    if isinstance(value, Model):
        fields = layout_of(type(value)).fields.values()
        known = {field.name: getattr(value, field.attribute) for field in fields if _is_written(value, field)}
        value = known | (value.model_extra or {})
    if isinstance(value, dict):
        return {str(name): plain(item, depth + 1) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, depth + 1) for item in value]
    if hasattr(value, "tolist"):  # a numpy array or scalar
        return plain(value.tolist(), depth)
    if isinstance(value, str | int | float):
        return value
    raise InputError("bad-value", f"JSON cannot hold the {type(value).__name__} {value!r}")


def _is_written(model: Model, field: FieldLayout) -> bool:
    """Return whether to save a field. One that the author set is saved, even if it has the default value."""
    value = getattr(model, field.attribute)
    was_given = field.attribute in model.model_fields_set
    if field.required:
        return True
    if value is None:
        return was_given and Mark.NULLABLE in field.marks
    if field.holds and field.is_list:
        return bool(value)  # an empty category would raise the version for nothing
    # Only what is changed in place, such as a list, can differ from its default without having been set.
    return was_given or (isinstance(value, Model | list) and bool(plain(value)))
