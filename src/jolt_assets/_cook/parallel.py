"""Spreading work over processes, once there is enough of it to pay for starting them."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from jolt_assets._errors import InputError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# A new process takes about a second to import numpy, scipy and pydantic.
_WORTHWHILE_SECONDS = 3.0
_LEAST_SAMPLE_SECONDS = 0.5
_MOST_PROCESSES = 61  # on Windows


def in_order(
    work: Callable[[_Item], _Result], items: Sequence[_Item], jobs: int, expected_seconds: float = 0.0
) -> Iterator[_Result]:
    """The result for each item, from at most `jobs` processes. `work`, items and results must pickle.

    Work starts in this process, and moves to a pool if the guess, or the pace so far, says that it will pay.
    """
    spent = 0.0
    for done, item in enumerate(items):
        left = len(items) - done
        if min(jobs, left) > 1 and expected_seconds >= _WORTHWHILE_SECONDS:
            yield from _pooled(work, items[done:], min(jobs, left, _MOST_PROCESSES))
            return
        start = time.monotonic()
        result = work(item)
        if done:  # the first item pays for imports, and so says little about the others
            spent += time.monotonic() - start
            expected_seconds = spent / done * (left - 1) if spent > _LEAST_SAMPLE_SECONDS else 0.0
        yield result


def _pooled(work: Callable[[_Item], _Result], items: Sequence[_Item], jobs: int) -> Iterator[_Result]:
    # Forking is unsafe beside BLAS's threads, and Windows can only spawn.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _prepare_worker)
    pending: deque[Future[_Result]] = deque()
    try:
        for item in items:
            with _interrupts_held():
                pending.append(pool.submit(work, item))
            if len(pending) > 4 * jobs:  # results wait in memory
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        message = "a worker process died, perhaps for lack of memory. Try --jobs 1."
        raise InputError("worker-failed", message) from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started meanwhile inherits this, so Ctrl-C can't give a traceback while it is still importing."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    for threads in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(threads, "1")
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
