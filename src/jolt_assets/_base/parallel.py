"""Spreading work over processes, once there is enough of it to pay for starting them."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from jolt_assets._base.errors import InputError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# A new process takes about a second to import numpy, scipy and pydantic.
_WORTHWHILE_SECONDS = 3.0
_LEAST_SAMPLE_SECONDS = 0.5
_MOST_PROCESSES = 61  # on Windows


def job_count(asked: int | None) -> int:
    """Return the most processes to use: as many as were asked for, or else one for each core."""
    if asked is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if asked < 1:
        raise InputError("bad-option", f"--jobs must be 1 or more, not {asked}")
    return asked


def in_order(
    work: Callable[[_Item], _Result], items: Sequence[_Item], jobs: int, expected_seconds: float = 0.0
) -> Generator[_Result, None, None]:
    """Yield the result for each item, from at most `jobs` processes. `work`, items and results must pickle.

    Work starts in this process, and moves to a pool if the guess, or the pace so far, says that it will pay.
    Closing the generator ends the pool at once, so `work` should write nothing.
    """
    spent = 0.0
    for done, item in enumerate(items):
        left = len(items) - done
        if min(jobs, left) > 1 and expected_seconds >= _WORTHWHILE_SECONDS:
            from jolt_assets._base.workers import pooled  # multiprocessing is slow to import

            yield from pooled(work, items[done:], min(jobs, left, _MOST_PROCESSES))
            return
        start = time.monotonic()
        result = work(item)
        if done:  # the first item pays for imports, and so says little about the others
            spent += time.monotonic() - start
            expected_seconds = spent / done * (left - 1) if spent > _LEAST_SAMPLE_SECONDS else 0.0
        yield result
