"""The options that make a config."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import typer

from jolt_assets import Config
from jolt_assets_cli._shared.groups import Group


def complete_codes(incomplete: str) -> list[str]:
    """Return a shell's completions for the last code in a list of finding codes."""
    from jolt_assets._base.catalogue import all_rules

    earlier, comma, last = incomplete.rpartition(",")
    return [earlier + comma + rule.code for rule in all_rules() if rule.code.startswith(last)]


def _codes_option(description: str) -> Any:
    return typer.Option(metavar="CODES", help=description, autocompletion=complete_codes)


class Settings(NamedTuple):
    """The options that make a config, kept so that it can be read again."""

    strict: Annotated[
        bool | None, typer.Option("--strict/--no-strict", help="Fail on warnings too.", show_default=False)
    ] = None
    profile: Annotated[
        Literal["default", "upstream"] | None,
        typer.Option(help="upstream: for the upstream add-on's files; rules of our own only give notes."),
    ] = None
    select: Annotated[list[str] | None, _codes_option("Report only these codes, separated by commas.")] = None
    ignore: Annotated[list[str] | None, _codes_option("Do not report these codes, separated by commas.")] = None
    schema: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A JSON Schema of your own that documents must meet too.")
    ] = None
    acceleration: Annotated[
        float | None,
        typer.Option(metavar="M_S2", help="Also try the controls on a vehicle that accelerates this hard, each way."),
    ] = None
    tilt: Annotated[
        float | None,
        typer.Option(metavar="DEGREES", help="Also try the controls on a vehicle that leans this far, each way."),
    ] = None
    config_file: Annotated[
        Path | None, typer.Option("--config", help="Use this file, not the nearest jolt-assets.toml.")
    ] = None
    no_config: Annotated[bool, typer.Option("--no-config", help="Read no jolt-assets.toml.")] = False

    def config(self, paths: list[str]) -> Config:
        if self.config_file:
            return self._with_flags(Config.load(self.config_file))
        return self._with_flags(Config() if self.no_config else Config.find(*paths))

    def check_flags(self) -> Config:
        """Return the config of the flags alone. Raises InputError if one is bad."""
        return self._with_flags(Config())

    def config_files(self, paths: list[str]) -> list[Path]:
        """Return the files that could decide the config, whether or not they exist."""
        from jolt_assets._base.inputs import config_places

        return [self.config_file] if self.config_file else [] if self.no_config else config_places(paths)

    def protect_config(self, paths: list[str], output: Path | None) -> None:
        """Raise InputError if an output is the config's file, which a library function can't know."""
        from jolt_assets._base.writing.guard import Guard

        if output:
            Guard(self.config_files(paths)).check_is_no_input(output)

    def _with_flags(self, config: Config) -> Config:
        """Return a config with the flags applied. They win over it, except that ignores and schemas add up."""
        changes: dict[str, Any] = {"strict": self.strict, "profile": self.profile}
        if self.acceleration is not None:
            changes |= {"acceleration": self.acceleration, "per_path_acceleration": {}}
        if self.tilt is not None:
            changes |= {"tilt": self.tilt, "per_path_tilt": {}}
        selected = _codes(self.select)
        return replace(
            config,
            **{name: value for name, value in changes.items() if value is not None},
            select=selected or config.select,
            ignore=[*(code for code in config.ignore if code not in selected), *_codes(self.ignore)],
            schemas=[*config.schemas, *(path.absolute() for path in self.schema or ())],
        )


def _codes(options: list[str] | None) -> list[str]:
    return [code for option in options or () for code in option.replace(",", " ").split()]


VEHICLE = ("acceleration", "tilt")
"""The settings that only trials read."""
AllSettings = Annotated[Settings, Group()]
OutputSettings = Annotated[Settings, Group(without=("profile", "select", "schema", *VEHICLE))]
"""The settings of the commands that make assets."""
