"""Whether a file can be read, and is JSON."""

from __future__ import annotations

import re

from jolt_assets._base import limits
from jolt_assets._base.decoding import DecodedText
from jolt_assets._base.files import FileTooLargeError, reason
from jolt_assets._base.rule import ERROR, PROJECT, UPSTREAM, Problem, Problems, Rules
from jolt_assets._base.text_damage import damage_at
from jolt_assets._base.wording import show
from jolt_assets._format.jsontext.parsing import Fault, FaultKind
from jolt_assets._format.jsontext.positions import Lines

RULES = Rules("Files and JSON")
_SIZE_LIMIT = f"{limits.MAX_DOCUMENT_BYTES // limits.MEBIBYTE} MiB"

UNREADABLE_FILE = RULES.define(
    "unreadable-file",
    ERROR,
    PROJECT,
    summary="A file or folder cannot be read.",
    explanation="Nothing in it was checked. The message gives the system's reason.",
    hint="Check its permissions, and that no other program has locked it.",
    essential=True,
)
FILE_TOO_LARGE = RULES.define(
    "file-too-large",
    ERROR,
    PROJECT,
    summary=f"A document is larger than {_SIZE_LIMIT}, or has over {limits.MAX_JSON_CONTAINERS:,} arrays and objects.",
    explanation="It is refused unread, so that one stray file cannot exhaust a CI machine's memory.",
    hint="Move the geometry into .jcol buffers, or split the asset.",
    essential=True,
)
GIT_LFS_POINTER = RULES.define(
    "git-lfs-pointer",
    ERROR,
    PROJECT,
    summary="A file is a Git LFS pointer.",
    explanation="The checkout has the small text file that stands for the content, and not the content.",
    hint="Run `git lfs pull`. In GitHub Actions, give actions/checkout `lfs: true`.",
    essential=True,
)
BAD_ENCODING = RULES.define(
    "bad-encoding",
    ERROR,
    UPSTREAM,
    summary="A document is not UTF-8 or UTF-16.",
    explanation='This usually means that an editor saved it as "ANSI", which garbles names on other machines.',
    hint="Save the file as UTF-8.",
)
JSON_SYNTAX = RULES.define(
    "json-syntax",
    ERROR,
    UPSTREAM,
    summary="A document is not JSON.",
    explanation="No loader can read it, and nothing after the fault was checked.",
    hint="Correct the JSON here, or just before.",
    essential=True,
)
NESTING_TOO_DEEP = RULES.define(
    "nesting-too-deep",
    ERROR,
    PROJECT,
    summary=f"Arrays and objects nest more than {limits.MAX_NESTING} deep.",
    explanation="An asset needs 7 levels. Much deeper input can overflow a loader's stack, so it is refused unread.",
    hint="Flatten the data, or keep it in a file of its own.",
    essential=True,
)
JSON_COMMENT = RULES.define(
    "json-comment",
    ERROR,
    UPSTREAM,
    summary="A document has a comment.",
    explanation="JSON has no comments, although some editors allow them. A strict loader stops at the first.",
    hint="Remove the comment. A record's `name` can hold any text.",
    example=('"mass": 2 // steel', '"mass": 2, "name": "Steel"'),
)
JSON_TRAILING_COMMA = RULES.define(
    "json-trailing-comma",
    ERROR,
    UPSTREAM,
    summary="A comma follows the last item of an array or object.",
    explanation="JSON does not allow it, and a strict loader stops there.",
    hint="Remove the comma.",
    example=('"size": [1, 1, 1,]', '"size": [1, 1, 1]'),
)
JSON_DUPLICATE_KEY = RULES.define(
    "json-duplicate-key",
    ERROR,
    UPSTREAM,
    summary="An object has the same field twice.",
    explanation="Some loaders take the first value and some the last. The other rules see the last.",
    hint="Keep one of the two.",
    example=('"mass": 2, "mass": 20', '"mass": 20'),
)
JSON_NON_FINITE = RULES.define(
    "json-non-finite",
    ERROR,
    UPSTREAM,
    summary="A document has NaN or Infinity.",
    explanation="Python writes these words, but they are not JSON. Jolt would take them, and spread them to every "
    "body that they touch.",
    hint="Write a finite number, and look for a division by zero in the exporter. A hole in a height field is null.",
)

# What stands at a syntax error, what it is, and the way out.
_SYNTAX_CAUSES = (
    (r"'", "a single quote", 'Use double quotes (").'),
    (r"(True|False|None|TRUE|FALSE|NULL|undefined)\b", "a word that is not JSON", "Write true, false or null."),
    (r"[-+]?(?i:nan|inf|infinity)\b", "NaN or infinity, which JSON does not have", "Write a finite number."),
    (r"[-+]?\.|\+\d|(?<=0)\d", "a malformed number", "Write numbers as 0.5, 5 or 5e-3."),
    (r"(?<=\d,)\d", "what may be a decimal comma", "Write numbers with a decimal point, as 0.5."),
)
# An editor that replaces quotes as they are typed leaves the opening one of an edited string plain.
_HALF_TYPOGRAPHIC = r'"[^"\u201c\u201d]*+[\u201c\u201d]\s*+[,:\]}\r\n]'
_PARSER_COMPLAINTS = (
    ("Invalid \\", "a backslash starts no valid escape", "In a path, write / or \\\\."),
    ("Invalid control", "a string holds a line break or tab, or lacks its closing quote", ""),
    ("Expecting ','", "expected a comma or a closing bracket", ""),
    ("Expecting ':'", "expected a colon", ""),
    ("Expecting property", "expected a field name in double quotes", ""),
    ("Extra data", "text follows the end of the document", "Remove it, or look for a bracket that closes too early."),
)


def unreadable(error: OSError) -> Problem:
    if isinstance(error, FileTooLargeError):
        message = f"the file has {error.size:,} bytes, past the size limit of {_SIZE_LIMIT}"
        return FILE_TOO_LARGE.at((), message, f"{error.size:,} bytes", f"at most {_SIZE_LIMIT}")
    return UNREADABLE_FILE.at((), f"cannot be read: {reason(error)}")


def lfs_pointer() -> Problem:
    return GIT_LFS_POINTER.at((), "this is a Git LFS pointer, not the file that it stands for", offset=0)


def check_text(decoded: DecodedText, faults: list[Fault], lines: Lines) -> Problems:
    if decoded.bad_bytes:
        encoding = decoded.encoding.upper().removesuffix("-LE").removesuffix("-BE")
        message = f"the file's encoding is not valid {encoding}; it may have been saved in a Windows code page"
        yield BAD_ENCODING.at((), message, f"bytes {decoded.bad_bytes.hex(' ')}", encoding, offset=decoded.bad_offset)
    for fault in faults:
        yield _describe(fault, decoded.text, lines)._replace(offset=fault.offset)


def _describe(fault: Fault, text: str, lines: Lines) -> Problem:
    match fault.kind:
        case FaultKind.TOO_DEEP:
            message = f"the nesting of arrays and objects is deeper than {limits.MAX_NESTING} levels"
            return NESTING_TOO_DEEP.at((), message, "more levels", f"at most {limits.MAX_NESTING} levels")
        case FaultKind.TOO_MANY:
            most = f"{limits.MAX_JSON_CONTAINERS:,} arrays and objects"
            return FILE_TOO_LARGE.at(
                (), f"the file has more than {most}, which is the limit", "more of them", f"at most {most}"
            )
        case FaultKind.COMMENT:
            return JSON_COMMENT.at((), "JSON does not allow a comment")
        case FaultKind.TRAILING_COMMA:
            return JSON_TRAILING_COMMA.at((), "JSON does not allow a trailing comma")
        case FaultKind.DUPLICATE_NAME:
            first = lines.place(fault.first_offset).line
            message = f"duplicate JSON key {show(fault.detail)}: this object already has it on line {first}"
            return JSON_DUPLICATE_KEY.at(fault.path, message, show(fault.detail), "each field once")
        case FaultKind.NON_FINITE:
            message = f"JSON does not allow {fault.detail}"
            return JSON_NON_FINITE.at(fault.path, message, fault.detail, "a finite number")
        case FaultKind.SYNTAX:
            cause, hint = _syntax_cause(fault, text)
            rest = text[fault.offset : fault.offset + 20].splitlines()
            return JSON_SYNTAX.at((), f"invalid JSON: {cause}", show(rest[0]) if rest else None, hint=hint)


def _syntax_cause(fault: Fault, text: str) -> tuple[str, str]:
    if not text.strip():
        return "the file is empty", "Export the asset again, or restore the file."
    if fault.offset >= len(text.rstrip()) or fault.detail.startswith("Unterminated"):
        return "the file ends early, so it is truncated or lacks a closing bracket", "Complete or restore the file."
    if not fault.detail.startswith("Invalid"):
        if damage := damage_at(text, fault.offset) or damage_at(text[: fault.offset + 20]):  # or the file is no JSON
            return f"found {damage.found}", damage.hint
        for pattern, found, hint in _SYNTAX_CAUSES:
            if re.compile(pattern).match(text, fault.offset):
                return f"found {found}", hint
    if re.compile(_HALF_TYPOGRAPHIC).search(text, text.rfind("\n", 0, fault.offset) + 1, fault.offset + 1):
        return "a string may end in a typographic quote", 'Use plain double quotes (").'
    for start, complaint, hint in _PARSER_COMPLAINTS:
        if fault.detail.startswith(start):
            return complaint, hint
    return "expected a value", ""
