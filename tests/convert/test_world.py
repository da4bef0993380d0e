"""Belts, layers and the world's settings from an artist's own properties."""

import numpy as np
import pytest

from jolt_assets import convert
from jolt_assets_runtime import Shape, World
from tests.convert.modelling import Gltf, box, thing, transform


def cube(name, **properties):
    return thing(name, box(), shape="box", **properties)


def ignoring(document):
    return {layer.key: layer.ignores for layer in document.layers}


@pytest.fixture
def with_scene(tmp_path):
    def run(properties, *things, **options):
        gltf = Gltf(*things)
        gltf.json["scenes"][0]["extras"] = {f"jolt_{name}": value for name, value in properties.items()}
        return convert(gltf.write(tmp_path / "model.glb"), **options)

    return run


@pytest.mark.parametrize("mirror_x", [False, True])
@pytest.mark.parametrize(
    ("pose", "typed", "along"),
    [
        ({}, {}, (1, 0, 0)),
        ({"turn": (0, 10, 30)}, {"conveyor_direction": "-X"}, (-1, 0, 0)),
        ({"turn": (0, 0, 30), "scale": (-1, 2, 1)}, {"conveyor_direction": [1, 0, 0]}, (1, 0, 0)),
        ({"turn": (0, 0, 90)}, {"conveyor_direction": "X", "conveyor_space": "world"}, (0, -1, 0)),
    ],
)
def test_a_belt_carries_cargo_the_way_that_was_drawn(document, pose, typed, along, mirror_x):
    belt = thing("Belt", box((8, 4, 0.2)), shape="box", conveyor_speed=0.5, friction=1, **pose, **typed)
    world = World()
    world.instantiate(document(belt, mirror_x=mirror_x))
    cargo = world.create_body(Shape.box((0.2, 0.2, 0.1)), (0, 0, 0.18), motion="dynamic", friction=1)
    for _ in range(40):
        world.step()
    velocity = np.multiply(cargo.velocity, (-1 if mirror_x else 1, 1, 1))
    assert velocity == pytest.approx(0.5 * transform(**pose)[:3, :3] @ along, abs=0.02)


def test_every_option_of_a_belt_and_that_it_stays_apart(document):
    options = {"speed": -2, "center_objects": True, "center_strength": 7, "align_rotation": True}
    options |= {"rotation_step": 45, "rotation_strength": 3, "space": "local", "key": "feed"}
    belt = cube("Belt", conveyor_layers="cargo, default", **{f"conveyor_{name}": v for name, v in options.items()})
    made = document(belt, cube("Floor", at=(1, 0, 0)), merge_static=True)
    (conveyor,) = made.conveyors
    assert conveyor.model_dump(include=set(options)) == options
    assert (conveyor.body, conveyor.layers, list(ignoring(made))) == ("belt", ["cargo", "default"], ["cargo"])


@pytest.mark.parametrize("pose", [{"at": (0, 5, 0)}, {"at": (0, 4, 0)}, {}], ids=["middle", "edge", "applied"])
def test_a_lone_belt_steers_to_its_middle_wherever_its_origin_is(document, pose):
    mesh = box((8, 2, 0.2), np.subtract((0, 5, 0), pose.get("at", 0)))
    world = World()
    world.instantiate(document(thing("Belt", mesh, shape="box", conveyor_center_objects=True, **pose)))
    cargo = world.create_body(Shape.box((0.2, 0.2, 0.1)), (-3, 4.7, 0.16), motion="dynamic", mass=1)
    for _ in range(120):
        world.step()
    assert cargo.position[1] == pytest.approx(5, abs=0.05)


def test_a_lone_belt_that_aligns_cargo_keeps_its_own_axes(document):
    (body,) = document(cube("Belt", turn=(0, 0, 30), conveyor_align_rotation=True)).bodies
    assert body.rotation == pytest.approx((0, 0, np.sin(np.pi / 12), np.cos(np.pi / 12)))


def test_all_of_a_belt_with_more_shapes_than_a_body_carries(document):
    rollers = [cube(f"Roller{x}", at=(x, 0, 0)) for x in range(70)]
    made = document(thing("Belt", None, *rollers, conveyor_speed=1))
    assert len({belt.key for belt in made.conveyors}) == 2
    assert [belt.body for belt in made.conveyors] == ["root", made.bodies[0].key]


def test_a_belt_needs_no_mark_and_gives_way_to_one(document):
    belts = [thing(name, box(), conveyor_speed=1) for name in "AB"]
    made = document(*belts, thing("UBX_B", box()))
    assert {body.key: [shape.type for shape in body.shapes] for body in made.bodies} == {"a": ["mesh"], "b": ["box"]}


@pytest.mark.parametrize("collider", [thing("Belt-colonly", box()), thing("UBX_Belt", box(), friction=1)])
def test_a_belt_whose_collider_is_another_body_is_reported(converted, collider):
    result = converted(thing("Belt", box(), conveyor_speed=1), collider)
    assert "no effect on a belt with no collider of its own" in result.findings[-1].message


def test_a_misspelt_layer_of_a_belt_is_reported(converted):
    (finding,) = converted(cube("Belt", conveyor_layers="crago"), cube("Crate", layer="cargo")).findings
    assert 'Did you mean "cargo"?' in finding.hint


def test_a_belt_on_its_side_is_reported(converted):
    assert [finding.code for finding in converted(cube("Belt", conveyor=2, turn=(90, 0, 0))).findings] == ["belt-pose"]


@pytest.mark.parametrize(
    "layers",
    [
        [{"key": "debris", "ignores": ["player", "debris"]}],
        '[{"key": "debris", "ignores": "player, debris"}]',
        {"debris": "player debris"},
    ],
)
def test_layers_on_the_scene_or_on_any_object(with_scene, layers):
    for result in (with_scene({"layers": layers}, cube("A")), with_scene({}, cube("A", layers=layers))):
        assert (result.findings, ignoring(result.documents[0])) == ((), {"debris": ["player", "debris"], "player": []})


def test_a_body_says_what_its_layer_ignores_to_every_prop(converted):
    result = converted(cube("A", layer="debris", layer_ignores="default"), cube("B", layer="debris"), split=True)
    assert (result.findings, [ignoring(made) for made in result.documents]) == ((), [{"debris": ["default"]}] * 2)


@pytest.mark.parametrize(
    ("properties", "code", "words"),
    [
        ({"layer_ignores": "debris"}, "bad-property", "needs a jolt_layer"),
        ({"layer": "debris", "layer_ignores": "player"}, "repaired-property", "using both lists"),
        ({"layer": "ghost", "layer_ignores": "Debris"}, "repaired-property", 'using ["debris"]'),
        ({"layer": "ghost", "layer_ignores": "debri"}, "unused-property", 'Did you mean "debris"?'),
        ({"layer": "ghost", "layer_ignores": 3}, "bad-property", "the keys of layers"),
        ({"layers": "[{key"}, "bad-property", "a list of layers"),
        ({"settings_max_sub_steps": 9}, "bad-property", '"A" has 8'),
        ({"settings_gravity": [0, 0, -1]}, "unused-property", "Did you mean jolt_settings_object_gravity?"),
    ],
)
def test_mistakes(converted, properties, code, words):
    first = cube("A", layer="debris", layer_ignores="default", settings_max_sub_steps=8)
    (finding,) = converted(first, cube("B", **properties)).findings
    assert (finding.code, finding.message[:4]) == (code, '"B":')
    assert words in f"{finding.message} {finding.hint}"


def test_settings_are_gathered_from_the_scene_and_its_objects(with_scene):
    result = with_scene({"settings_object_gravity": "1, 0, -2", "mass": 3}, cube("A", settings_fixed_frame_rate=120))
    settings = result.documents[0].settings
    assert (settings.object_gravity, settings.fixed_frame_rate) == ((-1, 0, -2), 120)
    assert [finding.hint for finding in result.findings] == ["Put it on an object."]


@pytest.mark.parametrize(
    ("own", "expected", "codes"),
    [({}, [8, None], ["settings-in-one-prop"]), ({"settings_max_bodies": 99}, [None, 8], [])],
)
def test_split_props_fit_into_one_world(with_scene, own, expected, codes):
    result = with_scene({"settings_max_sub_steps": 8}, cube("A"), cube("B", **own), split=True)
    assert [made.settings and made.settings.max_sub_steps for made in result.documents] == expected
    assert [finding.code for finding in result.findings] == codes
    world = World()
    for made in result.documents:
        world.instantiate(made)
