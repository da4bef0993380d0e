"""What `export` writes, `convert` takes back: from the whole file, or the extras or the extensions alone."""

import json

import numpy as np
import pytest

from jolt_assets import Document, convert, cook, export, load, save
from jolt_assets._geometry.frames import Frame
from jolt_assets_runtime import World
from tests.export.assets import FILES, scattered
from tests.export.comparing import described, differences, faces, in_order
from tests.export.glb import Glb
from tests.format.test_released import FROZEN
from tests.support.documents import CUBE_TRIANGLES, body, control, cube, document, everything, joint, new_id, shape
from tests.support.real_jolt import run_script


@pytest.fixture
def back(tmp_path):
    def run(original, *, without=None, change=None, mirror_x=True, **options):
        glb = Glb(export(original, mirror_x=mirror_x).content)
        if change:
            change(glb)
        path = (glb.without(without) if without else glb).write(tmp_path / "asset.glb")
        return convert(path, mirror_x=mirror_x, **options)

    return run


def assert_same(original, result, allowed=()):
    assert [finding.message for finding in result.findings if finding.code not in allowed] == []
    (returned,) = result.documents
    assert differences(described(original), described(returned)) == []


@pytest.mark.parametrize("mirror_x", [True, False])
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_samples_and_frozen_documents(back, path, mirror_x):
    assert_same(load(path), back(load(path), mirror_x=mirror_x))


@pytest.mark.parametrize("without", [None, "extensions"])
@pytest.mark.parametrize("seed", range(4))
def test_everything_at_random_poses(back, seed, without):
    original = Document.model_validate(scattered(seed))
    assert_same(original, back(original, without=without, mirror_x=bool(seed % 2)))


def test_geometry_in_buffers(back, tmp_path):
    save(Document.model_validate(scattered(7)), tmp_path / "asset.json")
    (cooked,) = cook(tmp_path / "asset.json", output=tmp_path / "cooked")
    original = load(cooked.output)
    assert {item.type for item in original.shapes if getattr(item, "buffer", None)} == {"convex", "mesh", "heightfield"}
    assert_same(original, back(original))


INWARD = [triangle[::-1] for triangle in CUBE_TRIANGLES]
ODD = {
    "only controls": document(shapes=[], controls=[control("crank"), control("joystick")]),
    "one body and no root": document(shapes=[], bodies=[body(position=[1, 2, 3])]),
    "a moving root with controls": document(body={"motion": "dynamic"}, controls=[control()], bodies=[body()]),
    "a moving root off its shape": document(
        shape(position=[1, 2, 3], rotation=[0.6, 0, 0, 0.8]), body={"motion": "dynamic"}, controls=[control()]
    ),
    "a moving sensor with a joint": document(bodies=[body(sensor=True)], joints=[joint()]),
    "default settings": document(settings={}),
    "a room": document(shape("mesh", triangles=INWARD)),
    "a ball of a capsule": document(shape("capsule", radius=0.5, height=1)),
    "tapers that do not taper": document(
        *(shape(kind, top_radius=0.3, bottom_radius=0.3) for kind in ("tapered_capsule", "tapered_cylinder"))
    ),
    "cones": document(shape("tapered_cylinder", top_radius=0), shape("tapered_cylinder", bottom_radius=0)),
    "a hull with points inside": document(shape("convex", points=[*cube(), [0, 0, 0.1]])),
    "a mesh far from its origin": document(shape("mesh", vertices=cube(at=(500, 0, 0)))),
    "a wheel that cannot be at 0": document(controls=[control("wheel", min_angle=30, max_angle=400)]),
    "a tower": document(shape(size=[100, 100, 300])),
    "names that are marks": document(
        shape(name="UBX_Door"),
        shape("sphere", name="UBX_Start"),
        shape(name="UBX_Door"),
        name="USP_All",
        bodies=[body(name="Door", shapes=[shape(name="Door")]), body("rock", name="Rock-col")],
        joints=[joint(name="UBX_Hinge")],
        controls=[control(name="Start")],
    ),
    "names that are text": document(
        *(shape(name=name) for name in ("", "<script>\0", "Tür " * 200, "扉", "true", "1, 2"))
    ),
    "more than ten": document(*(shape(position=[x, 0, 0]) for x in range(12)), bodies=[body("z"), body("a")]),
    "a joint at rest": document(
        bodies=[body()],
        joints=[
            joint(limits=[0, 0], friction=2, motor={"speed": 0, "max_effort": 1}),
            joint(limits=[-180, 180], axis_a=[0, 0, 2], axis_b=[0, 0, -3]),
            joint("rope", spring={}),
        ],
    ),
}


@pytest.mark.parametrize("name", ODD)
def test_odd_documents(back, name):
    original = Document.model_validate(ODD[name])
    assert_same(original, back(original), allowed=["inside-out-mesh"])


@pytest.mark.jolt
def test_the_khronos_validator_has_nothing_to_say(tmp_path):
    documents = [Document.model_validate(data) for data in (everything(), scattered(0), *ODD.values())]
    paths = [export(source, tmp_path / f"{index}.glb").written[0] for index, source in enumerate([*FILES, *documents])]
    reports = json.loads(run_script("validate_gltf.mjs", *paths))
    assert len(reports) == len(paths)
    # It does not know the two drafts, which it mentions at the level of information.
    assert {message["code"] for report in reports for message in report} == {"UNSUPPORTED_EXTENSION"}
    assert all(message["severity"] >= 2 for report in reports for message in report)


def trajectories(asset):
    """Each moving body's position, rotation and velocity after a while. One with a lone shape is where that is."""
    world = World()
    instance = world.instantiate(asset)
    for _ in range(12):
        world.step()
    rows = []
    for item in asset.bodies:
        if item.motion != "static":
            live = instance.bodies[item.key]
            frame = Frame.at(live.position, live.rotation)
            if len(item.shapes) == 1:
                frame @= Frame.at(item.shapes[0].position, item.shapes[0].rotation)
            rows.append([*frame.position, *frame.turn([1, 2, 3]), *live.velocity])
    return in_order(rows)


def few_joints(seed):
    """A few joints at a time, on bodies of their own: joints that fight each other would magnify any rounding."""
    data = scattered(seed)
    data["joints"] = [data["joints"][index] for index in ((0, 2, 4), (1, 5), (3, 6, 7), (8, 9))[seed]]
    del data["controls"], data["conveyors"], data["settings"]
    data["shapes"] = [shape(position=[0, 0, -50])]
    for item in data["bodies"]:
        for name in ("linear_damping", "angular_damping", "character", "ccd"):
            item.pop(name, None)
        item["layer"] = "ghost"  # whose bodies pass through each other
    return data


@pytest.mark.parametrize("seed", range(4))
def test_the_extensions_alone_give_the_same_motion(back, seed):
    original = Document.model_validate(few_joints(seed))
    result = back(original, without="extras", mirror_x=bool(seed % 2))
    assert [finding.message for finding in result.findings] == []
    assert differences(trajectories(original), trajectories(result.documents[0]), 1e-4) == []


def test_the_extensions_alone_give_the_same_shapes_materials_and_layers(back):
    def colliders(asset):
        found = {}
        ignored = {frozenset((layer.key, other)) for layer in asset.layers for other in layer.ignores}
        data = described(asset)
        for owner, options in ((data, data["body"]), *((item, item) for item in data["bodies"])):
            turn, origin = np.array(owner.get("rotation", np.eye(3))), owner.get("position", np.zeros(3))
            for item in owner["shapes"]:
                pose = {
                    "position": (origin + turn @ item["position"]).tolist(),
                    "rotation": (turn @ item["rotation"]).tolist(),
                }
                same = {name: options[name] for name in ("motion", "friction", "restitution", "sensor", "layer")}
                found[item["name"]] = {**item, **pose, **same, "id": None, "key": None, "cache_key": None}
                del found[item["name"]]["extras"]
        return found, ignored

    data = scattered(5)
    for owner in data["bodies"]:
        for index, item in enumerate(owner["shapes"]):
            item["name"] = f"{owner['key']} {index}" if len(owner["shapes"]) > 1 else owner.get("name", owner["key"])
    original = Document.model_validate(data)
    wanted, wanted_ignores = colliders(original)
    found, ignores = colliders(back(original, without="extras").documents[0])
    terrain, field = found.pop("Root heightfield"), wanted.pop("Root heightfield")
    assert differences(wanted, found) == []
    assert ignores == wanted_ignores != set()

    def corner(x, y):
        return [(x - 2) * 0.3, (y - 2) * 0.7, field["heights"][y][x]]

    cells = [(x, y) for x in range(4) for y in range(4)]
    halves = [[corner(x, y), corner(x + 1, y), corner(x + 1, y + 1)] for x, y in cells]
    halves += [[corner(x, y), corner(x + 1, y + 1), corner(x, y + 1)] for x, y in cells]
    solid = [half for half in halves if all(z is not None for _, _, z in half)]
    assert differences(faces(solid), terrain["triangles"]) == []


def test_a_static_body_stays_at_the_end_of_its_joint_without_extras(back):
    original = Document.model_validate(document(shape(), shape(), bodies=[body()], joints=[joint()]))
    (returned,) = back(original, without="extras").documents
    frame = next(item for item in returned.bodies if item.motion == "static")
    assert (returned.joints[0].body_a, returned.joints[0].body_b, len(frame.shapes)) == ("door", frame.key, 2)


def test_moving_and_scaling_the_objects_counts(back):
    def change(glb):
        glb.node("Crate")["scale"] = [2, 3, 4]
        glb.node("root")["translation"] = [1, 2, 3]
        glb.node("Hill")["scale"] = [2, 1, 2]

    original = Document.model_validate(document(shape(name="Crate"), shape("heightfield", name="Hill")))
    crate, hill = back(original, change=change, mirror_x=False).documents[0].shapes
    assert (crate.size, crate.position, hill.cell_size) == ((2, 8, 9), (1, -3, 2), (2, 4))


def test_a_copy_of_an_object_gets_an_id_of_its_own_and_no_cache_key_that_would_lie(back):
    def duplicate(glb):
        glb.node("root")["children"].append(len(glb.json["nodes"]))
        glb.json["nodes"].append({**glb.node("Crate"), "name": "Crate.001", "scale": [2, 2, 2]})

    original = Document.model_validate(document(shape(name="Crate", cache_key="crate")))
    result = back(original, change=duplicate)
    first, copy = result.documents[0].shapes
    assert [finding.code for finding in result.findings] == ["repaired-property"]
    assert (first.id, first.cache_key) == (original.shapes[0].id, "crate")
    assert (copy.id != first.id, copy.name, copy.cache_key) == (True, "Crate.001", None)


def test_a_property_wins_over_the_extension_and_says_so(back):
    def edit(glb):
        glb.physics("door")["motion"] |= {"mass": 9, "gravityFactor": 0}

    result = back(Document.model_validate(document(bodies=[body(mass=5)])), change=edit)
    (door,) = result.documents[0].bodies
    assert (door.mass, door.gravity_factor) == (5, 0)
    assert [finding.message for finding in result.findings] == [
        '"door": jolt_mass wins over the physics extension, which gives 9'
    ]


@pytest.mark.parametrize("damage", [{"jolt_shape_rotation": [0, 0, 0, 0]}, {"jolt_shape_position": "up"}])
def test_a_damaged_pose_of_a_lone_shape_leaves_the_shape_in_place(back, damage):
    original = Document.model_validate(document(bodies=[body(shapes=[shape(position=[0, 0, 2])])]))
    result = back(original, change=lambda glb: glb.node("door")["extras"].update(damage))
    (door,) = result.documents[0].bodies
    assert [finding.code for finding in result.findings] == ["not-converted"]
    assert door.position[2] + door.shapes[0].position[2] == original.bodies[0].position[2] + 2


def test_an_export_of_the_first_release_comes_back():
    assert_same(load(FROZEN / "v3.json"), convert(FROZEN / "v3.khr.glb"))


def test_a_control_that_is_taken_off_a_moving_root_is_an_error(back):
    def unparent(glb):
        glb.json["scenes"][0]["nodes"] += glb.node("root").pop("children")

    original = Document.model_validate(document(body={"motion": "dynamic"}, controls=[control()]))
    assert [finding.code for finding in back(original, change=unparent).findings] == ["control-parent"]


def test_a_joint_that_lost_an_end_is_an_error(back):
    original = Document.model_validate(document(bodies=[body()], joints=[joint()]))
    result = back(original, change=lambda glb: glb.node("hinge end").pop("extras"))
    assert [finding.code for finding in result.findings] == ["bad-property"]


def test_split_keeps_joined_bodies_together_and_the_id_with_the_root(back):
    original = Document.model_validate(document(name="Bay", bodies=[body(), body("loose")], joints=[joint()]))
    bay, loose = back(original, split=True).documents
    assert (bay.configuration_id, [item.key for item in bay.bodies]) == (original.configuration_id, ["door"])
    assert (loose.name, loose.body.motion) == ("loose", "dynamic")


def test_a_tapered_capsule_that_was_squashed_becomes_its_hull(back):
    original = Document.model_validate(document(shape("tapered_capsule", name="It")))
    for without in (None, "extensions"):
        result = back(original, without=without, change=lambda glb: glb.node("It").update(scale=[2, 1, 1]))
        assert ([finding.code for finding in result.findings], result.documents[0].shapes[0].type) == (
            ["poor-fit"],
            "convex",
        )


def test_of_two_assets_in_one_scene_the_first_gives_the_id(back):
    def second_asset(glb):
        glb.node("door")["extras"]["jolt_configuration_id"] = new_id()
        del glb.node("door")["extras"]["jolt_order"]

    original = Document.model_validate(document(name="Bay", bodies=[body()]))
    assert_same(original, result := back(original, change=second_asset), allowed=["not-converted"])
    assert len(result.findings) == 1


def test_a_body_that_is_one_object_is_reported_as_that_object(back):
    def damage(glb):
        glb.node("door")["extras"]["jolt_shape_key"] = 5

    original = Document.model_validate(document(bodies=[body("door")]))
    assert {outcome.name: outcome.became for outcome in back(original).objects}["door"] == "box on dynamic door"
    result = back(original, change=damage)
    assert [finding.message.partition(":")[0] for finding in result.findings] == ['"door"']
    assert [outcome.became for outcome in result.objects if "door" in outcome.name] == [None]
