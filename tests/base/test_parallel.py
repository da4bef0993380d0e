"""The pool, with workers that are forked and with workers that are started anew, as on Windows."""

import os
import signal
import sys
from types import SimpleNamespace

import pytest

from jolt_assets._base import parallel
from tests.support.cli import python_process
from tests.support.documents import write
from tests.support.processes import posix_only, started

METHODS = ["spawn", *["fork"] * (sys.platform == "linux")]
PRELUDE = """
import os, signal, sys, time
from jolt_assets._base import parallel
parallel._can_fork = lambda: {method!r} == "fork"
"""


def script(folder, method, text):
    return write(folder / "script.py", PRELUDE.format(method=method) + text)


@pytest.mark.parametrize("method", METHODS)
def test_results_come_in_order_and_an_error_after_those_before_it(tmp_path, method):
    text = """
def work(number):
    return 1 // (300 - number), number, os.getpid()
if __name__ == "__main__":
    results = []
    try:
        for result in parallel.in_order(work, range(2000), jobs=2, expected_seconds=3):
            results.append(result)
    except ZeroDivisionError:
        print([number for _, number, _ in results] == list(range(300)), os.getpid() in {pid for *_, pid in results})
"""
    done = python_process(script(tmp_path, method, text), timeout=60)
    assert (done.stdout.split(), done.stderr) == ([b"True", b"False"], b"")


def test_an_item_that_pays_for_an_import_starts_no_pool(monkeypatch):
    clock = [0.0]

    def work(number):  # which could not be sent to another process
        if number == 3:
            monkeypatch.setitem(sys.modules, "something_heavy", sys)
        clock[0] += 1.5 if number in (0, 3) else 0.001
        return number

    monkeypatch.setattr(parallel, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    assert list(parallel.in_order(work, range(50), jobs=8)) == list(range(50))


@posix_only
@pytest.mark.parametrize(
    ("action", "status"),
    [
        ("os.killpg(0, signal.SIGINT)", 130),
        ("os.killpg(0, signal.SIGTERM)", -signal.SIGTERM),
        ("os.kill(PARENT, 9)", -9),
    ],
)
@pytest.mark.parametrize("method", METHODS[1:])
def test_a_stopped_validation_leaves_no_process_and_says_nothing(tmp_path, method, action, status):
    text = f"""
from jolt_assets._check.run import Run
from jolt_assets_cli.main import main
PARENT = os.getpid()
def _check(run, candidate):
    if candidate.path.stem == "0":
        {action}
    time.sleep(60)
Run._check, parallel._WORTHWHILE_STARTS = _check, 0
main()
"""
    for number in range(4):
        write(tmp_path / "art" / f"{number}.json", {})
    with started("validate", "-j", "2", os.fspath(tmp_path / "art"), script=script(tmp_path, method, text)) as process:
        _, errors = process.communicate(timeout=50)  # the pipes close only once every child has gone
    assert (process.returncode, errors) == (status, b"")


@posix_only
def test_ctrl_c_while_the_workers_start_gives_no_traceback(tmp_path):
    text = """
if __name__ == "__main__":
    try:
        list(parallel.in_order(time.sleep, [0] * 4, jobs=2, expected_seconds=60))
    except KeyboardInterrupt:
        print("stopped")
else:
    try:
        os.mkdir("sent")  # by one worker only
        os.killpg(0, signal.SIGINT)
    except FileExistsError:
        pass
"""
    done = python_process(script(tmp_path, "spawn", text), cwd=tmp_path, start_new_session=True, timeout=60)
    assert (done.stdout, done.stderr) == (b"stopped\n", b"")


def test_a_pool_ends_at_once_while_large_results_are_on_their_way(tmp_path):
    text = """
if __name__ == "__main__":
    results = parallel.in_order(bytes, [20_000_000] * 40, jobs=2, expected_seconds=60)
    print(len(next(results)))
    results.close()
"""
    done = python_process(script(tmp_path, "spawn", text), cwd=tmp_path, timeout=60)
    assert (done.stdout.strip(), done.stderr) == (b"20000000", b"")


def test_only_the_item_that_kills_its_worker_is_lost(tmp_path):
    text = """
def work(number):
    return os._exit(9) if number == 3 else number
if __name__ == "__main__":
    print(*parallel.in_order(work, range(6), jobs=2, expected_seconds=60, if_fatal=lambda number: -number))
"""
    done = python_process(script(tmp_path, "spawn", text), timeout=120)
    assert (done.stdout.strip(), done.stderr) == (b"0 1 2 -3 4 5", b"")
