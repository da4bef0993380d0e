"""Levels of many pieces."""

import json

import pytest

from jolt_assets._base.progress import listening
from jolt_assets_runtime import verify
from jolt_assets_runtime._verify import stage
from tests.support.cli import cli
from tests.support.documents import body, document, write
from tests.verify.kit import box, mesh, reverse, sheet, stairs, vault

PIECES = {
    "Wall{}": box((2, 0.3, 2.4), without="top"),
    "Crate{}": box((1, 1, 1), without="bottom"),
    "Stairs{}": stairs(5),
    "Arch{}": vault(1, 1.5, 0.5),
    "Slope{}": sheet(2, 2, rise=0.5),
    "Block{}": box((2, 2, 0.5)),
    "UCX_Stone{}": box((1, 0.8, 0.6)),
    "UBX_Chest{}": box((1, 0.6, 0.5)),
}


def place(number):
    return 4 * (number % 15), 4 * (number // 15), 0


def write_model(path, count):
    objects = {"Ground-col": (sheet(70, 70, (-4, -4, 0)), (0, 0, 0))}
    for number in range(count - 1):
        name, faces = list(PIECES.items())[number % len(PIECES)]
        objects[name.format(number) + ("" if name.startswith("U") else "-col")] = faces, place(number)
    lines, first = [], 1
    for name, (faces, (left, front, _)) in objects.items():
        record = mesh(faces)
        lines += [f"o {name}", *(f"v {x + left} {z} {-y - front}" for x, y, z in record["vertices"])]
        lines += [f"f {a + first} {b + first} {c + first}" for a, b, c in record["triangles"]]
        first += len(record["vertices"])
    path.write_text("\n".join(lines))


def level(count, bad=None):
    slab = box((2, 2, 0.3))
    shapes = [mesh(reverse(slab[1:2]) if number == bad else slab, position=place(number)) for number in range(count)]
    bodies = [body(f"part{first}", motion="static", shapes=shapes[first : first + 64]) for first in range(0, count, 64)]
    return document(shapes=[], bodies=bodies)


def test_200_mixed_pieces_go_through_convert_cook_and_verify(tmp_path):
    write_model(tmp_path / "level.obj", 200)
    assert cli("convert", tmp_path / "level.obj", "-o", tmp_path / "level.json").status == 0
    assert cli("cook", tmp_path / "level.json", "-o", tmp_path / "cooked").status == 0
    cooked = json.loads((tmp_path / "cooked" / "level.json").read_text())
    kinds = [shape["type"] for owner in (cooked, *cooked["bodies"]) for shape in owner["shapes"]]
    assert (len(kinds), set(kinds)) == (200, {"mesh", "convex", "box"})
    outcome = cli("verify", "--format", "json", tmp_path / "cooked")
    assert (outcome.status, outcome.json["files"][0]["findings"]) == (0, [])


@pytest.mark.parametrize(("bad", "pointer"), [(37, "/bodies/0/shapes/37"), (149, "/bodies/2/shapes/21")])
def test_one_bad_shape_among_many_is_found(bad, pointer, tmp_path):
    (finding,) = verify(write(tmp_path / "level.json", level(150, bad))).findings
    assert (finding.code, finding.pointer) == ("floor-leaks", pointer)


def test_each_sound_shape_is_probed_once_and_alone(tmp_path, monkeypatch):
    tried, run_world = [], stage._run
    monkeypatch.setattr(stage, "_run", lambda trials: tried.extend(trials) or run_world(trials))
    data = level(70)
    assert verify(write(tmp_path / "level.json", data)).ok
    probed = [shape.id for trial in tried for one in trial.scene.bodies for shape in one.shapes]
    assert probed == [shape["id"] for one in data["bodies"] for shape in one["shapes"]]


def test_progress_within_a_file_is_reported(tmp_path):
    heard = []
    with listening(lambda *counts: heard.append(counts)):
        verify(write(tmp_path / "level.json", level(3)))
    assert {("checks", 1, 4), ("checks", 4, 4), ("trials", 0, 3), ("trials", 3, 3)} <= set(heard)
