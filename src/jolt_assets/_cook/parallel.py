"""Spreading work over processes, once there is enough of it to pay for starting them."""

from __future__ import annotations

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from typing import TypeVar

from jolt_assets._base.errors import InputError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# A new process takes about a second to import numpy, scipy and pydantic.
_WORTHWHILE_SECONDS = 3.0
_LEAST_SAMPLE_SECONDS = 0.5
_MOST_PROCESSES = 61  # on Windows
_MOST_WAITING_PER_PROCESS = 4  # results wait in memory for their turn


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
            yield from _pooled(work, items[done:], min(jobs, left, _MOST_PROCESSES))
            return
        start = time.monotonic()
        result = work(item)
        if done:  # the first item pays for imports, and so says little about the others
            spent += time.monotonic() - start
            expected_seconds = spent / done * (left - 1) if spent > _LEAST_SAMPLE_SECONDS else 0.0
        yield result


def _pooled(work: Callable[[_Item], _Result], items: Sequence[_Item], jobs: int) -> Iterator[_Result]:
    # Forking is unsafe beside BLAS's threads, and Windows can't.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _prepare_worker)
    waiting: deque[Future[_Result]] = deque()
    try:
        # Ctrl-C stops only the main thread, and a worker that is abandoned half started gives a traceback.
        with ThreadPoolExecutor(1) as starter:
            starter.submit(int).result()  # leaving the block waits only for a thread that has started
            starter.submit(_start_workers, pool, jobs).result()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) >= _MOST_WAITING_PER_PROCESS * jobs:
                yield _result(waiting.popleft())
        while waiting:
            yield _result(waiting.popleft())
    except BrokenExecutor as error:
        raise InputError("worker-failed", "a worker process died, perhaps for lack of memory. Try --jobs 1.") from error
    finally:
        # `shutdown` alone would wait for the work in hand, and then for the rest of any result that is half sent.
        for worker in list(pool._processes.values()):
            worker.kill()
        pool._result_queue._writer.close()  # type: ignore[attr-defined]
        pool.shutdown()


def _result(future: Future[_Result]) -> _Result:
    while not future.done():
        wait([future], timeout=0.1)  # on Windows, Ctrl-C can't end a wait
    return future.result()


def _start_workers(pool: ProcessPoolExecutor, jobs: int) -> None:
    """Start the workers deaf to Ctrl-C, which would give a traceback while they are importing."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
    else:
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})  # for this thread and its children
    try:
        for _ in range(jobs):
            pool.submit(int)
    finally:
        if sys.platform == "win32":
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    for threads in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(threads, "1")
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
