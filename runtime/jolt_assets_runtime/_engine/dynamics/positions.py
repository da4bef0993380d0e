"""The position passes, which ease drifted joints and deep overlaps without changing any velocity."""

from __future__ import annotations

import numpy as np

from jolt_assets._base import limits
from jolt_assets_runtime._engine.bodies.table import Bodies
from jolt_assets_runtime._engine.collision.contacts import Contacts
from jolt_assets_runtime._engine.constants import POSITION_PASSES
from jolt_assets_runtime._engine.dynamics import contact_rows
from jolt_assets_runtime._engine.dynamics.integration import displace
from jolt_assets_runtime._engine.dynamics.solver import Blocks, Masses, solve
from jolt_assets_runtime._engine.joints.rows import JointRows
from jolt_assets_runtime._engine.joints.table import JointTable
from jolt_assets_runtime._engine.math import Indices, Mask


def ease_overlaps(bodies: Bodies, contacts: Contacts, passes: int = POSITION_PASSES) -> Mask:
    """Push apart what is deeper than the slop. Returns which slots moved."""
    pushed = np.zeros_like(bodies.active)
    if not len(contacts):
        return pushed
    if not len(rows := (contacts.depths(bodies) > limits.PENETRATION_SLOP + 1e-9).nonzero()[0]):
        return pushed
    pushed[contacts.a[rows]] = pushed[contacts.b[rows]] = True
    pushed &= bodies.inverse_mass > 0
    # A push can deepen the other contacts of the bodies that it moves.
    involved = contacts.where(pushed[contacts.a] | pushed[contacts.b])
    blocks = contact_rows.position_blocks(bodies, involved, involved.located(bodies))
    return _displace_by(bodies, blocks, passes)


def ease_joints_and_overlaps(joints: JointTable, at_start: JointRows, contacts: Contacts) -> None:
    """Run the position passes, joints before contacts, and bring the joints' coordinates up to date.

    A joint's rows turn with its bodies, so each pass builds its own, for the joints that the last one disturbed.
    """
    bodies = joints.bodies
    running = at_start.poses
    at_start.note_stretch()
    rows: JointRows | None = _measured(joints, running.rows)
    for _ in range(POSITION_PASSES):
        blocks = rows.position_blocks() if rows else None
        moved = _displace_by(bodies, blocks, 1) if blocks else np.zeros_like(bodies.active)
        moved |= ease_overlaps(bodies, contacts, 1)
        due = running.rows[moved[running.ends].any(axis=1) | (joints.stretch[running.rows] != 0)]
        rows = _measured(joints, due) if len(due) else None


def _measured(joints: JointTable, due: Indices) -> JointRows:
    rows = JointRows(joints, due)
    joints.coordinate[due] = rows.poses.coordinate
    return rows


def _displace_by(bodies: Bodies, blocks: Blocks, passes: int) -> Mask:
    displacement, moved = np.zeros_like(bodies.velocity), np.zeros_like(bodies.active)
    solve(displacement, Masses(bodies.inverse_mass, bodies.inverse_inertia), [blocks], passes)
    moved[blocks.a] = moved[blocks.b] = True
    moved &= bodies.inverse_mass > 0
    displace(bodies, moved.nonzero()[0], displacement[moved])
    return moved
