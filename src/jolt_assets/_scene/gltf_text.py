"""The JSON of a glTF as text: its size before it is parsed, and the cause if it can't be."""

from __future__ import annotations

import re

from jolt_assets._base import limits
from jolt_assets._base.text_damage import damage_at
from jolt_assets._scene.scene import Allowance, MeshFileError
from jolt_assets._scene.text import decode


def bounded_text(data: bytes) -> str:
    """Return the decoded JSON. A few bytes of it can make a record of a kilobyte, so records are counted first."""
    text = decode(data)
    Allowance("JSON objects", limits.MAX_GLTF_JSON_OBJECTS).claim(text.count("{"))
    Allowance("JSON values", limits.MAX_GLTF_JSON_VALUES).claim(text.count(",") + text.count("["))
    return text


def syntax_error(text: str, complaint: str) -> MeshFileError:
    """Return the error for a complaint of pydantic's parser, which ends in a line and a column that counts bytes."""
    place = re.search(r"at line (\d+) column (\d+)$", complaint)
    if place is None:
        return MeshFileError(f"the file is neither a GLB nor glTF's JSON: {complaint}")
    line = int(place[1])
    column = max(int(place[2]) - 1, 0)
    before = re.match(rf"(?:[^\n]*+\n){{0,{line - 1}}}+", text)
    start = before.end() if before else 0
    offset = start + len(text[start : start + column].encode()[:column].decode(errors="ignore"))
    if damage := damage_at(text, offset):
        return MeshFileError(f"the JSON has {damage.found}", damage.hint, line)
    if text.startswith(("//", "/*"), offset):
        return MeshFileError("the JSON has a comment, which glTF does not allow", "Remove it.", line)
    if complaint.startswith("EOF"):
        return MeshFileError(f"the file is cut short: its JSON ends early, {place[0]}")
    return MeshFileError(f"the file is neither a GLB nor glTF's JSON: {complaint}")
