"""Auto Collider: the shapes of `--as auto` for some objects of a scene, as meshes, and their fit after an edit."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from jolt_assets._addon.open_scene import OpenScene
from jolt_assets._base.findings import Severity
from jolt_assets._base.wording import counted, listed
from jolt_assets._convert.colliders.automatic import (
    SHAPES_LIMITED,
    TOLERANCE_NOT_REACHED,
    automatic_colliders,
    fit_in_words,
)
from jolt_assets._convert.colliders.collider import Collider
from jolt_assets._convert.log import Log, quoted
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.roles import assign_roles
from jolt_assets._convert.options import choose_options
from jolt_assets._convert.tuning.file import read_tuning
from jolt_assets._geometry.fit.inputs import ConvexPoints, Shape, TriangleMesh, UnusableModelError
from jolt_assets._geometry.fit.measure import measure_fit
from jolt_assets._geometry.hull import exact_hull
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._geometry.tessellation import primitive_triangles
from jolt_assets._scene import read_scene
from jolt_assets._scene.placement import place_scene
from jolt_assets._scene.scene import Scene, SceneObject

_GROUNDS = ("plane", "heightfield")


def fit_colliders(
    source: OpenScene, names: Collection[str], *, tolerance: float, opening: float, max_shapes: int
) -> dict[str, Any]:
    """Return the `fits` of the named objects, each fitted alone, and the `failures`. The lengths are percentages."""
    flags = {"tolerance": f"{tolerance:g}%", "opening": f"{opening:g}%", "max_shapes": max_shapes, "split": True}
    options = choose_options(flags, read_tuning(source.model).options, source.recipe, source.config)
    whole = read_scene(source.model, blender=source.blender)
    # The member of a collection instance may have the name of the scene's own object, and lies deeper.
    deepest_first = sorted(whole.objects, key=lambda item: -len([*item.ancestors()]))
    chosen = {item.name: item for item in deepest_first if item.name in names and _has_faces(item)}
    scene = Scene(
        objects=[SceneObject(name=name, matrix=one.matrix, surface=one.surface) for name, one in chosen.items()]
    )
    scale = options.scale or whole.metres_per_unit
    place_scene(scene, scale, mirror_x=False)
    log = Log(source.copy, ())
    by_object: defaultdict[str, list[Collider]] = defaultdict(list)
    if chosen:
        for collider in automatic_colliders(assign_roles(scene, "auto", "none", log), [], options, log):
            by_object[collider.part.label].append(collider)
    shortfalls = [
        one.message for one in log.findings() if one.code in (TOLERANCE_NOT_REACHED.code, SHAPES_LIMITED.code)
    ]
    fits = {
        name: _fit(colliders, scale, is_short=any(text.startswith(f"{quoted(name)}:") for text in shortfalls))
        | {"pose": chosen[name].matrix.tolist()}
        for name, colliders in by_object.items()
    }
    failures = [f"{quoted(name)} has no faces." for name in names if name not in chosen]
    failures += [
        f"{one.message}."
        for one in log.findings()
        if one.severity is not Severity.NOTE and one.message not in shortfalls
    ]
    return {"fits": fits, "failures": failures}


def _has_faces(item: SceneObject) -> bool:
    return item.surface is not None and len(item.surface.triangles) > 0


def _fit(colliders: list[Collider], scale: float, *, is_short: bool) -> dict[str, Any]:
    union = colliders[0].union
    assert union
    return _verdict(colliders, union.fit, is_short=is_short) | {"shapes": [_shape(one, scale) for one in colliders]}


def _verdict(colliders: list[Collider], reached: str, *, is_short: bool) -> dict[str, Any]:
    kinds = [collider.type for collider in colliders]
    nouns = {"box": ("box", "boxes"), "convex": ("hull", ""), "mesh": ("mesh", "meshes")}
    counts = (counted(kinds.count(kind), *nouns.get(kind, (kind.replace("_", " "), ""))) for kind in sorted(set(kinds)))
    summary = f"{listed(counts, 'and')}, within {reached}" + (", which misses the tolerance" if is_short else "")
    return {"summary": summary, "is_within_tolerance": not is_short}


def _shape(collider: Collider, scale: float) -> dict[str, Any]:
    """Return a shape as a mesh and its matrix in the world, in the scene's units."""
    matrix = collider.frame.matrix()
    if collider.type == "convex":
        hull = exact_hull(collider.fields["points"])
        middle = hull.vertices.mean(axis=0)  # an origin to turn and scale it about
        vertices, triangles = hull.vertices - middle, hull.triangles
        matrix[:3, 3] = collider.frame.place(middle)
    else:
        vertices, triangles = primitive_triangles(collider.type, collider.fields)
    matrix[:3, 3] /= scale
    mesh = {"vertices": np.divide(vertices, scale).tolist(), "triangles": triangles.tolist()}
    return {"type": collider.type, "matrix": matrix.tolist(), **mesh}


def measure_colliders(
    source: OpenScene, models: Mapping[str, Collection[str]], *, tolerance: float, opening: float
) -> dict[str, Any]:
    """Return the `fits` of models to what the named objects below each convert to, and the `failures`."""
    below: defaultdict[Part, list[Collider]] = defaultdict(list)
    for assembly in source.draft().log.assemblies:
        for _, collider in assembly.shapes:
            model = collider.part.parent
            if model and collider.part.label in models.get(model.label, ()) and collider.type not in _GROUNDS:
                below[model].append(collider)
    measured = {model.label: _measured(model, colliders, tolerance, opening) for model, colliders in below.items()}
    fits = {name: fit for name, fit in measured.items() if fit}
    failures = [f"{quoted(name)} has no faces, or no colliders that convert." for name in models if name not in fits]
    return {"fits": fits, "failures": failures}


def _measured(model: Part, colliders: list[Collider], tolerance: float, opening: float) -> dict[str, Any] | None:
    """Return the fit of colliders to a model, or None if that has no surface. The lengths are percentages."""
    item = next((child.item for child in model.children if child.item.split_from), model.item)
    if not (item.surface and _has_faces(item)):
        return None
    mesh = item.surface.transformed(item.matrix)
    percent = float(np.linalg.norm(np.ptp(mesh.used_points(), axis=0))) / 100
    solids = [_solid(collider) for collider in colliders]
    try:
        fit = measure_fit(
            mesh.vertices,
            mesh.triangles,
            solids,
            tolerance=tolerance * percent or None,  # a share of a model that is one point, which is refused
            opening=opening * percent or None,
        )
    except UnusableModelError:
        return None
    reached = fit_in_words(max(fit.depth, fit.below_base), fit.tolerance, fit.diagonal)
    return _verdict(colliders, reached, is_short=not fit.within_tolerance or fit.below_base > fit.tolerance)


def _solid(collider: Collider) -> Shape:
    fields, frame = collider.fields, collider.frame
    if collider.type == "convex":
        return ConvexPoints(fields["points"], frame)
    if collider.type == "mesh":
        return TriangleMesh(fields["vertices"], fields["triangles"], frame)
    return Primitive(collider.type, fields, frame)
