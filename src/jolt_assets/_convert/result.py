"""What a conversion returns."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from jolt_assets._base.findings import FileReport, Finding
from jolt_assets._diff.result import FileDiff
from jolt_assets.models import Document


@dataclass(frozen=True, slots=True, kw_only=True)
class ObjectOutcome:
    """What became of one object of a model."""

    name: str
    """The object's name. Where names repeat, it has the parent's before it, or a number after it."""
    became: str | None
    """What it is in the asset, in words; None if it was left out."""
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Conversion:
    """The result of `convert`. With an error it has no documents, except with `split` those of the sound props."""

    source: str
    documents: tuple[Document, ...]
    objects: tuple[ObjectOutcome, ...]
    findings: tuple[Finding, ...]
    written: tuple[Path, ...]
    """The output files. One that already had the right content was left untouched."""
    mirrored: bool
    """Whether mirror-X was applied."""
    replaced: tuple[FileDiff, ...] = ()
    """What changed in each document that was there before."""

    @property
    def ok(self) -> bool:
        """Whether there is no error."""
        return FileReport(path=self.source, findings=self.findings).passes()
