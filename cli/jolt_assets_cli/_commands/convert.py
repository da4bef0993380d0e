from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

import jolt_assets
from jolt_assets_cli._console.progress import ProgressBar
from jolt_assets_cli._reporters import Format
from jolt_assets_cli._shared import options
from jolt_assets_cli._shared.groups import Group
from jolt_assets_cli._shared.models import BodyFlags, FitFlags, ModelFlags, Shape
from jolt_assets_cli._shared.outcome import report_conversion
from jolt_assets_cli._shared.settings import OutputSettings, Settings


def convert(
    *,
    source: Annotated[
        Path, typer.Argument(metavar="IN", help="A .glb, .gltf, .obj, .stl, .ply, .blend or .fbx.", show_default=False)
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A .json, a folder, or a .jcol for one lone shape. Left out: only report.",
        ),
    ] = None,
    shape: Annotated[
        Shape | None,
        typer.Option("--as", help="What each mesh becomes if none is marked. Left out: mesh, or auto to move."),
    ] = None,
    fit: Annotated[FitFlags, Group()],
    model: Annotated[ModelFlags, Group()],
    bodies: Annotated[BodyFlags, Group()],
    split: Annotated[bool | None, typer.Option("--split/--no-split", help="Write a document for each prop.")] = None,
    cook: Annotated[bool | None, typer.Option("--cook/--no-cook", help="Put geometry in .jcol buffers.")] = None,
    max_vertices: Annotated[int | None, typer.Option(help="The most vertices of a hull. Left out: 256.")] = None,
    thicken: Annotated[
        float | None, typer.Option(metavar="METRES", help="Give flat and thinner hulls this thickness.")
    ] = None,
    list_objects: Annotated[
        bool, typer.Option("--list", help="Name every object and file, however many there are.")
    ] = False,
    output_format: options.FormatOption = Format.TEXT,
    settings: OutputSettings,
    watch: options.Watch = False,
    force: options.Force = False,
) -> None:
    """Turn a model into an asset: colliders by their names, controls and body options by custom properties."""

    def run() -> int:
        config = settings.config([str(source)])
        settings.protect_config([str(source)], output)
        with ProgressBar("Converting"):
            result = jolt_assets.convert(
                source,
                output,
                shape=shape.value if shape else None,
                split=split,
                cook=cook,
                max_vertices=max_vertices,
                thicken=thicken,
                config=config,
                force=force,
                **fit.given(),
                **model.given(),
                **bodies.given(),
            )
        return report_conversion(result, output_format, strict=config.strict, whole=list_objects)

    if watch:
        _watch(run, source, settings)
    raise typer.Exit(run())


def _watch(run: Callable[[], int], source: Path, settings: Settings) -> None:
    from jolt_assets._project.watch import Inputs
    from jolt_assets_cli._shared.watching import keep_running

    settings.check_flags()
    known = Inputs()
    keep_running(run, lambda: [*settings.config_files([str(source)]), *known.of_model(source)])
