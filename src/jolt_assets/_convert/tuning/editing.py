"""Setting properties in a model's `.toml`, which keeps its comments, layout, encoding and line ends."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from jolt_assets._base.decoding import decode_text
from jolt_assets._base.toml_text import KeyPath, key_lines, table_ends
from jolt_assets._base.wording import format_inline
from jolt_assets._convert.tuning.file import CODE_PAGE, read_tuning
from jolt_assets._convert.tuning.tables import Lookup
from jolt_assets._convert.tuning.tracing import Trace

_HELD = "  # delete this to let it follow the model again"


def with_properties(model: Path, content: bytes, traces: Sequence[Trace], held: Sequence[Trace] = ()) -> bytes:
    """Return a sound `.toml` with each property under its object's exact name, or gone from there if it is None.

    `held` are those that nobody asked for, which only keep a value as it was. A comment on their lines says so.
    Raises ValueError for what the file can't hold: a null within a value, or a letter that its encoding lacks.
    """
    decoded = decode_text(content, code_page=CODE_PAGE)
    lookup = Lookup(read_tuning(model, content), (trace.object or "" for trace in (*traces, *held)))
    values: dict[KeyPath, Any] = {}
    comments: dict[KeyPath, str] = {}
    for (label, name, value), comment in (*zip(held, repeat(_HELD)), *zip(traces, repeat(""))):
        assert label is not None and name is not None
        keys, _, settings = lookup.own_table(label)
        if name in settings:
            values[settings[name].keys] = value
        elif value is not None:
            comments[*keys, name] = comment
            values[*keys, name] = value
    document = tomlkit.parse(_with_places(decoded.plain, comments))
    for (*above, key), value in values.items():
        if value is None:
            del _table(document, above)[key]
        else:
            _table(document, above)[key] = _item(value)
    text = tomlkit.dumps(document)
    return decoded.encode(text.replace("\n", "\r\n") if "\r\n" in decoded.text else text)


def _with_places(text: str, comments: Mapping[KeyPath, str]) -> str:
    """Return the text with a line for each new key of `comments`. tomlkit would put it at the next table's heading.

    A table that is there without a heading of its own is left to tomlkit.
    """
    lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []
    ends, known = table_ends(text), key_lines(text)
    is_closed = isinstance(tomlkit.parse(text).get("objects"), InlineTable)
    for keys, comment in comments.items():
        table = keys[:-1]
        if table not in ends and table not in known and not is_closed:
            lines.append("\n" * bool(lines) + f"[{tomlkit.key(table).as_string()}]\n")
            ends[table] = len(lines)
        if table in ends:
            lines[ends[table] - 1] += f"{tomlkit.key(keys[-1]).as_string()} = 0{comment}\n"
    return "".join(lines)


def _table(document: tomlkit.TOMLDocument, keys: list[str]) -> Any:
    table: Any = document
    for key in keys:
        if key not in table:
            is_inline = isinstance(table, InlineTable)
            table[key] = tomlkit.inline_table() if is_inline else tomlkit.table(is_super_table=table is document)
        table = table[key]
    return table


def _item(value: Any) -> Any:
    """Return a value so that it stays at its key: a table on one line, and a list of tables with a line for each."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _item(item) for key, item in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array.multiline(any(isinstance(item, dict) for item in value))
    return json.loads(format_inline(value))  # 12 as a person writes it, not 12.0
