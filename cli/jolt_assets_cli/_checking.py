"""What `validate` and `verify` share: from their options to a report."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from jolt_assets import FileReport, InputError
from jolt_assets_cli._options import Format, Settings
from jolt_assets_cli._progress import ProgressBar
from jolt_assets_cli._reporters import Batch, report_batches

if TYPE_CHECKING:
    from jolt_assets import Config

_QUOTED_BY_GIT = re.compile(r'"((?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})+)"')


@dataclass(frozen=True)
class Check:
    paths: list[str]
    settings: Settings
    output_format: Format
    output: Path | None
    sarif: Path | None
    changed: bool

    def __post_init__(self) -> None:
        if not self.paths and not self.changed:
            raise InputError("bad-option", "name a file, folder or pattern to check; `.` is the current folder")

    def run(self, label: str, check_each: Callable[..., Iterable[FileReport]]) -> int:
        """Report what `validate_each` or `verify_each` finds, and give the exit status."""
        groups = self._groups()
        if self.output or self.sarif:
            self._protect_inputs([config for config, _ in groups])
        with ProgressBar(label) as progress:
            batches = [
                Batch(check_each(paths, config, on_progress=progress), config.strict) for config, paths in groups
            ]
            return report_batches(batches, self.output_format, self.output, sarif=self.sarif, progress=progress)

    def _groups(self) -> list[tuple[Config, list[str]]]:
        if not self.changed:
            return [(self.settings.config(self.paths), self.paths)]
        from jolt_assets._changed import affected_assets

        self.settings.check_flags()  # even if there is no asset to use them on
        return affected_assets(map(_unquoted, self.paths), lambda folder: self.settings.config([str(folder)]))

    def _protect_inputs(self, configs: list[Config]) -> None:
        from jolt_assets._inputs import protect_inputs, schema_files
        from jolt_assets._validation.discovery import file_identity

        if self.output and self.sarif and file_identity(self.output) == file_identity(self.sarif):
            raise InputError("bad-option", "--output and --sarif name the same file", str(self.sarif))
        schemas = [file for config in configs for file in schema_files(config)]
        inputs: list[str | Path] = [*self.paths, *self.settings.config_files(self.paths), *schemas]
        for output in (self.output, self.sarif):
            protect_inputs(output, inputs)


def _unquoted(name: str) -> str:
    """Git prints a name that is not plain ASCII as a C string, which would pass for a deleted file."""
    match = _QUOTED_BY_GIT.fullmatch(name)
    if not match or os.path.lexists(name):
        return name
    return os.fsdecode(os.fsencode(match[1]).decode("unicode_escape").encode("latin-1"))
