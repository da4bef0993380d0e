"""Save .blend files with what only Blender can evaluate: `python make_trials.py FOLDER`, with `bpy` installed."""

import json
import math
import sys
from pathlib import Path

import bpy

FOLDER = Path(sys.argv[-1])


def cube(name, at=(0, 0, 0), size=1.0, **properties):
    bpy.ops.mesh.primitive_cube_add(size=size, location=at)
    made = bpy.context.object
    made.name = name
    for key, value in properties.items():
        made[f"jolt_{key}"] = value
    return made


def empty(name, at=(0, 0, 0), **options):
    bpy.ops.object.empty_add(location=at, **options)
    bpy.context.object.name = name
    return bpy.context.object


def move_to(item, collection):
    item.users_collection[0].objects.unlink(item)
    collection.objects.link(item)


def excluded_collection(name):
    collection = bpy.data.collections.new(name)
    bpy.context.scene.collection.children.link(collection)
    bpy.context.view_layer.layer_collection.children[name].exclude = True
    return collection


def save(name):
    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / name), copy=True)


def evaluated():
    """In centimetres. Each collider's volume is known."""
    bpy.context.scene.unit_settings.scale_length = 0.01
    for index, how in enumerate(("eye", "disabled", "excluded")):
        row = cube(f"{how}-col", (0, 200 * index, 0), 100)
        row.modifiers.new("Array", "ARRAY").relative_offset_displace = (2, 0, 0)
        if how == "eye":
            row.hide_set(True)
        elif how == "disabled":
            row.hide_viewport = True
        else:
            move_to(row, excluded_collection("Collision"))

    kit = excluded_collection("Kit")
    post, collider = cube("Post", size=100), cube("UBX_Post", (0, 0, 100), 50)
    collider.parent = post
    move_to(post, kit)
    move_to(collider, kit)
    for name, x in (("Left", -1000), ("Right", 1000)):
        spot = empty(name, (x, 0, 0))
        spot.instance_type, spot.instance_collection = "COLLECTION", kit

    stones, heap = excluded_collection("Stones"), excluded_collection("Heap")
    move_to(cube("Stone", size=100), stones)
    inner, outer = empty("Inner-convcol"), empty("Outer", (0, -1000, 0))
    inner.instance_type, inner.instance_collection = "COLLECTION", stones
    outer.instance_type, outer.instance_collection = "COLLECTION", heap
    move_to(inner, heap)

    empty("Gate-colonly", (0, -500, 0), type="CUBE", radius=25)
    bpy.ops.curve.primitive_bezier_circle_add(radius=100, location=(0, 0, 500))
    disc = bpy.context.object
    disc.name, disc.data.extrude = "Curve-convcol", 10

    scatter = cube("Scatter-col", (0, 1000, 0), 200)
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for direction in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")
    kinds = ("NodeGroupInput", "GeometryNodeMeshCube", "GeometryNodeInstanceOnPoints", "NodeGroupOutput")
    start, block, instancer, end = map(tree.nodes.new, kinds)
    block.inputs["Size"].default_value = (50, 50, 50)
    tree.links.new(start.outputs[0], instancer.inputs["Points"])
    tree.links.new(block.outputs[0], instancer.inputs["Instance"])
    tree.links.new(instancer.outputs[0], end.inputs[0])
    scatter.modifiers.new("Scatter", "NODES").node_group = tree

    script = bpy.data.texts.new("on_load.py")
    script.write(f"open({str(FOLDER / 'script ran')!r}, 'w').close()")
    script.use_module = True
    cube("Knöpfchen", (0, 0, -100), 10, type="slider", axis=[1.0, 0.0, 0.0], auto_return=True)
    bpy.ops.export_scene.fbx(filepath=str(FOLDER / "properties.fbx"), use_custom_props=True, use_selection=True)
    bpy.context.object["jolt_drive"] = {"frequency": 9}  # an FBX cannot hold a group
    save("evaluated é.blend")


def untyped_in_fbx():
    door = cube('Tür "1"', motion="dynamic", mass=200, shape="box", extras_size=[1, 2], extras_loot={"gold": 1})
    hinge = empty("Hinge")
    hinge["jolt_joint"], hinge["jolt_joint_body_a"], hinge["jolt_joint_limits"] = "hinge", door, [0.0, 90.0]
    bpy.ops.export_scene.fbx(filepath=str(FOLDER / "untyped.fbx"), use_custom_props=True)


def constraints():
    """Gravity pulls a hinge and a slider to one of their limits; Blender's own simulation says which."""

    def body(made, kind):
        bpy.ops.rigidbody.object_add(type=kind)
        return made

    bpy.ops.mesh.primitive_plane_add(location=(0, 0, -3))
    ground = body(bpy.context.object, "PASSIVE")
    moving = []
    for index, kind in enumerate(("HINGE", "SLIDER", "POINT", "FIXED", "GENERIC")):
        moving.append(body(cube(kind.title(), (1, 0, index), 0.2), "ACTIVE"))
        empty(f"{kind.title()} joint", (0, 0, index), rotation=(0, 0, math.pi / 2))
        bpy.ops.rigidbody.constraint_add(type=kind)
        joint = bpy.context.object.rigid_body_constraint
        joint.object1, joint.object2 = ground, moving[-1]
        joint.use_limit_ang_z, joint.limit_ang_z_lower, joint.limit_ang_z_upper = True, -0.4, 0.9
        joint.use_limit_lin_x, joint.limit_lin_x_lower, joint.limit_lin_x_upper = True, -0.2, 0.6
    bpy.context.scene.gravity = (0, 9.81, 0)
    for frame in range(1, 60):
        bpy.context.scene.frame_set(frame)
    (FOLDER / "rest.json").write_text(json.dumps({made.name: made.matrix_world.translation[:] for made in moving}))
    save("constraints.blend")


def booleans():
    """A wall with a hole for each way to put a cutter out of sight, and a post that is seen, and cuts it too."""
    wall = cube("Wall", size=20)
    cutters = {name: cube(name, (2 * index, 0, 10)) for index, name in enumerate(("Eye", "Wire", "Unrendered", "Post"))}
    for name, cutter in cutters.items():
        wall.modifiers.new(name, "BOOLEAN").object = cutter
    cutters["Eye"].hide_set(True)
    cutters["Wire"].display_type = "WIRE"
    cutters["Unrendered"].hide_render = True
    modifier = wall.modifiers.new("Collection", "BOOLEAN")
    modifier.operand_type, modifier.collection = "COLLECTION", excluded_collection("Cutters")
    move_to(cube("Excluded", (-2, 0, 10)), modifier.collection)
    save("booleans.blend")


for build in (evaluated, booleans, untyped_in_fbx, constraints):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    build()
