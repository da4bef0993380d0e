"""Whatever a document holds, the answer is findings, never an exception."""

import copy
import random

import pytest

from jolt_assets import InvalidAssetError, fix, inspect, load, save, validate
from tests.support.documents import everything, places, shape, write

ODD_VALUES = [
    *(None, True, "", "root", "a\ud83d", [], {}, [[]], [None] * 4, [0, 0], [0, 0, 0], [0, 0, 0, 0], {"type": []}),
    *(0, -1, 1e-45, 1e-30, 1e19, 3e38, -3e38, 1e300, 10**400, float("nan"), [3e38] * 3, [1e-45] * 3, [3e38] * 4),
    *("dynamic", "box", "convex", "mesh", "heightfield", "joystick", "wheel", "lever", "hinge", "rope", "world"),
]


def scrambled(chance):
    data = everything()
    data["bodies"][0]["shapes"] += [shape(kind) for kind in ("capsule", "tapered_cylinder", "convex")]
    for _ in range(chance.choice([1, 1, 3, 30])):
        container, step = chance.choice(list(places(data)))
        numbers = [value for value in ODD_VALUES if type(value) in (int, float)]
        is_number = type(container[step]) in (int, float) and chance.random() < 0.7
        container[step] = copy.deepcopy(chance.choice(numbers if is_number else ODD_VALUES))
    return data


@pytest.mark.parametrize("seed", range(100))
def test_a_scrambled_document(seed, tmp_path):
    path = write(tmp_path / "a.json", scrambled(random.Random(seed)))
    (report,) = validate(path).files
    assert inspect(path).report == report
    assert len(fix(path, write=False)[0].remaining.findings) <= len(report.findings)
    if report.passes():
        save(load(path), path)
        assert validate(path).ok
    else:
        with pytest.raises(InvalidAssetError):
            load(path)
