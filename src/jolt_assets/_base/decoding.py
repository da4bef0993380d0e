"""Decodes every text file that we read, in whatever encoding an editor chose."""

from __future__ import annotations

import json
from dataclasses import dataclass


@dataclass(frozen=True)
class DecodedText:
    """A file's text, and what it takes to write it back the same way."""

    text: str
    encoding: str
    byte_order_mark: bytes = b""
    bad_bytes: bytes = b""
    """The first bytes that are not in the encoding. `text` has U+FFFD for them, and for any later ones."""
    bad_offset: int = 0

    @property
    def plain(self) -> str:
        """The text with LF line ends, and without what joining files or a DOS tool leaves in it."""
        text = self.text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
        end = len(text.rstrip("\x1a\x00\n"))
        return text[:end] + "\n" * text.count("\n", end)

    def encode(self, text: str) -> bytes:
        """Return new text as bytes, in this file's encoding."""
        return self.byte_order_mark + text.encode(self.encoding)


def decode_text(data: bytes, *, code_page: str | None = None) -> DecodedText:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a byte order mark.

    A file that is not valid UTF-8 is read in `code_page`, if its format allows one.
    """
    encoding = json.detect_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):  # `fix` has to write the same byte order back
        encoding += "-le" if data[0] == 0xFF else "-be"
    content = data.removeprefix("\ufeff".encode(encoding))
    mark = data[: len(data) - len(content)]
    try:
        return DecodedText(content.decode(encoding), encoding, mark)
    except UnicodeDecodeError as error:
        if code_page and encoding == "utf-8":
            return DecodedText(content.decode(code_page, "replace"), code_page, mark)
        offset = len(content[: error.start].decode(encoding))
        text = content.decode(encoding, "replace")
        return DecodedText(text, encoding, mark, content[error.start : error.end], offset)
