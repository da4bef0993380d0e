"""Running the command line."""

import contextlib
import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from jolt_assets_cli.main import run

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "samples"


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def cli(*arguments):
    """Run a command in this process, which is far quicker than starting one."""
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="") for _ in range(2))
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = run([str(argument) for argument in arguments])
    err.flush()
    outcome = Outcome(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
    assert "internal fault" not in outcome.err
    return outcome


def python_process(*arguments, env=None, **options):
    """Run Python as a process of its own, on the code in this checkout."""
    paths = os.pathsep.join(str(ROOT / folder) for folder in ("src", "runtime", "cli", "blender"))
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    environment = {**os.environ, "PYTHONPATH": paths, **(env or {})}
    if "preexec_fn" in options:  # under a limit on file sizes, Python would leave bytecode that is cut short
        environment["PYTHONDONTWRITEBYTECODE"] = "1"
    return subprocess.run([sys.executable, *map(str, arguments)], env=environment, check=False, **options)


def cli_process(*arguments, **options):
    return python_process("-m", "jolt_assets_cli", *arguments, **options)
