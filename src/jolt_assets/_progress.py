"""Telling whoever listens how far the work on one file has come."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

_Item = TypeVar("_Item")

Listener: TypeAlias = Callable[[str, int, int], None]
"""Gets what is being worked through, such as "objects", the number done, and the total."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of all work inside the block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def tracked(items: Collection[_Item], what: str) -> Iterator[_Item]:
    """Yield the items, and report each one to the listener, if there is one."""
    listener = _listener.get()
    for done, item in enumerate(items):
        if listener:
            listener(what, done, len(items))
        yield item
