"""The poses in which one control is in another's way, if a second hand moves it there."""

from __future__ import annotations

import cmath
import math
from functools import cached_property
from typing import Final

import numpy as np

from jolt_assets_runtime._verify.engine import Floats, center_and_extent, length
from jolt_assets_runtime._verify.rigs import Rig
from jolt_assets_runtime._verify.trials.controls.travel import Travel

_POSES: Final = (5, 33)  # the fewest and the most, along one way
_STICK_RINGS: Final = (1, 0.75, 0.5, 0.25)
_STICK_DIRECTIONS: Final = 16
_MOST_HELD: Final = 9  # of one control's poses, in another's trial


class Sweep:
    """A control's poses, about as close together as it is thick, each with a box around it and its riders."""

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.travel = Travel(rig.record)

    @cached_property
    def values(self) -> list[complex]:
        travel = self.travel
        if travel.tilts:
            turns = [math.tau * step / _STICK_DIRECTIONS for step in range(_STICK_DIRECTIONS)]
            return [cmath.rect(ring, turn) for ring in _STICK_RINGS for turn in turns]
        if self.rig.is_round:
            return [travel.initial]
        low, high = (travel.towards(travel.initial, end).real for end in travel.ends)
        high = min(high, low + travel.turn)
        way = (high - low) * travel.part.scale * travel.grip_arm
        thickness = 2 * center_and_extent(self.rig.layout.shape)[1].min()
        count = int(np.clip(way / thickness + 2, *_POSES))
        return list(np.linspace(low, high, count).tolist())

    @cached_property
    def boxes(self) -> tuple[Floats, Floats, Floats]:
        """The centres and frames of its box at each value, in the asset's frame, and that box's half size."""
        low, high = self.rig.corners.min(axis=0), self.rig.corners.max(axis=0)
        frames = list(map(self.rig.frame_at, self.values))
        centers = np.array([frame.place((low + high) / 2) for frame in frames])
        return centers, np.array([frame.axes for frame in frames]), (high - low) / 2

    def values_meeting(self, other: Sweep, overlap: float) -> list[complex]:
        """Return some of its values at which it may reach into the space that another control moves through."""
        centers, frames, extent = self.boxes
        other_centers, other_frames, other_extent = other.boxes
        offsets = other_centers - centers[:, None]
        turns = np.einsum("aij,bik->abjk", frames, other_frames)
        # Two boxes are apart if a face of either separates them. The trial settles the few that only an edge would.
        own_gaps = abs(np.einsum("abi,aij->abj", offsets, frames)) - extent - abs(turns) @ other_extent
        other_gaps = abs(np.einsum("abi,bik->abk", offsets, other_frames)) - other_extent - extent @ abs(turns)
        gaps = np.maximum(own_gaps, other_gaps).max(axis=2).min(axis=1)
        deepest = np.argsort(gaps + 1e-6 * length(offsets).min(axis=1))[:_MOST_HELD]
        return [self.values[number] for number in deepest if gaps[number] < -overlap]
