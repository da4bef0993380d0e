"""Stages that only edit properties, and need no command."""

import shutil
import uuid

import bpy
from kit import ADDON, box, module, new_scene, ops, refusal, select, session, sidebar, stored


def fields_store_only_custom_properties(folder):
    new_scene()
    lever = box("Gear Lever.001", (0.1, 0.1, 0.3))
    sidebar()
    assert stored(lever) == {}
    ops.make_control(type="lever")
    assert stored(lever) == {"jolt_type": "lever", "jolt_key": "gear_lever_001"}
    lever.jolt_assets_lever_min_angle = -500
    lever.jolt_assets_lever_drive_max_torque = 0.1
    lever.jolt_assets_lever_axis = "-Y"
    lever.jolt_assets_lever_key = "Gear Stick"
    lever.jolt_assets_lever_mass = 2
    sidebar()
    own = {"jolt_min_angle": -180.0, "jolt_drive_max_torque": 0.1, "jolt_axis": "-Y", "jolt_key": "gear_stick"}
    assert stored(lever) == {"jolt_type": "lever", "jolt_mass": 2.0, **own}
    ops.make_control(type="button")
    assert stored(lever) == {"jolt_type": "button", "jolt_key": "gear_stick", "jolt_mass": 2.0}
    ops.unset(name="mass")
    ops.add_extra(name="Surface", value="metal")
    ops.clear(what="control")
    assert stored(lever) == {"jolt_extras_Surface": "metal"}
    bpy.context.scene.jolt_assets_world_settings_fixed_frame_rate = 120
    assert stored(bpy.context.scene) == {"jolt_settings_fixed_frame_rate": 120.0}


def every_form_draws(folder):
    new_scene()
    forms = module("storage.forms")
    item = box("Thing", (1, 1, 1))
    fields = {}
    for kind in forms.CONTROLS:
        ops.make_control(type=kind)
        ops.edit_detents(action="ADD")
        fields[kind] = sidebar().fields
    ops.clear(what="control")
    ops.make_belt()
    ops.make_body(motion="kinematic")
    fields["body"] = sidebar().fields
    item["jolt_conveyor_order"] = 0
    ops.clear(what="belt")
    assert not any("conveyor" in name for name in stored(item))
    for kind in forms.JOINTS:
        ops.make_joint(type=kind)
        fields[f"{kind}_joint"] = sidebar().fields
    assert stored(bpy.context.object)["jolt_joint_body_a"] == item
    return fields


def several_objects_are_edited_at_once(folder):
    new_scene()
    one, two, knob, unselected = (box(name, (1, 1, 1)) for name in ("Key", "key", "Knob", "Other"))
    select(one, two, unselected)
    ops.make_control(type="button")
    select(knob)
    ops.make_control(type="knob")
    select(knob, two, one)
    one.jolt_assets_button_travel = 0.25
    one.jolt_assets_button_key = "fire"
    ops.edit_detents(action="SPREAD", count=3)
    shared = {"jolt_type": "button", "jolt_travel": 0.25, "jolt_detents": [0, 0.5, 1]}
    assert stored(one) == {**shared, "jolt_key": "fire"}
    assert stored(two) == {**shared, "jolt_key": "key_2"}
    assert stored(knob).keys() == stored(unselected).keys() == {"jolt_type", "jolt_key"}


def sloppy_properties_open_in_the_panel(folder):
    new_scene()
    item = box("Choke", (1, 1, 1))
    typed = {"Jolt_Type ": "Pull Handle", "jolt_travel": "0,05", "jolt_auto_return": "Yes", "JOLT_MASS": 2}
    typed |= {"jolt_size": "0.1; 0.2; 0.5", "jolt_drive": "{'frequency': 9, 'damping': 2}", "jolt_detents": "0, 0.5"}
    typed |= {"jolt_axis": [0, 1, 1], "jolt_target": "half", "jolt_travl": 1, "jolt_extras": {"a": [1]}}
    for key, value in typed.items():
        item[key] = value
    item.data["jolt_resistance"] = 3
    before = stored(item)
    shown = sidebar()
    assert stored(item) == before
    assert {'["jolt_axis"]', '["jolt_target"]', '["jolt_travl"]'} <= set(shown.fields)
    names = ("travel", "auto_return", "mass", "drive_frequency", "resistance")
    assert [round(getattr(item, f"jolt_assets_pull_handle_{name}"), 6) for name in names] == [0.05, 1, 2, 9, 3]
    assert item.jolt_assets_pull_handle_size[2] == 0.5
    item.jolt_assets_pull_handle_mass = 4
    ops.unset(name="drive_frequency")
    session().detent = 1
    item.jolt_assets_pull_handle_detent_max_force = 7
    now = stored(item)
    assert (now["jolt_mass"], now["jolt_drive_damping"]) == (4, 2)
    assert now["jolt_detents"] == [{"value": 0}, {"value": 0.5, "max_force": 7}]
    assert not now.keys() & {"JOLT_MASS", "jolt_drive", "jolt_drive_frequency"}


def a_copy_gets_its_own_key_and_id(folder):
    new_scene()
    throttle, button = box("Throttle", (1, 1, 1)), box("Boost", (1, 1, 1))
    select(button, throttle)
    ops.make_control(type="lever")
    button["jolt_parent_control"], button["jolt_key"] = "throttle", "fuse_07"
    throttle["jolt_id"] = "ad000000-0000-4000-8000-000000000002"
    before = stored(throttle), stored(button)
    for _ in range(2):
        bpy.ops.object.duplicate()
        bpy.context.view_layer.update()
    assert (stored(throttle), stored(button)) == before
    objects = bpy.data.objects
    assert [objects[f"Throttle.00{number}"]["jolt_key"] for number in "12"] == ["throttle_2", "throttle_3"]
    assert [objects[f"Boost.00{number}"]["jolt_key"] for number in "12"] == ["fuse_08", "fuse_09"]
    assert objects["Boost.002"]["jolt_parent_control"] == "throttle_3"
    assert len({item["jolt_id"] for item in objects if "jolt_id" in item}) == 3

    door = box("Door", (1, 0.1, 2))
    ops.make_joint(type="hinge")
    select(door, bpy.context.object)
    bpy.ops.object.duplicate(linked=True)
    bpy.context.view_layer.update()
    copy = stored(objects["Door Hinge.001"])
    assert (copy["jolt_key"], copy["jolt_joint_body_a"]) == ("door_hinge_2", objects["Door.001"])

    objects["Boost.001"]["jolt_key"] = "fuse_07"  # a clash that was typed is the artist's to settle
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "clash.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "clash.blend"))
    box("Other", (1, 1, 1))
    assert bpy.data.objects["Boost.001"]["jolt_key"] == bpy.data.objects["Boost"]["jolt_key"]
    shutil.copy(folder / "clash.blend", folder / "parts.blend")
    bpy.ops.wm.append(directory=str(folder / "parts.blend" / "Object"), filename="Throttle")
    bpy.context.view_layer.update()
    assert bpy.data.objects["Throttle.003"]["jolt_key"] == "throttle_4"


def a_copy_of_an_imported_body_stays_distinct_through_undo(folder):
    new_scene()
    door = box("Door", (1, 1, 1))
    typed = {
        "motion": "dynamic",
        "key": "door",
        "shape_key": "leaf",
        "shape_id": str(uuid.UUID(int=1)),
    }
    for name, value in typed.items():
        door[f"jolt_{name}"] = value
    bpy.ops.ed.undo_push()
    bpy.ops.object.duplicate("EXEC_DEFAULT", True)
    for step in (bpy.ops.ed.undo, bpy.ops.ed.redo, bpy.ops.ed.undo_push, bpy.ops.ed.undo):
        step()
    original, copy = (stored(bpy.data.objects[name]) for name in ("Door", "Door.001"))
    assert original == {f"jolt_{name}": value for name, value in typed.items()}
    assert (copy["jolt_key"], copy["jolt_shape_key"]) == ("door_2", "leaf_2")
    assert copy["jolt_shape_id"] != original["jolt_shape_id"]


def a_library_override_is_not_edited(folder):
    new_scene()
    with bpy.data.libraries.load(str(folder / "parts.blend"), link=True) as (_, linked):
        linked.objects = ["Door"]
    bpy.context.scene.collection.objects.link(override := linked.objects[0].override_create())
    select(override)
    assert "of this file" in refusal(ops.make_control, type="button")
    assert any("edit it there" in text for text in sidebar().texts)


def undo_takes_back_an_operator(folder):
    new_scene()
    box("Start", (1, 1, 1))
    bpy.ops.ed.undo_push()
    ops.make_control("EXEC_DEFAULT", True, type="button")
    bpy.ops.ed.undo()
    assert stored(bpy.data.objects["Start"]) == {}


def disabling_leaves_nothing_behind(folder):
    def traces():
        types = (bpy.types, bpy.types.Object.bl_rna.properties, bpy.types.Scene.bl_rna.properties)
        names = [*dir(types[0]), *types[1].keys(), *types[2].keys(), *dir(bpy.types.WindowManager)]
        hooks = (getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers))
        names += [hook.__module__ for some in hooks if isinstance(some, list) for hook in some]
        return sorted(name for name in names if "jolt" in name.lower())

    new_scene()
    for name in ("One", "Two"):
        box(name, (1, 1, 1))["jolt_key"] = "same"
    enabled = traces()
    bpy.ops.preferences.addon_disable(module=ADDON)
    assert traces() == []
    bpy.ops.preferences.addon_enable(module=ADDON)
    assert traces() == enabled
    bpy.ops.object.duplicate()
    assert [item["jolt_key"] for item in bpy.data.objects] == ["same", "same", "same_2"]


STAGES = (
    fields_store_only_custom_properties,
    every_form_draws,
    several_objects_are_edited_at_once,
    sloppy_properties_open_in_the_panel,
    a_copy_gets_its_own_key_and_id,
    a_copy_of_an_imported_body_stays_distinct_through_undo,
    a_library_override_is_not_edited,
    undo_takes_back_an_operator,
    disabling_leaves_nothing_behind,
)
