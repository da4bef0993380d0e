"""The options of a run, from code, from the command line or from a `jolt-assets.toml`."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from jolt_assets._base.catalogue import find_rule
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import StrPath
from jolt_assets._base.patterns import match_parts
from jolt_assets._base.wording import listed, show

CONFIG_NAME = "jolt-assets.toml"
BLENDER_VARIABLE = "JOLT_ASSETS_BLENDER"
PROFILES = ("default", "upstream")
_GREATEST_ACCELERATION = 1000  # m/s²; about 100 g
_GREATEST_TILT = 180  # degrees; upside down


@dataclass(frozen=True, kw_only=True)
class Config:
    """The settings of a run. An unknown profile or finding code, or a number out of range, raises InputError."""

    strict: bool = False
    """Whether warnings fail the run."""
    profile: Literal["default", "upstream"] = "default"
    select: Collection[str] = ()
    """The only codes to report, if any are given."""
    ignore: Collection[str] = ()
    per_path_ignores: Mapping[str, Collection[str]] = field(default_factory=dict)
    """Codes to ignore in the files that match a pattern."""
    exclude: Collection[str] = ()
    """Patterns of files to pass over in folders."""
    schemas: Sequence[StrPath] = ()
    """JSON Schemas that documents must also meet."""
    mirror_x: bool = True
    """Whether `convert` mirrors X, as the upstream add-on does."""
    acceleration: float = 0.0
    """The acceleration of a vehicle, in m/s² and in any direction, under which `verify` also tries controls."""
    tilt: float = 0.0
    """The lean of a vehicle, in degrees and in any direction, under which `verify` also tries controls."""
    per_path_acceleration: Mapping[str, float] = field(default_factory=dict)
    """The acceleration for the files that match a pattern. The last match wins."""
    per_path_tilt: Mapping[str, float] = field(default_factory=dict)
    """The tilt for the files that match a pattern. The last match wins."""
    blender: StrPath | None = None
    """Blender, or a Python that has `bpy`: a path, or the name of a program on PATH."""
    root: Path = Path()
    """The folder that patterns and schema paths start from."""

    def __post_init__(self) -> None:
        if self.profile not in PROFILES:
            message = f"there is no profile {show(self.profile)}; use {listed(map(show, PROFILES))}"
            raise InputError("bad-config", message)
        for items in (self.select, self.ignore, self.exclude, self.schemas, *self.per_path_ignores.values()):
            if isinstance(items, str):
                raise InputError("bad-config", f"expected a list, but got the string {show(items)}")
        for codes in (self.select, self.ignore, *self.per_path_ignores.values()):
            for code in codes:
                find_rule(code)
        for acceleration in (self.acceleration, *self.per_path_acceleration.values()):
            _check_range("acceleration", acceleration, _GREATEST_ACCELERATION, "m/s²")
        for tilt in (self.tilt, *self.per_path_tilt.values()):
            _check_range("tilt", tilt, _GREATEST_TILT, "degrees")

    @classmethod
    def load(cls, path: StrPath) -> Config:
        """Read a config file. Raises InputError."""
        from jolt_assets._base.config_file import read_settings  # brings in tomllib

        try:
            settings = read_settings(Path(path))
            settings.pop("build", None)  # the recipes, which only `build` has a use for
            return cls(root=Path(path).parent, **{name.replace("-", "_"): value for name, value in settings.items()})
        except InputError as error:
            raise InputError("bad-config", error.message, str(path)) from error

    @classmethod
    def find(cls, *paths: StrPath) -> Config:
        """Load the nearest `jolt-assets.toml` above all the paths, else above the current folder, else the defaults."""
        path = find_config(_common_folder(paths)) or find_config(Path.cwd())
        return cls.load(path) if path else cls()

    def ignored_in(self, path: StrPath) -> frozenset[str]:
        """Return the codes that are not reported for a file."""
        matching = (codes for pattern, codes in self.per_path_ignores.items() if self._matches(pattern, path))
        return frozenset(self.ignore).union(*matching)

    def acceleration_of(self, path: StrPath) -> float:
        """Return the acceleration under which a file's controls are tried, in m/s²."""
        return self._last_match(self.per_path_acceleration, path, self.acceleration)

    def tilt_of(self, path: StrPath) -> float:
        """Return the tilt under which a file's controls are tried, in degrees."""
        return self._last_match(self.per_path_tilt, path, self.tilt)

    def named_blender(self, given: StrPath | None = None) -> StrPath | None:
        """Return the Blender that is given, else that of JOLT_ASSETS_BLENDER, else the config's, else None."""
        # The variable goes first because a team shares its config, and each machine has its own paths.
        if chosen := given or os.environ.get(BLENDER_VARIABLE, "").strip('" '):  # cmd keeps a value's quotes
            return chosen
        if not self.blender:
            return None
        written = os.path.expanduser(self.blender).replace("\\", "/")
        return self.root / written if "/" in written or os.path.lexists(self.root / written) else written

    def excludes(self, path: StrPath) -> bool:
        """Return whether a file that is found in a folder is passed over."""
        return any(self._matches(pattern, path) for pattern in self.exclude)

    def _last_match(self, values: Mapping[str, float], path: StrPath, default: float) -> float:
        matching = [value for pattern, value in values.items() if self._matches(pattern, path)]
        return float(matching[-1] if matching else default)

    def _matches(self, pattern: str, path: StrPath) -> bool:
        pattern = unicodedata.normalize("NFC", pattern)  # macOS may store accents apart
        try:
            parts = Path(unicodedata.normalize("NFC", os.path.relpath(path, self.root))).parts
        except ValueError:  # on another drive
            return False
        wanted = [part for part in re.split(r"[\\/]", pattern) if part not in ("", ".")]
        # As in .gitignore: a bare name matches at any depth, and a folder matches all that is in it.
        is_bare = not re.search(r"[\\/].", pattern)
        return match_parts(["**", *wanted, "**"] if is_bare else [*wanted, "**"], parts)


def find_config(start: Path) -> Path | None:
    """Return the nearest config file in or above a folder, whose path must be absolute."""
    return next(filter(None, map(_config_in, (start, *start.parents))), None)


def _check_range(name: str, value: float, most: float, unit: str) -> None:
    if not 0 <= value <= most:
        raise InputError("bad-config", f"the {name} must be from 0 to {most} {unit}, but it is {value}")


def _config_in(folder: Path) -> Path | None:
    """Return the folder's config file, or None. Letter case is ignored, as it is on Windows."""
    if os.path.isfile(folder / CONFIG_NAME):
        return folder / CONFIG_NAME
    try:
        names = {name.lower(): name for name in os.listdir(folder)}
    except OSError:
        return None
    if CONFIG_NAME in names and os.path.isfile(folder / names[CONFIG_NAME]):
        return folder / names[CONFIG_NAME]
    if misnamed := names.get(f"{CONFIG_NAME}.txt"):
        message = "the config's name ends in .txt, which Windows may hide. Rename it, or remove it"
        raise InputError("bad-config", message, str(folder / misnamed))
    return None


def _common_folder(paths: Sequence[StrPath]) -> Path:
    try:
        return Path(os.path.commonpath([os.path.abspath(path) for path in paths]))
    except ValueError:  # none, or on several drives
        return Path.cwd()
