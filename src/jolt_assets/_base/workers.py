"""Worker processes that can be ended at once.

`ProcessPoolExecutor` can't end work in hand, and `multiprocessing.Pool` waits for ever for a worker that has died.
"""

from __future__ import annotations

import ctypes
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
from typing import Any, Generic, TypeVar

from jolt_assets._base.errors import InputError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_MOST_WAITING_PER_PROCESS = 4  # results wait in memory for their turn
_SPAWN = multiprocessing.get_context("spawn")  # forking is unsafe beside BLAS's threads, and Windows can't


def pooled(work: Callable[[_Item], _Result], items: Sequence[_Item], jobs: int) -> Iterator[_Result]:
    """Yield the result for each item, from `jobs` new processes. However this ends, they end with it."""
    workers = [_Worker(work) for _ in range(jobs)]
    idle: SimpleQueue[_Worker[_Item, _Result]] = SimpleQueue()
    waiting: deque[Future[_Result]] = deque()
    callers = ThreadPoolExecutor(jobs)

    def call(item: _Item) -> _Result:
        worker = idle.get()
        try:
            return worker.call(item)
        finally:
            idle.put(worker)

    try:
        # Ctrl-C stops only the main thread, and a worker that is abandoned half started gives a traceback.
        with ThreadPoolExecutor(1) as starter:
            starter.submit(int).result()  # leaving the block waits only for a thread that has started
            starter.submit(_start, workers).result()
        for worker in workers:
            idle.put(worker)
        for item in items:
            waiting.append(callers.submit(call, item))
            if len(waiting) >= _MOST_WAITING_PER_PROCESS * jobs:
                yield _first_result(waiting)
        while waiting:
            yield _first_result(waiting)
    finally:
        for worker in workers:
            worker.end()
        callers.shutdown(cancel_futures=True)


class _WorkerDiedError(InputError):
    pass


class _Worker(Generic[_Item, _Result]):
    """A process that does one item at a time."""

    def __init__(self, work: Callable[[_Item], _Result]) -> None:
        self._pipe, self._far_end = _SPAWN.Pipe()
        self._process = _SPAWN.Process(target=_serve, args=(pickle.dumps(work), self._far_end), daemon=True)

    def start(self) -> None:
        self._process.start()
        self._far_end.close()  # so that the pipe ends when the process does

    def call(self, item: _Item) -> _Result:
        result: _Result
        try:
            self._pipe.send(item)
            result, error = self._pipe.recv()
        except (EOFError, OSError) as cause:
            message = "a worker process died, perhaps for lack of memory. Try --jobs 1."
            raise _WorkerDiedError("worker-failed", message) from cause
        if error:
            raise error
        return result

    def end(self) -> None:
        if self._process.pid:
            self._process.kill()
            self._process.join()


def _first_result(waiting: deque[Future[_Result]]) -> _Result:
    while not wait([waiting[0]], timeout=0.1).done:  # on Windows, Ctrl-C can't end a wait
        for later in waiting:
            if later.done() and isinstance(later.exception(), _WorkerDiedError):
                later.result()
    return waiting.popleft().result()


def _start(workers: Sequence[_Worker[Any, Any]]) -> None:
    """Start the workers deaf to Ctrl-C, which would give a traceback while they are importing."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
    else:
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # starting it later would unblock the signal
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})  # for this thread and its children
    try:
        for worker in workers:
            worker.start()
    finally:
        if sys.platform == "win32":
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)


def _serve(pickled_work: bytes, pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()
    for threads in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(threads, "1")
    work = pickle.loads(pickled_work)  # only now, since this may import numpy
    try:
        while True:
            pipe.send(_outcome(work, pipe.recv()))
    except (EOFError, OSError):  # the parent has gone
        return


def _outcome(work: Callable[[Any], Any], item: Any) -> tuple[Any, Exception | None]:
    try:
        return work(item), None
    except Exception as error:
        error.add_note(traceback.format_exc())
        return None, error


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
