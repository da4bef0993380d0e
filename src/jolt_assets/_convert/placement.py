"""A scene in the asset's frame and in metres, and numbers as a document holds them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._base.model_formats import UpAxis
from jolt_assets._base.wording import length
from jolt_assets._check.rules.conversion import UNLIKELY_UNITS
from jolt_assets._convert.log import Log
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.scene import Y_UP, Scene, Surface

_MIRROR_X = np.array([-1.0, 1.0, 1.0])
# A micrometre hides the float32 noise of exporters, and is far below anything that Jolt resolves.
_LENGTH_DECIMALS = 6
_ROTATION_DECIMALS = 7

# A level can be wide, but a single object that is tall for its width as well is a prop in the wrong unit.
_TALLEST_PROP = 50.0
_SQUATTEST_PROP = 0.25
_WIDEST_SCENE = 5000.0
_SMALLEST_SCENE = 0.03


def place_scene(scene: Scene, metres_per_unit: float, *, mirror_x: bool, up: UpAxis | None = None) -> None:
    """Scale a scene, and mirror both the world and each object's own frame, so that none turns left-handed.

    `up` is the one that the scene was read with.
    """
    change = np.diag([*(metres_per_unit * (_MIRROR_X if mirror_x else np.ones(3))), 1.0])
    undo = np.diag(1 / change.diagonal())
    placed: dict[Surface, Surface] = {}
    for item in scene.objects:
        item.matrix = change @ item.matrix @ undo
        if item.surface is not None:
            if item.surface not in placed:
                placed[item.surface] = item.surface.transformed(change)
            item.surface = placed[item.surface]
        if item.physics is not None:
            item.physics.space = change[:3, :3] @ (np.eye(3) if up == "z" else Y_UP.T)
        item.drawn_half_size *= metres_per_unit
        if (joint := item.constraint) and joint.type == "SLIDER" and joint.limits:
            low, high = joint.limits
            item.constraint = replace(joint, limits=(low * metres_per_unit, high * metres_per_unit))
    scene.metres_per_unit = metres_per_unit


def mirrored(vector: ArrayLike, mirror_x: bool, *, axial: bool = False) -> Floats:
    """A vector from Blender in the asset's frame. An axis of rotation mirrors as (x, −y, −z)."""
    signs = (-_MIRROR_X if axial else _MIRROR_X) if mirror_x else np.ones(3)
    return np.asarray(vector, np.float64) * signs


def rounded(values: ArrayLike) -> Floats:
    return np.asarray(values, np.float64).round(_LENGTH_DECIMALS) + 0.0  # no negative zero


def pose_fields(frame: Frame) -> dict[str, Any]:
    """`position` and `rotation`, where they are not the default."""
    position, rotation = rounded(frame.position), np.round(frame.quaternion(), _ROTATION_DECIMALS) + 0.0
    return {
        **({"position": position.tolist()} if position.any() else {}),
        **({"rotation": rotation.tolist()} if rotation[:3].any() else {}),
    }


def check_size(scene: Scene, log: Log) -> None:
    """Warn if the model, render meshes included, is too large or small to be in metres."""
    if any("jolt_configuration_id" in item.properties for item in scene.objects):  # from `export`, so in metres
        return
    bounds = []
    for item in scene.objects:
        if item.surface is not None and len(item.surface.vertices):
            points = item.surface.used_points() @ item.matrix[:3, :3].T + item.matrix[:3, 3]
            bounds.append([points.min(axis=0), points.max(axis=0)])
    if not bounds:
        return
    sizes = np.ptp(bounds, axis=1)
    whole = float(np.ptp(np.reshape(bounds, (-1, 3)), axis=0).max())
    tallest = float(sizes[:, 2].max(where=sizes[:, 2] > _SQUATTEST_PROP * sizes.max(axis=1), initial=0))
    # A tower among doors and crates is a tower.
    if tallest > _TALLEST_PROP and np.median(sizes.max(axis=1)) > _TALLEST_PROP / 10:
        problem, factor = f"{length(tallest)} tall", 0.01 if tallest < 10 * _TALLEST_PROP else 0.001
    elif whole > _WIDEST_SCENE:
        problem, factor = f"{length(whole)} across", 0.01
    elif 0 < whole < _SMALLEST_SCENE:
        problem, factor = f"only {length(whole)} across", 100 if whole > _SMALLEST_SCENE / 10 else 1000
    else:
        return
    better = f"try --scale {factor * scene.metres_per_unit:g}"
    if scene.metres_per_unit == 1:
        hint = f"If its unit is not the metre, {better}. If it is, say --scale 1."
    else:  # where --scale 1 would change the size
        hint = f"If that is wrong, {better}. If it is right, say --ignore {UNLIKELY_UNITS.code}."
    log.report(UNLIKELY_UNITS, None, f"the model is {problem}, an implausible size", hint)
