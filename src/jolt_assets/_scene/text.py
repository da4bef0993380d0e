"""Text formats, however an editor saved them."""

from __future__ import annotations

import codecs
import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.damage import text_error
from jolt_assets._scene.scene import EXPORT_AGAIN, MeshFileError, excerpt

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CHARACTERS_AT_ONCE = 1 << 20
_COMMENT = re.compile(r"(?<!1\.)#.*")  # 1.#INF is no 1 with a comment
_DECIMAL_COMMA = re.compile(r"[-+]?\d*+,\d++([eE][-+]?\d++)?")
_WINDOWS_NON_FINITE = re.compile(r"[-+]?(1\.#\w*|nan\(\w*\))", re.IGNORECASE)  # as Microsoft's printf writes them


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
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    content = len(text.rstrip("\x1a\x00\n"))
    return text[:content] + "\n" * text.count("\n", content)


def lines_of(text: str) -> Iterator[str]:
    """The lines of decoded text, without holding them all at once."""
    start = 0
    while (end := text.find("\n", start + _CHARACTERS_AT_ONCE)) >= 0:
        yield from text[start:end].split("\n")
        start = end + 1
    yield from text[start:].split("\n")


def without_comment(row: str) -> str:
    return _COMMENT.sub("", row) if "#" in row else row


def parse_points(rows: Sequence[str], line_numbers: Sequence[int], most: int) -> Floats:
    """The first three numbers of each row, which has no comment and at most so many numbers."""
    if not rows:
        return np.empty((0, 3))
    try:
        if all(rows) and max(map(len, rows)) < _CHARACTERS_AT_ONCE:  # numpy would pass over an empty row
            points = np.loadtxt(rows, comments=None, ndmin=2)
            if len(points) == len(rows) and 3 <= points.shape[1] <= most:
                return np.ascontiguousarray(points[:, :3])
    except ValueError:
        pass
    parsed = (_parse_point(row, line, most) for row, line in zip(rows, line_numbers, strict=True))
    return np.fromiter(parsed, np.dtype((np.float64, 3)), len(rows))


def _parse_point(row: str, line: int, most: int) -> list[float]:
    words = row.split(None, most)
    if not 3 <= len(words) <= most:
        raise MeshFileError(f"a vertex needs three numbers with spaces between, not {excerpt(row)}", line=line)
    return [parse_number(word, line) for word in words][:3]


def parse_number(word: str, line: int) -> float:
    try:
        return float(word)
    except ValueError:
        if _WINDOWS_NON_FINITE.fullmatch(word):
            return math.nan
        if _DECIMAL_COMMA.fullmatch(word):
            message, hint = f"{excerpt(word)} has a decimal comma", "Write numbers with a point, such as 0.5."
        else:
            message, hint = f"{excerpt(word)} is not a number", EXPORT_AGAIN
        raise text_error(word, message, hint, line) from None
