"""Reads and works many controls at once, for trials that run side by side. Not public: it checks nothing."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets_runtime._controls.control import Control
from jolt_assets_runtime._controls.table import DEFAULT_HAND_FORCE
from jolt_assets_runtime._math import Floats, Indices, Mask


class ControlBatch:
    """One or more controls of one world, which must outlive the batch.

    Every array has a row for each of them, and `where` chooses some: by default, all. Values are (n, 2), of which
    only a joystick uses the second column; the others' must be 0. A force or speed is one number, or one each.
    To make many controls quickly, check a `ControlSpec` once and give it to `make_control` for each.
    """

    def __init__(self, controls: Sequence[Control]) -> None:
        simulation = controls[0]._simulation()
        self._table, self._joints = simulation.controls, simulation.joints
        self._rows: Indices = np.array([control._row for control in controls])
        self.slots: Indices = self._joints.ends[self._rows, 0]
        """Of the moving parts."""

    def values(self) -> Floats:
        return self._table.value[self._rows]

    def pressed(self) -> Mask:
        return self._table.pressed[self._rows]

    def detents(self) -> Indices:
        """`detents.NO_DETENT` where none holds."""
        return self._table.detent[self._rows]

    def press_counts(self) -> Indices:
        return self._table.press_count[self._rows]

    def release_counts(self) -> Indices:
        return self._table.release_count[self._rows]

    def awake(self) -> Mask:
        return self._joints.bodies.active[self.slots]

    def hold(
        self,
        values: Floats,
        where: Mask | None = None,
        max_force: ArrayLike = DEFAULT_HAND_FORCE,
        speed: ArrayLike | None = None,
    ) -> None:
        """Grab at the usual grip, and move."""
        chosen = self._chosen(where)
        rows = self._rows[chosen]
        self._table.grab(rows, self._each(max_force)[chosen], self._table.usual_reach[rows])
        self._table.move(rows, values[chosen], None if speed is None else self._each(speed)[chosen])

    def release(self, where: Mask | None = None) -> None:
        """Let go, and stop driving."""
        rows = self._rows[self._chosen(where)]
        self._table.release(rows)
        self._table.wake(rows[self._table.driving[rows]])
        self._table.driving[rows] = False

    def drive(self, values: Floats, where: Mask | None = None) -> None:
        chosen = self._chosen(where)
        self._table.drive_to(self._rows[chosen], values[chosen])

    def use_jolt_sleep_rule(self, where: Mask | None = None) -> None:
        """Let them fall asleep on their way to a target, as they would in Jolt. A hand still keeps them awake."""
        self._table.stays_awake[self._rows[self._chosen(where)]] = False

    def _chosen(self, where: Mask | None) -> Mask | slice:
        return slice(None) if where is None else where

    def _each(self, numbers: ArrayLike) -> Floats:
        return np.broadcast_to(np.asarray(numbers, float), self._rows.shape)
