"""A progress bar that appears only on a terminal, and only once a run has become long."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

from jolt_assets_cli._terminal import takes_colour

if TYPE_CHECKING:
    from rich.progress import Progress

_DELAY = 0.5  # seconds
_REDRAW_INTERVAL = 0.1


class ProgressBar:
    """Call it with the work done and the total. Use it in a `with`, so that it leaves no trace."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._next_draw = time.monotonic() + _DELAY if sys.stderr.isatty() else float("inf")
        self._bar: Progress | None = None

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() < self._next_draw or done == total:
            return
        self._bar = self._bar or self._create()
        self._bar.start()  # only now, so that after Ctrl-C at any moment `clear` brings the cursor back
        self._bar.update(self._bar.task_ids[0], completed=done, total=total, refresh=True)
        self._next_draw = time.monotonic() + _REDRAW_INTERVAL

    def clear(self) -> None:
        """Make way for other output. The bar comes back by itself."""
        if self._bar:
            self._bar.stop()
            self._bar = None

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def _create(self) -> Progress:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress

        columns = (self._label, BarColumn(), MofNCompleteColumn())
        console = Console(stderr=True, color_system="auto" if takes_colour(sys.stderr) else None)
        bar = Progress(*columns, console=console, transient=True, auto_refresh=False, redirect_stdout=False)
        bar.add_task(self._label, total=None)
        return bar
