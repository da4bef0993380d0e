"""Reads a scenario and its asset, and finds every problem that shows without running it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from jolt_assets._base.buffer_paths import BufferPathError, buffer_parts, resolve_buffer
from jolt_assets._base.config import Config
from jolt_assets._base.errors import InputError, InvalidAssetError
from jolt_assets._base.findings import FileReport
from jolt_assets._base.rule import ERROR, PROJECT, Problem, Rules
from jolt_assets._base.wording import listed, show
from jolt_assets._check.loading import load
from jolt_assets._check.policy import display_path, file_report
from jolt_assets._check.rules import files, scenario_targets, scenarios, structure
from jolt_assets._check.source import Source, as_finding
from jolt_assets._format.scenarios.scenario import Scenario
from jolt_assets.models import Document

RULES = Rules("Scenarios")

SCENARIO_ASSET = RULES.define(
    "scenario-asset",
    ERROR,
    PROJECT,
    summary="A scenario's asset is missing, has errors, or is not beside it.",
    explanation="`asset` is the name of a file in the scenario's own folder. A scenario reads nothing outside that.",
    hint="Keep the scenario in the asset's folder, and give the asset's file name.",
    example=('"asset": "../props/door.json"', '"asset": "door.json"'),
    essential=True,
)
SCENARIO_NOT_RUN = RULES.define(
    "scenario-not-run",
    ERROR,
    PROJECT,
    summary="A scenario has errors that are switched off, so it can't run.",
    explanation="A test that did not run must not look like one that passed.",
    hint="Correct the errors, or add the file to `exclude`.",
    essential=True,
)


@dataclass
class ScenarioFile:
    path: Path
    source: Source | None = None
    problems: list[Problem] = field(default_factory=list)
    runnable: tuple[Scenario, Document] | None = None
    """The scenario and its asset, or None if any problem is an error."""

    @property
    def has_errors(self) -> bool:
        return any(problem.rule.severity is ERROR for problem in self.problems)

    def report(self, config: Config, more: Iterable[Problem] = ()) -> FileReport:
        # The upstream profile excuses another tool's documents. A scenario is always ours.
        config = replace(config, profile="default")
        place = self.source.finding if self.source else as_finding
        report = file_report(self.path, [*self.problems, *more], place, config)
        if self.has_errors and report.passes():
            codes = listed(sorted({one.rule.code for one in self.problems if one.rule.severity is ERROR}), "and")
            message = f"the scenario can't run, because of errors that are not reported: {codes}"
            report = file_report(self.path, [*self.problems, SCENARIO_NOT_RUN.at((), message)], place, config)
        return replace(report, looks_foreign=False)


def read_scenario(path: Path) -> ScenarioFile:
    """Read and check a scenario. A file that can't be read gives a problem, not an exception."""
    try:
        source = Source.read(path)
    except OSError as error:
        return ScenarioFile(path, problems=[files.unreadable(error)])
    file = ScenarioFile(path, source, list(source.problems))
    if source.locator is None:
        return file
    if problem := scenarios.check_format(source.data):
        file.problems.append(problem)
        return file
    structure.read_object(source.data, Scenario, file.problems)
    is_well_formed = not file.has_errors
    asset = _load_asset(path.parent, source.data.get("asset"), file.problems)
    if is_well_formed:
        scenario = Scenario.model_validate(source.data)
        file.problems += scenarios.check_scenario(scenario, asset)
        if asset is not None:
            file.problems += scenario_targets.check_targets(scenario, asset)
            file.runnable = None if file.has_errors else (scenario, asset)
    return file


def asset_path(folder: Path, name: str) -> Path:
    """The file that a scenario's `asset` names. Raises BufferPathError unless that is in the folder itself."""
    if len(buffer_parts(name)) > 1:
        raise BufferPathError("bad-buffer-path", "the path has a folder", name)
    return resolve_buffer(folder, name)


def _load_asset(folder: Path, name: Any, problems: list[Problem]) -> Document | None:
    if not isinstance(name, str):
        return None  # which has been reported
    hint = ""
    try:
        return load(asset_path(folder, name))
    except BufferPathError as error:
        message = f"there is no file {show(name)} beside the scenario"
        if error.code == "bad-buffer-path":
            message = f"`asset` must name a file in the scenario's own folder, but {show(name)} does not"
        if error.similar:
            hint = f"Did you mean {show(error.similar)}?"
    except InvalidAssetError:
        message = f"the asset {show(name)} has errors, so the scenario can't run"
        hint = f"`jolt-assets validate {display_path(folder / name)}` lists them."
    except InputError as error:
        message = f"{show(name)}: {error.message}"
    problems.append(SCENARIO_ASSET.at(("asset",), message, show(name), "a sound asset", hint=hint))
    return None
