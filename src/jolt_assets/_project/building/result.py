"""What `build` takes and returns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from jolt_assets._base.findings import Report

Verify: TypeAlias = Callable[..., Report]
"""A function that takes paths and `config`, as `jolt_assets_runtime.verify` does."""
Status: TypeAlias = Literal["built", "unchanged", "stale", "failed"]


@dataclass(frozen=True, slots=True, kw_only=True)
class BuiltModel:
    """What became of one model of one recipe."""

    source: Path
    status: Status
    """Only `check` gives "stale". A "failed" model has kept its last good output; the findings say why."""
    documents: tuple[Path, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class BuildReport(Report):
    """The result of `build`: the findings of each model and document, whether or not it had to be built again."""

    models: tuple[BuiltModel, ...] = ()
    adopted: tuple[Path, ...] = ()
    """The `.toml` files that edits were moved into."""
    pruned: tuple[Path, ...] = ()
    """The orphans that were deleted."""
