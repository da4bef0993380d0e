"""OBJ, STL and PLY, and the triangulation that they share."""

import re
import struct

import numpy as np
import pytest

from jolt_assets import InputError
from jolt_assets._scene import read_scene
from jolt_assets._scene.polygons import triangulate
from jolt_assets._scene.scene import MeshFileError
from tests.convert.measuring import measure
from tests.convert.modelling import transform

OBJ = "# a tetrahedron\no Tür\nv 0 0 0\nv 1.5 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"
PYRAMID = [(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0), (1, 1, 3)]
PYRAMID_FACES = [(0, 1, 4), (3, 2, 1, 0), (1, 2, 4), (2, 3, 4), (3, 0, 4)]
FACET = "facet normal 0 0 1\n outer loop\n vertex 0 0 0\n vertex 1 0 0\n vertex 0 2e0 0\n endloop\nendfacet\n"


@pytest.fixture
def read(tmp_path):
    def run(suffix, content, up="z"):
        path = tmp_path / f"model{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_scene(path, up=up).objects

    return run


def measured(item):
    return measure(item.surface.vertices, item.surface.triangles)


OBJ_VARIANTS = {
    "crlf": OBJ.replace("\n", "\r\n"),
    "cr": OBJ.replace("\n", "\r"),
    **{name: OBJ.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")},
    "tabs": OBJ.replace(" ", "\t"),
    "no-break spaces": OBJ.replace(" ", "\xa0"),
    "indents and blank lines": OBJ.replace("\n", "  \n\n  "),
    "no last line end": OBJ.rstrip(),
    "ctrl-z": OBJ + "\x1a",
    "capitals": OBJ.replace("\nv", "\nV").replace("\nf", "\nF"),
    "trailing comments": re.sub(r"(\d)\n", r"\1 # note\n", OBJ),
    "a comment that ends in a backslash": OBJ.replace("v 1.5", "# C:\\models\\\nv 1.5"),
    "continued lines": OBJ.replace("f 1 2 4", "f 1 \\\n2 \\\n 4").replace("1.5 0", "1.5\\\n0"),
    "a comment after a vertex that ends in a backslash": OBJ.replace("v 0 0 0", "v 0 0 0 # C:\\models\\"),
    "a library that ends in a backslash": OBJ.replace("v 1.5", "mtllib C:\\models\\\nv 1.5"),
    "other continued statements": OBJ.replace("o Tür", "o \\\nTür") + "p 1 \\\n2\nparm u 0 \\\n 1\n",
    "a weight on one vertex": OBJ.replace("v 0 2 0", "v 0 2 0 0.5"),
    "ctrl-z and a line end": OBJ + "\x1a\r\n",
    "nuls": OBJ + "\0" * 600,
    "vertex colours": re.sub(r"(v .*)\n", r"\1 0.5 0.5 0.5\n", OBJ),
    "exponents": OBJ.replace("1.5", "+15E-1"),
    "uvs and normals": OBJ.replace("f 1 3 2", "vt 0 0\nvn 0 0 1\nusemtl a\ns off\nf 1/1/1 3//1 2/1"),
    "relative indices": OBJ.replace("v 0 0 3\nf 1 3 2", "f -3 -1 -2\nv 0 0 3"),
    "a missing material library": "mtllib ../nowhere.mtl\n" + OBJ,
}


@pytest.mark.parametrize("content", OBJ_VARIANTS.values(), ids=OBJ_VARIANTS)
def test_an_obj_reads_the_same_however_it_was_saved(read, content):
    (item,) = read(".OBJ", content)
    assert item.name == "Tür"
    assert measured(item).volume == pytest.approx(1.5)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("1.5", "1,5", 4, "decimal comma"),
        ("1.5 0 0", "1.5 0", 4, "three numbers"),
        ("v 1.5 0 0", "v", 4, "three numbers"),
        ("v 1.5 0 0", "v,1.5,0,0", 4, "not an OBJ statement"),
        ("1.5", "x", 4, "'x' is not a number"),
        ("f 1 2 4", "f 1 2 5", 8, "uses vertex 5"),
        ("f 1 2 4", "f 0 1 3", 8, "uses vertex 0"),
        ("f 1 2 4", "f 1 2 -5", 8, "uses vertex -5"),
        ("f 1 2 4", "f 1 2 " + "9" * 30, 8, "not a vertex number"),
        ("f 1 2 4", "f 1 2", 8, "three corners"),
        ("1.5 0 0\n", "1.5 0 0 ", 4, "'v' is not a number"),
        ("1.5", "\u22121.5", 4, "typographic minus"),
        ("f 1 2 4", "<<<<<<< HEAD\nf 1 2 4", 8, "merge conflict"),
        ("f 1 2 4\n", "f 1 2 4\n".encode("utf-16-le").decode(), 8, "UTF-16 within other text"),
        ("0 0 3", "0 0 -1.#IND00", None, "'Tür' has a coordinate that is NaN"),
        ("1.5", "nan", None, "'Tür' has a coordinate that is NaN"),
    ],
)
def test_a_fault_in_an_obj_is_named_with_its_line(read, old, new, line, cause):
    with pytest.raises(MeshFileError, match=cause) as error:
        read(".obj", OBJ.replace(old, new))
    assert error.value.line == line


def test_obj_objects_stay_apart_and_groups_gather(read):
    points = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
    sections = "{0} A #1\nf 1 2 3\n{0} B\nf 1 2 3\n{0} A #1\nf 3 2 1\n"

    def found(content):
        return [(item.name, len(item.surface.triangles)) for item in read(".obj", content)]

    assert found(points + sections.format("o")) == [("A #1", 1), ("B", 1), ("A #1", 1)]
    assert found("g default\n" + points + sections.format("g")) == [("A #1", 2), ("B", 1)]
    assert found(points + "f 1 2 3\n") == [("model", 1)]


def test_up_axes(read):
    assert measured(read(".obj", OBJ, up=None)[0]).bounds.tolist() == [[0, -3, 0], [1.5, 0, 2]]
    assert measured(read(".obj", OBJ, up="z")[0]).bounds.tolist() == [[0, 0, 0], [1.5, 2, 3]]


def binary_stl(header=b"", count=1, after=b""):
    return header.ljust(80, b"\0") + struct.pack("<I12fH", count, 0, 0, -1, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0) + after


@pytest.mark.parametrize(
    "content",
    [
        binary_stl(),
        binary_stl(b"solid made by a CAD program".ljust(80)),
        binary_stl(b"solid", after=b"\n"),
        f"solid\n{FACET}endsolid",
        f"solid\n{' '.join(FACET.split())}\nendsolid",
        " ".join(f"solid {FACET}endsolid".split()),
        f"solid\n{FACET}endsolid\n\x1a".replace("end", "end ").replace("2e0 0", "2e0 0\t# up"),
        binary_stl(after=b"\r\n"),
        f"solid \n{FACET}endsolid\n".upper().replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_stl(read, content):
    (item,) = read(".stl", content)
    assert (item.name, item.surface.vertices.tolist()) == ("model", [[0, 0, 0], [1, 0, 0], [0, 2, 0]])


def test_the_solids_of_a_text_stl_keep_their_names(read):
    items = read(".stl", f"solid Floor-col\n{FACET}{FACET}endsolid\nsolid Big rock\n{FACET}endsolid Big rock\n")
    assert [(item.name, len(item.surface.triangles)) for item in items] == [("Floor-col", 2), ("Big rock", 1)]
    assert items[0].surface.triangles.tolist() == [[0, 1, 2]] * 2


def ply(encoding, faces=PYRAMID_FACES, line_end="\n"):
    """With an element and properties that are not geometry, before, between and after what is."""
    header = (
        f"ply\nformat {encoding} 1.0\ncomment test\nelement camera 1\nproperty short lens\nelement vertex 5\n"
        "property uchar red\nproperty double x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nproperty list uint float uv\nend_header\n"
    )
    records = [("h", 10), *(("Bdff", 255, *vertex) for vertex in PYRAMID)]
    records += [(f"B{len(face)}iIf", len(face), *face, 1, 0.5) for face in faces]
    if encoding == "ascii":
        body = "".join(" ".join(map(str, values)) + line_end for _, *values in records).encode()
    else:
        body = b"".join(struct.pack((">" if "big" in encoding else "<") + form, *values) for form, *values in records)
    return header.replace("\n", line_end).encode() + body


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \r\n", "\r\r\n", "\xa0\n"])
@pytest.mark.parametrize("faces", [PYRAMID_FACES, [(3, 2, 1), (3, 1, 0), PYRAMID_FACES[0], *PYRAMID_FACES[2:]]])
@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_ply(read, encoding, faces, line_end):
    assert measured(read(".ply", ply(encoding, faces, line_end))[0]).volume == pytest.approx(4)


def plain_ply(kind, code, order, elements, records):
    header = f"ply\nformat binary_{'big' if order == '>' else 'little'}_endian 1.0\n{elements}element vertex 5\n"
    header += "".join(f"property {kind} {axis}\n" for axis in "ZXY") + "end_header\n"
    return header.encode() + records + b"".join(struct.pack(order + 3 * code, z, x, y) for x, y, z in PYRAMID)


PLY_TYPES = "char uchar short ushort int uint float double int8 uint8 int16 uint16 int32 uint32 float32 float64 int64"


@pytest.mark.parametrize("order", "<>")
def test_every_ply_type_with_faces_before_vertices(read, order):
    for kind, code in zip(PLY_TYPES.split(), "bBhHiIfd" * 2 + "q", strict=True):
        faces = b"".join(struct.pack(f"{order}{len(face) + 1}{code}", len(face), *face) for face in PYRAMID_FACES)
        content = plain_ply(kind, code, order, f"element face 5\nproperty list {kind} {kind} vertex_index\n", faces)
        assert measured(read(".ply", content)[0]).volume == pytest.approx(4)


def test_ply_triangle_strips(read):
    strips = [(0, 1, 4, 2, -1, 4, 2, 3, -1, 3, 0, 4), (0, 3, 1, 2)]
    records = b"".join(struct.pack(f"<{len(strip) + 1}i", len(strip), *strip) for strip in strips)
    (item,) = read(
        ".ply", plain_ply("int", "i", "<", "element tristrips 2\nproperty list int int vertex_indices\n", records)
    )
    assert (len(item.surface.triangles), measured(item).volume) == (6, pytest.approx(4))


@pytest.mark.parametrize("word", ["-1.#IND00", "1.#QNAN", "-nan(ind)"])
def test_a_normal_that_windows_wrote_as_nan_costs_a_text_ply_nothing(read, word):
    properties = "".join(f"property float {name}\n" for name in ("x", "y", "z", "nx"))
    faces = "element face 1\nproperty list uchar int vertex_indices\n"
    header = f"ply\nformat ascii 1.0\nelement vertex 3\n{properties}{faces}end_header\n"
    (item,) = read(".ply", f"{header}0 0 0 {word}\n1 0 0 1\n0 2 0 1\n3 0 1 2\n")
    assert item.surface.vertices.tolist() == [[0, 0, 0], [1, 0, 0], [0, 2, 0]]
    assert item.surface.triangles.tolist() == [[0, 1, 2]]
    with pytest.raises(MeshFileError, match="has a coordinate that is NaN"):
        read(".ply", f"{header}0 0 {word} 1\n1 0 0 1\n0 2 0 1\n3 0 1 2\n")


def test_a_bad_number_in_a_text_ply_has_its_line(read):
    with pytest.raises(MeshFileError, match="merge conflict") as error:
        read(".ply", ply("ascii", line_end="\r\n").replace(b"255 2 2", b"=======\r\n255 2 2"))
    assert error.value.line == 18


@pytest.mark.parametrize(
    ("suffix", "content", "limit", "cause"),
    [
        (".obj", OBJ + "f 1 2 3 4 1\n", "MAX_FACE_CORNERS", "more than 4 corners"),
        (".obj", "v 0 0 0\n" * 40_000 + "unread", "MAX_SCENE_VERTICES", "claims 32,769 vertices"),
        (".obj", OBJ + "f 1 2 3\n", "MAX_SCENE_TRIANGLES", "claims 5 triangles"),
        (".obj", "g a\n" * 5, "MAX_SCENE_OBJECTS", "claims 5 objects"),
        (".ply", ply("binary_big_endian", [(0, 1, 2, 3, 99)]), "MAX_FACE_CORNERS", "more than 4 corners"),
        (".ply", ply("ascii", [(0, 1, 2), (0, 1, 2, 3, 99)]), "MAX_FACE_CORNERS", "more than 4 corners"),
        (".ply", ply("ascii"), "MAX_PLY_HEADER_ENTRIES", "elements and properties"),
    ],
    ids=lambda value: value if len(value) < 25 else "",
)
def test_a_limit_is_met_before_what_lies_past_it_is_read(read, suffix, content, limit, cause, monkeypatch):
    monkeypatch.setattr(f"jolt_assets._base.limits.{limit}", 4)
    with pytest.raises(MeshFileError, match=cause):
        read(suffix, content)


def test_a_text_ply_saved_by_notepad_and_a_point_cloud(read):
    assert measured(read(".ply", ply("ascii").decode().encode("utf-16"))[0]).volume == pytest.approx(4)
    assert read(".ply", ply("ascii", faces=[]))[0].surface.used_points().tolist() == [list(p) for p in PYRAMID]


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".stl", binary_stl(count=2**32 - 1), "cut short: its 4,294,967,295 triangles"),
        (".stl", binary_stl(count=0), "50 more bytes"),
        (".stl", b"sh\0rt", "too few"),
        (".stl", f"solid\n{FACET}", "no endsolid"),
        (".stl", f"solid\n{FACET}endsolid".replace(" vertex 1 0 0\n", ""), "2 corners"),
        (".ply", ply("ascii").replace(b"vertex 5", b"vertex 99999999999"), "claims 99,999,999,999 vertices"),
        (".ply", ply("binary_big_endian").replace(b"vertex 5", b"vertex 9999999"), "cut short"),
        (".ply", ply("binary_big_endian")[:-1], "cut short"),
        (".ply", ply("ascii").replace(b"face 5", b"face 4"), "more data than its header"),
        (".ply", ply("ascii", [(0, 1, 5)]), "uses vertex 5"),
        (".ply", ply("ascii").replace(b"0.5", b"0,5"), "decimal comma"),
        (".ply", ply("ascii").replace(b"float z", b"float w"), "an x, a y and a z"),
        (".ply", ply("ascii").replace(b"float z", b"quad z"), "not a line of a PLY header"),
        (".ply", OBJ, "not a PLY file"),
        (".ply", ply("ascii").replace(b"camera 1\nproperty short lens", b"face 1\nproperty short lens"), "no list"),
        (".ply", ply("ascii").replace(b"uchar red", b"uchar x"), "an x, a y and a z"),
        (
            ".ply",
            plain_ply("char", "b", "<", "element vertex 1\n" + "".join(f"property char {a}\n" for a in "xyz"), b"abc"),
            "more than one",
        ),
        (
            ".ply",
            plain_ply("int", "i", ">", "element a 1\nproperty char b\n", b"\n").replace(b"\n", b"\r\n"),
            "treated as text",
        ),
        (".stl", binary_stl().replace(b"\0\0\0@", b"\r\n\0\0@"), "treated as text"),
        (".stl", f"solid\n{FACET}endsolid".replace("1 0 0", "1 000 0 0"), "three numbers"),
        (".stl", f"solid\n{FACET}=======\n{FACET}endsolid", "merge conflict"),
        (".stl", OBJ.encode("utf-16"), "does not belong"),
        (".obj", ply("ascii"), "it is a PLY file"),
        (".obj", b"PK\3\4\0\0", "ZIP archive"),
        (".stl", "\n<!DOCTYPE html>\n<html>", "a web page"),
        (".obj", "{\\rtf1 v 0 0 0}", "rich text"),
        (".glb", b"Kaydara FBX Binary  \0", "an FBX file"),
        (".obj", binary_stl(), "binary data"),
        (".glb", OBJ, "neither a GLB nor"),
        (".glb", b"", "empty"),
        (".blend", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
    ],
    ids=lambda value: "" if len(value) > 50 else None,
)
def test_a_fault_is_named(read, suffix, content, cause):
    with pytest.raises(MeshFileError, match=cause):
        read(suffix, content)


def test_files_that_cannot_be_tried(read, tmp_path):
    with pytest.raises(InputError, match=r"must be one of \.glb"):
        read(".dae", "<xml/>")
    with pytest.raises(InputError, match="cannot read the file"):
        read_scene(tmp_path / "missing.glb")


@pytest.mark.parametrize("corners", [4, 5, 8, 40])
def test_concave_faces_are_covered_exactly_and_keep_their_winding(corners):
    random = np.random.default_rng(corners)
    for _ in range(30):
        angles = (np.arange(corners) + random.uniform(0, 0.9, corners)) * 2 * np.pi / corners
        flat = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]) * random.uniform(0.1, 1, (corners, 1))
        area = np.cross(flat, np.roll(flat, -1, axis=0))[:, 2].sum() / 2
        turn = transform(turn=random.uniform(0, 360, 3))[:3, :3]
        triangles, _ = triangulate(flat @ turn.T + 5, np.arange(corners), np.array([corners]))
        a, b, c = flat[triangles.T]
        areas = np.cross(b - a, c - a)[:, 2] / 2
        assert len(triangles) == corners - 2
        assert areas.min() > 0
        assert areas.sum() == pytest.approx(area)


def test_a_corner_in_the_middle_of_a_side_is_kept():
    """Leaving it out would open a seam against the neighbouring faces."""
    outline = np.array([[0, 0, 0], [1, 0, 0], [2, 0, 0], [2, 1, 0], [2, 2, 0], [0, 2, 0]], float)
    for start in range(6):
        triangles, _ = triangulate(outline, np.roll(np.arange(6), start), np.array([6]))
        a, b, c = outline[triangles.T]
        assert len(triangles) == 4
        assert np.cross(b - a, c - a)[:, 2].min() > 0
