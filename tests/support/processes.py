"""The command as a process that a test can signal."""

import contextlib
import os
import signal
import subprocess
import sys
import threading

import pytest

from tests.support.cli import ROOT

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals, limits or links")

PYTHONPATH = os.pathsep.join(str(ROOT / folder) for folder in ("src", "runtime", "cli"))
_PATIENCE = 120  # seconds, after which a hang becomes a failure


@contextlib.contextmanager
def started(*arguments, script=None):
    """The command, or a script that calls it, in a process group of its own, as a terminal's job is."""
    process = subprocess.Popen(
        [sys.executable, *([script] if script else ["-m", "jolt_assets_cli"]), *arguments],
        env={**os.environ, "PYTHONPATH": PYTHONPATH, "PYTHONUNBUFFERED": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a job in the background ignores it
    )

    def kill():
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)

    watchdog = threading.Timer(_PATIENCE, kill)
    watchdog.start()
    with process:
        try:
            yield process
        finally:
            watchdog.cancel()
            kill()
