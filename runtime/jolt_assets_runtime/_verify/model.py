"""Verifies a model that has not been built, as an editor does on request."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from jolt_assets import Config, Conversion, FileReport
from jolt_assets._addon.toolkit import Origins, draft_conversion
from jolt_assets._check.toolkit import Run, Source, document_bytes
from jolt_assets_runtime._verify.asset_file import AssetFile
from jolt_assets_runtime._verify.checks import complete, together
from jolt_assets_runtime._verify.run import tried


class VerifiedModel(NamedTuple):
    conversion: Conversion
    reports: list[FileReport]
    """For each of its documents, what `verify` finds beyond the conversion's findings. Each has an `origin`."""


def verify_model(model: Path, config: Config, recipe: dict[str, Any] | None = None, **flags: Any) -> VerifiedModel:
    """Convert a model with some arguments of `convert`, and try its documents. Nothing is written."""
    draft = draft_conversion(model, None, config, flags=flags, recipe=recipe)
    files = []
    for document, source_map in zip(draft.output.documents, draft.output.source_maps, strict=True):
        source = Source(document_bytes(document))
        file = AssetFile.validated(Run(config), source, model, Path())
        problems = () if file.asset else file.invalidities  # `convert` has reported the warnings, by object
        files.append(replace(file, invalidities=problems, origins=Origins(model, source.data, source_map)))
    return VerifiedModel(draft.result(), [file.report() for file in complete(together(map(tried, files)))])
