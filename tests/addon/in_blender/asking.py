"""Stages that run the command. Each request starts another Blender, so they make few."""

from pathlib import Path

import bpy
import gpu
from kit import (
    ball,
    box,
    build_cockpit,
    cylinder,
    findings,
    joined,
    module,
    new_scene,
    ops,
    refusal,
    select,
    session,
    sidebar,
    stored,
)
from mathutils import Matrix, Vector


def overlay():
    """Return the points that the viewport would draw, by object and role."""
    bpy.context.view_layer.update()
    points = {}
    for name, stroke, matrix, _ in module("overlay.drawing").lines(bpy.context):
        moved = [list(matrix @ Vector(point)) for point in stroke["points"]]
        points.setdefault(name, {}).setdefault(stroke["role"], []).extend(moved)
    return points


def poses():
    return {item.name: [list(row) for row in item.matrix_world] for item in bpy.data.objects}


def cockpit(folder):
    new_scene()
    build_cockpit()
    ops.check()
    checked = findings()
    ops.export(filepath=str(folder / "cockpit"), cook=True)
    ops.refresh()
    assert bpy.data.filepath == ""
    assert round(bpy.data.objects["Volume"].jolt_assets_knob_max_angle) == 135  # left out, and filled in by `convert`
    modelled, at_rest = poses(), overlay()
    controls = [item for item in bpy.data.objects if "jolt_type" in item]
    for item in controls:
        select(item)
        sidebar()
        if item["jolt_type"] == "joystick":
            session().preview_tilt = (0.6, -0.3)
        else:
            session().preview = 0.8
    previewed = overlay()
    assert poses() == modelled
    ops.end_preview()
    bpy.data.objects["Throttle"].location.z += 1
    keys = {item.name: item["jolt_key"] for item in controls}
    return {"findings": checked, "keys": keys, "at_rest": at_rest, "previewed": previewed, "raised": overlay()}


def the_overlay_is_drawn(folder):
    """Draw the cockpit's overlay from above, and return the colours of the pixels on a square metre."""
    scene = bpy.context.scene
    scene.render.engine, scene.render.resolution_x, scene.render.resolution_y = "BLENDER_WORKBENCH", 4, 4
    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    bpy.ops.render.render()  # which is what starts the GPU in the background
    size = 256
    screen = gpu.types.GPUOffScreen(size, size)
    with screen.bind(), gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        buffer = gpu.state.active_framebuffer_get()
        buffer.clear(color=(0, 0, 0, 0), depth=1)
        gpu.matrix.load_matrix(Matrix.Translation((-0.5, 0, -1)))
        gpu.matrix.load_projection_matrix(Matrix.Diagonal((1, 1, -0.1, 1)))
        module("overlay.drawing").draw(bpy.context, (size, size))
        return buffer.read_color(0, 0, size, size, 4, 0, "UBYTE").to_list()


def an_imported_asset_is_exported_unchanged(folder):
    new_scene()
    ops.import_asset(filepath=str(folder / "cockpit.json"))
    assert findings() == []
    for item in bpy.data.objects:
        select(item)
        sidebar()
    ops.export(filepath=str(folder / "again.v2"))
    (folder / "broken.json").write_text('{"format": "joltphysics-authoring"}', encoding="utf-8")
    assert "not imported" in refusal(ops.import_asset, filepath=str(folder / "broken.json"))


def fixes_are_applied(folder):
    """Mend a weak button and a sunken crate, in centimetres, in the second scene of a file."""
    new_scene()
    box("Elsewhere", (1, 1, 1))["jolt_type"] = "nonsense"
    bpy.ops.scene.new(type="NEW")
    bpy.context.scene.unit_settings.scale_length = 0.01
    button = box("Start", (6, 6, 3), (20, 0, 10))
    ops.make_control(type="button")
    button.jolt_assets_button_mass, button.jolt_assets_button_drive_max_force = 1, 2
    crate = box("Crate", (30, 30, 30), (-20, 0, 10))
    ops.make_body(motion="dynamic")
    select(crate, box("Desk", (100, 100, 10)))
    ops.make_collider(shape="box")
    ops.check()
    before = findings()
    session().active_finding = before.index(("error", "rests-pressed", "Start"))
    assert bpy.context.selected_objects == [bpy.context.object] == [button]
    assert "jolt_assets.apply_fix" in sidebar().texts
    assert not any("has changed since" in text for text in sidebar().texts)
    for index in [index for index, finding in enumerate(before) if finding[0] != "note"] * 2:
        ops.apply_fix(index=index)
    assert any("has changed since" in text for text in sidebar().texts)
    ops.check()
    return {"before": before, "after": findings(), "properties": stored(button), "crate": list(crate.location)}


def auto_collider(folder):
    """Fit a turned and unevenly scaled model, in centimetres, twice."""
    new_scene()
    bpy.context.scene.unit_settings.scale_length = 0.01
    model = joined(ball("Head", 20, (0, 0, 120)), cylinder("Post", 8, 80, (0, 0, 50)), box("Lamp", (60, 40, 10)))
    for vertex in model.data.vertices:
        vertex.co.x *= -0.5
    model.scale.x, model.rotation_euler.z, model.location.x = -2, 0.5, 300
    ops.auto_collider(max_shapes=1)
    assert len(model.children) == 1
    select(model.children[0])
    bpy.ops.object.mode_set(mode="EDIT")
    model.keyframe_insert("location")
    model.location.y = 50  # which is not keyed, so a saved copy does not have it
    ops.auto_collider()
    model.animation_data_clear()
    model.location.y = 0
    assert any(text.startswith("Fit: 1 box") for text in sidebar().texts)
    assert len(bpy.data.objects) == 1 + len(model.children)
    assert bpy.context.selected_objects == [model]
    ops.export(filepath=str(folder / "lamp.json"))
    corners = {
        item.name: [list(item.matrix_world @ vertex.co / 100) for vertex in item.data.vertices]
        for item in model.children
    }
    return {
        "findings": findings(),
        "corners": corners,
        "types": {one.name: one["jolt_shape"] for one in model.children},
    }


def an_edit_outdates_the_fit(folder):
    """Go on with the fitted lamp."""

    def shown():
        bpy.context.view_layer.update()
        return next(text for text in sidebar().texts if text.startswith(("Fit:", "Edited")))

    model = bpy.data.objects["Lamp"]
    fitted = shown()
    model.location.y, model.rotation_euler.z = 123, 2
    assert shown() == fitted
    (head,) = (collider for collider in model.children if collider["jolt_shape"] == "sphere")
    select(head).scale *= 1.5
    assert shown().startswith("Edited")
    ops.measure_fit()
    measured = shown()
    model.data.vertices[0].co *= 0.99
    assert shown().startswith("Edited")
    return measured


def the_users_file_is_left_alone(folder):
    """Export from Edit Mode, in a project with a config, a `.toml` for the model and a linked library."""
    project = folder / "prøject one"
    (project / "kit").mkdir(parents=True)
    (project / "jolt-assets.toml").write_text(
        'mirror-x = false\n[[build]]\nsource = "*.blend"\noutput = "out"\ncook = true\n', encoding="utf-8"
    )
    (project / "room.blend.toml").write_text("[objects.Floor]\nfriction = 0.75\n", encoding="utf-8")
    new_scene()
    box("Pillar", (1, 1, 3), (5, 0, 0))["jolt_shape"] = "convex"
    bpy.ops.wm.save_as_mainfile(filepath=str(project / "kit" / "kit.blend"))
    new_scene()
    bpy.ops.wm.save_as_mainfile(filepath=str(project / "room.blend"))
    with bpy.data.libraries.load(str(project / "kit" / "kit.blend"), link=True, relative=True) as (_, linked):
        linked.objects = ["Pillar"]
    bpy.context.scene.collection.objects.link(linked.objects[0])
    floor = box("Floor", (4, 4, 0.2))
    ops.make_collider(shape="box")
    bpy.ops.wm.save_mainfile()
    texture = bpy.data.images.new("Lost", 1, 1)
    texture.source, texture.filepath, texture.use_fake_user = "FILE", "//lost.png", True
    bpy.data.use_autopack = True  # which makes a save report an error
    saves = []
    bpy.app.handlers.save_post.append(lambda *_: saves.append(True))
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.resize(value=(2, 1, 1))

    def state():
        files = {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}
        return files, bpy.data.filepath, bpy.data.libraries[0].filepath, floor.mode, bpy.context.selected_objects

    before = state()
    ops.export(filepath=str(folder / "room.json"))
    assert state() == before
    assert not saves
    assert bpy.data.use_autopack
    bpy.data.use_autopack = False
    assert bpy.data.libraries[0].filepath.startswith("//")
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.wm.save_mainfile()
    assert saves


def an_assembly(folder):
    """A button on a lever, a hollow guard from Auto Collider, and a lamp on a rope."""
    new_scene()
    box("Desk", (1, 1, 0.1), (0, 0, -0.1))
    survey = module("overlay.survey")
    survey.latest.sights = {"Desk": survey.Sight(became="mesh on root")}  # as a refresh would, without its cost
    lever = box("Throttle", (0.04, 0.04, 0.2), lift=0.1)
    ops.make_control(type="lever")
    button = box("Boost", (0.02, 0.02, 0.01), (0, 0, 0.215))
    ops.make_control(type="button")
    button.jolt_assets_button_parent_control = "Throttle"
    ops.add_extra(name="Sound", value="click")
    lever.name = "Thrust"
    walls = [box("Wall", (0.01, 0.08, 0.08), (0.3 + x, 0, 0.04)) for x in (-0.035, 0.035)]
    guard = joined(*walls, box("Guard", (0.08, 0.08, 0.01), (0.3, 0, 0), lift=0.085))
    ops.make_control(type="lever")
    ops.auto_collider()
    ball("Lamp", 0.1, (0, 2, 1))
    ops.make_collider(shape="sphere")
    ops.make_joint(type="rope")
    ops.export(filepath=str(folder / "assembly.json"))
    ops.refresh()
    assert any(text.startswith('No longer solid: "Desk".') for text in sidebar().texts)
    assert 'Left out for having no Shape: "Desk"' in sidebar().texts
    for item in (lever, guard):
        select(item)
        session().preview = 1
    return {"findings": findings(), "previewed": overlay()}


def errors_are_shown_by_object(folder):
    new_scene()
    box("Floor", (4, 4, 0.2))
    button = box("Start", (0.1, 0.1, 0.1), (0, 0, 1))
    ops.make_control(type="button")
    button["jolt_travel"] = "far"
    assert 'jolt_travel is "far"' in refusal(ops.export, filepath=str(folder / "bad.json"))
    assert findings() == [("error", "bad-property", "Start")]
    assert not (folder / "bad.json").exists()
    ops.refresh()
    assert list(overlay()) == ["Floor"]
    assert any('jolt_travel is "far"' in text for text in sidebar().texts)


def the_report_is_written(folder):
    new_scene()
    box("Floor", (4, 4, 0.2))
    ops.report()
    return Path(bpy.app.tempdir, "jolt-assets-report.html").read_text(encoding="utf-8")[:200]


STAGES = (
    cockpit,
    the_overlay_is_drawn,
    an_imported_asset_is_exported_unchanged,
    fixes_are_applied,
    auto_collider,
    an_edit_outdates_the_fit,
    an_assembly,
    the_users_file_is_left_alone,
    errors_are_shown_by_object,
    the_report_is_written,
)
