"""The options for reading a model, which `convert`, `cook` and `report` share."""

from enum import StrEnum
from typing import Annotated, Any, Literal, NamedTuple

import typer

from jolt_assets._base.formats import UpAxis
from jolt_assets_cli._shared import options


class Shape(StrEnum):
    AUTO = "auto"
    MESH = "mesh"
    CONVEX = "convex"
    BOX = "box"
    DECOMPOSE = "decompose"
    HEIGHTFIELD = "heightfield"


class Motion(StrEnum):
    STATIC = "static"
    KINEMATIC = "kinematic"
    DYNAMIC = "dynamic"


class Origin(StrEnum):
    WORLD = "world"
    PROP = "prop"


class ModelFlags(NamedTuple):
    """How to read a model."""

    up: Annotated[
        UpAxis | None, typer.Option(case_sensitive=False, help="A model's up axis. Left out: as Blender exports it.")
    ] = None
    scale: Annotated[float | None, typer.Option(help="Metres per unit of a model: 0.01 for centimetres.")] = None
    mirror_x: Annotated[
        bool | None,
        typer.Option(
            "--mirror-x/--no-mirror-x", help="Mirror a model's X, as the upstream add-on does. Left out: yes."
        ),
    ] = None
    hints: Annotated[
        Literal["standard", "godot", "none"] | None,
        typer.Option(
            case_sensitive=False, help="Which names are marks: godot adds its other spellings. Left out: standard."
        ),
    ] = None
    islands: Annotated[
        bool | None,
        typer.Option("--islands/--no-islands", help="Give each separate piece of a mesh a hull of its own."),
    ] = None
    blender: options.Blender = None

    def given(self) -> dict[str, Any]:
        """Return the flags that were given, as keyword arguments for the library."""
        return _given(self)


class BodyFlags(NamedTuple):
    """What bodies to make of a model."""

    motion: Annotated[
        Motion | None, typer.Option(case_sensitive=False, help="How each prop moves. Left out: as the model says.")
    ] = None
    mass: Annotated[float | None, typer.Option(metavar="KG", help="The mass of each dynamic body.")] = None
    density: Annotated[
        float | None, typer.Option(metavar="KG_M3", help="Give each dynamic body a mass by its volume.")
    ] = None
    origin: Annotated[
        Origin | None,
        typer.Option(case_sensitive=False, help="prop puts a document at its object's origin. Left out: world."),
    ] = None
    merge_static: Annotated[
        bool | None,
        typer.Option(
            "--merge-static/--no-merge-static", help="Join touching static meshes and boxes into one seamless surface."
        ),
    ] = None

    def given(self) -> dict[str, Any]:
        """Return the flags that were given, as keyword arguments for the library."""
        return _given(self)


class FitFlags(NamedTuple):
    """How closely an automatic collider follows its model."""

    tolerance: options.Tolerance = None
    opening: options.Opening = None
    max_shapes: Annotated[
        int | None, typer.Option(metavar="N", help="The most shapes that --as auto gives a prop. Left out: 64.")
    ] = None

    def given(self) -> dict[str, Any]:
        """Return the flags that were given, as keyword arguments for the library."""
        return _given(self)


def _given(flags: ModelFlags | BodyFlags | FitFlags) -> dict[str, Any]:
    return {
        name: value.value if isinstance(value, StrEnum) else value
        for name, value in flags._asdict().items()
        if value is not flags._field_defaults[name]
    }
