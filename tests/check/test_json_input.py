"""JSON as editors, shells and other programs write it."""

import codecs
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jolt_assets import load, validate
from jolt_assets._format.jsontext.formatting import format_json
from jolt_assets._format.jsontext.parsing import FaultKind, parse_json
from tests.support.documents import codes, control, document, everything, findings, shape, write

CLEAN = json.dumps(everything() | {"name": "Tür 🚪 // not a comment, [{"}, indent=2, ensure_ascii=False)
BROKEN = CLEAN.replace('"radius": 0.5', '"radius": -1')
SAVED_AS = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
}
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=15,
)


@pytest.mark.parametrize("form", SAVED_AS)
def test_an_encoding_or_line_end_changes_nothing(form, tmp_path):
    clean = load(write(tmp_path / "clean.json", CLEAN))
    assert load(write(tmp_path / "other.json", SAVED_AS[form](CLEAN))) == clean
    (expected,), (found,) = findings(BROKEN), findings(SAVED_AS[form](BROKEN))
    assert (found.line, found.column, found.source_line) == (expected.line, expected.column, expected.source_line)


def test_whole_numbers_as_gamemaker_writes_them_read_the_same(tmp_path):
    floats = json.loads(CLEAN, parse_int=float)
    assert load(write(tmp_path / "a.json", floats)) == load(write(tmp_path / "b.json", CLEAN))


def test_a_finding_points_at_its_value_and_an_unknown_field_at_its_name():
    text = json.dumps(document(shape("sphere", name="é🚪", radius=-1, colour=1)), ensure_ascii=False)
    value, name = findings(text)
    assert (value.line, value.column, name.column) == (1, text.index("-1") + 1, text.index('"colour"') + 1)
    assert value.source_line[value.source_offset :].startswith("-1")
    assert len(value.source_line) < 130


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ('"mass": 20,', '"mass": 20, // kg, "quoted', "json-comment", "comment"),
        ('"mass": 20,', '/* one\ntwo */ "mass": 20,', "json-comment", "comment"),
        ('"min_value": 1', '"min_value": 1,', "json-trailing-comma", "trailing comma"),
        ('"mass": 20,', '"mass": 2, "mass": 20,', "json-duplicate-key", 'duplicate JSON key "mass"'),
        ('"mass": 20,', '"mass": NaN,', "json-non-finite", "NaN"),
        ('"mass": 20,', '"mass": -Infinity,', "json-non-finite", "-Infinity"),
        ('"mass": 20,', '"mass": 1e999,', "float32-range", "not finite"),
        ('"mass": 20,', f'"mass": {"9" * 5000},', "float32-range", "not finite"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_that_leaves_the_meaning_clear_hides_nothing(old, new, code, words):
    first, second = findings(BROKEN.replace(old, new))
    assert first.code == "out-of-range"
    assert (second.code, second.severity) == (code, "error")
    assert second.line == BROKEN[: BROKEN.index(old)].count("\n") + 1
    assert words in second.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        (CLEAN[:900], "truncated"),
        (CLEAN + "\0", "NUL"),
        (CLEAN + "\r\n\x1a", "Ctrl-Z"),
        (f"```json\n{CLEAN}\n```", "Markdown"),
        ("{\\rtf1\\ansi " + CLEAN, "rich text"),
        (CLEAN.replace('"mass": 20', '"mass\u201d: 20'), "typographic quote"),
        (CLEAN.replace('"mass": 20', '"mass":\u200920'), "invisible"),
        (CLEAN + CLEAN, "follows the end"),
        (CLEAN.replace('"mass": 20', "'mass': 20"), "single quote"),
        (CLEAN.replace('"mass": 20', "\u201cmass\u201d: 20"), "typographic quote"),
        (CLEAN.replace('"mass": 20', "mass: 20"), "field name"),
        (CLEAN.replace('"mass": 20', '"mass": 20,5'), "decimal comma"),
        (CLEAN.replace('"mass": 20', '"mass": .5'), "malformed number"),
        (CLEAN.replace('"mass": 20', '"mass": nan'), "NaN"),
        (CLEAN.replace('"mass": 20', '"mass":\u00a020'), "invisible"),
        (CLEAN.replace('"mass": 20,', '"mass": 20'), "comma"),
        (CLEAN.replace('"ccd": true', '"ccd": True'), "not JSON"),
        (CLEAN.replace('"mass": 20', '"name": "art\\door"'), "backslash"),
        (CLEAN.replace('"mass": 20', '\n<<<<<<< HEAD\n"mass": 20'), "merge conflict"),
    ],
    ids=lambda value: value[:20] if len(value) < 20 else "",
)
def test_a_syntax_error_names_its_cause(text, words):
    (finding,) = findings(text)
    assert finding.code == "json-syntax"
    assert words in finding.message


def test_a_windows_code_page_is_named_and_the_rest_is_checked():
    text = json.dumps(document(shape("sphere", radius=0), name="Tür"), indent=2, ensure_ascii=False)
    assert codes(text.encode("cp1252")) == ["out-of-range", "bad-encoding"]


@pytest.mark.parametrize(
    ("levels", "code"), [(64, "unknown-field"), (65, "nesting-too-deep"), (10**6, "nesting-too-deep")]
)
def test_nesting_is_limited(levels, code):
    nested = "[" * (levels - 1) + "]" * (levels - 1)
    assert codes(json.dumps(document(extra=0)).replace('"extra": 0', f'"extra": {nested}')) == [code]


def test_a_huge_file_is_refused_unread(tmp_path):
    path = write(tmp_path / "huge.json", document())
    with path.open("ab") as file:
        file.truncate(64 * 2**20 + 1)
    assert [finding.code for finding in validate(path).findings] == ["file-too-large"]
    assert [finding.code for finding in validate(tmp_path).findings] == ["file-too-large"]


def test_an_unknown_field_cannot_hide_an_infinity():
    assert codes(json.dumps(document(extra=[7])).replace("[7]", "[1e999]")) == ["unknown-field", "float32-range"]


def test_half_a_surrogate_pair_is_no_crash(tmp_path):
    assert codes(document(controls=[control(key="a\ud83d")])) == ["wrong-type"]
    assert load(write(tmp_path / "a.json", document(name="a\ud83d"))).name == "a\ud83d"
    assert codes(document(**{"a\ud83d": 1})) == ["wrong-type"]


@given(json_values, st.sampled_from([None, 1, "\t"]), st.booleans())
def test_every_value_is_found_where_it_stands(value, indent, escaped):
    text = json.dumps(value, indent=indent, ensure_ascii=escaped)
    locator = parse_json(text).locator

    def visit(item, path):
        member = locator.find(path)
        assert json.loads(text[member.value_start : member.value_end]) == item
        if isinstance(item, dict | list):
            for step, inner in item.items() if isinstance(item, dict) else enumerate(item):
                visit(inner, (*path, step))

    visit(value, ())


@given(json_values)
def test_formatted_json_reads_back(value):
    assert json.loads(format_json(value).encode()) == value


@given(st.text('[]{}",:/*#\\ \n0-.eNaIntrue', max_size=30))
def test_text_has_no_fault_exactly_if_it_is_json(text):
    def reject(word):
        raise ValueError(word)

    faults = [fault for fault in parse_json(text).faults if fault.kind is not FaultKind.DUPLICATE_NAME]
    try:
        json.loads(text, parse_constant=reject)
    except ValueError:
        assert faults
    else:
        assert not faults
