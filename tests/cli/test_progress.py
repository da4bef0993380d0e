"""Progress within one file, on a real terminal."""

import contextlib
import os
import re
import signal
import subprocess
import sys

import pytest

from tests.support.cli import ROOT, python_process
from tests.support.documents import document, shape, write

pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals of this kind")

# Runs a command, in which reading the input is one long step that reports nothing.
SLOWED = """
import os, sys, time
from jolt_assets_cli._console import progress
from jolt_assets_cli.main import main

progress._DELAY, progress._REDRAW_INTERVAL = 0, 0.02

def wait(event, arguments):
    if event == "open" and os.path.basename(str(arguments[0])).startswith("slow."):
        time.sleep(float(os.environ["PAUSE"]))

sys.addaudithook(wait)
main()
"""
COMMANDS = {
    "validate slow.json": "Validating",
    "validate slow.json --format json": "Validating",
    "validate slow.json --format sarif": "Validating",
    "validate slow.json --format junit": "Validating",
    "verify slow.json": "Verifying",
    "cook slow.json -o out": "Cooking",
    "convert slow.obj -o a.json": "Converting",
    "report slow.json": "Reporting",
    "simulate slow.json": "Simulating",
}


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "slow.json", document(shape("mesh")))
    (tmp_path / "slow.obj").write_text("v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n")


def on_a_terminal(command, *, interrupt_at=None):
    """Return the exit status and all that was sent to the terminal."""
    ours, theirs = pty.openpty()
    paths = os.pathsep.join(str(ROOT / folder) for folder in ("src", "runtime", "cli"))
    environment = os.environ | {"PYTHONPATH": paths, "TERM": "xterm", "PAUSE": "30" if interrupt_at else "0.15"}
    arguments = [sys.executable, "-c", SLOWED, *command.split()]
    with subprocess.Popen(arguments, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        sent = b""
        with contextlib.suppress(OSError):  # how Linux says that the other end is closed
            while chunk := os.read(ours, 4096):
                sent += chunk
                if interrupt_at and interrupt_at.encode() in sent:
                    process.send_signal(signal.SIGINT)
                    interrupt_at = None
    os.close(ours)
    return process.returncode, sent.decode()


def screen(sent):
    """Return the lines that are left to be seen."""
    lines = []
    for line in re.sub(r"\x1b\[[\d;]*m", "", sent).split("\n"):
        shown = ""
        for over in line.split("\r"):
            shown = over + shown[len(over) :]
        lines.append(shown.rstrip())
    return lines


@pytest.mark.parametrize("command", COMMANDS)
def test_one_long_step_keeps_moving_and_leaves_what_a_pipe_gets(command, tmp_path):
    status, sent = on_a_terminal(command)
    assert status == 0
    assert len(set(re.findall(rf"([|/\\-]) {COMMANDS[command]}", sent))) > 1
    for output in (tmp_path / "a.json", tmp_path / "out" / "slow.json"):
        output.unlink(missing_ok=True)
    piped = python_process("-c", SLOWED, *command.split(), env={"PAUSE": "0.05"})
    assert piped.stderr == b""
    assert screen(sent) == screen(piped.stdout.decode())


def test_verify_counts_its_trials(tmp_path):
    write(tmp_path / "many.json", document(*(shape("mesh", position=[3 * n, 0, 0]) for n in range(64))))
    assert re.search(r"Verifying \[[# ]+\] \d+/64 trials", on_a_terminal("verify many.json")[1])


def test_ctrl_c_leaves_no_bar():
    status, sent = on_a_terminal("verify slow.json", interrupt_at="Verifying")
    assert status in (130, -signal.SIGINT)
    assert not any("Verifying" in line or "Traceback" in line for line in screen(sent))
