"""Shapes and bodies from OMI's physics, against values worked out by hand from its text and Godot's source.

glTF's point (x, y, z) is the asset's (x, −z, y), and with mirror-X (−x, −z, y).
"""

import copy
import math

import numpy as np
import pytest

from jolt_assets import convert
from tests.convert.omi import BODY, COLLIDER, DYNAMIC, JOINT, KINEMATIC, SHAPE, STATIC, OmiFile, every_spelling
from tests.convert.physics import PHYSICS, turn
from tests.convert.test_physics_bodies import BOTH_WAYS, by_key, dimensions, pairs_apart
from tests.support.documents import places

NOTE, WARNING = "physics-approximated", "not-converted"


@pytest.fixture
def gltf():
    return OmiFile()


def summary(document):
    return {key: (body.motion, body.sensor, len(body.shapes)) for key, body in by_key(document).items()}


def pill(radius, height):
    return {"type": "capsule", "radius": radius, "height": height}


@pytest.mark.parametrize(
    ("kind", "parameters", "expected"),
    [
        ("box", {}, {"type": "box", "size": (1, 1, 1)}),
        ("box", {"size": [1, 2, 3]}, {"type": "box", "size": (1, 3, 2)}),
        ("sphere", {}, {"type": "sphere", "radius": 0.5}),
        ("cylinder", {}, {"type": "cylinder", "radius": 0.5, "height": 2}),
        ("cylinder", {"radius": 2, "height": 3}, {"type": "cylinder", "radius": 2, "height": 3}),
        (
            "cylinder",
            {"radiusTop": 0},
            {"type": "tapered_cylinder", "top_radius": 0, "bottom_radius": 0.5, "height": 2},
        ),
        ("capsule", {}, pill(0.5, 2)),
        ("capsule", {"radius": 0.25, "height": 3}, pill(0.25, 3)),
        ("capsule", {"radius": 0.25}, pill(0.25, 2)),
        ("capsule", {"radius": 2, "height": 1}, pill(0.5, 1)),
        ("capsule", {"radiusTop": 0.25, "radiusBottom": 0.25, "height": 3}, pill(0.25, 3.5)),
        ("capsule", {"radiusTop": 0.25, "radius": 0.25}, pill(0.25, 1.5)),
        (
            "capsule",
            {"radiusTop": 1},
            {"type": "tapered_capsule", "top_radius": 1, "bottom_radius": 0.5, "height": 2.5},
        ),
    ],
)
@pytest.mark.parametrize("spelling", ["current", "shape node", "collider", "inline collider"])
def test_shapes(gltf, physics, spelling, kind, parameters, expected):
    flat = {"type": kind, **parameters}
    if spelling == "current":
        gltf.node("It", collider=gltf.volume(kind, **parameters))
    elif spelling == "collider":
        gltf.older_collider("It", kind, **parameters)
    else:
        gltf.node(
            "It",
            extensions={SHAPE: {"shape": gltf.resource("shapes", flat)}} if "node" in spelling else {COLLIDER: flat},
        )
    (shape,) = physics().shapes
    assert dimensions(shape) == expected


def test_a_capsules_height_without_a_radius_depends_on_the_spelling(gltf, physics):
    gltf.node("Current", collider=gltf.volume("capsule", height=3))
    gltf.older_collider("Older", "capsule", height=3)
    assert [shape.height for shape in physics(NOTE).shapes] == [4, 3]


def test_a_capsule_with_a_pointed_end_is_a_hull(gltf, physics):
    gltf.node("Drop", collider=gltf.volume("capsule", height=1, radiusTop=0, radiusBottom=0.25))
    (shape,) = physics().shapes
    assert shape.type == "convex"
    assert np.ptp(shape.points, axis=0) == pytest.approx([0.5, 0.5, 1.25], abs=0.01)


def test_hulls_and_meshes_are_scaled_with_their_nodes(gltf, physics):
    mesh = gltf.mesh()
    gltf.node("A", collider=gltf.volume("convex", mesh=mesh), scale=[2, 1, 1])
    gltf.node("B", collider=gltf.volume("trimesh", mesh=mesh), scale=[-1, 1, 1])
    gltf.older_collider("C", "hull", mesh=mesh)
    gltf.node("Looks", mesh=mesh)
    wide, surface, hull = physics().shapes
    assert [np.ptp(shape.points, axis=0).tolist() for shape in (wide, hull)] == [[2, 3, 2], [1, 3, 2]]
    assert np.linalg.det(np.array(surface.vertices)[np.array(surface.triangles)]).sum() / 6 == pytest.approx(6)


def test_each_motion_is_a_body_with_the_colliders_below_it(gltf, physics):
    inner = gltf.body("Fixed", motion=STATIC)
    gltf.node("Cart", gltf.node("Pivot", gltf.node("Bed", collider=gltf.volume())), inner, motion=DYNAMIC)
    gltf.node("Lift", motion=KINEMATIC, collider=gltf.volume())
    gltf.node("Stairs", *(gltf.node(name, collider=gltf.volume()) for name in "AB"), collider={"shape": -1})
    gltf.node("Floor", collider=gltf.volume())
    document = physics()
    assert [shape.name for shape in document.shapes] == ["Floor"]
    assert summary(document) == {
        "cart": ("dynamic", False, 1),
        "fixed": ("static", False, 1),
        "lift": ("kinematic", False, 1),
        "stairs": ("static", False, 2),
    }
    assert [body.mass for body in document.bodies] == [1, None, None, None]


@pytest.mark.parametrize(
    ("kind", "motion", "codes"),
    [
        ("static", "static", []),
        ("kinematic", "kinematic", []),
        ("character", "kinematic", [NOTE]),
        ("rigid", "dynamic", []),
        ("vehicle", "dynamic", [NOTE]),
        ("trigger", "static", []),
    ],
)
def test_the_bodies_of_godot_up_to_4_2(gltf, physics, kind, motion, codes):
    gltf.node("It", gltf.older_collider("Shape"), extensions={BODY: {"type": kind, "inertiaTensor": [0] * 9}})
    body = physics(*codes).body
    assert (body.motion, body.sensor) == (motion, kind == "trigger")


@BOTH_WAYS
def test_velocities_are_in_the_worlds_space_and_the_centre_in_the_nodes(gltf, physics, mirror_x, x):
    motion = {"linearVelocity": [1, 2, 3], "angularVelocity": [4, 5, 6], "centerOfMass": [0.25, 0, 0]}
    gltf.body("It", motion={**DYNAMIC, **motion, "mass": 7, "gravityFactor": 0.5}, rotation=turn("y", 90))
    body = physics(mirror_x=mirror_x).body
    assert (body.velocity, body.angular_velocity) == ((x, -3, 2), (4, -6 * x, 5 * x))
    assert (body.center_of_mass_offset, body.mass, body.gravity_factor) == ((0, 0.25, 0), 7, 0.5)


@pytest.mark.parametrize(
    ("extras", "codes", "expected"),
    [({}, [NOTE], (1, -0.5)), ({"jolt_mass": 9, "jolt_center_of_mass_offset": [0, 0, 0]}, [], (9, 0))],
)
def test_the_default_centre_of_mass_is_the_origin_unless_a_property_says_otherwise(
    gltf, physics, extras, codes, expected
):
    gltf.node("It", gltf.node("Box", collider=gltf.volume(), translation=[0, 0.5, 0]), motion=DYNAMIC, extras=extras)
    body = physics(*codes).body
    assert (body.mass, body.center_of_mass_offset[2]) == expected


@pytest.mark.parametrize(
    ("fields", "codes"),
    [
        ({"inertiaDiagonal": [0, 0, 0]}, []),
        ({"inertiaDiagonal": [1 / 6] * 3}, []),
        ({"inertiaTensor": [9, 0, 0, 0, 9, 0, 0, 0, 9]}, [WARNING]),
        ({"mass": 0}, [WARNING]),
    ],
)
def test_zeros_are_not_infinite(gltf, physics, fields, codes):
    gltf.body("It", motion={**DYNAMIC, **fields})
    body = physics(*codes).body
    assert (body.motion, body.mass) == ("dynamic", 1)


def test_triggers(gltf, physics):
    def triggers(*names):
        return [gltf.node(name, trigger=gltf.volume()) for name in names]

    first, second, apart = triggers("A", "B", "Apart")
    gltf.node("Listed", first, gltf.node("Pivot", second), apart, trigger={"nodes": [first, second]})
    gltf.node("Outer", *triggers("C", "D"), gltf.node("Inner", *triggers("E"), trigger={}), trigger={})
    gltf.node("Gate", *triggers("In", "Out"), motion=STATIC)
    gltf.node("Pad", collider=gltf.volume(), trigger=gltf.volume())
    gltf.node(
        "Post", gltf.older_collider("Solid"), gltf.older_collider("Near", isTrigger=True), extensions={BODY: STATIC}
    )
    assert summary(physics()) == {
        **dict.fromkeys(("listed", "outer"), ("static", True, 2)),
        **dict.fromkeys(("apart", "inner", "in", "out", "pad_trigger", "near"), ("static", True, 1)),
        "post": ("static", False, 1),
    }


def test_a_static_body_is_parted_by_its_materials(gltf, physics):
    def collider(name, friction):
        return gltf.node(name, collider=gltf.volume(material={"staticFriction": friction, "dynamicFriction": friction}))

    gltf.node("Lake", collider("Bank", 1), collider("Ice", 0.1), collider("Shore", 1), motion=STATIC)
    rubber = gltf.resource("physicsMaterials", {"restitution": 0.9})
    gltf.node("Mat", gltf.node("Top", collider=gltf.volume()), collider={"physicsMaterial": rubber})
    found = {key: (body.friction, body.restitution, len(body.shapes)) for key, body in by_key(physics()).items()}
    assert found == {"lake": (1, 0, 2), "ice": (0.1, 0, 1), "mat": (0.6, 0.9, 1)}


def test_an_empty_list_of_systems_keeps_nothing_out(gltf, physics):
    gltf.node("a", motion=DYNAMIC, collider=gltf.volume(rules={"collisionSystems": ["A"], "collideWithSystems": []}))
    gltf.node("b", motion=DYNAMIC, collider=gltf.volume(rules={"collisionSystems": ["B"], "collideWithSystems": ["A"]}))
    assert pairs_apart(physics()) == {"bb"}


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda gltf: gltf.node("It", collider=gltf.volume("")), "as when Godot can't export one"),
        (lambda gltf: gltf.node("It", collider=gltf.volume("convex", mesh=-1)), "its shape has no mesh"),
        (lambda gltf: gltf.node("It", trigger={}), "a trigger with no shape"),
        (lambda gltf: gltf.node("It", motion=STATIC), "no collider"),
        (lambda gltf: gltf.json["extensionsUsed"].append("OMI_physics_gravity"), "OMI_physics_gravity is not read"),
    ],
)
def test_what_has_no_place_is_reported(gltf, tmp_path, make, words):
    gltf.node("Floor", collider=gltf.volume())
    make(gltf)
    (finding,) = convert(gltf.finish().write(tmp_path / "model.glb")).findings
    assert (finding.code, words in finding.message) == (WARNING, True), finding.message


def test_the_khronos_extensions_win_in_a_file_with_both(gltf, physics):
    gltf.node("It", collider=gltf.volume(), extensions={PHYSICS: {"collider": {"geometry": {"mesh": gltf.mesh()}}}})
    assert [shape.type for shape in physics(WARNING).shapes] == ["mesh"]


@pytest.mark.parametrize(
    ("extension", "data", "steps"),
    [
        (BODY, {"collider": {"shape": 1}}, "/collider/shape"),
        (BODY, {"collider": {"shape": 0, "physicsMaterial": 0}}, "/collider/physicsMaterial"),
        (BODY, {"trigger": {"nodes": [0]}}, "/trigger/nodes/0"),
        (BODY, {"motion": {"type": "floating"}}, "/motion/type"),
        (BODY, {"motion": {}}, "/motion"),
        (BODY, {"type": "rigid", "mass": "heavy"}, "/mass"),
        (BODY, [], ""),
        (SHAPE, {"shape": 0.5}, "/shape"),
        (COLLIDER, {"collider": 0}, "/collider"),
        (COLLIDER, {"type": "box", "size": [1, 0, 1]}, "/size/1"),
        (COLLIDER, {"type": "cylinder", "height": 0}, ""),
        (COLLIDER, {"type": "hull", "mesh": 0}, "/mesh"),
        (JOINT, {"joint": 0, "connectedNode": 9}, "/connectedNode"),
        (JOINT, {"constraints": [0], "nodeA": 0, "nodeB": 0}, "/constraints/0"),
    ],
)
def test_malformed_physics_is_an_error_at_its_pointer(gltf, tmp_path, extension, data, steps):
    gltf.node("Sound", collider=gltf.volume())
    gltf.node("It", extensions={extension: data})
    (finding,) = convert(gltf.finish().write(tmp_path / "model.glb")).findings
    assert (finding.code, finding.pointer) == ("bad-mesh-file", f"/nodes/1/extensions/{extension}{steps}")
    assert finding.pointer in finding.message


def test_a_malformed_shape_is_an_error_at_its_pointer(gltf, tmp_path):
    gltf.node("It", collider=gltf.volume("sphere", radius=-1))
    (finding,) = convert(gltf.finish().write(tmp_path / "model.glb")).findings
    assert finding.pointer == f"/extensions/{SHAPE}/shapes/0/sphere/radius"
    assert finding.message.endswith("input should be greater than 0")


@pytest.mark.parametrize("spelling", [0, 1])
def test_no_value_in_the_extensions_causes_a_fault(tmp_path, spelling):
    def places_in(data):
        return list(
            places({"file": data["extensions"], **dict(enumerate(node["extensions"] for node in data["nodes"]))})
        )

    gltf = every_spelling()[spelling]
    sound, random = gltf.json, np.random.default_rng(0)
    assert convert(gltf.write(tmp_path / "model.glb")).ok
    values = [None, "x", [], {}, True, -1, 0, 1, 3, 0.5, 1e-44, 1e8, 3e38, math.inf]
    outcomes = set()
    for number in range(len(places_in(sound))):
        gltf.json = copy.deepcopy(sound)
        holder, step = places_in(gltf.json)[number]
        holder[step] = values[random.integers(len(values))]
        result = convert(gltf.write(tmp_path / "model.glb"))
        outcomes.add(result.ok)
        assert result.documents or result.findings
    assert outcomes == {True, False}
