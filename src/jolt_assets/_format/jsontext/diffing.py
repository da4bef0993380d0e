"""A unified diff, made from the edits themselves. Comparing the two texts takes minutes if thousands are alike."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from operator import eq
from typing import NamedTuple

from jolt_assets._format.jsontext.editing import Edit, edited

_CONTEXT = 3  # lines
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class _Change(NamedTuple):
    """A replacement of the old lines from `first` up to `stop`."""

    first: int
    stop: int
    lines: list[str]


def unified_diff(text: str, edits: Sequence[Edit], name: str) -> str:
    """Return edits as a patch. They must be in order, and each start before the end of the text."""
    old = _LINE.findall(text)
    hunks: list[list[_Change]] = []
    for change in _changes(old, edits):
        if hunks and change.first - hunks[-1][-1].stop <= 2 * _CONTEXT:
            hunks[-1].append(change)
        else:
            hunks.append([change])
    lines = [f"--- {name}\n", f"+++ {name}\n"] if hunks else []
    shift = 0
    for hunk in hunks:
        first, stop = max(hunk[0].first - _CONTEXT, 0), min(hunk[-1].stop + _CONTEXT, len(old))
        growth = sum(len(change.lines) - (change.stop - change.first) for change in hunk)
        lines.append(f"@@ -{_span(first, stop - first)} +{_span(first + shift, stop - first + growth)} @@\n")
        for change in hunk:
            lines += (f" {line}" for line in old[first : change.first])
            lines += (f"-{line}" for line in old[change.first : change.stop])
            lines += (f"+{line}" for line in change.lines)
            first = change.stop
        lines += (f" {line}" for line in old[first:stop])
        shift += growth
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def _changes(old: list[str], edits: Sequence[Edit]) -> Iterator[_Change]:
    starts = [0, *accumulate(map(len, old[:-1]))]
    for first, stop, together in _by_lines(starts, edits):
        before = old[first:stop]
        after = _LINE.findall(edited("".join(before), [edit.moved(-starts[first]) for edit in together]))
        head = _equal_at_start(before, after)
        tail = _equal_at_start(before[head:][::-1], after[head:][::-1])
        if before != after:
            yield _Change(first + head, stop - tail, after[head : len(after) - tail])


def _by_lines(starts: list[int], edits: Sequence[Edit]) -> list[tuple[int, int, list[Edit]]]:
    """Return the first line, the stop line and the edits of each run of edited lines."""
    runs: list[tuple[int, int, list[Edit]]] = []
    for edit in edits:
        first = bisect_right(starts, edit.start) - 1
        together: list[Edit] = []
        if runs and first < runs[-1][1]:
            first, _, together = runs.pop()
        together.append(edit)
        runs.append((first, bisect_right(starts, edit.end), together))
    return runs


def _equal_at_start(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _span(first: int, count: int) -> str:
    return f"{first + 1}" if count == 1 else f"{first + 1},{count}"
