"""Impact sensors: Jolt's estimate of each new contact's impulse, kept for the bodies that ask."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from jolt_assets_runtime._engine.bodies.table import Bodies
from jolt_assets_runtime._engine.collision.contacts import ContactPoints, Contacts
from jolt_assets_runtime._engine.constants import VELOCITY_PASSES
from jolt_assets_runtime._engine.dynamics import contact_rows
from jolt_assets_runtime._engine.dynamics.solver import Masses, solve
from jolt_assets_runtime._engine.math import Floats


@dataclass(frozen=True)
class Blow:
    impulse: float
    normal_speed: float
    position: Floats
    normal: Floats
    """The normal from the sensing body to the other."""
    other_handle: int
    other_part: int


class ImpactSensors:
    def __init__(self, bodies: Bodies) -> None:
        self._bodies = bodies
        self._this_step: dict[int, Blow] = {}
        self.latest: dict[int, tuple[int, Blow]] = {}
        """Each slot's count of steps with an impact, and the strongest impact of the last one."""

    def measure(self, contacts: Contacts, points: ContactPoints) -> None:
        """Record the impacts of the new contacts among solid ones. Call it before they are solved."""
        bodies = self._bodies
        wanted = contacts.is_new & (bodies.senses_impacts[contacts.a] | bodies.senses_impacts[contacts.b])
        if not np.count_nonzero(wanted):
            return
        contacts, points = contacts.where(wanted), points.where(wanted)
        impulses, speeds = _estimate(bodies, contacts, points)
        for row, center in enumerate(points.center):
            for slot, other, sign in ((contacts.a[row], contacts.b[row], 1), (contacts.b[row], contacts.a[row], -1)):
                strongest = self._this_step[slot].impulse if slot in self._this_step else 0.0
                if bodies.senses_impacts[slot] and strongest < impulses[row] >= bodies.least_impact[slot]:
                    normal = sign * points.normal[row]
                    hit = int(bodies.handle[other]), int(contacts.parts[row, int(sign > 0)])
                    self._this_step[int(slot)] = Blow(float(impulses[row]), float(speeds[row]), center, normal, *hit)

    def finish_step(self) -> None:
        for slot, blow in self._this_step.items():
            self.latest[slot] = (self.latest[slot][0] + 1 if slot in self.latest else 1), blow
        self._this_step.clear()


def _estimate(bodies: Bodies, contacts: Contacts, points: ContactPoints) -> tuple[Floats, Floats]:
    """Each manifold's summed normal impulse and approach speed, solved alone on copies of its two bodies."""
    blocks = contact_rows.velocity_blocks(bodies, contacts, points)
    contact_rows.set_targets(blocks, bodies)
    copied = np.column_stack([contacts.a, contacts.b]).ravel()
    velocity = bodies.velocity[copied]
    approach = -np.einsum("rkn,nk->rn", blocks.jacobian[contact_rows.FIRST_POINT :], velocity.reshape(-1, 12))
    blocks.a, blocks.b = np.arange(len(copied)).reshape(-1, 2).T
    solve(velocity, Masses(bodies.inverse_mass[copied], bodies.inverse_inertia[copied]), [blocks], VELOCITY_PASSES)
    return blocks.impulse[contact_rows.FIRST_POINT :].sum(axis=0), approach.max(axis=0)
