"""A camera's frames, laid over an asset's drawing and packed for the page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from jolt_assets._geometry.toolkit import Frame
from jolt_assets_runtime._report.camera import Camera
from jolt_assets_runtime._report.drawing import ROOT, Drawing
from jolt_assets_runtime._report.pieces import FARTHEST, Piece, bounds, ground, packed, solid
from jolt_assets_runtime._report.store import Store
from jolt_assets_runtime._verify.engine import Floats, multiply, rotate, to_matrix, whole_surface


class Film:
    """A recording in the asset's frame. Each body's track is relative to where the body is drawn."""

    def __init__(self, camera: Camera, drawing: Drawing) -> None:
        self._camera = camera
        self.times = np.array([frame.time for frame in camera.frames])
        names = dict.fromkeys(name for frame in camera.frames for name in frame.poses)
        self._tracks = {name: self._track(name, drawing.rests.get(name, Frame())) for name in names}
        self.moving = [name for name, track in self._tracks.items() if not (np.abs(track - track[0]) < 1e-7).all()]
        self._props = list(self._solid_props())
        self.labels = drawing.labels | {name: prop.label for name, prop in camera.props.items()}
        self.pieces = [piece for piece in (*drawing.pieces, *self._props) if piece.body in self._tracks]
        """The pieces that take part, without any floor that the trial brought."""

    def frame_at(self, seconds: float) -> int:
        return int(np.abs(self.times - seconds).argmin())

    def box(self, pieces: Iterable[Piece], frames: slice = slice(None)) -> Floats:
        """Return the least and the greatest corner of a box around some of its pieces, in some frames."""
        mount = self._camera.mount or Frame()
        carried = ((piece, self._tracks.get((*piece.carriers, piece.body)[0])) for piece in pieces)
        return bounds(
            piece.placed(mount) if track is None else _swept(piece, track[frames]) for piece, track in carried
        )

    def packed(self, store: Store) -> dict[str, Any]:
        """Return it as `page/replay.js` reads it."""
        # A control that never stirs is still what its trial is about.
        watched = set(self.moving or self._camera.frames[0].readings or self._tracks)
        sweep = self.box(piece for piece in self.pieces if piece.body in watched)
        mount = self._camera.mount
        still = {key: [*mount.position, *mount.quaternion()] for key in ("", ROOT)} if mount else {}
        still |= {name: track[0].tolist() for name, track in self._tracks.items()}
        return {
            "times": store.floats(self.times),
            "still": {name: pose for name, pose in still.items() if name not in self.moving},
            "moving": self.moving,
            "poses": store.floats([self._tracks[name].T for name in self.moving]),
            "props": packed([*self._props, *self._floors(sweep)], store),
            "sweep": sweep.tolist(),
        }

    def _track(self, name: str, rest: Frame) -> Floats:
        poses = self._camera.poses(name)
        turns = multiply(poses[:, 3:], np.broadcast_to(rest.quaternion() * (-1, -1, -1, 1), (len(poses), 4)))
        shifts = poses[:, :3] - rotate(to_matrix(turns), np.broadcast_to(rest.position, (len(poses), 3)))
        return np.column_stack([shifts.clip(-FARTHEST, FARTHEST), turns])

    def _solid_props(self) -> Iterator[Piece]:
        for name, (shape, label, role) in self._camera.props.items():
            if name in self._tracks and role != "floor":
                yield solid(*whole_surface(shape)).named(role, name, label, name)

    def _floors(self, sweep: Floats) -> Iterator[Piece]:
        for name, (_, label, role) in self._camera.props.items():
            if role == "floor":
                first = _present(self._tracks[name])[0]
                yield ground(Frame.at(first[:3], first[3:]), sweep).named(role, name, label, name, ["nothing"])


def _present(track: Floats) -> Floats:
    """Return the poses of the frames in which the body exists."""
    poses: Floats = track[np.isfinite(track).all(axis=1)]
    return poses


def _swept(piece: Piece, track: Floats) -> Piece:
    """Return the corners of a piece's bounds, in each frame that it is in."""
    track = _present(track)
    corners = np.stack(np.meshgrid(*bounds([piece]).T), axis=-1).reshape(-1, 3)
    return Piece((corners @ to_matrix(track[:, 3:]).swapaxes(1, 2) + track[:, None, :3]).reshape(-1, 3))
