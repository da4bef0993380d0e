"""Auto Collider: the shapes of `--as auto` for some objects of a scene, as meshes that convert back to them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np

from jolt_assets._addon.open_scene import OpenScene
from jolt_assets._base.findings import Severity
from jolt_assets._base.wording import counted, listed
from jolt_assets._convert.colliders.automatic import SHAPES_LIMITED, TOLERANCE_NOT_REACHED, automatic_colliders
from jolt_assets._convert.colliders.collider import Collider
from jolt_assets._convert.log import Log, quoted
from jolt_assets._convert.objects.roles import assign_roles
from jolt_assets._convert.options import choose_options
from jolt_assets._convert.tuning.file import read_tuning
from jolt_assets._geometry.hull import exact_hull
from jolt_assets._geometry.tessellation import primitive_triangles
from jolt_assets._scene import read_scene
from jolt_assets._scene.placement import place_scene
from jolt_assets._scene.scene import Scene, SceneObject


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
    kinds = [collider.type for collider in colliders]
    nouns = {"box": ("box", "boxes"), "convex": ("hull", "")}
    counts = (counted(kinds.count(kind), *nouns.get(kind, (kind.replace("_", " "), ""))) for kind in sorted(set(kinds)))
    union = colliders[0].union
    assert union
    summary = f"{listed(counts, 'and')}, within {union.fit}" + (", which misses the tolerance" if is_short else "")
    return {
        "summary": summary,
        "is_within_tolerance": not is_short,
        "shapes": [_shape(one, scale) for one in colliders],
    }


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
