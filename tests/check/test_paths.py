"""Files, folders and patterns."""

import json
import os
import shutil

import pytest

from jolt_assets import InputError, validate, validate_each
from tests.support.cli import ROOT
from tests.support.documents import MISSING, document, new_id, shape, write

needs_links = pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def listing(*paths):
    return {file.path: [finding.code for finding in file.findings] for file in validate(*paths).files}


def test_a_folder_skips_other_peoples_json_but_no_broken_document_of_ours(tmp_path):
    ours = json.dumps(document())
    for name, content in {
        "good.json": document(),
        "deep/UPPER.JSON": document(),
        "cut.json": ours[:120],
        "cut16.json": ours[:120].encode("utf-16"),
        "no_format.json": document(format=MISSING),
        "typo.json": document(format="joltphysics-autoring"),
        "package.json": {"name": "game", "description": "reads the joltphysics-authoring format"},
        "level.json": {"format": "tiled", "version": 1, "shapes": []},
        "list.json": [1, 2],
        "tsconfig.json": '{ // options\n "strict": true,}',
        "garbage.json": b"\xff\x00\xfe\x01\x02",
        "empty.json": "",
        "nested.json": "[" * 1000,
        "notes.txt": ours,
        ".cache/copy.json": ours,
        "node_modules/x/copy.json": ours,
    }.items():
        write(tmp_path / "assets" / name, content)
    shutil.copytree(ROOT / "schemas", tmp_path / "assets" / "schemas")
    assert listing("assets") == {
        "assets/cut.json": ["json-syntax"],
        "assets/cut16.json": ["json-syntax"],
        "assets/good.json": [],
        "assets/no_format.json": ["missing-field"],
        "assets/typo.json": ["invalid-choice"],
        "assets/deep/UPPER.JSON": [],
    }
    assert listing("assets/package.json") == {"assets/package.json": ["not-a-document"]}


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*.json", ["a.json"]),
        ("**/*.json", ["a.json", "sub/b.json", "sub/deep/c[1].json"]),
        ("sub/**", ["sub/b.json", "sub/deep/c[1].json"]),
        ("s?b/**/c*", ["sub/deep/c[1].json"]),
        ("sub/deep/c[1].json", ["sub/deep/c[1].json"]),
    ],
)
def test_patterns_are_expanded(pattern, expected, tmp_path):
    for name in ("a.json", "sub/b.json", "sub/deep/c[1].json"):
        write(tmp_path / name, document())
    write(tmp_path / "package.json", {})
    assert sorted(listing(pattern)) == expected


def test_a_file_reached_twice_is_checked_once(tmp_path):
    path = write(tmp_path / "a.json", document())
    assert list(listing(".", "a.json", path, "*.json").values()) == [[]]


@pytest.mark.parametrize(
    ("path", "code"), [(".", "nothing-to-check"), ("x.json", "path-not-found"), ("*.jcol", "path-not-found")]
)
def test_finding_nothing_is_a_failure(path, code, tmp_path):
    write(tmp_path / "package.json", {})
    with pytest.raises(InputError) as raised:
        validate(path)
    assert raised.value.code == code


def test_a_missing_path_hides_nothing_in_the_others(tmp_path):
    write(tmp_path / "a.json", document(shape(size=MISSING)))
    reports = validate_each(["missing.json", "a.json"])
    assert not next(reports).passes()
    with pytest.raises(InputError, match=r"missing\.json"):
        next(reports)


def test_one_configuration_id_in_two_files_is_a_warning(tmp_path):
    shared = new_id()
    write(tmp_path / "a.json", document(configuration_id=shared))
    write(tmp_path / "b.json", document(configuration_id=shared.upper()))
    report = validate(".")
    (finding,) = report.findings
    assert (finding.path, finding.code, report.ok) == ("b.json", "duplicate-configuration-id", True)
    assert "a.json" in finding.message


def test_progress_counts_every_file(tmp_path):
    write(tmp_path / "a.json", document())
    write(tmp_path / "other.json", {})
    calls = []
    list(validate_each(["."], on_progress=lambda *counts: calls.append(counts)))
    assert calls == [(1, 2), (2, 2)]


@needs_links
def test_link_loops_and_special_files_end_cleanly(tmp_path):
    write(tmp_path / "a.json", document())
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "again.json").symlink_to("a.json")
    (tmp_path / "self.json").symlink_to("self.json")
    os.mkfifo(tmp_path / "pipe.json")
    expected = {"a.json": [], "pipe.json": ["unreadable-file"], "self.json": ["unreadable-file"]}
    assert listing(".") == listing("**/*.json") == expected
