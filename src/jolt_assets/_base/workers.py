"""A `ProcessPoolExecutor` that leaves Ctrl-C to its parent, and ends when the parent is done with it."""

from __future__ import annotations

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from typing import Any, TypeAlias, TypeVar

from jolt_assets._base.errors import InputError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_Outcome: TypeAlias = tuple[list[Any], Exception | None]
"""The results of a group of items, as far as the first that raised an error, and that error."""

_MOST_WAITING_PER_PROCESS = 4  # results wait in memory for their turn
_STOPPING_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_work: Callable[[Any], Any]
"""In a worker, what it does with each item. It is sent once, as it may be large."""


def pooled(
    work: Callable[[_Item], _Result], groups: Sequence[Sequence[_Item]], jobs: int, *, fork: bool
) -> Iterator[_Result]:
    """Yield the result for each item of each group, from `jobs` new processes. However this ends, they end with it."""
    context = multiprocessing.get_context("fork" if fork else "spawn")
    pool = ProcessPoolExecutor(jobs, context, _prepare_worker, (pickle.dumps(work), gc.get_threshold()))
    waiting: deque[Future[_Outcome]] = deque()
    try:
        if fork:
            _start_workers(pool, jobs)
        else:
            # Ctrl-C stops only the main thread, and a worker that is abandoned half started gives a traceback.
            with ThreadPoolExecutor(1) as starter:
                starter.submit(int).result()  # leaving the block waits only for a thread that has started
                starter.submit(_start_workers, pool, jobs).result()
        for group in groups:
            waiting.append(pool.submit(_outcome, group))
            if len(waiting) >= _MOST_WAITING_PER_PROCESS * jobs:
                yield from _results(waiting.popleft())
        while waiting:
            yield from _results(waiting.popleft())
    except BrokenExecutor as error:
        raise InputError("worker-failed", "a worker process died, perhaps for lack of memory. Try --jobs 1.") from error
    finally:
        # `shutdown` alone would wait for the work in hand, and then for the rest of any result that is half sent.
        for worker in list(pool._processes.values()):
            worker.kill()
        pool._result_queue._writer.close()  # type: ignore[attr-defined]
        pool.shutdown()


def _results(future: Future[_Outcome]) -> Iterator[Any]:
    while not future.done():
        wait([future], timeout=0.1)  # on Windows, Ctrl-C can't end a wait
    results, error = future.result()
    yield from results
    if error:
        raise error


def _start_workers(pool: ProcessPoolExecutor, jobs: int) -> None:
    """Start the workers deaf to Ctrl-C, which would give a traceback while they are importing."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPPING_SIGNALS)  # for this thread and its children
    try:
        for _ in range(jobs):
            pool.submit(int)
    finally:
        if sys.platform == "win32":
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
        else:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare_worker(pickled_work: bytes, gc_threshold: tuple[int, int, int]) -> None:
    global _work
    for number in _STOPPING_SIGNALS:
        signal.signal(number, signal.SIG_IGN if number == signal.SIGINT else signal.SIG_DFL)  # Ctrl-C is the parent's
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPPING_SIGNALS)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()  # a forked worker would copy each page that the collector looks at
    gc.set_threshold(*gc_threshold)
    for threads in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(threads, "1")
    _work = pickle.loads(pickled_work)  # only now, since this may import numpy


def _outcome(group: Sequence[Any]) -> _Outcome:
    results = []
    try:
        for item in group:
            results.append(_work(item))
    except Exception as error:
        error.add_note(traceback.format_exc())
        return results, error
    return results, None


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
