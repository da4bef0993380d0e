"""Finding the properties that make a model give some edits of its documents, and proving them by converting again."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from jolt_assets._convert.steps import Draft
from jolt_assets._convert.tuning.editing import with_properties
from jolt_assets._convert.tuning.file import Tuning, read_tuning
from jolt_assets._convert.tuning.tracing import Trace, Tracer
from jolt_assets._project.building.edits import ABSENT, HandEdit, differences, parsed, with_edits
from jolt_assets.models import Document

_MOST_ROUNDS = 4

Data: TypeAlias = dict[str, Any]


class Edited(NamedTuple):
    """A document with its edits in it, and those edits."""

    data: Data
    edits: Sequence[HandEdit]
    root: str | None
    """The object that its root body was built from."""


class Wish(NamedTuple):
    document: Path
    edit: HandEdit


class Adoption:
    """The `.toml` that gives as many of the edits as properties can. Call `run`, and then read the attributes.

    Args:
        content: The model's `.toml` as it is, which is empty if there is none.
        convert: Converts the model with a stand-in for its `.toml`.
        documents: The edited documents, by the paths that the conversion gives them.
    """

    def __init__(
        self, model: Path, content: bytes, convert: Callable[[Tuning], Draft], documents: Mapping[Path, Edited]
    ) -> None:
        self._model = model
        self._original = content
        self._convert = convert
        self._documents = documents
        self._start = self._converted(content)
        self._untraced: set[tuple[Path, tuple[str, ...]]] = set()
        self.content = content
        self.draft = self._start.draft
        """What `content` gives. If the model has errors as it is, nothing is adopted."""
        self.adopted: list[Wish] = []

    def run(self) -> None:
        if self._start.draft.log.has_errors:
            return
        wishes = []
        for path, (data, edits, root) in self._documents.items():
            if path in self._start.documents and _filled(data):
                tracer = self._start.tracers[path]
                # A new export may have made another object the root, which an edit of `body` was not meant for.
                is_other_root = root != tracer.source_map.root and root in tracer.labels
                for edit in (edit for edit in edits if not (is_other_root and edit.path[0] == "body")):
                    if tracer.trace(data, edit.path).property:
                        wishes.append(Wish(path, edit))
                    else:  # it may follow from another, as a joint's body follows that body's key
                        self._untraced.add((path, edit.address))
        self._extend(wishes)

    def _extend(self, wishes: list[Wish]) -> None:
        """Adopt some further edits: all together, or else what can be of each half."""
        if not wishes:
            return
        try:
            proof = self._proof([*self.adopted, *wishes])
        except ValueError:  # TOML can't hold a value
            proof = None
        if proof:
            self.content, self.draft = proof
            self.adopted += wishes
        elif len(wishes) > 1:
            self._extend(wishes[: len(wishes) // 2])
            self._extend(wishes[len(wishes) // 2 :])

    def _proof(self, wishes: list[Wish]) -> tuple[bytes, Draft] | None:
        """Return the `.toml` that changes these values and no other, and what it gives. None if there is none.

        What `convert` works out from a changed value, as it does a drive from a mass, is set to what it was.
        """
        wanted = dict(self._start.documents)
        for path, (data, *_) in self._documents.items():
            if edits := [wish.edit for wish in wishes if wish.document == path]:
                wanted[path] = with_edits(wanted[path], data, edits)
        filled = {path: _filled(data) for path, data in wanted.items()}
        asked = {(wish.document, wish.edit.address) for wish in wishes}
        content, present = self._original, self._start
        for _ in range(_MOST_ROUNDS):
            if present.draft.log.has_errors or present.documents.keys() != wanted.keys():
                return None
            traces: list[Trace] = []
            held: list[Trace] = []
            for path, data in filled.items():
                found = differences(present.filled[path], data)
                tracer = present.tracers[path]
                # What was asked for goes first, so that a new group does not get every default written out.
                if missing := [one for one in found if (path, one.address) in asked]:
                    traces += (tracer.trace(data, one.path) for one in missing)
                else:
                    held += (tracer.trace(data, one.path) for one in found if self._matters(path, one))
            if not (traces or held):
                return content, present.draft
            if not all(trace.property for trace in (*traces, *held)):
                return None
            before, content = content, with_properties(self._model, content, traces, held)
            if content == before:
                return None
            present = self._converted(content)
        return None

    def _matters(self, path: Path, difference: HandEdit) -> bool:
        """Return whether a change that was not asked for is one to undo. A body's extras may reach its shapes."""
        is_spread = "extras" in difference.address and difference.new is ABSENT
        return not (is_spread or difference.path == ("version",) or (path, difference.address) in self._untraced)

    def _converted(self, content: bytes) -> _Converted:
        return _Converted(self._convert(read_tuning(self._model, content)))


class _Converted:
    """The documents of a draft as data, by their paths."""

    def __init__(self, draft: Draft) -> None:
        output = draft.output
        self.draft = draft
        self.documents = {path: parsed(output.files[path]) or {} for path in output.paths}
        sources = zip(output.paths, output.source_maps, strict=True)
        self.tracers = {path: Tracer(self.documents[path], source_map) for path, source_map in sources}

    @cached_property
    def filled(self) -> dict[Path, Data]:
        return {path: _filled(data) for path, data in self.documents.items()}


def _filled(data: Data) -> Data:
    """Return a document with every default written out. It is empty if the document is not valid."""
    try:
        return Document.model_validate(data, by_name=False).model_dump(mode="json", by_alias=True, exclude_none=True)
    except ValueError:
        return {}
