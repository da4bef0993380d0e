"""Changes to a file that get past its syntax or its checksum, and so reach the code behind them.

Each mutator takes a file's bytes, a source of chance, and `blind`, which changes bytes without regard to their meaning.
"""

import base64
import contextlib
import copy
import json
import re
import struct
import zlib

NUMBERS = [0, 1, -1, 2, 3, 0.5, 0.01, 1e-7, 1e-30, 1e-45, 90, -180, 180, 0.79999999, 255, 65536, 10**6, 2**31, 2**32]
NUMBERS += [2**64, 1e19, 3e38, -3e38, 1e300, 10**400, float("nan")]
VALUES = [
    *NUMBERS,
    *(None, True, "", "x", "root", "1,5", "[[", "\0", "a\ud83d", "../a", "/a", "a" * 300),
    *([], {}, [[]], [None] * 4, [0, 0], [0, 0, 0], [0, 0, 0, 0], [1, 2, 3], [3e38] * 3, [1e-45] * 3, [3e38] * 4),
    *({"type": []}, {"a": 1}),
]
_WORDS = [b"", b"0", b"-1", b"3", b"4294967295", b"1e38", b"1e-30", b"nan", b"9" * 30, b"9" * 5000, b"1,5", b"1_0"]
_WORDS += [b"\xff\xff\xff\x7f", b"\n", b"\r", b" ", b"\\", b"\0", b"\xa0", b"\xef\xbb\xbf"]
_ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")
_GLB_START = struct.Struct("<4sIII4s")


def splice(data, chance, words=()):
    """A stand-in for libFuzzer's blind mutations."""
    start = chance.randrange(len(data) + 1)
    piece = chance.choice([chance.choice([*_WORDS, *words]), chance.randbytes(4)])
    end = start + chance.choice([0, 4, len(piece), len(piece)])  # the same length keeps what follows in place
    return data[:start] + piece + data[end:] * (chance.random() < 0.9)


def text(data, chance, blind):
    """Change a number or a line, or save the file another way."""
    lines, numbers, roll = data.splitlines(keepends=True), list(re.finditer(rb"[\d.]+", data)), chance.random()
    if roll < 0.3 and numbers:
        start, end = chance.choice(numbers).span()
        return data[:start] + chance.choice([chance.choice(_WORDS), chance.choice(numbers)[0]]) + data[end:]
    if roll < 0.45 and lines:
        at = chance.randrange(len(lines))
        lines[at : at + chance.randint(0, 1)] = chance.choices(lines, k=chance.randint(0, 2))
        return b"".join(lines)
    if roll < 0.47:
        return data.decode("utf-8", "replace").encode(chance.choice(_ENCODINGS), "replace")
    return blind(data)


def json_text(data, chance, blind, values=()):
    """Mostly, change one value and keep the syntax."""
    if chance.random() < 0.85:
        with contextlib.suppress(ValueError, RecursionError):
            root = json.loads(data)
            change_a_value(root, chance, values)
            return json.dumps(root, indent=chance.choice([None, None, None, 1])).encode()
    return text(data, chance, blind)


def change_a_value(root, chance, values=()):
    places = list(_places(root))
    if not places:
        return
    (owner, step), (other_owner, other_step) = chance.choices(places, k=2)
    old, other, roll = owner[step], copy.deepcopy(other_owner[other_step]), chance.random()
    if roll < 0.1:
        del owner[step]
    elif roll < 0.2 and isinstance(owner, list):
        owner.insert(step, copy.deepcopy(old))
    elif roll < 0.3 and isinstance(owner, dict):
        owner[chance.choice([str(other_step), chance.choice(values or ["x"])])] = other
    elif roll < 0.85 and type(old) is int and chance.random() < 0.5:
        owner[step] = old + chance.choice([-2, -1, 1, 2, 4])
    elif roll < 0.85 and type(old) in (int, float):
        owner[step] = chance.choice(NUMBERS)
    elif roll < 0.85 and isinstance(old, str):
        owner[step] = chance.choice([*values, *(at[key] for at, key in places if isinstance(at[key], str))])
    else:
        owner[step] = chance.choice([other, copy.deepcopy(chance.choice(VALUES))])


def _places(value):
    """Every container and step, with only the start of a long array of numbers."""
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            if isinstance(step, str) or step < 4 or isinstance(value[step], dict):
                yield value, step
                yield from _places(value[step])


def gltf(data, chance, blind, values=()):
    """Change the JSON or the binary data, and wrap them again."""
    if chance.random() < 0.1 or len(data) < _GLB_START.size:
        return blind(data)
    if not data.startswith(b"glTF"):
        embedded = re.search(rb"(?<=base64,)(?:[\w+/]{4})+", data)
        if embedded and chance.random() < 0.2:
            binary = _in_place(base64.b64decode(embedded[0], b"+_"), chance, blind)
            return data[: embedded.start()] + base64.b64encode(binary) + data[embedded.end() :]
        return json_text(data, chance, blind, values)
    end = _GLB_START.size + _GLB_START.unpack_from(data)[3]
    described, rest = data[_GLB_START.size : end], data[end:]
    if chance.random() < 0.25:
        rest = rest[:8] + _in_place(rest[8:], chance, blind)
    else:
        described = json_text(described, chance, blind, values)
        described += b" " * (-len(described) % 4)
    length = _GLB_START.size + len(described) + len(rest)
    return _GLB_START.pack(b"glTF", 2, length, len(described), b"JSON") + described + rest


def jcol(data, chance, blind):
    """Mostly, change the payload or a count, and make the header and the checksum agree with it."""
    if chance.random() < 0.25 or len(data) < 28:
        return blind(data)
    kind, a, b = struct.unpack_from("<HII", data, 10)
    if chance.random() < 0.3:
        kind, a, b = chance.randint(1, 3), chance.choice([a, chance.randrange(20)]), chance.randrange(20)
    b *= kind == 2
    size = min(8 + 4 * a * a if kind == 3 else 12 * (a + b), 1 << 14)
    payload = _in_place(data[24:-4], chance, blind)[:size].ljust(size, b"\0")
    content = data[:10] + struct.pack("<HIII", kind, a, b, size) + payload
    return content + struct.pack("<I", zlib.crc32(content))


def _in_place(binary, chance, blind):
    """Keep the length, so that every offset into the data still holds."""
    if len(binary) < 4 or chance.random() < 0.4:
        return blind(binary)[: len(binary)].ljust(len(binary), b"\0")
    at, other = (4 * chance.randrange(len(binary) // 4) for _ in range(2))
    number = chance.choice([number for number in NUMBERS if not abs(number) > 3.4e38])
    word = chance.choice(
        [struct.pack("<f", number), struct.pack("<I", chance.randrange(16)), binary[other : other + 4]]
    )
    return binary[:at] + word + binary[at + 4 :]
