"""Writes mechanisms.blend, where Blender's simulation takes its bodies, and a model with pointers. Needs bpy."""

import json
import sys
from pathlib import Path

import bpy

FOLDER = Path(sys.argv[-1])
AXES = ("lin_x", "lin_y", "lin_z", "ang_x", "ang_y", "ang_z")
FRAMES = 12


def cube(name, at):
    bpy.ops.mesh.primitive_cube_add(size=1, location=at)
    bpy.context.object.name = name
    return bpy.context.object


def body(name, at, kind="ACTIVE", collections=(1,)):
    made = cube(name, at)
    bpy.ops.rigidbody.object_add(type=kind)
    rigid = made.rigid_body
    rigid.collision_shape, rigid.mass, rigid.linear_damping, rigid.angular_damping = "BOX", 6, 0, 0
    rigid.collision_collections = [number in collections for number in range(1, 21)]
    return made


def empty(name, at, turn=(0, 0, 0)):
    bpy.ops.object.empty_add(location=at, rotation=turn)
    bpy.context.object.name = name
    return bpy.context.object


def constraint(kind, ends, at, turn, settings):
    made = empty(kind, at, turn)
    bpy.ops.rigidbody.constraint_add(type=kind)
    for name, value in {"object1": ends[0], "object2": ends[1], **settings}.items():
        setattr(made.rigid_body_constraint, name, value)


def limited(axis, low, high):
    return {f"use_limit_{axis}": True, f"limit_{axis}_lower": low, f"limit_{axis}_upper": high}


def locked(*but):
    return {name: value for axis in AXES if axis not in but for name, value in limited(axis, 0, 0).items()}


def spring(axis, stiffness, damping):
    return {f"use_spring_{axis}": True, f"spring_stiffness_{axis}": stiffness, f"spring_damping_{axis}": damping}


def motor(kind, speed, most):
    return {f"use_motor_{kind}": True, f"motor_{kind}_target_velocity": speed, f"motor_{kind}_max_impulse": most}


ASKEW, FLAT = (0.3, -0.5, 0.8), (0, 0, 0)
ON_X, UP, BACK = (0, 1.5708, 0), (0, -1.5708, 0), (0, 0, 3.1416)
# For each body: its constraints to a post, with how each is turned and whether the post is its second object.
RIGS = {
    "fan": [("HINGE", ON_X, {}, False), ("MOTOR", FLAT, motor("ang", 2, 900), False)],
    "weak_fan": [("HINGE", ON_X, {}, True), ("MOTOR", BACK, motor("ang", 90, 20), False)],
    "lift": [("SLIDER", UP, {}, False), ("MOTOR", UP, motor("lin", 1, 900), False)],
    "weak_lift": [("GENERIC", FLAT, locked("lin_z"), False), ("MOTOR", UP, motor("lin", 90, 80), True)],
    "weight": [("GENERIC_SPRING", ASKEW, locked("lin_z") | spring("z", 60, 12), False)],
    "flap": [("GENERIC_SPRING", ASKEW, locked("ang_y") | spring("ang_y", 40, 4), True)],
    "bob": [("GENERIC_SPRING", FLAT, spring("x", 60, 6) | spring("y", 60, 6) | spring("z", 60, 6), False)],
    "drawer": [("GENERIC", ASKEW, locked("lin_x") | limited("lin_x", -0.3, 0.1), False)],
    "hatch": [("GENERIC", ASKEW, locked("ang_y") | limited("ang_y", -0.3, 0.1), False)],
    "shaft": [("PISTON", ASKEW, limited("lin_x", 0, 0) | limited("ang_x", -0.3, 0.1), False)],
    "shelf": [("GENERIC", ASKEW, locked("lin_y") | limited("lin_y", 0.2, 0.2), False)],
}

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
post = body("post", (0, -9, 0), "PASSIVE")
bodies = []
for index, (name, constraints) in enumerate(RIGS.items()):
    bodies.append(moving := body(name, (1, 4 * index, 0)))
    pivot = (1, 4 * index - 0.3, 0) if name in ("flap", "hatch", "shaft") else moving.location
    pivot = (1.6, *pivot[1:]) if name in ("flap", "hatch") else pivot
    for kind, turn, settings, is_swapped in constraints:
        constraint(kind, (moving, post) if is_swapped else (post, moving), pivot, turn, settings)
for index, (name, floor, own) in enumerate([("ghost", [1], [2]), ("guest", [1, 3], [3]), ("nobody", [2], [])]):
    body(f"{name} floor", (9, 4 * index, -1), "PASSIVE", floor)
    bodies.append(body(name, (9, 4 * index, 0), collections=own))
bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / "mechanisms.blend"))
for frame in range(1, FRAMES + 2):
    scene.frame_set(frame)
poses = {one.name: [list(row) for row in one.matrix_world] for one in bodies}
(FOLDER / "poses.json").write_text(json.dumps({"seconds": FRAMES / scene.render.fps, "poses": poses}))

bpy.ops.wm.read_factory_settings(use_empty=True)
kit = bpy.data.collections.new("Kit")
door, hinge = cube("Old name", (1, 0, 0)), empty("Hinge", (0, 0, 0))
door["jolt_motion"], door["jolt_shape"], door["jolt_extras_Surface"] = "dynamic", "box", "wood"
hinge["jolt_joint"], hinge["jolt_joint_body_a"], hinge["jolt_joint_body_b"] = "hinge", door, None
door.name, door["jolt_mass"] = "Door", 200
for one in (door, hinge):
    one.users_collection[0].objects.unlink(one)
    kit.objects.link(one)
for index, name in enumerate(("Left", "Right")):
    holder = empty(name, (0, 5 * index, 0))
    holder.instance_type, holder.instance_collection = "COLLECTION", kit
bpy.context.scene["jolt_settings_object_gravity"] = (1.0, 0.0, -2.0)
bpy.context.scene["jolt_layers"] = {"debris": "default"}
bpy.context.scene["jolt_extras"] = {"Level": {"rooms": [1, 2]}}
bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / "pointers.blend"))
bpy.ops.export_scene.gltf(filepath=str(FOLDER / "pointers.glb"), export_extras=True)
