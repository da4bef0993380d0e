"""The reports, against what their readers require: SARIF 2.1.0, GitHub, Jenkins and GitLab."""

import io
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from jolt_assets import Basis, FileReport, Finding, Severity
from jolt_assets._base.catalogue import all_rules
from jolt_assets_cli._reporters.base import Tally
from jolt_assets_cli._reporters.github import GithubReporter
from jolt_assets_cli._reporters.junit import JunitReporter
from jolt_assets_cli._reporters.sarif import SarifReporter
from tests.support.cli import cli
from tests.support.documents import control, document, write
from tests.support.processes import posix_only

BROKEN = document(controls=[control(mass=0)])


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def finding(message="wrong", severity=Severity.ERROR, code="out-of-range", **more):
    return Finding(code=code, severity=severity, basis=Basis.PROJECT, message=message, path="a.json", **more)


def rendered(reporter_type, findings, failure=None):
    stream, tally, file = io.StringIO(), Tally(failure=failure), FileReport(path="a.json", findings=tuple(findings))
    reporter = reporter_type(stream, False)
    tally.add(file)
    reporter.add(file)
    reporter.finish(tally)
    return stream.getvalue()


def sarif(*findings):
    return json.loads(rendered(SarifReporter, findings))["runs"][0]


def test_every_rule_has_the_descriptions_that_github_requires():
    for rule in sarif(*(finding(code=rule.code) for rule in all_rules()))["tool"]["driver"]["rules"]:
        texts = [rule[name]["text"] for name in ("shortDescription", "fullDescription", "help")]
        assert all(0 < len(text) <= 1024 for text in texts), rule["id"]
        assert not re.search("[{}]", re.sub("{{|}}", "", " ".join([*texts, rule["help"]["markdown"]]))), rule["id"]


@pytest.mark.parametrize(
    ("source", "length"), [('"a\\"😀", 1', 6), ("-1.5e+3}", 7), ("[1, 2]", 1), ("1234...", 4), ('"cut sho', 1), ("", 0)]
)
def test_a_region_covers_the_token_in_code_points(source, length):
    (result,) = sarif(finding(line=2, column=5, source_line=f"    {source}", source_offset=4))["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 2, "startColumn": 5, "endLine": 2, "endColumn": 5 + length}


def test_no_text_becomes_a_link_or_half_a_character():
    run = sarif(finding("[a\\](b) \ud800", pointer="/\ud800", key="\udfff"))
    assert run["results"][0]["message"]["text"].startswith("[a\\\\\\](b) \\ud800")
    json.dumps(run, ensure_ascii=False).encode()


def test_past_githubs_limit_the_gravest_results_are_kept():
    run = sarif(*[finding(severity=Severity.WARNING)] * 25_000, finding())
    assert (len(run["results"]), run["results"][0]["level"]) == (25_000, "error")
    left_out, not_shown = (note["message"]["text"] for note in run["invocations"][0]["toolExecutionNotifications"])
    assert "Left out: 1 finding" in left_out
    assert "first 5,000 results" in not_shown
    assert "other 20,000" in not_shown


def annotations(*files):
    stream = io.StringIO()
    reporter = GithubReporter(stream, False)
    for path, findings in files:
        reporter.add(FileReport(path=path, findings=tuple(findings)))
    reporter.finish(Tally())
    return stream.getvalue().splitlines()[:-1]


def test_the_ten_annotations_that_github_shows_are_the_gravest_and_of_every_file():
    notes = [finding(severity=Severity.NOTE)] * 10
    warning = finding(severity=Severity.WARNING)
    lines = annotations(("a.json", [*notes, warning, *[finding()] * 30]), ("b.json", [finding()]))
    assert [line[2:7] for line in lines] == ["error"] * 31 + ["warni"] + ["notic"] * 11
    assert "file=b.json" in lines[1]
    assert lines[32].endswith("The log has the rest: 21 errors and 1 note.")


def test_annotations_that_all_fit_have_no_remark():
    assert len(annotations(("a.json", [finding(severity=severity) for severity in Severity] * 10))) == 30


@posix_only
@pytest.mark.parametrize("given", ["link/bad.json", "art/../art/bad.json", "../{here}/art"])
def test_paths_are_the_repositorys_own(given, tmp_path):
    write(Path("art/bad.json"), BROKEN)
    Path("link").symlink_to("art")
    outcome = cli("validate", given.format(here=tmp_path.name), "--format", "github", "--sarif", "a.sarif")
    assert outcome.out.startswith("::error file=art/bad.json,")
    assert json.loads(Path("a.sarif").read_bytes())["runs"][0]["artifacts"][0]["location"]["uri"] == "art/bad.json"


@posix_only
@pytest.mark.parametrize("command", ["validate", "inspect", "fix", "cook -o out"])
def test_no_name_gives_githubs_runner_a_command(command):
    name = write(Path(" ::stop-commands::x.json"), document(controls=[control(key="##[error]x")]))
    outcome = cli(*command.split(), name)
    assert "stop-commands" in outcome.out
    assert not re.search(r"^\s*::|##\[", outcome.out + outcome.err, re.MULTILINE)


def test_junit_holds_any_character_and_attaches_no_file():
    text = "".join(map(chr, [*range(0x100), 0xD800, 0xFFFE, 0xFFFF, 0x1F600])) + "]]> [[ATTACHMENT|a.json]]"
    report = rendered(JunitReporter, [finding(text), finding(text, Severity.NOTE)], failure=text)
    root = ElementTree.fromstring(report)
    assert all("😀]]>" in root.find(f".//{tag}").text for tag in ("failure", "system-out", "error"))
    assert "[[ATTACHMENT|" not in report


def test_junit_lists_a_thousand_findings_of_a_file():
    text = ElementTree.fromstring(rendered(JunitReporter, [finding()] * 1500)).find(".//failure").text
    assert (text.count("error[out-of-range]"), "500 more findings" in text) == (1000, True)
