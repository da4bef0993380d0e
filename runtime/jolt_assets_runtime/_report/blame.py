"""What makes a fault plain in a replay: the part at fault, what it meets, the moment, and where to look."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, Final, NamedTuple

import numpy as np

from jolt_assets import Document
from jolt_assets._base.rule import JsonPath
from jolt_assets._base.wording import listed
from jolt_assets._check.toolkit import pointer
from jolt_assets.models._shared import ROOT_KEY
from jolt_assets_runtime._report.drawing import ROOT
from jolt_assets_runtime._report.film import Film
from jolt_assets_runtime._report.guides import crossing_guide
from jolt_assets_runtime._report.highlights import record_at
from jolt_assets_runtime._report.pieces import Piece, bounds, packed
from jolt_assets_runtime._report.store import Store
from jolt_assets_runtime._verify.asset import UP
from jolt_assets_runtime._verify.engine import Floats, cross, length, perpendicular, unit
from jolt_assets_runtime._verify.stage import Crossing, Moment

_SHOWN_BEFORE: Final = 1.5  # s before the moment, for which what moves is kept in view
_SHOWN_AFTER: Final = 0.25  # s
_MARGIN: Final = 0.2  # of the view's size, on each side
_NEARLY_AS_CLOSE: Final = 0.03  # m
_AROUND_A_FINGER: Final = 0.02  # m
_GRAZING: Final = 0.06  # the slope of a look along a surface


class Blame(NamedTuple):
    """A finding's share of a recording. Records go by their JSON Pointers, and other bodies by the camera's names."""

    culprits: Sequence[str]
    obstacles: Sequence[str]
    moment: Moment
    originals: Sequence[str] = ()
    """The controls for which some of the obstacles stand in."""
    guides: Sequence[Piece] = ()
    expected: Sequence[float] = ()
    """The values that a scenario expects of a control."""
    finger: str = ""
    """The body that comes for the part at fault, and meets the obstacles in its stead."""

    def packed(self, film: Film, store: Store) -> dict[str, Any]:
        """Return it as `page/replay.js` reads it."""
        frame = film.frame_at(self.moment.seconds)
        culprits = _pieces(film, self.culprits)
        obstacles = _nearest_shapes(film, self.obstacles, culprits, frame)
        obstacles += [self.finger] if self.finger else []
        focus, marks = self._view(film, culprits, _pieces(film, obstacles), frame)
        meets = "A finger first meets" if self.finger else "The ray meets" if self.guides else "It meets"
        return {
            "culprits": self.culprits,
            "obstacles": obstacles,
            "originals": self.originals,
            "atFault": _sentence("At fault:", self.culprits, film),
            "meets": _sentence(meets, self.obstacles, film),
            "seconds": self.moment.seconds,
            "frame": frame,
            "focus": focus.tolist(),
            "look": _along(self.moment.place.normal).tolist() if self.finger and self.moment.place else None,
            "layers": packed([*self.guides, *marks], store),
            "expected": self.expected,
        }

    def _view(self, film: Film, culprits: list[Piece], met: list[Piece], frame: int) -> tuple[Floats, list[Piece]]:
        """Return the box to look at, and the mark of the fault's place if it has one."""
        # What stands still may be a whole level, so the view is of what moves, and of the controls.
        parties = [*culprits, *met]
        actors = [piece for piece in parties if piece.body in film.moving] or culprits or film.pieces
        place = self.moment.place
        if place and not self.finger:
            return _close_up(film, actors, frame, place)
        controls = [piece for piece in parties if piece.role in ("control", "double")]
        return self._overview(film, [*actors, *controls]), [_ring(place, _AROUND_A_FINGER)] if place else []

    def _overview(self, film: Film, actors: list[Piece]) -> Floats:
        """Return a box around the actors' way to the moment, or around a scenario's ray."""
        seconds = self.moment.seconds
        frames = slice(film.frame_at(seconds - _SHOWN_BEFORE), film.frame_at(seconds + _SHOWN_AFTER) + 1)
        box = bounds(self.guides) if self.guides else film.box(actors, frames)
        return _around(box, _MARGIN * float(np.ptp(box, axis=0).max()))


def body_pointers(document: Document) -> dict[str, str]:
    """Return the JSON Pointer of each body, by its key."""
    return {ROOT_KEY: ROOT} | {body.key: f"/bodies/{index}" for index, body in enumerate(document.bodies)}


def culprits_at(document: Document, path: JsonPath) -> list[str]:
    """Return the record that a path is in. A joint brings the body that it moves, and a conveyor its belt."""
    bodies = body_pointers(document)
    match path:
        case ("joints", int(index), *_):
            joint = document.joints[index]
            motions = {ROOT_KEY: document.body.motion} | {body.key: body.motion for body in document.bodies}
            moved = [bodies[key] for key in (joint.body_a, joint.body_b) if key and motions[key] == "dynamic"]
            return [pointer(path[:2]), *moved[:1]]
        case ("conveyors", int(index), *_):
            return [pointer(path[:2]), bodies[document.conveyors[index].body]]
    return [record_at(pointer(path))]


def _sentence(opening: str, names: Sequence[str], film: Film) -> str:
    labels = dict.fromkeys(film.labels[name] for name in names if name in film.labels)
    return f"{opening} {listed(labels, 'and', 2)}." if labels else ""


def _pieces(film: Film, names: Collection[str]) -> list[Piece]:
    return [piece for piece in film.pieces if piece.role != "joint" and (piece.pointer in names or piece.body in names)]


def _nearest_shapes(film: Film, obstacles: Sequence[str], culprits: list[Piece], frame: int) -> list[str]:
    """Return the obstacles, with a fixed body of several shapes cut down to those that the part at fault has met."""
    solids = [piece for piece in culprits if len(piece.triangles)]
    at_first, now = (film.box(solids, slice(at, at + 1)) for at in (0, frame))
    names = []
    for name in obstacles:
        shapes = [piece for piece in _pieces(film, [name]) if len(piece.triangles)]
        if len(shapes) < 2 or name in film.moving:
            names.append(name)
            continue
        boxes = {piece.pointer: film.box([piece], slice(1)) for piece in shapes}
        least = min(_gap(box, now) for box in boxes.values())
        near = [shape for shape, box in boxes.items() if _gap(box, now) <= least + _NEARLY_AS_CLOSE]
        # What it stood on all along is not what has stopped it.
        names += [shape for shape in near if _gap(boxes[shape], now) < _gap(boxes[shape], at_first) - 1e-3] or near
    return names


def _close_up(film: Film, actors: list[Piece], frame: int, place: Crossing) -> tuple[Floats, list[Piece]]:
    """Return a box around the actor that crosses a surface, and a mark on that surface to suit its size."""
    now = slice(frame, frame + 1)
    nearest = min(actors, key=lambda piece: _gap(film.box([piece], now), np.array([place.point, place.point])))
    body = [piece for piece in actors if piece.body == nearest.body]
    size = float(np.ptp(film.box(body, now), axis=0).max())
    passage = np.vstack([film.box(body, slice(max(frame - 1, 0), frame + 2)), place.point])
    return _around(passage, 0.7 * size), [_ring(place, size)]


def _ring(place: Crossing, radius: float) -> Piece:
    return crossing_guide(*place, radius).named("place", "", "where it meets the surface", "")


def _along(normal: Floats) -> Floats:
    """Return a direction from which a surface is seen nearly edge on, so that the depth beneath it shows."""
    level = cross(normal, UP)
    return (unit(level) if length(level) > 0.1 else perpendicular(normal)) + _GRAZING * normal


def _gap(one: Floats, other: Floats) -> float:
    """Return the distance between two boxes."""
    return float(np.linalg.norm(np.maximum(one[0] - other[1], other[0] - one[1]).clip(0)))


def _around(points: Floats, margin: float) -> Floats:
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])
