"""Damaged files and wild properties give findings: never an exception, and never an invalid document.

JOLT_ASSETS_FUZZ_ROUNDS makes the run longer.
"""

import json
import os
import random
import re

import pytest

from jolt_assets import convert, validate
from jolt_assets._convert.controls import CONTROL_MODELS
from jolt_assets._convert.roles import SHAPES
from jolt_assets.models import BodyOptions
from tests.convert.modelling import EXPORTS, Gltf, box, capsule, grid, thing
from tests.convert.test_plain_readers import FACET, OBJ, ply

ROUNDS = int(os.environ.get("JOLT_ASSETS_FUZZ_ROUNDS", 60))
SAMPLES = {
    "model.obj": OBJ.encode(),
    "text.stl": f"solid a\n{FACET}{FACET}endsolid".encode(),
    "text.ply": ply("ascii"),
    "big_endian.ply": ply("binary_big_endian"),
    **{name: (EXPORTS / name).read_bytes() for name in ("ngons.obj", "ngons.ply", "shear.stl", "shear.glb")},
}
WORDS = [b"", b"0", b"-1", b"4294967295", b"1e38", b"1e-30", b"nan", b"9" * 30, b"\xff\xff\xff\x7f", b"\n", b" ", b"\\"]
NUMBERS = [0, 1, -1, 2, 0.5, 0.01, 1e-7, 1e-44, 90, -180, 180, 3e38, -3e38, 1e300, 2**64, 0.79999999]
VALUES = [
    *NUMBERS,
    None,
    True,
    "",
    "x",
    "1,5",
    "[[",
    "\0",
    [],
    {},
    [0, 0],
    [1, 2, 3],
    [1e-40] * 3,
    [[]],
    [None],
    {"a": 1},
]


def check(path, **options):
    result = convert(path, **options)
    assert result.ok == bool(result.documents)
    assert all(validate(document).ok for document in result.documents)
    return result.ok


def damaged(data, chance):
    for _ in range(chance.randint(1, 3)):
        numbers = list(re.finditer(rb"[\d.]+", data))
        start = chance.randrange(len(data) + 1)
        start, end = chance.choice(numbers).span() if numbers and chance.random() < 0.5 else (start, start + 4)
        piece = chance.choice([*WORDS, chance.randbytes(4)])
        if chance.random() < 0.5:  # the same length, so that what follows is still in place
            piece = piece[: end - start].ljust(end - start)
        data = data[:start] + piece + data[end:] * (chance.random() < 0.9)
    return data


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_bytes(tmp_path, name):
    chance, outcomes = random.Random(name), set()
    for _ in range(ROUNDS):
        (tmp_path / name).write_bytes(damaged(SAMPLES[name], chance))
        outcomes.add(check(tmp_path / name, shape=chance.choice([None, None, "convex", "box", "heightfield"])))
    assert outcomes == {True, False}


def test_damaged_gltf_json(tmp_path):
    chance, outcomes = random.Random(1), set()
    original = Gltf(thing("UBX_A", box(), thing("B", box(), type="lever"))).write(tmp_path / "a.gltf").read_text()
    for _ in range(3 * ROUNDS):
        root = owner = json.loads(original)
        while True:
            key = chance.choice(list(owner) if isinstance(owner, dict) else range(len(owner)))
            if not owner[key] or not isinstance(owner[key], dict | list) or chance.random() < 0.1:
                break
            owner = owner[key]
        owner[key] = chance.choice(VALUES)
        (tmp_path / "a.gltf").write_text(json.dumps(root))
        outcomes.add(check(tmp_path / "a.gltf"))
    assert outcomes == {True, False}


def test_wild_properties_and_scales(tmp_path):
    chance, outcomes = random.Random(2), set()
    meshes = [box(), box(centre=(0, 0, 0.2)), capsule(0.1, 0.5), grid([[0, 0], [0, 0]]), None]
    shapes = [shape for shape in SHAPES if shape != "decompose"]
    for _ in range(5 * ROUNDS):
        kind = chance.choice([*CONTROL_MODELS, *[None] * 6])
        names = [*(CONTROL_MODELS[kind] if kind else BodyOptions).model_fields, "axis", "drive_damping", "key"]
        typed = {
            name: chance.choice(chance.choice([VALUES, NUMBERS])) for name in chance.sample(names, chance.randint(0, 2))
        }
        typed |= (
            {"type": kind} if kind else {"shape": chance.choice(shapes), "motion": chance.choice(["static", "dynamic"])}
        )
        scale = [chance.choice([1] * 12 + [-1, 0, 1e-5, 1e5]) for _ in range(3)]
        model = thing("Part", chance.choice(meshes), scale=scale)
        model.extras = {f"jolt_{name}": value for name, value in typed.items()}
        outcomes.add(check(Gltf(model).write(tmp_path / "a.glb"), thicken=chance.choice([None, 0.01])))
    assert outcomes == {True, False}
