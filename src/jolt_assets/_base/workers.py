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
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import closing
from itertools import chain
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


class WorkerDiedError(InputError):
    """A worker ended in the middle of its work."""


def pooled(
    work: Callable[[_Item], _Result], groups: Sequence[Sequence[_Item]], jobs: int, *, fork: bool
) -> Generator[_Result, None, None]:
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
            if jobs == 1 or len(waiting) >= _MOST_WAITING_PER_PROCESS * jobs:
                yield from _results(waiting.popleft())
        while waiting:
            yield from _results(waiting.popleft())
    except BrokenExecutor as error:
        message = "a worker process died, perhaps for lack of memory. Try --jobs 1."
        raise WorkerDiedError("worker-failed", message) from error
    finally:
        # `shutdown` alone would wait for the work in hand, and then for the rest of any result that is half sent.
        for worker in list(pool._processes.values()):
            worker.kill()
        pool._result_queue._writer.close()  # type: ignore[attr-defined]
        pool.shutdown()


def pooled_despite_deaths(
    work: Callable[[_Item], _Result],
    groups: Sequence[Sequence[_Item]],
    jobs: int,
    if_fatal: Callable[[_Item], _Result],
) -> Iterator[_Result]:
    """Yield as `pooled` does, but `if_fatal` of an item that kills its worker.

    After a death, the items that were in hand go one by one through a lone worker, which shows the one to blame.
    """
    size = len(groups[0])
    left = deque(chain.from_iterable(groups))
    is_searching = False
    while items := list(left):
        if is_searching:
            groups = [[item] for item in items[: jobs * size]]
        else:
            groups = [items[start : start + size] for start in range(0, len(items), size)]
        try:
            with closing(pooled(work, groups, 1 if is_searching else min(jobs, len(groups)), fork=False)) as results:
                for result in results:
                    left.popleft()
                    yield result
            is_searching = False
        except WorkerDiedError:
            if is_searching:
                list(pooled(int, [[0]], 1, fork=False))  # raises if no worker can start, which is no item's fault
                yield if_fatal(left.popleft())
            is_searching = not is_searching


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
