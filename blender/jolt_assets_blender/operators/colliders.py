"""Auto Collider: the command fits the shapes, and each becomes an object to edit."""

from typing import Any

import bmesh
import bpy
from bpy.types import Context, Mesh, Object
from mathutils import Matrix

from ..client.command import CommandError
from ..storage import properties
from ..storage.declaring import declared
from ..storage.fits import colliders_of, fit_state, fitted_colliders, is_fitted, record_fit
from ..storage.forms import AUTO_COLLIDER, FIT_PROPERTY
from .objects import add_object, select_only
from .request import Request

_WITH_SURFACE = ("MESH", "CURVE", "SURFACE", "FONT", "META")
_FLAT = 1e-3  # radians between two triangles that are one face


def _models(context: Context) -> list[Object]:
    """Return the selected models. An empty stands for the meshes below it, and a fitted collider for its model."""
    found: list[Object] = []
    for item in properties.selection(context):
        if is_fitted(item):
            found += filter(None, [item.parent])
        else:
            found += _meshes_below(item) if item.type == "EMPTY" else [item]
    return [item for item in dict.fromkeys(found) if item.type in _WITH_SURFACE and not properties.is_linked(item)]


def _meshes_below(item: Object) -> list[Object]:
    """Return the objects below one, without controls and those that are marked already."""
    children = [child for child in item.children if not properties.has_any(child, ["type"])]
    bare = [child for child in children if fitted_colliders(child) or not properties.has_any(child, ["shape"])]
    return [*bare, *(deeper for child in children for deeper in _meshes_below(child))]


def _option(name: str) -> Any:
    return declared(AUTO_COLLIDER[name], default=AUTO_COLLIDER[name].default, options={"SKIP_SAVE"})


class FitRequest(Request):
    """The base of the operators whose answer has the `fits` of some models, and the `failures`."""

    bl_options = {"UNDO"}

    def apply(self, context: Context, model: Object, fit: dict[str, Any]) -> None:
        raise NotImplementedError

    def finish(self, context: Context, answer: dict[str, Any]) -> None:
        found = {name: fit for name, fit in answer["fits"].items() if name in context.scene.objects}
        if not found:
            raise CommandError(" ".join(answer["failures"]) or "The model is no longer in the scene")
        for warning in answer["failures"]:
            self.report({"WARNING"}, warning)
        for name, fit in found.items():
            self.apply(context, context.scene.objects[name], fit)
            self.report({"INFO" if fit["is_within_tolerance"] else "WARNING"}, f'"{name}": {fit["summary"]}')
        context.view_layer.update()


class AutoCollider(FitRequest):
    """Fit a few boxes, round shapes and hulls to each selected model, in place of those from an earlier run"""

    bl_idname = "jolt_assets.auto_collider"
    bl_label = "Auto Collider"
    action = "fit"
    activity = "Fitting colliders"

    tolerance: _option("tolerance")
    opening: _option("opening")
    max_shapes: _option("max_shapes")

    def arguments(self, context: Context) -> dict[str, Any]:
        context.view_layer.update()
        if not (models := _models(context)):
            raise CommandError("Select a model of this file that has a mesh")
        return {"objects": [item.name for item in models], **{name: getattr(self, name) for name in AUTO_COLLIDER}}

    def apply(self, context: Context, model: Object, fit: dict[str, Any]) -> None:
        earlier = fitted_colliders(model)
        if any(collider.mode != "OBJECT" for collider in earlier):
            bpy.ops.object.mode_set(mode="OBJECT")
        if context.view_layer.objects.active in earlier:
            select_only(context, model)  # since the collider is about to go
        _replace_colliders(model, fit)
        record_fit(model, fit["summary"], fit_state(model))


class MeasureFit(FitRequest):
    """Measure how well the colliders below each selected model fit it, as they are now"""

    bl_idname = "jolt_assets.measure_fit"
    bl_label = "Measure Fit"
    action = "measure"
    activity = "Measuring the fit"

    tolerance: _option("tolerance")
    opening: _option("opening")

    def arguments(self, context: Context) -> dict[str, Any]:
        context.view_layer.update()
        if not (models := [model for model in _models(context) if colliders_of(model)]):
            raise CommandError("Select a model that Auto Collider has fitted")
        self._states = {model.name: fit_state(model) for model in models}
        objects = {model.name: [collider.name for collider in colliders_of(model)] for model in models}
        return {"objects": objects, "tolerance": self.tolerance, "opening": self.opening}

    def apply(self, context: Context, model: Object, fit: dict[str, Any]) -> None:
        record_fit(model, fit["summary"], self._states[model.name])


def _replace_colliders(model: Object, fit: dict[str, Any]) -> None:
    # An animated or simulated model may stand elsewhere in the copy than it does here.
    undo_pose = Matrix(fit["pose"]).inverted_safe()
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
        properties.write(collider, FIT_PROPERTY, True)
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


CLASSES = (AutoCollider, MeasureFit)
