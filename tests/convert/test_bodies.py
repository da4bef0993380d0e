"""Body options, limits, and how a scene is divided among bodies and documents."""

import pytest

from tests.convert.measuring import all_shapes, measure, world_mesh
from tests.convert.modelling import box, thing


def messages(result):
    return {finding.code: finding.message for finding in result.findings}


def posts(count, owner="Fence"):
    return [thing(f"UBX_{owner}_{index:03}", box((0.1, 0.1, 1)), at=(index, 0, 0)) for index in range(count)]


def test_a_lone_body_is_the_root_and_takes_options_from_its_colliders_owner(document):
    options = {"motion": "dynamic", "mass": 12, "friction": 0.7, "ccd": True, "allow_sleeping": False}
    made = document(thing("Crate", box(), **options), thing("UBX_Crate_01", box()), thing("UCX_Crate.001", box()))
    assert made.body.model_dump(exclude_unset=True) == options
    assert (made.version, len(made.shapes), made.bodies) == (1, 2, [])


def test_bodies_have_their_objects_frames_and_shapes_stay_in_place(document):
    parts = {"at": (1, 2, 3), "turn": (10, 20, 30), "scale": (2, 2, 2)}
    child = thing("UBX_Part", box(), at=(1, 0, 0), turn=(0, 0, 40))
    made = document(
        thing("Big Barrel", None, child, motion="Dynamic", mass=90, **parts), thing("Floor-col", box()), mirror_x=True
    )
    still = document(thing("Big Barrel", None, child, **parts), mirror_x=True)
    (body,) = made.bodies
    assert (made.version, body.key, body.name, body.position) == (2, "big_barrel", "Big Barrel", (-1, 2, 3))
    assert measure(*world_mesh(made, "UBX_Part")).bounds == pytest.approx(measure(*world_mesh(still)).bounds, abs=1e-5)


def test_vectors_are_mirrored_each_in_its_own_way(document):
    vectors = {"velocity": [1, 2, 3], "angular_velocity": "1, 2, 3", "center_of_mass_offset": [0.1, 0.2, 0]}
    body = document(thing("UBX_A", box(), turn=(0, 0, 90), motion="dynamic", **vectors), mirror_x=True).body
    assert (body.velocity, body.angular_velocity) == ((-1, 2, 3), (1, -2, -3))
    assert body.center_of_mass_offset == pytest.approx((0.2, 0.1, 0))


def test_layers_are_declared_and_sensors_read(document):
    made = document(thing("UBX_A", box(), layer="debris", impact_sensor=2.5, sensor=0))
    assert [layer.key for layer in made.layers] == [made.body.layer] == ["debris"]
    assert (made.body.impact_sensor.min_value, made.body.sensor) == (2.5, False)


def test_static_bodies_pass_their_options_down(document):
    made = document(thing("Level", None, thing("UBX_Ice", box(), friction=0), friction=0.9, restitution=0.1))
    assert (made.body.friction, made.body.restitution) == (0, 0.1)


def test_a_part_of_a_moving_body_cannot_have_options_of_its_own(converted):
    result = converted(thing("Cart", None, thing("UBX_Tray", box(), friction=1), motion="dynamic"))
    assert messages(result) == {
        "unused-property": '"UBX_Tray": jolt_friction has no effect on a part of the body "Cart"'
    }


def test_a_moving_mesh_becomes_its_hull(converted):
    result = converted(thing("Rock", box(), motion="dynamic"))
    assert (list(messages(result)), result.documents[0].shapes[0].type) == (["moving-mesh"], "convex")


def test_a_body_without_a_collider_is_reported(converted):
    result = converted(thing("Ball", box(), motion="dynamic"), thing("Floor-col", box()))
    assert messages(result) == {"not-converted": '"Ball": it has body options, but no collider'}


@pytest.mark.parametrize(
    ("properties", "code", "text"),
    [
        ({"motion": "dinamic"}, "bad-property", "must be static, kinematic or dynamic"),
        ({"friction": -1}, "bad-property", "jolt_friction is -1, but must be at least 0"),
        ({"mass": True}, "bad-property", "must be a number"),
        ({"mass": "1,500"}, "bad-property", "thousands"),
        ({"mass": "0"}, "bad-property", "must be above 0"),
        ({"velocity": [1, 2]}, "bad-property", "a list of 3 numbers"),
        ({"sensor": 2}, "bad-property", "true or false"),
        ({"sensor": "Yes"}, "repaired-property", "using true"),
        ({"shape": "blob"}, "unknown-type", 'jolt_shape is "blob"'),
        ({"ccd": True}, "ccd-not-allowed", "needs a dynamic body"),
        ({"mass": 5}, "unused-property", "no effect on a static body"),
        ({"fricton": 1}, "unused-property", "jolt_fricton has no effect"),
        ({"travel": 1}, "unused-property", "jolt_travel has no effect"),
    ],
)
def test_a_mistake_is_reported_by_object_name(converted, properties, code, text):
    result = converted(thing("UBX_Crate", box(), **properties))
    assert list(messages(result)) == [code]
    assert messages(result)[code].startswith('"UBX_Crate": ')
    assert text in messages(result)[code]


def test_typed_keys_must_be_unique_and_derived_ones_make_way(converted, document):
    def body(name, **more):
        return thing(name, box(), shape="box", motion="dynamic", **more)

    made = document(body("Ball"), body("Zed", key="ball"), body("Root"))
    assert [found.key for found in made.bodies] == ["ball_2", "root_2", "ball"]
    result = converted(body("A", key="x"), body("B", key="x"), body("C", key="root"))
    assert list(messages(result)) == ["duplicate-key", "reserved-key"]


def test_static_content_past_64_shapes_is_spread_over_bodies(document):
    made = document(thing("Fence", None, *posts(130), friction=0.9))
    assert [len(made.shapes), *(len(body.shapes) for body in made.bodies)] == [64, 64, 2]
    assert {body.friction for body in (made.body, *made.bodies)} == {0.9}
    assert len({shape.id for shape, _ in all_shapes(made)}) == 130


def test_dynamic_content_past_64_shapes_is_an_error_with_a_way_out(converted):
    (finding,) = converted(thing("Fence", None, *posts(65), motion="dynamic", mass=80)).findings
    assert finding.message == '"Fence": the dynamic body has 65 shapes, and the limit is 64'
    assert "make the body static" in finding.hint


def test_controls_choose_the_root(converted, document):
    def cart(name):
        return thing(name, box(), thing(f"{name} button", box(), type="button"), shape="box", motion="dynamic")

    made = document(cart("Cart"), thing("Floor-col", box()))
    assert (made.body.motion, [body.key for body in made.bodies]) == ("dynamic", ["static"])
    loose = document(thing("Button", box(), type="button"), thing("UBX_Ball", box(), motion="dynamic"))
    assert (loose.shapes, len(loose.bodies)) == ([], 1)
    assert [control.parent_body for control in document(cart("A"), cart("B")).controls] == ["a", "b"]
    assert len(converted(cart("A"), cart("B"), split=True).documents) == 2


def test_split_gives_one_document_for_each_prop(converted):
    result = converted(
        thing("Crate", box()),
        thing("Crate.001", box()),
        thing("Colliders", None, thing("UBX_Crate_01", box()), thing("UBX_Crate_02", box())),
        thing("UBX_Crate_01.001", box()),
        thing("UCX_Lost_01", box()),
        thing("UCX_Lost_02", box()),
        thing("Rock-convcol", box(), thing("Moss-col", box())),
        split=True,
    )
    assert {made.name: [shape.name for shape in made.shapes] for made in result.documents} == {
        "Crate": ["UBX_Crate_01", "UBX_Crate_02"],
        "Crate.001": ["UBX_Crate_01.001"],
        "Lost": ["UCX_Lost_01", "UCX_Lost_02"],
        "Rock": ["Moss-col", "Rock-convcol"],
    }
    assert len({made.configuration_id for made in result.documents}) == 4
