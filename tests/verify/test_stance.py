"""Which bodies are meant to stand, and which were placed to fall."""

import pytest

from tests.support.documents import body, document, shape
from tests.verify.cases import block, grid, prop, turn
from tests.verify.test_trials import verify_all

GROUND = shape(size=[9, 9, 0.2], position=[0, 0, -0.1])
TILTED = turn("x", 30)
ON_ITS_EDGE = 0.683  # the height of the middle of a tilted cube that touches the ground
POST = {"size": [0.2, 0.2, 1], "center_of_mass_offset": [0.15, 0, 0]}


def cube(z, key="cube", **fields):
    return block(key, [1, 1, 1], [1, 1, z], rotation=TILTED, **fields)


def scene(*bodies, ground=GROUND):
    return document(shapes=[ground] if ground else [], bodies=list(bodies))


FALLING = {
    "over a box": scene(cube(2)),
    "just over a box": scene(cube(ON_ITS_EDGE + 0.1)),
    "high over a mesh": scene(cube(90), ground=grid()),
    "over a plane": scene(cube(2), ground=shape("plane")),
    "over each other": scene(cube(2), cube(4, "next")),
    "tilted by its shape": scene(body(shapes=[shape(size=[1, 1, 1], rotation=TILTED)], position=[0, 0, 2])),
    "a tilted drum": scene(body(shapes=[shape("cylinder")], position=[0, 0, 2], rotation=turn("x", 40))),
    "lifted, with no ground": scene(cube(3), ground=None),
    "lifted, alone": prop(shape(size=[1, 1, 1], rotation=TILTED, position=[0, 0, 2])),
    "thrown from the ground": scene(cube(ON_ITS_EDGE, velocity=[3, 0, 4])),
    "thrown, alone": prop(shape(size=[1, 1, 1], rotation=TILTED), velocity=[3, 0, 4]),
    "spun": scene(cube(ON_ITS_EDGE, angular_velocity=[0, 0, 20])),
}
TOPPLING = {
    "on its edge": scene(cube(ON_ITS_EDGE)),
    "hovering a little": scene(cube(ON_ITS_EDGE + 0.02)),
    "sunk a little": scene(cube(ON_ITS_EDGE - 0.02), ground=grid()),
    "on its edge, with no ground": scene(cube(ON_ITS_EDGE), ground=None),
    "alone": prop(shape(size=[1, 1, 1], rotation=TILTED, position=[0, 0, ON_ITS_EDGE])),
    "upright in the air": scene(block("post", position=[0, 0, 2], **POST)),
    "a drum, upright in the air": scene(
        body(shapes=[shape("cylinder")], position=[0, 0, 2], center_of_mass_offset=[0.35, 0, 0])
    ),
    "upright, with no ground": scene(block("post", position=[0, 0, 2], **POST), ground=None),
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return verify_all(tmp_path_factory.mktemp("stance"), FALLING | TOPPLING)


@pytest.mark.parametrize("name", FALLING)
def test_a_body_that_was_placed_to_fall_need_not_stand(name, found):
    assert [finding.message for finding in found[name]] == []


@pytest.mark.parametrize("name", TOPPLING)
def test_a_body_that_is_meant_to_stand_must(name, found):
    assert [finding.code for finding in found[name]] == ["body-topples"]
