"""Which files each command replaces, and which it refuses to."""

import errno
import json
import os
import re
import shutil
import signal
from pathlib import Path

import pytest

from jolt_assets import InputError, convert, cook, fix, jcol, load, save
from jolt_assets._base.writing import atomic, guard, kinds
from jolt_assets._check import fix as _fix
from tests.cook.solids import tree
from tests.support.cli import ROOT, SAMPLES, cli, python_process
from tests.support.documents import MISSING, cube, document, new_id, shape, write
from tests.support.processes import posix_only

ROCK = "o Rock\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
WRITERS = {
    "cook art -o out": "out/a.json",
    "cook rock.obj -o out": "out/rock.json",
    "convert rock.obj -o out/a.json": "out/a.json",
    "convert rock.obj --split --cook -o out": "out/Rock.json",
    "convert rock.obj -o out/a.jcol": "out/a.jcol",
    "simulate art/a.json -t 0 -o out/a.txt": "out/a.txt",
    "validate art -o out/a.txt": "out/a.txt",
    "verify art -o out/new.txt --sarif out/a.sarif": "out/a.sarif",
    "report art --no-verify -o out/a.html": "out/a.html",
    "export art/a.json -o out/a.glb": "out/a.glb",
    "schema --version 1 -o out/a.json": "out/a.json",
}
FOREIGN = [
    '{"name": "game"}',
    "{}",
    '{"files": ["index.js"]}',
    '{"frames": [{"step": 0}]}',
    '{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "ESLint"}}, "note": "jolt-assets"}]}',
    '{"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Our Jolt physics asset rules"}',
    '<?xml version="1.0"?>\n<testsuites name="pytest tests"><testsuite name="jolt-assets"/></testsuites>',
    "<!DOCTYPE html><html><head><title>jolt-assets</title></head></html>",
    "step,time,body\n0,0,a\n",
    "# Notes\n\nChecked 1 file: no findings.\n",
    "Checked 1 file: no findings.\nAsk Kim about the door.\n",
    f"// An example\nconst asset = {json.dumps(document())};",
    "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n",
    json.dumps(document()),
    b'glTF\2\0\0\0\60\0\0\0\34\0\0\0JSON{"asset":{"version":"2.0"}} ',
    bytes(100),
    " " * 70_000 + "mine",
]
RESAVED = [
    lambda text: text.encode(),
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r\n").encode("utf-16"),
]


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("art/a.json"), document())
    write(Path("rock.obj"), ROCK)


def resave(path, encode):
    write(path, encode(kinds.Existing(path).content.decode()))


@pytest.mark.parametrize(("command", "output"), WRITERS.items())
def test_somebody_elses_file_is_replaced_only_by_force(command, output):
    for content in FOREIGN:
        write(Path(output), content)
        before = tree(Path())
        outcome = cli(*command.split())
        assert (outcome.status, tree(Path())) == (2, before), content
        assert Path(output).name in outcome.err and "--force" in outcome.err
    assert cli(*command.split(), "--force").status == 0
    assert Path(output).read_bytes() != before[output]


@pytest.mark.parametrize(("command", "output"), WRITERS.items())
def test_an_empty_file_and_its_own_output_are_replaced(command, output):
    path = write(Path(output), "\r\n")
    assert cli(*command.split()).status == 0
    written = path.read_bytes()
    if path.suffix in (".glb", ".jcol"):
        write(path, written[:-4])
    else:
        resave(path, RESAVED[1])
    assert (cli(*command.split()).status, path.read_bytes()) == (0, written)


@pytest.mark.parametrize(
    ("command", "output_format"),
    [
        *(("validate art", name) for name in ("text", "json", "sarif", "github", "junit")),
        *(("simulate art/a.json -t 0", name) for name in ("text", "json", "csv")),
    ],
)
@pytest.mark.parametrize("faulty_files", [0, 3])
def test_any_format_replaces_any_other(command, output_format, faulty_files):
    for number in range(faulty_files):
        write(Path(f"art/門{number}.json"), document(id=MISSING, **{f"{'x' * 99}{n}": n for n in range(99)}))
    for encode in RESAVED:
        assert cli(*command.split(), "--format", output_format, "-o", "result").status == 0
        resave(Path("result"), encode)
        assert cli(*command.split(), "-o", "result").status == 0


def test_a_report_with_another_tools_results_added_is_kept():
    merged = cli("validate", "art", "--format", "sarif").json
    merged["runs"].append({"tool": {"driver": {"name": "ESLint"}}})
    assert cli("validate", "art", "--sarif", write(Path("all.sarif"), merged)).status == 2


def test_a_file_that_cannot_be_read_is_kept(monkeypatch):
    def refuse(_):  # permissions would not stop root
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(guard, "Existing", refuse)
    assert "cannot be read (permission denied)" in cli("schema", "-o", write(Path("a.json"), "mine")).err


def test_cook_refuses_before_its_first_document_and_check_says_that_it_would():
    write(Path("art/z.json"), document())
    write(Path("out/z.json"), document())
    assert (cli("cook", "art", "-o", "out").status, os.listdir("out")) == (2, ["z.json"])
    outcome = cli("cook", "art/z.json", "-o", "out", "--check")
    assert (outcome.status, "would refuse to write out/z.json" in outcome.out) == (1, True)
    assert "refuse" not in cli("cook", "art/z.json", "-o", "out", "--check", "--force").out


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: {**data, "configuration_id": data["configuration_id"].upper()},
        lambda data: {"extras": {"configuration_id": new_id()}, **data},
        lambda data: json.dumps(data)[:-20],
        lambda data: f"<<<<<<< HEAD\n{json.dumps(data)}",
    ],
)
def test_cook_knows_the_same_asset_however_it_was_spoilt(spoil):
    write(Path("out/a.json"), spoil(json.loads(Path("art/a.json").read_bytes())))
    assert [result.status for result in cook("art", output="out")] == ["cooked"]


def test_force_does_not_let_cook_replace_another_source():
    write(Path("art/sub/a.json"), document())
    write(Path("art/sub/sub/a.json"), document())
    before = tree(Path())
    assert (cli("cook", "art/sub", "-o", "art", "--force").status, tree(Path())) == (2, before)


@pytest.mark.parametrize("other", [SAMPLES / "blender" / "radio.glb", "stone.obj"])
def test_convert_replaces_a_conversion_of_another_model_but_not_one_that_was_extended(other):
    write(Path("stone.obj"), ROCK.replace("Rock", "Stone"))
    assert convert(other, "a.json").ok
    assert convert("rock.obj", "a.json").ok
    data = json.loads(Path("a.json").read_bytes())
    data["shapes"].append(shape())
    with pytest.raises(InputError, match="by hand"):
        convert(other, write(Path("a.json"), data))


def test_an_export_may_come_back_over_its_asset():
    assert cli("export", "art/a.json", "-o", "a.glb").status == 0
    assert cli("convert", "a.glb", "-o", "art/a.json").status == 0


def test_watching_ends_if_the_output_is_refused():
    assert cli("convert", "rock.obj", "-o", "art/a.json", "--watch").status == 2


def test_init_replaces_only_by_force():
    write(Path("starter.json"), "mine")
    assert (cli("init", "--force").out.count("Wrote"), len(load("starter.json").controls)) == (3, 1)


def test_the_library_saves_over_any_document_and_buffer_but_no_other_file():
    asset, hull = load("art/a.json"), jcol.ConvexGeometry(cube())
    save(asset, write(Path("other.json"), json.dumps(document())[:-5]))
    jcol.write(shutil.copy(SAMPLES / "buffers" / "barrel.jcol", "hull.jcol"), hull)
    for put in (lambda **how: save(asset, "mine", **how), lambda **how: jcol.write("mine", hull, **how)):
        write(Path("mine"), "notes")
        with pytest.raises(InputError, match="--force"):
            put()
        put(force=True)
        assert Path("mine").read_bytes() != b"notes"


def test_fix_keeps_what_an_editor_saved_meanwhile(monkeypatch):
    path, repairs = write(Path("a.json"), document(configuration_id=MISSING)), _fix._repairs
    monkeypatch.setattr(_fix, "_repairs", lambda *arguments: write(path, "newer") and repairs(*arguments))
    assert (fix(path)[0].repaired, path.read_text()) == ((), "newer")


@posix_only
def test_a_killed_runs_temporary_file_is_cleared_even_by_a_run_with_nothing_to_write():
    cook("art", output="out")
    script = "import os, jolt_assets as j; os.fsync = lambda _: os.kill(os.getpid(), 9); "
    killed = python_process("-c", script + "j.save(j.load('art/a.json'), 'out/b.json')")
    assert (killed.returncode, len(os.listdir("out"))) == (-signal.SIGKILL, 2)
    cook("art", output="out")
    assert os.listdir("out") == ["a.json"]


def test_only_abandoned_temporary_files_of_ours_are_cleared(monkeypatch):
    kept = {".0123456789abcdef.tmp": "mine", "notes.tmp": document(), ".jolt-assets-notes.tmp": ""}
    for name, content in {**kept, ".fedcba9876543210.tmp": document()}.items():
        os.utime(write(Path("out", name), content), (0, 0))
    write(Path("out/.00000000000000aa.tmp"), document())  # an earlier release may be writing it
    seen = []

    def sweep_meanwhile(_):
        atomic.clear_temporaries(Path("out"))
        seen.extend(Path("out").glob(".jolt-assets-????????????????.tmp"))

    monkeypatch.setattr(os, "fsync", sweep_meanwhile)
    cook("art", output="out")
    assert (len(seen), set(os.listdir("out"))) == (1, {*kept, ".00000000000000aa.tmp", "a.json"})


def test_a_large_folder_is_not_listed_for_every_file(monkeypatch):
    listings, hull = [], jcol.ConvexGeometry(cube())
    monkeypatch.setattr(os, "listdir", lambda folder: listings.append(folder) or ["other"] * 5000)
    for _ in range(20):
        jcol.write("hull.jcol", hull)
    assert len(listings) == 1


def test_no_other_module_writes_or_deletes_a_file():
    change = re.compile(
        r"""\.(write_text|write_bytes|touch|unlink|rename)\(|\bos\.(replace|remove)\(|shutil\.(copy|move|rmtree)"""
        r"""|\bopen\([^)]*"[wax]b?\+?"[,)]"""
    )
    modules = (path for top in ("src", "runtime", "cli") for path in (ROOT / top).rglob("*.py"))
    writers = {path.name for path in modules if change.search(path.read_text(encoding="utf-8"))}
    assert writers == {
        "atomic.py",
        "old_buffers.py",
        "_github_action.py",  # appends to the runner's file of outputs
        "orphans.py",
        "ledger.py",  # deletes the file by which builds take turns
        "blender_process.py",  # these two work in a temporary folder
        "blender_script.py",
        "terminal.py",  # opens the null device
    }
