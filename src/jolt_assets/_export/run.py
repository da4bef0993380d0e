"""`export`: from a document to a GLB."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Literal

from jolt_assets._base.config import Config
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import FileTooLargeError, StrPath, holds, is_null_device, reason
from jolt_assets._base.findings import FileReport, Finding, Severity
from jolt_assets._base.inputs import buffers_named_in, used_by_document
from jolt_assets._base.rule import Problem
from jolt_assets._base.wording import listed, show
from jolt_assets._base.writing.guard import Guard, Output
from jolt_assets._base.writing.kinds import Existing, json_pattern, written_by
from jolt_assets._check.policy import display_path, file_report
from jolt_assets._check.rules import files
from jolt_assets._check.rules.meshes import INSIDE_OUT_MESH
from jolt_assets._check.run import Run
from jolt_assets._check.source import IN_MEMORY, Source, as_finding
from jolt_assets._export.dialects.dialect import Dialect
from jolt_assets._export.dialects.khr import Khr
from jolt_assets._export.dialects.omi import Omi
from jolt_assets._export.glb import GENERATOR
from jolt_assets._export.losses import losses
from jolt_assets._export.scene import glb_bytes
from jolt_assets._format.serialization import document_bytes
from jolt_assets.models import Document

_DIALECTS: dict[str, type[Dialect]] = {"khr": Khr, "omi": Omi}
_OUR_GENERATOR = json_pattern(rf'JSON\{{ "asset" : \{{[^}}]*"generator" : "{GENERATOR}"')


@dataclass(frozen=True, slots=True, kw_only=True)
class Export:
    """The result of `export`. If there is an error it has no content, and nothing was written."""

    source: str
    content: bytes = field(repr=False)
    """The GLB."""
    findings: tuple[Finding, ...]
    """The document's own findings, and what the GLB does not carry."""
    written: tuple[Path, ...]
    """The output file. If it already had the right content, it was left untouched."""
    mirrored: bool
    """Whether mirror-X was undone."""

    @property
    def ok(self) -> bool:
        """Whether there is no error."""
        return FileReport(path=self.source, findings=self.findings).passes()


def export(
    source: StrPath | Document,
    output: StrPath | None = None,
    *,
    physics: Literal["khr", "omi"] = "khr",
    mirror_x: bool | None = None,
    config: Config | None = None,
    force: bool = False,
) -> Export:
    """Turn a document into a GLB with visible colliders and glTF's physics extensions, which `convert` takes back.

    Args:
        source: A document, or its file.
        output: A .glb. None writes nothing.
        physics: The extensions to write: the Khronos drafts, or "omi" for Godot.
        mirror_x: Whether to undo the mirror of `convert`. Left out: as `config` says, which is yes.
        config: Supplies `mirror_x`, and the warnings and notes to ignore.
        force: Replace a file that is no earlier export.

    The document's faults are findings of the result, and with any error nothing is written. Raises InputError if
    the work cannot be done: the source can't be read, or the output is no .glb, is an input or somebody's file,
    or can't be written.
    """
    if physics not in _DIALECTS:
        raise InputError("bad-option", f"--physics must be {listed(_DIALECTS)}, not {show(physics)}")
    config = config or Config()
    mirror_x = config.mirror_x if mirror_x is None else mirror_x
    target = None if output is None or is_null_device(output) else Path(output)
    if target is not None and (target.suffix.lower() != ".glb" or os.path.isdir(target)):
        raise InputError("bad-option", "the output must be a file that ends in .glb", str(target))
    path = IN_MEMORY if isinstance(source, Document) else Path(source)
    folder = (source.folder or Path()) if isinstance(source, Document) else path.parent
    guard = Guard(_inputs(source), force=force)
    kind = written_by("`export`", _is_export)
    if target is not None:
        guard.check(target, kind)
        guard.tidy_beside(target)
    content = b""
    try:
        text = Source(document_bytes(source)) if isinstance(source, Document) else Source.read(path)
    except FileTooLargeError as error:
        findings: tuple[Finding, ...] = (as_finding(files.unreadable(error), display_path(path)),)
    except OSError as error:
        raise InputError("cannot-read", f"cannot read the file: {reason(error)}", str(path)) from error
    else:
        problems = Run(Config()).problems_in(text, path, folder)
        if not any(problem.rule.severity is Severity.ERROR for problem in problems):
            document = Document.model_validate(text.data, by_name=False).in_folder(folder)
            content = glb_bytes(document, _DIALECTS[physics](), mirror_x, _inward_meshes(problems, text))
            problems += losses(document, for_godot=physics == "omi")
        findings = _findings(problems, text, path, config)
    if content and target is not None and not holds(target, content):
        guard.write(Output(target, content, kind))
    written = (target,) if content and target is not None else ()
    return Export(source=display_path(path), content=content, findings=findings, written=written, mirrored=mirror_x)


def _inputs(source: StrPath | Document) -> Iterator[Path]:
    if isinstance(source, Document):
        yield from buffers_named_in(document_bytes(source), source.folder or Path())
    else:
        yield from (Path(source), *used_by_document(Path(source)))


def _is_export(file: Existing) -> bool:
    return file.first_bytes.startswith(b"glTF") and bool(_OUR_GENERATOR.search(file.first_bytes.decode("latin-1")))


def _findings(problems: list[Problem], text: Source, path: Path, config: Config) -> tuple[Finding, ...]:
    """Return the problems as findings. A config can't hide an error, since that is why nothing is written."""
    ignored = config.ignored_in(path)
    shown = (
        problem for problem in problems if problem.rule.severity is Severity.ERROR or problem.rule.code not in ignored
    )
    return file_report(path, shown, text.finding, Config()).findings


def _inward_meshes(problems: list[Problem], text: Source) -> set[str]:
    """Return the ids of the meshes that `convert` would turn outward, unless it is told not to."""
    paths = (problem.path for problem in problems if problem.rule is INSIDE_OUT_MESH)
    return {reduce(getitem, path[: path.index("shapes") + 2], text.data)["id"] for path in paths}
