"""Where an object's lines are drawn: with the object as it now stands, and with the control that is previewed."""

from collections.abc import Mapping, Sequence

from bpy.types import Object
from mathutils import Matrix, Quaternion, Vector

from .survey import Sight


def following(item: Object | None, sight: Sight) -> Matrix:
    """Return how far an object has been moved since the survey."""
    return item.matrix_world @ sight.undo_pose if item and sight.undo_pose else Matrix()


def previewed(name: str, sights: Mapping[str, Sight], shares: Mapping[str, Sequence[float]]) -> Matrix:
    """Return how far the preview moves a control, with those that it rides on. `shares` are their sliders."""
    motion = sights[name].motion if name in sights else None
    if motion is None:
        return Matrix()
    carried = previewed(motion["parent"], sights, shares) if motion["parent"] else Matrix()
    if name not in shares:
        return carried
    mount = Matrix(motion["mount"])
    return carried @ mount @ _pose(motion, shares[name]) @ _pose(motion, motion["rest"]).inverted() @ mount.inverted()


def _pose(motion: Mapping[str, Sequence[Sequence[float]]], shares: Sequence[float]) -> Matrix:
    """Return a moving part's pose in its mount. A twist is a shift, and a turn as an axis times radians."""
    (shift, turn), *steps = ((Vector(twist[:3]), Vector(twist[3:])) for twist in motion["twists"])
    within_disc = 1 / max(Vector(shares).length, 1) if len(steps) == 2 else 1
    for (step_shift, step_turn), share in zip(steps, shares, strict=False):
        shift += step_shift * share * within_disc
        turn += step_turn * share * within_disc
    return Matrix.LocRotScale(shift, Quaternion(turn), None)
