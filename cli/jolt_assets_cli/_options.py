"""Options that several commands share."""

from __future__ import annotations

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import jolt_assets

if TYPE_CHECKING:
    from jolt_assets import Config


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    JUNIT = "junit"


class Profile(StrEnum):
    DEFAULT = "default"
    UPSTREAM = "upstream"


Paths = Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, folders or patterns.", show_default=False)]
FormatOption = Annotated[Format, typer.Option("--format", help="How to report.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file instead.")]
Strict = Annotated[bool | None, typer.Option("--strict/--no-strict", help="Fail on warnings too.", show_default=False)]
ProfileOption = Annotated[
    Profile | None,
    typer.Option("--profile", help="upstream: for the upstream add-on's files; rules of our own only give notes."),
]
Select = Annotated[
    list[str] | None, typer.Option("--select", metavar="CODES", help="Report only these codes, separated by commas.")
]
Ignore = Annotated[
    list[str] | None, typer.Option("--ignore", metavar="CODES", help="Do not report these codes, separated by commas.")
]
Schemas = Annotated[
    list[Path] | None, typer.Option("--schema", help="A JSON Schema of your own that documents must meet too.")
]
ConfigFile = Annotated[Path | None, typer.Option("--config", help="Use this file, not the nearest jolt-assets.toml.")]
NoConfig = Annotated[bool, typer.Option("--no-config", help="Read no jolt-assets.toml.")]


def read_config(paths: list[str], config_file: Path | None, no_config: bool) -> Config:
    if config_file:
        return jolt_assets.Config.load(config_file)
    return jolt_assets.Config() if no_config else jolt_assets.Config.find(*paths)


def with_flags(
    config: Config,
    *,
    strict: bool | None = None,
    profile: Profile | None = None,
    select: list[str] | None = None,
    ignore: list[str] | None = None,
    schemas: list[Path] | None = None,
) -> Config:
    """Flags win over the file, except that ignores and schemas add up."""
    changes: dict[str, Any] = {"strict": strict, "profile": profile and profile.value}
    selected = _codes(select)
    return replace(
        config,
        **{name: value for name, value in changes.items() if value is not None},
        select=selected or config.select,
        ignore=[*(code for code in config.ignore if code not in selected), *_codes(ignore)],
        schemas=[*config.schemas, *(path.absolute() for path in schemas or ())],
    )


def _codes(options: list[str] | None) -> list[str]:
    return [code for option in options or () for code in option.replace(",", " ").split()]
