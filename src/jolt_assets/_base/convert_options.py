"""The options of `convert` that a recipe and a model's `.toml` may give, by their flags' names."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from jolt_assets._base import limits
from jolt_assets._base.errors import InputError
from jolt_assets._base.formats import UpAxis
from jolt_assets._base.lengths import parse_length
from jolt_assets._base.wording import did_you_mean, listed, show

UnmarkedShape: TypeAlias = Literal["mesh", "convex", "box", "decompose", "heightfield", "auto"]
Hints: TypeAlias = Literal["standard", "godot", "none"]
Motion: TypeAlias = Literal["static", "kinematic", "dynamic"]
Origin: TypeAlias = Literal["world", "prop"]

_MOST_SCALE = 1e6
_MOST_MASS = 1e9
_FEWEST_VERTICES = 4
# Jolt's tolerance wrecks a plate of 1 mm.
_THINNEST = 2 * limits.HULL_TOLERANCE
_THICKEST = 10.0


class Option(NamedTuple):
    """One option: the argument of `convert` that it stands for, and the values that it takes."""

    argument: str
    types: tuple[type, ...]
    """The types that it may have in TOML."""
    kind: str
    """Those types in words."""
    check: Callable[[Any, str], object] = lambda value, name: None
    """Takes a value and what to call the option, and raises InputError if the value is out of range."""
    choices: tuple[str, ...] = ()


def _bad(message: str) -> InputError:
    return InputError("bad-option", message)


def _switch(argument: str) -> Option:
    return Option(argument, (bool,), "true or false")


def _choice(argument: str, choices: Any) -> Option:
    words = get_args(choices)

    def check(value: Any, name: str) -> None:
        if value not in words:
            raise _bad(f"{name} must be {listed(words)}, not {show(value)}")

    return Option(argument, (str,), listed(words), check, words)


def _number(argument: str, least: float, most: float, unit: str = "") -> Option:
    def check(value: float, name: str) -> None:
        if not least <= value <= most:
            raise _bad(f"{name} {unit and f'is in {unit}, and '}must be from {least:g} to {most:g}, not {value:g}")

    return Option(argument, (int, float), "a number", check)


def _count(argument: str, least: int, most: int) -> Option:
    def check(value: int, name: str) -> None:
        if value not in range(least, most + 1):
            raise _bad(f"{name} must be from {least} to {most}, not {show(value)}")

    return Option(argument, (int,), "a whole number", check)


def _length(argument: str) -> Option:
    return Option(argument, (int, float, str), 'a number of metres, or a share such as "2%"', parse_length)


OPTIONS = {
    "as": _choice("shape", UnmarkedShape),
    "up": _choice("up", UpAxis),
    "scale": _number("scale", 1 / _MOST_SCALE, _MOST_SCALE),
    "mirror-x": _switch("mirror_x"),
    "hints": _choice("hints", Hints),
    "islands": _switch("islands"),
    "motion": _choice("motion", Motion),
    "mass": _number("mass", 1 / _MOST_MASS, _MOST_MASS),
    "density": _number("density", 1 / _MOST_MASS, _MOST_MASS),
    "origin": _choice("origin", Origin),
    "merge-static": _switch("merge_static"),
    "tolerance": _length("tolerance"),
    "opening": _length("opening"),
    "max-shapes": _count("max_shapes", 1, limits.MAX_SHAPES_PER_BODY),
    "split": _switch("split"),
    "cook": _switch("cook"),
    "max-vertices": _count("max_vertices", _FEWEST_VERTICES, limits.MAX_HULL_VERTICES),
    "thicken": _number("thicken", _THINNEST, _THICKEST, "metres"),
}
"""`--blender` is not among them, so that no file which comes with a model can name a program to run."""


class OptionFault(NamedTuple):
    """What is wrong with one key of a table of options."""

    key: str
    message: str
    hint: str = ""
    is_unknown: bool = False
    """Whether the key is at fault, and not its value."""


def read_options(
    table: Mapping[str, Any], other_keys: tuple[str, ...] = ()
) -> tuple[dict[str, Any], list[OptionFault]]:
    """Return a TOML table's sound options as arguments of `convert`, and the faults of the rest.

    `other_keys` are the table's keys that are no options. They are passed over, and suggested for a misspelling.
    """
    arguments: dict[str, Any] = {}
    faults = []
    for key, value in table.items():
        if key in other_keys:
            continue
        if (option := OPTIONS.get(key.replace("_", "-"))) is None:
            faults.append(OptionFault(key, f"unknown option {show(key)}", _advice(key, other_keys), is_unknown=True))
        elif type(value) not in option.types:
            faults.append(OptionFault(key, f"`{key}` must be {option.kind}"))
        elif option.argument in arguments:
            faults.append(OptionFault(key, f"`{key}` is given twice, with - and with _"))
        else:
            try:
                option.check(value, f"`{key}`")
                arguments[option.argument] = value
            except InputError as error:
                faults.append(OptionFault(key, error.message, did_you_mean(str(value), option.choices).strip()))
            except OverflowError:
                faults.append(OptionFault(key, f"`{key}` is far too large"))
    if "mass" in arguments and "density" in arguments:
        faults.append(OptionFault("density", "give `mass` or `density`, not both"))
        del arguments["density"]
    return arguments, faults


def check_arguments(arguments: Mapping[str, Any]) -> None:
    """Raise InputError, which names the flag, for an argument of `convert` that is out of range."""
    for flag, option in OPTIONS.items():
        if (value := arguments.get(option.argument)) is not None:
            option.check(value, f"--{flag}")
    if arguments.get("mass") is not None and arguments.get("density") is not None:
        raise _bad("give --mass or --density, not both")


def _advice(key: str, other_keys: tuple[str, ...]) -> str:
    if key.removeprefix("no-") in OPTIONS:
        return f"Write {key.removeprefix('no-')} = false."
    if key == "blender":
        return "Where Blender is differs from one computer to the next, so pass --blender or set JOLT_ASSETS_BLENDER."
    names = (*other_keys, *OPTIONS)
    suggestion = did_you_mean("as" if key == "shape" else key, names).strip()
    return suggestion or f"The keys are {listed(names, 'and', most=len(names))}."
