"""A model's file, placed as `convert` places it, and how to tell which assets were converted from it."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from jolt_assets._base.errors import InputError
from jolt_assets._base.files import StrPath
from jolt_assets._convert.objects.marks import without_mark
from jolt_assets._convert.options import Options
from jolt_assets._cook.options import CookOptions
from jolt_assets._scene import read_scene
from jolt_assets._scene.names import PREFIX, derived_id, printable
from jolt_assets._scene.placement import place_scene
from jolt_assets._scene.scene import MeshFileError, SceneObject, Surface


class Identity(NamedTuple):
    """The facts about an asset that tell which model it came from."""

    stem: str
    configuration_id: str = ""
    object_names: frozenset[str] = frozenset()

    @staticmethod
    def of(path: Path, data: Any) -> Identity:
        if not isinstance(data, dict):
            return Identity(path.stem)
        bodies = _records(data, "bodies")
        shapes = [shape for owner in (data, *bodies) for shape in _records(owner, "shapes")]
        names = frozenset(str(record.get("name")) for record in (*bodies, *shapes, *_records(data, "controls")))
        return Identity(path.stem, str(data.get("configuration_id")).lower(), names)


def _records(owner: dict[str, Any], name: str) -> list[dict[str, Any]]:
    return [item for item in owner[name] if isinstance(item, dict)] if isinstance(owner.get(name), list) else []


class SourceModel:
    """The objects of a model's file, in the asset's frame. Raises InputError if the file can't be read."""

    def __init__(self, path: Path, options: Options) -> None:
        try:
            scene = read_scene(path, up=options.up, blender=options.blender)
        except MeshFileError as error:
            raise InputError(error.code, error.message, str(path)) from error
        place_scene(scene, options.scale or scene.metres_per_unit, mirror_x=options.mirror_x)
        self.path = path
        self._objects = scene.objects
        self.placement = (
            f"{'mirrored in X' if options.mirror_x else 'not mirrored'}, {scene.metres_per_unit:g} m a unit"
        )
        name = printable(unicodedata.normalize("NFC", path.name))
        # What came from `export` keeps the id of the document that it was.
        kept = (item.properties.get(f"{PREFIX}configuration_id") for item in scene.objects)
        self._whole_ids = {derived_id("document", name, ""), *(one.lower() for one in kept if isinstance(one, str))}
        props = {prop for item in scene.objects for prop in (item.name, without_mark(item.name))}
        self._props_by_id = {derived_id("document", name, printable(prop)): prop for prop in props}

    def made(self, asset: Identity) -> bool:
        return asset.configuration_id in self._whole_ids or asset.configuration_id in self._props_by_id

    def is_namesake(self, asset: Identity) -> bool:
        return asset.stem.casefold() == self.path.stem.casefold()

    def props_of(self, asset: Identity) -> frozenset[str] | None:
        """Return the props of an asset that `--split` made, or None for an asset of the whole model."""
        if (prop := self._props_by_id.get(asset.configuration_id)) is None:
            return None
        named = (_prop_of(item) for item in self._objects if item.name in asset.object_names)
        return frozenset([without_mark(prop), *named])

    def surfaces(self, props: frozenset[str] | None) -> Iterator[tuple[str, Surface]]:
        """Yield the name and the placed surface of each object of some props, or with None of the whole model."""
        for item in self._objects:
            if item.surface is not None and not item.is_cutter and (props is None or _prop_of(item) in props):
                yield printable(item.name), item.surface.transformed(item.matrix)


def read_models(
    paths: Iterable[StrPath],
    *,
    mirror_x: bool,
    up: Literal["y", "z"] | None,
    scale: float | None,
    blender: StrPath | None,
) -> list[SourceModel]:
    """Return the model in each file. The options are those of `convert`."""
    options = Options(mirror_x=mirror_x, geometry=CookOptions(), up=up, scale=scale, blender=blender)
    return [SourceModel(Path(path), options) for path in paths]


def _prop_of(item: SceneObject) -> str:
    while item.parent is not None:
        item = item.parent
    return without_mark(item.name)


def pair(models: Sequence[SourceModel], assets: Sequence[Identity]) -> list[SourceModel | None]:
    """Return each asset's model: its source, or else its namesake. A lone model that matches none goes with all."""
    paired = [
        next(
            (model for test in (SourceModel.made, SourceModel.is_namesake) for model in models if test(model, asset)),
            None,
        )
        for asset in assets
    ]
    return [models[0]] * len(assets) if len(models) == 1 and not any(paired) else paired
