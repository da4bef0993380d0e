"""One process of libFuzzer. It saves an input that fails, and goes on."""

import importlib
import os
import pkgutil
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

import atheris

_WALL_SECONDS_PER_INPUT = 300  # for a hang in compiled code, which no Python signal handler interrupts


class TooSlow(BaseException):
    """Not an Exception, so that no handler in the code under test takes it."""


def _import_instrumented():
    with atheris.instrument_imports(include=["jolt_assets", "tomllib"], enable_loader_override=False):
        importlib.import_module("tomllib")
        for module in pkgutil.walk_packages(importlib.import_module("jolt_assets").__path__, "jolt_assets."):
            if not module.name.endswith(("blender_script", "_worker")):  # which are programs
                importlib.import_module(module.name)


def _limit_memory(megabytes):
    """Allow this much on top of what the libraries have mapped, so that a large allocation raises MemoryError."""
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + megabytes * 2**20,) * 2)


def _too_slow(*_):
    raise TooSlow


def _save_find(error, data, folder):
    """Keep the shortest input for each kind of exception at each line."""
    frames = traceback.extract_tb(error.__traceback__)
    last = next(frame for frame in reversed(frames) if "site-packages" not in frame.filename and _is_ours(frame))
    path = folder / f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
    if not path.exists() or len(data) < path.stat().st_size:
        path.write_bytes(data)
        path.with_suffix(".txt").write_text("".join(traceback.format_exception(error)), "utf-8", "replace")


def _is_ours(frame):
    return frame.name != "_too_slow" and ("jolt_assets" in frame.filename or "fuzz" in frame.filename)


def main(name, work, seconds, seconds_per_input, megabytes):
    _import_instrumented()
    from tests.fuzz.oracles import furnish
    from tests.fuzz.targets import TARGETS

    target, folder = TARGETS[name], Path(tempfile.mkdtemp(dir=work / "scratch"))
    furnish(folder)
    for seed in target.seeds()[:3]:  # brings in the lazy imports, before anything is capped
        target.check(seed, folder)
    warnings.simplefilter("error", RuntimeWarning)
    signal.signal(signal.SIGPROF, _too_slow)
    _limit_memory(megabytes)
    tally = os.open(work / "tallies" / folder.name, os.O_WRONLY | os.O_CREAT)
    started, executions = time.process_time(), 0

    def run_one(data):
        nonlocal executions
        try:
            signal.setitimer(signal.ITIMER_PROF, seconds_per_input)
            target.check(data, folder)
            signal.setitimer(signal.ITIMER_PROF, 0)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            signal.setitimer(signal.ITIMER_PROF, 0)
            _save_find(error, data, work / "finds")
        executions, spent = executions + 1, time.process_time() - started
        os.pwrite(tally, f"{spent:12.2f} {executions:12}".encode(), 0)  # each time, as the next input may crash
        if spent >= seconds:
            os._exit(0)  # libFuzzer can stop by the wall clock only

    def mutate(data, most, seed):
        return target.mutate(data, random.Random(seed), lambda part: atheris.Mutate(part or b" ", most))[:most]

    flags = [f"-dict={work / 'dictionary'}", f"-artifact_prefix={work / 'finds'}/", "-max_len=32768", "-len_control=0"]
    flags += [f"-timeout={_WALL_SECONDS_PER_INPUT}", f"-report_slow_units={_WALL_SECONDS_PER_INPUT}"]
    atheris.Setup([sys.argv[0], *flags, str(work / "corpus")], run_one, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), float(sys.argv[3]), float(sys.argv[4]), int(sys.argv[5]))
