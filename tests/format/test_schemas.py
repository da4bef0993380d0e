"""The schemas and the models agree on every document, as far as a schema can speak."""

import copy
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from jolt_assets import Document, InputError, json_schema
from jolt_assets._check.document import check_document
from tests.support.documents import MISSING, SHAPES, body, document, everything, places, shape

EXPRESSIBLE = {
    *("missing-field", "unknown-type", "conflicting-fields", "wrong-type", "wrong-length", "out-of-range"),
    *("float32-range", "invalid-choice", "invalid-uuid", "invalid-key", "invalid-cache-key", "limit-exceeded"),
    *("too-few-items", "missing-version", "unknown-version", "version-too-low", "empty-document", "missing-id"),
    *("reserved-key", "static-only-shape", "ccd-not-allowed"),
}
NUMBERS = [
    0,
    1,
    -1,
    2,
    3.0,
    0.5,
    1.5,
    16,
    17,
    45,
    90,
    180,
    -181,
    360,
    513,
    3601,
    2**32,
    1e-45,
    1e-46,
    3.4028235e38,
    4e38,
]
WORDS = [
    "",
    "a",
    "a\n",
    "A",
    "é",
    "a" * 65,
    "a" * 256,
    "root",
    "dynamic",
    "kinematic",
    "world",
    "mesh",
    "hinge",
    "wheel",
]
VALUES = [MISSING, None, True, False, [], {}, [0, 0], [1, 1, 1], [0, 0, 0, 1], [[0, 1, 2]], *NUMBERS, *WORDS]
EXTRA_NAMES = [
    "buffer",
    "points",
    "motor",
    "drive",
    "min_angle",
    "ccd",
    "sensor",
    "motion",
    "cache_key",
    "key",
    "colour",
]


@cache
def validator(version):
    return Draft202012Validator(json_schema(version))


def small_documents():
    """One record at a time, as jsonschema is slow on a whole document."""
    whole = everything()
    yield document(version=1, name="A", body={"motion": "dynamic", "mass": 1, "ccd": True})
    yield document(version=2, shapes=[], bodies=whole["bodies"], settings=whole["settings"] | {"max_bodies": 99})
    yield from (document(shape(kind), version=1) for kind in SHAPES)
    yield from (document(shape(kind, buffer="a.jcol"), version=1) for kind in ("convex", "mesh", "heightfield"))
    for category in ("joints", "conveyors", "layers"):
        yield from (document(version=2, bodies=[body()], **{category: [entry]}) for entry in whole[category])
    yield from (document(shapes=[], controls=[entry]) for entry in whole["controls"])


SMALL_DOCUMENTS = list(small_documents())


def change(container, step, value):
    if value is not MISSING:
        container[step] = copy.deepcopy(value)
    elif isinstance(container, list) or step in container:
        del container[step]


def assert_agreement(data):
    problems = check_document(data, None, geometry=False).problems
    # Counting bodies against a setting, and a cone's inner radius, are beyond the schemas.
    refusals = [
        problem
        for problem in problems
        if problem.rule.code in EXPRESSIBLE
        and "max_bodies` is" not in problem.message
        and "cone" not in problem.message
    ]
    version = int(data["version"]) if data.get("version") in (1, 2, 3) else 3
    assert validator(version).is_valid(data) == (not refusals), (refusals, data)
    if not refusals:
        assert Document.model_validate(data).version == version


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_schema_is_valid_and_accepts_only_its_version(version):
    Draft202012Validator.check_schema(json_schema(version))
    assert [other for other in (1, 2, 3) if validator(version).is_valid(document(version=other))] == [version]


def test_there_is_no_other_schema():
    with pytest.raises(InputError, match="1 to 3"):
        json_schema(4)


def test_the_documents_to_be_changed_are_valid():
    assert validator(3).is_valid(everything())
    assert all(validator(data["version"]).is_valid(data) for data in SMALL_DOCUMENTS)


@pytest.mark.parametrize("original", SMALL_DOCUMENTS, ids=lambda _: "")
def test_agreement_on_which_fields_are_required_and_nullable(original):
    for index, _ in enumerate(places(original)):
        for value in (MISSING, None):
            data = copy.deepcopy(original)
            change(*list(places(data))[index], value)
            assert_agreement(data)


@settings(max_examples=1500)
@given(st.sampled_from(SMALL_DOCUMENTS), st.randoms(use_true_random=False))
def test_agreement_on_changed_documents(original, chance):
    data = copy.deepcopy(original)
    for _ in range(chance.choice([1, 1, 2])):
        container, step = chance.choice(list(places(data)))
        is_number = type(container[step]) in (int, float) and chance.random() < 0.7
        if isinstance(container, dict) and chance.random() < 0.2:
            step = chance.choice(EXTRA_NAMES)
        change(container, step, chance.choice(NUMBERS if is_number else VALUES))
    assert_agreement(data)


def test_every_field_is_described_for_an_editor():
    schema = json_schema(3)
    for name, definition in {"document": schema, **schema["$defs"]}.items():
        undescribed = [field for field, value in definition["properties"].items() if "description" not in value]
        assert undescribed in ([], ["type"]), name
