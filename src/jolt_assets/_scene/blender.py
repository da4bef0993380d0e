""".blend and FBX files, read through the user's own Blender."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from jolt_assets._base.files import StrPath
from jolt_assets._base.formats import UpAxis
from jolt_assets._scene.blender_losses import object_losses, scene_losses
from jolt_assets._scene.blender_physics import as_typed, constraint, rigid_body
from jolt_assets._scene.blender_process import Request, dumped
from jolt_assets._scene.fbx_properties import restore_properties
from jolt_assets._scene.scene import (
    Scene,
    SceneObject,
    Surface,
    excerpt,
    joined,
    object_allowance,
    triangle_allowance,
    vertex_allowance,
)

_DRAWN_SHAPES = {"CUBE": "box", "SPHERE": "sphere"}


def read_with_blender(path: Path, program: StrPath | None, up: UpAxis | None = None) -> Scene:
    """Return the evaluated scene of a file. `program` is Blender, or a Python that has `bpy`; `up` is for an FBX."""
    request = Request.of(path, up)
    with dumped([request], program) as dumps:
        dump = dumps[request]
        dump.check()
        with (dump.folder / "meshes.bin").open("rb") as arrays:
            scene = _scene(json.loads((dump.folder / "scene.json").read_bytes()), arrays)
    if path.suffix.lower() == ".fbx":
        for item in scene.objects:
            restore_properties(item)
    return scene


def _scene(dump: dict[str, Any], arrays: BinaryIO) -> Scene:
    records: dict[str, dict[str, Any]] = dump["objects"]
    object_allowance().claim(len(records))
    placed = [dump["meshes"][part["mesh"]] for record in records.values() for part in record["parts"]]
    vertex_allowance().claim(sum(vertices for vertices, _ in placed))
    triangle_allowance().claim(sum(triangles for _, triangles in placed))
    meshes = [
        Surface(
            np.frombuffer(arrays.read(12 * vertices), np.float32).astype(np.float64).reshape(-1, 3),
            np.frombuffer(arrays.read(12 * triangles), np.uint32).astype(np.int64).reshape(-1, 3),
        )
        for vertices, triangles in dump["meshes"]
    ]
    objects = {key: _object(record, meshes) for key, record in records.items()}
    for key, record in records.items():
        scope = record["scope"]  # members of a collection instance refer to that instance's copies
        objects[key].parent = objects.get(f"{scope}{record['parent'] or ''}") or objects.get(record["holder"])
        if (joint := record.get("constraint")) and joint["enabled"]:
            first, second = (objects.get(f"{scope}{name}") if name else None for name in joint["ends"])
            objects[key].constraint = constraint(joint, (first, second))
    losses = [f"the linked file {excerpt(name)} is missing" for name in dump["missing_libraries"]]
    losses += scene_losses(dump["physics"])
    return Scene(
        objects=list(objects.values()),
        metres_per_unit=as_typed(dump["metres_per_unit"]),
        properties=dump["properties"],
        losses=losses,
    )


def _object(record: dict[str, Any], meshes: list[Surface]) -> SceneObject:
    matrix = np.array(record["matrix"], np.float64)
    parts = [
        meshes[part["mesh"]]
        if part["matrix"] == record["matrix"] or not np.isfinite(matrix).all()  # which is reported later, by name
        else meshes[part["mesh"]].transformed(np.linalg.pinv(matrix) @ np.array(part["matrix"]))
        for part in record["parts"]
    ]
    drawn, half_size = record["drawn_as"]
    kind = "mesh" if parts else record["type"].lower().replace("_", " ")
    return SceneObject(
        name=record["name"],
        kind=kind,
        matrix=matrix,
        surface=(parts[0] if len(parts) == 1 else joined(parts)) if kind == "mesh" else None,
        properties=record["properties"],
        mesh_properties=record["mesh_properties"],
        drawn_as=_DRAWN_SHAPES.get(drawn) if kind == "empty" else None,
        drawn_half_size=half_size,
        is_cutter=record["is_cutter"],
        rigid_body=rigid_body(record["rigid_body"]) if "rigid_body" in record else None,
        losses=object_losses(record),
    )
