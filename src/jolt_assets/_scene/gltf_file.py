"""Parsing a .gltf, or the GLB container around one, and saying what is wrong with a file that does not parse."""

from __future__ import annotations

import re
import struct

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from jolt_assets._base import limits
from jolt_assets._base.text_damage import damage_at
from jolt_assets._base.wording import counted
from jolt_assets._scene.damage import check_line_ends
from jolt_assets._scene.gltf_json import Gltf
from jolt_assets._scene.scene import Allowance, MeshFileError, excerpt
from jolt_assets._scene.text import decode

GLB_HEADER = struct.Struct("<4sII")
CHUNK_HEADER = struct.Struct("<I4s")


def parse_gltf(data: bytes) -> tuple[Gltf, memoryview | None]:
    """Return the JSON of a .gltf or .glb, and the latter's binary chunk."""
    content, binary = _chunks(data) if data.startswith(b"glTF") else (data, None)
    text = _bounded_text(content)
    try:
        gltf = Gltf.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            raise _syntax_error(text, first["ctx"]["error"]) from None
        steps, fault = first_fault(error)
        raise MeshFileError(f"the file is not glTF 2.0: at {excerpt(steps or '/')}, {fault}") from None
    if not gltf.asset.version.startswith("2."):
        raise MeshFileError(f"the file is glTF {excerpt(gltf.asset.version)}", "Export it as glTF 2.0.")
    if gltf.asset.min_version != "2.0":
        raise MeshFileError(f"the file needs a reader of glTF {excerpt(gltf.asset.min_version)}", "Export it as 2.0.")
    return gltf, binary


def first_fault(error: ValidationError) -> tuple[str, str]:
    """Return where the JSON does not fit its model, as a pointer, and how."""
    first = error.errors()[0]
    return "".join(f"/{step}" for step in first["loc"]), _in_words(first)


def _in_words(fault: ErrorDetails) -> str:
    """Return pydantic's message, or a plainer one where that would puzzle."""
    context = fault.get("ctx", {})
    match fault["type"]:
        case "model_type":
            return "input should be an object"
        case "missing":
            return f"`{fault['loc'][-1]}` is missing"
        case "greater_than" if context["gt"] == limits.FLOAT32_UNDERFLOW:
            return "input should be greater than 0"
        case "greater_than" | "less_than" if abs(context.get("gt") or context.get("lt", 0)) == limits.FLOAT32_OVERFLOW:
            return "the number is too large"
        case "too_short":
            return f"it needs at least {counted(context['min_length'], 'item')}, and has {context['actual_length']}"
        case "too_long":
            return f"it may have at most {context['max_length']} items"
    return fault["msg"].lower().removeprefix("value error, ")


def _chunks(data: bytes) -> tuple[bytes, memoryview | None]:
    if len(data) < GLB_HEADER.size:
        raise MeshFileError("the file is cut short, within its GLB header")
    _, version, length = GLB_HEADER.unpack_from(data)
    if version != 2:
        raise MeshFileError(f"the file is a GLB of version {version}", "Export it as glTF 2.0.")
    if length > len(data):
        raise MeshFileError(f"the file is cut short: it claims {length:,} bytes, and has {len(data):,}")
    check_line_ends(data, length)
    chunks: dict[bytes, memoryview] = {}
    offset = GLB_HEADER.size
    while offset + CHUNK_HEADER.size <= length and len(chunks) < 2:  # later chunks belong to extensions
        size, kind = CHUNK_HEADER.unpack_from(data, offset)
        offset += CHUNK_HEADER.size
        if offset + size > length:
            raise MeshFileError(f"the chunk at byte {offset:,} claims {size:,} bytes, past the end of the file")
        chunks.setdefault(kind, memoryview(data)[offset : offset + size])
        offset += size
    if b"JSON" not in chunks:
        raise MeshFileError("the GLB has no JSON chunk")
    return bytes(chunks[b"JSON"]), chunks.get(b"BIN\x00")


def _bounded_text(data: bytes) -> str:
    """Return the decoded JSON. A few bytes of it can make a record of a kilobyte, so records are counted first."""
    text = decode(data)
    Allowance("JSON objects", limits.MAX_GLTF_JSON_OBJECTS).claim(text.count("{"))
    Allowance("JSON values", limits.MAX_GLTF_JSON_VALUES).claim(text.count(",") + text.count("["))
    return text


def _syntax_error(text: str, complaint: str) -> MeshFileError:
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
