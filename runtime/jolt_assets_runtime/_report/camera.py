"""Records the bodies and controls of a running world."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Final, NamedTuple

import numpy as np

from jolt_assets._geometry.toolkit import Frame
from jolt_assets_runtime._verify.engine import Body, Control, Floats, Shape
from jolt_assets_runtime._verify.trials.free_bodies import level_floor

MOST_FRAMES: Final = 1024
_MOST_POSES: Final = 100_000  # of one replay; a crowd gets fewer frames
_FEWEST_FRAMES: Final = 16
_ABSENT: Final = (np.nan,) * 7


class Prop(NamedTuple):
    shape: Shape
    label: str
    role: str


@dataclass
class _Shot:
    time: float
    poses: dict[str, tuple[float, ...]]
    readings: dict[str, tuple[float, float, float, float]]
    """For each control: the two parts of its value, whether it is held, and whether it is pressed."""


@dataclass
class Camera:
    """Records a frame at each `shoot`. A long run keeps every second frame, then every fourth, and so on."""

    step_seconds: float
    origin: Floats = field(default_factory=lambda: np.zeros(3))
    mount: Frame | None = None
    """Where a scenario has put the asset, and with it what is fixed to the world."""
    frames: list[_Shot] = field(default_factory=list)
    names: dict[Body, str] = field(default_factory=dict)
    """The name of each body that it has seen: its JSON Pointer, or `prop` and a number."""
    props: dict[str, Prop] = field(default_factory=dict)
    """The bodies that are not the asset's, by name."""
    _steps: int = 0
    _stride: int = 1

    def enrol(self, cast: Mapping[str, Body], props: Iterable[tuple[Body, str]]) -> None:
        """Name the bodies that are new to it. `cast` are the asset's, by pointer, and `props` have labels."""
        self.names = self.names or {body: name for name, body in cast.items()}
        for prop, label in props:
            if prop not in self.names and prop.is_valid:
                self.names[prop] = name = f"prop {len(self.props)}"
                self.props[name] = Prop(prop.shape, label, _role(prop))

    def shoot(
        self, cast: Mapping[str, Body], props: Iterable[tuple[Body, str]], controls: Mapping[str, Control]
    ) -> None:
        """Record a frame, before a step. `controls` are by pointer, and the rest is as for `enrol`."""
        step = self._steps
        self._steps += 1
        self.enrol(cast, props)
        if step % self._stride:
            return
        poses = {name: _pose(body) for body, name in self.names.items() if body.is_valid}
        readings = {name: _reading(control) for name, control in controls.items() if control.is_valid}
        self.frames.append(_Shot(step * self.step_seconds, poses, readings))
        if len(self.frames) > max(min(MOST_FRAMES, _MOST_POSES // max(len(poses), 1)), _FEWEST_FRAMES):
            self.frames = self.frames[::2]
            self._stride *= 2

    def readings(self, control: str) -> Floats:
        """Return a control's readings, with a row of four for each frame."""
        return np.array([frame.readings.get(control, _ABSENT[:4]) for frame in self.frames])

    def poses(self, name: str) -> Floats:
        """Return a body's position from `origin` and its rotation in each frame, or NaN while it does not exist."""
        poses: Floats = np.array([frame.poses.get(name, _ABSENT) for frame in self.frames])
        poses[:, :3] -= self.origin
        return poses


def is_floor(shape: Shape) -> bool:
    """Return whether a shape is a trial's or a scenario's floor, which is too large to draw."""
    return shape.type == "plane" or shape is level_floor()


def _role(prop: Body) -> str:
    return "floor" if is_floor(prop.shape) else "prop" if prop.motion == "dynamic" else "double"


def _pose(body: Body) -> tuple[float, ...]:
    position, rotation = body.transform
    return (*position, *rotation)


def _reading(control: Control) -> tuple[float, float, float, float]:
    value = control.value
    x, y = value if isinstance(value, tuple) else (value, 0.0)
    return x, y, control.is_grabbed, control.is_pressed
