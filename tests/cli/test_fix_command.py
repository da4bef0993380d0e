import json

import pytest

from jolt_assets import fix, load, validate
from tests.support.cli import cli
from tests.support.documents import MISSING, control, document, record, shape, write


def repairable():
    rounded = shape(id=MISSING, rotation=[0, 0, 0.7, 0.7], name="Tür")
    return document(rounded, version=1, configuration_id=MISSING, controls=[control(id=MISSING)], colour=1.50)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_fix_repairs_and_a_second_run_changes_nothing(indent, tmp_path):
    path = write(tmp_path / "a.json", json.dumps(repairable(), indent=indent))
    outcome = cli("fix", ".")
    assert (outcome.status, outcome.out.splitlines()[-1]) == (0, "Fixed 5 findings in 1 file.")
    assert [finding.code for finding in validate(path).findings] == ["unknown-field"]
    asset, once = load(path), path.read_bytes()
    assert (asset.version, asset.shapes[0].rotation) == (3, (0, 0, 0.7071068, 0.7071068))
    assert (cli("fix", ".", "--check").status, cli("fix", ".").status, path.read_bytes()) == (0, 0, once)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_the_repaired_value_changes(encoding, tmp_path):
    data = document(version=MISSING, name="Tür", layers=[record(key="a")])
    text = json.dumps(data, indent=3, ensure_ascii=False).replace("\n", "\r\n").replace('"Tür"', '  "Tür"')
    path = write(tmp_path / "a.json", text.encode(encoding))
    fix(path)
    assert path.read_bytes() == text.replace('authoring",', 'authoring",\r\n   "version": 2,').encode(encoding)


@pytest.mark.parametrize("flag", ["--check", "--diff"])
def test_check_and_diff_fail_and_write_nothing(flag, tmp_path):
    path = write(tmp_path / "a.json", repairable())
    before = path.read_bytes()
    assert (cli("fix", "a.json", flag).status, path.read_bytes()) == (1, before)


def test_the_diff_is_what_fix_then_writes(tmp_path):
    path = write(tmp_path / "a.json", repairable())
    patch = cli("fix", "a.json", "--diff").out.splitlines()
    cli("fix", "a.json")
    added = [line[1:] for line in patch[2:] if line.startswith("+")]
    assert (patch[:2], len(added)) == (["--- a.json", "+++ a.json"], 5)
    assert set(added) <= set(path.read_text(encoding="utf-8").splitlines())


def test_two_copies_get_different_ids(tmp_path):
    data = repairable()
    first, second = (write(tmp_path / name, data) for name in ("a.json", "b.json"))
    fix(tmp_path)
    assert load(first).configuration_id != load(second).configuration_id


@pytest.mark.parametrize(
    "data",
    [
        document(shape(rotation=[0, 0, 1, 1])),
        document(version=4),
        document(version=4, configuration_id=MISSING),
        document(controls=[control(mass=0)]),
        json.dumps(repairable()).replace('"version": 1', '"version": 1, "version": 2'),
        json.dumps(repairable())[:-1],
        {"format": "other"},
        document(shape(id=MISSING), format="other-engine"),
        document(shape(rotation=[0, 0, 0.45, 1])),
    ],
    ids=lambda _: "",
)
def test_what_is_in_doubt_is_left_and_reported(data, tmp_path):
    path = write(tmp_path / "a.json", data)
    before, outcome = path.read_bytes(), cli("fix", "a.json")
    assert (outcome.status, path.read_bytes()) == (1, before)
    assert "cannot fix" in outcome.out


@pytest.mark.parametrize("flags", [["--ignore", "missing-id"], ["--profile", "upstream"]])
def test_a_finding_that_is_turned_off_is_not_repaired(flags, tmp_path):
    path = write(tmp_path / "a.json", document(shape(id=MISSING)))
    before = path.read_bytes()
    assert (cli("fix", "a.json", *flags).status, path.read_bytes()) == (0, before)


def test_a_read_only_file_does_not_stop_the_others(tmp_path, monkeypatch):
    for name in "abc":
        write(tmp_path / f"{name}.json", document(shape(id=MISSING)))
    monkeypatch.setattr("os.access", lambda path, _: path.name != "b.json")
    outcomes = [(len(result.repaired), {found.code for found in result.remaining.findings}) for result in fix(".")]
    assert outcomes == [(1, set()), (0, {"unwritable-file", "missing-id"}), (1, set())]


def test_a_patch_has_the_byte_order_mark_of_the_first_line(tmp_path):
    write(tmp_path / "a.json", json.dumps(repairable()).encode("utf-8-sig"))
    assert "\n-\ufeff{" in cli("fix", "a.json", "--diff").out
