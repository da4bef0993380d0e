"""The GML script and the JavaScript loader read a buffer as the Python reader does."""

import base64
import json
import struct
import zlib

import numpy as np
import pytest

from jolt_assets import jcol
from jolt_assets._base.limits import FLOAT32_MAX, MAX_BUFFER_BYTES
from tests.loaders.running import HERE
from tests.support.cli import ROOT, SAMPLES
from tests.support.real_jolt import run_script

pytestmark = pytest.mark.jolt

FROZEN = {
    kind: (ROOT / "tests" / "data" / "frozen" / f"layout1_{kind}.jcol").read_bytes()
    for kind in ("convex", "mesh", "heightfield")
}
FIELDS = {"layout": (8, "<H"), "kind": (10, "<H"), "a": (12, "<I"), "b": (16, "<I"), "length": (20, "<I")}


def read(buffers, *arguments):
    """For each reader, a result for each buffer."""
    request = json.dumps([base64.b64encode(data).decode() for data in buffers])
    return json.loads(run_script(HERE / "read_buffers.mjs", *arguments, stdin=request))


def in_python(data):
    try:
        geometry = jcol.decode(data)
    except jcol.JcolError as error:
        return {"ok": False, "code": error.code}
    kind = type(geometry).__name__.removesuffix("Geometry").lower()
    arrays = {name: np.ravel(value).tolist() for name, value in vars(geometry).items()}
    if kind == "heightfield":
        arrays["heights"] = [None if height == FLOAT32_MAX else height for height in arrays["heights"]]
        arrays["sample_count"] = len(geometry.heights)
    return {"ok": True, "kind": kind, **arrays}


def assert_same_as_python(buffers, *arguments):
    expected = [in_python(data) for data in buffers]
    for reader, results in read(buffers, *arguments).items():
        assert all(result["ok"] or result.pop("message") for result in results)
        assert results == expected, reader
    return expected


def resealed(data, offset, form, value):
    """With one field changed, and a checksum that fits."""
    content = bytearray(data[:-4])
    struct.pack_into(form, content, offset, value)
    return bytes(content) + struct.pack("<I", zlib.crc32(content))


def fresh():
    random = np.random.default_rng(6)
    for count in (0, 1, 4, 9, 50):
        points = random.normal(size=(count, 3)) * 10.0 ** random.integers(-30, 30)
        heights = random.choice([0, -1.5, 1e-7, FLOAT32_MAX, -FLOAT32_MAX, 3.4028233e38], (count, count))
        yield jcol.ConvexGeometry(points)
        yield jcol.MeshGeometry(points, random.integers(max(count, 1), size=(2 * count, 3)))
        yield jcol.HeightFieldGeometry(heights, (0.25, 3))


def test_sound_buffers_read_the_same_whatever_buffer_crc32_does():
    buffers = [*FROZEN.values(), (SAMPLES / "buffers" / "barrel.jcol").read_bytes(), *map(jcol.encode, fresh())]
    assert {data[-1] >> 7 for data in buffers} == {0, 1}, "checksums of both signs"
    # A reader that accepted either convention would let these through.
    inverted = [data[:-4] + bytes(byte ^ 0xFF for byte in data[-4:]) for data in buffers]
    expected = assert_same_as_python(buffers + inverted, "all")
    assert [one["ok"] for one in expected] == [True] * len(buffers) + [False] * len(buffers)


def test_every_truncation_and_a_tail_get_pythons_verdict():
    buffers = [data[:size] for data in FROZEN.values() for size in range(len(data))]
    buffers += [data + tail for data in FROZEN.values() for tail in (b"\0", b"\n", data)]
    buffers.append(FROZEN["mesh"].ljust(MAX_BUFFER_BYTES + 1, b"\0"))
    codes = {one["code"] for one in assert_same_as_python(buffers)}
    assert codes == {"jcol-truncated", "jcol-trailing-bytes", "jcol-too-large"}


def test_a_false_header_field_gets_pythons_verdict():
    # 4 * (2³¹ + n)² and 12 * (2³⁰ + n) wrap round to the true length, in 64 and in 32 bits.
    buffers = []
    for data in FROZEN.values():
        for offset, form in FIELDS.values():
            (true,), most = struct.unpack_from(form, data, offset), 256 ** struct.calcsize(form)
            values = {0, 1, 2, 3, 4, true - 1, true + 1, true + 2**30, true + 2**31, most - 1}
            buffers += [resealed(data, offset, form, value % most) for value in sorted(values)]
    codes = {one.get("code") for one in assert_same_as_python(buffers)}
    assert codes == {None, "jcol-newer-layout", "jcol-bad-header", "jcol-count-mismatch"}


def test_damage_anywhere_is_refused():
    """Python goes on to work out what did the damage, so its code may be more exact."""
    buffers = [
        data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :]
        for data in FROZEN.values()
        for at in range(len(data))
        for bit in (range(8) if at < 24 else [at % 8])
    ]
    buffers += [FROZEN["mesh"].replace(b"\r\n", b"\n"), b"version https://git-lfs.github.com/spec/v1\n"]
    assert not any(in_python(data)["ok"] for data in buffers)
    gml, javascript = ([one.get("code") for one in results] for results in read(buffers).values())
    assert gml == javascript
    assert None not in gml
    assert gml[-2:] == ["jcol-foreign"] * 2
    assert set(gml[24 * 8 : 24 * 7 + len(FROZEN["convex"])]) == {"jcol-checksum"}


def test_geometry_that_would_crash_jolt_is_refused():
    mesh = FROZEN["mesh"]
    vertices, triangles = struct.unpack_from("<II", mesh, 12)
    cases = [
        (
            resealed(mesh, len(mesh) - 8, "<I", index),
            "index-out-of-range",
            f"triangle {triangles - 1} uses vertex {index}",
        )
        for index in (vertices, 2**31, 2**32 - 1)
    ]
    cases += [
        (resealed(data, offset, "<f", value), "float32-range", f"byte {offset}")
        for data in FROZEN.values()
        for offset in (24, 36)
        for value in (np.nan, np.inf, -np.inf)
    ]
    for results in read([data for data, _, _ in cases]).values():
        for result, (_, code, words) in zip(results, cases, strict=True):
            assert result["code"] == code
            assert words in result["message"]
