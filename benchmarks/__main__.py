"""Run the benchmarks: `python -m benchmarks [SUITE...]`. Exits 1 if a target is missed."""

from __future__ import annotations

import argparse
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Comparison

# Each is a module here, whose `run(scratch)` yields comparisons.
SUITES = ("validate", "verify", "cook", "colliders", "level", "build", "runtime")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}; left out: all")
    chosen = parser.parse_args().suites or SUITES
    if unknown := set(chosen) - set(SUITES):
        parser.error(f"there is no suite {min(unknown)}")
    print(Comparison.HEADER)
    missed = False
    for suite in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            for comparison in import_module(f"benchmarks.{suite}").run(Path(scratch)):
                print(comparison.row(), flush=True)
                missed |= not comparison.holds
    return int(missed)


sys.exit(main())
