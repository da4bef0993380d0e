"""Worker processes that can be ended at once.

`ProcessPoolExecutor` can't end work in hand, and `multiprocessing.Pool` waits for ever for a worker that has died.
"""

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
from concurrent.futures import Future, ThreadPoolExecutor, wait
from queue import SimpleQueue
from typing import Any, TypeAlias, TypeVar

from jolt_assets._base.errors import InputError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_Outcome: TypeAlias = tuple[list[Any], Exception | None]
"""The results of a group of items, as far as the first that raised an error, and that error."""

_MOST_WAITING_PER_PROCESS = 4  # results wait in memory for their turn
_STOPPING_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def pooled(
    work: Callable[[_Item], _Result], groups: Sequence[Sequence[_Item]], jobs: int, *, fork: bool
) -> Iterator[_Result]:
    """Yield the result for each item of each group, from `jobs` new processes. However this ends, they end with it."""
    workers: list[_Worker] = []
    idle: SimpleQueue[_Worker] = SimpleQueue()
    waiting: deque[Future[_Outcome]] = deque()
    callers = ThreadPoolExecutor(jobs)

    def call(group: Sequence[_Item]) -> _Outcome:
        worker = idle.get()
        try:
            return worker.call(group)
        finally:
            idle.put(worker)

    try:
        if fork:
            _start(workers, jobs, "fork", pickle.dumps(work))
        else:
            # Ctrl-C stops only the main thread, and a worker that is abandoned half started gives a traceback.
            with ThreadPoolExecutor(1) as starter:
                starter.submit(int).result()  # leaving the block waits only for a thread that has started
                starter.submit(_start, workers, jobs, "spawn", pickle.dumps(work)).result()
        for worker in workers:
            idle.put(worker)
        for group in groups:
            waiting.append(callers.submit(call, group))
            if len(waiting) >= _MOST_WAITING_PER_PROCESS * jobs:
                yield from _first_results(waiting)
        while waiting:
            yield from _first_results(waiting)
    finally:
        for worker in workers:
            worker.end()
        callers.shutdown(cancel_futures=True)


class _Worker:
    """A process that does one group of items at a time."""

    def __init__(self, method: str, pickled_work: bytes) -> None:
        context: Any = multiprocessing.get_context(method)
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(pickled_work, far_end, gc.get_threshold()), daemon=True)
        with far_end:  # closed here, so that the pipe ends when the process does
            self._process.start()

    def call(self, group: Sequence[Any]) -> _Outcome:
        try:
            self._pipe.send(group)
            outcome: _Outcome = self._pipe.recv()
        except (EOFError, OSError) as error:
            message = "a worker process died, perhaps for lack of memory. Try --jobs 1."
            raise InputError("worker-failed", message) from error
        return outcome

    def end(self) -> None:
        self._process.kill()
        self._process.join()


def _first_results(waiting: deque[Future[_Outcome]]) -> Iterator[Any]:
    while not wait([waiting[0]], timeout=0.1).done:  # on Windows, Ctrl-C can't end a wait
        for later in filter(Future.done, waiting):
            later.result()  # which raises if its worker has died
    results, error = waiting.popleft().result()
    yield from results
    if error:
        raise error


def _start(workers: list[_Worker], count: int, method: str, pickled_work: bytes) -> None:
    """Add workers that are deaf to Ctrl-C from the start, since it would give a traceback while they are importing."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
    else:
        if method == "spawn":
            from multiprocessing import resource_tracker

            resource_tracker.ensure_running()  # starting it later would unblock the signals
        before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPPING_SIGNALS)  # for this thread and its children
    try:
        for _ in range(count):
            workers.append(_Worker(method, pickled_work))
    finally:
        if sys.platform == "win32":
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
        else:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pickled_work: bytes, pipe: Any, gc_threshold: tuple[int, int, int]) -> None:
    for number in _STOPPING_SIGNALS:
        signal.signal(number, signal.SIG_IGN if number == signal.SIGINT else signal.SIG_DFL)  # Ctrl-C is the parent's
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPPING_SIGNALS)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()  # a forked worker would copy each page that the collector looks at
    gc.set_threshold(*gc_threshold)
    for threads in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(threads, "1")
    work = pickle.loads(pickled_work)  # only now, since this may import numpy
    try:
        while True:
            pipe.send(_outcome(work, pipe.recv()))
    except (EOFError, OSError):  # the parent has gone
        return


def _outcome(work: Callable[[Any], Any], group: Sequence[Any]) -> _Outcome:
    results = []
    try:
        for item in group:
            results.append(work(item))
    except Exception as error:
        error.add_note(traceback.format_exc())
        return results, error
    return results, None


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
