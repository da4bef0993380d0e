"""Converting and validating one model. It may run in another process, so it writes nothing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from jolt_assets._base.config import Config
from jolt_assets._base.findings import Finding, Severity
from jolt_assets._base.inputs import buffers_named_in
from jolt_assets._check.run import Run
from jolt_assets._check.source import Source
from jolt_assets._convert.steps import draft_conversion
from jolt_assets._convert.tuning.source_map import SourceMap
from jolt_assets._project.building.digests import content_digest
from jolt_assets._project.building.edits import pack_outline
from jolt_assets._project.building.findings import crash, failure
from jolt_assets._project.building.lock import Written
from jolt_assets._project.building.project import Task
from jolt_assets._scene.blender_process import Dump, Request, reusing


class Order(NamedTuple):
    """All that it takes to convert a model."""

    task: Task
    target: Path
    config: Config
    dumps: dict[Request, Dump]


class Product(NamedTuple):
    """A document, ready to be written."""

    path: Path
    files: dict[Path, bytes]
    """The content of its buffers, and then its own."""
    written: Written


class Made(NamedTuple):
    """What a model gave. If it is not whole, only the sound props of a split model are here."""

    products: list[Product]
    findings: list[Finding]
    is_whole: bool


def make(order: Order) -> Made:
    """Convert and validate a model. Whatever goes wrong is a finding, so that it stops no other."""
    try:
        with reusing(order.dumps):
            return _make(order)
    except Exception as error:
        return Made([], [failure(order.task.model, error)], is_whole=False)


def crashed(order: Order) -> Made:
    """Return what stands for the result of a model that killed its process."""
    return Made([], [crash(order.task.model)], is_whole=False)


def _make(order: Order) -> Made:
    task, config = order.task, order.config
    draft = draft_conversion(task.model, order.target, config, recipe=task.recipe.options, name=task.id_name)
    files = draft.output.files
    findings = list(draft.log.findings())
    said = {found.code for found in findings}
    products = []
    validation = Run(config)
    for path, source_map in zip(draft.output.paths, draft.output.source_maps, strict=True):
        source = Source(files[path])
        # `convert` has checked the buffers, and what it has said by object need not be said again by line.
        faults = [found for found in validation.check_source(source, path, None).findings if found.code not in said]
        if errors := [found for found in faults if found.severity is Severity.ERROR]:
            findings += (_on_model(found, task.model) for found in errors)
        else:
            findings += faults
            products.append(_product(path, source, files, source_map))
    documents = [product.path for product in products]
    is_whole = not draft.log.has_errors and len(products) == len(draft.output.paths)
    return Made(products, list(not_ignored(findings, config, task.model, documents)), is_whole)


def _product(path: Path, source: Source, files: dict[Path, bytes], source_map: SourceMap) -> Product:
    buffers = {buffer: files[buffer] for buffer in buffers_named_in(files[path], path.parent)}
    written = Written(
        digest=content_digest(files[path]),
        outline=pack_outline(source.data),
        buffers={buffer.name: content_digest(content) for buffer, content in buffers.items()},
        source_map=source_map,
    )
    return Product(path, {**buffers, path: files[path]}, written)


def _on_model(error: Finding, model: Path) -> Finding:
    """Return the error of a document that is not written, and so has no line to point at."""
    message = f"{error.path} is not written: {error.message}"
    return replace(error, path=model.as_posix(), message=message, line=None, column=None, source_line=None)


def not_ignored(findings: list[Finding], config: Config, model: Path, documents: list[Path]) -> Iterator[Finding]:
    """Yield all but the warnings and notes that the config ignores for the model, or for all of its documents."""
    if findings:
        for_documents = frozenset.intersection(*map(config.ignored_in, documents or [model]))
        ignored = config.ignored_in(model) | for_documents
        yield from (found for found in findings if found.severity is Severity.ERROR or found.code not in ignored)
