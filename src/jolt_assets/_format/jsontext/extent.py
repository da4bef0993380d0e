"""How deep and how large a JSON text is, measured before a parser allocates anything for it."""

from __future__ import annotations

import re
from itertools import islice

from jolt_assets._base import limits

STRING = r'"(?:[^"\\\r\n]++|\\.)*+"?'
COMMENT = r"(?://|\#)[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)"

_NEXT_BRACKET = re.compile(rf"(?:[^\"\[\]{{}}/\#]++|{STRING}|{COMMENT}|/)*+(?:([\[{{])|([\]}}])|\Z)")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}/#'))
_AS_SQUARE = bytes.maketrans(b"{}", b"[]")
_BYTES_AT_ONCE = 1 << 18


def has_too_many_containers(text: str) -> bool:
    """Return whether there are more arrays and objects than the limit. Parsed, each `[]` would take 64 bytes."""
    most = limits.MAX_JSON_CONTAINERS
    if len(text) <= most or text.count("[") + text.count("{") <= most:
        return False
    if (brackets := _plain_brackets(text)) is not None:
        return brackets.count(b"[") > most
    return any(islice((token for token in _NEXT_BRACKET.finditer(text) if token[1]), most, None))


def offset_of_excess_nesting(text: str) -> int | None:
    if _is_plainly_shallow(text):
        return None
    depth = 0
    for token in _NEXT_BRACKET.finditer(text):
        if token[2]:
            depth = max(depth - 1, 0)
        elif token[1]:
            depth += 1
            if depth > limits.MAX_NESTING:
                return token.start(1)
    return None


def _is_plainly_shallow(text: str) -> bool:
    """Return whether nesting is surely within the limit. It strips the innermost brackets in C, level by level."""
    if (brackets := _plain_brackets(text)) is None:
        return False
    for levels in range(limits.MAX_NESTING + 1):
        if b"[]" not in brackets:
            return levels + brackets.count(b"[") <= limits.MAX_NESTING
        if b"[" * (limits.MAX_NESTING + 1) in brackets:
            break
        brackets = brackets.replace(b"[]", b"")
    return False


def _plain_brackets(text: str) -> bytes | None:
    """The brackets outside strings, all made square. None if there is a comment, which may hold quotes and brackets."""
    data = text.encode("utf-8", "replace")
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    structure = data.translate(_AS_SQUARE, _NOT_STRUCTURE).replace(b'""', b"")
    brackets = bytearray()
    in_string = 0
    for start in range(0, len(structure), _BYTES_AT_ONCE):  # in parts, to bound the memory
        pieces = structure[start : start + _BYTES_AT_ONCE].split(b'"')
        brackets += b"".join(pieces[in_string::2])
        in_string = (in_string + len(pieces) - 1) % 2
    return None if b"/" in brackets or b"#" in brackets else bytes(brackets)
