"""From bytes to text, in whatever encoding an editor chose."""

from __future__ import annotations

import codecs
import json
from dataclasses import dataclass

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


@dataclass(frozen=True)
class DecodedText:
    """A file's text, and what it takes to write it back the same way."""

    text: str
    encoding: str
    byte_order_mark: bytes = b""
    bad_bytes: bytes = b""
    """The first bytes that are not in the encoding. `text` has U+FFFD for them, and for any later ones."""
    bad_offset: int = 0

    def encode(self, text: str) -> bytes:
        return self.byte_order_mark + text.encode(self.encoding)


def decode_text(data: bytes) -> DecodedText:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    mark, encoding = next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", ""))
    encoding = encoding or json.detect_encoding(data)
    content = data[len(mark) :]
    try:
        return DecodedText(content.decode(encoding), encoding, mark)
    except UnicodeDecodeError as error:
        offset = len(content[: error.start].decode(encoding))
        text = content.decode(encoding, "replace")
        return DecodedText(text, encoding, mark, content[error.start : error.end], offset)
