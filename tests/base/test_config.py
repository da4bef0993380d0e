"""Profiles, selection, the config file and a team's own schema."""

import json
import socket

import pytest

from jolt_assets import Config, InputError, validate
from tests.support.documents import MISSING, codes, control, detent, document, findings, shape, write

MIXED = document(shape("sphere", radius=0, colour="red"), controls=[control(key="Bad")])


def test_the_upstream_profile_turns_our_own_rules_into_notes_and_keeps_the_rest():
    toggle = control("toggle", mass=-1, drive={"max_torque": 0}, detents=[detent(angle=3, release_range=0.01)])
    data = document(shape(size=MISSING, half_extents=[1, 1, 1], rotation=[0, 0, 1, 1]), controls=[toggle])
    found = findings(data, profile="upstream")
    assert {(finding.pointer, finding.code, finding.severity) for finding in found} == {
        ("/shapes/0", "missing-field", "note"),
        ("/shapes/0/half_extents", "unknown-field", "note"),
        ("/shapes/0/rotation", "unnormalized-quaternion", "error"),
        ("/controls/0/type", "unknown-type", "note"),
        ("/controls/0/mass", "out-of-range", "error"),
        ("/controls/0/drive", "missing-field", "error"),
        ("/controls/0/drive/max_torque", "out-of-range", "error"),
        ("/controls/0/detents/0/release_range", "detent-range-order", "error"),
    }
    assert all(finding.message.startswith("not checked") for finding in found if finding.severity == "note")


@pytest.mark.parametrize(
    ("record", "is_foreign"),
    [
        (shape(size=MISSING, half_extents=[1, 1, 1]), True),
        (shape("convex", points=MISSING, hull_file="a.jcol"), True),
        (shape("COMPOUND_MESH"), True),
        (shape(size=MISSING, sise=[1, 1, 1]), False),
        (shape("sphre"), False),
        (shape(size=MISSING), False),
    ],
)
def test_another_tools_file_is_told_from_a_slip(record, is_foreign, tmp_path):
    assert validate(write(tmp_path / "a.json", document(record))).files[0].looks_foreign is is_foreign


def test_select_and_ignore():
    assert codes(MIXED) == ["out-of-range", "unknown-field", "invalid-key"]
    assert codes(MIXED, select=["invalid-key", "unknown-field"], ignore=["unknown-field"]) == ["invalid-key"]


def test_a_file_that_went_unchecked_never_passes_for_clean():
    assert codes("{", select=["invalid-key"]) == ["json-syntax"]
    assert findings("[" * 100, profile="upstream")[0].severity == "error"


def test_strict_fails_on_warnings_only(tmp_path):
    path = write(tmp_path / "a.json", document(colour="red"))
    assert validate(path).ok
    assert not validate(path, config=Config(strict=True)).ok
    assert validate(path, config=Config(strict=True, profile="upstream")).ok


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("assets/old/a.json", True),
        ("assets/old", True),
        ("./assets\\old\\*.json", True),
        ("assets/**/a.json", True),
        ("old/", True),
        ("a.*", True),
        ("assets/*.json", False),
        ("old/a.json", False),
        ("asset", False),
    ],
)
def test_per_path_ignores_start_at_the_config(pattern, matches, tmp_path):
    write(tmp_path / "jolt-assets.toml", f"[per-path-ignores]\n'{pattern}' = ['unknown-field']")
    path = write(tmp_path / "assets" / "old" / "a.json", document(colour="red"))
    assert (validate(path, config=Config.find(path)).findings == []) is matches


def test_an_excluded_file_is_checked_only_when_named(tmp_path):
    write(tmp_path / "good.json", document())
    broken = write(tmp_path / "drafts" / "a.json", MIXED)
    config = Config(exclude=["drafts"], root=tmp_path)
    assert validate(tmp_path, config=config).ok
    assert not validate(broken, config=config).ok


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_config_reads_as_notepad_saves_it(encoding, tmp_path):
    config = Config.load(write(tmp_path / "c.toml", 'strict = true\r\nprofile = "upstream"\r\n'.encode(encoding)))
    assert (config.strict, config.profile) == (True, "upstream")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("strict = yes", "line 1"),
        ('strict = "true"', "true or false"),
        ("ignores = []", 'Did you mean "ignore"'),
        ('ignore = "unknown-field"', "array of strings"),
        ('ignore = ["unknown-feild"]', 'Did you mean "unknown-field"'),
        ('profile = "gamemaker"', '"upstream"'),
        ("[per-path-ignores]\na = 'b'", "arrays of strings"),
    ],
)
def test_a_bad_config_names_its_fault(text, words, tmp_path):
    with pytest.raises(InputError, match=words) as raised:
        Config.load(write(tmp_path / "c.toml", text))
    assert raised.value.context.endswith("c.toml")


@pytest.mark.parametrize("schema_id", [{}, {"$id": "https://studio.example/schemas/studio.json"}])
def test_a_teams_schema_adds_findings_and_may_use_files_beside_it(schema_id, tmp_path):
    write(tmp_path / "parts" / "light.json", {"maximum": 0.1, "description": "Controls weigh 100 g at most."})
    mass = {"properties": {"mass": {"$ref": "parts/light.json"}}}
    schema = write(
        tmp_path / "studio.json", {**schema_id, "required": ["name"], "properties": {"controls": {"items": mass}}}
    )
    data = document(controls=[control(mass=0.2)])
    for profile in ("default", "upstream"):
        missing, heavy = findings(data, schemas=[schema], profile=profile)
        assert (missing.code, missing.severity, missing.pointer) == ("schema-violation", "error", "")
        assert (heavy.pointer, heavy.key, heavy.hint) == ("/controls/0/mass", "button", "Controls weigh 100 g at most.")
        assert '"mass": 0.2' in json.dumps(data, indent=2).splitlines()[heavy.line - 1]


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ({"$ref": "https://studio.example/rules.json"}, "nothing is fetched"),
        ({"$ref": "../outside.json"}, "in or below its folder"),
        ({"$ref": "broken.json"}, "not JSON"),
        ({"$ref": "#/$defs/none"}, "no such place"),
        ({"$ref": "#"}, "back to itself"),
        ({"type": "thing"}, "not usable"),
        ({"properties": {"format": {"pattern": "("}}}, "not usable"),
        ("{", "not JSON"),
    ],
)
def test_an_unusable_schema_stops_the_run_and_opens_no_socket(schema, words, tmp_path, monkeypatch):
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **_: attempts.append(arguments) or [])
    write(tmp_path / "outside.json", {})
    write(tmp_path / "schemas" / "broken.json", "{")
    with pytest.raises(InputError, match=words):
        findings(document(), schemas=[write(tmp_path / "schemas" / "studio.json", schema)])
    assert attempts == []


def test_a_number_that_a_schema_cannot_judge_is_the_documents_fault(tmp_path):
    schema = write(tmp_path / "s.json", {"properties": {"body": {"properties": {"mass": {"multipleOf": 0.5}}}}})
    assert codes(document(body={"mass": float("nan")}), schemas=[schema]) == ["schema-violation", "json-non-finite"]
