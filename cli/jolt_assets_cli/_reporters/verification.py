"""What `verify` says besides findings: the values that it changed, and the trials that each asset had."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, TextIO

from jolt_assets import Change, FileReport, TrialSummary
from jolt_assets._base.wording import counted, show
from jolt_assets_cli._console.terminal import visible
from jolt_assets_cli._reporters.base import Reporter, Tally

_MOST_NAMED = 6


class VerificationReporter(Reporter):
    """Writes changes as lines of text, and also trials if `lists_trials`."""

    def __init__(self, stream: TextIO, *, lists_trials: bool) -> None:
        super().__init__(stream, strict=False)
        self._lists_trials = lists_trials
        self._changes = 0
        self._files = 0

    def add(self, file: FileReport) -> None:
        lines = [_change_line(file.path, change) for change in file.changes]
        if self._lists_trials and file.trials:
            lines += _trial_lines(file)
        if lines:
            print(*map(visible, lines), "", sep="\n", file=self.stream)
        if file.changes:
            self._changes += len(file.changes)
            self._files += 1

    def finish(self, tally: Tally) -> None:
        if self._changes:
            verb = "Would change" if tally.unwritten_changes else "Changed"
            print(f"{verb} {counted(self._changes, 'value')} in {counted(self._files, 'file')}.", file=self.stream)


def verification_data(file: FileReport) -> dict[str, Any]:
    """Return the fields that `verify` adds to a file in the JSON report."""
    data: dict[str, Any] = {}
    if file.trials:
        data["trials"] = [_trial_data(trial) for trial in file.trials if not trial.why_not]
        data["not_tried"] = [{**_trial_data(trial), "reason": trial.why_not} for trial in file.trials if trial.why_not]
    if file.changes:
        data["changes"] = [_change_data(change) for change in file.changes]
        data["diff"] = file.diff
    return data


def _change_data(change: Change) -> dict[str, Any]:
    return {name: value for name, value in asdict(change).items() if name != "tuning" or value}


def _trial_data(trial: TrialSummary) -> dict[str, Any]:
    records = [{"pointer": pointer, "key": key} for pointer, key in trial.records]
    return {"name": trial.name, "action": trial.action, "count": trial.count, "records": records}


def _change_line(path: str, change: Change) -> str:
    verb = "fixed" if change.is_written else "would fix"
    field = f"{change.pointer} (key {change.key})" if change.key else change.pointer
    before = "" if change.old is None else f" from {show(change.old)}"
    after = f"{show(change.new)}, by way of {change.tuning}" if change.tuning else show(change.new)
    return f"{path}:{change.line}:{change.column}: {verb} [{change.code}]: set {field}{before} to {after}"


def _trial_lines(file: FileReport) -> Iterator[str]:
    yield f"{file.path}: trials"
    for trial in file.trials:
        if trial.why_not:
            yield f"  not tried [{trial.name}]: {_names(trial)}: {trial.why_not}"
        else:
            yield f"  tried [{trial.name}]: {_names(trial)}: {trial.action}"


def _names(trial: TrialSummary) -> str:
    names = [key or pointer for pointer, key in trial.records[:_MOST_NAMED]]
    more = trial.count - len(names)
    return (", ".join(filter(None, dict.fromkeys(names))) or "the asset") + (f" and {more:,} more" if more else "")
