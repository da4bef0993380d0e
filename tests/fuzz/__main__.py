"""Fuzz one reader with atheris, or replay an input that failed."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.fuzz import oracles, seeds
from tests.fuzz.targets import TARGETS
from tests.support.cli import ROOT


def _arguments():
    parser = argparse.ArgumentParser("python -m tests.fuzz", description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time to add (default: %(default)s)")
    parser.add_argument("--seconds-per-input", type=float, default=10, help="of CPU time (default: %(default)s)")
    parser.add_argument("--megabytes", type=int, default=512, help="that may be allocated (default: %(default)s)")
    parser.add_argument("--seeds", type=Path, action="append", default=[], help="a folder of more files to start from")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "fuzz", help="keeps the corpus and the finds")
    parser.add_argument("--replay", type=Path, help="run this one input, without atheris")
    return parser.parse_args()


def _prepare(target, work, seed_folders):
    for name in ("corpus", "finds", "tallies", "scratch"):
        (work / name).mkdir(parents=True, exist_ok=True)
    more = [data for folder in seed_folders for data in seeds.files(*target.endings, folder=folder)]
    for data in target.seeds() + more:
        (work / "corpus" / hashlib.sha1(data).hexdigest()).write_bytes(data)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in target.words)
    (work / "dictionary").write_text("".join(f'"{word}"\n' for word in escaped))


def _totals(work):
    """The CPU seconds and the executions of every run in this folder."""
    tallies = [path.read_text().split() or (0, 0) for path in (work / "tallies").iterdir()]
    return sum(float(seconds) for seconds, _ in tallies), sum(int(count) for _, count in tallies)


def _fuzz(options, work):
    goal = _totals(work)[0] + options.seconds
    while (left := goal - _totals(work)[0]) > 0.01:  # a crash in compiled code ends a worker early
        before = _totals(work)
        settings = options.target, work, left, options.seconds_per_input, options.megabytes
        with (work / "log").open("ab") as log:
            command = [sys.executable, "-m", "tests.fuzz.worker", *map(str, settings)]
            subprocess.run(command, cwd=ROOT, stdout=log, stderr=log, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
        if _totals(work) == before:
            sys.exit(f"The fuzzer did not start: see {work / 'log'}")
    shutil.rmtree(work / "scratch")


def main():
    options = _arguments()
    target, work = TARGETS[options.target], options.work.resolve() / options.target
    if options.replay:
        with tempfile.TemporaryDirectory() as folder:
            oracles.furnish(Path(folder))
            print("accepted" if target.check(options.replay.read_bytes(), Path(folder)) else "refused")
        return 0
    _prepare(target, work, options.seeds)
    _fuzz(options, work)
    finds = sorted(path for path in (work / "finds").iterdir() if not path.suffix)
    seconds, executions = _totals(work)
    print(f"{options.target}: {seconds:.0f} s of CPU, {executions:,} executions and {len(finds)} finds in all")
    print(*finds, sep="\n", end="\n" * bool(finds))
    return int(bool(finds))


if __name__ == "__main__":
    sys.exit(main())
