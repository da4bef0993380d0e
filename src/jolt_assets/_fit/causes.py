"""Telling when a misfit comes from how the model was read, or from the wrong model, and not from the shapes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from jolt_assets._base.wording import length
from jolt_assets._fit.result import point
from jolt_assets._fit.source_model import SourceModel
from jolt_assets._geometry.fit.collider import Collider
from jolt_assets._geometry.fit.surface import Surface, area_vectors, lengths
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.scene import Y_UP

_PROBES = 400
_SAMPLES = 20_000
# A change must cut the mismatch to this share, and a further change must do so again.
_MUCH_BETTER = 0.4
# Mismatches, as shares of the diagonal.
_IN_PLACE = 0.025
_ROUGH_FIT = 0.12
_UNRELATED = 0.3
_ON_THE_MODEL = 0.03
_OTHER_SIZE = 1.25
_UNITS = (0.001, 0.01, 0.0254, 0.1, 0.3048, 1, 10, 100, 1000)
_NEAR_UNIT = 0.15


class Cause(NamedTuple):
    """One explanation for all of a misfit."""

    name: str
    statement: str
    hint: str


class _Change(NamedTuple):
    """Another way to read a model: `matrix` takes its points there."""

    name: str
    difference: str
    flag: str
    matrix: Floats


def likely_cause(
    corners: Floats, origins: list[Floats], collider: Collider, model: SourceModel, *, is_related: bool
) -> Cause | None:
    """Return what explains a collider's misfit as a whole, or None if its shapes are to blame.

    `corners` are the visible triangles in the model's world. `origins` are the points that may be the asset's origin,
    the chosen one first. `is_related` says whether ids or names tie the asset to this model.
    """
    comparison = _Comparison(corners, collider)
    present = comparison.mismatch(np.eye(3), origins[0])
    if present < _IN_PLACE:
        return None
    bar = min(_MUCH_BETTER * present, _ROUGH_FIT)
    best = None
    # An origin that explains the misfit by itself would make any change look right on a symmetric model.
    origins = [origins[0], *(origin for origin in origins[1:] if comparison.mismatch(np.eye(3), origin) >= bar)]
    for changes in _combinations(model, comparison.size_ratio):
        matrix = np.linalg.multi_dot([np.eye(3), *(change.matrix for change in changes)])
        if (mismatch := min(comparison.mismatch(matrix, origin) for origin in origins)) < bar:
            best = changes
            bar = _MUCH_BETTER * mismatch
    # A shift explains whatever a mirror does to a symmetric model, so an option goes first.
    shift = comparison.shift(origins[0])
    if not best and comparison.mismatch(np.eye(3), origins[0] - shift) < bar:
        statement = f"the whole collider is {length(float(lengths(shift)))} off the model"
        hint = f"Move the collider by {point(model.in_blender(-shift))} in Blender, or convert the model again."
        return Cause("shift", statement, hint)
    if best:
        flags = " ".join(change.flag for change in best)
        statement = f"the collider would match the model if that were {' and '.join(one.difference for one in best)}"
        hint = f"If the asset was made with {flags}, give that here too. If not, convert the model again."
        return Cause("+".join(change.name for change in best), statement, hint)
    if present > _UNRELATED and not is_related and not comparison.is_on_model(origins[0]):
        statement = "the asset has neither this model's shape nor its names, so it may be for another model"
        return Cause("model", statement, "Check that this is the model that the asset was made for.")
    return None


class _Comparison:
    """A quick, rough comparison of a collider with a model that is placed in different ways."""

    def __init__(self, corners: Floats, collider: Collider) -> None:
        self._collider = collider
        self._bounds = bounds_of(collider.corners)
        self._diagonal = float(lengths(self._bounds[1] - self._bounds[0]))
        self._skin = _sampled(collider.corners)
        self._model_bounds = bounds_of(corners)
        self.size_ratio = self._diagonal / float(lengths(self._model_bounds[1] - self._model_bounds[0]))
        self._model = _sampled(corners)
        self._probes = _probes(self._model)

    def is_on_model(self, origin: Floats) -> bool:
        """Return whether most of the collider lies on the model, as it does if it covers only a part of that."""
        return bool(np.median(self._model.distance(_probes(self._skin) + origin)) < _ON_THE_MODEL * self._diagonal)

    def shift(self, origin: Floats) -> Floats:
        """Return how far the collider's middle is from the model's."""
        shift: Floats = (self._bounds - self._model_bounds + origin).mean(axis=0)
        return shift

    def mismatch(self, matrix: Floats, origin: Floats) -> float:
        """Return how far the bounds differ, or the model sticks out, as a share of the collider's diagonal."""
        bounds = np.sort((self._model_bounds - origin) @ matrix.T, axis=0)
        probes = (self._probes - origin) @ matrix.T
        outside = self._skin.distance(probes[~self._collider.solids_hold(probes)])
        return float(max(np.abs(bounds - self._bounds).max(), outside.max(initial=0)) / self._diagonal)


def bounds_of(points: Floats) -> Floats:
    """Return the low and the high corner of points, or of triangles."""
    return np.array([points.reshape(-1, 3).min(axis=0), points.reshape(-1, 3).max(axis=0)])


def _probes(surface: Surface) -> Floats:
    return surface.points[:: len(surface.points) // _PROBES + 1]


def _sampled(corners: Floats) -> Surface:
    diagonal = float(lengths(np.ptp(bounds_of(corners), axis=0)))
    spacing = max(float(np.sqrt(lengths(area_vectors(corners)).sum() / _SAMPLES)), diagonal / 100)
    return Surface(corners, spacing, spacing / 3)


def _combinations(model: SourceModel, size_ratio: float) -> Iterator[list[_Change]]:
    """Yield each set of other options that the model might have been converted with, the smallest first."""
    flag = "--no-mirror-x" if model.mirror_x else "--mirror-x"
    changes = [_Change("mirror", "mirrored in X", flag, np.diag([-1.0, 1, 1]))]
    if model.up is not None:
        other, turn = ("z", Y_UP) if model.up == "y" else ("y", Y_UP.T)
        changes.append(_Change("up", f"read with {other.upper()} up", f"--up {other}", turn))
    if not 1 / _OTHER_SIZE < size_ratio < _OTHER_SIZE:
        measured = size_ratio * model.scale
        scale = next((unit for unit in _UNITS if abs(measured / unit - 1) < _NEAR_UNIT), float(f"{measured:.2g}"))
        factor = scale / model.scale
        changes.append(_Change("scale", f"{factor:.4g} times its size", f"--scale {scale:g}", factor * np.eye(3)))
    for choice in sorted(product((False, True), repeat=len(changes)), key=sum)[1:]:
        yield [change for change, is_chosen in zip(changes, choice, strict=True) if is_chosen]
