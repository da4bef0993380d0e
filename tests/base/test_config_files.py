"""Configs and a team's schemas, as people, Windows and editors save them."""

import unicodedata

import pytest

from jolt_assets import Config, InputError
from tests.support.documents import codes, document, write

CLEAN = '# Für alle\nstrict = true\nexclude = ["Entwürfe/neu"]\nschemas = ["a/b.json"]\n\n[per-path-ignores]\nold = ["thin-hull"]\n'  # noqa: E501
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"


def read(folder, content):
    return Config.load(write(folder / "jolt-assets.toml", content))


SAVED_AS = {
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")},
    **{repr(end): CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n")},
    "tabs": CLEAN.replace(" = ", "\t=\t"),
    "ctrl-z": CLEAN + "\x1a",
    "nuls": CLEAN + "\0" * 100,
    "a code page in a comment": CLEAN.encode().replace("Für".encode(), b"F\xfcr"),
    "a windows path": CLEAN.replace('"a/b.json"', "'a\\b.json'"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_config_reads_the_same(form, tmp_path):
    assert read(tmp_path, SAVED_AS[form]) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("cp1252"), "encoding is not UTF-8"),
        (CLEAN.replace("/neu", "\\neu"), "control character. Between double quotes a backslash"),
        (CLEAN.replace("a/b", "a\\b"), "control character"),
        (CLEAN.replace("old", '"art\\temp"'), "control character"),
        (CLEAN.replace("/neu", "\\alt"), "line 3.*a backslash starts an escape"),
        (CLEAN.replace("/neu", "\\"), "a backslash starts an escape"),
        (CLEAN.replace("Entwürfe", "C:/game"), "absolute path"),
        (CLEAN.replace('"a/b.json"', "\u201ca/b.json\u201d"), "typographic quote .at line 4"),
        (CLEAN.replace("strict ", "strict\xa0"), "invisible character"),
        (CLEAN.replace("true", "True"), "lower case"),
        (CLEAN.replace("strict", "<<<<<<< HEAD\nstrict"), "merge conflict"),
        (CLEAN.encode() + "mirror-x = false\r\n".encode("utf-16-le"), "UTF-16 within other text"),
        (CLEAN + 'ignore = ["unknown-field"]\n', "`ignore` stands below"),
        (CLEAN + "mirror-x = false\n", "`mirror-x` stands below"),
        (LFS_POINTER, "Git LFS pointer"),
        ("{\\rtf1\\ansi strict = true}", "rich text"),
        (f"```toml\n{CLEAN}```", "Markdown"),
        ("a." * 100_000 + "a = 1", "64 levels"),
        ("a = " + "[" * 5000, "64 levels"),
        ("a = " + "9" * 5000, "too many digits"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_config_that_would_be_misread_names_the_cause(content, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_a_config_is_found_in_any_letter_case_and_named_if_notepad_added_an_ending(tmp_path):
    write(tmp_path / "a" / "Jolt-Assets.TOML", "strict = true")
    assert Config.find(tmp_path / "a" / "b" / "c.json").strict
    write(tmp_path / "d" / "jolt-assets.toml.txt", "strict = true")
    with pytest.raises(InputError, match=r"ends in \.txt"):
        Config.find(tmp_path / "d")


def test_a_pattern_may_be_called_as_a_setting_is(tmp_path):
    assert "ignore" in read(tmp_path, CLEAN + '"ignore" = ["unknown-field"]').per_path_ignores
    (tmp_path / "ignore").mkdir()
    assert "ignore" in read(tmp_path, CLEAN + 'ignore = ["unknown-field"]').per_path_ignores


def test_a_pattern_matches_however_accents_are_stored(tmp_path):
    assert read(tmp_path, CLEAN).excludes(tmp_path / unicodedata.normalize("NFD", "Entwürfe/neu/a.json"))


def test_a_pattern_of_many_stars_does_not_backtrack():
    config = Config(exclude=["**/a/" * 30 + "b"])
    assert not config.excludes("a/" * 60 + "c")
    assert config.excludes("a/" * 60 + "b")


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ('{"const": "Tür"}'.encode("cp1252"), "not valid UTF-8"),
        ('{"required": ["name"],\n"required": []}', "line 2: duplicate JSON key"),
        ("{\u201crequired\u201d: []}", "typographic quote"),
        ("{} // none", "comment"),
        (LFS_POINTER, "Git LFS pointer"),
        ({"$schema": "//["}, "not usable"),
        ({"$id": "//["}, "not usable"),
        ({"$ref": "//["}, "not usable"),
        ({"pattern": "a{99999999999999999999}"}, "not usable"),
        ({"$ref": "#/x", "x": {"type": "thing"}}, 'no type "thing"'),
        ({"$ref": "#/x/a", "x": []}, "not usable"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_an_unusable_schema_names_the_cause(schema, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        codes(document(), schemas=[write(tmp_path / "studio.json", schema)])


def test_a_schema_from_powershell_is_applied(tmp_path):
    schema = write(tmp_path / "studio.json", '{"required": ["name"],\r\n"maximum": Infinity}'.encode("utf-16"))
    assert codes(document(), schemas=[schema]) == ["schema-violation"]
