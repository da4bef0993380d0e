"""Shapes and bodies from other tools' glTF physics, against values worked out by hand from the extensions' text.

glTF's point (x, y, z) is the asset's (x, −z, y), and with mirror-X (−x, −z, y).
"""

import copy
import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from jolt_assets import convert
from tests.convert.modelling import box
from tests.convert.physics import PHYSICS, lock, turn
from tests.support.documents import places

BOTH_WAYS = pytest.mark.parametrize(("mirror_x", "x"), [(True, -1), (False, 1)])


def dimensions(shape):
    return shape.model_dump(exclude={"id", "key", "name", "position", "rotation", "cache_key", "extras"})


def by_key(document):
    return {body.key: body for body in document.bodies}


def placed(shape, points):
    return Rotation.from_quat(shape.rotation).apply(points) + shape.position


@pytest.mark.parametrize(
    ("kind", "parameters", "scale", "expected"),
    [
        ("box", {}, [1, 1, 1], {"type": "box", "size": (1, 1, 1)}),
        ("sphere", {}, [1, 1, 1], {"type": "sphere", "radius": 0.5}),
        ("capsule", {}, [1, 1, 1], {"type": "capsule", "radius": 0.25, "height": 1}),
        ("cylinder", {}, [1, 1, 1], {"type": "cylinder", "radius": 0.25, "height": 0.5}),
        ("plane", {}, [2, 3, 4], {"type": "plane"}),
        ("box", {"size": [1, 2, 3]}, [1, 1, 1], {"type": "box", "size": (1, 3, 2)}),
        ("box", {}, [1, -2, 3], {"type": "box", "size": (1, 3, 2)}),
        ("sphere", {"radius": 1}, [-2, 2, 2], {"type": "sphere", "radius": 2}),
        ("capsule", {"height": 0}, [2, 2, 2], {"type": "capsule", "radius": 0.5, "height": 1}),
        ("cylinder", {"height": 1}, [2, 5, -2], {"type": "cylinder", "radius": 0.5, "height": 5}),
        (
            "capsule",
            {"height": 2, "radiusTop": 0.5},
            [1, 1, 1],
            {"type": "tapered_capsule", "top_radius": 0.5, "bottom_radius": 0.25, "height": 2.75},
        ),
        (
            "cylinder",
            {"radiusTop": 0},
            [1, 1, 1],
            {"type": "tapered_cylinder", "top_radius": 0, "bottom_radius": 0.25, "height": 0.5},
        ),
    ],
)
def test_implicit_shapes(gltf, physics, kind, parameters, scale, expected):
    gltf.node("It", collider=gltf.volume(kind, **parameters), scale=scale, mesh=gltf.mesh())
    (shape,) = physics().shapes
    assert dimensions(shape) == expected


@BOTH_WAYS
@pytest.mark.parametrize("kind", ["cylinder", "plane"])
@pytest.mark.parametrize(("scale", "top"), [([1, 1, 1], -1), ([1, -1, 1], 1), ([-1, 1, 1], -1)])
def test_a_shape_points_along_its_nodes_y(gltf, physics, kind, scale, top, mirror_x, x):
    gltf.node("It", collider=gltf.volume(kind), rotation=turn("z", 90), translation=[1, 2, 3], scale=scale)
    (shape,) = physics(mirror_x=mirror_x).shapes
    assert placed(shape, [0, 0, 1]) == pytest.approx([(1 + top) * x, -3, 2], abs=1e-6)


def test_up_and_scale_apply_to_physics_too(gltf, physics):
    gltf.node("It", collider=gltf.volume("capsule", height=100), motion={"linearVelocity": [0, 0, 50]})
    document = physics(up="z", scale=0.1)
    assert placed(document.shapes[0], [0, 0, 1]) == pytest.approx([0, 1, 0], abs=1e-6)
    assert (document.shapes[0].height, document.body.velocity) == (10.05, (0, 0, 5))


@pytest.mark.parametrize(
    ("kind", "extents"), [("sphere", [1, 1, 2]), ("capsule", [0.5, 0.5, 2]), ("box", [2**0.5, 1, 2 * 2**0.5])]
)
def test_a_distorted_shape_becomes_its_hull(gltf, physics, kind, extents):
    rotation = turn("z", 45 if kind == "box" else 0)
    gltf.node("Squashed", gltf.node("It", collider=gltf.volume(kind), rotation=rotation), scale=[1, 2, 1])
    (shape,) = physics("poor-fit").shapes
    assert np.ptp(placed(shape, shape.points), axis=0) == pytest.approx(extents, abs=1e-5)


def test_a_finite_plane_is_two_triangles_that_face_up(gltf, physics):
    gltf.node("It", collider=gltf.volume("plane", sizeX=2, sizeZ=3))
    (shape,) = physics(mirror_x=True).shapes
    a, b, c = np.array(shape.vertices)[np.transpose(shape.triangles)]
    assert np.cross(b - a, c - a).tolist() == [[0, 0, 6]] * 2
    assert np.ptp(shape.vertices, axis=0).tolist() == [2, 3, 0]


def test_meshes_without_a_collider_are_for_looks(gltf, physics, tmp_path):
    gltf.node("Body", gltf.node("Paint", mesh=gltf.mesh()), motion={}, mesh=gltf.mesh())
    gltf.node("Sky", mesh=gltf.mesh())
    result = convert(gltf.finish().write(tmp_path / "model.glb"))
    assert [finding.code for finding in result.findings] == ["nothing-to-convert", "not-converted"]
    gltf.node("Off", collider=gltf.volume(), scale=[0, 0, 0])
    gltf.node("UCX_Body", collider=gltf.volume("sphere"), mesh=gltf.mesh())
    document = physics("not-converted")
    assert ([shape.type for shape in document.shapes], document.bodies) == (["sphere"], [])


@pytest.mark.parametrize("is_hull", [True, False])
@pytest.mark.parametrize("spelling", ["itself", "node", "mesh", "older"])
def test_hulls_and_meshes_in_each_drafts_spelling(gltf, physics, spelling, is_hull):
    mesh, looks = gltf.mesh(box((1, 2, 3), (1, 0, 0))), {}
    collider = {"geometry": {"mesh": mesh, "convexHull": is_hull}}
    if spelling == "itself":
        collider, looks = {"geometry": {"node": 0, "convexHull": is_hull}}, {"mesh": mesh}
    elif spelling == "node":
        gltf.outside.add(gltf.node("Data", mesh=mesh, translation=[9, 9, 9]))
        collider = {"geometry": {"node": 0, "convexHull": is_hull}}
    elif spelling == "older":
        shape = {"type": "mesh", "mesh": {"mesh": mesh}, "extensions": {PHYSICS: {"convexHull": is_hull}}}
        collider, gltf.json["extensions"]["KHR_collision_shapes"] = {"shape": 0}, {"shapes": [shape]}
    gltf.node("It", collider=collider, translation=[0, 5, 0], scale=[-2, 1, 1], **looks)
    (shape,) = physics().shapes
    points = placed(shape, shape.points if is_hull else shape.vertices)
    assert np.array([points.min(axis=0), points.max(axis=0)]) == pytest.approx(np.array([[-3, -1.5, 4], [-1, 1.5, 6]]))


def test_a_nodes_geometry_has_its_childrens_meshes(gltf, physics):
    child = gltf.node("Upper", mesh=gltf.mesh(), translation=[0, 4, 0])
    gltf.node("It", child, mesh=gltf.mesh(), collider={"geometry": {"node": 1}})
    (shape,) = physics().shapes
    assert (len(shape.triangles), np.max(shape.vertices, axis=0).tolist()) == (24, [0.5, 1.5, 5])


def test_a_collider_is_on_the_nearest_motion_above_it(gltf, physics):
    wheel = gltf.node("Wheel", motion={"mass": 2}, collider=gltf.volume("cylinder"), translation=[1, 0, 0])
    cab = gltf.node("Group", gltf.node("Cab", collider=gltf.volume(), translation=[0, 1, 0]), wheel)
    car = gltf.node("Car", cab, motion={"isKinematic": True}, collider=gltf.volume(), translation=[0, 0, 3])
    gltf.node("Road", car, gltf.node("Kerb", collider=gltf.volume()), collider=gltf.volume(material={}))
    document = physics()
    bodies = by_key(document)
    assert [shape.name for shape in document.shapes] == ["Kerb"]
    assert {key: (body.motion, body.friction, body.position, len(body.shapes)) for key, body in bodies.items()} == {
        "road": ("static", 0.6, (0, 0, 0), 1),
        "car": ("kinematic", 0.2, (0, -3, 0), 2),
        "wheel": ("dynamic", 0.2, (1, -3, 0), 1),
    }
    assert (bodies["wheel"].mass, bodies["car"].shapes[0].position) == (2, (0, 0, 1))


@BOTH_WAYS
def test_motion_is_in_the_nodes_space(gltf, physics, mirror_x, x):
    """A quarter turn about Y lays the node's X along −Z, and its Z along X. Scale moves a point, and not a speed."""
    motion = {"linearVelocity": [1, 2, 3], "angularVelocity": [4, 5, 6], "centerOfMass": [0, 0, 1], "gravityFactor": 0}
    part = gltf.node("Part", collider=gltf.volume(), translation=[0, 1, 0])
    gltf.node("It", part, motion=motion, rotation=turn("y", 90), scale=[2, 2, 2], translation=[7, 0, 0])
    body = physics(mirror_x=mirror_x).body
    assert (body.velocity, body.angular_velocity) == ((3 * x, 1, 2), (6, 4 * x, 5 * x))
    assert (body.center_of_mass_offset, body.gravity_factor, body.mass) == ((2 * x, 0, -2), 0, None)


@pytest.mark.parametrize(
    ("motion", "codes", "kind"),
    [
        ({"mass": 6, "inertiaDiagonal": [1, 1, 1]}, [], "dynamic"),
        ({"mass": 6, "inertiaDiagonal": [1, 0, 1]}, ["not-converted"], "dynamic"),
        ({"mass": 0}, ["not-converted"], "kinematic"),
    ],
)
def test_masses_that_we_cannot_have_are_reported(gltf, physics, motion, codes, kind):
    gltf.node("It", motion=motion, collider=gltf.volume())
    assert physics(*codes).body.motion == kind


@pytest.mark.parametrize(
    ("moments", "degrees", "codes"), [([17, 17, 2], 0, []), ([2, 17, 17], 0, ["not-converted"]), ([2, 17, 17], 90, [])]
)
def test_an_inertia_must_agree_axis_by_axis(gltf, physics, moments, degrees, codes):
    motion = {"mass": 12, "inertiaDiagonal": moments, "inertiaOrientation": turn("y", degrees)}
    gltf.node("Beam", motion=motion, collider=gltf.volume(size=[1, 1, 4]), rotation=turn("x", 30))
    assert physics(*codes, mirror_x=True).body.mass == 12


def test_a_moving_mesh_becomes_its_hull_and_a_moving_plane_is_left_out(gltf, physics):
    plane = gltf.node("Plane", collider=gltf.volume("plane"))
    gltf.node("It", plane, motion={}, collider={"geometry": {"mesh": gltf.mesh()}})
    assert [shape.type for shape in physics("moving-mesh", "not-converted").shapes] == ["convex"]


def test_materials(gltf, physics):
    material = {"staticFriction": 0.9, "dynamicFriction": 0.4, "restitution": 2, "frictionCombine": "minimum"}
    other = gltf.node("Other", collider=gltf.volume(material={}))
    gltf.node("It", other, motion={}, collider=gltf.volume(material=material))
    body = physics(*["physics-approximated"] * 3, "not-converted").body
    assert (body.friction, body.restitution) == (0.4, 1)


def test_static_colliders_keep_their_own_materials(gltf, physics):
    def collider(name, friction):
        return gltf.node(name, collider=gltf.volume(material={"staticFriction": friction, "dynamicFriction": friction}))

    gltf.node("Stairs", collider("Low", 0.5), collider("High", 0.5))
    gltf.node("Lake", collider("Ice", 0), collider("Shore", 1))
    bodies = {key: (body.friction, len(body.shapes)) for key, body in by_key(physics("physics-approximated")).items()}
    assert bodies == {"stairs": (0.5, 2), "ice": (0, 1), "shore": (1, 1)}


@pytest.mark.parametrize(("combine", "is_noted"), [(None, True), ("average", True), ("minimum", False)])
def test_a_friction_of_0_is_noted_where_the_draft_would_average(gltf, tmp_path, combine, is_noted):
    gltf.node(
        "Ice", collider=gltf.volume(material={"staticFriction": 0, "dynamicFriction": 0, "frictionCombine": combine})
    )
    findings = convert(gltf.finish().write(tmp_path / "model.glb")).findings
    assert ["friction is 0" in finding.message for finding in findings] == [True] * is_noted


def test_triggers_are_sensors(gltf, physics):
    members = [gltf.node(name, trigger=gltf.volume()) for name in ("A", "B", "Apart")]
    inner = gltf.node("Inner", members[1], trigger={"nodes": [members[1]]})
    gltf.node("Zone", members[0], inner, members[2], trigger={"nodes": [members[0], inner]})
    gltf.node("Pad", collider=gltf.volume(), trigger=gltf.volume("sphere"))
    gltf.node("Drone", motion={"isKinematic": True}, trigger=gltf.volume())
    gltf.node("Cart", gltf.node("Bed", collider=gltf.volume()), motion={}, trigger=gltf.volume())
    document = physics("not-converted")
    assert ([shape.name for shape in document.shapes], document.body.sensor) == (["Pad"], False)
    assert {key: (body.sensor, body.motion, len(body.shapes)) for key, body in by_key(document).items()} == {
        **dict.fromkeys(("apart", "pad_trigger"), (True, "static", 1)),
        **dict.fromkeys(("drone", "cart_trigger"), (True, "kinematic", 1)),
        "zone": (True, "static", 2),
        "cart": (False, "dynamic", 1),
    }


def pairs_apart(document):
    ignored = {frozenset((layer.key, other)) for layer in document.layers for other in layer.ignores}
    bodies = document.bodies
    return {a.key + b.key for a in bodies for b in bodies if a.key <= b.key and {a.layer, b.layer} in ignored}


def test_filters_become_layers(gltf, physics):
    filters = {
        "a": {"collisionSystems": ["Player"], "collideWithSystems": ["Land"]},
        "b": {"collisionSystems": ["Land"]},
        "c": {"collisionSystems": ["Debris"], "notCollideWithSystems": ["Debris"]},
        "d": {"collisionSystems": ["Land"], "notCollideWithSystems": ["Player"]},
        "e": None,
        "f": {"collideWithSystems": []},
    }
    for name, rules in filters.items():
        gltf.node(name, motion={}, collider=gltf.volume(rules=rules))
    document = physics()
    assert [body.layer for body in document.bodies] == ["player", "land", "debris", "land_2", "default", "filter"]
    assert pairs_apart(document) == {"aa", "ac", "ad", "cc", "af", "bf", "cf", "df", "ef", "ff"}


def test_a_body_with_several_filters_collides_with_all_that_any_of_them_does(gltf, physics):
    def collider(name, system, *others):
        return gltf.node(name, collider=gltf.volume(rules={"collisionSystems": [system], "collideWithSystems": others}))

    gltf.node("a", collider("Head", "Cart", "Cart"), collider("Foot", "Cart", "Land"), motion={})
    gltf.node("b", collider("Floor", "Land", "Cart"), motion={"isKinematic": True})
    gltf.node("c", collider("Mist", "Air", "Cart"), motion={})
    assert pairs_apart(physics("not-converted")) == {"ac", "bb", "bc", "cc"}


def test_one_shared_system_is_enough_as_in_blender(gltf, physics):
    for name, systems in {"a": ["0"], "b": ["0", "1"], "c": ["1"]}.items():
        rules = {"collisionSystems": systems, "collideWithSystems": systems}
        gltf.node(name, motion={}, collider=gltf.volume(rules=rules))
    assert pairs_apart(physics(*["physics-approximated"] * 2)) == {"ac"}


def test_filters_that_act_alike_are_merged_when_there_are_too_many(gltf, physics):
    for index in range(40):
        rules = {"collisionSystems": [f"s{index}"], "notCollideWithSystems": ["s1"] if index == 0 else []}
        gltf.node(f"b{index}", motion={}, collider=gltf.volume(rules=rules))
    document = physics()
    assert (len(document.layers), pairs_apart(document)) == (3, {"b0b1"})


def test_properties_add_to_the_extension_and_win_over_it(gltf, physics):
    extras = {"jolt_shape": "convex", "jolt_ccd": True, "jolt_key": "rock"}
    gltf.node("It", motion={"mass": 3}, collider=gltf.volume("sphere"), mesh=gltf.mesh(), extras=extras)
    gltf.node("Ghost", collider=gltf.volume(), extras={"jolt_shape": "none"})
    document = physics()
    assert (len(document.shapes[0].points), document.body.mass, document.body.ccd) == (8, 3, True)


@pytest.mark.parametrize(("animated", "codes"), [(0, ["not-converted"]), (1, ["not-converted"]), (2, [])])
def test_an_animation_is_reported_if_it_moves_a_collider(gltf, physics, animated, codes):
    gltf.node("Lift", gltf.node("Floor", collider=gltf.volume()))
    gltf.node("Flag")
    gltf.json["animations"] = [{"channels": [{"sampler": 0, "target": {"node": animated, "path": "translation"}}]}]
    assert len(physics(*codes).shapes) == 1


def test_what_is_not_read_is_reported(gltf, physics):
    gltf.node("Torus", collider=gltf.volume("torus"))
    gltf.node("Sheet", collider=gltf.volume("plane", doubleSided=True, sizeX=1))
    gltf.json["extensionsUsed"].append("KHR_rigid_bodies")
    assert [shape.type for shape in physics(*["not-converted"] * 4).shapes] == ["plane"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"collider": {"geometry": {"shape": 7}}}, "refers to implicit shape 7, and has 1"),
        ({"collider": {"geometry": {"shape": -1}}}, "collider/geometry/shape, input should be greater than or equal"),
        ({"collider": {"geometry": {"shape": "0"}}}, "collider/geometry/shape, input should be a valid number"),
        ({"collider": {"geometry": {"shape": 0, "node": 0}}}, "either a shape, or a node or mesh"),
        ({"collider": {"geometry": {"node": 9}}}, "refers to node 9"),
        ({"collider": {"geometry": {"node": 1}}}, "node 1 is its own ancestor"),
        ({"collider": {"geometry": {"mesh": 0}}}, "refers to mesh 0"),
        ({"collider": {"geometry": {"shape": 0}, "physicsMaterial": 0}}, "refers to physics material 0"),
        ({"collider": {"geometry": {"shape": 0}, "collisionFilter": 0}}, "refers to collision filter 0"),
        ({"collider": []}, "collider, input should be an object"),
        ({"motion": {"mass": math.nan}}, "motion/mass, input should be a finite number"),
        ({"motion": {"inertiaOrientation": [0, 0, 0, 0]}}, "no unit quaternion"),
        ({"motion": {"linearVelocity": [1, 2]}}, "motion/linearVelocity, it needs at least 3 items, and has 2"),
        ({"motion": {"linearVelocity": [1, 2, 3, 4]}}, "motion/linearVelocity, it may have at most 3 items"),
        ({"motion": {"gravityFactor": -1e39}}, "motion/gravityFactor, the number is too large"),
        ({"joint": {"joint": 0}}, "joint, `connectedNode` is missing"),
        ({"trigger": {"nodes": [2]}}, "lists node 2, which is no trigger below it"),
        ({"joint": {"connectedNode": 0, "joint": 0}}, "refers to physics joint 0"),
    ],
)
def test_malformed_physics_is_a_clear_error(gltf, tmp_path, fields, words):
    gltf.node("Sound", collider=gltf.volume())
    gltf.node("Loop", 1)
    gltf.node("It", **fields)
    (finding,) = convert(gltf.finish().write(tmp_path / "model.glb")).findings
    assert (finding.code, words in finding.message) == ("bad-mesh-file", True), finding.message
    assert finding.pointer.startswith(f"/nodes/2/extensions/{PHYSICS}/") or "ancestor" in words


def test_no_value_in_the_extensions_causes_a_fault(gltf, tmp_path):
    motion = {"mass": 2, "centerOfMass": [0, 1, 0], "inertiaDiagonal": [1, 1, 1], "angularVelocity": [1, 0, 0]}
    rules = {"collisionSystems": ["a"], "collideWithSystems": ["a"]}
    collider = gltf.volume("capsule", {"restitution": 0.5}, rules, height=1, radiusTop=0.5)
    drive = {"type": "angular", "mode": "force", "axis": 0, "positionTarget": 1, "stiffness": 2, "damping": 1}
    ball = gltf.node("Ball", motion=motion, collider=collider, scale=[1, 1, 1])
    gltf.node("Hinge", joint=gltf.joint(ball, lock("angular", [1, 2]), lock("linear"), drives=[drive]), scale=[1, 1, 1])
    gltf.node("Rope", joint=gltf.joint(ball, lock("linear", high=2, stiffness=5)))
    gltf.node("Zone", gltf.node("Part", trigger=gltf.volume(size=[1, 2, 3])), trigger={"nodes": [3]})
    sound, random = gltf.finish().json, np.random.default_rng(0)
    values = [None, "x", [], {}, True, -1, 0, 1, 3, 0.5, 1e-44, 1e-12, 1e8, 3e38, math.inf]
    outcomes = set()
    for number in range(len(list(places({"e": sound["extensions"], "n": dict(enumerate(sound["nodes"]))})))):
        for choice in random.choice(len(values), 2):
            gltf.json = copy.deepcopy(sound)
            holder, step = list(places({"e": gltf.json["extensions"], "n": dict(enumerate(gltf.json["nodes"]))}))[
                number
            ]
            holder[step] = values[choice]
            result = convert(gltf.write(tmp_path / "model.glb"))
            outcomes.add(result.ok)
            assert result.documents or result.findings
    assert outcomes == {True, False}
