"""Writes a .blend in which each object has one physics setting, and is named after it. Needs bpy."""

import sys

import bpy


def change(owner, settings):
    for name, value in settings.items():
        setattr(owner, name, value)


def cube(name):
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.name = name
    return bpy.context.object


def body(name, **settings):
    made = cube(name)
    bpy.ops.rigidbody.object_add()
    change(made.rigid_body, settings)
    return made


def constraint(name, **settings):
    bpy.ops.object.empty_add()
    bpy.context.object.name = name
    bpy.ops.rigidbody.constraint_add(type="HINGE")
    change(bpy.context.object.rigid_body_constraint, {"object1": first, "object2": second, **settings})


bpy.ops.wm.read_factory_settings(use_empty=True)
first, second = body("quiet default"), body("quiet sleeper", use_deactivation=True)
body("quiet without deactivation", use_start_deactivated=True, deactivate_linear_velocity=2)
body("quiet without a margin", use_margin=True, collision_margin=0)
constraint("quiet hinge", breaking_threshold=3, use_limit_lin_x=True)

body("Collision Margin", use_margin=True, collision_margin=0.1)
body("Deforming", type="PASSIVE", collision_shape="MESH", use_deform=True)
body("Source of Base", mesh_source="BASE").modifiers.new("", "BEVEL")
body("Start Deactivated", use_deactivation=True, use_start_deactivated=True)
body("Deactivation velocities", use_deactivation=True, deactivate_angular_velocity=2)
body("animation", kinematic=True).keyframe_insert("location")
body("control")["jolt_type"] = "button"
constraint("Breakable", use_breaking=True)
constraint("Override Iterations", use_override_solver_iterations=True)
constraint("not Enabled", enabled=False)
constraint("motor", type="MOTOR", use_motor_ang=True)
for kind in ("piston", "generic", "generic spring"):
    constraint(kind, type=kind.upper().replace(" ", "_"))
for kind in ("Cloth", "Soft Body", "Collision", "Fluid", "Dynamic Paint"):
    cube(kind).modifiers.new("", kind.upper().replace(" ", "_"))
cube("particles").modifiers.new("", "PARTICLE_SYSTEM")
bpy.ops.object.effector_add(type="WIND")
bpy.context.object.name = "Force Field"

scene = bpy.context.scene
scene.gravity = (0, 0, -1.62)
change(scene.rigidbody_world, {"time_scale": 2, "substeps_per_frame": 3, "solver_iterations": 50})
scene.rigidbody_world.use_split_impulse = True
scene.rigidbody_world.effector_weights.gravity = 0.5
bpy.ops.wm.save_as_mainfile(filepath=sys.argv[-1])
