"""JSON that people can read and diff: a vector on one line, a vertex to a line."""

from __future__ import annotations

from typing import Any

from jolt_assets._base.wording import format_inline

_INDENT = "  "
_WIDTH = 120


def format_json(value: Any) -> str:
    """Return a value as the text of a JSON file, with its final newline."""
    return _format(value, "", 0) + "\n"


def _format(value: Any, indent: str, column: int, row_length: int = 0) -> str:
    if not value or not isinstance(value, dict | list | tuple):
        return format_inline(value)
    items = value.values() if isinstance(value, dict) else value
    is_flat = not any(isinstance(item, dict | list | tuple) for item in items)
    is_record = isinstance(value, dict) and ("id" in value or not indent)
    if is_flat and not is_record and not row_length and len(value) < _WIDTH:
        inline = format_inline(value)
        if column + len(inline) < _WIDTH or (len(value) <= 4 and not isinstance(value, dict)):
            return inline

    inner = indent + _INDENT
    if isinstance(value, dict):
        lines = [_member(value, name, inner) for name in value]
    elif is_flat:
        step = row_length or 8
        lines = [format_inline(value[start : start + step])[1:-1] for start in range(0, len(value), step)]
    else:
        lines = [_format(item, inner, len(inner)) for item in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{closing}"


def _member(owner: dict[str, Any], name: str, indent: str) -> str:
    label = f"{format_inline(name)}: "
    count = owner.get("sample_count") if name == "heights" else None  # a grid is written a row to a line
    row_length = count if isinstance(count, int) and count > 0 else 0
    value = _with_kept_floats(owner[name]) if name == "extras" else owner[name]
    return label + _format(value, indent, len(indent) + len(label), row_length)


class _KeptFloat(float):
    """A float that is written with its decimal point even if it is whole, since a game may go by its type."""

    def is_integer(self) -> bool:
        return False


def _with_kept_floats(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _with_kept_floats(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_with_kept_floats, value))
    return _KeptFloat(value) if isinstance(value, float) else value
