"""Cooking a document that is held in memory, as JSON data: models would refuse what cooking can repair."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jolt_assets._base.findings import Severity
from jolt_assets._base.progress import tracked
from jolt_assets._base.rule import JsonPath, Problem
from jolt_assets._check.document import check_document
from jolt_assets._check.rules import inertia, values
from jolt_assets._check.rules.structure import read_tree
from jolt_assets._check.rules.tree import Tree
from jolt_assets._cook.buffer_names import BufferNames
from jolt_assets._cook.furniture import Rooms
from jolt_assets._cook.options import CookOptions
from jolt_assets._cook.shape import CookedShape, cook_shape
from jolt_assets._format.jsontext.formatting import format_json
from jolt_assets._format.serialization import lowest_version


@dataclass
class CookedDocument:
    """A cooked document and its files. With an error among its problems, it has neither data nor files."""

    problems: list[Problem]
    """What was changed, and what is still wrong. Paths are those of the source."""
    data: dict[str, Any] = field(default_factory=dict)
    files: dict[Path, bytes] = field(default_factory=dict)
    """The content of each file, in the order to write them: the document after its buffers."""


def cook_document(
    data: dict[str, Any], target: Path, options: CookOptions, folder: Path | None = None
) -> CookedDocument:
    """Move all geometry into buffers beside `target`, and check the result. `data` is left as it is.

    `folder` holds the buffers that `data` names. Nothing is written, but geometry that an earlier cook left
    at `target` is used again. An `AssetWriter` writes the files.
    """
    tree = read_tree(data, [])
    names = BufferNames(target)
    rooms = Rooms(tree, folder)
    shapes = {
        shape.path: cooked
        for shape, body in tracked(tree.owned_shapes(), "shapes")
        if (cooked := cook_shape(shape, body, folder, names, rooms, options))
    }
    cooked_data, added = _with_shapes(data, tree, shapes)
    problems = [problem for shape in shapes.values() for problem in shape.problems]
    problems += _check(cooked_data, shapes, added)
    if any(problem.rule.severity is Severity.ERROR for problem in problems):
        return CookedDocument(problems)
    cooked_data["version"] = lowest_version(cooked_data)
    files = {target.parent / name: content for shape in shapes.values() for name, content in shape.buffers.items()}
    return CookedDocument(problems, cooked_data, files | {target: format_json(cooked_data).encode()})


def _with_shapes(
    data: dict[str, Any], tree: Tree, shapes: dict[JsonPath, CookedShape]
) -> tuple[dict[str, Any], dict[JsonPath, JsonPath]]:
    """Return a copy with the cooked shapes, and for each piece that was added, the path of its source."""
    result = dict(data)
    added = {}
    for name in ("bodies", "controls"):
        if isinstance(data.get(name), list):
            result[name] = [dict(record) if isinstance(record, dict) else record for record in data[name]]
    for node in (node for node in tree.shape_owners if node.children("shapes")):
        owner = result[str(node.path[0])][node.path[1]] if node.path else result
        records = owner["shapes"] = list(owner["shapes"])
        for path in (shape.path for shape in node.children("shapes") if shape.path in shapes):
            records[int(path[-1])], *pieces = shapes[path].records
            for piece in pieces:  # at the end, so that no shape changes its index
                added[(*path[:-1], len(records))] = path
                records.append(piece)
    return result, added


def _check(data: dict[str, Any], shapes: dict[JsonPath, CookedShape], added: dict[JsonPath, JsonPath]) -> list[Problem]:
    """Return the problems that every rule finds but those on geometry, which each shape has been through."""
    masses = set(inertia.RULES)
    problems = [problem for problem in check_document(data, None).problems if problem.rule not in masses]
    # The buffers are not on disk yet, so the rules on mass get their points from here.
    hulls = {path: shape.hull_points for path, shape in shapes.items() if shape.hull_points}
    problems += inertia.check_inertia(read_tree(data, []), hulls)
    split_lists = {path[:-1] for path in added}
    return [
        problem._replace(message=f"{problem.message}, once meshes are split")
        if problem.rule is values.LIMIT_EXCEEDED and problem.path in split_lists
        else problem
        for problem in problems
        if problem.path[:2] not in added and problem.path[:4] not in added  # a piece repeats its source's faults
    ]
