"""The command: its exit status, its flags, and what it will and will not write."""

import re
import shutil
import sys

import pytest

from jolt_assets_runtime._report import markup
from tests.convert.modelling import Gltf, box, thing
from tests.report.reading import HOSTILE, Page, report_of
from tests.support.cli import ROOT, SAMPLES, cli
from tests.support.documents import body, cube, document, shape, write
from tests.test_docs import blocks
from tests.verify.cases import FAULTY


@pytest.fixture
def here(tmp_path, monkeypatch, no_plotly_script):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_broken_files_of_every_kind_are_listed_with_the_failures_first(here):
    write(here / "a_sound.json", document())
    write(here / "syntax.json", '{\n  "format": "joltphysics-authoring",\n  shapes: []\n}')
    write(here / "cut.jcol", (SAMPLES / "buffers" / "barrel.jcol").read_bytes()[:40])
    write(here / "lost.scenario.json", {"format": "jolt-assets-scenario", "version": 1, "asset": "no.json"})
    write(here / "package.json", {"name": "somebody else's"})
    outcome = cli("report", ".")
    assert (outcome.status, outcome.out.splitlines()[-1]) == (1, "Wrote report.html")
    page = Page(here / "report.html")
    index = [(link.find("span").get("title"), "".join(link.find(".//b").itertext())) for link in page.root.iter("a")]
    failed = [("Failed", name) for name in ("lost.scenario.json", "syntax.json", "cut.jcol")]
    assert index == [*failed, ("Passed", "a_sound.json")]
    (finding,) = cli("validate", "syntax.json", "--format", "json").json["files"][0]["findings"]
    for words in (finding["code"], "line 3, column 3", "shapes: []", finding["hint"].replace("`", "")):
        assert words in page.text(1)
    assert markup._BASES[finding["basis"]] in page.text(1)
    assert "jcol-truncated" in page.text(2)


@pytest.mark.parametrize(
    ("flags", "status", "is_listed"),
    [
        ([], 1, True),
        (["--no-config"], 0, True),
        (["--no-strict"], 0, True),
        (["--no-config", "--strict"], 1, True),
        (["--ignore", "unknown-field"], 0, False),
        (["--select", "thin-hull"], 0, False),
        (["--profile", "upstream"], 0, True),
        (["--config", "other.toml"], 0, False),
    ],
    ids=str,
)
def test_the_config_and_the_flags_count(flags, status, is_listed, here):
    write(here / "asset.json", document(shape(colour="red")))
    write(here / "jolt-assets.toml", "strict = true")
    write(here / "other.toml", 'ignore = ["unknown-field"]')
    assert cli("report", "asset.json", *flags).status == status
    assert ("unknown-field" in Page(here / "report.html").text()) == is_listed


def test_a_finding_of_a_built_asset_says_what_to_change_in_the_model(here):
    weak = thing("Start", box((0.03, 0.03, 0.01)), type="button", drive_max_force=0.01)
    Gltf(weak).write(here / "panel.glb")
    write(here / "jolt-assets.toml", '[[build]]\nsource = "*.glb"\noutput = "assets"')
    cli("build")
    assert cli("report", "assets").status == 1
    rows = [row.text for row in Page(here / "report.html").sections[0].iter("dd")]
    assert rows[0] == 'panel.glb, object "Start"'
    assert rows[1].startswith('set jolt_drive_max_force of "Start" to ')


def test_no_verify_only_validates(here):
    write(here / "asset.json", FAULTY["weak button"].faulty)
    assert cli("report", "asset.json", "--no-verify").status == 0
    assert Page(here / "report.html").scene()["films"] == []
    assert "Validated only" in (here / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "arguments",
    [
        ["asset.json", "-o", "asset.json"],
        [".", "-o", "sub/../asset.json"],
        ["named.html", "-o", "named.html"],
        ["asset.json", "-o", "buffer.html"],
        ["asset.json", "-o", "jolt-assets.toml"],
        ["asset.json", "-o", "sub"],
        ["asset.json", "--source", "model.obj", "-o", "model.obj"],
        ["asset.json", "typo.json"],
        ["asset.json", "--source", "typo.glb"],
        ["asset.json", "--source", "model.obj"],
        ["asset.json", "--scale", "2"],
        ["sub"],
    ],
    ids=" ".join,
)
def test_a_run_that_cannot_be_done_writes_nothing(arguments, here):
    write(here / "asset.json", document(shape("convex", buffer="buffer.html")))
    for name in ("named.html", "buffer.html", "jolt-assets.toml", "model.obj", "sub/keep"):
        write(here / name, "")
    before = {path: path.read_bytes() for path in here.rglob("*") if path.is_file()}
    outcome = cli("report", *arguments)
    assert (outcome.status, len(outcome.err.splitlines())) == (2, 1)
    assert {path: path.read_bytes() for path in here.rglob("*") if path.is_file()} == before


def test_without_the_extra_it_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "plotly.offline", None)
    outcome = cli("report", SAMPLES, "-o", tmp_path / "report.html")
    assert (outcome.status, len(outcome.err.splitlines())) == (2, 1)
    assert '"jolt-assets[report]"' in outcome.err


def test_the_same_input_gives_the_same_bytes_in_any_folder(here, monkeypatch):
    pages, data = [], FAULTY["die"].faulty
    for folder in (here / "one", here / "two"):
        shutil.copytree(SAMPLES / "buffers", folder / "buffers")
        write(folder / "die.json", data)
        write(folder / "report.html", "")
        monkeypatch.chdir(folder)
        assert cli("report", ".").status == 1
        pages.append((folder / "report.html").read_bytes())
    assert pages[0] == pages[1]
    assert here.name.encode() not in pages[0]


def test_a_link_depends_on_the_path_alone_and_is_safe_for_any_name(here):
    names = ["a b.json", "a-b.json", "sub/a b.json", "100% #1 (é).json", "箱.json", "棚.json"]
    for name in names:
        write(here / name, document())

    def links(*paths):
        cli("report", *paths, "--no-verify")
        return [section.get("id") for section in Page(here / "report.html").sections]

    before = links(*names)
    assert len(set(before)) == len(names)
    assert all(re.fullmatch("[a-z][a-z0-9-]+", link) for link in before)
    write(here / names[-1], document(shape(size=[0, 1, 1])))  # which now comes first
    assert links(*(here / name for name in names)) == [before[-1], *before[:-1]]


def test_a_flood_of_findings_is_capped_with_every_code_still_shown(here, monkeypatch):
    monkeypatch.setattr(markup, "FINDINGS_PER_PAGE", 10)
    noisy = shape(**{f"field{n}": n for n in range(300)})
    page = report_of(here, document(noisy, shape("convex", points=cube(1, 1, 0.0009))))
    codes = [card.find(".//code").text for card in page.root.iter("article")]
    assert codes == ["unknown-field"] * 9 + ["thin-hull"]
    assert "291 more findings (291 × unknown-field)" in page.text()


def test_names_stay_text(here):
    name = HOSTILE + "\ud800"
    page = report_of(here, document(shape(**{name: 1}), name=name, bodies=[body(name=name), body(name)]))
    assert HOSTILE[:-1] + r"\u2028\ud800" in page.text()
    assert {element.tag for element in page.sections[0].iter()}.isdisjoint({"script", "a"})
    assert not any(element.text == "bold" for element in page.root.iter("b"))
    blocks_of_data = [script.text for script in page.root.iter("script") if script.get("id")]
    assert all(re.fullmatch("[A-Za-z0-9+/=]+", text) for text in blocks_of_data)


def test_the_example_in_the_docs_runs(here):
    shutil.copytree(SAMPLES, here / "samples")
    (example,) = blocks(ROOT / "docs" / "report.md", "python")
    exec(example, {})
    assert "barrel.jcol" not in "".join(Page(here / "barrel.html").root.find(".//nav").itertext())
