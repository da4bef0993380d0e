import pickle
import re
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from jolt_assets import InputError, jcol
from jolt_assets._base.catalogue import find_rule
from tests.support.documents import CUBE_TRIANGLES, cube

GEOMETRIES = [
    jcol.ConvexGeometry(cube()),
    jcol.MeshGeometry(cube() + cube(), [*CUBE_TRIANGLES, [8, 9, 10]]),
    jcol.HeightFieldGeometry(np.arange(16).reshape(4, 4), (0.5, 2)),
]
MESH = jcol.encode(GEOMETRIES[1])
each_buffer = pytest.mark.parametrize("data", [*map(jcol.encode, GEOMETRIES)], ids=["convex", "mesh", "heightfield"])


def sealed(content):
    return content + struct.pack("<I", zlib.crc32(content))


def patched(offset, layout, *values, data=MESH):
    field = struct.pack(layout, *values)
    return sealed(data[:offset] + field + data[offset + len(field) : -4])


def refusal(data):
    with pytest.raises(jcol.JcolError) as raised:
        jcol.decode(data)
    assert find_rule(raised.value.code).severity == "error"
    return raised.value


def test_the_bytes_are_those_of_the_layout():
    signature = bytes.fromhex("894A434F4C0D0A1A")
    mesh = jcol.MeshGeometry([[1, 2, 3]], [[0, 4, 5]])
    assert jcol.encode(mesh) == sealed(signature + struct.pack("<HHIII3f3I", 1, 2, 1, 1, 24, 1, 2, 3, 0, 4, 5))
    hull = jcol.ConvexGeometry([[1, 2, 3]])
    assert jcol.encode(hull) == sealed(signature + struct.pack("<HHIII3f", 1, 1, 1, 0, 12, 1, 2, 3))
    field = jcol.HeightFieldGeometry(np.array([[1, 3], [2, 4]]).T, (7, 8))
    assert jcol.encode(field) == sealed(signature + struct.pack("<HHIII6f", 1, 3, 2, 0, 24, 7, 8, 1, 2, 3, 4))


@given(
    arrays(np.float32, st.tuples(st.integers(0, 9), st.just(3))),
    arrays(np.uint32, st.tuples(st.integers(0, 9), st.just(3))),
)
def test_a_mesh_reads_back_bit_for_bit(vertices, triangles):
    mesh = jcol.decode(jcol.encode(jcol.MeshGeometry(vertices, triangles)))
    assert (mesh.vertices.tobytes(), mesh.triangles.tolist()) == (vertices.tobytes(), triangles.tolist())


@each_buffer
def test_a_buffer_reads_back(data):
    assert jcol.encode(jcol.decode(data)) == data


@each_buffer
def test_truncation_at_any_length(data):
    assert {refusal(data[:length]).code for length in range(len(data))} == {"jcol-truncated"}


@each_buffer
def test_any_flipped_bit_is_named_as_damage(data):
    for bit in range(8 * len(data)):
        damaged = bytearray(data)
        damaged[bit // 8] ^= 1 << bit % 8
        assert refusal(bytes(damaged)).code == "jcol-checksum"


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (patched(12, "<I", 2**32 - 1), "jcol-count-mismatch"),
        (patched(16, "<I", 1), "jcol-count-mismatch"),
        (patched(12, "<I", 999)[:-4] + MESH[-4:], "jcol-count-mismatch"),
        (patched(20, "<I", 0), "jcol-count-mismatch"),
        (patched(12, "<III", 10**8, 0, 12 * 10**8), "jcol-count-mismatch"),
        (patched(16, "<I", 1, data=jcol.encode(GEOMETRIES[0])), "jcol-count-mismatch"),
        (patched(8, "<H", 2), "jcol-newer-layout"),
        (patched(8, "<H", 2)[:12], "jcol-newer-layout"),
        (patched(8, "<H", 0), "jcol-bad-header"),
        (patched(10, "<H", 4), "jcol-bad-header"),
        (MESH + b"\n", "jcol-trailing-bytes"),
        (MESH + bytes(100), "jcol-trailing-bytes"),
        (MESH + MESH, "jcol-trailing-bytes"),
        (MESH.replace(b"\r\n", b"\n"), "jcol-line-endings"),
        (MESH.replace(b"\n", b"\r\n"), "jcol-line-endings"),
        (re.sub(rb"\r?\n", b"\r\n", MESH), "jcol-line-endings"),
        (MESH.decode("utf-8", "replace").encode(), "jcol-line-endings"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n", "git-lfs-pointer"),
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "jcol-foreign"),
        (b"{}", "jcol-foreign"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_kind_of_damage_has_its_code(data, code):
    assert refusal(data).code == code


@given(
    st.integers(0, 3), st.integers(0, 4), st.integers(0, 3), st.integers(0, 3), st.binary(max_size=48), st.booleans()
)
def test_any_header_is_read_or_refused(layout, kind, a, b, payload, honest):
    data = sealed(MESH[:8] + struct.pack("<HHIII", layout, kind, a, b, len(payload) if honest else 12) + payload)
    try:
        assert jcol.encode(jcol.decode(data)) == data
    except jcol.JcolError as error:
        assert error.code in ("jcol-bad-header", "jcol-newer-layout", "jcol-count-mismatch")


@pytest.mark.parametrize(
    "build",
    [
        lambda: jcol.ConvexGeometry([[1, 2]]),
        lambda: jcol.ConvexGeometry([[1e39, 0, 0]]),
        lambda: jcol.MeshGeometry(cube(), [[0, 1, -1]]),
        lambda: jcol.MeshGeometry(cube(), [[0, 1, 1.5]]),
        lambda: jcol.HeightFieldGeometry(np.zeros((4, 5)), (1, 1)),
    ],
)
def test_arrays_that_the_layout_cannot_hold_are_refused(build):
    with pytest.raises(InputError):
        build()


def test_a_buffer_past_the_limit_is_not_written(tmp_path):
    with pytest.raises(jcol.JcolError, match="8 MiB"):
        jcol.write(tmp_path / "a.jcol", jcol.ConvexGeometry(np.zeros((700_000, 3))))
    assert list(tmp_path.iterdir()) == []


def test_an_error_names_the_file_and_can_cross_to_another_process(tmp_path):
    (tmp_path / "a.jcol").write_bytes(MESH[:40])
    with pytest.raises(jcol.JcolError, match=r"a\.jcol.*truncated") as raised:
        jcol.read(tmp_path / "a.jcol")
    assert vars(pickle.loads(pickle.dumps(raised.value))) == vars(raised.value)
