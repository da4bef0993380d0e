"""Folders whose names look like patterns."""

from pathlib import Path

import pytest

from jolt_assets import Config, cook, validate
from tests.support.cli import cli
from tests.support.documents import document, write


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("art/[ab]/sub/x.json", "art/a/sub/y.json"):
        write(Path(name), document())


@pytest.mark.parametrize("given", ["art/[ab]", "art/[ab]/*/*.json", "art/[ab]/**/*.json", "*/[ab]/s*", "**/[ab]/s*/"])
def test_a_name_stands_for_itself(given):
    assert [file.path for file in validate(given).files] == ["art/[ab]/sub/x.json"]


def test_brackets_that_name_nothing_are_still_a_pattern():
    assert [file.path for file in validate("art/[ac]/sub/[xy].json").files] == ["art/a/sub/y.json"]
    assert cli("validate", "art/[ab]/sub/y.json").status == 2


@pytest.mark.parametrize("given", ["art/[ab]", "art/[ab]/**/*.json"])
def test_cook_keeps_the_layout_below_it(given):
    assert [result.output for result in cook(given, output="[out]")] == [Path("[out]/sub/x.json")]


def test_a_config_can_name_it():
    assert Config(exclude=["Props [old]/*.json"]).excludes("Props [old]/a.json")
