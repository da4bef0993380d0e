"""`write_report`: from paths to one page."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from jolt_assets import Config, InputError, Report
from jolt_assets._check.toolkit import (
    Candidate,
    Guard,
    Output,
    Run,
    Source,
    StrPath,
    discover,
    model_files,
    schema_files,
    validated_files,
    written_by,
)
from jolt_assets._fit.toolkit import FitChecker, Hints, SourceModel, pair
from jolt_assets_runtime._report.entries import Entries
from jolt_assets_runtime._report.markup import page
from jolt_assets_runtime._report.store import Store
from jolt_assets_runtime._verify.run import Examined, Verification
from jolt_assets_runtime._verify.scenarios.inputs import verified_files

_Progress = Callable[[int, int], None] | None
_OUR_PAGE = re.compile(
    r'(?i:<!doctype html>)\s*<html[^>]*>\s*<head>(\s*<meta[^>]*>)*?\s*<meta name="generator" content="jolt-assets '
)
_PAGE = written_by("`report`", lambda file: _OUR_PAGE.match(file.head))


def write_report(
    path: StrPath,
    /,
    *more: StrPath,
    output: StrPath,
    config: Config | None = None,
    verify: bool = True,
    sources: Sequence[StrPath] = (),
    up: Literal["y", "z"] | None = None,
    scale: float | None = None,
    mirror_x: bool | None = None,
    hints: Hints | None = None,
    blender: StrPath | None = None,
    tolerance: float | str | None = None,
    opening: float | str | None = None,
    on_progress: _Progress = None,
    force: bool = False,
) -> Report:
    """Check files, folders and patterns, and write one offline HTML page that shows them and their findings.

    Args:
        output: The page. It is written whatever the findings.
        config: As for `jolt_assets.validate`.
        verify: Whether to simulate the assets too, for plots and replays.
        sources: Models to draw over the assets that came from them, and to measure those against.
        up, scale, mirror_x, hints, blender: How to read those models, as for `jolt_assets.convert`.
        tolerance, opening: How to measure, as for `jolt_assets.check_fit`.
        on_progress: Gets the number of files done and the total.
        force: Replace a file that is no earlier page.

    Returns what `verify` would, or `jolt_assets.validate` if that is off, and the warnings of `check_fit`.
    Raises InputError, and writes nothing,
    without the extra `report`, for a path that names nothing or a model that can't be read, and for an output
    that is an input, or an existing file that is no earlier page.
    """
    plotly = _plotly_script()
    config = config or Config()
    paths = [os.fspath(one) for one in (path, *more)]
    sources = [sources] if isinstance(sources, str | os.PathLike) else sources
    found = discover(paths)
    if found.failures:  # before the work, and not after it
        raise found.failures[0]
    output = Path(output)
    model_parts = (file for source in sources for file in model_files(Path(source)))
    files_read = verified_files(paths) if verify else validated_files(paths)
    guard = Guard([*paths, *schema_files(config), *model_parts], files_read, force=force)
    guard.check(output, _PAGE)
    checker = FitChecker(config, tolerance=tolerance, opening=opening)
    models = [checker.read(one, up=up, scale=scale, mirror_x=mirror_x, hints=hints, blender=blender) for one in sources]

    store = Store()
    entries = Entries(store, simulate=verify)
    for batch in (
        Verification(Run(config), on_progress).over(paths) if verify else _validated(paths, config, on_progress)
    ):
        entries.add(batch)
    remarks = [*_add_overlays(entries, models, checker), *_settings_in_words(config, verify)]
    html = page(entries.all, store, plotly, strict=config.strict, remarks=remarks)
    guard.write(Output(output, html.encode(), _PAGE))
    return Report(files=tuple(entry.report for entry in entries.all), strict=config.strict)


def _plotly_script() -> str:
    try:
        from plotly.offline import get_plotlyjs
    except ImportError:
        message = 'a report needs plotly: install the extra with pip install "jolt-assets[report]"'
        raise InputError("missing-extra", message) from None
    # A browser makes this change too, before it compares a script with its hash.
    return str(get_plotlyjs()).replace("\r\n", "\n")


def _validated(paths: list[str], config: Config, on_progress: _Progress) -> Iterator[list[Examined]]:
    run = Run(config)

    def visit(candidate: Candidate) -> list[Examined]:
        source = run.open(candidate)
        if isinstance(source, Source):
            return [Examined(run.check_source(source, candidate.path, candidate.path.parent), source)]
        return [Examined(source)] if source else []

    return run.over(paths, visit, on_progress)


def _add_overlays(entries: Entries, models: list[SourceModel], checker: FitChecker) -> list[str]:
    """Draw each model over its assets, and return a remark for each that has none."""
    drawn = [entry for entry in entries.all if not entry.report.reported_on and not entry.is_scenario]
    paired = pair(models, [entry.identity for entry in drawn])
    for entry, model in zip(drawn, paired, strict=True):
        if model:
            entries.overlay(entry, model, checker)
    return [
        f"No asset here came from {model.path.as_posix()}, or has its name." for model in models if model not in paired
    ]


def _settings_in_words(config: Config, verify: bool) -> list[str]:
    """Return a remark on the run's settings, so that a reader can tell a clean page from a lenient one."""
    settings = []
    if not verify:
        settings.append("Validated only, not simulated.")
    if config.strict:
        settings.append("Warnings count as failures.")
    if config.profile != "default":
        settings.append(f"Profile: {config.profile}.")
    if config.select:
        settings.append(f"Only these codes: {', '.join(sorted(set(config.select)))}.")
    if config.ignore:
        settings.append(f"Ignored: {', '.join(sorted(set(config.ignore)))}.")
    return [" ".join(settings)] if settings else []
