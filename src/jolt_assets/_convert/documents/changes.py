"""What a conversion changes in the documents that it replaces."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from jolt_assets._base.errors import JoltAssetsError
from jolt_assets._base.files import holds
from jolt_assets._convert.documents.output import Output
from jolt_assets._diff.result import FileDiff


def changes_in(output: Output) -> Iterator[FileDiff]:
    """Yield the differences from each document that is on disk. Call it before the old buffers are cleared away."""
    for path in output.paths:
        if path.is_file() and not holds(path, output.files[path]):
            with suppress(JoltAssetsError):  # whether such a file may be replaced is the guard's to say
                if (change := _compared(path, output.files)).differences:
                    yield change


def _compared(path: Path, files: dict[Path, bytes]) -> FileDiff:
    from jolt_assets._diff.asset import buffer_in
    from jolt_assets._diff.files import compare_versions, read_version, version_of  # a first conversion needs none

    name = path.as_posix()
    new = version_of(files[path], name, partial(buffer_in, path.parent, unwritten=files), name)
    return compare_versions(read_version(path, name), new)
