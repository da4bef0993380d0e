"""A model's file, placed as `convert` places it, and how to tell which assets were converted from it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from jolt_assets._base.errors import InputError
from jolt_assets._base.formats import DEFAULT_UP
from jolt_assets._convert.documents.origin import document_frame
from jolt_assets._convert.log import Log
from jolt_assets._convert.objects.detail_levels import without_level
from jolt_assets._convert.objects.marks import without_mark
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.roles import assign_roles
from jolt_assets._convert.objects.stand_ins import is_stand_in, is_trigger
from jolt_assets._convert.options import Options
from jolt_assets._convert.tuning.file import Tuning
from jolt_assets._convert.tuning.overlay import apply_tuning
from jolt_assets._fit.visible import VisibleObject, visible_objects
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene import read_scene
from jolt_assets._scene.names import PREFIX, derived_id, name_for_ids
from jolt_assets._scene.one_node_bodies import separate_shapes
from jolt_assets._scene.placement import mirrored, place_scene
from jolt_assets._scene.scene import MeshFileError, Surface

Props = frozenset[str] | None
"""Some props of a model, or None for all of it."""


class Identity(NamedTuple):
    """The facts about an asset that tell which model it came from."""

    stem: str
    configuration_id: str = ""
    object_names: frozenset[str] = frozenset()

    @staticmethod
    def of(path: Path, data: Any) -> Identity:
        if not isinstance(data, dict):
            return Identity(path.stem)
        owners = [*_records(data, "bodies"), *_records(data, "controls")]
        shapes = [shape for owner in (data, *owners) for shape in _records(owner, "shapes")]
        names = frozenset(str(record.get("name")) for record in (*owners, *shapes))
        return Identity(path.stem, str(data.get("configuration_id")).lower(), names)


def _records(owner: dict[str, Any], name: str) -> list[dict[str, Any]]:
    return [item for item in owner[name] if isinstance(item, dict)] if isinstance(owner.get(name), list) else []


class ColliderSource(NamedTuple):
    """The objects that `convert` makes an asset's solid shapes from."""

    bounds: Floats
    origin: Floats
    """The point that `--origin prop` makes the asset's origin."""


class SourceModel:
    """The objects of a model's file, in the asset's frame. Raises InputError if the file can't be read."""

    def __init__(self, path: Path, options: Options, tuning: Tuning) -> None:
        try:
            scene = read_scene(path, up=options.up, blender=options.blender)
        except MeshFileError as error:
            raise InputError(error.code, error.message, str(path)) from error
        apply_tuning(scene, tuning)
        separate_shapes(scene)
        place_scene(scene, options.scale or scene.metres_per_unit, mirror_x=options.mirror_x, up=options.up)
        self.path = path
        self.mirror_x = options.mirror_x
        self.up = options.up or DEFAULT_UP.get(path.suffix.lower())
        self.scale = scene.metres_per_unit
        self.placement = f"{'mirrored in X' if self.mirror_x else 'not mirrored'}, {self.scale:g} m a unit"
        self.options = options
        # Assigning roles puts a glTF collider's geometry in place of the mesh that is drawn.
        self._meshes = {item: item.surface for item in scene.objects if item.surface is not None}
        self._parts = assign_roles(scene, None, options.hints, Log(path.as_posix(), ()))
        name = name_for_ids(path.name)
        # What came from `export` keeps the id of the document that it was.
        kept = (item.properties.get(f"{PREFIX}configuration_id") for item in scene.objects)
        self._whole_ids = {derived_id("document", name, ""), *(one.lower() for one in kept if isinstance(one, str))}
        self._props_by_id = {derived_id("document", name, part.prop): part.prop for part in self._parts}
        self._prop_of_name = {part.label: part.prop for part in self._parts}
        self._colliding_props = {part.prop for part in self._parts if part.mark or part.control}

    def made(self, asset: Identity) -> bool:
        """Return whether an asset has an id that `convert` gives for this model."""
        return asset.configuration_id in self._whole_ids or asset.configuration_id in self._props_by_id

    def is_namesake(self, asset: Identity) -> bool:
        return asset.stem.casefold() == self.path.stem.casefold()

    def is_related(self, asset: Identity) -> bool:
        """Return whether an asset's id, or the name of one of its records, ties it to this model."""
        return self.made(asset) or not asset.object_names.isdisjoint(self._prop_of_name)

    def props_of(self, asset: Identity) -> Props:
        """Return the props of an asset that is for a part of the model, as those of `--split` are, or else None."""
        named = {self._prop_of_name[name] for name in asset.object_names if name in self._prop_of_name}
        if prop := self._props_by_id.get(asset.configuration_id):
            return frozenset([prop, *named])
        if self.made(asset) or self.is_namesake(asset):
            return None
        # The id is no help for a hand-made asset, or once the model's file has been renamed.
        namesakes = {prop for prop in self._prop_of_name.values() if self._thing(prop) == asset.stem.casefold()}
        return frozenset(namesakes | named) if namesakes else None

    def surfaces(self, props: Props) -> Iterator[tuple[str, Surface]]:
        """Yield the name and the placed mesh of each object of some props, visible or not."""
        for part in self._parts_of(props):
            if (mesh := self._meshes.get(part.item)) and not part.item.is_cutter:
                yield part.item.name, mesh.transformed(part.item.matrix)

    def visible(self, props: Props) -> list[VisibleObject]:
        """Return the meshes of some props that the game draws."""
        return [self._visible[part] for part in self._parts_of(props) if part in self._visible]

    def has_stand_ins(self, props: Props) -> bool:
        """Return whether some props have colliders apart from their visible meshes."""
        return any(part.mark and is_stand_in(part) for part in self._parts_of(props))

    def source_of(self, props: Props) -> ColliderSource | None:
        """Return where the colliders and controls of some props are, or None if they have no solid one."""
        used = [part for part in self._parts_of(props) if part.mark or part.control]
        meshes = [(part.item.surface, part.item.matrix) for part in used if not is_trigger(part)]
        points = [mesh.transformed(matrix).used_points() for mesh, matrix in meshes if mesh and len(mesh.vertices)]
        if not points:
            return None
        bounds = np.array([np.concatenate(points).min(axis=0), np.concatenate(points).max(axis=0)])
        placing = (part for part in used if part.mark or part.control is part)
        return ColliderSource(bounds, document_frame(placing, replace(self.options, origin="prop")).position)

    def in_blender(self, place: Floats) -> tuple[float, float, float]:
        """Return a point of the placed model in Blender's coordinates and the file's units."""
        x, y, z = (mirrored(place, self.mirror_x) / self.scale + 0.0).tolist()
        return x, y, z

    @cached_property
    def _visible(self) -> dict[Part, VisibleObject]:
        return visible_objects(self._parts, self._meshes)

    def _parts_of(self, props: Props) -> list[Part]:
        """Return the objects of some props, and those named after them that have no document of their own."""
        if props is None:
            return self._parts
        things = set(map(self._thing, props))
        bare = set(self._prop_of_name.values()) - self._colliding_props
        chosen = props | {prop for prop in bare if self._thing(prop) in things}
        return [part for part in self._parts if self._prop_of_name[part.label] in chosen]

    def _thing(self, prop: str) -> str:
        """Return the name that a visible mesh shares with its colliders and its levels of detail."""
        return without_level(without_mark(prop, self.options.hints)).casefold()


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
