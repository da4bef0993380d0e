"""Real Blender exports, against what Blender itself measured.

To try others, make them with tests/blender/make_exports.py SEED FOLDER and set JOLT_ASSETS_EXPORTS to their folder.
"""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from jolt_assets import convert, validate
from tests.convert.measuring import all_shapes, measure, placed, world_mesh
from tests.convert.modelling import EXPORTS
from tests.support.blender import blender

FOLDER = Path(os.environ.get("JOLT_ASSETS_EXPORTS", EXPORTS))
SCENES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))["scenes"]
MARKS = {"UCX_": "convex", "UBX_": "box", "USP_": "sphere", "UCP_": "capsule", "-convcol": "convex", "-col": "mesh"}
MARK = re.compile(r"^U(CX|BX|SP|CP)_|-(conv)?col(?=(only)?(\.\d+)?$)")
RIGID_SHAPES = {"CONVEX_HULL": "convex", "CONE": "tapered_cylinder"}
REFUSED = {
    **{f"flat_convex.{ending}": "flat-hull" for ending in ("glb", "gltf", "obj")},
    "control_panel_mistakes.extras.glb": "duplicate-key",
}
WARNINGS = {
    "centimetres": {"unlikely-units"},
    "godot_hints": {"not-converted"},
    "hidden_colliders": {"collider-off-mesh"},
    "shear": {"poor-fit"},
    "rigid_bodies": {"moving-mesh"},
}


def cases():
    for scene_name, scene in SCENES.items():
        for name, file in scene["files"].items():
            marks = [pytest.mark.blender] if file["format"] in ("blend", "fbx") else []
            yield pytest.param(scene_name, name, id=name, marks=marks)


def own_name(record):
    return record.get("instance_of", record["name"])


def wanted_type(record, kind):
    if "rigid_body" in record and kind == "blend":
        shape, is_active = record["rigid_body"]["collision_shape"], record["rigid_body"]["type"] == "ACTIVE"
        return "convex" if shape == "MESH" and is_active else RIGID_SHAPES.get(shape, shape.lower())
    if mark := MARK.search(own_name(record)):
        return "convex" if record["sheared"] and mark[0] in ("UBX_", "USP_") else MARKS[mark[0]]
    return None


def as_exported(record, name):
    """The object as the file has it, or None where Blender's glTF exporter writes a wrong transform."""
    if name.endswith((".glb", ".gltf")):
        if name == "shear.flattened.glb":
            return None if record["sheared"] else record
        if "Ctrl+P" in record.get("authored", {}).get("remark", ""):
            return None
        if name != "modifiers.applied.glb":
            return record | record.get("without_modifiers", {})
    return record


def check_lands_on(document, shape_name, records, shape_type, *, unit, tolerance, is_clean):
    found = measure(*world_mesh(document, shape_name))
    corners = np.array([record["bounds"] for record in records]).reshape(-1, 3) * unit * (-1, 1, 1)
    bounds = np.array([corners.min(axis=0), corners.max(axis=0)])
    size = np.ptp(bounds, axis=0).max()
    if shape_type in ("sphere", "capsule"):  # the round shape holds the faceted one, turned in any way
        assert found.bounds == pytest.approx(bounds, abs=0.04 * size)
        assert found.bounds.mean(axis=0) == pytest.approx(bounds.mean(axis=0), abs=tolerance * size)
        return
    is_reduced = shape_type == "convex" and records[0]["vertices"] > 256
    assert found.bounds == pytest.approx(bounds, abs=(0.01 if is_reduced else tolerance) * size)
    if shape_type != "mesh":
        assert found.volume == pytest.approx(
            records[0]["hull_volume"] * unit**3, rel=0.03 if is_reduced else 10 * tolerance
        )
    elif is_clean:
        areas = np.array([record["area"] for record in records])
        centroid = areas @ [record["surface_centroid"] for record in records] / areas.sum() * unit * (-1, 1, 1)
        assert found.area == pytest.approx(areas.sum() * unit**2, rel=10 * tolerance)
        assert found.centroid == pytest.approx(centroid, abs=10 * tolerance * size)
        if all(record["closed"] for record in records):
            assert found.volume == pytest.approx(sum(r["volume"] for r in records) * unit**3, rel=10 * tolerance)


@pytest.mark.parametrize(("scene_name", "name"), list(cases()))
def test_an_export_lands_where_it_was_modelled(scene_name, name):
    scene = SCENES[scene_name]
    kind = scene["files"][name]["format"]
    if "draco" in name:
        pytest.importorskip("DracoPy")
    result = convert(FOLDER / name, blender=blender() if kind in ("blend", "fbx") else None)
    if scene_name == "modifiers" and kind in ("glb", "gltf") and "applied" not in name:
        # Without its Solidify modifier, the roof is a plane.
        assert any(finding.code == "flat-part" and "Apply Modifiers" in finding.hint for finding in result.findings)
        return
    if name in REFUSED:
        assert REFUSED[name] in {finding.code for finding in result.findings}
        assert not result.ok
        return
    (document,) = result.documents
    assert validate(document).findings == []
    warnings = {finding.code for finding in result.findings if finding.severity == "warning"}
    assert warnings <= WARNINGS.get(scene_name, set()) | {"mesh-repaired", "hull-reduced"}

    meshes = [record for record in scene["objects"] if record["type"] == "MESH" and name in record["files"]]
    how = {
        "unit": scene["metres_per_unit"] if kind in ("blend", "fbx") else 1,
        "tolerance": 2e-4 if "draco" in name else 2e-5,
        "is_clean": scene_name != "dirty_level",
    }
    if kind in ("stl", "ply"):
        how["is_clean"] &= scene_name != "dense_sphere"  # its poles have triangles too small for Jolt
        check_lands_on(document, None, meshes, "mesh", **how)
        return
    is_marked = any(wanted_type(record, kind) for record in meshes)
    colliders = [record for record in meshes if wanted_type(record, kind) not in (None, "compound") or not is_marked]
    shapes = [shape for shape, _ in all_shapes(document)]
    assert len(shapes) == len(colliders)
    for record in filter(None, (as_exported(record, name) for record in colliders)):
        shape = shape_of(record, shapes, document, kind)
        assert shape.type == (wanted_type(record, kind) or "mesh")
        if "rigid_body" not in record or kind != "blend" or shape.type in ("convex", "mesh"):
            check_lands_on(document, shape.name, [record], shape.type, **how)
        for field in ("size", "radius") if not record["sheared"] else ():
            if typed := record.get("authored", {}).get(field):
                assert np.sort(getattr(shape, field), axis=None) == pytest.approx(np.sort(typed, axis=None), abs=1e-4)


def shape_of(record, shapes, document, kind):
    """The shape with the object's name. An OBJ has no instancers and no spaces, so there it is the nearest namesake."""
    if kind != "obj":
        return next(shape for shape in shapes if shape.name == record["name"])
    namesakes = [shape for shape in shapes if shape.name.partition(" #")[0] == own_name(record).replace(" ", "_")]
    centre = np.mean(record["bounds"], axis=0) * (-1, 1, 1)
    return min(namesakes, key=lambda s: np.linalg.norm(measure(*world_mesh(document, s.name)).bounds.mean(0) - centre))


@pytest.mark.parametrize("ending", ["glb", "gltf", "obj", "stl", "ply"])
def test_a_dirty_level_loses_only_its_repeats_and_faces_up(ending):
    (record,) = SCENES["dirty_level"]["objects"]
    vertices, triangles = world_mesh(convert(FOLDER / f"dirty_level.{ending}").documents[0])
    a, b, c = vertices[triangles.T]
    normals = np.cross(b - a, c - a) / 2
    floor = normals[np.abs(normals[:, 2]) > 0.9 * np.linalg.norm(normals, axis=1)]
    floor = floor[np.linalg.norm(floor, axis=1) > 1e-3]  # not the sliver
    assert len(floor) == 40
    assert floor[:, 2].min() > 0
    assert measure(vertices, triangles).area == pytest.approx(record["area"] - 4 * np.linalg.norm(floor[0]), rel=1e-4)


@pytest.mark.parametrize("ending", ["glb", "gltf", "obj", "stl", "ply"])
def test_terrain_becomes_a_height_field(ending):
    (record,) = SCENES["terrain"]["objects"]
    mesh = convert(FOLDER / f"terrain.{ending}").documents[0]
    result = convert(FOLDER / f"terrain.{ending}", shape="heightfield")
    (field,) = result.documents[0].shapes
    assert result.findings == ()
    assert field.sample_count == record["authored"]["samples"]
    assert sorted(field.cell_size) == pytest.approx(sorted(record["authored"]["spacing"]), rel=1e-5)
    samples, vertices = world_mesh(result.documents[0])[0], world_mesh(mesh)[0]
    assert np.linalg.norm(samples[:, None] - vertices, axis=2).min(axis=1).max() < 1e-4


@pytest.mark.parametrize("ending", ["glb", "gltf", "obj", "stl", "ply"])
def test_centimetres_are_noticed_and_scale_mends_them(ending):
    path = FOLDER / f"centimetres.{ending}"
    warned, scaled = convert(path), convert(path, scale=0.01)
    assert [(f.code, "--scale 0.01" in f.hint) for f in warned.findings] == [("unlikely-units", True)]
    assert scaled.findings == convert(path, scale=1).findings == ()
    large, small = (measure(*world_mesh(result.documents[0])).bounds for result in (warned, scaled))
    assert small == pytest.approx(large / 100, abs=1e-5)


@pytest.mark.parametrize("ending", ["glb", "obj"])
def test_flat_hulls_are_named_and_can_be_thickened(ending):
    path, records = FOLDER / f"flat_convex.{ending}", SCENES["flat_convex"]["objects"]
    errors = [finding for finding in convert(path).findings if finding.severity == "error"]
    for record in records:
        if record["hull_volume"] == 0:
            assert any(f'"{record["name"]}"' in error.message and "--thicken" in error.hint for error in errors)
    (document,) = convert(path, thicken=0.01).documents
    for record in records:
        one_side = record["area"] / (2 if record["closed"] else 1)
        assert measure(*world_mesh(document, record["name"])).volume == pytest.approx(0.01 * one_side, rel=0.01)


@pytest.mark.coacd
def test_decomposed_props_keep_their_openings():
    result = convert(FOLDER / "concave_props.glb", shape="decompose", split=True)
    documents = {document.name: document for document in result.documents}
    assert result.findings == ()
    for record in SCENES["concave_props"]["objects"]:
        document, opening = documents[record["name"]], np.multiply(record["authored"]["open_point"], (-1, 1, 1))
        hulls = [ConvexHull(placed(shape, shape.points)) for shape in document.shapes]
        assert all((hull.equations @ [*opening, 1]).max() > 0 for hull in hulls)
        assert 0.9 < sum(hull.volume for hull in hulls) / record["volume"] < 1.6
        assert document.bodies == []
