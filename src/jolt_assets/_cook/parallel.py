"""Spreading work over processes, once there is enough of it to pay for starting them."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeAlias, TypeVar

from jolt_assets._base.errors import InputError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_Outcome: TypeAlias = tuple[Any, Exception | None]

# A new process takes about a second to import numpy, scipy and pydantic.
_WORTHWHILE_SECONDS = 3.0
_LEAST_SAMPLE_SECONDS = 0.5
_MOST_PROCESSES = 61  # on Windows
_MOST_WAITING_PER_PROCESS = 4  # results wait in memory for their turn


def in_order(
    work: Callable[[_Item], _Result], items: Sequence[_Item], jobs: int, expected_seconds: float = 0.0
) -> Generator[_Result, None, None]:
    """The result for each item, from at most `jobs` processes. `work`, items and results must pickle.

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
    """Each worker has its own pipe, so it can be killed at any moment. ProcessPoolExecutor has to wait for them."""
    context = multiprocessing.get_context("spawn")  # forking is unsafe beside BLAS's threads, and Windows can't
    workers: dict[Any, BaseProcess] = {}
    try:
        for _ in range(jobs):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            with _handlers_deferred(), _interrupts_held(), theirs:
                process.start()
                workers[ours] = process
        for result, error in _outcomes(list(workers), work, items):
            if error:
                raise error
            yield result
    finally:
        for worker in workers.values():
            worker.kill()
        for pipe, worker in workers.items():
            worker.join()
            pipe.close()


def _outcomes(pipes: list[Any], work: Callable[[_Item], object], items: Sequence[_Item]) -> Iterator[_Outcome]:
    """Hand the items to whichever worker is idle, and give their outcomes in order."""
    idle, sent = list(pipes), 0
    busy: dict[Any, int] = {}
    finished: dict[int, _Outcome] = {}
    try:
        for due in range(len(items)):
            while True:
                while idle and sent < min(len(items), due + _MOST_WAITING_PER_PROCESS * len(pipes)):
                    busy[pipe := idle.pop()] = sent
                    pipe.send((work, items[sent]))
                    sent += 1
                if due in finished:
                    break
                ready: list[Any] = wait(list(busy))
                for pipe in ready:
                    finished[busy.pop(pipe)] = pipe.recv()
                    idle.append(pipe)
            yield finished.pop(due)
    except (EOFError, OSError) as error:
        message = "a worker process died, perhaps for lack of memory. Try --jobs 1."
        raise InputError("worker-failed", message) from error


@contextmanager
def _handlers_deferred() -> Iterator[None]:
    """A worker that is abandoned half started gives a traceback. A mask is not enough, as any thread takes signals."""
    is_main = threading.current_thread() is threading.main_thread()  # the only one that runs handlers
    numbers = [number for number in (signal.SIGINT, signal.SIGTERM) if is_main and callable(signal.getsignal(number))]
    received: list[int] = []
    handlers = {number: signal.signal(number, lambda got, _: received.append(got)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started meanwhile inherits this, so Ctrl-C can't give a traceback while it is still importing."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        resource_tracker.ensure_running()  # which the first worker would start, lifting the mask as it does
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    for threads in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(threads, "1")
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            pipe.send(_attempt(*pipe.recv()))


def _attempt(work: Callable[[_Item], object], item: _Item) -> _Outcome:
    try:
        return work(item), None
    except Exception as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return None, error


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
