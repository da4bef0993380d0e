"""Height fields: what Jolt's compression does to them. Paths start at the shape."""

from __future__ import annotations

import numpy as np

from jolt_assets._base import limits
from jolt_assets._base.rule import ENGINE, ERROR, WARNING, Problem, Problems, Rules
from jolt_assets._base.wording import counted, length, show
from jolt_assets._check.rules.values import too_wide
from jolt_assets._geometry.heightfield import error_bound, solid_triangle_count, stored_heights
from jolt_assets._geometry.vectors import Floats
from jolt_assets.jcol import HeightFieldGeometry

RULES = Rules("Height fields")

HEIGHT_COUNT = RULES.define(
    "height-count",
    ERROR,
    ENGINE,
    summary="A height field does not have `sample_count`² heights.",
    explanation="Jolt does not check the length, so it would read past the end, or shift every row.",
    hint="Write one height for each sample, row by row, with null for a hole.",
)
EMPTY_HEIGHTFIELD = RULES.define(
    "empty-heightfield",
    WARNING,
    ENGINE,
    summary="Holes leave a height field without any triangle.",
    explanation="A hole removes every triangle that touches it. Jolt builds the empty field, and nothing collides "
    "with it.",
    hint="Fill in some heights, or remove the shape.",
)
HEIGHT_PRECISION = RULES.define(
    "height-precision",
    WARNING,
    ENGINE,
    summary="A spike or cliff makes Jolt store heights wrongly.",
    explanation='Jolt keeps 8 bits for a sample, spread over the range of its 3 × 3 block. One "no data" value of '
    f"-9999 puts its neighbours off by 20 m. An error is reported above {limits.PENETRATION_SLOP * 100:g} cm, or "
    f"above {limits.HEIGHT_ERROR_PER_CELL:.0%} of a cell if that is more.",
    hint='Remove the spike, and write null for "no data". Model a sheer cliff as a mesh.',
)


def wrong_height_count(count: int, sample_count: int) -> Problem:
    message = f"a `sample_count` of {sample_count} needs {sample_count**2} heights, but there are {count}"
    return HEIGHT_COUNT.at(("heights",), message, str(count), str(sample_count**2))


def check_height_field(field: HeightFieldGeometry) -> Problems:
    """Check a field of finite heights."""
    heights = field.heights
    holes = field.holes
    if max(field.cell_size) * len(heights) > limits.FLOAT32_MAX:
        yield too_wide(("cell_size",), max(field.cell_size) * (len(heights) - 1), limits.FLOAT32_MAX)
    if holes.any() and not solid_triangle_count(holes):
        message = "every triangle touches a hole, so nothing will collide with the height field"
        yield EMPTY_HEIGHTFIELD.at(("heights",), message, "0 triangles", "at least 1")
        return
    allowed = allowed_error(field)
    if error_bound(heights, holes) <= allowed:
        return
    errors = storage_errors(field)
    if errors.max() <= allowed:
        return
    row, column, is_spike = _outlier_near(field, *divmod(int(errors.argmax()), len(heights)))
    place = f"row {row}, column {column}"
    height = show(float(f"{heights[row, column]:.7g}"))
    spike, slope = f"the height {height} at {place} is a spike", f"the ground near {place} is so steep"
    cause = f"{spike} that ruins precision" if is_spike else f"{slope} that it costs precision"
    count = counted(int((errors > allowed).sum()), "height")
    message = f"{cause}: Jolt will store {count} up to {length(errors.max())} off"
    hint = (
        'Remove the spike, and write null for "no data".' if is_spike else "Use smaller cells, or a mesh for a cliff."
    )
    actual, expected = f"an error of {length(errors.max())}", f"at most {length(allowed)}"
    yield HEIGHT_PRECISION.at(("heights", row * len(heights) + column), message, actual, expected, hint=hint)


def allowed_error(field: HeightFieldGeometry) -> float:
    return max(limits.PENETRATION_SLOP, limits.HEIGHT_ERROR_PER_CELL * min(field.cell_size))


def storage_errors(field: HeightFieldGeometry) -> Floats:
    """Return the error in each height as Jolt stores it, and 0 for a hole."""
    errors: Floats = np.nan_to_num(np.abs(stored_heights(field.heights, field.holes) - field.heights))
    return errors


def _outlier_near(field: HeightFieldGeometry, row: int, column: int) -> tuple[int, int, bool]:
    """Return the sample that stands out most in the blocks around a given one, and whether it is a spike."""
    reach = limits.HEIGHT_BLOCK_SIZE
    top, left = max(row - reach, 0), max(column - reach, 0)
    window = np.s_[top : row + reach + 1, left : column + reach + 1]
    near = np.where(field.holes[window], np.nan, field.heights[window].astype(np.float64))
    deviations = np.abs(near - np.nanmedian(near))
    down, across = divmod(int(np.nanargmax(deviations)), near.shape[1])
    is_spike = (deviations > deviations[down, across] / 4).sum() <= np.isfinite(near).sum() / 4
    return top + down, left + across, bool(is_spike)
