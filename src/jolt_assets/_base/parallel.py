"""Spreading work over processes, once there is enough of it to pay for starting them."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from jolt_assets._base.errors import InputError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# What a worker takes to start: as a copy of this process, importing pydantic, and importing numpy and scipy too.
_FORK_SECONDS = 0.05
_LIGHT_IMPORT_SECONDS = 0.4
_HEAVY_IMPORT_SECONDS = 1.0
_WORTHWHILE_STARTS = 3.0  # the work that pays for a pool, as a multiple of the time that a process takes to start
_LEAST_SAMPLE_STARTS = 0.1
_SECONDS_PER_MESSAGE = 0.03  # of work, so that sending it costs little beside doing it
_MOST_ITEMS_PER_MESSAGE = 64
_MOST_PROCESSES = 61  # on Windows


def job_count(asked: int | None) -> int:
    """Return the most processes to use: as many as were asked for, or else one for each core."""
    if asked is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if asked < 1:
        raise InputError("bad-option", f"--jobs must be 1 or more, not {asked}")
    return asked


def in_order(
    work: Callable[[_Item], _Result],
    items: Sequence[_Item],
    jobs: int,
    expected_seconds: float = 0.0,
    *,
    if_fatal: Callable[[_Item], _Result] | None = None,
) -> Generator[_Result, None, None]:
    """Yield the result for each item, from at most `jobs` processes. `work`, items and results must pickle.

    Work starts in this process, and moves to a pool if the guess, or the pace so far, says that it will pay.
    Closing the generator ends the pool at once, so `work` should write nothing. `if_fatal` gives the result of an
    item that kills its worker; without it, a worker's death raises InputError.
    """
    spent = 0.0
    for done, item in enumerate(items):
        left = len(items) - done
        can_fork = _can_fork()
        import_seconds = _HEAVY_IMPORT_SECONDS if "numpy" in sys.modules else _LIGHT_IMPORT_SECONDS
        start_seconds = _FORK_SECONDS if can_fork else import_seconds
        if min(jobs, left) > 1 and expected_seconds >= _WORTHWHILE_STARTS * start_seconds:
            from jolt_assets._base.workers import pooled, pooled_despite_deaths  # multiprocessing is slow to import

            size = int(min(_SECONDS_PER_MESSAGE * left / (expected_seconds or 1), _MOST_ITEMS_PER_MESSAGE)) or 1
            groups = [items[start : start + size] for start in range(done, len(items), size)]
            jobs = min(jobs, len(groups), _MOST_PROCESSES)
            if if_fatal:
                yield from pooled_despite_deaths(work, groups, jobs, if_fatal)
            else:
                yield from pooled(work, groups, jobs, fork=can_fork)
            return
        start, modules = time.monotonic(), len(sys.modules)
        result = work(item)
        seconds = time.monotonic() - start
        has_warmed_up = not done or len(sys.modules) > modules  # which says little about the others
        spent += max(seconds - 2 * _HEAVY_IMPORT_SECONDS, 0.0) if has_warmed_up else seconds
        is_sampled = spent > _LEAST_SAMPLE_STARTS * start_seconds
        expected_seconds = spent / (done + 1) * (left - 1) if is_sampled else 0.0
        yield result


def _can_fork() -> bool:
    """Return whether a worker may start as a copy of this process. That is unsafe beside a thread, such as BLAS's."""
    return sys.platform == "linux" and threading.active_count() == 1 and "numpy" not in sys.modules
