"""Ctrl-C and SIGTERM. A script sets a trap that sends the signal at one exact moment, and then calls `main`."""

import os
import signal
from pathlib import Path

import pytest

from tests.support.documents import document, write
from tests.support.processes import posix_only, started

pytestmark = posix_only

PRELUDE = """
import os, signal, sys, time

def ctrl_c():
    os.killpg(0, signal.SIGINT)
    time.sleep(60)

def on_import(name, action):
    sys.addaudithook(lambda event, details: event == "import" and details[0] == name and action())
"""
ENTRY_POINT = """
from jolt_assets_cli.main import main
if __name__ == "__main__":
    main()
"""


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("art/a.json"), document())


def trapped(trap, *arguments):
    """The status and stderr. The pipes close only once every child process has gone too."""
    with started(*arguments, script=write(Path("trap.py"), PRELUDE + trap + ENTRY_POINT)) as process:
        _, errors = process.communicate(timeout=50)
    return process.returncode, errors.decode()


@pytest.mark.parametrize("module", ["jolt_assets_cli._console.terminal", "pydantic"])
def test_during_start_up(module):
    assert trapped(f"on_import({module!r}, ctrl_c)", "validate", "art") == (130, "")


def test_when_an_import_turns_it_into_another_error():
    trap = """
def as_numpy_does():
    try:
        ctrl_c()
    except KeyboardInterrupt:
        pass
    raise ImportError("the C extension failed")
on_import("typer", as_numpy_does)
"""
    assert trapped(trap, "validate", "art") == (130, "")


def test_when_python_drops_it_in_a_finaliser():
    trap = """
class Garbage:
    def __del__(self):
        ctrl_c()
def long_work():
    Garbage()
    while True:
        time.sleep(0.01)
on_import("typer", long_work)
"""
    assert trapped(trap, "validate", "art") == (130, "")


@pytest.mark.parametrize(
    ("command", "output", "name", "status"),
    [
        ("validate art", "report.txt", "SIGINT", 130),
        ("validate art", "report.txt", "SIGTERM", -signal.SIGTERM),
        ("report art --no-verify", "report.html", "SIGINT", 130),
        ("export art/a.json", "a.glb", "SIGINT", 130),
    ],
)
def test_during_a_write_and_again_during_its_clean_up(command, output, name, status):
    trap = f"""
os.fsync = lambda _: signal.raise_signal(signal.{name})
sys.addaudithook(lambda event, _: event == "os.remove" and signal.raise_signal(signal.{name}))
"""
    old = write(Path("out", output), "old")
    assert trapped(trap, *command.split(), "-o", str(old), "--force") == (status, "")
    assert (os.listdir("out"), old.read_text()) == ([output], "old")


@pytest.mark.parametrize(
    ("action", "status", "words"), [("ctrl_c()", 130, ""), ("os._exit(9)", 2, "worker process died")]
)
def test_cook_does_not_wait_for_its_workers(action, status, words):
    trap = f"""
def busy(_):
    try:
        os.mkdir("first")
    except FileExistsError:
        {action}
    time.sleep(60)
if __name__ == "__main__":
    from jolt_assets._base import parallel
    from jolt_assets._cook import run
    run.in_order = lambda *_: parallel.in_order(busy, [1, 2], jobs=2, expected_seconds=60)
"""
    got, errors = trapped(trap, "cook", "art", "-o", "out")
    assert (got, words in errors, errors.count("\n"), Path("out").exists()) == (status, True, bool(words), False)


def test_between_a_workers_launch_and_its_first_message():
    trap = """
if __name__ == "__main__":
    import threading
    from multiprocessing import util
    from jolt_assets._base import parallel
    from jolt_assets._cook import run
    run.in_order = lambda *_: parallel.in_order(time.sleep, [60, 60], jobs=2, expected_seconds=60)
    launch = util.spawnv_passfds
    def launch_and_interrupt(program, arguments, descriptors):
        child = launch(program, arguments, descriptors)
        if "--multiprocessing-fork" in arguments:
            thread = threading.Thread(target=take_signal)  # as one of BLAS's threads may
            thread.start()
            thread.join()
        return child
    def take_signal():
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
        signal.raise_signal(signal.SIGINT)
    util.spawnv_passfds = launch_and_interrupt
"""
    assert trapped(trap, "cook", "art", "-o", "out") == (130, "")
