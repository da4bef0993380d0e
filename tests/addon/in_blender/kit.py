"""What the scripts in this folder do in Blender, as an artist would."""

import math
import sys
from types import SimpleNamespace

import bpy
from mathutils import Vector

ops = bpy.ops.jolt_assets
ADDON = "bl_ext.user_default.jolt_assets"


def session():
    return bpy.context.window_manager.jolt_assets


def preferences():
    return bpy.context.preferences.addons[ADDON].preferences


def new_scene():
    bpy.ops.wm.read_homefile(use_empty=True)


def select(*objects):
    """Select objects, and make the last one active."""
    bpy.context.view_layer.update()
    for item in bpy.context.view_layer.objects:
        item.select_set(item in objects)
    bpy.context.view_layer.objects.active = objects[-1]
    return objects[-1]


def _placed(name, size, location, degrees, lift):
    item = bpy.context.object
    item.name = name
    for vertex in item.data.vertices:
        vertex.co = Vector([part * side for part, side in zip(vertex.co, size, strict=True)]) + Vector((0, 0, lift))
    item.location, item.rotation_euler = location, [math.radians(angle) for angle in degrees]
    return select(item)


def box(name, size, location=(0, 0, 0), degrees=(0, 0, 0), lift=0.0):
    """Add a box, whose middle is `lift` above its origin."""
    bpy.ops.mesh.primitive_cube_add(size=1)
    return _placed(name, size, location, degrees, lift)


def cylinder(name, radius, height, location=(0, 0, 0), degrees=(0, 0, 0), lift=0.0):
    bpy.ops.mesh.primitive_cylinder_add(radius=1, depth=1)
    return _placed(name, (radius, radius, height), location, degrees, lift)


def ball(name, radius, location):
    bpy.ops.mesh.primitive_uv_sphere_add(radius=1)
    return _placed(name, (radius,) * 3, location, (0, 0, 0), 0)


def joined(*objects):
    select(*objects)
    bpy.ops.object.join()
    return objects[-1]


def stored(item):
    """Return all of an object's custom properties."""

    def plain(value):
        if isinstance(value, list):
            return [plain(entry) for entry in value]
        return next((getattr(value, to)() for to in ("to_dict", "to_list") if hasattr(value, to)), value)

    return {key: plain(value) for key, value in item.items() if key != "cycles"}


def refusal(operator, **arguments):
    """Return the error that an operator reports."""
    try:
        operator(**arguments)
    except RuntimeError as error:
        return str(error)
    raise AssertionError("it was not refused")


def findings():
    return [(one.severity, one.code, one.object) for one in session().findings]


def build_cockpit():
    """Model a desk with the nine controls, a belt with a crate and a door, and author them by operators alone."""
    box("Desk", (1.6, 0.7, 0.1), (0.5, 0, 0.75))
    models = {
        "button": lambda at: box("StartButton", (0.06, 0.06, 0.03), (*at, 0.84)),
        "pull_handle": lambda at: box("Choke", (0.08, 0.03, 0.03), (*at, 0.82)),
        "slider": lambda at: box("Fader", (0.04, 0.04, 0.03), (*at, 0.82), (0, 0, 20)),
        "lever": lambda at: box("Throttle", (0.03, 0.03, 0.2), (*at, 0.83), (0, 0, 30), lift=0.1),
        "switch": lambda at: box("Lights", (0.015, 0.015, 0.07), (*at, 0.82), lift=0.035),
        "knob": lambda at: cylinder("Volume", 0.035, 0.03, (*at, 0.82)),
        "joystick": lambda at: cylinder("Stick", 0.015, 0.18, (*at, 0.82), (0, 0, 15), lift=0.09),
        "wheel": lambda at: cylinder("Trim", 0.1, 0.025, (*at, 0.83)),
        "crank": lambda at: joined(
            cylinder("Grip", 0.012, 0.06, (at[0] + 0.09, at[1], 0.83), lift=0.03),
            box("Winch", (0.03, 0.024, 0.012), (*at, 0.83)),
        ),
    }
    for index, (kind, model) in enumerate(models.items()):
        model((-0.1 + 0.3 * (index % 5), 0.17 if index < 5 else -0.17))
        ops.make_control(type=kind)
    objects = bpy.data.objects
    objects["StartButton"].jolt_assets_button_travel = 0.02
    throttle = select(objects["Throttle"])
    throttle.jolt_assets_lever_min_angle, throttle.jolt_assets_lever_max_angle = -20, 60
    ops.edit_detents(action="SPREAD", count=5)
    objects["Trim"].jolt_assets_wheel_use_periodic_detents = True

    belt = box("Belt", (3, 0.8, 0.2), (1, 2, 0.4), (0, 0, 25))
    ops.make_belt()
    belt.jolt_assets_belt_conveyor_speed = 0.5
    crate = box("Crate", (0.3, 0.3, 0.3), (1, 2, 0.655), (0, 0, 25))
    ops.make_body(motion="dynamic")
    crate.jolt_assets_body_mass, crate.jolt_assets_body_friction = 5, 0.8

    hatch = box("Hatch", (0.6, 0.04, 0.8), (-1.5, 0.5, 1.5), lift=-0.4)
    ops.make_joint(type="hinge")
    bpy.context.object.jolt_assets_hinge_joint_use_limits = True
    bpy.context.object.jolt_assets_hinge_joint_limits = (-10, 100)
    for item in (objects["Desk"], belt, crate, hatch):
        select(item)
        ops.make_collider(shape="box")


class Layout:
    """Stands in for a panel's layout, which needs a window. It keeps the text, and checks each name against Blender."""

    def __init__(self):
        self.texts, self.fields = [], []

    def panel(self, *_, **__):
        return self, self

    def label(self, text="", icon="NONE", **_):
        assert icon in bpy.types.UILayout.bl_rna.functions["label"].parameters["icon"].enum_items
        self.texts.append(text)

    def prop(self, owner, name, *_, **__):
        owner.path_resolve(name)
        self.fields.append(name)

    prop_search = prop

    def operator(self, name, *_, icon="NONE", **__):
        getattr(ops, name.removeprefix("jolt_assets.")).get_rna_type()
        self.label(name, icon)
        return SimpleNamespace()

    operator_menu_enum = operator

    def __getattr__(self, name):
        assert name in bpy.types.UILayout.bl_rna.functions
        return lambda *_, **__: self


def sidebar():
    """Return what the panels draw, with all their sections open."""
    layout, context = Layout(), bpy.context
    names = ("window_manager", "scene", "view_layer", "object", "selected_objects", "preferences", "mode")
    context = SimpleNamespace(region=SimpleNamespace(width=5000), **{name: getattr(context, name) for name in names})
    for panel in module("interface.panels").CLASSES:
        for method in ("draw_header", "draw_header_preset", "draw"):
            if method in vars(panel):
                getattr(panel, method)(SimpleNamespace(layout=layout), context)
    return layout


def module(name):
    return sys.modules[f"{ADDON}.{name}"]
