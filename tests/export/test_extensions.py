"""What `export` writes, against values worked out by hand from the extensions' text.

With mirror-X an asset's point (x, y, z) is glTF's (−x, z, −y), and without it (x, z, −y).
"""

import math

import numpy as np
import pytest

from jolt_assets import Document, export
from tests.export.glb import PHYSICS, Glb
from tests.support.documents import body, control, cube, document, joint, record, shape

HALF = math.sqrt(0.5)
QUARTER_ABOUT_Z = [0, 0, HALF, HALF]
BOTH_WAYS = pytest.mark.parametrize(("mirror_x", "x"), [(True, -1), (False, 1)])


def exported(data, mirror_x=True):
    result = export(Document.model_validate(data), mirror_x=mirror_x)
    assert result.ok
    return Glb(result.content)


def description(glb, name):
    return glb.resource("physicsJoints", glb.physics(name)["joint"]["joint"])


@pytest.mark.parametrize(
    ("kind", "fields", "implicit", "parameters"),
    [
        ("box", {"size": [1, 2, 3]}, "box", {"size": [1, 3, 2]}),
        ("sphere", {"radius": 2}, "sphere", {"radius": 2}),
        ("capsule", {"radius": 0.25, "height": 2}, "capsule", {"height": 1.5, "radiusTop": 0.25, "radiusBottom": 0.25}),
        ("capsule", {"radius": 1, "height": 2}, "sphere", {"radius": 1}),
        ("cylinder", {"radius": 3, "height": 2}, "cylinder", {"height": 2, "radiusTop": 3, "radiusBottom": 3}),
        ("tapered_capsule", {}, "capsule", {"height": 0.5, "radiusTop": 0.2, "radiusBottom": 0.3}),
        ("tapered_cylinder", {"top_radius": 0}, "cylinder", {"height": 1, "radiusTop": 0, "radiusBottom": 0.3}),
        ("plane", {}, "plane", {}),
    ],
)
def test_implicit_shapes(kind, fields, implicit, parameters):
    glb = exported(document(shape(kind, name="It", **fields)))
    index = glb.physics("It")["collider"]["geometry"]["shape"]
    assert glb.resource("shapes", index) == {"type": implicit, implicit: parameters}
    assert glb.json["extensionsUsed"] == ["KHR_implicit_shapes", PHYSICS]
    assert "extensionsRequired" not in glb.json


@pytest.mark.parametrize("mirror_x", [True, False])
@pytest.mark.parametrize(
    ("kind", "volume", "top"),
    [
        ("box", 6, 1.5),
        ("sphere", math.pi / 6, 0.5),
        ("capsule", math.pi / 32 + math.pi / 48, 0.5),
        ("cylinder", math.pi / 16, 0.5),
        ("tapered_capsule", 0.1764, 0.45),
        ("tapered_cylinder", math.pi * 0.19 / 3, 0.5),
        ("convex", 1, 0.5),
        ("mesh", 1, 0.5),
    ],
)
def test_the_visible_mesh_is_the_shape_and_faces_outward(kind, volume, top, mirror_x):
    corners = exported(document(shape(kind, name="It")), mirror_x).triangles("It")
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(volume, rel=0.04)
    assert corners[..., 1].max() == pytest.approx(top)


@BOTH_WAYS
def test_a_hull_is_where_it_was_modelled(mirror_x, x):
    hull = shape("convex", points=cube(1, 2, 4, at=(1, 0, 0)), position=[0, 0, 1])
    glb = exported(
        document(shapes=[], bodies=[body(name="It", shapes=[hull], position=[5, 6, 7], rotation=QUARTER_ABOUT_Z)]),
        mirror_x,
    )
    points = glb.triangles("It").reshape(-1, 3)
    assert points.mean(axis=0) == pytest.approx([5 * x, 8, -7], abs=0.5)
    assert (points.min(axis=0) + points.max(axis=0)) / 2 == pytest.approx([5 * x, 8, -7])
    assert np.ptp(points, axis=0) == pytest.approx([2, 4, 1])
    geometry = glb.physics("It")["collider"]["geometry"]
    node = glb.node("It")
    assert geometry == {"node": glb.json["nodes"].index(node), "mesh": node["mesh"], "convexHull": True}


@BOTH_WAYS
def test_motion_is_in_the_nodes_space(mirror_x, x):
    """The body's X is the asset's Y, and its Y the asset's −X."""
    options = {"velocity": [1, 2, 3], "angular_velocity": [4, 5, 6], "center_of_mass_offset": [0.1, 0.2, 0.3]}
    halves = [shape(size=[1, 1, 3], position=[1, y, 0]) for y in (-0.5, 0.5)]
    door = body(rotation=QUARTER_ABOUT_Z, shapes=halves, gravity_factor=0.5, **options)
    motion = exported(document(bodies=[door]), mirror_x).physics("door")["motion"]
    assert motion == {
        "mass": 6000,
        "centerOfMass": pytest.approx([1.1 * x, 0.3, -0.2]),
        "linearVelocity": pytest.approx([2 * x, 3, 1]),
        "angularVelocity": pytest.approx([5, 6 * x, 4 * x]),
        "gravityFactor": 0.5,
    }


@BOTH_WAYS
def test_a_body_with_one_shape_is_one_node_where_the_shape_is(mirror_x, x):
    """Blender gives no rigid body to an empty, so the draft's importer fails on one with a motion or a trigger."""
    box = shape(position=[1, 0, 0], rotation=QUARTER_ABOUT_Z)
    door = body(position=[0, 0, 5], shapes=[box], velocity=[1, 2, 3], center_of_mass_offset=[0.1, 0, 0])
    zone = body("zone", motion="static", sensor=True)
    glb = exported(document(body={"motion": "kinematic"}, bodies=[door, zone]), mirror_x)
    assert [(node["name"], "mesh" in node, *glb.physics(node["name"])) for node in glb.json["nodes"]] == [
        ("root", True, "collider", "motion"),
        ("door", True, "collider", "motion"),
        ("zone", True, "trigger"),
    ]
    assert glb.pose("door")[0] == pytest.approx([x, 5, 0])
    motion = glb.physics("door")["motion"]
    assert motion["linearVelocity"] == pytest.approx([2 * x, 3, 1])
    assert motion["centerOfMass"] == pytest.approx([0, 0, 0.1])


def test_a_control_is_no_part_of_the_hull_that_it_is_on():
    glb = exported(document(shape("convex"), body={"motion": "dynamic"}, controls=[control()]))
    assert glb.physics("root")["collider"]["geometry"] == {"mesh": glb.node("root")["mesh"], "convexHull": True}


def test_static_kinematic_and_sensor_bodies():
    zone = body("zone", motion="static", sensor=True, shapes=[shape(name="A"), shape(name="B")])
    glb = exported(document(body={"friction": 0.7, "restitution": 0.3}, bodies=[body(motion="kinematic"), zone]))
    assert "extensions" not in glb.node("root")
    assert glb.resource("physicsMaterials", glb.physics("root box")["collider"]["physicsMaterial"]) == {
        "staticFriction": 0.7,
        "dynamicFriction": 0.7,
        "restitution": 0.3,
        "restitutionCombine": "maximum",
    }
    assert glb.physics("door")["motion"] == {"isKinematic": True}
    assert glb.physics("zone") == {"trigger": {"nodes": glb.node("zone")["children"]}}
    assert glb.physics("A") == glb.physics("B") == {"trigger": {"geometry": {"shape": 0}}}


def test_layers_ignore_each_other_both_ways():
    glb = exported(document(layers=[record(key="ghost", ignores=["default"])], bodies=[body(layer="ghost")]))
    filters = [glb.physics(name)["collider"]["collisionFilter"] for name in ("root box", "door")]
    assert [glb.resource("collisionFilters", index) for index in filters] == [
        {"collisionSystems": ["default"], "notCollideWithSystems": ["ghost"]},
        {"collisionSystems": ["ghost"], "notCollideWithSystems": ["default"]},
    ]


@BOTH_WAYS
def test_a_hinge_turns_the_connected_node_the_mirrored_way(mirror_x, x):
    drive = {"target": 45, "max_effort": 7, "frequency": 2, "damping": 0.5}
    ends = {"anchor_a": [-1, 0, 0], "anchor_b": [1, 0, 3], "axis_a": [0, 0, 1], "axis_b": [0, 0, 1]}
    glb = exported(
        document(bodies=[body(position=[2, 0, 3])], joints=[joint(limits=[-10, 90], drive=drive, **ends)]), mirror_x
    )
    link = glb.physics("hinge")["joint"]
    assert link["connectedNode"] in glb.node("door")["children"]
    assert link["enableCollision"] is False
    for name in ("hinge", "hinge end"):
        position, turn = glb.pose(name)
        assert position == pytest.approx([x, 3, 0])
        assert turn.apply([1, 0, 0]) == pytest.approx([0, x, 0])  # a mirrored door opens clockwise
    assert (glb.pose("hinge")[1].inv() * glb.pose("hinge end")[1]).magnitude() == pytest.approx(0, abs=1e-9)
    assert description(glb, "hinge") == {
        "limits": [
            {"linearAxes": [0, 1, 2], "min": 0, "max": 0},
            {"angularAxes": [1, 2], "min": 0, "max": 0},
            {"angularAxes": [0], "min": pytest.approx(-math.pi / 18), "max": pytest.approx(math.pi / 2)},
        ],
        "drives": [
            {
                "type": "angular",
                "mode": "acceleration",
                "axis": 0,
                "maxForce": 7,
                "velocityTarget": 0,
                "positionTarget": pytest.approx(math.pi / 4),
                "stiffness": pytest.approx(16 * math.pi**2),
                "damping": pytest.approx(4 * math.pi),
            }
        ],
    }


@BOTH_WAYS
def test_a_slider_runs_the_mirrored_way(mirror_x, x):
    fields = {"axis_a": [1, 0, 0], "axis_b": [1, 0, 0], "limits": [-1, 2], "motor": {"speed": 3, "max_effort": 5}}
    glb = exported(document(bodies=[body()], joints=[joint("slider", body_b=None, **fields)]), mirror_x)
    assert glb.pose("slider")[1].apply([0, 1, 0]) == pytest.approx([x, 0, 0])
    assert glb.json["nodes"].index(glb.node("slider")) in glb.json["scenes"][0]["nodes"]
    assert description(glb, "slider") == {
        "limits": [
            {"angularAxes": [0, 1, 2], "min": 0, "max": 0},
            {"linearAxes": [0, 2], "min": 0, "max": 0},
            {"linearAxes": [1], "min": -1, "max": 2},
        ],
        "drives": [{"type": "linear", "mode": "force", "axis": 1, "maxForce": 5, "velocityTarget": 3, "damping": 500}],
    }


def test_a_spring_gets_the_stiffness_of_its_frequency():
    """Two balls, of 3 and 6 kg, swing against each other as 2 kg would against a wall."""
    balls = [
        body(key, mass=mass, position=[0, 0, z], shapes=[shape("sphere")])
        for key, mass, z in (("a", 3, 4), ("b", 6, 0))
    ]
    joints = [
        joint(kind, body_a="a", body_b="b", **more)
        for kind, more in (("spring", {"spring": {"frequency": 1}}), ("rope", {}))
    ]
    glb = exported(document(bodies=balls, joints=joints))
    soft = {"stiffness": pytest.approx(8 * math.pi**2), "damping": pytest.approx(4 * math.pi)}
    assert description(glb, "spring") == {"limits": [{"linearAxes": [0, 1, 2], "min": 4, "max": 4, **soft}]}
    assert description(glb, "rope") == {"limits": [{"linearAxes": [0, 1, 2], "min": 0, "max": 4}]}


@BOTH_WAYS
def test_a_control_is_its_moving_part_with_an_artists_properties(mirror_x, x):
    glb = exported(document(controls=[control("crank", position=[1, 2, 3]), control("lever")]), mirror_x)
    handle = glb.triangles("crank").reshape(-1, 3)
    assert handle[handle[:, 1] > 3.09].mean(axis=0) == pytest.approx([1.2 * x, 3.1, -2], abs=1e-3)
    extras = glb.node("lever")["extras"]
    assert (extras["jolt_type"], extras["jolt_min_angle"], extras["jolt_drive_max_torque"]) == ("lever", -30, 2)
    assert "extensions" not in glb.node("lever")


def test_like_shapes_share_their_mesh():
    glb = exported(document(*(shape("sphere", position=[x, 0, 0]) for x in range(5))))
    assert len(glb.json["meshes"]) == len(glb.json["extensions"]["KHR_implicit_shapes"]["shapes"]) == 1


def test_a_mesh_at_the_limit_gets_long_indices():
    heights = np.zeros(256**2)
    glb = exported(document(shape("heightfield", name="It", sample_count=256, heights=heights.tolist())))
    assert [accessor["componentType"] for accessor in glb.json["accessors"]] == [5126, 5125]
