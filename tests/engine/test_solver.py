"""The solver takes kinds of constraint other than contacts."""

import math

import numpy as np
import pytest

from jolt_assets_runtime._engine.dynamics.solver import Blocks, Masses, solve
from tests.engine.helpers import G, H, close_to


def _relax_spring(wanted, block):
    (softness, limit), old = block.parameters, block.impulse[0]
    total = (old + wanted[0]) / (1 + softness * block.mass[0])
    block.impulse[0] = block.larger(block.smaller(total, limit), -limit)
    return [block.impulse[0] - old]


@pytest.mark.parametrize("count", [1, 40], ids=["as floats", "as arrays"])
def test_a_sprung_button_returns_as_measured_on_jolt(count):
    """0.15 kg on a 12 N, 12 Hz, critically damped spring to the world, released from 20 mm down."""
    mass, omega = 0.15, 2 * math.pi * 12
    stiffness, damping = mass * omega**2, 2 * mass * omega
    masses = Masses(np.array([0] + [1 / mass] * count), np.zeros((count + 1, 3, 3)))
    jacobian = np.zeros((1, 12, count))
    jacobian[0, 2], jacobian[0, 8] = -1, 1
    parameters = np.tile([[1 / (H * (damping + H * stiffness))], [12 * H]], count)
    velocity, height, impulse = np.zeros((count + 1, 6)), np.full(count, -0.02), np.zeros((1, count))
    for measured in (14.33, 9.31, 5.97, 4.00):
        velocity[1:, 2] = (velocity[1:, 2] - G * H) * (1 - 0.05 * H)
        target = -height[None] * stiffness / (damping + H * stiffness)
        ends = np.zeros(count, np.intp), np.arange(1, count + 1)
        solve(velocity, masses, [Blocks(*ends, jacobian, target, impulse, parameters, _relax_spring)], passes=10)
        height += velocity[1:, 2] * H
        assert -1000 * height == close_to([measured] * count, 0.011)
