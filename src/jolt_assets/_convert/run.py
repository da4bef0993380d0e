"""`convert`: from a model's file to assets."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from jolt_assets._base.config import Config
from jolt_assets._base.files import StrPath, is_null_device
from jolt_assets._base.inputs import model_files
from jolt_assets._convert.documents.changes import changes_in
from jolt_assets._convert.documents.replacing import conversion
from jolt_assets._convert.options import Hints, Motion, Origin, UnmarkedShape
from jolt_assets._convert.result import Conversion
from jolt_assets._convert.steps import draft_conversion
from jolt_assets._convert.tuning.file import report_misnamed
from jolt_assets._cook.writer import AssetWriter, DocumentKind


def convert(
    source: StrPath,
    output: StrPath | None = None,
    *,
    shape: UnmarkedShape | None = None,
    up: Literal["y", "z"] | None = None,
    scale: float | None = None,
    mirror_x: bool | None = None,
    split: bool | None = None,
    cook: bool | None = None,
    max_vertices: int | None = None,
    thicken: float | None = None,
    hints: Hints | None = None,
    islands: bool | None = None,
    motion: Motion | None = None,
    mass: float | None = None,
    density: float | None = None,
    origin: Origin | None = None,
    merge_static: bool | None = None,
    tolerance: float | str | None = None,
    opening: float | str | None = None,
    max_shapes: int | None = None,
    blender: StrPath | None = None,
    config: Config | None = None,
    force: bool = False,
) -> Conversion:
    """Turn a GLB, glTF, OBJ, STL, PLY, .blend or FBX file into documents that validate without errors.

    An option that is left out is taken from the model's `.toml`, such as `crate.glb.toml`, if that gives it.

    Args:
        source: The model's file.
        output: A .json, a folder, which `split` needs, or a .jcol for one lone shape. None writes nothing.
        shape: What every mesh becomes if the file marks no collider. Left out: "mesh", or "auto" if `motion` moves it.
        up: The file's up axis. Left out: as Blender exports that format.
        scale: Metres per unit of the file. Left out: 1, or a .blend's unit scale.
        mirror_x: Whether to mirror X, as the upstream add-on does. Left out: as `config` says, which is yes.
        split: Make a document for each prop.
        cook: Put geometry in .jcol buffers beside the documents.
        max_vertices: The most vertices of a convex hull. Left out: 256.
        thicken: The thickness in metres to give a hull that is thinner. Left out: a flat one gets 1 cm or less, with
            a warning, and is an error if the whole model is flat.
        hints: Which names are marks: the "standard" ones, as when left out, all that "godot" takes, or "none".
        islands: Give each separate piece of a mesh a hull or primitive of its own.
        motion: How each prop moves, whatever the model says. Without `split` the whole model is one prop.
        mass: The mass of each dynamic body in kilograms, whatever the model says.
        density: In place of `mass`, the kilograms in each cubic metre of a dynamic body's colliders.
        origin: Whether a document's origin is the "world" origin of the model, as when left out, or its "prop"'s.
        merge_static: Join static meshes and boxes that touch into one surface, which has no seams to bump on.
        tolerance: How far an "auto" collider may be from its prop: metres, or a share of the prop's diagonal such
            as the default, "2%".
        opening: The radius of a ball, in the same form. "auto" may fill a gap that it can't enter. Left out: "5%".
        max_shapes: The most shapes that "auto" gives a prop. Left out: 64.
        blender: Blender, or a Python that has `bpy`, for .blend and FBX. Left out: it is looked for.
        config: Supplies `mirror_x`, and the warnings to ignore.
        force: Replace a file that is neither an earlier conversion nor the same asset.

    The model's faults are findings of the result, and with any error nothing is written, except with `split`
    the props that have none. Raises InputError if the work cannot be done: a bad option, a missing file, tool or
    extra, or an output that is somebody's file or can't be written.
    """
    flags = {
        "shape": shape,
        "up": up,
        "scale": scale,
        "mirror_x": mirror_x,
        "split": split,
        "cook": cook,
        "max_vertices": max_vertices,
        "thicken": thicken,
        "hints": hints,
        "islands": islands,
        "motion": motion,
        "mass": mass,
        "density": density,
        "origin": origin,
        "merge_static": merge_static,
        "tolerance": tolerance,
        "opening": opening,
        "max_shapes": max_shapes,
        "blender": blender,
    }
    return run_conversion(
        Path(source), None if output is None else Path(output), flags, config or Config(), force=force
    )


def run_conversion(
    path: Path,
    target: Path | None,
    flags: Mapping[str, Any],
    config: Config,
    *,
    check: bool = False,
    force: bool = False,
    kind: DocumentKind = conversion,
) -> Conversion:
    """Convert a model and write its files. `flags` are arguments of `convert`.

    With `check`, write nothing, and report an output that is out of date. `kind` says what may be replaced.
    """
    if target is not None and is_null_device(target):
        target, flags = None, {**flags, "cook": False}
    draft = draft_conversion(path, target, config, flags=flags)
    report_misnamed(draft.log.tuning)
    replaced = () if check else tuple(changes_in(draft.output))
    with AssetWriter(kind, model_files(path), force=force) as writer:
        if not check:
            writer.write(draft.output.files)
        elif stale := writer.stale(draft.output.files):
            draft.log.problem(stale, None)
    return replace(draft.result(), written=() if check else tuple(draft.output.files), replaced=replaced)
