"""Runs every rule on one document."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jolt_assets._base.progress import tracked
from jolt_assets._base.rule import JsonPath, Problem, Problems
from jolt_assets._check.rules import (
    assemblies,
    bodies,
    controls,
    conveyors,
    detents,
    document,
    identity,
    inertia,
    joints,
    primitives,
    references,
    structure,
)
from jolt_assets._check.rules.tree import Node, Tree
from jolt_assets._check.source import Source
from jolt_assets._geometry import screens
from jolt_assets.models import Convex, HeightField, Mesh

if TYPE_CHECKING:
    from jolt_assets._check.geometry import CheckedGeometry

_CHECKS: tuple[Callable[[Tree], Problems], ...] = (
    document.check_version,
    document.check_content,
    identity.check_ids,
    identity.check_keys,
    bodies.check_rotations,
    bodies.check_bodies,
    primitives.check_dimensions,
    primitives.check_cache_keys,
    controls.check_controls,
    assemblies.check_assemblies,
    detents.check_detents,
    joints.check_joints,
    conveyors.check_conveyors,
    references.check_references,
)


@dataclass
class CheckedDocument:
    """What the rules found, and what a run over several files needs to remember."""

    problems: list[Problem] = field(default_factory=list)
    configuration_id: str | None = None
    buffers: list[Path] = field(default_factory=list)
    for_upstream: list[Problem] = field(default_factory=list)
    """The problems that only the upstream profile reports."""


def check_source(source: Source, folder: Path | None) -> CheckedDocument:
    """Check a file's text, and the document in it if there is one. Without a folder, buffers are not looked for."""
    if not source.is_document:
        return CheckedDocument([document.not_a_document(source.data)] if source.locator else list(source.problems))
    checked = check_document(source.data, folder, tree=source.tree)
    checked.problems[:0] = source.problems
    return checked


def check_document(
    data: dict[str, Any], folder: Path | None, *, geometry: bool = True, tree: Tree | None = None
) -> CheckedDocument:
    """Check a parsed document. Without a folder, its buffers are not looked for.

    `tree` is the data's, if its fields are already known to be in order.
    """
    result = CheckedDocument()
    tree = tree or structure.read_tree(data, result.problems)
    result.configuration_id = tree.root.get("configuration_id")
    for check in _CHECKS:
        result.problems.extend(check(tree))
    result.for_upstream.extend(assemblies.check_for_upstream(tree))
    hulls = _check_geometry(tree, folder, result) if geometry else {}
    result.problems.extend(inertia.check_inertia(tree, hulls))
    return result


def _check_geometry(tree: Tree, folder: Path | None, result: CheckedDocument) -> inertia.SoundHulls:
    hulls: dict[JsonPath, inertia.Hull] = {}
    seen_buffers: dict[tuple[str, str], CheckedGeometry] = {}
    for shape in tracked(tree.shapes, "shapes"):
        if shape.model not in (Convex, Mesh, HeightField):
            continue
        if _is_plain(shape):
            if shape.model is Convex:
                hulls[shape.path] = shape.get("points")
            continue
        from jolt_assets._check.geometry import check_shape  # brings in numpy

        checked = check_shape(shape, folder, seen_buffers)
        result.problems += checked.problems
        if checked.hull is not None:
            hulls[shape.path] = checked.hull
    result.buffers = [checked.buffer for checked in seen_buffers.values() if checked.buffer]
    return hulls


def _is_plain(shape: Node) -> bool:
    if "buffer" in shape.raw:
        return False
    if points := shape.get("points"):
        return screens.is_plain_hull(points)
    if (vertices := shape.get("vertices")) and (triangles := shape.get("triangles")):
        return screens.is_plain_mesh(vertices, triangles)
    count = shape.get("sample_count")
    heights = shape.get("heights")
    cell = shape.get("cell_size")
    return bool(count and heights and cell) and screens.is_plain_height_field(count, heights, cell)
