import json

import pytest

from jolt_assets import __version__, json_schema
from jolt_assets._base.catalogue import all_rules
from tests.support.cli import SAMPLES, cli
from tests.support.documents import control, document, everything, shape, write


def limits_used(path):
    uses = cli("inspect", path, "--format", "json").json["limits"]
    return {use["name"]: (use["used"], use["limit"]) for use in uses}


def test_version_and_help():
    assert cli("--version").out == f"jolt-assets {__version__}\n"
    assert all(command in cli("--help").out for command in ("validate", "fix", "inspect", "explain", "schema"))


def test_explain_has_every_rule():
    listing = cli("explain").out
    for rule in all_rules():
        assert rule.code in listing
        assert rule.hint in " ".join(cli("explain", rule.code).out.split())


def test_explain_suggests_a_code():
    outcome = cli("explain", "duplicate_keys")
    assert outcome.status == 2
    assert 'Did you mean "duplicate-key"?' in outcome.err


def test_schema(tmp_path):
    assert cli("schema").json == json_schema(3)
    assert cli("schema", "--version", "1", "-o", tmp_path / "v1.json").status == 0
    assert json.loads((tmp_path / "v1.json").read_bytes()) == json_schema(1)
    assert cli("schema", "--version", "4").status == 2


def test_inspect_gives_the_records_and_the_limits_used(tmp_path):
    path = write(tmp_path / "a.json", everything())
    out = " ".join(cli("inspect", path).out.split())
    for words in (
        "door dynamic, 20 kg, ccd, 1 × box",
        "lever lever, 0.2 kg, 2 detents",
        "shapes on a body 10 of 64 16%",
    ):
        assert words in out
    uses = limits_used(path)
    assert (uses["triangles"], uses["detents"], uses["layers"]) == ((12, 131072), (2, 256), (2, 32))


@pytest.mark.parametrize("name", ["barrel.json", "buffers/barrel.jcol"])
def test_inspect_looks_into_buffers(name):
    uses = limits_used(SAMPLES / name)
    assert (uses["hull vertices"], uses["buffer bytes"]) == ((48, 256), (604, 8 * 2**20))


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.json", document(*(shape() for _ in range(70)), controls=[control(type=5)], name="\x1b[2J"), "70 of 64"),
        ("a.json", "{", "json-syntax"),
        ("a.jcol", b"\x89JCOL", "jcol-truncated"),
    ],
    ids=lambda _: "",
)
def test_inspect_shows_what_it_can_of_a_broken_file(name, data, words, tmp_path):
    outcome = cli("inspect", write(tmp_path / name, data))
    assert outcome.status == 1
    assert words in outcome.out
    assert "\x1b" not in outcome.out


def test_inspect_needs_a_file(tmp_path):
    assert cli("inspect", tmp_path).status == cli("inspect", tmp_path / "missing.json").status == 2
