"""Full disks, closed streams, link loops, unreadable files, and outputs that name inputs."""

import errno
import os
import re
import shutil
from pathlib import Path

import pytest

from tests.support.cli import ROOT, SAMPLES, cli, cli_process
from tests.support.documents import document, write
from tests.support.processes import posix_only

MODELS = ROOT / "tests" / "data" / "blender"
needs_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLES / "buffers", "art/buffers")
    shutil.copy(SAMPLES / "barrel.json", "art")
    shutil.copy(MODELS / "crate_unreal.glb", "crate.glb")
    write(Path("a.json"), document())


def tree():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def small_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


@pytest.mark.parametrize(
    "command",
    [
        "validate a.json -o a.json",
        "schema -o gone/../a.json",
        "validate art --sarif art/barrel.json",
        "validate art/barrel.json -o art/buffers/barrel.jcol",
        "validate art -o jolt-assets.toml",
        "validate art -o team.json",
        "validate art -o part.json",
        "validate notes.txt -o ./notes.txt",
        "validate art -o new.txt --sarif new.txt",
        "verify a.json -o a.drop.scenario.json",
        "simulate art/barrel.json -o art/buffers/barrel.jcol",
        "schema -o a.json",
        "convert crate.gltf -o data.json",
        "cook crate.gltf -o data.json",
        "report art -o art/barrel.json",
        "report art -o part.json",
        "report art --config rules.html -o rules.html",
        "report art --schema schema.html -o part.html",
        "export asset.glb -o asset.glb",
    ],
)
def test_an_output_never_replaces_an_input(command):
    write(Path("jolt-assets.toml"), 'schemas = ["team.json"]')
    write(Path("team.json"), {"$ref": "part.json"})
    write(Path("schema.html"), {"$ref": "part.html"})
    write(Path("rules.html"), "strict = true")
    shutil.copy("a.json", "asset.glb")
    for name in ("part.json", "part.html", "notes.txt", "a.drop.scenario.json"):
        write(Path(name), {})
    write(Path("crate.gltf"), (MODELS / "crate_unreal.gltf").read_bytes().replace(b"crate_unreal.bin", b"data.json"))
    shutil.copy(MODELS / "crate_unreal.bin", "data.json")
    before = tree()
    assert (cli(*command.split()).status, tree()) == (2, before)
    if not command.startswith("schema"):  # which reads nothing
        assert (cli(*command.split(), "--force").status, tree()) == (2, before)


@posix_only
@pytest.mark.parametrize(
    ("command", "link", "target"),
    [
        ("validate art", "link.json", "art/barrel.json"),
        ("convert crate.glb", "link.json", "crate.glb"),
        ("report art/barrel.json", "link.html", "art/buffers/barrel.jcol"),
        ("report a.json", "link.html", "crate.glb"),
        ("export art/barrel.json", "link.glb", "art/buffers/barrel.jcol"),
    ],
)
def test_nor_through_a_link(command, link, target):
    Path(link).symlink_to(target)
    before = tree()
    assert (cli(*command.split(), "-o", link).status, tree()) == (2, before)


@pytest.mark.parametrize("output_format", ["text", "json", "sarif"])
def test_an_earlier_report_is_replaced(output_format):
    write(Path("a.json"), document(format="joltphysics-autoring"))
    command = ("validate", "a.json", "--format", output_format, "-o", "report.json")
    assert (cli(*command).status, cli(*command).status) == (1, 1)


@posix_only
@pytest.mark.parametrize(
    "command",
    [
        *(f"{name} loop.json" for name in ("validate", "verify", "fix", "inspect", "simulate", "convert", "init")),
        *(f"{name} -o loop.json" for name in ("validate a.json", "simulate a.json", "convert crate.glb", "schema")),
        "cook loop.json -o out",
        "cook a.json -o loop.json/out",
        "validate a.json --config loop.json",
        "report loop.json",
        "report a.json -o loop.html",
        "report a.json --source loop.glb",
        "export loop.json -o a.glb",
        "export a.json -o loop.glb",
    ],
)
def test_a_link_loop_is_named_and_left_alone(command):
    (loop,) = re.findall(r"loop\.\w+", command)
    Path(loop).symlink_to(loop)
    outcome = cli(*command.split())
    assert (outcome.status, outcome.err.count("\n"), os.readlink(loop)) == (2, 1, loop)
    assert outcome.err.startswith(f"error: {loop}")


@pytest.mark.parametrize(
    ("command", "locked", "status"),
    [
        ("report art -o new.html", "barrel.json", 1),
        ("report art -o new.html", "barrel.jcol", 1),
        ("report art --source crate.glb -o old.html", "crate.glb", 2),
        ("export art/barrel.json -o old.glb", "barrel.json", 2),
        ("export art/barrel.json -o old.glb", "barrel.jcol", 1),
    ],
)
def test_an_unreadable_file_is_named_and_old_outputs_stay(command, locked, status, monkeypatch):
    old = [write(Path(name), "old") for name in ("old.html", "old.glb")]
    open_path = Path.open

    def refuse(path, *arguments, **options):  # permissions would not stop root
        if path.name == locked:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return open_path(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", refuse)
    outcome = cli(*command.split(), "--force")
    said = Path("new.html").read_text(encoding="utf-8") if "new.html" in command else outcome.out + outcome.err
    assert (outcome.status, [path.read_text() for path in old]) == (status, ["old", "old"])
    assert re.search(f"{locked}.*permission denied", said)


@pytest.mark.parametrize("path", ["art", "art/**/*.json", "art/*/*.json", "**/art/**/*.json"])
def test_a_folder_that_cannot_be_listed_fails_the_run(path, monkeypatch):
    write(Path("art/locked/b.json"), document())
    scandir = os.scandir

    def refuse(folder):
        if Path(folder).name == "locked":
            raise PermissionError(errno.EACCES, "Permission denied", str(folder))
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", refuse)
    outcome = cli("validate", path)
    assert (outcome.status, outcome.out.count("art/locked: error[unreadable-file]")) == (1, 1)


@posix_only
@pytest.mark.parametrize(
    "command",
    [
        "validate a.json --format junit -o old.xml",
        "init new",
        "report a.json --no-verify -o old.html",
        "export a.json -o old.glb",
    ],
)
def test_a_full_disk_leaves_the_old_files_and_no_other(command):
    for name in ("old.xml", "old.html", "old.glb"):
        write(Path(name), "old")
    before = tree()
    done = cli_process(*command.split(), "--force", preexec_fn=small_disk)
    assert (done.returncode, tree()) == (2, before)
    assert done.stderr.endswith(b"cannot write the file: file too large\n")


@posix_only
def test_output_that_a_full_disk_cuts_short_is_a_failure_even_if_unbuffered():
    with open("out.txt", "wb") as file:
        done = cli_process("schema", stdout=file, preexec_fn=small_disk, env={"PYTHONUNBUFFERED": "1"})
    assert (done.returncode, done.stderr) == (2, b"error: cannot write: file too large\n")


@pytest.mark.parametrize(
    ("command", "output"),
    [("report a.json --no-verify", "a.html"), ("export a.json", "a.glb")],
    ids=["report", "export"],
)
def test_a_closed_pipe_ends_quietly_after_the_output_is_written_whole(command, output):
    reader, writer = os.pipe()
    os.close(reader)
    done = cli_process(*command.split(), "-o", output, stdout=writer)
    os.close(writer)
    written = Path(output).read_bytes()
    assert (done.returncode, done.stderr, cli(*command.split(), "-o", output).status) == (2, b"", 0)
    assert written == Path(output).read_bytes()


@needs_full_device
def test_a_full_stream_is_a_failure_to_run():
    with open("/dev/full", "wb") as full:
        done = cli_process("--version", stdout=full)
        assert (done.returncode, done.stderr) == (2, b"error: cannot write: no space left on device\n")
        assert cli_process("no-such-command", stderr=full).returncode == 2


@posix_only
@pytest.mark.parametrize(("closed", "path", "status"), [(1, "a.json", 0), (2, "a.json", 0), (2, "missing.json", 2)])
def test_a_stream_that_was_never_open_changes_no_verdict(closed, path, status):
    done = cli_process("validate", path, preexec_fn=lambda: os.close(closed))
    assert (done.returncode, done.stderr, b"error" in done.stdout) == (status, b"", False)


@posix_only
def test_a_deleted_current_folder_is_named(tmp_path, monkeypatch):
    Path("gone").mkdir()
    monkeypatch.chdir("gone")
    (tmp_path / "gone").rmdir()
    assert cli("validate", ".").err == "error: the current folder no longer exists\n"


@pytest.mark.parametrize("device", ["NUL", "nul", "/dev/null"])
@pytest.mark.parametrize(
    "command",
    [
        "validate a.json",
        "verify a.json --format json",
        "convert crate.glb --cook --split",
        "cook art",
        "cook crate.glb",
        "export a.json",
        "schema",
        "simulate a.json --seconds 0.1",
    ],
)
def test_an_output_can_be_thrown_away(command, device):
    before = sorted(Path().rglob("*"))
    assert cli(*command.split(), "-o", device).status == 0
    assert sorted(Path().rglob("*")) == before


@pytest.mark.parametrize(("refusals", "status"), [(3, 0), (100, 2)])
def test_a_file_that_another_program_has_open(refusals, status, monkeypatch):
    """Windows refuses to rename over it."""
    cli("schema", "--version", "1", "-o", "schema.json")
    before = tree()
    attempts = []

    def replace(source, target, rename=os.replace):
        attempts.append(target)
        if len(attempts) <= refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        rename(source, target)

    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr("time.sleep", lambda _: None)
    outcome = cli("schema", "--version", "2", "-o", "schema.json")
    assert outcome.status == status
    assert tree().keys() == before.keys()
    assert (tree() == before) == ("access is denied. Another program may have it open" in outcome.err) == bool(status)
