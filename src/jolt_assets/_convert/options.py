"""The choices of one conversion, and who made each."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from jolt_assets._base.config import Config
from jolt_assets._base.convert_options import OPTIONS, Hints, Motion, Origin, UnmarkedShape, check_arguments
from jolt_assets._base.files import StrPath
from jolt_assets._base.formats import UpAxis
from jolt_assets._cook.options import CookOptions

__all__ = ["Hints", "Motion", "Options", "Origin", "Rank", "UnmarkedShape", "choose_options"]

_GEOMETRY = ("max_vertices", "thicken")
_WEIGHTS = {"mass", "density"}


class Rank(IntEnum):
    """Who says a thing. The highest wins."""

    NOBODY = 0
    RECIPE = 1
    MODEL = 2
    TUNED_OPTION = 3
    TUNED_OBJECT = 4
    FLAG = 5

    def naming(self, flag: str) -> str:
        """Return what to call an option that was given at this rank."""
        places = {Rank.RECIPE: f"the recipe's `{flag}`", Rank.TUNED_OPTION: f"the .toml's `{flag}`"}
        return places.get(self, f"--{flag}")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The choices of one conversion, named as the arguments of `convert`. A value out of range raises InputError."""

    mirror_x: bool
    geometry: CookOptions
    shape: UnmarkedShape | None = None
    up: UpAxis | None = None
    scale: float | None = None
    split: bool = False
    cook: bool = False
    blender: StrPath | None = None
    hints: Hints = "standard"
    islands: bool = False
    motion: Motion | None = None
    mass: float | None = None
    density: float | None = None
    origin: Origin = "world"
    merge_static: bool = False
    tolerance: float | str | None = None
    opening: float | str | None = None
    max_shapes: int | None = None
    ranks: Mapping[str, Rank] = field(default_factory=dict)
    """Who gave each argument that was given."""

    def __post_init__(self) -> None:
        check_arguments(vars(self))

    def rank(self, *arguments: str) -> Rank:
        """Return who gave an argument, or the highest who gave one of several."""
        return max(self.ranks.get(argument, Rank.NOBODY) for argument in arguments)

    def named(self, argument: str) -> str:
        """Return what to call an argument in a message, so that its reader knows where to change it."""
        return self.rank(argument).naming(next(flag for flag in OPTIONS if OPTIONS[flag].argument == argument))


def choose_options(
    flags: Mapping[str, Any], tuned: Mapping[str, Any], recipe: Mapping[str, Any], config: Config
) -> Options:
    """Return the options that three sets of arguments add up to, the first winning. None counts as left out."""
    values: dict[str, Any] = {}
    ranks: dict[str, Rank] = {}
    for rank, arguments in ((Rank.FLAG, flags), (Rank.TUNED_OPTION, tuned), (Rank.RECIPE, recipe)):
        taken = values.keys() | (_WEIGHTS if _WEIGHTS & values.keys() else set())
        given = {name: value for name, value in arguments.items() if value is not None and name not in taken}
        values |= given
        ranks |= dict.fromkeys(given, rank)
    values["blender"] = config.named_blender(values.get("blender"))
    geometry = CookOptions(**{name: values.pop(name) for name in _GEOMETRY if name in values})
    return Options(**{"mirror_x": config.mirror_x, **values}, geometry=geometry, ranks=ranks)
