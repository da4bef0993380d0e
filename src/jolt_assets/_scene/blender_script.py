"""Writes .blend and FBX files out as plain arrays. It runs inside Blender, which may not even have numpy.

Its last argument is a JSON file that lists, for each: its path, an FBX's up axis or null, and a folder for the results.
"""

from __future__ import annotations

import json
import sys
from array import array
from pathlib import Path
from typing import Any

import bpy

PROPERTY_PREFIX = "jolt"
UNUSED_LEVEL = 2**31 - 1
CONVERTIBLE = ("CURVE", "SURFACE", "FONT", "META")


def open_file(path: str, up: str | None) -> None:
    if path.lower().endswith(".blend"):
        bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=False)
        return
    bpy.ops.wm.read_factory_settings(use_empty=True)
    axes: dict[str, Any] = {}
    if up:
        axes = {"use_manual_orientation": True, "axis_up": up.upper(), "axis_forward": "-Z" if up == "y" else "Y"}
    bpy.ops.import_scene.fbx(filepath=path, use_custom_props=True, use_image_search=False, use_anim=False, **axes)


def find_cutters() -> set[str]:
    """Return the operands of Boolean modifiers that are not shown as solids themselves."""
    operands = set()
    for modifier in (modifier for item in bpy.data.objects for modifier in item.modifiers):
        if modifier.type == "BOOLEAN" and modifier.operand_type == "OBJECT" and modifier.object:
            operands.add(modifier.object)
        elif modifier.type == "BOOLEAN" and modifier.operand_type == "COLLECTION" and modifier.collection:
            operands.update(modifier.collection.all_objects)
    placed = set(bpy.context.view_layer.objects)
    kits = {item.instance_collection for item in bpy.data.objects if item.instance_type == "COLLECTION"}
    # A kit's own collection is often out of sight, which says nothing of its members.
    in_kits = {item for kit in kits if kit for item in kit.all_objects}
    return {
        item.name_full
        for item in operands
        if item.hide_render
        or item.hide_viewport
        or item.display_type in ("WIRE", "BOUNDS")
        or (item not in in_kits and not (item in placed and item.visible_get()))
    }


def reveal_everything() -> None:
    """Unhide all objects, since Blender does not evaluate what is hidden, and colliders often are."""
    if bpy.context.object and bpy.context.object.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    for item in (*bpy.data.collections, *bpy.data.objects):
        if item.hide_viewport:
            item.hide_viewport = False
    instanced = {item.instance_collection for item in bpy.data.objects if item.instance_type == "COLLECTION"}
    layers = list(bpy.context.view_layer.layer_collection.children)
    while layers:
        layer = layers.pop()
        if layer.collection in instanced and layer.exclude:
            continue  # a kit of parts, which is in the scene only where it is instanced
        layer.exclude = layer.hide_viewport = False
        layers.extend(layer.children)
    bpy.context.view_layer.update()
    for item in list(bpy.context.view_layer.objects):
        item.hide_set(False)
    if bpy.context.scene.rigidbody_world:
        bpy.context.scene.rigidbody_world.enabled = False  # the modelled pose, not a simulated one


def plain(value: Any) -> Any:
    """Return a custom property as JSON can hold it."""
    for method in ("to_dict", "to_list"):
        if hasattr(value, method):
            return getattr(value, method)()
    return str(getattr(value, "name", value))


def custom_properties(owner: Any) -> dict[str, Any]:
    keys = owner.keys() if owner else ()
    return {key: owner[key] for key in keys if key.strip().lower().startswith(PROPERTY_PREFIX)}


def plain_settings(owner: Any) -> dict[str, Any]:
    """Return the numbers, switches and choices of one of Blender's groups of settings."""
    return {
        field.identifier: list(value) if getattr(field, "is_array", False) else value
        for field in owner.bl_rna.properties
        if field.type in ("BOOLEAN", "INT", "FLOAT", "ENUM")
        for value in [getattr(owner, field.identifier)]
    }


def simulates(particles: Any) -> bool:
    if particles.settings.type == "HAIR":
        return bool(particles.use_hair_dynamics)
    return bool(particles.settings.physics_type != "NO")


def physics_settings(item: Any) -> dict[str, Any]:
    animation = item.animation_data
    settings: dict[str, Any] = {
        "modifiers": [modifier.type for modifier in item.modifiers],
        "has_force_field": bool(item.field and item.field.type != "NONE"),
        "simulates_particles": any(map(simulates, item.particle_systems)),
        "is_animated": bool(animation and (animation.action or animation.drivers or animation.nla_tracks)),
    }
    if body := item.rigid_body:
        settings["rigid_body"] = plain_settings(body)
    if joint := item.rigid_body_constraint:
        ends = [end and end.name_full for end in (joint.object1, joint.object2)]
        settings["constraint"] = {**plain_settings(joint), "ends": ends}
    return settings


def scene_physics(scene: Any) -> dict[str, Any]:
    world = scene.rigidbody_world
    weights = plain_settings(world.effector_weights).values() if world else ()
    return {
        "gravity": list(scene.gravity) if scene.use_gravity else [0, 0, 0],
        "world": world and plain_settings(world),
        "field_weights": [weight for weight in weights if isinstance(weight, float)],
    }


class Dump:
    """The evaluated scene: a record for each placed object, and each mesh once."""

    def __init__(self, cutters: set[str]) -> None:
        self._cutters = cutters
        self.records: dict[str, dict[str, Any]] = {}
        self._meshes: list[tuple[array[float], array[int]]] = []
        self._mesh_numbers: dict[int, int] = {}
        self._inner_holders: dict[str, str] = {}
        self._generated: list[tuple[str, dict[str, Any]]] = []

    def add(self, instance: Any) -> None:
        item = instance.object.original
        holder = instance.parent and instance.parent.original
        matrix = [list(row) for row in instance.matrix_world]
        parts = [{"mesh": self._mesh(instance.object.data), "matrix": matrix}] if instance.object.type == "MESH" else []
        if holder and holder.instance_type != "COLLECTION":
            # What a curve, particles or geometry nodes generate is part of the object that has them.
            self._generated += [(holder.name_full, part) for part in parts]
            return
        # A member of a collection instance is known by its number in each collection around it, innermost first.
        path = [number for number in instance.persistent_id if number != UNUSED_LEVEL]
        scope = f"{holder.name_full}\n{path[1:]}\n" if holder else ""
        if (key := scope + item.name_full) in self.records:
            self.records[key]["parts"] += parts
            return
        if holder and item.instance_type == "COLLECTION":
            self._inner_holders[f"{holder.name_full}\n{path}\n"] = key
        self.records[key] = {
            "name": item.name,
            "type": "MESH" if item.type in CONVERTIBLE else item.type,
            "scope": scope,
            "parent": item.parent and item.parent.name_full,
            "holder": holder and holder.name_full,
            "matrix": matrix,
            "parts": parts,
            "properties": custom_properties(item),
            "mesh_properties": custom_properties(item.data),
            "drawn_as": [item.empty_display_type, item.empty_display_size],
            "is_cutter": item.name_full in self._cutters,
            **physics_settings(item),
        }

    def write(self, folder: Path) -> None:
        for key, part in self._generated:
            if key in self.records:
                self.records[key]["parts"].append(part)
        for record in self.records.values():
            record["holder"] = self._inner_holders.get(record["scope"], record["holder"])
        units = bpy.context.scene.unit_settings
        scene = {
            "metres_per_unit": 1.0 if units.system == "NONE" else units.scale_length,
            "missing_libraries": [library.filepath for library in bpy.data.libraries if library.is_missing],
            "properties": custom_properties(bpy.context.scene),
            "physics": scene_physics(bpy.context.scene),
            "objects": self.records,
            "meshes": [[len(numbers) // 3 for numbers in mesh] for mesh in self._meshes],
        }
        with (folder / "meshes.bin").open("wb") as file:
            for vertices, triangles in self._meshes:
                vertices.tofile(file)
                triangles.tofile(file)
        (folder / "scene.json").write_text(json.dumps(scene, default=plain), encoding="utf-8")

    def _mesh(self, mesh: Any) -> int:
        if mesh.as_pointer() not in self._mesh_numbers:
            self._mesh_numbers[mesh.as_pointer()] = len(self._mesh_numbers)
            mesh.calc_loop_triangles()
            vertices = array("f", [0]) * (3 * len(mesh.vertices))
            triangles = array("I", [0]) * (3 * len(mesh.loop_triangles))
            mesh.vertices.foreach_get("co", vertices)
            mesh.loop_triangles.foreach_get("vertices", triangles)
            self._meshes.append((vertices, triangles))
        return self._mesh_numbers[mesh.as_pointer()]


def dump_file(path: str, up: str | None, folder: Path) -> None:
    try:
        open_file(path, up)
    except RuntimeError as error:
        (folder / "refusal.txt").write_text(str(error), encoding="utf-8", errors="replace")
        return
    libraries = [bpy.path.abspath(library.filepath) for library in bpy.data.libraries if not library.packed_file]
    (folder / "libraries.json").write_text(json.dumps(libraries), encoding="utf-8")
    dump = Dump(find_cutters())
    reveal_everything()
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        dump.add(instance)
    dump.write(folder)


def main() -> None:
    for path, up, folder in json.loads(Path(sys.argv[-1]).read_bytes()):
        Path(folder).mkdir()
        dump_file(path, up, Path(folder))
        Path(folder, "done").touch()


if __name__ == "__main__":
    main()
