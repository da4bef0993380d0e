"""The `.jcol` container: its header, and the diagnosis of what has damaged one."""

from __future__ import annotations

import struct
import zlib
from enum import IntEnum
from pathlib import Path

from jolt_assets._base import limits
from jolt_assets._base.errors import JoltAssetsError
from jolt_assets._base.files import is_lfs_pointer

SIGNATURE = b"\x89JCOL\r\n\x1a"
LAYOUT = 1
HEADER = struct.Struct("<8sHHIII")  # signature, layout, kind, a, b, payload length

_LAYOUT_AT = 8
_KIND_AT = 10
_COUNTS_AT = 12
_CRC_SIZE = 4
_OVERHEAD = HEADER.size + _CRC_SIZE
_CONVERTED_SIGNATURES = tuple(
    b"\x89JCOL" + ending + b"\x1a" for ending in (b"\n", b"\r", b"\r\r\n", b"\n\n", b"\r\r", b"\r\n\r\n")
)
# What the first byte becomes when a tool takes the file for text and re-encodes it.
_RECODED_SIGNATURES = tuple(start + b"JCOL" for start in (b"\xef\xbf\xbd", b"\xc2\x89", b"\xe2\x80\xb0", b"?"))


class Kind(IntEnum):
    """What a buffer holds. In lower case, the names are those of the shape types."""

    CONVEX = 1
    MESH = 2
    HEIGHTFIELD = 3


class JcolError(JoltAssetsError):
    """A buffer can't be read. `code` is that of the finding which `validate` would report."""

    def __init__(self, code: str, message: str, context: str = "", actual: str = "", expected: str = "") -> None:
        super().__init__(code, message, context)
        self.actual = actual
        self.expected = expected

    def at(self, context: str) -> JcolError:
        """The same error, naming the file."""
        return JcolError(self.code, self.message, context, self.actual, self.expected)


def too_large(size: int) -> JcolError:
    limit = f"{limits.MAX_BUFFER_BYTES // limits.MEBIBYTE} MiB"
    message = f"the buffer has {size:,} bytes, past the limit of {limit}"
    return JcolError("jcol-too-large", message, actual=f"{size:,} bytes", expected=f"at most {limit}")


def has_signature(path: Path) -> bool:
    """Whether a file is one of our buffers, whatever its name."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(SIGNATURE)) == SIGNATURE
    except OSError:
        return False


def check_container(data: bytes) -> tuple[Kind, int, int]:
    """Return a buffer's kind and counts, or raise JcolError. Counts must agree with the file's length."""
    if len(data) > limits.MAX_BUFFER_BYTES:
        raise too_large(len(data))
    _check_signature(data)
    _check_layout(data)
    if len(data) < _OVERHEAD:
        raise _truncated(len(data), f"at least {_OVERHEAD}")

    _, _, kind_number, a, b, declared = HEADER.unpack_from(data)
    intact = _checksum_holds(data)
    held = len(data) - _OVERHEAD
    if not intact and _has_flipped_header_bit(data):
        raise _bad_checksum(data, "a bit of the header's kind or counts")
    if not Kind.CONVEX <= kind_number <= Kind.HEIGHTFIELD:
        message = f"the header gives kind {kind_number} at byte {_KIND_AT}, which is no kind of geometry"
        raise JcolError("jcol-bad-header", message, actual=str(kind_number), expected="1, 2 or 3")

    kind = Kind(kind_number)
    needed = _payload_size(kind_number, a, b)
    stray_count = b != 0 and kind is not Kind.MESH
    if stray_count or needed != declared or (intact and declared != held):
        raise _wrong_counts(kind, a, b, needed, declared, held, intact)
    if held != declared:
        raise _wrong_length(data, declared + _OVERHEAD)
    if not intact:
        raise _bad_checksum(data)
    return kind, a, b


def _payload_size(kind: int, a: int, b: int) -> int:
    if kind == Kind.HEIGHTFIELD:
        return 8 + 4 * a * a
    return 12 * (a + b) if kind == Kind.MESH else 12 * a


def _has_flipped_header_bit(data: bytes) -> bool:
    """Return whether flipping one bit of the header would mend the file, which shows damage after writing."""
    header = int.from_bytes(data[: HEADER.size], "little")
    for bit in range(8 * _KIND_AT, 8 * HEADER.size):
        mended = (header ^ 1 << bit).to_bytes(HEADER.size, "little")
        _, _, kind, a, b, declared = HEADER.unpack(mended)
        if declared == _payload_size(kind, a, b) and _checksum_holds(mended + data[HEADER.size :]):
            return True
    return False


def _check_signature(data: bytes) -> None:
    if data.startswith(SIGNATURE):
        return
    if SIGNATURE.startswith(data):
        raise _truncated(len(data), f"at least {_OVERHEAD}")
    if is_lfs_pointer(data):
        raise JcolError("git-lfs-pointer", "this is a Git LFS pointer, not the buffer that it stands for")
    if _checksum_holds(SIGNATURE + data[len(SIGNATURE) :]):
        raise _bad_checksum(data, "the signature")
    found, ours = data[: len(SIGNATURE)].hex(" "), SIGNATURE.hex(" ")
    if data.startswith(_CONVERTED_SIGNATURES):
        raise _treated_as_text("its line endings were converted", found, ours)
    if data.startswith(_RECODED_SIGNATURES):
        raise _treated_as_text("it was re-encoded, and its line endings may have changed", found, ours)
    message = "this is not a jolt-assets buffer: it lacks the signature, so another tool may have written it"
    raise JcolError("jcol-foreign", message, actual=found, expected=ours)


def _check_layout(data: bytes) -> None:
    layout = int.from_bytes(data[_LAYOUT_AT:_KIND_AT], "little")
    if len(data) < _KIND_AT or layout == LAYOUT:
        return
    if _checksum_holds(data[:_LAYOUT_AT] + LAYOUT.to_bytes(2, "little") + data[_KIND_AT:]):
        raise _bad_checksum(data, f"the layout version, which reads {layout},")
    if layout > LAYOUT:
        message = f"the buffer has layout version {layout}, which is newer than this release can read"
        raise JcolError("jcol-newer-layout", message, actual=str(layout), expected=str(LAYOUT))
    message = f"the header gives layout version 0 at byte {_LAYOUT_AT}, and there is none such"
    raise JcolError("jcol-bad-header", message, actual="0", expected=str(LAYOUT))


def _checksum_holds(data: bytes) -> bool:
    return len(data) >= _OVERHEAD and zlib.crc32(data[:-_CRC_SIZE]) == _stored_checksum(data)


def _stored_checksum(data: bytes) -> int:
    return int.from_bytes(data[-_CRC_SIZE:], "little")


def _bad_checksum(data: bytes, part: str = "") -> JcolError:
    cause = f"{part} is damaged" if part else "the file is corrupt"
    return JcolError(
        "jcol-checksum",
        f"the CRC-32 checksum does not match the content: {cause}",
        actual=f"{zlib.crc32(data[:-_CRC_SIZE]):08x}",
        expected=f"{_stored_checksum(data):08x}",
    )


def _truncated(size: int, whole: str) -> JcolError:
    state = f"it ends after {size:,} of {whole} bytes" if size else "it is empty"
    message = f"the buffer is truncated: {state}"
    return JcolError("jcol-truncated", message, actual=f"{size:,} bytes", expected=f"{whole} bytes")


def _treated_as_text(what: str, actual: str, expected: str) -> JcolError:
    message = f"the buffer was treated as text: {what}"
    return JcolError("jcol-line-endings", message, actual=actual, expected=expected)


def _wrong_length(data: bytes, size: int) -> JcolError:
    if len(data) < size:
        return _truncated(len(data), f"{size:,}")
    actual, expected = f"{len(data):,} bytes", f"{size:,} bytes"
    # A converter that skips existing CRLFs spares the signature, and lengthens the payload.
    if data.count(b"\n") == data.count(b"\r\n") > len(data) - size and not _checksum_holds(data[:size]):
        return _treated_as_text("its line endings were converted", actual, expected)
    message = f"the buffer has {len(data) - size:,} trailing bytes after its end at byte {size:,}"
    return JcolError("jcol-trailing-bytes", message, actual=actual, expected=expected)


def _wrong_counts(kind: Kind, a: int, b: int, needed: int, declared: int, held: int, intact: bool) -> JcolError:
    content = {
        Kind.CONVEX: f"{a:,} points",
        Kind.MESH: f"{a:,} vertices and {b:,} triangles",
        Kind.HEIGHTFIELD: f"{a:,} × {a:,} samples",
    }[kind]
    if b and kind is not Kind.MESH:
        content += f" (and a second count of {b:,}, which must be 0)"
    message = (
        f"the counts at byte {_COUNTS_AT} do not match the payload: {content} take {needed:,} bytes, "
        f"the header gives a length of {declared:,}, and the file holds {held:,}"
    )
    if not intact:
        message += "; the checksum fails too, so the file is corrupt"
    return JcolError("jcol-count-mismatch", message, actual=f"{held:,} bytes", expected=f"{needed:,} bytes")
