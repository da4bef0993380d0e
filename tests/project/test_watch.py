"""`--watch`. The watcher's pauses are replaced by the test's edits, so nothing here depends on a clock."""

import json
import os
import shutil
import signal
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

import jolt_assets
from jolt_assets import jcol
from jolt_assets._project import watch as _watch
from tests.project.building.kit import config, model, recipe
from tests.support.cli import ROOT, cli
from tests.support.documents import MISSING, control, cube, document, shape, write
from tests.support.processes import posix_only, started

BROKEN = document(controls=[control(mass=0)])
MODELS = ROOT / "tests" / "data" / "blender"
WAITING = "Watching for changes"


@pytest.fixture
def watch(monkeypatch):
    """Runs a command with --watch. Each list of edits is made one to a pause, and then the watcher is left in peace."""

    def run(command, *bursts):
        script = iter([edit for burst in bursts for edit in (*burst, None, None)] + [None] * 3)

        def pause(_seconds):
            if edit := next(script, interrupt):
                edit()

        monkeypatch.setattr(_watch, "time", SimpleNamespace(sleep=pause, process_time=time.process_time))
        outcome = cli(*command.split(), "--watch")
        assert outcome.status == 130
        return outcome

    return run


def interrupt():
    raise KeyboardInterrupt


def put(name, content):
    return lambda: write(Path(name), content)


def verdicts(outcome):
    return [line.removeprefix("Checked ") for line in outcome.out.splitlines() if line.startswith("Checked")]


def test_new_changed_renamed_and_deleted_files(watch):
    write(Path("art/a.json"), document())
    outcome = watch(
        "validate art",
        [put("art/new/b.json", BROKEN)],
        [lambda: os.rename("art/new/b.json", "art/c.json")],
        [put("art/c.json", document())],
        [Path("art/a.json").unlink],
    )
    assert verdicts(outcome) == [
        *["1 file: no findings."],
        *["2 files: 1 error."] * 2,
        "2 files: no findings.",
        "1 file: no findings.",
    ]
    assert "art/c.json and 1 other file changed" in outcome.err


def test_a_save_by_rename_that_keeps_the_size_and_the_time_is_one_run(watch):
    path = write(Path("a.json"), document(controls=[control(mass=1)]))
    before = path.stat()
    write(Path("a.json.tmp"), path.read_text().replace('"mass": 1', '"mass": 0'))
    os.utime("a.json.tmp", ns=(before.st_atime_ns, before.st_mtime_ns))
    outcome = watch("validate a.json", [lambda: path.rename("a.json~"), lambda: os.rename("a.json.tmp", path)])
    assert verdicts(outcome) == ["1 file: no findings.", "1 file: 1 error."]
    assert "error" not in outcome.err


def test_a_file_that_is_being_written_is_left_to_settle(watch):
    text = write(Path("a.json"), document()).read_text()
    outcome = watch("validate .", [put("a.json", text[:size]) for size in (0, 5, 60, 120, len(text))])
    assert verdicts(outcome) == ["1 file: no findings."] * 2


def test_an_edit_during_a_run_is_not_missed(watch, monkeypatch):
    write(Path("a.json"), document())
    validate_each, edits = jolt_assets.validate_each, [put("a.json", BROKEN)]

    def then_edit(*arguments, **options):
        yield from validate_each(*arguments, **options)
        while edits:
            edits.pop()()

    monkeypatch.setattr(jolt_assets, "validate_each", then_edit)
    assert verdicts(watch("validate .")) == ["1 file: no findings.", "1 file: 1 error."]


def test_a_named_documents_buffer_counts_even_before_it_exists(watch):
    write(Path("a.json"), document(shape("convex", points=MISSING, buffer="new/hull.jcol")))
    outcome = watch(
        "validate a.json",
        [lambda: jcol.write("new/hull.jcol", jcol.ConvexGeometry(cube()))],
        [put("new/hull.jcol", b"\x89JC")],
    )
    assert verdicts(outcome) == ["1 file: 1 error.", "1 file: no findings.", "1 file: 1 error."]


def test_the_config_its_schemas_and_their_references(watch):
    write(Path("art/a.json"), document())
    write(Path("rules/team.json"), {"$ref": "parts/named.json#"})
    write(Path("rules/parts/named.json"), {"required": ["author"]})
    outcome = watch(
        "validate art",
        [put("jolt-assets.toml", "schemas = [")],
        [put("jolt-assets.toml", 'schemas = ["rules/team.json"]')],
        [put("rules/parts/named.json", {})],
        [put("rules/team.json", "false")],
    )
    assert verdicts(outcome) == ["1 file: no findings.", "1 file: 1 error."] * 2
    assert outcome.err.count("not valid TOML") == 1
    assert "] jolt-assets.toml changed." in outcome.err


def test_its_own_reports_and_other_peoples_files_start_no_run(watch):
    write(Path("a.json"), BROKEN)
    write(Path("jolt-assets.toml"), 'exclude = ["drafts"]')
    noise = [put("package.json", {}), put("drafts/b.json", BROKEN), put("notes.txt", "x"), put(".a.json.swp", "x")]
    outcome = watch("validate . -o report.json --sarif sarif.json", noise, [put("a.json", document())])
    assert outcome.err.count(WAITING) == 2
    assert Path("report.json").read_text() == "Checked 1 file: no findings.\n"


def test_a_missing_folder_is_waited_for(watch):
    outcome = watch("validate art", [put("art/a.json", BROKEN)], [lambda: shutil.rmtree("art")])
    assert (verdicts(outcome), outcome.err.count("error: art:")) == (["1 file: 1 error."], 2)


def test_convert_follows_a_gltfs_buffer_and_the_config_and_survives_a_broken_export(watch):
    shutil.copy(MODELS / "crate_unreal.gltf", ".")
    data, outputs = (MODELS / "crate_unreal.bin").read_bytes(), []

    def keep():
        outputs.append(Path("crate.json").read_bytes())

    outcome = watch(
        "convert crate_unreal.gltf -o crate.json",
        [put("crate_unreal.bin", data)],
        [keep, put("crate_unreal.bin", data[:10])],
        [keep, put("crate_unreal.bin", data)],
        [put("jolt-assets.toml", "mirror-x = false")],
        [Path("crate_unreal.gltf").unlink],
    )
    assert outcome.err.count(WAITING) == 6
    assert [outcome.out.count(words) for words in ("Nothing was written", "Wrote", "Mirrored")] == [2, 3, 2]
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("command", ["validate a.json --ignore no-such-rule", "convert a.glb -o a.png"])
def test_a_bad_option_ends_it(command):
    assert cli(*command.split(), "--watch").status == 2


@posix_only
def test_a_pipe_gets_each_report_at_once_and_ctrl_c_ends_it():
    write(Path("a.json"), document())
    with started("validate", ".", "--watch", "--format", "github") as process:
        assert process.stdout.readline() == b"Checked 1 file: no findings.\n"
        write(Path("b.tmp"), json.dumps(BROKEN)).replace("a.json")
        assert process.stdout.readline().startswith(b"::error file=a.json")
        process.send_signal(signal.SIGINT)
        assert (process.wait(), b"Traceback" in process.stderr.read()) == (130, False)


def test_build_runs_for_a_model_its_toml_and_a_recipe_but_not_for_its_own_output(watch):
    config(recipe())
    model("art/a.obj")
    outcome = watch(
        "build",
        [lambda: model("art/new/b.obj")],
        [put("art/a.obj.toml", "[options]\nscale = 2")],
        [put("jolt-assets.toml", "[[build")],
        [lambda: config(recipe("cook = true"))],
    )
    assert [line for line in outcome.out.splitlines() if " model" in line] == [
        "1 model: 1 built.",
        *["2 models: 1 built; 1 up to date."] * 2,
        "2 models: 2 built.",
    ]
