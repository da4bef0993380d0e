"""A progress bar that appears only on a terminal, and only once a run has become long.

It is one plain line, drawn without rich: a thread that imports rich beside busy work takes seconds over it.
"""

from __future__ import annotations

import os
import sys
import threading
import time
from contextlib import ExitStack, suppress

from jolt_assets._base.progress import listening
from jolt_assets_cli._console.terminal import Painter

_DELAY = 0.5  # seconds
_REDRAW_INTERVAL = 0.1
_SPINNER = "|/-\\"
_BAR_WIDTH = 24
_USUAL_COLUMNS = 80
_ECHO_WIDTH = len("^C")  # which a terminal adds to the line


class ProgressBar:
    """A progress bar. Call it with the work done and the total, inside a `with` that erases it at the end.

    Inside the block it also shows progress within a file, and keeps moving through a step that reports none.
    """

    def __init__(self, label: str) -> None:
        self._label = label
        self._stream = sys.stderr
        self._is_wanted = self._stream.isatty() and os.environ.get("TERM") != "dumb"
        self._start = time.monotonic()
        self._next_draw = self._start + _DELAY
        self._whole = (0, 0)
        self._part = ("", 0, 0)
        self._is_paused = False
        self._drawn_width = 0
        self._drawing = threading.RLock()
        self._ended = threading.Event()
        self._cleanup = ExitStack()

    def __call__(self, done: int, total: int) -> None:
        self._whole = done, total
        if self._is_wanted and done < total:
            self._is_paused = False
            self._draw()

    def clear(self) -> None:
        """Erase the bar, to make way for other output. It comes back when there is more progress."""
        with self._drawing:
            self._is_paused = True
            if self._drawn_width:
                self._write(f"\r{' ' * (self._drawn_width + _ECHO_WIDTH)}\r")
                self._drawn_width = 0

    def __enter__(self) -> ProgressBar:
        if self._is_wanted:
            self._cleanup.enter_context(listening(self._note_part))
            threading.Thread(target=self._keep_moving, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_wanted = False
        self.clear()
        self._ended.set()
        self._cleanup.close()

    def _note_part(self, what: str, done: int, total: int) -> None:
        self._part = what, done, total
        if done < total:
            self._is_paused = False

    def _keep_moving(self) -> None:
        while not self._ended.wait(_REDRAW_INTERVAL):
            self._draw()

    def _draw(self) -> None:
        with self._drawing:
            now = time.monotonic()
            if now < self._next_draw or self._is_paused or not self._is_wanted:
                return
            self._next_draw = now + _REDRAW_INTERVAL / 2
            # A line that wraps can't be drawn over.
            room = max(self._columns() - _ECHO_WIDTH - 1, 0)
            line = self._line(now - self._start).ljust(self._drawn_width)[:room]
            self._drawn_width = len(line)
            self._write("\r" + Painter(self._stream)(line, "dim"))

    def _line(self, seconds: float) -> str:
        words = [_SPINNER[int(seconds / _REDRAW_INTERVAL) % len(_SPINNER)], self._label]
        counts = [count for count in (("", *self._whole), self._part) if count[1] < count[2]]
        if counts:
            _, done, total = counts[0]
            words.append(f"[{'#' * (_BAR_WIDTH * done // total):<{_BAR_WIDTH}}]")
            words.append(", ".join(f"{done}/{total} {what}".rstrip() for what, done, total in counts))
        return " ".join([*words, f"({seconds:.0f} s)"])

    def _columns(self) -> int:
        try:
            return os.get_terminal_size(self._stream.fileno()).columns or _USUAL_COLUMNS
        except OSError:
            return _USUAL_COLUMNS

    def _write(self, text: str) -> None:
        with suppress(OSError):  # a terminal that has gone is no reason to stop the work
            self._stream.write(text)
            self._stream.flush()
