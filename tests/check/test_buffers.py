"""Buffers, referenced by a document and alone."""

import os

import numpy as np
import pytest

from jolt_assets import Config, jcol, validate
from tests.support.documents import CUBE_TRIANGLES, cube, document, shape, write

HULL = jcol.encode(jcol.ConvexGeometry(cube()))
FLAT = np.zeros((4, 4))


def codes_in(folder, reference, kind="convex"):
    found = validate(write(folder / "asset.json", document(shape(kind, buffer=reference)))).findings
    assert {finding.pointer for finding in found} <= {"/shapes/0/buffer"}
    return [finding.code for finding in found]


@pytest.mark.parametrize(
    ("kind", "geometry", "expected"),
    [
        ("convex", jcol.ConvexGeometry(cube()), []),
        ("convex", jcol.ConvexGeometry(cube(1, 1, 0)), ["flat-hull"]),
        ("convex", jcol.ConvexGeometry([]), ["too-few-items"]),
        ("convex", jcol.ConvexGeometry(cube() * 513), ["limit-exceeded"]),
        ("convex", jcol.ConvexGeometry([*cube(), [0, np.nan, 0]]), ["float32-range"]),
        ("mesh", jcol.MeshGeometry(cube(), CUBE_TRIANGLES), []),
        ("mesh", jcol.MeshGeometry(cube(), [[0, 1, 2**32 - 1]]), ["index-out-of-range"]),
        ("mesh", jcol.MeshGeometry([], [[0, 1, 2]]), ["index-out-of-range"]),
        ("mesh", jcol.MeshGeometry(cube(), CUBE_TRIANGLES * 2), ["duplicate-triangle"]),
        ("mesh", jcol.MeshGeometry(cube(), np.zeros((131073, 3))), ["limit-exceeded"]),
        ("heightfield", jcol.HeightFieldGeometry(FLAT, (1, 2)), []),
        ("heightfield", jcol.HeightFieldGeometry(FLAT, (0, np.nan)), ["out-of-range"]),
        ("heightfield", jcol.HeightFieldGeometry(FLAT[:3, :3], (1, 1)), ["out-of-range"]),
        ("heightfield", jcol.HeightFieldGeometry(FLAT + np.inf, (1, 1)), ["float32-range"]),
        ("heightfield", jcol.HeightFieldGeometry(np.diag([0, 1000, 0, 0]), (1, 1)), ["height-precision"]),
    ],
)
def test_the_geometry_rules_hold_in_a_buffer(kind, geometry, expected, tmp_path):
    jcol.write(tmp_path / "a.jcol", geometry)
    assert codes_in(tmp_path, "a.jcol", kind) == expected
    alone = validate(tmp_path / "a.jcol").findings
    assert [(finding.code, finding.pointer, finding.line) for finding in alone] == [
        (code, "", None) for code in expected
    ]


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("Hulls/rock.jcol", []),
        ("Hulls\\rock.jcol", []),
        ("./Hulls/../Hulls//rock.jcol", []),
        ("hulls/Rock.JCOL", ["buffer-wrong-case"]),
        ("Hulls/stone.jcol", ["buffer-missing"]),
        ("Hulls/rock.jcol/a", ["buffer-missing"]),
        ("Hulls", ["unreadable-file"]),
        *[
            (bad, ["bad-buffer-path"])
            for bad in (
                "",
                "../rock.jcol",
                "/rock.jcol",
                "C:\\rock.jcol",
                "\\\\host\\a",
                "file:a",
                "aux/a.jcol",
                "Con.jcol",
                "nul .jcol",
                "COM¹.jcol",
                "Hulls\rock",
                "a\0",
            )
        ],
    ],
)
def test_a_buffer_path(reference, expected, tmp_path):
    write(tmp_path / "rock.jcol", HULL)
    write(tmp_path / "asset" / "Hulls" / "rock.jcol", HULL)
    assert codes_in(tmp_path / "asset", reference) == expected


@pytest.mark.parametrize("reference", ["hulls/ROCK.jcol", "Hulls/rocks.jcol"])
def test_a_near_miss_names_the_file_on_disk(reference, tmp_path):
    write(tmp_path / "Hulls" / "rock.jcol", HULL)
    (finding,) = validate(write(tmp_path / "a.json", document(shape("convex", buffer=reference)))).findings
    assert '"Hulls/rock.jcol"' in finding.hint


def test_a_buffer_that_appears_between_two_runs_is_found(tmp_path):
    assert codes_in(tmp_path, "a.jcol") == ["buffer-missing"]
    write(tmp_path / "a.jcol", HULL)
    assert codes_in(tmp_path, "a.jcol") == []


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_link_cannot_lead_out_of_the_folder(tmp_path):
    write(tmp_path / "outside.jcol", HULL)
    (tmp_path / "asset").mkdir()
    (tmp_path / "asset" / "a.jcol").symlink_to("../outside.jcol")
    assert codes_in(tmp_path / "asset", "a.jcol") == ["bad-buffer-path"]


def test_a_buffer_of_another_kind(tmp_path):
    write(tmp_path / "a.jcol", HULL)
    assert codes_in(tmp_path, "a.jcol", "mesh") == ["buffer-kind"]


def test_in_a_folder_a_buffer_is_reported_once(tmp_path):
    write(tmp_path / "used.jcol", HULL[:-1])
    write(tmp_path / "spare.jcol", HULL[:-1])
    write(tmp_path / "z.json", document(shape("convex", buffer="used.jcol")))
    asset, spare, used = validate(tmp_path).files
    assert [[finding.code for finding in file.findings] for file in (asset, spare, used)] == [
        ["jcol-truncated"],
        ["jcol-truncated"],
        [],
    ]
    assert used.reported_on == asset.path
    assert "used.jcol" in asset.findings[0].message


def test_a_foreign_buffer_is_only_a_note_for_the_upstream_profile(tmp_path):
    path = write(tmp_path / "a.jcol", b"JCOL\x02\x00\x00\x00" + bytes(64))
    (report,) = validate(path).files
    assert (report.findings[0].code, report.passes(), report.looks_foreign) == ("jcol-foreign", False, True)
    assert [finding.severity for finding in validate(path, config=Config(profile="upstream")).findings] == ["note"]


def test_a_damaged_buffer_of_our_own_fails_in_any_profile(tmp_path):
    assert not validate(write(tmp_path / "a.jcol", HULL[:-1]), config=Config(profile="upstream")).ok


def test_a_buffer_is_known_by_its_signature_and_refused_by_its_size(tmp_path):
    path = write(tmp_path / "hull.bin", HULL)
    assert validate(path).findings == []
    write(path, HULL + bytes(8 * 2**20))
    assert [(finding.code, finding.basis) for finding in validate(path).findings] == [("jcol-too-large", "upstream")]
