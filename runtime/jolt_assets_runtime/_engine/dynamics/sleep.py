"""Jolt's sleep rule, which goes by distance and not by speed."""

from __future__ import annotations

import numpy as np

from jolt_assets._geometry.toolkit import label_components
from jolt_assets_runtime._engine.bodies.table import DYNAMIC, Bodies
from jolt_assets_runtime._engine.constants import SLEEP_RADIUS, SLEEP_TIME
from jolt_assets_runtime._engine.math import TINY, Indices, length


def sleep_still_islands(bodies: Bodies, awake: Indices, links: tuple[Indices, Indices], seconds: float) -> None:
    """Put to sleep each island whose bodies have all been still for long enough.

    `links` are pairs of slots, and join an island only if both are dynamic.
    """
    tested = awake[bodies.allow_sleeping[awake] & ~bodies.sensor[awake]]
    if not len(tested):
        return
    _run_timers(bodies, tested, seconds)
    ready = tested[bodies.sleep_timer[tested] >= SLEEP_TIME - 1e-9]
    if 0 < len(ready) < len(awake):
        a, b = links
        joined = np.minimum(bodies.motion[a], bodies.motion[b]) == DYNAMIC
        # scipy's connected_components would add 13% to a step of five bodies, and its import to `verify`.
        island = label_components(len(bodies.active), a[joined], b[joined])
        restless = bodies.active.copy()
        restless[ready] = False
        kept_awake = np.zeros_like(restless)
        kept_awake[island[restless]] = True
        ready = ready[~kept_awake[island[ready]]]
    if len(ready):
        bodies.put_to_sleep(ready)


def _run_timers(bodies: Bodies, slots: Indices, seconds: float) -> None:
    """Grow a sphere around the path of each probe. One that grows too large restarts its body's test."""
    probes = bodies.probe_positions(slots)
    centers = bodies.sleep_centers.take(slots, axis=0)
    radii = bodies.sleep_radii.take(slots, axis=0)
    offsets = probes - centers
    distances = length(offsets)
    growth = np.maximum(distances - radii, 0) / 2
    centers += offsets * (growth / (distances + TINY))[:, :, None]
    radii += growth
    still = radii.max(axis=1) <= SLEEP_RADIUS
    bodies.sleep_centers[slots] = np.where(still[:, None, None], centers, probes)
    bodies.sleep_radii[slots] = np.where(still[:, None], radii, 0)
    bodies.sleep_timer[slots] = np.where(still, bodies.sleep_timer[slots] + seconds, 0)
