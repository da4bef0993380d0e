"""What each of an asset's controls is mounted on, and where."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np

from jolt_assets import Document, models
from jolt_assets._check.records import parents_first
from jolt_assets.models._shared import IDENTITY, ORIGIN, ROOT_KEY
from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine.errors import InvalidValueError
from jolt_assets_runtime._engine.math import Floats, multiply, to_matrix

Pose: TypeAlias = tuple[Floats, Floats]
"""A position and a rotation."""

_UNMOVED: Final[Pose] = np.array(ORIGIN), np.array(IDENTITY)


class Mount(NamedTuple):
    """A control's parent: a body, another control, or else the world."""

    body: str | None
    control: str | None
    frame: Pose
    """The asset's frame, as seen from the parent at its own position and rotation."""


def mounts_of(document: Document, controls: Iterable[models.Control]) -> dict[str, Mount]:
    """Return the mounts of some of an asset's controls by key, with each parent before its riders."""
    bodies = {body.key: body for body in document.bodies}
    others = {control.key: control for control in document.controls}
    mounts = {}
    for record in controls:
        body, control = record.parent_body, record.parent_control
        if control is None and document.shapes and body in (None, ROOT_KEY):
            mounts[record.key] = Mount(ROOT_KEY, None, _UNMOVED)
        elif control is None and body is None:
            mounts[record.key] = Mount(None, None, _UNMOVED)
        elif parent := (others.get(control) if control else bodies.get(body or "")):
            mounts[record.key] = Mount(body, control, _inverse(_pose(parent)))
        else:
            noun = "control" if control else "body"
            message = f"the asset has no {noun} {control or body}"
            raise InvalidValueError(f"unknown-{noun}", message, f"control {record.key}, parent_{noun}")
    order, cycles = parents_first({key: mount.control for key, mount in mounts.items()})
    if cycles:
        raise InvalidValueError("bad-value", "it is mounted on itself", f"control {cycles[0][0]}, parent_control")
    return {key: mounts[key] for key in order}


def pose_on_parent(document: Document, record: models.Control) -> dict[str, Any]:
    """Return a control's `position` and `rotation` in its parent's frame, or nothing if that is the asset's."""
    frame = mounts_of(document, [record])[record.key].frame
    if frame is _UNMOVED:
        return {}
    position, rotation = composed(frame, _pose(record))
    return {"position": position, "rotation": rotation}


def composed(outer: Pose, inner: Pose) -> Pose:
    return outer[0] + to_matrix(outer[1]) @ inner[0], multiply(outer[1], inner[1])


def _pose(record: models.Body | models.Control) -> Pose:
    return check.vector(record.position, "position"), check.rotation(record.rotation, "rotation")


def _inverse(pose: Pose) -> Pose:
    rotation = pose[1] * (-1, -1, -1, 1)
    return -to_matrix(rotation) @ pose[0], rotation
