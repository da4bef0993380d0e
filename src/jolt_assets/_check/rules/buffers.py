"""`.jcol` buffers: finding the file, reading it, and the limits that the models put on inline geometry."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from jolt_assets import jcol
from jolt_assets._base import limits
from jolt_assets._base.buffer_paths import BufferPathError
from jolt_assets._base.files import FileTooLargeError, read_bounded
from jolt_assets._base.jcol_container import too_large
from jolt_assets._base.rule import ENGINE, ERROR, PROJECT, UPSTREAM, Problem, Problems, Rules
from jolt_assets._base.wording import show
from jolt_assets._check.rules import files, values
from jolt_assets._geometry.vectors import Floats32
from jolt_assets.models import Convex, Mesh
from jolt_assets.models._layout import layout_of

RULES = Rules("Buffers")
_RESTORE = "Restore the file from version control, or write it again."

RULES.define(
    "bad-buffer-path",
    ERROR,
    PROJECT,
    summary="A buffer path is absolute, leaves the document's folder, or can't name a file.",
    explanation="An asset's folder has to work wherever it is copied. A link that leads out of it is refused too.",
    hint="Put the buffer in or below the document's folder, and give its relative path with forward slashes.",
    example=('"buffer": "C:/art/rock.jcol"', '"buffer": "buffers/rock.jcol"'),
)
RULES.define(
    "buffer-missing",
    ERROR,
    PROJECT,
    summary="A buffer's file does not exist.",
    explanation="The path starts at the document's folder.",
    hint="Correct the path, or commit the file.",
)
RULES.define(
    "buffer-wrong-case",
    ERROR,
    PROJECT,
    summary="A buffer path differs from its file's in letter case.",
    explanation="It works on Windows, and fails on Linux and in archives. It is reported on every system.",
    hint="Write the path as it is on disk.",
)
BUFFER_KIND = RULES.define(
    "buffer-kind",
    ERROR,
    PROJECT,
    summary="A buffer holds another kind of geometry than its shape's type.",
    explanation="A buffer holds the points of a convex shape, a mesh or a height field.",
    hint="Change the shape's `type`, or name the right buffer.",
)
JCOL_FOREIGN = RULES.define(
    "jcol-foreign",
    ERROR,
    PROJECT,
    summary="A buffer does not start with our signature.",
    explanation="Other tools use the ending .jcol too, the upstream add-on among them, and their layout is "
    "unpublished.",
    hint="If the upstream add-on wrote it, use --profile upstream. Otherwise, check that it is the right file.",
)
RULES.define(
    "jcol-too-large",
    ERROR,
    UPSTREAM,
    summary=f"A buffer is larger than {limits.MAX_BUFFER_BYTES // limits.MEBIBYTE} MiB.",
    explanation="The loader refuses it. No shape within the other limits needs as much.",
    hint="Simplify the geometry, or split it into several shapes.",
)
RULES.define(
    "jcol-truncated",
    ERROR,
    PROJECT,
    summary="A buffer ends early.",
    explanation="A copy, download or write was cut short.",
    hint=_RESTORE,
    essential=True,
)
RULES.define(
    "jcol-trailing-bytes",
    ERROR,
    PROJECT,
    summary="A buffer goes on past its end.",
    explanation="Something has padded the file or added to it. A loader would take the last four bytes for the "
    "checksum.",
    hint=_RESTORE,
    essential=True,
)
RULES.define(
    "jcol-checksum",
    ERROR,
    PROJECT,
    summary="A buffer's content does not match its checksum.",
    explanation="At least one bit has changed since it was written.",
    hint=_RESTORE,
    essential=True,
)
RULES.define(
    "jcol-count-mismatch",
    ERROR,
    PROJECT,
    summary="A buffer's counts do not match its length.",
    explanation="A loader that trusted them would read past the end, or allocate far too much.",
    hint=_RESTORE,
    essential=True,
)
RULES.define(
    "jcol-bad-header",
    ERROR,
    PROJECT,
    summary="A buffer has layout 0, or an unknown kind.",
    explanation="No release writes these, so the program that wrote the file has a fault.",
    hint=_RESTORE,
    essential=True,
)
RULES.define(
    "jcol-line-endings",
    ERROR,
    PROJECT,
    summary="A buffer was treated as text.",
    explanation="Git, an FTP client or an editor has converted its line endings or its encoding. That can't be undone.",
    hint="Add `*.jcol binary` to .gitattributes, then write the file again and commit it.",
    essential=True,
)
RULES.define(
    "jcol-newer-layout",
    ERROR,
    PROJECT,
    summary="A buffer has a layout that this release does not know.",
    explanation="A later release wrote it.",
    hint="Upgrade jolt-assets.",
    essential=True,
)
_BY_CODE = {rule.code: rule for rule in (*RULES, files.GIT_LFS_POINTER)}


def bad_path(error: BufferPathError) -> Problem:
    rule = _BY_CODE[error.code]
    hint = f"Did you mean {show(error.similar)}? {rule.hint}" if error.similar else ""
    if any(escape in error.context for escape in "\b\f\n\r\t"):
        hint = "In JSON a single backslash starts an escape, such as \\t. Use forward slashes."
    expected = show(error.similar) if error.similar else "a file in or below the document's folder"
    return rule.at((), error.message, show(error.context), expected, hint=hint)


def read_buffer(path: Path) -> jcol.Geometry | Problem:
    try:
        return jcol.decode(read_bounded(path, limits.MAX_BUFFER_BYTES))
    except FileTooLargeError as error:
        return _damaged(too_large(error.size))
    except OSError as error:
        return files.unreadable(error)
    except jcol.JcolError as error:
        return _damaged(error)


def wrong_kind(held: str, wanted: str) -> Problem:
    return BUFFER_KIND.at((), f"the buffer holds a {held}, but the shape's type is {wanted}", held, wanted)


def check_content(geometry: jcol.Geometry) -> Problems:
    """Check counts, sizes and finiteness, which the geometry rules take for granted."""
    if isinstance(geometry, jcol.HeightFieldGeometry):
        yield from _check_grid(geometry)
        yield from _check_finite(geometry.heights.reshape(-1, 1), "height")
    elif isinstance(geometry, jcol.ConvexGeometry):
        yield from values.check_item_count(len(geometry.points), layout_of(Convex).fields["points"], ())
        yield from _check_finite(geometry.points, "point")
    else:
        for name, items in (("vertices", geometry.vertices), ("triangles", geometry.triangles)):
            yield from values.check_item_count(len(items), layout_of(Mesh).fields[name], ())
        yield from _check_finite(geometry.vertices, "vertex")


def _damaged(error: jcol.JcolError) -> Problem:
    rule = _BY_CODE[error.code]
    return rule.at((), error.message, error.actual or None, error.expected or None, looks_foreign=rule is JCOL_FOREIGN)


def _check_grid(field: jcol.HeightFieldGeometry) -> Problems:
    count = len(field.heights)
    if not limits.MIN_SAMPLE_COUNT <= count <= limits.MAX_SAMPLE_COUNT:
        expected = f"{limits.MIN_SAMPLE_COUNT} to {limits.MAX_SAMPLE_COUNT}"
        message = f"the sample count must be {expected}, but is {count}"
        yield values.OUT_OF_RANGE.at((), message, str(count), expected, hint="Resample the grid.", basis=UPSTREAM)
    if not all(0 < size <= limits.FLOAT32_MAX for size in field.cell_size):
        actual = "[{:.7g}, {:.7g}]".format(*field.cell_size)
        message = f"the cell size must be finite and above 0, but is {actual}"
        yield values.OUT_OF_RANGE.at((), message, actual, "above 0", hint="Use positive cell sizes.", basis=ENGINE)


def _check_finite(rows: Floats32, noun: str) -> Problems:
    broken = np.flatnonzero(~np.isfinite(rows).all(axis=1))
    if len(broken):
        actual = ", ".join(f"{part:.7g}" for part in rows[broken[0]])
        message = f"{noun} {broken[0]} is NaN or infinite ({len(broken):,} in all), which Jolt does not check"
        yield values.FLOAT32_RANGE.at((), message, actual, "finite numbers", hint=_RESTORE)
