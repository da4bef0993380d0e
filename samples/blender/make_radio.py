"""Model the tutorial's radio. Open this in Blender's Scripting workspace, in an empty scene, and run it.

With the package `bpy`, `python make_radio.py radio.glb` also exports it.
"""

import math
import sys

import bpy

UPRIGHT, ALONG_X, FACING_FRONT = (0.0, 0.0, 0.0), (0.0, math.pi / 2, 0.0), (math.pi / 2, 0.0, 0.0)
Vector = tuple[float, float, float]


def named(name: str, **properties: object) -> bpy.types.Object:
    """Name the object that was just added, and give it custom properties."""
    made = bpy.context.object
    made.name = made.data.name = name
    for key, value in properties.items():
        made[key] = value
    return made


def box(name: str, size: Vector, at: Vector, bevel: float = 0, **properties: object) -> bpy.types.Object:
    bpy.ops.mesh.primitive_cube_add(size=1, location=at)
    bpy.context.object.scale = size
    bpy.ops.object.transform_apply(location=False, rotation=False)
    if bevel:
        bpy.context.object.modifiers.new("Bevel", "BEVEL").width = bevel
    return named(name, **properties)


def rod(name: str, radius: float, length: float, at: Vector, turn: Vector, **properties: object) -> bpy.types.Object:
    bpy.ops.mesh.primitive_cylinder_add(vertices=16, radius=radius, depth=length, location=at, rotation=turn)
    return named(name, **properties)


exports = sys.argv[-1].endswith(".glb")
if exports:
    bpy.ops.wm.read_factory_settings(use_empty=True)

radio = box("Radio", (0.44, 0.18, 0.24), (0, 0, 0.12), 0.02, jolt_motion="dynamic", jolt_mass=4.0, jolt_friction=0.6)
parts = [
    box("UCX_Radio", (0.44, 0.18, 0.24), (0, 0, 0.12), 0.02),
    box("UBX_Radio", (0.22, 0.03, 0.06), (-0.04, 0, 0.27)),
    rod("Handle", 0.012, 0.22, (-0.04, 0, 0.285), ALONG_X),
    rod("HandlePost", 0.008, 0.05, (-0.14, 0, 0.26), UPRIGHT),
    rod("HandlePost.001", 0.008, 0.05, (0.06, 0, 0.26), UPRIGHT),
    rod("Aerial", 0.003, 0.25, (-0.18, 0.05, 0.365), UPRIGHT),
    rod("Speaker", 0.08, 0.004, (-0.09, -0.091, 0.12), FACING_FRONT),
    box("Power", (0.05, 0.05, 0.02), (0.15, 0, 0.25), jolt_type="button", jolt_key="power"),
    rod("Band", 0.035, 0.03, (0.11, -0.105, 0.12), FACING_FRONT, jolt_type="knob", jolt_key="band"),
]
parts[-1]["jolt_detents"] = "0, 0.5, 1"
for part in parts:
    part.parent, part.matrix_parent_inverse = radio, radio.matrix_world.inverted()

if exports:
    bpy.ops.export_scene.gltf(filepath=sys.argv[-1], export_extras=True, export_apply=True)
