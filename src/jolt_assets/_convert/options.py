"""The choices of one conversion."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from jolt_assets._base.errors import InputError
from jolt_assets._base.files import StrPath
from jolt_assets._base.formats import UpAxis
from jolt_assets._base.wording import listed, show
from jolt_assets._cook.options import CookOptions

UnmarkedShape: TypeAlias = Literal["mesh", "convex", "box", "decompose", "heightfield"]
Hints: TypeAlias = Literal["standard", "godot", "none"]

_MOST_SCALE = 1e6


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

    def __post_init__(self) -> None:
        choices = (("--as", self.shape, UnmarkedShape), ("--up", self.up, UpAxis), ("--hints", self.hints, Hints))
        for name, value, kind in choices:
            if value is not None and value not in get_args(kind):
                raise InputError("bad-option", f"{name} must be {listed(get_args(kind))}, not {show(value)}")
        if self.scale is not None and not 1 / _MOST_SCALE <= self.scale <= _MOST_SCALE:
            span = f"{1 / _MOST_SCALE:g} to {_MOST_SCALE:g}"
            raise InputError("bad-option", f"--scale must be from {span}, not {self.scale:g}")
