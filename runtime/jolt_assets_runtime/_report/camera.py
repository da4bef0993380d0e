"""Records the bodies and controls of a running world, and packs that as a replay."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Final

import numpy as np

from jolt_assets._geometry.toolkit import Frame
from jolt_assets_runtime._report.drawing import ROOT, Drawing
from jolt_assets_runtime._report.pieces import FARTHEST, Piece, bounds, ground, packed, solid
from jolt_assets_runtime._report.store import Store
from jolt_assets_runtime._verify.engine import Body, Control, Floats, Shape, multiply, rotate, to_matrix, whole_surface
from jolt_assets_runtime._verify.trials.free_bodies import level_floor

MOST_FRAMES: Final = 1024
_MOST_POSES: Final = 100_000  # of one replay; a crowd gets fewer frames
_FEWEST_FRAMES: Final = 16
_ABSENT: Final = (np.nan,) * 7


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
    _props: dict[str, tuple[Shape, str]] = field(default_factory=dict)
    _steps: int = 0
    _stride: int = 1

    def shoot(
        self, cast: Mapping[str, Body], props: Iterable[tuple[Body, str]], controls: Mapping[str, Control]
    ) -> None:
        """Record a frame, before a step. `cast` and `controls` are the asset's, by pointer; `props` have labels."""
        step = self._steps
        self._steps += 1
        if step % self._stride:
            return
        bodies = dict(cast)
        for number, (prop, label) in enumerate(props):
            bodies[name := f"prop {number}"] = prop
            if name not in self._props and prop.is_valid:
                self._props[name] = prop.shape, label
        poses = {name: _pose(body) for name, body in bodies.items() if body.is_valid}
        readings = {name: _reading(control) for name, control in controls.items() if control.is_valid}
        self.frames.append(_Shot(step * self.step_seconds, poses, readings))
        if len(self.frames) > max(min(MOST_FRAMES, _MOST_POSES // max(len(poses), 1)), _FEWEST_FRAMES):
            self.frames = self.frames[::2]
            self._stride *= 2

    def readings(self, control: str) -> Floats:
        """Return a control's readings, with a row of four for each frame."""
        return np.array([frame.readings.get(control, _ABSENT[:4]) for frame in self.frames])

    def replay(self, drawing: Drawing, store: Store, focus: Floats | None = None) -> dict[str, Any]:
        """Return the recording as the page plays it, with each body's track relative to where it is drawn.

        `focus` is the box to look at, if not all that moves.
        """
        names = dict.fromkeys(name for frame in self.frames for name in frame.poses)
        tracks = {name: self._track(name, drawing.rests.get(name, Frame())) for name in names}
        moving = [name for name, track in tracks.items() if not (np.abs(track - track[0]) < 1e-7).all()]
        props = list(self._solid_props())
        # A control that never stirs is still what its trial is about.
        watched = moving or self.frames[0].readings or tracks
        shown = [piece for piece in (*drawing.pieces, *props) if piece.body in watched]
        sweep = bounds(
            piece.placed(self.mount or Frame()) if piece.carriers else _swept(piece, tracks[piece.body])
            for piece in shown
        )
        still = {key: [*self.mount.position, *self.mount.quaternion()] for key in ("", ROOT)} if self.mount else {}
        still |= {name: track[0].tolist() for name, track in tracks.items()}
        return {
            "times": store.floats([frame.time for frame in self.frames]),
            "still": {name: pose for name, pose in still.items() if name not in moving},
            "moving": moving,
            "poses": store.floats([tracks[name].T for name in moving]),
            "props": packed([*props, *self._floors(sweep)], store),
            "sweep": sweep.tolist(),
            "focus": (sweep if focus is None else focus).tolist(),
        }

    def _track(self, name: str, rest: Frame) -> Floats:
        poses = np.array([frame.poses.get(name, _ABSENT) for frame in self.frames])
        turns = multiply(poses[:, 3:], np.broadcast_to(rest.quaternion() * (-1, -1, -1, 1), (len(poses), 4)))
        shifts = poses[:, :3] - self.origin - rotate(to_matrix(turns), np.broadcast_to(rest.position, (len(poses), 3)))
        return np.column_stack([shifts.clip(-FARTHEST, FARTHEST), turns])

    def _solid_props(self) -> Iterator[Piece]:
        for name, (shape, label) in self._props.items():
            if not _is_floor(shape):
                yield solid(*whole_surface(shape)).named("prop", name, label, name)

    def _floors(self, sweep: Floats) -> Iterator[Piece]:
        for name, (shape, _) in self._props.items():
            if _is_floor(shape):
                first = np.array(next(frame.poses[name] for frame in self.frames if name in frame.poses))
                pose = Frame.at(first[:3] - self.origin, first[3:])
                yield ground(pose, sweep).named("floor", name, "test floor", name, ["nothing"])


def _is_floor(shape: Shape) -> bool:
    return shape.type == "plane" or shape is level_floor()


def _pose(body: Body) -> tuple[float, ...]:
    position, rotation = body.transform
    return (*position, *rotation)


def _reading(control: Control) -> tuple[float, float, float, float]:
    value = control.value
    x, y = value if isinstance(value, tuple) else (value, 0.0)
    return x, y, control.is_grabbed, control.is_pressed


def _swept(piece: Piece, track: Floats) -> Piece:
    """Return the corners of a piece's bounds, in each frame that it is in."""
    box = bounds([piece])
    track = track[np.isfinite(track).all(axis=1)]
    corners = np.stack(np.meshgrid(*box.T), axis=-1).reshape(-1, 3)
    return Piece((corners @ to_matrix(track[:, 3:]).swapaxes(1, 2) + track[:, None, :3]).reshape(-1, 3))
