from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

import jolt_assets
from jolt_assets_cli._console.exit_status import CLEAN, FAILED
from jolt_assets_cli._console.terminal import visible
from jolt_assets_cli._shared.groups import Group
from jolt_assets_cli._shared.settings import VEHICLE, Settings

_ERRORS_SHOWN = 5


def inspect(
    *,
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A document or a .jcol buffer.", show_default=False)],
    output_format: Annotated[Literal["text", "json"], typer.Option("--format", help="How to print it.")] = "text",
    settings: Annotated[Settings, Group(without=("strict", "select", "ignore", "schema", *VEHICLE))],
) -> None:
    """Summarise a document or buffer, and show how near it comes to each limit."""
    config = settings.config([str(path)])
    summary = jolt_assets.inspect(path, config)
    if output_format == "json":
        _print_json(summary)
    else:
        _print_text(summary)
    raise typer.Exit(CLEAN if summary.report.passes() else FAILED)


def _print_json(summary: jolt_assets.Summary) -> None:
    from jolt_assets_cli._reporters.json_report import file_data

    records = {
        category: [{"key": key, "description": description} for key, description in entries]
        for category, entries in summary.records.items()
    }
    limits = [asdict(use) for use in summary.limits]
    data = {**file_data(summary.report), "facts": summary.facts, "records": records, "limits": limits}
    print(json.dumps(data, indent=2))


def _print_text(summary: jolt_assets.Summary) -> None:
    from jolt_assets_cli._reporters.base import Tally, location

    _print_table(summary.report.path, list(summary.facts.items()))
    for category, entries in summary.records.items():
        _print_table(category.capitalize(), entries)
    if summary.limits:
        rows = [
            (use.name, f"{use.used:,} of {use.limit:,}", f"{use.used / use.limit:.0%}", use.pointer)
            for use in summary.limits
        ]
        _print_table("Limits used", rows)
    errors = [finding for finding in summary.report.findings if finding.severity == "error"]
    for error in errors[:_ERRORS_SHOWN]:
        print(visible(f"{location(error)}: error[{error.code}]: {error.message}"))
    tally = Tally()
    tally.add(summary.report)
    advice = " See `jolt-assets validate`." if summary.report.findings else ""
    print(f"{tally.findings_in_words().capitalize()}.{advice}")


def _print_table(title: str, rows: list[tuple[str, str]] | list[tuple[str, str, str, str]]) -> None:
    cells = [[visible(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    print(visible(title))
    for row in cells:
        print("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    print()
