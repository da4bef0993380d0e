"""Which faces that point down are floors, and which point down by right."""

from pathlib import Path

import pytest

import jolt_assets
from jolt_assets_runtime import verify
from tests.support.documents import document, shape
from tests.verify.cases import turn
from tests.verify.kit import box, mesh, reverse, sheet, stairs, tiles, vault, walls
from tests.verify.test_trials import verify_all

FAULTS = Path(__file__).parents[1] / "data" / "faults"
GROUND = sheet(20, 20, (-8, -8, 0))
WALL = box((2, 0.3, 2.4), without="top")
AWNING = reverse(sheet(1.2, 2, (0.3, 0, 2.2), rise=-0.3))
RAMP = [*sheet(4, 2, (2, 0, 0), rise=1.5), *box((4, 2, 1.5), (2, 0, 0), "top bottom north south west")]
SOLID_WALLS = [
    *(face for y in (-0.3, 4) for face in box((4, 0.3, 2.5), (0, y, 0))),
    *(face for x in (-0.3, 4) for face in box((0.3, 4, 2.5), (x, 0, 0))),
]

# Each is a list of shapes, and a shape is a record or a list of faces.
SOUND = {
    "thin wall": [box((2, 0.02, 2.4), without="top")],
    "thick wall": [box((6, 2, 3), without="top")],
    "thick wall with open ends": [box((2, 1.5, 3), without="top west east")],
    "wall with one side": [box((4, 0.3, 3), without="top west east north")],
    "turned wall, far away": [mesh(WALL, rotation=turn("z", 37), position=[900, -40, -12])],
    "kerb": [box((2, 0.2, 0.1), without="top")],
    "pillar": [box((2, 2, 4), without="top")],
    "wide block": [box((5, 4, 2.5), without="top")],
    "tower": [box((4, 4, 12), without="top")],
    "walls that cross": [WALL, box((0.3, 2, 2.4), (0.8, -0.9, 0), "top")],
    "wall around a post": [WALL, shape(size=[0.2, 0.2, 3], position=[0.7, 0.15, 1.5])],
    "wall on a floor": [WALL, GROUND],
    "wall just above a floor": [mesh(WALL, position=[0, 0, 0.2]), GROUND],
    "wall sunk in a floor": [mesh(WALL, position=[0, 0, -1.5]), GROUND],
    "wall in a gap of the floor": [WALL, sheet(2, 2, (0, 0.3, 0)), sheet(2, 2, (0, -2, 0))],
    "wall under a high roof": [WALL, shape(size=[9, 9, 0.2], position=[0, 0, 5])],
    "wall whose base is its own shape": [box((2, 0.3, 2.4), without="top bottom"), reverse(sheet(2, 0.3))],
    "wide base on a floor": [box((5, 5, 3), without="top"), GROUND],
    "wide base on a plane": [box((5, 5, 3), without="top"), shape("plane")],
    "wide base under a floor": [box((5, 5, 3), without="top"), sheet(5, 5, (0, 0, 3))],
    "building with an open side": [box((8, 8, 30), without="south")],
    "crate with no bottom": [box((1, 1, 1), without="bottom")],
    "slab with no sides": [sheet(4, 4, (0, 0, 0.3)) + reverse(sheet(4, 4))],
    "underside in a solid": [reverse(sheet(2, 2)), shape(size=[9, 9, 9])],
    "awning on a wall": [box((0.3, 2, 3)) + AWNING],
    "awning beside a wall": [box((0.3, 2, 3)), AWNING],
    "awning in a yard": [GROUND, walls((12, 12, 6), (0.3, -4, 0)), AWNING],
    "arch": [vault(1, 1.5, 0.5)],
    "stair with a soffit": [stairs(12) + reverse(sheet(3.6, 1.2, (0, 0, -0.1), rise=2.4)), GROUND],
    "room": [reverse(box((4, 4, 2.5)))],
    "room with no floor": [reverse(box((4, 4, 2.5), without="bottom"))],
    "ceiling flush with its walls' tops": [SOLID_WALLS, reverse(sheet(4, 4, (0, 0, 2.5))), GROUND],
    "false ceiling": [reverse(box((4, 4, 4))), reverse(sheet(4, 4, (0, 0, 2.5)))],
    "ceiling of a great hall": [GROUND, reverse(sheet(9, 9, (0, 0, 80)))],
    "ramp on a floor": [sheet(6, 2) + RAMP],
}
# The first shape is the one that leaks.
LEAKY = {
    "floor": [reverse(sheet(4, 4))],
    "floor, high up": [reverse(sheet(4, 4, (0, 0, 30)))],
    "plank": [reverse(sheet(3, 0.3))],
    "floor of a room": [reverse(sheet(4, 4)) + walls((4, 4, 2.5))],
    "floor of a closet": [reverse(sheet(1, 1)) + walls((1, 1, 2.5))],
    "floor among solid walls": [reverse(sheet(4, 4)), SOLID_WALLS],
    "floor of a closed room": [reverse(sheet(4, 4)) + reverse(box((4, 4, 2.5), without="bottom"))],
    "floor of a room with a thin roof": [reverse(sheet(4, 4)), walls((4, 4, 2.5)), sheet(4, 4, (0, 0, 2.5))],
    "floor of a corridor": [reverse(sheet(8, 1.2)), box((8, 0.2, 3), (0, -0.2, 0)), box((8, 0.2, 3), (0, 1.2, 0))],
    "floor under walls with no tops": [reverse(sheet(4, 4)), WALL, box((2, 0.3, 2.4), (0, 1.3, 0), "top")],
    "floor of an upper room": [reverse(sheet(4, 4, (0, 0, 3))), GROUND, walls((4, 4, 6))],
    "room that is inside out, with a way in": [box((5, 4, 2.5), without="top south")],
    "ground with a sunk boulder": [reverse(GROUND), shape("sphere", radius=3)],
    "one face of an upper floor": [tiles(3, 3, [(1, 1)]), GROUND],
    "one face under an upper floor": [tiles(3, 0, [(1, 1)]), tiles(3, 3)],
    "one tile of an upper floor": [reverse(sheet(2, 2, (2, 0, 3))), tiles(1, 3), sheet(2, 2, (4, 0, 3)), GROUND],
    "top of a platform": [box((3, 3, 2), without="top") + reverse(sheet(3, 3, (0, 0, 2))), GROUND],
    "one tread": [stairs(12, reversed_tread=9), GROUND],
    "stairs": [reverse(stairs(12)), GROUND],
    "slab that is inside out": [reverse(box((4, 4, 0.3))), GROUND],
    "floor under a ramp": [reverse(sheet(6, 2)) + RAMP],
    "floor that a ramp nearly covers": [reverse(sheet(4.4, 2, (1.6, 0, 0))) + RAMP],
    "slope on tiles": [tiles(3) + reverse(sheet(2, 2, (2, 0, 0), rise=0.5))],
}  # fmt: skip


def asset(shapes):
    return document(*(mesh(one) if isinstance(one, list) else one for one in shapes))


def on_its_side(shapes):
    """The same, in a world where +Y is up."""
    data = asset(shapes)
    level = {"id": data["shapes"][0]["id"][:-12] + "f" * 12, "key": "level", "motion": "static"}
    bodies = [level | {"shapes": data["shapes"], "rotation": turn("x", -90)}]
    return data | {"shapes": [], "bodies": bodies, "settings": {"object_gravity": [0, -9.81, 0]}}


@pytest.fixture(scope="module", params=[asset, on_its_side])
def found(request, tmp_path_factory):
    cases = {("sound", name): one for name, one in SOUND.items()} | {
        ("leaky", name): one for name, one in LEAKY.items()
    }
    return verify_all(tmp_path_factory.mktemp("floors"), {key: request.param(one) for key, one in cases.items()})


@pytest.mark.parametrize("name", SOUND)
def test_what_faces_down_by_right_is_no_leak(name, found):
    assert [finding.message for finding in found["sound", name]] == []


@pytest.mark.parametrize("name", LEAKY)
def test_a_floor_that_faces_down_leaks(name, found):
    (finding,) = found["leaky", name]
    assert finding.code == "floor-leaks"
    assert finding.pointer.endswith("/shapes/0")
    assert "the floor faces down" in finding.message


@pytest.mark.parametrize("name", ["wall_open_top.obj", "doorway_open_top.obj", "tilted_box.gltf"])
def test_an_ordinary_model_passes(name, tmp_path):
    jolt_assets.convert(FAULTS / name, tmp_path / "a.json")
    assert list(verify(tmp_path / "a.json").findings) == []
