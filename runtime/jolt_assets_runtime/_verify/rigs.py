"""What each control is mounted on and what it carries, and where all of those rest.

A value is held as a complex number, so that one `abs(a - b)` serves a joystick's tilt and every other control.
"""

from __future__ import annotations

import cmath
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property
from typing import Any, Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._geometry.toolkit import Frame
from jolt_assets._parts.controls import Disc, Motion, part_of
from jolt_assets.models._shared import ROOT_KEY, RotaryControl
from jolt_assets_runtime._verify.engine import Floats, Layout, Shape, layout_of, length, local_bounds, unit

LONGEST_CHAIN: Final = 12  # controls, each riding on the one before
_LOCKING: Final = 1e6  # N or N·m of resistance
_BALANCED: Final = 1e-5  # m from the axis


class Piece(NamedTuple):
    """The moving part of one control, in some frame."""

    record: models.Control
    shape: Shape
    frame: Frame


class Mounts:
    """An asset's controls, by what they ride on."""

    def __init__(self, controls: Iterable[models.Control]) -> None:
        self.records = {record.key: record for record in controls}
        self.held: dict[str, complex] = {}
        """The values of the controls that do not rest as authored."""
        self._on_control: dict[str | None, list[models.Control]] = defaultdict(list)
        self._on_body: dict[str | None, list[models.Control]] = defaultdict(list)
        for record in self.records.values():
            self._on_control[record.parent_control].append(record)
            self._on_body[record.parent_body].append(record)

    @cached_property
    def too_deep(self) -> set[str]:
        """The keys of the controls in chains that are too long to try, since each trial would hold all of one."""
        keys: set[str] = set()
        for first in self._on_control[None]:
            depths = {first.key: 1}
            for rider in self.riders_of(first):
                depths[rider.key] = depths[rider.parent_control or ""] + 1
            keys.update(depths if max(depths.values()) > LONGEST_CHAIN else ())
        return keys

    def holding(self, record: models.Control, value: complex) -> Mounts:
        """Return these mounts with one control resting at another value."""
        changed = copy(self)
        changed.held = {record.key: value}
        return changed

    def value_of(self, record: models.Control) -> complex:
        return self.held.get(record.key, resting_value(record))

    def riders_of(self, *parents: models.Control) -> list[models.Control]:
        """Return the controls that ride on some others, directly or not, each after its parent."""
        found = list(parents)
        for parent in found:  # which grows
            found += self._on_control.get(parent.key, ())
        return found[len(parents) :]

    def locked_on(self, bodies: Iterable[str]) -> list[models.Control]:
        """Return the controls that name some bodies as their parent, and their riders, all locked where they rest."""
        first = [record for key in bodies for record in self._on_body.get(key, ())]
        return [locked(record, self.value_of(record)) for record in (*first, *self.riders_of(*first))]


class Rig:
    """A control with its riders, on the controls that carry it. `record` may differ from the document's."""

    def __init__(self, record: models.Control, mounts: Mounts) -> None:
        self.record = record
        self.mounts = mounts
        self.part = part_of(record)
        self.riders = mounts.riders_of(record)
        self.carriers: list[models.Control] = []
        """The controls that it rides on, the nearest first."""
        while key := (self.carriers or [record])[-1].parent_control:
            self.carriers.append(mounts.records[key])
        self.base = (self.carriers or [record])[-1].parent_body or ROOT_KEY
        """The key of the body that all of them stand on. An asset need not have the root."""
        self.is_built_in = not (record.shapes or self.riders)
        """Whether nothing moves but the built-in part of its type."""
        self.is_round = self.is_built_in and isinstance(self.part, Disc)
        """Whether it fills the same space at every value."""

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.record)

    @cached_property
    def mount(self) -> Frame:
        """The control's frame in the asset's, once its carriers have taken it to where they rest."""
        frame = authored_frame(self.record)
        for carrier in self.carriers:
            frame = self._carrying(carrier) @ frame
        return frame

    @cached_property
    def pieces(self) -> list[Piece]:
        """Its moving part and then its riders' at rest, in the frame of the first."""
        carried = {self.record.key: authored_frame(self.record).inverse()}
        pieces = [Piece(self.record, self.layout.shape, Frame())]
        for rider in self.riders:
            carried[rider.key] = carried[rider.parent_control or ""] @ self._carrying(rider)
            pieces.append(Piece(rider, layout_of(rider).shape, carried[rider.key] @ authored_frame(rider)))
        return pieces

    def frame_at(self, value: complex) -> Frame:
        """Return the moving part's frame at a value, in the asset's."""
        return self.mount @ _moved(self.layout, value)

    @cached_property
    def resting_frame(self) -> Frame:
        """The moving part's frame at rest, in the asset's."""
        return self.frame_at(self.mounts.value_of(self.record))

    @cached_property
    def resting_center(self) -> Floats:
        """The middle of the box around its moving part at rest, in the asset's frame."""
        return self.resting_frame.place(np.mean(local_bounds(self.layout.shape), axis=0))

    def pieces_at(self, value: complex) -> list[Piece]:
        """Return its moving part at a value and its riders', in the asset's frame."""
        frame = self.frame_at(value)
        return [piece._replace(frame=frame @ piece.frame) for piece in self.pieces]

    @cached_property
    def mass(self) -> float:
        return sum(record.mass for record in (self.record, *self.riders))

    @cached_property
    def center(self) -> Floats:
        """The centre of mass of all that moves, in the moving part's frame."""
        moments = [record.mass * frame.place(shape.center_of_mass) for record, shape, frame in self.pieces]
        center: Floats = np.sum(moments, axis=0) / self.mass
        return center

    @property
    def weight_leverage(self) -> float:
        """The factor that turns a force at the centre of mass into the unit of the control's efforts."""
        return self.part.leverage(self.center.tolist())

    @property
    def is_balanced(self) -> bool:
        return self.weight_leverage < _BALANCED

    def ways(self, value: complex, stick_count: int) -> Iterator[Floats]:
        """Yield the directions in which its centre of mass can move from a value: two, or some for a joystick."""
        count = stick_count if self.part.motion is Motion.TILTS else 2
        for number in range(count):
            nudge = cmath.rect(1e-4, math.tau * number / count)
            yield unit(self.frame_at(value + nudge).place(self.center) - self.frame_at(value).place(self.center))

    def load(self, gravity: Floats) -> float:
        """Return about the most that its weight, with its riders', can ask of a motor."""
        local = (gravity @ self.mount.axes).tolist()
        if self.is_built_in or self.part.motion is Motion.SLIDES:
            return self.mass * self.part.load(local)
        return self.mass * self.part.leverage(local) * self.weight_leverage

    @cached_property
    def corners(self) -> Floats:
        """The corners of the boxes around all that moves, in the moving part's frame."""
        boxes = ((frame, zip(*local_bounds(shape), strict=True)) for _, shape, frame in self.pieces)
        return np.concatenate([frame.place(list(itertools.product(*spans))) for frame, spans in boxes])

    @property
    def reach(self) -> float:
        """The farthest that any of it gets from its position."""
        return float(length(self.corners).max()) + (self.part.scale if self.part.motion is Motion.SLIDES else 0)

    @property
    def swept_bounds(self) -> Floats:
        """The least and the greatest corner of a box around all its poses, in the asset's frame."""
        reach = np.abs(self.mount.axes) @ self.part.swept_extents if self.is_built_in else self.reach
        return np.array([self.mount.position - reach, self.mount.position + reach])

    def controls(self, *, has_base: bool, locks_riders: bool = False) -> list[models.Control]:
        """Return the records for a scene: its own first, then its riders', and those of its carriers, locked."""
        rest = self.mounts.value_of
        riders = [(locked if locks_riders else starting_at)(rider, rest(rider)) for rider in self.riders]
        records = [self.record, *riders, *(locked(carrier, rest(carrier)) for carrier in self.carriers)]
        if has_base:
            return records
        return [one.model_copy(update={"parent_body": None}) if one.parent_body else one for one in records]

    def _carrying(self, record: models.Control) -> Frame:
        """Return the motion by which a control at rest has moved whatever rides on it, in the asset's frame."""
        frame = authored_frame(record)
        return frame @ _moved(layout_of(record), self.mounts.value_of(record)) @ frame.inverse()


def authored_frame(record: models.Control) -> Frame:
    return Frame.at(record.position, record.rotation)


def as_point(value: Any) -> complex:
    return value if isinstance(value, float | int) else complex(*value)


def home_value(record: models.Control) -> complex | None:
    """Return the value that `auto_return` takes a control to, or None if that is off."""
    return as_point(record.target) if not isinstance(record, RotaryControl) and record.auto_return else None


def resting_value(record: models.Control) -> complex:
    """Return the value at which a control is when nobody has touched it."""
    home = home_value(record)
    return as_point(part_of(record).initial_value) if home is None else home


def as_value(record: models.Control, point: complex) -> Any:
    return (point.real, point.imag) if isinstance(record, models.Joystick) else float(point.real)


def starting_at(record: models.Control, point: complex) -> models.Control:
    name = "initial_angle" if isinstance(record, RotaryControl) else "initial_value"
    return record.model_copy(update={name: as_value(record, point)})


def without_detents(record: models.Control) -> models.Control:
    return record.model_copy(
        update={"periodic_detents": None} if isinstance(record, RotaryControl) else {"detents": []}
    )


def locked(record: models.Control, point: complex) -> models.Control:
    """Return a control that friction holds at a value. It has no motor, since that would switch the friction off."""
    if isinstance(record, models.Switch):
        shared = models.Lever.model_fields.keys() - {"type"}
        record = models.Lever.model_construct(**{name: getattr(record, name) for name in shared})
    idle = {} if isinstance(record, RotaryControl) else {"auto_return": False}
    return without_detents(starting_at(record, point)).model_copy(update={"resistance": _LOCKING, **idle})


def _moved(layout: Layout, value: complex) -> Frame:
    coordinate = layout.offset + layout.scale * value
    return Frame.at(*layout.pose(np.array([coordinate.real, coordinate.imag])))
