"""NO_COLOR, legacy code pages, and completion."""

import contextlib
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from jolt_assets_cli._app import COMMANDS
from jolt_assets_cli._console import progress as _progress
from jolt_assets_cli._console import terminal as _terminal
from jolt_assets_cli.main import run
from tests.support.cli import ROOT, SAMPLES, cli
from tests.support.documents import document, shape, write
from tests.support.processes import PYTHONPATH, posix_only


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")  # so that it is put back after a request for completions
    monkeypatch.delenv("NO_COLOR", raising=False)
    write(Path("門é.json"), document(shape("heightfield", heights=0), name="門😀", 門=1))


def on_terminal(action, encoding="utf-8"):
    """What an action returns, and what it shows on both streams."""
    screen = Terminal(io.BytesIO(), encoding=encoding, newline="")
    with contextlib.redirect_stdout(screen), contextlib.redirect_stderr(screen):
        _terminal.prepare_streams()
        result = action()
    screen.flush()
    return result, screen.buffer.getvalue().decode(encoding)


@pytest.mark.parametrize("command", ["--help", "cook -h", "validate --bad", "validate .", "validate missing"])
def test_no_color_leaves_no_escape(command, monkeypatch):
    assert "\x1b[" in on_terminal(lambda: run(command.split()))[1]
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b" not in on_terminal(lambda: run(command.split()))[1]


def test_no_color_holds_for_the_progress_bar(monkeypatch):
    def draw():
        with _progress.ProgressBar("Validating") as progress:
            progress(7, 20)

    monkeypatch.setattr(_progress, "_DELAY", 0)
    assert "\x1b[0m" in on_terminal(draw)[1]
    monkeypatch.setenv("NO_COLOR", "1")
    shown = on_terminal(draw, "cp437")[1]
    assert ("7/20" in shown, "\x1b[0m" in shown, "\\u" in shown) == (True, False, False)


@pytest.mark.parametrize("encoding", ["cp437", "cp1252", "cp932", "ascii"])
def test_every_command_speaks_a_legacy_code_page(encoding):
    shutil.copy(ROOT / "tests/data/blender/awkward_names.glb", "門.glb")
    for command, status in {
        **{f"{name} 門é.json": 1 for name in ("validate", "verify", "fix", "inspect", "simulate", "export")},
        "report 門é.json -o 門😀.html": 1,
        "cook 門é.json -o 門": 1,
        "convert 門.glb -o 門.json": 0,
        "export 門.json -o 門😀.glb": 0,
        "init 門😀": 0,
        "explain": 0,
        "explain 門😀": 2,
    }.items():
        got, shown = on_terminal(lambda command=command: run(command.split()), encoding)
        assert (got, "internal fault" in shown) == (status, False), command
    status, shown = on_terminal(lambda: run(["simulate", str(SAMPLES / "loading_bay.json"), "-t", "0"]), encoding)
    assert (status, "0.0000°\n" in shown or "0.0000 deg\n" in shown) == (0, True)
    for command in ([], *([name] for name in COMMANDS)):
        status, shown = on_terminal(lambda command=command: run([*command, "--help"]), encoding)
        assert (status, shown.isascii(), "\\u" in shown) == (0, True, False), command


def test_the_caret_stays_under_a_line_that_had_to_be_respelt():
    write(Path("a.json"), '{"name": "門門", "format": "joltphysics-authoring", "version": 9}')
    lines = on_terminal(lambda: run(["validate", "a.json", "--select", "unknown-version"]), "ascii")[1].splitlines()
    source, caret = (line.replace("\x1b[1;31m", "") for line in lines[1:3])
    assert source[caret.index("^")] == "9"


def completions(shell, line, monkeypatch):
    """Ask as the shell's script does."""
    words = f"jolt-assets {line}".split(" ")
    for name, value in {
        "_JOLT_ASSETS_COMPLETE": f"complete_{shell}",
        "COMP_WORDS": "\n".join(words),
        "COMP_CWORD": str(len(words) - 1),
        "_TYPER_COMPLETE_ARGS": " ".join(words),
        "_TYPER_COMPLETE_WORD_TO_COMPLETE": words[-1],
        "_TYPER_COMPLETE_FISH_ACTION": "get-args",
    }.items():
        monkeypatch.setenv(name, value)
    return cli().out


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell"])
@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("--version val", "validate"),
        ("convert --wa", "--watch"),
        ("verify --format sa", "sarif"),
        ("validate --ignore thin-hull,duplicate-k", "thin-hull,duplicate-key"),
    ],
)
def test_completion_gives_one_line(shell, line, wanted, monkeypatch):
    (answer,) = completions(shell, line, monkeypatch).splitlines()
    assert wanted in answer


@pytest.mark.parametrize(("shell", "wanted"), [("bash", ""), ("zsh", "_files\n"), ("fish", ""), ("powershell", "")])
def test_paths_are_left_to_the_shell(shell, wanted, monkeypatch):
    assert completions(shell, "validate ar", monkeypatch) == wanted


@posix_only
def test_bash_completes_with_the_printed_script(tmp_path):
    write(Path("jolt-assets"), f'#!/bin/sh\nexec "{sys.executable}" -m jolt_assets_cli "$@"\n').chmod(0o755)
    script = """
    eval "$(_JOLT_ASSETS_COMPLETE=source_bash jolt-assets)"
    COMP_WORDS=(jolt-assets explain thin-h) COMP_CWORD=2
    _jolt_assets_completion jolt-assets
    echo "${COMPREPLY[@]}"
    """
    environment = {**os.environ, "PYTHONPATH": PYTHONPATH, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    assert subprocess.check_output(["bash", "-c", script], env=environment) == b"thin-hull\n"
