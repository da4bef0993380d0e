"""Ids, keys and file names, and the stable output that they give."""

import json
import re
from pathlib import PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jolt_assets import convert, validate
from jolt_assets._scene.names import Distinct, derived_id, file_stem, key_from
from tests.convert.modelling import EXPORTS, Gltf, box, thing

AWKWARD = [
    "../x",
    "..",
    "AUX",
    "nul.001",
    "com1",
    "a/b\\c:d",
    "Old Barrel",
    "old barrel",
    "-rf",
    "岩",
    "木",
    " ",
    "é" * 200,
]


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("Start Button", "start_button"),
        ("LandingGear.001", "landing_gear_001"),
        ("Tür groß", "tur_gross"),
        ("Łódź Ærø", "lodz_aero"),
        ("3rd Barrel (copy) #2", "object_3rd_barrel_copy_2"),
        ("../x", "x"),
    ],
)
def test_keys_look_like_names(name, key):
    assert key_from(name) == key


def test_ids_and_digests_never_change():
    """Saved games hold them."""
    assert derived_id("shape", "Crate", "1") == "88eeb21e-b7a5-50d3-ac89-80979d015ab3"
    assert key_from("Ящик 2") == "object_2_b84d42"


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.text() | st.sampled_from(AWKWARD))
def test_any_name_gives_a_valid_key_and_a_safe_file_name(name):
    keys, stem = Distinct(limit=64), file_stem(name)
    assert all(re.fullmatch("[a-z][a-z0-9_]{0,63}", keys.claim(key_from(name))) for _ in range(2))
    assert not re.search(r'[\x00-\x20<>:"/\\|?*]|^[.-]|\.$|\.\.', stem)
    assert stem.split(".")[0].upper() not in ("CON", "PRN", "AUX", "NUL", "COM1", "LPT1", "")
    assert len(stem.encode()) <= 101


def test_split_writes_one_safe_file_for_each_awkward_name(tmp_path):
    source = Gltf(*(thing(name, box(), motion="kinematic", shape="box") for name in AWKWARD)).write(tmp_path / "a.glb")
    result = convert(source, tmp_path / "out", split=True)
    assert sorted(result.written) == sorted((tmp_path / "out").iterdir())
    assert len({PureWindowsPath(path.name) for path in result.written}) == len(AWKWARD)
    assert validate(tmp_path / "out").findings == []
    assert len({body.key for body in convert(source).documents[0].bodies}) == len(AWKWARD)


@pytest.mark.parametrize("name", ["awkward_names.obj", "control_panel.extras.glb", "many_parts.glb", "terrain.ply"])
def test_the_same_export_gives_the_same_bytes_wherever_it_is(tmp_path, name):
    (tmp_path / name).write_bytes((EXPORTS / name).read_bytes())
    convert(EXPORTS / name, tmp_path / "first.json")
    convert(tmp_path / name, tmp_path / "more" / "second.json")
    assert (tmp_path / "first.json").read_bytes() == (tmp_path / "more" / "second.json").read_bytes()


def test_moving_one_object_changes_only_its_record_whatever_the_files_order(tmp_path):
    def written(x, order):
        things = [thing("UCX_A", box(), at=(x, 0, 0)), thing("B-col", box()), thing("C", box(), type="button")]
        convert(Gltf(*things[::order]).write(tmp_path / "model.glb"), tmp_path / "out.json")
        return json.loads((tmp_path / "out.json").read_text())

    before, after = written(1, 1), written(2, -1)
    assert after["shapes"][1]["position"] == [-2, 0, 0]
    after["shapes"][1]["position"] = before["shapes"][1]["position"]
    assert after == before


def test_repeated_names_are_told_apart(document):
    spots = [thing(name, None, thing("UBX_Bench", box()), thing("UBX_Bench", box())) for name in ("Left", "Right")]
    names = [shape.name for shape in document(*spots).shapes]
    assert names == ["Left/UBX_Bench", "Left/UBX_Bench #2", "Right/UBX_Bench", "Right/UBX_Bench #2"]


def test_the_configuration_id_outlasts_any_edit(document):
    first = document(thing("UBX_Crate", box()), thing("Crate", box()))
    edited = document(thing("UCX_Crate", box(), at=(3, 2, 1), scale=(1, 1, 2)), thing("UBX_Lid", box()), mirror_x=True)
    assert first.configuration_id == edited.configuration_id


def test_a_file_name_with_its_accents_stored_apart_gives_the_same_document(tmp_path):
    paths = [tmp_path / "T\u00fcr.stl", tmp_path / "Tu\u0308r.stl"]
    for path in paths:
        path.write_bytes((EXPORTS / "ngons.stl").read_bytes())
    assert convert(paths[0]).documents == convert(paths[1]).documents
