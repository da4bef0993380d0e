"""Every limit and threshold, shared by the models, the rules and the docs."""

import math
from typing import Final

MEBIBYTE: Final = 1024 * 1024

# Stated by the upstream loader.
MAX_VERSION: Final = 3
MAX_SHAPES_PER_BODY: Final = 64
MAX_CONVEX_POINTS: Final = 4096
MAX_HULL_VERTICES: Final = 256
MAX_MESH_VERTICES: Final = 65536
MAX_MESH_TRIANGLES: Final = 131072
MIN_SAMPLE_COUNT: Final = 4
MAX_SAMPLE_COUNT: Final = 512
MAX_BUFFER_BYTES: Final = 8 * MEBIBYTE
MAX_CACHE_KEY_LENGTH: Final = 255
MAX_KEY_LENGTH: Final = 64
MAX_LAYERS: Final = 32
MAX_DETENTS: Final = 256
MAX_PERIODIC_DETENTS: Final = 3600
MAX_RELEASE_ANGLE: Final = 45.0

# Float32, in which Jolt holds every number.
FLOAT32_MAX: Final = 3.4028234663852886e38
FLOAT32_OVERFLOW: Final = 2.0**128 - 2.0**103  # the least number that rounds to infinity
FLOAT32_UNDERFLOW: Final = 2.0**-150  # the greatest number that rounds to zero

# Jolt's constants and defaults.
DENSITY: Final = 1000.0  # kg/m³
PLANE_HALF_EXTENT: Final = 1000.0  # m, beyond which a plane does not collide
PENETRATION_SLOP: Final = 0.02  # m
MAX_LINEAR_SPEED: Final = 500.0  # m/s
MAX_ANGULAR_SPEED: Final = 15 * math.pi  # rad/s
MIN_INERTIA: Final = 1e-6  # kg·m², length of the vector of principal moments
HULL_TOLERANCE: Final = 1e-3  # m
MIN_CROSS_PRODUCT_SQUARED: Final = 1e-12  # m⁴, for a mesh's triangles and a hull's first one
MESH_GRID_BITS: Final = 21
WELD_DISTANCE: Final = 1e-4  # m
HEIGHT_BLOCK_SIZE: Final = 2
HEIGHT_SAMPLE_BITS: Final = 8

# Our own.
MAX_DOCUMENT_BYTES: Final = 64 * MEBIBYTE
MAX_NESTING: Final = 64
# Our writer gives each array or object a line of 8 bytes or more, so no document that it wrote has more.
MAX_JSON_CONTAINERS: Final = MAX_DOCUMENT_BYTES // 8
MAX_TEXT_FAULTS: Final = 200_000  # of each kind, such as comments, that are reported for one file
MAX_CONFIG_BYTES: Final = MEBIBYTE
MIN_SWITCH_POSITIONS: Final = 2
MAX_SWITCH_POSITIONS: Final = 16
DEFAULT_MAX_BODIES: Final = 10000
QUATERNION_TOLERANCE: Final = 1e-3
# How far a quaternion's length can be off when its components are cut to two decimals, or rounded to one.
QUATERNION_ROUNDING: Final = 0.02
QUATERNION_COARSE_ROUNDING: Final = 0.1
# Lets a point on the rim of a joystick's disc be written with three decimals.
UNIT_DISC_TOLERANCE: Final = 1e-3
# A hull is reported when Jolt's tolerance takes this share of its volume.
HULL_VOLUME_LOSS: Final = 0.05
# A stored height may be off by the penetration slop, or by this share of a cell if that is more.
HEIGHT_ERROR_PER_CELL: Final = 0.01
# Losing a skin as thick as the tolerance costs a hull at most area * tolerance / volume of its volume, and
# measured on Jolt about half of that. Below this ratio a hull is left alone, without being rebuilt.
SAFE_HULL_SKIN: Final = 0.09
# Past these ratios of area * noise floor / volume, rounding makes Jolt's builder fail or lose volume at random: on
# one slab in a hundred just past the first, and on a third of all hulls past the second.
NOISY_SLAB_SKIN: Final = 0.02
NOISY_HULL_SKIN: Final = 0.2
MAX_HULL_WIDTH: Final = 2e9  # m; the builder squares areas, which overflow a float32 a little beyond

# Scenarios.
MAX_SCENARIO_SECONDS: Final = 600
MAX_SCENARIO_STEPS: Final = 36_000
MAX_SCENARIO_ENTRIES: Final = 1000  # of actions, and of expectations
MAX_SCENARIO_DROPS: Final = 100
MAX_SCENARIO_TURNS: Final = 200_000  # a turn is one action or expectation in one step

# What `convert` reads. Instances count each time that they are placed.
MAX_MESH_FILE_BYTES: Final = 1024 * MEBIBYTE
MAX_SCENE_TRIANGLES: Final = 10_000_000
MAX_SCENE_VERTICES: Final = 3 * MAX_SCENE_TRIANGLES
MAX_SCENE_OBJECTS: Final = 200_000
MAX_SCENE_PROPERTIES: Final = 10_000_000
MAX_SCENE_DEPTH: Final = 256
MAX_FACE_CORNERS: Final = 10_000
MAX_PLY_HEADER_ENTRIES: Final = 1024  # elements and properties
MAX_GLTF_JSON_OBJECTS: Final = 20 * MAX_SCENE_OBJECTS
MAX_GLTF_JSON_VALUES: Final = 8 * MAX_GLTF_JSON_OBJECTS
MAX_GLTF_NAME_LENGTH: Final = 4096  # each instance has a copy
MAX_GLTF_MORPH_WEIGHTS: Final = 4096  # of one mesh or node
MAX_GLTF_JOINTS: Final = 4_000_000  # a skin's count for each object that has it
MAX_GLTF_PRIMITIVES: Final = 1_000_000  # a morph target counts as one
MAX_GLTF_ELEMENTS: Final = 2 * MAX_SCENE_VERTICES  # of all the accessors that are read
# An accessor with no buffer view stands for zeros, so a few bytes of JSON could claim gigabytes.
MAX_GLTF_IMPLIED_ELEMENTS: Final = 4_000_000
MAX_GLTF_IMPLIED_CORNERS: Final = 100_000  # those of positions and indices, from which a mesh is built
MAX_COORDINATE: Final = 1e9
BLENDER_TIMEOUT: Final = 900  # s
