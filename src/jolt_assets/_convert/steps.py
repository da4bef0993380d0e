"""The steps of a conversion, from a model's file to a draft of its documents. Nothing is written here."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from jolt_assets._base.config import Config
from jolt_assets._base.errors import InputError
from jolt_assets._base.rule import ERROR, NOTE, PROJECT, Rules
from jolt_assets._convert.documents import contents, lone_buffer, masses
from jolt_assets._convert.documents.output import Output, build, is_one_file
from jolt_assets._convert.documents.unused import report_unused_properties
from jolt_assets._convert.gltf_physics.layers import APPROXIMATED
from jolt_assets._convert.log import NOT_CONVERTED, Log
from jolt_assets._convert.objects.motion import apply_motion
from jolt_assets._convert.objects.properties import Properties
from jolt_assets._convert.objects.roles import assign_roles
from jolt_assets._convert.objects.stand_ins import check_stand_ins
from jolt_assets._convert.options import Options, choose_options
from jolt_assets._convert.placement import check_size
from jolt_assets._convert.result import Conversion
from jolt_assets._convert.tuning.file import Tuning, read_tuning
from jolt_assets._convert.tuning.overlay import apply_tuning
from jolt_assets._scene import read_scene
from jolt_assets._scene.names import name_for_ids
from jolt_assets._scene.one_node_bodies import separate_shapes
from jolt_assets._scene.placement import place_scene
from jolt_assets._scene.scene import MeshFileError, SceneObject

RULES = Rules("Converting")
BAD_MESH_FILE = RULES.define(
    "bad-mesh-file",
    ERROR,
    PROJECT,
    summary="A model's file is damaged, past a limit, or uses something that is not read.",
    explanation="Nothing is converted from part of a file. A glTF may refer only to files in or below its own folder.",
    hint="Export the file again.",
    essential=True,
)
NOTHING_TO_CONVERT = RULES.define(
    "nothing-to-convert",
    ERROR,
    PROJECT,
    summary="A model gives no collider and no control.",
    explanation="The OBJ, STL and PLY exporters leave out hidden objects, and Selected Only leaves out all the rest.",
    hint="Check that the export holds the meshes.",
    essential=True,
)
NAMES_LOST = RULES.define(
    "names-lost",
    NOTE,
    PROJECT,
    summary="A model was packed without its objects' names.",
    explanation="Unless told otherwise, gltfpack merges meshes, and drops names, properties and empties. Colliders, "
    "bodies and controls are then gone, or merged with what is only for looks.",
    hint="Convert the model before it is packed, or give gltfpack -kn -ke.",
)


@dataclass(frozen=True)
class Draft:
    """A conversion whose files have not been written."""

    source: Path
    options: Options
    output: Output
    log: Log

    def result(self) -> Conversion:
        return Conversion(
            source=self.source.as_posix(),
            documents=tuple(self.output.documents),
            objects=self.log.outcomes(),
            findings=self.log.findings(),
            written=(),
            mirrored=self.options.mirror_x,
        )


def draft_conversion(
    path: Path,
    target: Path | None,
    config: Config,
    *,
    flags: Mapping[str, Any] | None = None,
    recipe: Mapping[str, Any] | None = None,
    tuning: Tuning | None = None,
    name: str | None = None,
) -> Draft:
    """Convert a model for an output, and write nothing.

    `flags` and `recipe` are arguments of `convert`: flags win over the model's `.toml`, which wins over the model,
    which wins over the recipe. `tuning` stands in for that `.toml`, and `name` for the file name that ids come from.
    """
    tuning = tuning or read_tuning(path)
    options = choose_options(flags or {}, _of_use(tuning.options, target), recipe or {}, config)
    _check_output(target, options, is_typed=recipe is None)
    ignored = config.ignored_in(path)
    options = replace(options, geometry=replace(options.geometry, ignored=ignored))
    log = Log(path.as_posix(), ignored, tuning)
    try:
        made = Output() if log.has_errors else _build(path, name or path.name, target, options, log)
    except MeshFileError as error:
        log.report(BAD_MESH_FILE, None, error.message, error.hint, line=error.line, pointer=error.pointer)
        made = Output()
    return Draft(path, options, Output() if log.has_errors and not options.split else made, log)


def _of_use(tuned: Mapping[str, Any], target: Path | None) -> dict[str, Any]:
    """Return the options of a `.toml` without those that no output, or a lone buffer, has no use for."""
    idle = ("cook",) if target is None else ("split", "motion", "mass", "density") if _is_buffer(target) else ()
    return {name: value for name, value in tuned.items() if name not in idle}


def _is_buffer(target: Path) -> bool:
    return target.suffix.lower() == ".jcol" and is_one_file(target)


def _build(path: Path, name: str, target: Path | None, options: Options, log: Log) -> Output:
    scene = read_scene(path, up=options.up, blender=options.blender)
    log.tuned = apply_tuning(scene, log.tuning)
    separate_shapes(scene)
    for loss in scene.losses:
        log.report(NOT_CONVERTED, None, loss)
    for note in scene.notes:
        log.report(APPROXIMATED, None, note)
    if scene.has_lost_names:
        log.report(NAMES_LOST, None, "gltfpack has dropped the objects' names, so any marks and controls are lost")
    place_scene(scene, options.scale or scene.metres_per_unit, mirror_x=options.mirror_x, up=options.up)
    if options.scale != 1:  # which is how a user says that the size is meant
        check_size(scene, log)
    if target is not None and _is_buffer(target):
        # Here `shape` joins all the colliders, marked or not.
        made = Output(files=lone_buffer.build(assign_roles(scene, None, options.hints, log), target, options, log))
    else:
        parts = assign_roles(scene, options.shape, options.hints, log, options.rank("shape"))
        check_stand_ins(parts, log)
        apply_motion(parts, options, log)
        masses.report_idle_flag(parts, options, log)
        name = name_for_ids(name)
        of_scene = Properties(SceneObject(name=name, properties=scene.properties), None, log)
        made = build(contents.build_content(parts, of_scene, options, log), name, target, options, log)
        report_unused_properties(parts, of_scene)
    if not (made.documents or made.files or log.has_errors):
        log.report(NOTHING_TO_CONVERT, None, "the file gives no collider and no control")
    return made


def _check_output(target: Path | None, options: Options, *, is_typed: bool) -> None:
    if target is None:
        if options.cook:
            raise InputError("bad-option", "cooking needs an output, to put the buffers beside")
        return
    if os.path.isdir(target):
        return
    suffix = target.suffix.lower()
    if options.split:
        if os.path.exists(target) or is_one_file(target):
            message = f"with {options.named('split')} the output is a folder, not a file"
            raise InputError("bad-option", message, str(target))
    elif not is_one_file(target):
        # An ending such as .glb or .jsn is a slip, but a new folder may well be called v1.2.
        # A recipe repeats its source's subfolders, whatever they are called.
        if os.path.exists(target) or (is_typed and suffix[1:2].isalpha()):
            raise InputError("bad-option", "the output must end in .json or .jcol, or be a folder", str(target))
    elif suffix == ".jcol" and options.shape in ("box", "decompose", "auto"):
        message = (
            f"a .jcol holds one mesh, hull or height field, so {options.named('shape')} {options.shape} needs a .json"
        )
        raise InputError("bad-option", message, str(target))
    elif suffix == ".jcol" and (options.motion not in (None, "static") or options.mass or options.density):
        message = "a .jcol holds only geometry, so --motion, --mass and --density need a .json"
        raise InputError("bad-option", message, str(target))
