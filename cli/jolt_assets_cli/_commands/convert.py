from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple, TextIO

import typer

import jolt_assets
from jolt_assets import InputError
from jolt_assets._base import limits
from jolt_assets._base.formats import DEFAULT_UP
from jolt_assets_cli._console.progress import ProgressBar
from jolt_assets_cli._console.terminal import Painter, visible
from jolt_assets_cli._reporters import report
from jolt_assets_cli._shared import options
from jolt_assets_cli._shared.outcome import print_outcome, stream_for_people

if TYPE_CHECKING:
    from jolt_assets import Config, Conversion
    from jolt_assets._cook.options import CookOptions

_WIDEST_NAME_COLUMN = 40


class Shape(StrEnum):
    MESH = "mesh"
    CONVEX = "convex"
    BOX = "box"
    DECOMPOSE = "decompose"
    HEIGHTFIELD = "heightfield"


class Up(StrEnum):
    Y = "y"
    Z = "z"


class Hints(StrEnum):
    STANDARD = "standard"
    GODOT = "godot"
    NONE = "none"


HintsOption = Annotated[
    Hints | None,
    typer.Option(
        case_sensitive=False, help="Which names are marks: godot adds its other spellings. Left out: standard."
    ),
]
Islands = Annotated[bool, typer.Option("--islands", help="Give each separate piece of a mesh a hull of its own.")]
MirrorX = Annotated[
    bool | None,
    typer.Option("--mirror-x/--no-mirror-x", help="Mirror a model's X, as the upstream add-on does. Left out: yes."),
]
UpOption = Annotated[
    Up | None, typer.Option(case_sensitive=False, help="A model's up axis. Left out: as Blender exports it.")
]
Scale = Annotated[float | None, typer.Option(help="Metres per unit of a model: 0.01 for centimetres.")]
Blender = Annotated[
    str | None, typer.Option(metavar="PATH", help="Blender, or a Python that has bpy. Left out: found on PATH.")
]


class ModelFlags(NamedTuple):
    """The options of `cook` that are for a model only."""

    shape: Shape | None
    up: Up | None
    scale: float | None
    mirror_x: bool | None
    blender: str | None
    hints: Hints | None
    islands: bool | None


def convert(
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
        Shape | None, typer.Option("--as", help="What each mesh becomes if none is marked. Left out: mesh.")
    ] = None,
    up: UpOption = None,
    scale: Scale = None,
    mirror_x: MirrorX = None,
    split: Annotated[bool, typer.Option("--split", help="Write a document for each prop.")] = False,
    cook: Annotated[bool, typer.Option("--cook", help="Put geometry in .jcol buffers.")] = False,
    max_vertices: Annotated[int, typer.Option(help="The most vertices of a hull.")] = limits.MAX_HULL_VERTICES,
    thicken: Annotated[
        float | None, typer.Option(metavar="METRES", help="Give flat and thinner hulls this thickness.")
    ] = None,
    hints: HintsOption = None,
    islands: Islands = False,
    blender: Blender = None,
    output_format: options.FormatOption = options.Format.TEXT,
    strict: options.Strict = None,
    ignore: options.Ignore = None,
    config_file: options.ConfigFile = None,
    no_config: options.NoConfig = False,
    watch: options.Watch = False,
    force: options.Force = False,
) -> None:
    """Turn a model into an asset: colliders by their names, controls and body options by custom properties."""
    settings = options.Settings(config_file, no_config, strict=strict, ignore=ignore)

    def run() -> int:
        config = settings.config([str(source)])
        settings.protect_config([str(source)], output)
        with ProgressBar("Converting"):
            result = jolt_assets.convert(
                source,
                output,
                shape=shape.value if shape else None,
                up=up.value if up else None,
                scale=scale,
                mirror_x=mirror_x,
                split=split,
                cook=cook,
                max_vertices=max_vertices,
                thicken=thicken,
                hints=hints.value if hints else "standard",
                islands=islands,
                blender=blender,
                config=config,
                force=force,
            )
        return _report(result, output_format, strict=config.strict)

    if watch:
        _watch(run, source, settings)
    raise typer.Exit(run())


def _watch(run: Callable[[], int], source: Path, settings: options.Settings) -> None:
    from jolt_assets._project.watch import Inputs
    from jolt_assets_cli._shared.watching import keep_running

    settings.check_flags()
    known = Inputs()
    keep_running(run, lambda: [*settings.config_files([str(source)]), *known.of_model(source)])


def is_model_job(paths: list[str], output: Path, flags: ModelFlags) -> bool:
    """Whether `cook` was given a model, and not documents. Raises InputError for a mixture."""
    has_model = any(Path(path).suffix.lower() in DEFAULT_UP for path in paths)
    if has_model and len(paths) > 1:
        raise InputError("bad-option", "a model is cooked on its own: give one file")
    if not has_model and (any(flag is not None for flag in flags) or output.suffix.lower() == ".jcol"):
        message = (
            "--as, --up, --scale, --mirror-x, --hints, --islands, --blender and a .jcol as the output are for a model"
        )
        raise InputError("bad-option", f"{message}, not for documents")
    return has_model


def cook_model(
    source: Path,
    output: Path,
    flags: ModelFlags,
    geometry: "CookOptions",
    config: "Config",
    check: bool,
    output_format: options.Format,
    force: bool,
) -> int:
    """`cook` on a model is `convert --cook`, into a folder or one .jcol."""
    from jolt_assets._check.replacing import same_asset
    from jolt_assets._convert.options import Options
    from jolt_assets._convert.run import run_conversion

    how = Options(
        mirror_x=config.mirror_x if flags.mirror_x is None else flags.mirror_x,
        geometry=geometry,
        shape=flags.shape.value if flags.shape else None,
        up=flags.up.value if flags.up else None,
        scale=flags.scale,
        cook=True,
        blender=flags.blender,
        hints=flags.hints.value if flags.hints else "standard",
        islands=bool(flags.islands),
    )
    with ProgressBar("Converting"):
        result = run_conversion(source, output, how, config, check=check, force=force, kind=same_asset)
    if check:
        return _report_findings(result, output_format, strict=config.strict)
    return _report(result, output_format, strict=config.strict)


def _report_findings(result: "Conversion", output_format: options.Format, *, strict: bool) -> int:
    return report([jolt_assets.FileReport(path=result.source, findings=result.findings)], output_format, strict=strict)


def _report(result: "Conversion", output_format: options.Format, *, strict: bool) -> int:
    """Print the summary, the findings and what was written, and give the exit status."""
    stream = stream_for_people(output_format)
    _print_summary(result, stream)
    status = _report_findings(result, output_format, strict=strict)
    print_outcome(result, "Mirrored X, as the upstream add-on does; --no-mirror-x keeps Blender's.", stream)
    return status


def _print_summary(result: "Conversion", stream: TextIO) -> None:
    paint = Painter(stream)
    names = [visible(item.name) for item in result.objects]
    width = min(max(map(len, names), default=0), _WIDEST_NAME_COLUMN)
    for name, item in zip(names, result.objects, strict=True):
        verdict = paint("used   ", "good") if item.became else paint("skipped", "dim")
        why = f"{item.became}: {item.reason}" if item.became else item.reason
        print(f"{verdict}  {name:<{width}}  {visible(why)}", file=stream)
    if names:
        print(file=stream)
