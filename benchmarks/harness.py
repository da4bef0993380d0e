"""Timing two things side by side, and the row that compares them."""

from __future__ import annotations

import subprocess
import sys
import sysconfig
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

_STOPWATCH = Path(__file__).with_name("stopwatch.py")


@dataclass(frozen=True)
class Measure:
    """What one piece of work cost."""

    seconds: float
    peak_megabytes: float | None = None


@dataclass(frozen=True)
class Comparison:
    """Our time against a peer's. `target` is the greatest ratio that passes, and `most_megabytes` bounds our peak."""

    HEADER: ClassVar[str] = (
        "| Work | Ours | Peer | Its time | Ratio | Target | Our peak memory | Its |\n|---|---|---|---|---|---|---|---|"
    )

    work: str
    ours: Measure
    peer_name: str
    peer: Measure
    target: float
    most_megabytes: float | None = None

    @property
    def ratio(self) -> float:
        return self.ours.seconds / self.peer.seconds

    @property
    def holds(self) -> bool:
        return self.ratio <= self.target and self._fits_in_memory

    @property
    def _fits_in_memory(self) -> bool:
        return self.most_megabytes is None or (self.ours.peak_megabytes or 0) <= self.most_megabytes

    def row(self) -> str:
        bound = f", {self.most_megabytes:.0f} MB" if self.most_megabytes else ""
        target = _ratio(self.target) + bound + ("" if self.holds else " MISSED")
        cells = (self.work, _time(self.ours), self.peer_name, _time(self.peer), _ratio(self.ratio), target)
        return f"| {' | '.join([*cells, _memory(self.ours), _memory(self.peer)])} |"


def side_by_side(ours: Callable[[], Measure], peer: Callable[[], Measure], rounds: int) -> tuple[Measure, Measure]:
    """The best of each over some rounds. They take turns, so that a busy moment hits both."""
    our_runs, peer_runs = zip(*((ours(), peer()) for _ in range(rounds)), strict=True)
    return min(our_runs, key=lambda run: run.seconds), min(peer_runs, key=lambda run: run.seconds)


def time_call(work: Callable[[], object]) -> Measure:
    start = time.perf_counter()
    work()
    return Measure(time.perf_counter() - start)


def allocated_megabytes(work: Callable[[], object]) -> float:
    """The most that a call holds at once, of what Python and numpy allocate. Tracing is too slow to time."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def time_command(program: str, *arguments: str | Path, expected_status: int = 0) -> Measure:
    """Wall time and peak memory of a whole run of a script in this environment."""
    command = [sys.executable, "-S", _STOPWATCH, Path(sysconfig.get_path("scripts")) / program, *arguments]
    status, seconds, peak = subprocess.check_output(list(map(str, command))).split()
    if int(status) != expected_status:
        raise RuntimeError(f"{program} exited with {int(status)}, so its time means nothing")
    return Measure(float(seconds), int(peak) / 1e6 or None)


def _memory(measure: Measure) -> str:
    megabytes = measure.peak_megabytes
    return "" if megabytes is None else f"{megabytes:.0f} MB" if megabytes >= 10 else f"{megabytes:.1f} MB"


def _time(measure: Measure) -> str:
    return f"{measure.seconds:.3g} s" if measure.seconds >= 1 else f"{measure.seconds * 1000:.3g} ms"


def _ratio(ratio: float) -> str:
    return f"1/{1 / ratio:.0f}" if ratio < 0.1 else f"{ratio:.2g}" if ratio < 10 else f"{ratio:.0f}"
