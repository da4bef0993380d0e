"""Options that several commands share."""

from __future__ import annotations

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

import jolt_assets
from jolt_assets_cli._reporters import Format

if TYPE_CHECKING:
    from jolt_assets import Config


class Profile(StrEnum):
    DEFAULT = "default"
    UPSTREAM = "upstream"


def complete_codes(incomplete: str) -> list[str]:
    """For a shell: the finding codes that finish the last of a list."""
    from jolt_assets._base.catalogue import all_rules

    earlier, comma, last = incomplete.rpartition(",")
    return [earlier + comma + rule.code for rule in all_rules() if rule.code.startswith(last)]


Paths = Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, folders or patterns.", show_default=False)]
PathsUnlessChanged = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="PATH...", help="Files, folders or patterns. Only --changed needs none.", show_default=False
    ),
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to report.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file instead.")]
Strict = Annotated[bool | None, typer.Option("--strict/--no-strict", help="Fail on warnings too.", show_default=False)]
ProfileOption = Annotated[
    Profile | None,
    typer.Option("--profile", help="upstream: for the upstream add-on's files; rules of our own only give notes."),
]
Select = Annotated[
    list[str] | None,
    typer.Option(
        "--select", metavar="CODES", help="Report only these codes, separated by commas.", autocompletion=complete_codes
    ),
]
Ignore = Annotated[
    list[str] | None,
    typer.Option(
        "--ignore",
        metavar="CODES",
        help="Do not report these codes, separated by commas.",
        autocompletion=complete_codes,
    ),
]
Schemas = Annotated[
    list[Path] | None,
    typer.Option("--schema", metavar="FILE", help="A JSON Schema of your own that documents must meet too."),
]
ConfigFile = Annotated[Path | None, typer.Option("--config", help="Use this file, not the nearest jolt-assets.toml.")]
NoConfig = Annotated[bool, typer.Option("--no-config", help="Read no jolt-assets.toml.")]
Sarif = Annotated[Path | None, typer.Option("--sarif", metavar="FILE", help="Also write the findings here, as SARIF.")]
Changed = Annotated[
    bool,
    typer.Option(
        "--changed",
        help="The paths are a commit's files: check the assets that they affect, if any, and pass over the rest.",
    ),
]
Force = Annotated[
    bool, typer.Option("--force", help="Replace a file that this command did not write. An input is never replaced.")
]
Watch = Annotated[bool, typer.Option("--watch", help="Run again whenever the input changes, until Ctrl-C.")]


class Settings(NamedTuple):
    """The options that make a config, kept so that it can be read again."""

    config_file: Path | None
    no_config: bool
    strict: bool | None = None
    profile: Profile | None = None
    select: list[str] | None = None
    ignore: list[str] | None = None
    schemas: list[Path] | None = None

    def config(self, paths: list[str]) -> Config:
        if self.config_file:
            return self._with_flags(jolt_assets.Config.load(self.config_file))
        return self._with_flags(jolt_assets.Config() if self.no_config else jolt_assets.Config.find(*paths))

    def check_flags(self) -> Config:
        """The config of the flags alone. Raises InputError if one is bad."""
        return self._with_flags(jolt_assets.Config())

    def config_files(self, paths: list[str]) -> list[Path]:
        """The files that could decide the config, whether or not they exist."""
        from jolt_assets._base.inputs import config_places

        return [self.config_file] if self.config_file else [] if self.no_config else config_places(paths)

    def protect_config(self, paths: list[str], output: Path | None) -> None:
        """Raise InputError if an output is the config's file, which a library function can't know."""
        from jolt_assets._base.writing.guard import Guard

        if output:
            Guard(self.config_files(paths)).check_is_no_input(output)

    def _with_flags(self, config: Config) -> Config:
        """Flags win over the file, except that ignores and schemas add up."""
        changes: dict[str, Any] = {"strict": self.strict, "profile": self.profile and self.profile.value}
        selected = _codes(self.select)
        return replace(
            config,
            **{name: value for name, value in changes.items() if value is not None},
            select=selected or config.select,
            ignore=[*(code for code in config.ignore if code not in selected), *_codes(self.ignore)],
            schemas=[*config.schemas, *(path.absolute() for path in self.schemas or ())],
        )


def _codes(options: list[str] | None) -> list[str]:
    return [code for option in options or () for code in option.replace(",", " ").split()]
