"""Model the tutorial's stool. Open this in Blender's Scripting workspace, in an empty scene, and run it.

With the package `bpy`, `python make_stool.py stool.glb` also exports it.
"""

import itertools
import sys

import bpy

exports = sys.argv[-1].endswith(".glb")
if exports:
    bpy.ops.wm.read_factory_settings(use_empty=True)

bpy.ops.mesh.primitive_cylinder_add(vertices=32, radius=0.2, depth=0.04, location=(0, 0, 0.44))
bpy.context.object.name = "Seat"
bpy.context.object.modifiers.new("Bevel", "BEVEL").width = 0.005
for x, y in itertools.product((-0.11, 0.11), repeat=2):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(x, y, 0.215))
    bpy.context.object.name = "Leg"
    bpy.context.object.scale = (0.04, 0.04, 0.43)

if exports:
    bpy.ops.export_scene.gltf(filepath=sys.argv[-1], export_apply=True)
