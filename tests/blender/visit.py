"""Import each GLB of a folder into an empty Blender scene, as an artist would. Run with a Python that has bpy.

Beside NAME.glb it writes NAME.points.json, with each mesh object's vertices in the world; and NAME.again.glb and
NAME.blend, which are Blender's own export with custom properties on, and the scene.
"""

import json
import sys
from pathlib import Path

import bpy

for path in sorted(Path(sys.argv[-1]).glob("*.glb")):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    bpy.context.view_layer.update()
    meshes = [item for item in bpy.context.scene.objects if item.type == "MESH"]
    points = {item.name: [list(item.matrix_world @ vertex.co) for vertex in item.data.vertices] for item in meshes}
    path.with_suffix(".points.json").write_text(json.dumps(points), encoding="utf-8")
    bpy.ops.export_scene.gltf(filepath=str(path.with_suffix(".again.glb")), export_extras=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path.with_suffix(".blend")))
