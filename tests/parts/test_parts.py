"""Every shape and control has its part, and the parts agree with the runtime."""

import math
import random
from typing import get_args

import numpy as np
import pytest

from jolt_assets import models
from jolt_assets._base import limits
from jolt_assets._parts.controls import CONTROL_PARTS, Motion, part_of
from jolt_assets._parts.shapes import PRIMITIVE_TYPES, STORED_TYPES, dimensions_of, primitive_solid
from jolt_assets.models._shapes import ShapeBase
from jolt_assets_runtime import Shape
from jolt_assets_runtime._engine.controls.layout import layout_of
from tests.support.documents import SHAPES, codes, control, document


def members(union):
    return {model.model_fields["type"].default: model for model in get_args(get_args(union)[0])}


def record_of(kind, **fields):
    return members(models.Control)[kind].model_validate(control(kind, **fields))


def test_every_shape_has_its_part():
    shapes = members(models.Shape)
    assert shapes.keys() == {*PRIMITIVE_TYPES, *STORED_TYPES, "plane"}
    for kind, primitive in PRIMITIVE_TYPES.items():
        assert set(primitive.dimensions) == shapes[kind].model_fields.keys() - ShapeBase.model_fields.keys()


def test_every_control_has_its_part():
    controls = members(models.Control)
    assert controls.keys() == CONTROL_PARTS.keys()
    for kind, part in CONTROL_PARTS.items():
        assert set(part.dimensions) <= controls[kind].model_fields.keys()


@pytest.mark.parametrize("kind", PRIMITIVE_TYPES)
def test_the_runtime_builds_every_primitive_with_the_mass_of_its_solid(kind):
    shape = getattr(Shape, kind)(**dimensions_of(kind, SHAPES[kind]))
    assert shape.mass == pytest.approx(primitive_solid(kind, SHAPES[kind]).mass().mass)


@pytest.mark.parametrize("kind", CONTROL_PARTS)
def test_the_swept_box_holds_the_part_in_every_pose(kind):
    record = record_of(kind)
    part, layout = part_of(record), layout_of(record)
    for value in np.linspace(*np.clip(part.value_range, -180, 180), 25):
        position, rotation = layout.pose(np.array([part.offset + part.scale * value, 0]))
        assert (np.abs(layout.shape.placed(position, rotation).bounds) <= np.add(part.swept_extents, 1e-9)).all()


@pytest.mark.parametrize("kind", [kind for kind, part in CONTROL_PARTS.items() if part.motion is not Motion.SLIDES])
def test_false_inertia_begins_at_the_real_inertia_of_the_moving_part(kind):
    chance = random.Random(kind)
    for _ in range(10):
        sizes = {name: chance.uniform(0.002, 0.03) for name in CONTROL_PARTS[kind].dimensions}
        if "size" in sizes:
            sizes["size"] = [chance.uniform(0.002, 0.03) for _ in range(3)]
        shape = layout_of(record_of(kind, **sizes)).shape
        least_mass = limits.MIN_INERTIA * shape.mass / math.hypot(*np.ravel(shape.inertia))
        assert "false-inertia" in codes(document(controls=[control(kind, **sizes, mass=0.999 * least_mass)]))
        assert "false-inertia" not in codes(document(controls=[control(kind, **sizes, mass=1.001 * least_mass)]))
