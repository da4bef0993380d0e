"""The warning about a marked collider that is off its visible mesh."""

import pytest

from jolt_assets import convert
from tests.convert.modelling import Gltf, box, thing

CUBE = box((1, 1, 1))
HALF = box((0.5, 1, 1))
OFF = {
    "the collider was moved": (
        [thing("Crate", CUBE), thing("UCX_Crate_01", CUBE, at=(0.5, 0, 0))],
        '"UCX_Crate_01": it is 0.5 m off its visible mesh "Crate"',
    ),
    "the mesh was moved": (
        [thing("Crate", CUBE, at=(0, 4, 0), turn=(0, 0, 30)), thing("Crate-colonly", CUBE)],
        '"Crate-colonly": it is 4 m off its visible mesh "Crate"',
    ),
    "a child was moved": (
        [thing("Crate", CUBE, thing("Collider", CUBE, at=(0, 0, 2), shape="box"))],
        '"Collider": it is 2 m off its visible mesh "Crate"',
    ),
    "all parts were moved": (
        [
            thing("Crate", CUBE),
            thing("UBX_Crate_01", HALF, at=(2.75, 0, 0)),
            thing("UBX_Crate_02", HALF, at=(3.25, 0, 0)),
        ],
        '"UBX_Crate_01": it and the mesh\'s other colliders are 3 m off its visible mesh "Crate"',
    ),
    "one part was moved": (
        [
            thing("Crate", CUBE),
            thing("UBX_Crate_01", HALF, at=(-0.25, 0, 0)),
            thing("UBX_Crate_02", HALF, at=(2, 0, 0)),
        ],
        '"UBX_Crate_02": it is 1.25 m clear of its visible mesh "Crate"',
    ),
}
SOUND = {
    "larger": [thing("Chair", CUBE), thing("UBX_Chair", box((2, 1.5, 1.4), (0.3, 0, 0.2)))],
    "a sunken trunk": [thing("Tree", box((4, 4, 6), (0, 0, 3))), thing("UBX_Tree", box((0.4, 0.4, 3), (0, 0, 1)))],
    "behind a thin wall": [thing("Wall", box((4, 0.05, 3))), thing("UBX_Wall", box((4, 0.3, 3), (0, 0.2, 0)))],
    "a trigger": [thing("Door", CUBE), thing("UBX_Door", CUBE, at=(0, 2, 0), sensor=True)],
    "no mesh of its own": [thing("Floor", box((9, 9, 0.1)), thing("Fence-colonly", CUBE, at=(7, 0, 0)))],
    "numbered apart": [
        thing("Crate.001", CUBE),
        thing("Crate.002", CUBE, at=(3, 0, 0)),
        thing("UBX_Crate.001", CUBE, at=(3, 0, 0)),
        thing("UBX_Crate.002", CUBE),
    ],
    "a part for a neighbour": [
        thing("House", CUBE),
        thing("Gate", HALF, at=(3, 0, 0)),
        thing("UBX_House_01", CUBE),
        thing("UBX_House_02", HALF, at=(3, 0, 0)),
    ],
}


def warnings(things, folder):
    result = convert(Gltf(*things).write(folder / "model.glb"))
    assert result.ok
    return [finding.message for finding in result.findings if finding.code == "collider-off-mesh"]


@pytest.mark.parametrize("case", OFF)
def test_a_moved_collider_is_reported(case, tmp_path):
    things, message = OFF[case]
    assert warnings(things, tmp_path) == [message]


@pytest.mark.parametrize("case", SOUND)
def test_a_rough_collider_is_not(case, tmp_path):
    assert warnings(SOUND[case], tmp_path) == []


def test_a_fitted_model_that_was_copied_without_its_colliders_is_reported(tmp_path):
    fitted = {"shape": "none", "measured_fit": {"summary": "1 box"}}
    crate = thing("Crate", CUBE, thing("Collider 01 Crate", CUBE, shape="box", auto_fit=True), **fitted)
    model = Gltf(crate, thing("Crate.001", CUBE, at=(3, 0, 0), **fitted)).write(tmp_path / "model.glb")
    (finding,) = convert(model).findings
    assert finding.message.startswith('"Crate.001": it no longer collides')
