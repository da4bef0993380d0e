"""Ctrl-C, and the signals by which a CI service or a closing terminal stops a process.

Each becomes a KeyboardInterrupt, so that temporary files and child processes are cleared away as it travels up.
"""

import _thread
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_REPEAT_INTERVAL = 0.25  # seconds

_received: list[int] = []


@contextmanager
def handled() -> Iterator[None]:
    """End in KeyboardInterrupt after Ctrl-C, whatever the block made of it, and by the signal after any other."""
    ours = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]  # as under nohup
    sys.unraisablehook = _report_unraisable
    try:
        for number in ours:
            signal.signal(number, _interrupt)
        yield
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)
        if _received and _received[0] != signal.SIGINT:
            signal.raise_signal(_received[0])
        raise_if_interrupted()


def raise_if_interrupted() -> None:
    """Raise KeyboardInterrupt if a signal came. Other code can hide one: numpy's import makes it an ImportError."""
    if _received:
        raise KeyboardInterrupt


def _interrupt(number: int, _frame: object) -> None:
    if not _received:
        _received.append(number)
        _thread.start_new_thread(_insist, (number,))  # `threading` takes locks that the interrupted code may hold
    if not _is_cleaning_up():
        raise KeyboardInterrupt


def _insist(number: int) -> None:
    """Repeat a signal until the process ends, since Python drops an exception that is raised in a finaliser."""
    while True:
        time.sleep(_REPEAT_INTERVAL)
        _thread.interrupt_main(signal.Signals(number))


def _is_cleaning_up() -> bool:
    error = sys.exception()
    while error and not isinstance(error, KeyboardInterrupt | GeneratorExit):
        error = error.__context__
    return error is not None


def _report_unraisable(report: "sys.UnraisableHookArgs") -> None:
    if not _received:
        sys.__unraisablehook__(report)
