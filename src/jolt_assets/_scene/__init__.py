"""Readers of mesh files. Each gives a `Scene`, and `read_scene` chooses among them.

They are our own because general loaders lose what a collider needs: names, instances, custom
properties, and the shape of concave faces.
"""

from __future__ import annotations

import unicodedata
from pathlib import Path

import numpy as np

from jolt_assets._base import limits
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import FileTooLargeError, StrPath, is_lfs_pointer, read_bounded, reason
from jolt_assets._base.formats import DEFAULT_UP, READ_BY_BLENDER, UpAxis
from jolt_assets._scene.blender import read_with_blender
from jolt_assets._scene.damage import likelier_cause
from jolt_assets._scene.gltf import read_gltf
from jolt_assets._scene.gltf_buffers import LFS_HINT
from jolt_assets._scene.obj import read_obj
from jolt_assets._scene.placement import change_frames
from jolt_assets._scene.ply import read_ply
from jolt_assets._scene.scene import (
    Allowance,
    MeshFileError,
    Scene,
    SceneObject,
    excerpt,
    triangle_allowance,
    vertex_allowance,
)
from jolt_assets._scene.stl import read_stl

_Y_UP_TO_Z_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
_SNIFFED_BYTES = 64


def read_scene(path: Path, *, up: UpAxis | None = None, blender: StrPath | None = None) -> Scene:
    """Read a mesh file into Blender's frame. Every coordinate of the result is finite.

    Raises MeshFileError for a fault of the file, and InputError if the work cannot be done.
    """
    suffix = path.suffix.lower()
    # NaN and overflow are reported once, by `_check`, with the name of the object.
    with np.errstate(all="ignore"):
        scene = _read(path, suffix, up, blender)
        _check(scene)
    if suffix != ".fbx" and (up or DEFAULT_UP[suffix]) == "y":
        change_frames(scene, _Y_UP_TO_Z_UP, _Y_UP_TO_Z_UP.T)  # which gives back Blender's local axes
    return scene


def _read(path: Path, suffix: str, up: UpAxis | None, blender: StrPath | None) -> Scene:
    data = _content(path, suffix)
    if not data:
        raise MeshFileError("the file is empty")
    if is_lfs_pointer(data):
        raise MeshFileError("the file is a Git LFS pointer, not the model itself", LFS_HINT)
    if suffix in READ_BY_BLENDER:
        return read_with_blender(path, blender, up)
    try:
        if suffix in (".glb", ".gltf"):
            return read_gltf(data, path.parent)
        reader = {".obj": read_obj, ".stl": read_stl, ".ply": read_ply}[suffix]
        return reader(data, unicodedata.normalize("NFC", path.stem))
    except MeshFileError as error:
        raise likelier_cause(data, suffix) or error from None


def _content(path: Path, suffix: str) -> bytes:
    """Return a file's bytes, or only the first few if Blender will read it."""
    try:
        is_file = path.is_file()
        if is_file and suffix not in DEFAULT_UP:
            message = f"cannot tell the format from the file's ending, which must be one of {', '.join(DEFAULT_UP)}"
            raise InputError("unknown-format", message, str(path))
        if is_file and suffix in READ_BY_BLENDER:
            with path.open("rb") as file:
                return file.read(_SNIFFED_BYTES)
        return read_bounded(path, limits.MAX_MESH_FILE_BYTES)
    except FileTooLargeError as error:
        message = f"the file has {error.size:,} bytes, and the limit is {limits.MAX_MESH_FILE_BYTES:,}"
        raise MeshFileError(message, "Export the scene in parts, or without its textures.") from None
    except OSError as error:
        raise InputError("cannot-read", f"cannot read the file: {reason(error)}", str(path)) from error


def _check(scene: Scene) -> None:
    triangles = triangle_allowance()
    vertices = vertex_allowance()
    properties = Allowance("custom properties", limits.MAX_SCENE_PROPERTIES)
    depths: dict[SceneObject | None, int] = {None: 0}
    for item in scene.objects:
        properties.claim(len(item.properties) + len(item.mesh_properties))
        numbers = [item.matrix]
        if item.surface is not None:
            triangles.claim(len(item.surface.triangles))
            vertices.claim(len(item.surface.vertices))
            numbers += [item.surface.vertices, item.surface.vertices @ item.matrix[:3, :3].T]
        if not all((np.abs(values) <= limits.MAX_COORDINATE).all() for values in numbers):
            message = f"{excerpt(item.name)} has a coordinate that is NaN, infinite or past {limits.MAX_COORDINATE:g}"
            raise MeshFileError(message, "Delete the broken vertices, or reset the object's transform.")
        depth = 1
        above = item.parent
        while above is not None and above not in depths and depth <= limits.MAX_SCENE_DEPTH:
            depth = depth + 1
            above = above.parent
        depths[item] = depth + depths.get(above, 0)
        if depths[item] > limits.MAX_SCENE_DEPTH:
            message = f"{excerpt(item.name)} is nested more than {limits.MAX_SCENE_DEPTH} parents deep"
            raise MeshFileError(message, "Flatten the hierarchy.")
