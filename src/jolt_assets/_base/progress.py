"""Telling whoever listens how far the work on one file has come."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

_Item = TypeVar("_Item")

Listener: TypeAlias = Callable[[str, int, int], None]
"""A function that gets what is being worked through, such as "objects", the number done, and the total."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of all work inside the block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def counting(what: str, total: int) -> Iterator[Callable[[int], None]]:
    """Give a function that reports how many of `total` are done. Leaving the block reports that all are."""
    listener = _listener.get()

    def count(done: int) -> None:
        if listener:
            listener(what, done, total)

    count(0)
    yield count
    count(total)


def tracked(items: Collection[_Item], what: str) -> Iterator[_Item]:
    """Yield the items, and report each one to the listener, if there is one."""
    return _tracked(items, what) if _listener.get() else iter(items)


def _tracked(items: Collection[_Item], what: str) -> Iterator[_Item]:
    with counting(what, len(items)) as count:
        for done, item in enumerate(items):
            count(done)
            yield item
