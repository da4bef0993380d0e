"""Auto Collider: the command fits the shapes, and each becomes an object to edit."""

from typing import Any

import bmesh
import bpy
from bpy.types import Context, Mesh, Object
from mathutils import Matrix

from ..client.command import CommandError
from ..storage import properties
from ..storage.declaring import declared
from ..storage.forms import AUTO_COLLIDER, FIT_PROPERTY
from .objects import add_object, select_only
from .request import Request

_WITH_SURFACE = ("MESH", "CURVE", "SURFACE", "FONT", "META")
_FLAT = 1e-3  # radians between two triangles that are one face


def fitted_colliders(item: Object) -> list[Object]:
    """Return the colliders that Auto Collider made for an object."""
    return [child for child in item.children if _is_fitted(child)]


def _is_fitted(item: Object) -> bool:
    return properties.has_any(item, [FIT_PROPERTY])


def _models(context: Context) -> list[Object]:
    """Return the selected models. An empty stands for the meshes below it, and a fitted collider for its model."""
    found: list[Object] = []
    for item in properties.selection(context):
        if _is_fitted(item):
            found += filter(None, [item.parent])
        else:
            found += _meshes_below(item) if item.type == "EMPTY" else [item]
    return [item for item in dict.fromkeys(found) if item.type in _WITH_SURFACE and not item.library]


def _meshes_below(item: Object) -> list[Object]:
    """Return the objects below one, without controls and those that are marked already."""
    children = [child for child in item.children if not properties.has_any(child, ["type"])]
    bare = [child for child in children if fitted_colliders(child) or not properties.has_any(child, ["shape"])]
    return [*bare, *(deeper for child in children for deeper in _meshes_below(child))]


class AutoCollider(Request):
    """Fit a few boxes, round shapes and hulls to each selected model, in place of those from an earlier run"""

    bl_idname = "jolt_assets.auto_collider"
    bl_label = "Auto Collider"
    bl_options = {"UNDO"}
    action = "fit"
    activity = "Fitting colliders"

    tolerance: declared(AUTO_COLLIDER["tolerance"], default=AUTO_COLLIDER["tolerance"].default, options={"SKIP_SAVE"})
    opening: declared(AUTO_COLLIDER["opening"], default=AUTO_COLLIDER["opening"].default, options={"SKIP_SAVE"})
    max_shapes: declared(
        AUTO_COLLIDER["max_shapes"], default=AUTO_COLLIDER["max_shapes"].default, options={"SKIP_SAVE"}
    )

    def arguments(self, context: Context) -> dict[str, Any]:
        context.view_layer.update()
        if not (models := _models(context)):
            raise CommandError("Select a model that has a mesh")
        self._poses = {item.name: item.matrix_world.inverted_safe() for item in models}
        return {"objects": list(self._poses), **{name: getattr(self, name) for name in AUTO_COLLIDER}}

    def finish(self, context: Context, answer: dict[str, Any]) -> None:
        fits = {name: fit for name, fit in answer["fits"].items() if name in context.scene.objects}
        active = context.view_layer.objects.active
        if active and _is_fitted(active) and active.parent and active.parent.name in fits:
            select_only(context, active.parent)  # since the collider is about to go
        for name, fit in fits.items():
            _replace_colliders(context.scene.objects[name], fit, self._poses[name])
        context.view_layer.update()
        if not fits:
            raise CommandError(" ".join(answer["failures"]) or "The model is no longer in the scene")
        for warning in answer["failures"]:
            self.report({"WARNING"}, warning)
        for name, fit in fits.items():
            self.report({"INFO" if fit["is_within_tolerance"] else "WARNING"}, f'"{name}": {fit["summary"]}')


def _replace_colliders(model: Object, fit: dict[str, Any], undo_pose: Matrix) -> None:
    for earlier in fitted_colliders(model):
        mesh = earlier.data
        for child in earlier.children:
            pose = child.matrix_world.copy()
            child.parent, child.matrix_parent_inverse, child.matrix_basis = (
                model,
                model.matrix_world.inverted_safe(),
                pose,
            )
        bpy.data.objects.remove(earlier)
        if isinstance(mesh, Mesh) and not mesh.users:
            bpy.data.meshes.remove(mesh)
    for number, shape in enumerate(fit["shapes"], 1):
        name = f"Collider {number:02} {model.name}"
        collider = add_object(name, _mesh(name, shape), beside=model)
        # As Ctrl+P does, so that the model's scale does not distort it.
        collider.parent, collider.matrix_parent_inverse = model, undo_pose
        collider.matrix_basis = Matrix(shape["matrix"])
        collider.display_type = "WIRE"
        collider.hide_render = True
        properties.write(collider, "shape", shape["type"])
        properties.write(collider, FIT_PROPERTY, fit["summary"])
    properties.write(model, "shape", "none")


def _mesh(name: str, shape: dict[str, Any]) -> Mesh:
    """Return a shape's mesh, with whole faces in place of triangles."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(shape["vertices"], [], shape["triangles"])
    edited = bmesh.new()
    edited.from_mesh(mesh)
    flat = [edge for edge in edited.edges if edge.calc_face_angle(1.0) < _FLAT]
    bmesh.ops.dissolve_edges(edited, edges=flat)
    edited.to_mesh(mesh)
    edited.free()
    return mesh


CLASSES = (AutoCollider,)
