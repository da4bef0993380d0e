"""Recognising a model's file that was renamed, packed or mangled after its export."""

from __future__ import annotations

import re

from jolt_assets._base.text_damage import damage_at
from jolt_assets._scene.scene import EXPORT_AGAIN, MeshFileError

_UNPACK = "Unpack it first."
# The signature of another kind of file, what it is, and the way out.
_OTHER_KINDS = (
    (rb"glTF[\x01\x02]\x00", "a GLB", "Rename it to end in .glb."),
    (rb'\s*\{\s*"', "JSON", "If it is glTF, rename it to end in .gltf."),
    (rb"ply\r?\n", "a PLY file", "Rename it to end in .ply."),
    (rb"solid\b.*\s+facet\b", "an STL file", "Rename it to end in .stl."),
    (rb"Kaydara FBX Binary|; FBX \d", "an FBX file", "Rename it to end in .fbx."),
    (rb"BLENDER[-_\d]", "a Blender file", "Rename it to end in .blend."),
    (rb"PK\x03\x04", "a ZIP archive", _UNPACK),
    (rb"\x1f\x8b\x08", "compressed with gzip", _UNPACK),
)
_OWN_KINDS = {".glb": ("a GLB", "JSON"), ".gltf": ("a GLB", "JSON"), ".ply": ("a PLY file",), ".stl": ("an STL file",)}
_SNIFFED_BYTES = 256
_TOO_MANY_FOR_CHANCE = 2  # line feeds in binary data, if each has a carriage return before it


def likelier_cause(data: bytes, suffix: str) -> MeshFileError | None:
    """Return a better error for a refused file that was renamed, packed or treated as text, or None."""
    start = data[:_SNIFFED_BYTES]
    for signature, kind, hint in _OTHER_KINDS:
        if re.match(signature, start) and kind not in _OWN_KINDS.get(suffix, ()):
            return MeshFileError(f"the file ends in {suffix}, but it is {kind}", hint)
    text = start.decode("utf-8-sig", "replace").lstrip()
    if "\x00" not in text and (damage := damage_at(text)):
        return MeshFileError(f"found {damage.found}", damage.hint, 1)
    if suffix != ".obj" and (binary := data.find(b"\x00")) > 3 and _is_all_crlf(data, binary, _TOO_MANY_FOR_CHANCE):
        return _treated_as_text()
    return None


def text_error(text: str, message: str, hint: str = EXPORT_AGAIN, line: int | None = None) -> MeshFileError:
    """Return the error for text that a reader can't use: the known damage that it starts with, or else the message."""
    if damage := damage_at(text):
        return MeshFileError(f"found {damage.found}", damage.hint, line)
    return MeshFileError(message, hint, line)


def check_line_ends(data: bytes, size: int, start: int = 0) -> None:
    """Refuse binary data, from `start`, that is past its `size` because each line feed has gained a carriage return.

    Every number after the first of them is out of place, and would still read as some number.
    """
    if len(data) > size and data.count(b"\n", start, size) and _is_all_crlf(data, start, len(data) - size):
        raise _treated_as_text()


def _treated_as_text() -> MeshFileError:
    hint = "Export it again, and mark such files as binary in version control."
    return MeshFileError("the file is binary, but was treated as text: its line endings were converted", hint)


def _is_all_crlf(data: bytes, start: int, least: int) -> bool:
    return data.count(b"\n", start) == data.count(b"\r\n", start) >= least
