"""Poses and lengths as a document holds them, and the check of a model's units."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._base.rule import PROJECT, WARNING, Rules
from jolt_assets._base.wording import length
from jolt_assets._convert.log import Log
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.scene import Scene

# A micrometre hides the float32 noise of exporters, and is far below anything that Jolt resolves.
_LENGTH_DECIMALS = 6
_ROTATION_DECIMALS = 7

# A level can be wide, but a single object that is tall for its width as well is a prop in the wrong unit.
_TALLEST_PROP = 50.0
_SQUATTEST_PROP = 0.25
_WIDEST_SCENE = 5000.0
_SMALLEST_SCENE = 0.03

RULES = Rules("Converting")
UNLIKELY_UNITS = RULES.define(
    "unlikely-units",
    WARNING,
    PROJECT,
    summary="A model's size suggests that its unit is not the metre.",
    explanation="Blender's glTF, OBJ, STL and PLY exporters ignore the scene's unit scale, so a door modelled in "
    "centimetres arrives 200 m tall.",
    hint="Give the size of a unit in metres with --scale. If the size is right, say so with --scale 1.",
)


def rounded(values: ArrayLike) -> Floats:
    return np.asarray(values, np.float64).round(_LENGTH_DECIMALS) + 0.0  # no negative zero


def pose_fields(frame: Frame) -> dict[str, Any]:
    """Return `position` and `rotation`, where they are not the default."""
    position = rounded(frame.position)
    rotation = np.round(frame.quaternion(), _ROTATION_DECIMALS) + 0.0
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
        problem = f"{length(tallest)} tall"
        factor = 0.01 if tallest < 10 * _TALLEST_PROP else 0.001
    elif whole > _WIDEST_SCENE:
        problem = f"{length(whole)} across"
        factor = 0.01
    elif 0 < whole < _SMALLEST_SCENE:
        problem = f"only {length(whole)} across"
        factor = 100 if whole > _SMALLEST_SCENE / 10 else 1000
    else:
        return
    better = f"try --scale {factor * scene.metres_per_unit:g}"
    if scene.metres_per_unit == 1:
        hint = f"If its unit is not the metre, {better}. If it is, say --scale 1."
    else:  # where --scale 1 would change the size
        hint = f"If that is wrong, {better}. If it is right, say --ignore {UNLIKELY_UNITS.code}."
    log.report(UNLIKELY_UNITS, None, f"the model is {problem}, an implausible size", hint)
