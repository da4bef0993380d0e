"""The files that `verify` reads."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from jolt_assets._check.toolkit import validated_files
from jolt_assets_runtime._verify.scenarios.finding import scenarios_beside


def verified_files(paths: list[str]) -> Iterator[Path]:
    """Yield what `validate` reads for these paths, and the scenarios of its documents."""
    for path in validated_files(paths):
        yield path
        if path.suffix.lower() != ".jcol":
            yield from scenarios_beside(path)
