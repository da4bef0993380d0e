"""A source and its cooked copy share an id, and are no duplicates."""

import shutil

import pytest

from jolt_assets import convert, cook, validate
from tests.convert.modelling import Gltf, box, thing


@pytest.fixture(params=["convex", "box"])
def source(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    convert(Gltf(thing("Crate", box())).write(tmp_path / "crate.glb"), "source/crate.json", shape=request.param)
    cook("source", output="built")
    cook("source", output="test build")
    return tmp_path / "source/crate.json"


def duplicates():
    return [finding.path for finding in validate(".").findings if finding.code == "duplicate-configuration-id"]


def test_cooked_copies_are_no_duplicates(source):
    assert duplicates() == []


def test_a_copy_with_another_name_is_one(source):
    shutil.copy(source, "source/crate2.json")
    assert duplicates() == ["source/crate2.json"]


def test_an_edited_copy_in_another_folder_is_one(source, tmp_path):
    (tmp_path / "zoo").mkdir()
    (tmp_path / "zoo/crate.json").write_text(source.read_text().replace('"Crate"', '"Cage"'))
    assert duplicates() == ["zoo/crate.json"]


@pytest.mark.parametrize("shape", ["convex", "mesh"])
def test_a_cooked_copy_may_have_another_name(tmp_path, monkeypatch, shape):
    monkeypatch.chdir(tmp_path)
    convert(Gltf(thing("Crate", box())).write(tmp_path / "crate.glb"), "crate.json", shape=shape)
    convert("crate.glb", "crate.cooked.json", shape=shape, cook=True)
    assert duplicates() == []
