"""Text formats, however an editor saved them."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator, Sequence

import numpy as np

from jolt_assets._geometry.vectors import Floats
from jolt_assets._mesh_files.scene import EXPORT_AGAIN, MeshFileError, excerpt

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CHARACTERS_AT_ONCE = 1 << 20
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+([eE][-+]?\d+)?")


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with plain line ends."""
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    if encoding is None and data[:4].count(0) == 2:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    if encoding is not None:
        text = data.decode(encoding, errors="replace")
    else:
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    # Joined files have marks in the middle, and DOS tools end a file with Ctrl-Z.
    return text.replace("\ufeff", "").rstrip("\x1a\x00").replace("\r\n", "\n").replace("\r", "\n")


def lines_of(text: str) -> Iterator[str]:
    """The lines of decoded text, without holding them all at once."""
    start = 0
    while (end := text.find("\n", start + _CHARACTERS_AT_ONCE)) >= 0:
        yield from text[start:end].split("\n")
        start = end + 1
    yield from text[start:].split("\n")


def parse_points(rows: Sequence[str], line_numbers: Sequence[int]) -> Floats:
    """The first three numbers of each row."""
    if not rows:
        return np.empty((0, 3))
    try:
        if all(row and row[0] != "#" for row in rows):  # numpy would pass over an empty row
            points = np.loadtxt(rows, usecols=(0, 1, 2), ndmin=2)
            if len(points) == len(rows):
                return points
    except ValueError:
        pass
    return np.array([_parse_point(row, line) for row, line in zip(rows, line_numbers, strict=True)])


def _parse_point(row: str, line: int) -> list[float]:
    words = row.partition("#")[0].split()[:3]
    if len(words) < 3:
        raise MeshFileError(f"a vertex needs three numbers with spaces between, not {excerpt(row)}", line=line)
    return [parse_number(word, line) for word in words]


def parse_number(word: str, line: int | None) -> float:
    try:
        return float(word)
    except ValueError:
        if _DECIMAL_COMMA.fullmatch(word):
            message, hint = f"{excerpt(word)} has a decimal comma", "Write numbers with a point, such as 0.5."
        else:
            message, hint = f"{excerpt(word)} is not a number", EXPORT_AGAIN
        raise MeshFileError(message, hint, line) from None
