"""Timing two things side by side, and the row that compares them."""

from __future__ import annotations

import os
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar


@dataclass(frozen=True)
class Measure:
    """What one piece of work cost."""

    seconds: float
    peak_megabytes: float | None = None


@dataclass(frozen=True)
class Comparison:
    """Our time against a peer's. `target` is the greatest ratio that passes, and `most_megabytes` bounds our peak."""

    HEADER: ClassVar[str] = (
        "| Work | Ours | Peer | Its time | Ratio | Target | Our peak memory |\n|---|---|---|---|---|---|---|"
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
        memory = f"{self.ours.peak_megabytes:.0f} MB" if self.ours.peak_megabytes else ""
        bound = f", {self.most_megabytes:.0f} MB" if self.most_megabytes else ""
        target = _ratio(self.target) + bound + ("" if self.holds else " MISSED")
        cells = (self.work, _time(self.ours), self.peer_name, _time(self.peer), _ratio(self.ratio), target, memory)
        return f"| {' | '.join(cells)} |"


def side_by_side(ours: Callable[[], Measure], peer: Callable[[], Measure], rounds: int) -> tuple[Measure, Measure]:
    """The best of each over some rounds. They take turns, so that a busy moment hits both."""
    our_runs, peer_runs = zip(*((ours(), peer()) for _ in range(rounds)), strict=True)
    return min(our_runs, key=lambda run: run.seconds), min(peer_runs, key=lambda run: run.seconds)


def time_call(work: Callable[[], object]) -> Measure:
    start = time.perf_counter()
    work()
    return Measure(time.perf_counter() - start)


def time_command(program: str, *arguments: str | Path, expected_status: int = 0) -> Measure:
    """Wall time and peak memory of a whole run of a script in this environment."""
    command = [Path(sysconfig.get_path("scripts")) / program, *arguments]
    start, peak = time.perf_counter(), None
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    if sys.platform == "win32":
        process.wait()
    else:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    if process.returncode != expected_status:
        raise RuntimeError(f"{program} exited with {process.returncode}, so its time means nothing")
    return Measure(time.perf_counter() - start, peak)


def _time(measure: Measure) -> str:
    return f"{measure.seconds:.3g} s" if measure.seconds >= 1 else f"{measure.seconds * 1000:.3g} ms"


def _ratio(ratio: float) -> str:
    return f"1/{1 / ratio:.0f}" if ratio < 0.1 else f"{ratio:.2g}" if ratio < 10 else f"{ratio:.0f}"
