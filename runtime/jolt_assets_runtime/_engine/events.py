"""Collision events and impacts."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np

from jolt_assets.models._shared import ORIGIN
from jolt_assets_runtime._engine.arguments import Vector
from jolt_assets_runtime._engine.dynamics.simulation import Touches
from jolt_assets_runtime._engine.extras import Extras

if TYPE_CHECKING:
    from jolt_assets_runtime._engine.bodies.body import Body

_EventType: TypeAlias = Literal["enter", "stay", "exit"]


def _user_data(body: Body | None) -> Any:
    return body.user_data if body is not None and body.is_valid else None


@dataclass(frozen=True)
class Collision:
    """The event of two bodies beginning to touch, staying in touch or parting. Either may since be destroyed.

    As in Jolt, solid bodies touch from 2 cm apart, and a pair parts when neither is awake.
    An exit repeats the pair's last contact.
    """

    type: _EventType
    body: Body
    other: Body
    position: Vector
    normal: Vector
    """The contact normal, from `body` to `other`."""
    penetration_depth: float
    """The depth of the overlap in metres, negative across a gap."""
    body_is_sensor: bool
    other_is_sensor: bool
    shape_index: int = 0
    """Which of the shapes of `body` touches most deeply."""
    other_shape_index: int = 0

    @property
    def extras(self) -> Extras:
        """The `extras` of the shape of `body` that touches, or an empty dict."""
        return self.body._shape_extras(self.shape_index)

    @property
    def other_extras(self) -> Extras:
        return self.other._shape_extras(self.other_shape_index)

    @property
    def sensor(self) -> bool:
        """Whether either is a sensor, so that they pass through each other."""
        return self.body_is_sensor or self.other_is_sensor

    @property
    def user_data(self) -> Any:
        """The user data of `body`, or None if it is destroyed."""
        return _user_data(self.body)

    @property
    def other_user_data(self) -> Any:
        return _user_data(self.other)


@dataclass(frozen=True)
class Impact:
    """The strongest new contact of a step. Before the first, `hit` is False and the numbers are 0."""

    sequence: int = 0
    """A count of the steps with an impact, so that a program can act on each once."""
    impulse: float = 0.0
    """Jolt's estimate of the contact's normal impulse, in N·s."""
    normal_speed: float = 0.0
    """How fast the surfaces approached, in m/s."""
    position: Vector = ORIGIN
    normal: Vector = ORIGIN
    """The contact normal, from the sensing body to `other`."""
    other: Body | None = None
    """The body that was hit, which may since be destroyed."""
    other_shape_index: int = 0
    """Which of its shapes was hit."""

    @property
    def other_extras(self) -> Extras:
        """The `extras` of the shape that was hit, or an empty dict."""
        return self.other._shape_extras(self.other_shape_index) if self.other else {}

    @property
    def hit(self) -> bool:
        return self.sequence > 0

    @property
    def other_user_data(self) -> Any:
        """The user data of `other`, or None if it is destroyed."""
        return _user_data(self.other)


class _Touch(NamedTuple):
    handles: list[int]
    sensors: list[bool]
    parts: list[int]
    position: list[float]
    normal: list[float]
    depth: float


class Events:
    """The events of one frame. They are worked out when first read, so a program that ignores them pays nothing."""

    def __init__(self, body: Callable[[int], Body], history: Sequence[Touches], capacity: int) -> None:
        """Keep a frame's `history`: the step before the frame, and then each of its steps."""
        self._body = body
        self._history = history
        self._capacity = capacity

    @property
    def dropped(self) -> int:
        return max(len(self._raised) - self._capacity, 0)

    @cached_property
    def kept(self) -> tuple[Collision, ...]:
        """The events that fit the limit. Stays are dropped first, as the next frame tells them again."""
        by_worth = sorted(range(len(self._raised)), key=lambda index: self._raised[index][0] == "stay")
        return tuple(self._collision(*self._raised[index]) for index in sorted(by_worth[: self._capacity]))

    def of_body(self, handle: int) -> tuple[Collision, ...]:
        return tuple(
            event if event.body.handle == handle else _reversed(event) for event in self._by_body.get(handle, ())
        )

    @cached_property
    def _by_body(self) -> dict[int, list[Collision]]:
        by_body: dict[int, list[Collision]] = {}
        for event in self.kept:
            for body in (event.body, event.other):
                by_body.setdefault(body.handle, []).append(event)
        return by_body

    @cached_property
    def _raised(self) -> list[tuple[_EventType, _Touch]]:
        raised: list[tuple[_EventType, _Touch]] = []
        for before, now in itertools.pairwise(map(_by_pair, self._history)):
            raised += [("exit", touch) for pair, touch in before.items() if pair not in now]
            raised += [("stay" if pair in before else "enter", touch) for pair, touch in now.items()]
        return raised

    def _collision(self, kind: _EventType, touch: _Touch) -> Collision:
        x, y, z = touch.position
        nx, ny, nz = touch.normal
        body, other = map(self._body, touch.handles)
        sides = touch.sensors[0], touch.sensors[1], touch.parts[0], touch.parts[1]
        return Collision(kind, body, other, (x, y, z), (nx, ny, nz), touch.depth, *sides)


def _by_pair(touches: Touches) -> dict[frozenset[int], _Touch]:
    """The deepest manifold of each pair of bodies."""
    depth = np.max(touches.depth, axis=1)
    columns = touches.handles, touches.sensors, touches.parts, touches.center, touches.normal, depth
    deepest: dict[frozenset[int], _Touch] = {}
    for touch in map(_Touch, *(column.tolist() for column in columns)):
        pair = frozenset(touch.handles)
        if pair not in deepest or touch.depth > deepest[pair].depth:
            deepest[pair] = touch
    return deepest


def _reversed(event: Collision) -> Collision:
    x, y, z = event.normal
    return replace(
        event,
        body=event.other,
        other=event.body,
        normal=(-x, -y, -z),
        body_is_sensor=event.other_is_sensor,
        other_is_sensor=event.body_is_sensor,
        shape_index=event.other_shape_index,
        other_shape_index=event.shape_index,
    )
