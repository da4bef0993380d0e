"""An index of what may be in a control's way."""

from __future__ import annotations

import numpy as np

from jolt_assets import models
from jolt_assets.models._shared import DEFAULT_LAYER, ROOT_KEY
from jolt_assets_runtime._verify.asset import Asset, held_still
from jolt_assets_runtime._verify.engine import BoxTree, Floats, make_boxes
from jolt_assets_runtime._verify.rigs import Rig
from jolt_assets_runtime._verify.trials.controls.hatches import is_hatch, leaves_of, wide_open
from jolt_assets_runtime._verify.trials.controls.pairs import Sweep
from jolt_assets_runtime._verify.trials.controls.sweeping import OVERLAP


class Surroundings:
    """An asset's solid bodies as they are authored, and its controls at rest."""

    def __init__(self, asset: Asset) -> None:
        self.asset = asset
        layer = DEFAULT_LAYER  # every control is on it
        self._bodies = [
            held_still(body) for body in asset.bodies if not body.sensor and asset.layers_meet(layer, body.layer)
        ]
        rigs = asset.rigs() if asset.layers_meet(layer, layer) else ()
        self._sweeps = [(index, Sweep(rig)) for index, rig in rigs]
        bounds = [asset.bounds(body) for body in self._bodies] + [sweep.rig.swept_bounds for _, sweep in self._sweeps]
        corners = np.array(bounds).reshape(-1, 2, 3)
        self._tree = BoxTree(make_boxes(corners[:, 0], corners[:, 1]))
        self.leaves = leaves_of(asset)

    def within(self, low: Floats, high: Floats) -> tuple[list[models.Body], dict[int, Sweep]]:
        """Return the bodies that may reach into a box, and the controls that may by their indices."""
        close = sorted(self._tree.overlapping(make_boxes(low, high).reshape(-1, 6))[1].tolist())
        count = len(self._bodies)
        bodies = [self._bodies[number] for number in close if number < count]
        return bodies, dict(self._sweeps[number - count] for number in close if number >= count)

    def near(self, rig: Rig) -> tuple[list[models.Body], dict[int, Sweep]]:
        """Return the bodies that a control or its riders may hit, and the unrelated controls by their indices."""
        bodies, others = self.within(*rig.swept_bounds)
        if not rig.riders and not rig.carriers:
            bodies = [body for body in bodies if body.key != rig.base]
        family = {record.key for record in (rig.record, *rig.riders, *rig.carriers)}
        return bodies, {index: other for index, other in others.items() if other.rig.record.key not in family}

    def hatches_over(self, rig: Rig, bodies: list[models.Body]) -> dict[str, models.Body]:
        """Return those of some bodies that are hatches over a control, wide open, by key."""
        leaves = (self.leaves[body.key] for body in bodies if body.key in self.leaves)
        return {leaf.body.key: wide_open(leaf, rig) for leaf in leaves if is_hatch(leaf, rig)}

    def leaf_at(self, rig: Rig, bodies: list[models.Body]) -> models.Body | None:
        """Return the door or drawer among some bodies on which a control stands without naming it, if there is one."""
        if rig.carriers or rig.base != ROOT_KEY:
            return None
        leaves = self.asset.scenery_of(body for body in bodies if body.key in self.leaves)
        return next(iter(leaves.bodies_near(rig.mount.position - OVERLAP, rig.mount.position + OVERLAP)), None)
