"""`validate`: exit statuses, flags and report formats."""

import json
import os
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from jolt_assets import __version__
from jolt_assets._base.catalogue import all_rules
from jolt_assets_cli._console import progress as _progress
from tests.support.cli import SAMPLES, cli, cli_process, python_process
from tests.support.documents import MISSING, control, document, shape, write

HOSTILE = '<b>&"[red]%0A\x1b[2J\n::error::{0}](x) \x01é'
ODD_NAME = "a b,c%é#.json"


@pytest.fixture(autouse=True)
def assets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "good.json", document())
    write(tmp_path / "warned.json", document(colour="red"))
    write(tmp_path / "bad.json", document(controls=[control(key="start", mass=0)]))
    write(tmp_path / "odd" / ODD_NAME, document(controls=[control(key=HOSTILE)], **{HOSTILE: 1}))
    write(tmp_path / "odd" / "cut.jcol", b"\x89JC")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("good.json", 0),
        ("warned.json", 0),
        ("warned.json --strict", 1),
        ("warned.json --strict --ignore unknown-field", 0),
        ("warned.json --strict --profile upstream", 0),
        ("bad.json", 1),
        ("*.json", 1),
        ("bad.json --select invalid-key,duplicate-key", 0),
        ("bad.json --select invalid-key --select out-of-range", 1),
        ("missing.json", 2),
        ("good.json missing.json", 2),
        ("good.json --select no-such-rule", 2),
        ("good.json --format yaml", 2),
        ("good.json --schema missing.json", 2),
        ("good.json --config missing.toml", 2),
    ],
)
def test_exit_status(arguments, status):
    outcome = cli("validate", *arguments.split())
    assert outcome.status == status
    assert bool(outcome.err) == (status == 2)


def test_flags_win_over_the_config_file(tmp_path):
    write(tmp_path / "jolt-assets.toml", 'strict = true\nignore = ["out-of-range"]')
    for arguments, status in {
        "warned.json": 1,
        "warned.json --no-strict": 0,
        "warned.json --no-config": 0,
        "bad.json": 0,
        "bad.json --ignore unknown-field": 0,
        "bad.json --select out-of-range": 1,
    }.items():
        assert cli("validate", *arguments.split()).status == status, arguments


def test_text_shows_the_line_the_values_and_the_way_out():
    assert cli("validate", "bad.json").out.splitlines()[:9] == [
        "bad.json:32:15: error[out-of-range]: `mass` must be above 0, but is 0",
        '     32 |       "mass": 0,',
        "        |               ^",
        "      at: /controls/0/mass, key start",
        "   found: 0; expected above 0",
        "     fix: Correct `mass`. Mass of the moving part in kg, above 0.",
        "   basis: upstream",
        "",
        "Checked 1 file: 1 error.",
    ]


def test_text_lets_nothing_act_on_the_terminal():
    out = cli("validate", "odd").out
    assert "[red]" in out
    assert not re.search("[\x00-\x09\x0b-\x1f]|^::", out, re.MULTILINE)


def test_text_is_capped_but_shows_every_kind_of_finding(tmp_path):
    write(tmp_path / "many.json", document(shape("convex", points=[["x", 0, 0]] * 500), colour="red"))
    out = cli("validate", "many.json").out
    assert (out.count("error[wrong-type]"), out.count("warning[unknown-field]")) == (99, 1)
    assert "401 more findings" in out
    assert len(cli("validate", "many.json", "--format", "json").json["files"][0]["findings"]) == 501


@pytest.mark.parametrize("output_format", ["text", "github", "json"])
def test_the_upstream_profile_is_suggested(output_format, tmp_path):
    write(tmp_path / "theirs.json", document(shape(size=MISSING, half_extents=[1, 1, 1])))
    assert "--profile upstream" in cli("validate", "theirs.json", "--format", output_format).out
    assert "--profile" not in cli("validate", "bad.json", "--format", output_format).out


def test_json_lists_every_file_even_if_a_path_is_missing():
    outcome = cli("validate", "good.json", "missing.json", "bad.json", "--format", "json")
    good, bad = outcome.json["files"]
    assert (outcome.status, good) == (2, {"path": "good.json", "findings": []})
    assert bad["findings"] == [
        {
            "code": "out-of-range",
            "severity": "error",
            "basis": "upstream",
            "message": "`mass` must be above 0, but is 0",
            "pointer": "/controls/0/mass",
            "line": 32,
            "column": 15,
            "key": "start",
            "actual": "0",
            "expected": "above 0",
            "hint": "Correct `mass`. Mass of the moving part in kg, above 0.",
            "fixable": False,
        }
    ]
    assert cli("validate", "bad.json", "--format", "json").json["summary"] == {
        "ok": False,
        "files": 1,
        "errors": 1,
        "warnings": 0,
        "notes": 0,
    }


@pytest.mark.parametrize("paths", [["missing.json"], ["good.json", "missing.json"]])
def test_no_report_of_an_incomplete_run_looks_clean(paths):
    summary = cli("validate", *paths, "--format", "json").json["summary"]
    assert (summary["ok"], summary["failure"].split(":")[0]) == (False, "missing.json")
    assert not cli("validate", *paths, "--format", "sarif").json["runs"][0]["invocations"][0]["executionSuccessful"]
    assert ElementTree.fromstring(cli("validate", *paths, "--format", "junit").out).get("errors") == "1"
    assert "::error::missing.json" in cli("validate", *paths, "--format", "github").out


def test_sarif(tmp_path):
    log = cli("validate", tmp_path / "odd", "--format", "sarif").json
    (run,) = log["runs"]
    assert (log["version"], run["tool"]["driver"]["version"]) == ("2.1.0", __version__)
    assert [(result["ruleId"], result["level"]) for result in run["results"]] == [
        ("invalid-key", "error"),
        ("unknown-field", "warning"),
        ("jcol-truncated", "error"),
    ]
    assert all(run["tool"]["driver"]["rules"][r["ruleIndex"]]["id"] == r["ruleId"] for r in run["results"])
    first, _, buffer = (result["locations"][0]["physicalLocation"] for result in run["results"])
    assert first == {
        "artifactLocation": {"uri": "odd/a%20b%2Cc%25%C3%A9%23.json", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 19, "startColumn": 14, "endLine": 19, "endColumn": 14 + len(json.dumps(HOSTILE))},
    }
    assert buffer == {
        "artifactLocation": {"uri": "odd/cut.jcol", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1},
    }
    assert "{{0}}\\](x)" in run["results"][0]["message"]["text"]


def test_github_annotations_stay_one_to_a_line():
    *commands, summary = cli("validate", "odd", "--format", "github").out.splitlines()
    assert [command.split("::")[1] for command in commands] == [
        "error file=odd/a b%2Cc%25é#.json,line=19,col=14,title=invalid-key",
        "warning file=odd/a b%2Cc%25é#.json,line=53,col=3,title=unknown-field",
        "error file=odd/cut.jcol,title=jcol-truncated",
    ]
    assert "[red]%0A" in unquote(commands[0])
    assert summary == "Checked 2 files: 2 errors, 1 warning."


@pytest.mark.parametrize(("flags", "failing"), [([], 3), (["--strict"], 4)])
def test_junit_has_a_case_for_each_file(flags, failing, tmp_path):
    assert cli("validate", ".", "--format", "junit", "-o", "out/report.xml", *flags).out == ""
    suite = ElementTree.parse(tmp_path / "out" / "report.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("5", str(failing))
    assert len(suite.findall("testcase/failure")) == failing
    (odd,) = (case for case in suite if case.get("name") == f"odd/{ODD_NAME}")
    assert "<b>&" in odd.find("failure").text


def test_progress_appears_on_a_terminal_once_a_run_is_long(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    for is_terminal, delay, is_shown in ((True, 0, True), (True, 60, False), (False, 0, False)):
        monkeypatch.setattr("sys.stderr.isatty", lambda answer=is_terminal: answer)
        monkeypatch.setattr(_progress, "_DELAY", delay)
        with _progress.ProgressBar("Validating") as progress:
            progress(7, 20)
        assert ("7/20" in capsys.readouterr().err) is is_shown


def test_a_legacy_code_page_is_no_crash(tmp_path):
    write(tmp_path / "門.json", document(shape("heightfield", heights=0)))
    run = cli_process("validate", "門.json", env={"PYTHONIOENCODING": "ascii"})
    assert (run.returncode, run.stderr) == (1, b"")
    assert b"\\u9580.json" in run.stdout
    assert b"sample_count^2" in run.stdout


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    run = cli_process("validate", "good.json", stdout=writer)
    os.close(writer)
    assert (run.returncode, run.stderr) == (2, b"")


def loaded_by(*arguments):
    """Return what a command prints, and the modules that it loads."""
    script = (
        "import sys, json; from jolt_assets_cli.main import run; run(sys.argv[1:]); print(json.dumps([*sys.modules]))"
    )
    *lines, modules = python_process("-c", script, *arguments).stdout.splitlines()
    return b"\n".join(lines).decode(), set(json.loads(modules))


def test_primitives_load_no_heavy_package_whatever_codes_the_config_names(tmp_path):
    config = write(tmp_path / "all.toml", f"select = {json.dumps([rule.code for rule in all_rules()])}")
    documents = [SAMPLES / "cockpit_panel.json", SAMPLES / "loading_bay.json"]
    printed, modules = loaded_by("validate", *documents, "--config", config)
    assert printed == "Checked 2 files: no findings."
    assert not {"numpy", "scipy", "trimesh", "jsonschema", "rich"} & modules


@pytest.mark.parametrize("argument", ["--all", "thin-hull", "scenario-failed"])
def test_explain_loads_no_numpy(argument):
    printed, modules = loaded_by("explain", argument)
    assert "Way out:" in printed
    assert "numpy" not in modules
