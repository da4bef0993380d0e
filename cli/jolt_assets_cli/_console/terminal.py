"""Writing to a terminal, whatever its code page, so that users' text stays text."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
from typing import TextIO

# Control characters, and those that break a line or reverse the text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub's runner obeys a line of the log that starts with `::`, or has `##[` anywhere.
_RUNNER_COMMAND = re.compile(r"^\s*::|##\[")
_PLAIN_SPELLINGS = {
    "×": "x",
    "→": "->",
    "≤": "<=",
    "≥": ">=",
    "±": "+/-",
    "−": "-",
    "²": "^2",
    "³": "^3",
    "¹": "1",
    "·": "*",
    "°": " deg",
}
_STYLES = {"error": "1;31", "warning": "1;33", "note": "1;36", "good": "1;32", "bold": "1", "dim": "2"}


def prepare_streams() -> tuple[TextIO, TextIO]:
    """Make both streams take any text, even one that the process was started without."""
    codecs.register_error("plain-spelling", _spell_plainly)
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)
    return sys.stdout, sys.stderr


def _prepared(stream: TextIO | None) -> TextIO:
    if stream is None:
        stream = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    elif isinstance(getattr(stream, "buffer", None), io.FileIO):
        # Under PYTHONUNBUFFERED, Python would drop without a word what a filling disk did not take.
        stream = open(stream.fileno(), "w", buffering=1, encoding=stream.encoding, closefd=False)  # noqa: SIM115
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="plain-spelling")
    return stream


def visible(text: str) -> str:
    """Text on one line, with anything that a terminal or a CI log would act on written as an escape."""
    text = _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)
    if "::" in text or "##[" in text:
        return _RUNNER_COMMAND.sub(lambda match: f"{match[0][:-1]}\\x{ord(match[0][-1]):02x}", text)
    return text


def as_printed(text: str, stream: TextIO) -> str:
    """Text as a stream will spell it in its code page."""
    encoding = stream.encoding or "utf-8"
    return text.encode(encoding, stream.errors or "strict").decode(encoding)


class Painter:
    """Colours text, if a stream is a terminal that takes colour."""

    def __init__(self, stream: TextIO) -> None:
        self._enabled = takes_colour(stream)

    def __call__(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._enabled else text


def complain(message: str) -> None:
    """Say why a command could not run."""
    lines = "\n".join(map(visible, message.split("\n")))
    print(f"{Painter(sys.stderr)('error', 'error')}: {lines}", file=sys.stderr)


def write_exactly(text: str) -> None:
    """Print UTF-8 without changing line ends, for output that another program reads."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))


def drop_unwritable_output(*streams: TextIO) -> None:
    """Discard output that a closed pipe or a full disk refuses, so that Python does not fail again on exit."""
    for stream in streams:
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def takes_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR") or not stream.isatty() or os.environ.get("TERM") == "dumb":
        return False
    # Windows' old console prints escapes as they are. Its modern terminals announce themselves.
    return os.name != "nt" or any(name in os.environ for name in ("WT_SESSION", "TERM_PROGRAM", "TERM"))


def _spell_plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    characters = error.object[error.start : error.end]
    return "".join(_PLAIN_SPELLINGS.get(character) or ascii(character)[1:-1] for character in characters), error.end


def print_patch(patch: str, stream: TextIO) -> None:
    """Print a patch: byte for byte if standard output is redirected, and otherwise in a form that is safe to show."""
    if stream is sys.stdout and not stream.isatty():
        write_exactly(patch)
    else:
        stream.writelines(visible(line.expandtabs()) + "\n" for line in patch.splitlines())
