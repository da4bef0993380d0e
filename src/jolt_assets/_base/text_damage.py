"""What editors, shells and version control leave in a text file, whatever its format."""

from __future__ import annotations

import re
from typing import NamedTuple


class Damage(NamedTuple):
    found: str
    """A noun phrase for the damage, such as "a web page"."""
    hint: str


_DAMAGE = (
    (r"<{7}|={7}|>{7}|\|{7}", "a Git merge conflict marker", "Finish the merge."),
    (r">>>> ORIGINAL", "a Perforce merge conflict marker", "Finish the merge."),
    (r"version https://git-lfs", "a Git LFS pointer, not the file that it stands for", "Run `git lfs pull`."),
    (r"\{\\rtf", "rich text (RTF)", "Save the file as plain text."),
    (r"```", "a Markdown code fence", "Remove the lines that start with ```."),
    (r"\x1b\[", "a terminal's colour code", "Write the file again, with the program's colours off."),
    (r"(?i:<!doctype html|<html)", "a web page", "Download the raw file, not the page that shows it."),
    (r"[\u201c\u201d\u201e\u2018\u2019]", "a typographic quote", 'Use plain double quotes (").'),
    (r"[\u2212\u2013]", "a typographic minus", "Use a plain hyphen (-)."),
    (
        r"[\u00a0\u2000-\u200f\u2028\u2029\u202f\u2060\u3000\ufeff]",
        "an invisible character",
        "Replace it with a plain space.",
    ),
    (r"\x1a", "a Ctrl-Z character", "Remove it. Windows' `copy` adds one when it joins files without /b."),
    (
        r"[^\x00]?(?:\x00[^\x00]){2}|\r\x00\n",
        "UTF-16 within other text",
        "Windows PowerShell's >> appends that. Save it all as UTF-8.",
    ),
    (r"\x00", "a NUL character", "Remove it. GameMaker's buffer_string ends with one; buffer_text does not."),
)


def damage_at(text: str, offset: int = 0) -> Damage | None:
    """Return the damage that stands at an offset where a parser has stopped, or None if none is known."""
    matching = (Damage(found, hint) for pattern, found, hint in _DAMAGE if re.compile(pattern).match(text, offset))
    return next(matching, None)
