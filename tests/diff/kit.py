"""Comparing documents that are given as plain data."""

import copy
from pathlib import Path

from jolt_assets import diff
from tests.support.documents import write


def changes(old, new):
    (file,) = diff(write(Path("old/a.json"), old), write(Path("new/a.json"), new)).files
    return file.differences


def messages(old, new):
    return [f"{it.subject}: " * bool(it.subject) + it.message + "!" * it.breaking for it in changes(old, new)]


def edited(data, path, value):
    """A copy with one value set, or deleted if it is `...`. The path is as in a JSON pointer."""
    owner = result = copy.deepcopy(data)
    *steps, last = (int(step) if step.isdigit() else step for step in path.strip("/").split("/"))
    for step in steps:
        owner = owner[step]
    if value is ...:
        del owner[last]
    else:
        owner[last] = value
    return result
