"""The constants of Jolt's step, at their defaults. Those that the rules share are in `jolt_assets._base.limits`."""

import math
from typing import Final

# Shapes
CONVEX_RADIUS: Final = 0.05  # m, the rounding of a box's, cylinder's or hull's edges
MAX_ROUNDING_ERROR: Final = 0.05  # m, the most that the rounding may take off a hull's corner
MAX_FACE_CORNERS: Final = 32
ACTIVE_EDGE_COSINE: Final = math.cos(math.radians(5))
FOLDED_EDGE_COSINE: Final = math.cos(math.radians(179))

# Contacts
SPECULATIVE_DISTANCE: Final = 0.02  # m, the gap across which shapes already have a contact
MANIFOLD_TOLERANCE: Final = 1e-3  # m, how much wider the gap may be at a manifold's other points
MANIFOLD_POINTS: Final = 4
MAX_MANIFOLDS_PER_PAIR: Final = 32
SAME_MANIFOLD_COSINE: Final = math.cos(math.radians(5))
SAME_POINT_DISTANCE: Final = 0.01  # m, within which a contact point inherits an impulse
CACHE_DISTANCE: Final = 1e-3  # m; with the angle, the relative motion within which contacts are reused
CACHE_ANGLE: Final = math.radians(2)

# Solver
VELOCITY_PASSES: Final = 10
POSITION_PASSES: Final = 2
BAUMGARTE: Final = 0.2  # the share of an overlap that one position pass removes
MAX_CORRECTED_DEPTH: Final = 0.2  # m
MIN_BOUNCE_SPEED: Final = 1.0  # m/s

# Sweeps, in inner radii
SWEEP_THRESHOLD: Final = 0.75
SWEEP_OVERLAP: Final = 0.25

# Sleep
SLEEP_TIME: Final = 0.5  # s
SLEEP_RADIUS: Final = 0.03 * SLEEP_TIME  # m
