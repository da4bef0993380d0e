"""Building checked documents from converted content, and the files that hold them."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from jolt_assets._base.findings import Severity
from jolt_assets._base.formats import FORMAT
from jolt_assets._base.progress import tracked
from jolt_assets._base.rule import Problem
from jolt_assets._check.document import check_document
from jolt_assets._convert.documents.assemble import Assembly, Content, assemble
from jolt_assets._convert.documents.contents import split_by_prop
from jolt_assets._convert.documents.shape_records import ShapeRecords
from jolt_assets._convert.documents.storage import Buffers, GeometryChecks, is_too_large_inline, report_repeats
from jolt_assets._convert.log import Log
from jolt_assets._convert.objects.marks import without_mark
from jolt_assets._convert.options import Options
from jolt_assets._convert.tuning.mapping import map_sources
from jolt_assets._convert.tuning.source_map import SourceMap
from jolt_assets._format.serialization import document_bytes, lowest_version
from jolt_assets._scene.names import Distinct, derived_id, file_stem
from jolt_assets.models import Document


@dataclass
class Output:
    documents: list[Document] = field(default_factory=list)
    source_maps: list[SourceMap] = field(default_factory=list)
    """One for each document."""
    paths: list[Path] = field(default_factory=list)
    """Where each document goes, if there is an output."""
    files: dict[Path, bytes] = field(default_factory=dict)
    """Each file's content, in the order to write them: a document after its buffers."""


def is_one_file(target: Path) -> bool:
    """Return whether an output names a file, and not a folder, which need not exist yet."""
    return target.suffix.lower() in (".json", ".jcol") and not os.path.isdir(target)


def document_path(target: Path, stem: str) -> Path:
    """Return the file that an output means for a document with a name that `file_stem` gave."""
    return target if is_one_file(target) else target / f"{stem}.json"


def build(content: Content, source_name: str, target: Path | None, options: Options, log: Log) -> Output:
    """Build one document named after the source, or one for each prop."""
    output = Output()
    stems = Distinct(fold=True)
    props = split_by_prop(content, log) if options.split else {"": content}
    checks = GeometryChecks(log)
    for prop, part in tracked(props.items(), "props") if options.split else props.items():
        is_empty = not (part.colliders or part.controls)
        if is_empty and not part.broken_props:
            continue
        name = without_mark(prop, options.hints) if options.split else PurePath(source_name).stem
        path = target and document_path(target, stems.claim(file_stem(name)))
        if is_empty:  # only now, so that no other prop takes the name of its file
            continue
        with log.recording() as entries:
            assembly = assemble(part, options, log)
            data = _document_data(assembly, name, derived_id("document", source_name, prop))
            cooks = options.cook or is_too_large_inline(part.colliders)
            buffers = Buffers(path, options.geometry) if path and cooks else None
            records = ShapeRecords(assembly.shapes, checks)
            records.prepare_check(is_cooked=buffers is not None)
            _check(data, assembly, log, is_incomplete=bool(part.broken_props))
        if part.broken_props or any(rule.severity is Severity.ERROR for rule, _, _ in entries):
            continue
        if path and buffers:
            records.cook(buffers)
            output.files |= {**buffers.files, path: document_bytes(Document.model_validate(data))}
        else:
            report_repeats(part.colliders, log)
            if path:
                output.files[path] = records.inline_bytes(data)
            records.fill_in()
        document = Document.model_validate(data)
        output.documents.append(document.in_folder(path.parent) if path else document)
        output.source_maps.append(map_sources(part, assembly, options.mirror_x))
        output.paths += [path] if path else []
    return output


def _document_data(assembly: Assembly, name: str, configuration_id: str) -> dict[str, Any]:
    fields = {key: value for key, value in assembly.fields.items() if value or key in ("shapes", "settings", "extras")}
    identity = assembly.identity or {"configuration_id": configuration_id, "name": name}
    return {"format": FORMAT, "version": lowest_version(fields), **identity, **fields}


def _check(data: dict[str, Any], assembly: Assembly, log: Log, *, is_incomplete: bool) -> None:
    """Report what the validator's own rules find, by object. To call an incomplete document empty would mislead."""
    for problem in check_document(data, None).problems:
        if (name := _source_of(problem, data, assembly)) or not is_incomplete:
            log.problem(problem, name)


def _source_of(problem: Problem, data: Any, assembly: Assembly) -> str | None:
    source = assembly.root if problem.path[:1] in (("body",), ("shapes",)) else None
    for step in problem.path:
        try:
            data = data[step]
        except LookupError:  # a field that is missing
            break
        if step == "extras":  # whose `id` would be the game's own
            break
        if isinstance(data, dict):
            source = assembly.sources.get(data.get("id", ""), source)
    return source
