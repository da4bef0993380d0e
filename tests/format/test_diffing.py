"""The diff that `fix` shows."""

import difflib
import random

import pytest

from jolt_assets._format.jsontext.diffing import unified_diff
from jolt_assets._format.jsontext.editing import Edit, edited


def patched(text, diff):
    """Apply a diff strictly: each hunk must stand where it says, on both sides, with the counts that it says."""
    old, new, done = text.splitlines(keepends=True), [], 0
    for hunk in diff.split("@@ -")[1:]:
        header, *lines = hunk.splitlines(keepends=True)
        before, after = ([line[1:] for line in lines if line[0] != sign] for sign in "+-")
        spans = [[*map(int, span.split(",")), 1][:2] for span in header.removesuffix(" @@\n").split(" +")]
        new += old[done : spans[0][0] - 1]
        done = spans[0][0] - 1 + len(before)
        assert (old[spans[0][0] - 1 : done], spans[0][1], spans[1]) == (before, len(before), [len(new) + 1, len(after)])
        new += after
    return "".join(new + old[done:])


def test_random_edits_give_a_diff_that_applies():
    chance = random.Random(1)
    for _ in range(500):
        text = "".join(chance.choices("ab\n", k=chance.randint(1, 120))) + "}\n"
        places = sorted(chance.choices(range(text.rindex("}") + 1), k=2 * chance.randint(0, 5)))
        edits = [
            Edit(start, min(end, start + 4), "".join(chance.choices("ac\n", k=chance.randint(0, 4))))
            for start, end in zip(places[::2], places[1::2], strict=True)
        ]
        assert patched(text, unified_diff(text, edits, "a.json")) == edited(text, edits)


@pytest.mark.parametrize("apart", [2, 7, 8, 20])
def test_hunks_are_cut_as_difflib_cuts_them(apart):
    text = "".join(f"line {number}\n" for number in range(30))
    first, second = text.index("line 1\n"), text.index(f"line {1 + apart}\n")
    edits = [Edit(first, first + 4, "LINE"), Edit(second, second, "new\n")]
    sides = (side.splitlines(keepends=True) for side in (text, edited(text, edits)))
    assert unified_diff(text, edits, "a") == "".join(difflib.unified_diff(*sides, "a", "a"))


def test_a_last_line_without_its_end():
    ending = "\n\\ No newline at end of file\n"
    assert unified_diff("{}", [Edit(1, 1, "1")], "a") == f"--- a\n+++ a\n@@ -1 +1 @@\n-{{}}{ending}+{{1}}{ending}"
