"""The files that `validate` reads."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from jolt_assets._base.config import Config
from jolt_assets._base.formats import is_scenario
from jolt_assets._base.inputs import used_by_document
from jolt_assets._check.discovery import discover
from jolt_assets._check.run import Run


def validated_files(paths: list[str]) -> Iterator[Path]:
    """Yield the documents, scenarios and buffers that paths lead to, and the files that those name."""
    for candidate in discover(paths).candidates:
        if candidate.is_buffer:
            yield candidate.path
        elif is_scenario(candidate.path) or Run(Config()).open(candidate):
            used = used_by_document(candidate.path)
            yield from (candidate.path, *used)
            if is_scenario(candidate.path):
                yield from (buffer for asset in used for buffer in used_by_document(asset))
