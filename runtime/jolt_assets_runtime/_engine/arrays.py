"""Tables held as one array a column, and lists of unequal length held in one array."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jolt_assets_runtime._engine.math import Floats, Indices, Mask


class Columns:
    """The base of a dataclass whose fields are all arrays with one row a record."""

    def __len__(self) -> int:
        return len(next(iter(self.__dict__.values())))

    def take(self, rows: Indices) -> Self:
        return type(self)(*[column.take(rows, axis=0) for column in self.__dict__.values()])

    def where(self, wanted: Mask) -> Self:
        return self if np.count_nonzero(wanted) == len(wanted) else self.take(wanted.nonzero()[0])

    def put(self, rows: Indices, records: Self) -> None:
        for column, values in zip(vars(self).values(), vars(records).values(), strict=True):
            column[rows] = values

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        """The rows of one or more tables, in order."""
        filled = tables if len(tables) == 1 else [table for table in tables if len(table)] or tables[:1]
        if len(filled) == 1:
            return filled[0]
        return cls(*map(np.concatenate, zip(*(vars(table).values() for table in filled), strict=True)))


def with_room(array: NDArray[Any], rows: int) -> NDArray[Any]:
    """Return the array if it has so many rows, or else a copy at least twice as long, padded with zeros."""
    if rows <= len(array):
        return array
    grown = np.zeros((max(rows, 2 * len(array)), *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown


def expand(firsts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Return every member of the ranges [first, first + count), as the number of its range and the member."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + (firsts + counts - counts.cumsum())[owners]


def padded(firsts: Indices, counts: Indices) -> Indices:
    """Return non-empty ranges [first, first + count) as the rows of a matrix. A short one repeats its last member."""
    return firsts[:, None] + np.minimum(np.arange(counts.max()), counts[:, None] - 1)


def find_sorted(keys: Indices, wanted: Indices) -> tuple[Indices, Mask]:
    """Return a row of the sorted, non-empty `keys` for each wanted key, and whether it is that key's."""
    rows = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return rows, keys[rows] == wanted


class Runs:
    """The runs of equal labels in a non-empty array."""

    def __init__(self, labels: Indices) -> None:
        begins = np.empty(len(labels), bool)
        begins[0] = True
        begins[1:] = labels[1:] != labels[:-1]
        self.starts: Indices = begins.nonzero()[0]
        self.run_of: Indices = begins.cumsum() - 1

    @property
    def counts(self) -> Indices:
        return np.bincount(self.run_of)

    def argmax(self, values: Floats) -> Indices:
        """Return the row of each run's first greatest value."""
        greatest = np.maximum.reduceat(values, self.starts)
        rows = (~(values < greatest[self.run_of])).nonzero()[0]
        return rows[rows.searchsorted(self.starts)]


def clear_row(table: object, row: int) -> None:
    """Set a row of every array attribute of an object to 0."""
    for column in vars(table).values():
        if isinstance(column, np.ndarray):
            column[row] = 0


def make_room(table: object, rows: int) -> None:
    """Give every array attribute of an object at least so many rows."""
    for name, column in list(vars(table).items()):
        if isinstance(column, np.ndarray):
            setattr(table, name, with_room(column, rows))
