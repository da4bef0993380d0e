"""The options for reading a model, which `convert`, `cook` and `report` share."""

from enum import StrEnum
from typing import Annotated, Any, Literal, NamedTuple

import typer

from jolt_assets._base.formats import UpAxis


class Shape(StrEnum):
    MESH = "mesh"
    CONVEX = "convex"
    BOX = "box"
    DECOMPOSE = "decompose"
    HEIGHTFIELD = "heightfield"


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
        bool, typer.Option("--islands", help="Give each separate piece of a mesh a hull of its own.")
    ] = False
    blender: Annotated[
        str | None, typer.Option(metavar="PATH", help="Blender, or a Python that has bpy. Left out: found on PATH.")
    ] = None

    def given(self) -> dict[str, Any]:
        """Return the flags that were given, as keyword arguments for the library."""
        return {name: value for name, value in self._asdict().items() if value is not self._field_defaults[name]}
