"""The scene that is open in Blender, converted from a saved copy as its own file would be."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from jolt_assets._base.config import Config, find_config
from jolt_assets._base.config_file import read_settings
from jolt_assets._base.files import read_if_present
from jolt_assets._base.inputs import model_files, tuning_path
from jolt_assets._base.writing.guard import Guard, Output
from jolt_assets._base.writing.kinds import new_file
from jolt_assets._convert.documents.replacing import conversion
from jolt_assets._convert.steps import Draft, draft_conversion
from jolt_assets._cook.writer import AssetWriter
from jolt_assets._project.building.project import Project


def config_above(*places: str | None) -> Config:
    """Return the config of the first of some files that is in a project, or else the defaults."""
    file = _config_file(*places)
    return Config.load(file) if file else Config()


def _config_file(*places: str | None) -> Path | None:
    return next(filter(None, (find_config(Path(place).parent) for place in places if place)), None)


@dataclass(frozen=True)
class OpenScene:
    """What a request says of the scene."""

    copy: str
    """A saved copy with the file's own name, in a folder that is the request's alone."""
    original: str | None
    """The user's file, if the scene was ever saved."""
    asset: str | None
    """The document that it is exported to, if that is known."""
    blender: str
    metres_per_unit: float

    @cached_property
    def config(self) -> Config:
        """The project's config, with what it says of the user's file made to hold for the copy."""
        config = config_above(self.original, self.asset)
        path = self.original or self.asset or self.copy
        return replace(
            config,
            ignore=config.ignored_in(path),
            acceleration=config.acceleration_of(path),
            tilt=config.tilt_of(path),
            per_path_ignores={},
            per_path_acceleration={},
            per_path_tilt={},
            exclude=(),
        )

    @cached_property
    def model(self) -> Path:
        """The copy, with the model's `.toml` beside it."""
        if self.original and (tuning := read_if_present(tuning_path(Path(self.original)))):
            Guard().write(Output(tuning_path(Path(self.copy)), tuning, new_file))
        return Path(self.copy)

    @cached_property
    def recipe(self) -> dict[str, Any]:
        """The options of the first recipe that builds the user's file, so that what is checked is what is built."""
        file = _config_file(self.original)
        if not (self.original and file and read_settings(file).get("build")):
            return {}
        project = Project(file)
        source = project.name(self.original)
        return next((task.recipe.options for task in project.plan().tasks if task.source == source), {})

    def draft(self, target: Path | None = None, *, cook: bool | None = False) -> Draft:
        """Convert the scene, and write nothing. A `cook` of None leaves that to the `.toml` and the recipe."""
        flags = {"blender": self.blender, "cook": cook}
        return draft_conversion(self.model, target, self.config, flags=flags, recipe=self.recipe)

    def write(self, target: Path, *, cook: bool | None = False, force: bool = False) -> Draft:
        """Convert the scene and write its files. Raises InputError as `convert` does."""
        draft = self.draft(target, cook=cook)
        with AssetWriter(conversion, model_files(Path(self.original or self.copy)), force=force) as writer:
            writer.write(draft.output.files)
        return draft
