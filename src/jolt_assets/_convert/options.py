"""The choices of one conversion."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from jolt_assets._base import limits
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import StrPath
from jolt_assets._base.formats import UpAxis
from jolt_assets._base.lengths import parse_length
from jolt_assets._base.wording import listed, show
from jolt_assets._cook.options import CookOptions

UnmarkedShape: TypeAlias = Literal["mesh", "convex", "box", "decompose", "heightfield", "auto"]
Hints: TypeAlias = Literal["standard", "godot", "none"]
Motion: TypeAlias = Literal["static", "kinematic", "dynamic"]
Origin: TypeAlias = Literal["world", "prop"]

_MOST_SCALE = 1e6
_MOST_MASS = 1e9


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

    def __post_init__(self) -> None:
        choices = (
            ("--as", self.shape, UnmarkedShape),
            ("--up", self.up, UpAxis),
            ("--hints", self.hints, Hints),
            ("--motion", self.motion, Motion),
            ("--origin", self.origin, Origin),
        )
        for name, value, kind in choices:
            if value is not None and value not in get_args(kind):
                raise InputError("bad-option", f"{name} must be {listed(get_args(kind))}, not {show(value)}")
        numbers = (
            ("--scale", self.scale, _MOST_SCALE),
            ("--mass", self.mass, _MOST_MASS),
            ("--density", self.density, _MOST_MASS),
        )
        for name, number, most in numbers:
            if number is not None and not 1 / most <= number <= most:
                raise InputError("bad-option", f"{name} must be from {1 / most:g} to {most:g}, not {number:g}")
        if self.mass is not None and self.density is not None:
            raise InputError("bad-option", "give --mass or --density, not both")
        for name, length in (("--tolerance", self.tolerance), ("--opening", self.opening)):
            if length is not None:
                parse_length(length, name)
        if self.max_shapes is not None and self.max_shapes not in range(1, limits.MAX_SHAPES_PER_BODY + 1):
            message = f"--max-shapes must be from 1 to {limits.MAX_SHAPES_PER_BODY}, not {show(self.max_shapes)}"
            raise InputError("bad-option", message)
