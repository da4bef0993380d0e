"""From a checked file to its entry in the report: the findings to list, and what its 3D view needs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Final

import numpy as np

from jolt_assets import FileReport, Finding, Severity
from jolt_assets._base.wording import counted
from jolt_assets._check.toolkit import SCENARIO_IMPOSSIBLE, Source, is_scenario, pointer, read_scenario
from jolt_assets._fit.toolkit import Checked, FitChecker, Identity, SourceModel
from jolt_assets_runtime._report import curves
from jolt_assets_runtime._report.drawing import Drawing, draw_buffer, draw_document
from jolt_assets_runtime._report.filming import Footage, film_scenario, filmed
from jolt_assets_runtime._report.highlights import Highlight, Highlighter
from jolt_assets_runtime._report.overlay import misfit_piece, source_pieces
from jolt_assets_runtime._report.pieces import packed, within
from jolt_assets_runtime._report.reel import Recorder, Reel
from jolt_assets_runtime._report.store import Store
from jolt_assets_runtime._verify.asset import UP, Asset
from jolt_assets_runtime._verify.checks import Verdict
from jolt_assets_runtime._verify.run import Examined
from jolt_assets_runtime._verify.scenarios.run import SCENARIO_FAILED
from jolt_assets_runtime._verify.stage import BreakdownError, Trial, run_trials

FINDINGS_PER_FILE: Final = 200
TRIANGLES_PER_VIEW: Final = 270_000
RECORDINGS_PER_FILE: Final = 40  # replays; and as many tours again
RECORDINGS_PER_PAGE: Final = 2500  # likewise
# Past this much data, further assets are drawn coarsely and get no tours.
PAGE_BYTES: Final = 48 * 2**20
# Findings get replays up to this much, so that sound assets can't crowd out a faulty one that comes later.
PAGE_BYTES_WITH_REPLAYS: Final = 64 * 2**20
_TRIANGLES_ON_A_FULL_PAGE: Final = 4000
_MOST_NOTES: Final = 10


@dataclass
class Entry:
    report: FileReport
    identity: Identity
    listed: list[Finding]
    """The findings that the page may list, the most deserving first."""
    name: str = ""
    contents: str = ""
    is_document: bool = False
    was_tried: bool = False
    notes: list[str] = field(default_factory=list)
    layers: list[dict[str, Any]] = field(default_factory=list)
    highlights: dict[int, dict[str, Any]] = field(default_factory=dict)
    """What to show for each finding, by its index in `listed`."""
    reel: Reel = field(default_factory=Reel)

    @property
    def is_scenario(self) -> bool:
        return is_scenario(self.report.path)

    def scene(self) -> dict[str, Any]:
        return {
            "layers": self.layers,
            "highlights": self.highlights,
            "films": self.reel.films,
            "blames": self.reel.blames,
        }


@dataclass
class _Shot:
    """A trial that has yet to be filmed."""

    trial: Trial[Any]
    entry: Entry
    recorder: Recorder
    title: str
    verdicts: dict[int, Verdict] = field(default_factory=dict)
    """The verdicts that it shows, by the indices of their findings."""
    toured: str = ""
    """The pointer of the control, if it is a tour."""

    def record(self, footage: Footage | BreakdownError) -> None:
        if isinstance(footage, BreakdownError):
            self.entry.notes.append(f"{self.title} could not be recorded: {footage}.")
        elif self.toured:
            self.recorder.add_tour(footage.camera, self.title, self.toured)
        else:
            blames = {number: footage.blame(one, self.recorder.document) for number, one in self.verdicts.items()}
            self.recorder.add_trial(footage.camera, self.title, blames)


class Entries:
    """The entries of a page. It takes files a batch at a time, and keeps only what the page needs of them."""

    def __init__(self, store: Store, *, simulate: bool) -> None:
        self.all: list[Entry] = []
        self._store = store
        self._simulate = simulate
        self._recordings: Counter[str] = Counter()
        self._overlays: dict[object, tuple[list[dict[str, Any]], str]] = {}

    def add(self, batch: Sequence[Examined]) -> None:
        # Broken numbers may overflow, and what comes of them is not drawn.
        with np.errstate(all="ignore"):
            shots = [shot for file in batch for shot in self._enter(file)]
        for shot, footage in zip(shots, run_trials([filmed(shot.trial) for shot in shots]), strict=True):
            shot.record(footage)

    def overlay(self, entry: Entry, model: SourceModel, checker: FitChecker) -> None:
        """Draw a model over an asset, and add the places where the two differ."""
        checked = checker.check(Path(entry.report.path), model) if entry.is_document else None
        origin = tuple(checked.origin) if checked and checked.origin is not None else (0, 0, 0)
        key = model, model.props_of(entry.identity), origin
        if key not in self._overlays:
            pieces, coarse = within(source_pieces(*key), self._triangle_budget)
            self._overlays[key] = packed(pieces, self._store), coarse
        layers, coarse = self._overlays[key]
        entry.layers += layers
        entry.notes.append(f"Source: {model.path.as_posix()}, {', '.join(filter(None, [model.placement, coarse]))}.")
        if checked:
            self._add_fit(entry, checked)

    def _add_fit(self, entry: Entry, checked: Checked) -> None:
        if not checked.report.fit:
            entry.notes.append("Its fit was not measured; `check-fit` says why.")
            return
        entry.notes.append(" ".join(str(checked.report.fit).split("\n")))
        findings = checked.report.findings
        entry.report = replace(entry.report, findings=(*entry.report.findings, *findings))
        painted = [misfit_piece(finding, checked.places[finding]) for finding in findings]
        entry.layers += packed(painted, self._store)
        for finding, piece in zip(findings[: FINDINGS_PER_FILE - len(entry.listed)], painted, strict=False):
            entry.highlights[len(entry.listed)] = Highlight(finding.pointer, piece, piece.label).packed(self._store)
            entry.listed.append(finding)

    @property
    def _triangle_budget(self) -> int:
        return TRIANGLES_PER_VIEW if self._store.size < PAGE_BYTES else _TRIANGLES_ON_A_FULL_PAGE

    def _enter(self, file: Examined) -> list[_Shot]:
        path = Path(file.report.path)
        data = file.source and file.source.data
        entry = Entry(file.report, Identity.of(path, data), most_deserving(file.report.findings))
        self.all.append(entry)
        if file.report.reported_on:
            return []
        if entry.is_scenario:
            self._enter_scenario(entry, path)
            return []
        if isinstance(data, dict):
            drawing = draw_document(data, path.parent)
            entry.is_document = True
            entry.name = data["name"] if isinstance(data.get("name"), str) else ""
        else:
            drawing = Drawing() if file.source else draw_buffer(path)
        entry.was_tried = file.asset is not None
        if self._simulate and file.source and not file.asset:
            entry.notes.append("It was not simulated, because of its errors.")
        self._draw(entry, drawing)
        # A record gets each of verify's codes only once.
        verdicts = {(one.problem.rule.code, pointer(one.problem.path)): one for one in file.verdicts}
        shown = [verdicts.get((finding.code, finding.pointer)) for finding in entry.listed]
        self._highlight(entry, drawing, file.asset, shown)
        if not (asset := file.asset):
            return []
        recorder = Recorder(entry.reel, drawing, asset.document, self._store)
        tours = [
            _Shot(curves.tour(asset, record), entry, recorder, f"The tour of “{record.key}”", toured=f"/controls/{at}")
            for at, record in enumerate(asset.document.controls)
        ]
        replays = self._allowed(entry, _replays(entry, recorder, shown), "replay", PAGE_BYTES_WITH_REPLAYS)
        return replays + self._allowed(entry, tours, "plot", PAGE_BYTES)

    def _draw(self, entry: Entry, drawing: Drawing) -> None:
        pieces, coarse = within(drawing.pieces, self._triangle_budget)
        entry.layers = packed(pieces, self._store)
        entry.contents = drawing.contents
        entry.notes += drawing.notes[:_MOST_NOTES]
        if coarse:
            entry.notes.append(f"To keep the page light, it is {coarse}.")
        if (more := len(drawing.notes) - _MOST_NOTES) > 0:
            entry.notes.append(f"{counted(more, 'more note')} left out.")

    def _highlight(self, entry: Entry, drawing: Drawing, asset: Asset | None, verdicts: list[Verdict | None]) -> None:
        highlighter = Highlighter(drawing, asset.up if asset else UP)
        for number, (finding, verdict) in enumerate(zip(entry.listed, verdicts, strict=True)):
            with np.errstate(all="ignore"):
                found = highlighter.of(finding, verdict and verdict.spots)
            if found and asset and verdict and verdict.obstacle:
                found = found._replace(obstacles=[pointer(asset.members[verdict.obstacle.key].options_path)])
            if found:
                entry.highlights[number] = found.packed(self._store)

    def _allowed(self, entry: Entry, shots: list[_Shot], noun: str, most_bytes: int) -> list[_Shot]:
        left = RECORDINGS_PER_PAGE - self._recordings[noun] if self._store.size < most_bytes else 0
        room = min(RECORDINGS_PER_FILE, left)
        if len(shots) > room:
            lacking = f"{len(shots) - room:,} of {counted(len(shots), noun)}"
            entry.notes.append(f"To keep the page light, it lacks {lacking}.")
        self._recordings[noun] += min(len(shots), room)
        return shots[:room]

    def _enter_scenario(self, entry: Entry, path: Path) -> None:
        file = read_scenario(path)
        entry.contents = "A scenario"
        if not file.runnable:
            return
        scenario, asset = file.runnable
        data = Source.read(path.parent / scenario.asset.replace("\\", "/")).data
        drawing = draw_document(data, path.parent)
        self._draw(entry, drawing)
        entry.name = scenario.name or ""
        entry.contents = f"A scenario of {scenario.duration:g} s for {scenario.asset}"
        entry.was_tried = self._simulate
        if self._simulate and self._store.size >= (PAGE_BYTES_WITH_REPLAYS if entry.listed else PAGE_BYTES):
            entry.notes.append("To keep the page light, it lacks its replay.")
        elif self._simulate and (recording := film_scenario(scenario, asset)):
            camera, blames = recording
            codes = SCENARIO_FAILED.code, SCENARIO_IMPOSSIBLE.code
            failures = {
                number: blames[finding.pointer]
                for number, finding in enumerate(entry.listed)
                if finding.code in codes and finding.pointer in blames
            }
            Recorder(entry.reel, drawing, asset, self._store).add_scenario(camera, failures)


def _replays(entry: Entry, recorder: Recorder, verdicts: list[Verdict | None]) -> list[_Shot]:
    shots: dict[Trial[Any], _Shot] = {}
    for number, verdict in enumerate(verdicts):
        if verdict and verdict.trial:
            shot = _Shot(verdict.trial, entry, recorder, f"The trial that found {verdict.problem.rule.code}")
            shots.setdefault(verdict.trial, shot).verdicts[number] = verdict
    return list(shots.values())


def most_deserving(findings: Sequence[Finding]) -> list[Finding]:
    """Return the findings to list: the first of each code, then the others, with errors first in both groups."""
    seen: Counter[str] = Counter()
    ranked = []
    for number, finding in enumerate(findings):
        ranked.append((seen[finding.code] > 0, list(Severity).index(finding.severity), seen[finding.code], number))
        seen[finding.code] += 1
    return [findings[rank[-1]] for rank in sorted(ranked)[:FINDINGS_PER_FILE]]
