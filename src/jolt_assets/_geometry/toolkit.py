"""What the runtime takes from this layer."""

from jolt_assets._geometry import mass
from jolt_assets._geometry.clusters import coincident_leaders, label_components
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.heightfield import stored_heights
from jolt_assets._geometry.hull import Hull, engine_hull, exact_hull, find_seed
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._geometry.mesh_sanitize import collapsed_triangles, sanitize
from jolt_assets._geometry.mesh_topology import Edges, find_edges, measure_triangles
from jolt_assets._geometry.rotations import (
    SKEW_COMPONENT,
    SKEW_SIGN,
    from_euler,
    from_matrix,
    multiply,
    swing,
    to_euler,
    to_matrix,
    turn_between,
    turn_onto,
    turned_by,
)
from jolt_assets._geometry.tessellation import lathe, two_balls, two_discs
from jolt_assets._geometry.vectors import TINY, Floats, Indices, Mask, cross, length, unit
