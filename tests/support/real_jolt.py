"""Real Jolt's results: recorded ones, and fresh ones from the npm package."""

import gzip
import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]
SCRIPTS = TESTS / "jolt"


@cache
def recorded(name):
    """The cases in tests/data/jolt/NAME.jsonl.gz."""
    text = gzip.decompress((TESTS / "data" / "jolt" / f"{name}.jsonl.gz").read_bytes())
    return [json.loads(line) for line in text.splitlines()]


def run_script(name, *arguments, stdin=None):
    """What a script in tests/jolt prints. Without Node the test is skipped, unless CI insists on it."""
    node = shutil.which("node")
    if not node or not (SCRIPTS / "node_modules" / "jolt-physics").is_dir():
        stop = pytest.fail if os.environ.get("JOLT_ASSETS_REQUIRE_TOOLS") else pytest.skip
        stop("needs Node, and: npm install --prefix tests/jolt")
    command = [node, str(SCRIPTS / name), *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, check=True, encoding="utf-8").stdout
