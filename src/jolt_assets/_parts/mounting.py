"""The order in which controls ride on each other."""

from __future__ import annotations

from collections.abc import Mapping


def parents_first(parents: Mapping[str, str | None]) -> tuple[list[str], list[list[str]]]:
    """Return the keys of some controls, each after the one that it rides on, and the cycles among them.

    `parents` has each control's `parent_control`. The order is kept where it can be.
    """
    ordered: dict[str, None] = {}
    cycles = []
    for first in parents:
        chain: dict[str, int] = {}
        key: str | None = first
        while key is not None and key in parents and key not in ordered:
            if key in chain:
                cycles.append(list(chain)[chain[key] :])
                break
            chain[key] = len(chain)
            key = parents[key]
        ordered.update(dict.fromkeys(reversed(chain)))
    return list(ordered), cycles
