"""Every fuzz target, seeded and without atheris."""

import random

import pytest

from jolt_assets._convert.controls.fields import CONTROL_MODELS
from jolt_assets._convert.objects.roles import SHAPES
from jolt_assets.models import BodyOptions
from tests.convert.modelling import Gltf, box, capsule, grid, thing
from tests.fuzz import oracles
from tests.fuzz.mutation import NUMBERS, VALUES, splice
from tests.fuzz.targets import TARGETS

ROUNDS = {"json": 300, "document": 300, "gltf": 200, "scenario": 40, "schema": 60}
USUAL_ROUNDS = 120


@pytest.mark.parametrize("name", TARGETS)
def test_a_changed_file_is_accepted_or_refused_cleanly(name, tmp_path):
    target, chance, outcomes = TARGETS[name], random.Random(name), set()
    seeds, words = target.seeds(), [word.encode() for word in target.words]
    oracles.furnish(tmp_path)
    for _ in range(ROUNDS.get(name, USUAL_ROUNDS)):
        data = chance.choice([seeds[0], chance.choice(seeds)])  # the first has the most in it
        for _ in range(chance.choice([1, 1, 1, 3, 10])):
            data = target.mutate(data, chance, lambda part: splice(part, chance, words))
        outcomes.add(target.check(data, tmp_path))
    assert outcomes == {True, False}


def test_wild_properties_and_scales(tmp_path):
    chance, outcomes = random.Random(2), set()
    meshes = [box(), box(centre=(0, 0, 0.2)), capsule(0.1, 0.5), grid([[0, 0], [0, 0]]), None]
    shapes = [shape for shape in SHAPES if shape != "decompose"]
    for _ in range(300):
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
        outcomes.add(oracles.converts(Gltf(model).write(tmp_path / "a.glb"), thicken=chance.choice([None, 0.01])))
    assert outcomes == {True, False}
