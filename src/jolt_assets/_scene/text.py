"""Lines and numbers of the model formats that are text."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from jolt_assets._base.decoding import decode_text
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.damage import text_error
from jolt_assets._scene.scene import MeshFileError, excerpt

_CHARACTERS_AT_ONCE = 1 << 20
_COMMENT = re.compile(r"(?<!1\.)#.*")  # 1.#INF is no 1 with a comment
_DECIMAL_COMMA = re.compile(r"[-+]?\d*+,\d++([eE][-+]?\d++)?")
_WINDOWS_NON_FINITE = re.compile(r"[-+]?(1\.#\w*|nan\(\w*\))", re.IGNORECASE)  # as Microsoft's printf writes them


def decode(data: bytes) -> str:
    """Return a model's text, with LF line ends. Older Windows exporters write names in Windows-1252."""
    return decode_text(data, code_page="cp1252").plain


def lines_of(text: str) -> Iterator[str]:
    """Yield the lines of decoded text, without holding them all at once."""
    start = 0
    while (end := text.find("\n", start + _CHARACTERS_AT_ONCE)) >= 0:
        yield from text[start:end].split("\n")
        start = end + 1
    yield from text[start:].split("\n")


def without_comment(row: str) -> str:
    return _COMMENT.sub("", row) if "#" in row else row


def parse_points(rows: Sequence[str], line_numbers: Sequence[int], most: int) -> Floats:
    """Return the first three numbers of each row. A row has no comment, and at most `most` numbers."""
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
            hint = "Write numbers with a point, such as 0.5."
            raise text_error(word, f"{excerpt(word)} has a decimal comma", hint, line) from None
        raise text_error(word, f"{excerpt(word)} is not a number", line=line) from None
