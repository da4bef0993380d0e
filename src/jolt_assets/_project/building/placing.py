"""Putting what models gave in its place, unless that is somebody else's, so that a kill at any moment does no harm.

The lock is saved before any file is written, with the old entry and the new. Whichever a file then matches, the next
build knows it for ours.
"""

from __future__ import annotations

import errno
import os
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from jolt_assets._base.errors import InputError
from jolt_assets._base.findings import Finding
from jolt_assets._base.writing.kinds import Existing
from jolt_assets._cook.plan import portable_identity
from jolt_assets._cook.writer import AssetWriter
from jolt_assets._project.building.digests import file_digest
from jolt_assets._project.building.edits import lost_in, parsed
from jolt_assets._project.building.findings import OUTPUT_CLASH, clash, failure, finding, for_lock
from jolt_assets._project.building.ledger import Key, Ledger
from jolt_assets._project.building.lock import LOCK_NAME, Entry, Written
from jolt_assets._project.building.making import Made, Product
from jolt_assets._project.building.outputs import buffer_states, document_state, is_same_file, why_kept
from jolt_assets._project.building.project import Project
from jolt_assets._project.building.survey import Model

# Each batch saves the whole lock, so batches are as large as a person's patience and memory allow.
_BATCH_SECONDS = 1.0
_BATCH_BYTES = 64 * 2**20
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NOT_ADOPTED = (
    "`--adopt` can't express this: no property gives just this value, or the file has an error, which `jolt-assets "
    "validate` shows. Undo it and make the change in the model, or discard it with `jolt-assets build --force`."
)


class Delivery(NamedTuple):
    """What a model gave, with its new entry, which still lacks the documents."""

    model: Model
    made: Made
    entry: Entry


class _Write(NamedTuple):
    model: Model
    products: list[Product]
    before: Entry
    after: Entry


class Placer:
    """Takes deliveries, and writes them in batches. Call `finish` after the last."""

    def __init__(self, project: Project, ledger: Ledger, models: list[Model], *, force: bool) -> None:
        self._project = project
        self._ledger = ledger
        self._force = force
        self._models = {model.task.key: model for model in models}
        self._known: dict[str, dict[str, Written]] = {}
        """What the lock says of each file, under each of its spellings."""
        self._owners: dict[str, Key] = {}
        for entry in ledger.entries.values():
            for name, written in (entry.former | entry.documents).items():
                identity = portable_identity(project.path(name))
                self._known.setdefault(identity, {})[name] = written
                if name in entry.documents and entry.key in self._models:
                    self._owners[identity] = entry.key
        self._replaceable: dict[Path, str | None] = {}
        self._writer = AssetWriter(lambda _: self._objection)
        self._postponed: list[Delivery] = []
        self._batch: list[_Write] = []
        self._batch_bytes = 0
        self._batch_start = time.monotonic()

    def add(self, delivery: Delivery) -> None:
        """Take what a model gave. If a file is another model's, wait: that model may be about to give it up."""
        key = delivery.entry.key
        identities = {portable_identity(product.path) for product in delivery.made.products}
        if delivery.made.is_whole and (old := self._ledger.entries.get(key)):
            for identity in {portable_identity(self._project.path(name)) for name in old.documents} - identities:
                if self._owners.get(identity) == key:
                    del self._owners[identity]
        if any(self._owners.get(identity, key) != key for identity in identities):
            self._postponed.append(delivery)
        else:
            self._plan(delivery)
        if self._batch_bytes > _BATCH_BYTES or time.monotonic() - self._batch_start > _BATCH_SECONDS:
            self._write_batch()

    def finish(self) -> None:
        for delivery in self._postponed:
            self._plan(delivery)
        self._write_batch()

    def _plan(self, delivery: Delivery) -> None:
        model, made, entry = delivery
        old = self._ledger.entries.get(entry.key) or model.task.blank_entry()
        products = []
        present: dict[str, Written] = {}
        refusals: list[Finding] = []
        for product in made.products:
            if refusal := self._clash(model, product.path):
                refusals += refusal
                continue
            name = self._project.name(product.path)
            written = old.documents.get(name) or self._written_at(product.path) or self._as_if_built(name, product)
            if written:
                present[name] = written
            if refusal := self._loss(model, name, product, written):
                refusals += refusal
                continue
            products.append(product)
            self._batch_bytes += sum(map(len, product.files.values()))
        documents = {self._project.name(product.path): product.written for product in products}
        if made.is_whole and not refusals:
            former = old.former | old.documents
            entry = replace(entry, findings=for_lock(self._project, made.findings))
        else:
            model.findings += [*refusals, *made.findings]
            model.has_taken_over = bool(present.keys() - documents.keys() - old.documents.keys())
            if not (products or model.has_taken_over):
                return
            former = old.former
            documents = old.documents | present | documents
            entry = replace(entry, version="")
        after = replace(
            entry,
            settings=self._project.settings_digest(model.task, documents),
            documents=documents,
            former={name: written for name, written in former.items() if name not in documents},
        )
        self._batch.append(_Write(model, products, replace(model.task.blank_entry(), documents=present), after))

    def _as_if_built(self, name: str, product: Product) -> Written | None:
        """Return a record for a file that the lock lacks, if it is this asset with these shapes, tuned or not.

        That is what `convert` leaves in a project that had no recipes, and its other values then count as edits.
        """
        edits = document_state(self._project, name, product.written).edits
        is_tuned = edits and all({"configuration_id", "shapes"}.isdisjoint(edit.path) for edit in edits)
        return product.written if is_tuned else None

    def _written_at(self, path: Path) -> Written | None:
        """Return what the lock says of the file at a path, which may have been another model's."""
        for name, written in self._known.get(portable_identity(path), {}).items():
            if is_same_file(self._project.path(name), path):
                return written
        return None

    def _clash(self, model: Model, path: Path) -> list[Finding]:
        """Claim a file for a model, or return the finding that it is another's."""
        owner = self._models[self._owners.setdefault(portable_identity(path), model.task.key)]
        return [] if owner is model else [clash(model.task, owner.task, path)]

    def _loss(self, model: Model, name: str, product: Product, written: Written | None) -> list[Finding]:
        """Return what writing a document would wipe out."""
        path = product.path
        self._replaceable[Path(os.path.realpath(path))] = file_digest(path)
        if self._force:
            return []
        if written is None:
            if not document_state(self._project, name, product.written).is_somebodys:
                return []
            message = f"{model.task.model.as_posix()} would replace this file, which {LOCK_NAME} does not list"
            hint = "Move it away, or replace it with `jolt-assets build --force`."
            return [finding(OUTPUT_CLASH, path, message, hint)]
        document = document_state(self._project, name, written)
        kept = [output for output in buffer_states(self._project, name, written) if output.is_somebodys]
        if document.is_somebodys:
            edits = (edit for edit in document.edits if (name, edit.address) not in (model.adopted or ()))
            lost = tuple(lost_in(parsed(product.files[path]) or {}, edits))
            if lost or not document.edits:
                kept.append(document._replace(edits=lost))
        hint = "" if model.adopted is None else _NOT_ADOPTED
        return [found for output in kept for found in why_kept(self._project, output, hint)]

    def _objection(self, file: Existing) -> str | None:
        is_as_seen = file_digest(file.path) == self._replaceable.get(file.path)
        return None if is_as_seen else "the file was saved while it was being built"

    def _write_batch(self) -> None:
        batch, self._batch = self._batch, []
        if batch:
            self._ledger.save(entry for write in batch for entry in (write.before, write.after) if entry.documents)
        for model, products, before, after in batch:
            old = self._ledger.entries.get(after.key)
            try:
                self._writer.write({path: content for product in products for path, content in product.files.items()})
            except InputError as error:
                if getattr(error.__cause__, "errno", None) in _NO_ROOM:  # for any other model either
                    raise
                model.findings.append(failure(model.task.model, error))
                self._ledger.entries[after.key] = self._ledger.settled([*filter(None, [old]), before, after])
            else:
                if after.version:
                    model.note_built()
                self._ledger.entries[after.key] = after
                self._ledger.retire(before)
        self._batch_bytes = 0
        self._batch_start = time.monotonic()
