"""A summary of a document or buffer, with the share of each limit that it uses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jolt_assets._base import limits
from jolt_assets._base.buffer_paths import resolve_buffer
from jolt_assets._base.config import Config
from jolt_assets._base.errors import InputError, JoltAssetsError
from jolt_assets._base.files import StrPath
from jolt_assets._base.findings import FileReport
from jolt_assets._base.jcol_container import LAYOUT
from jolt_assets._base.wording import counted, length, show
from jolt_assets._check.discovery import Candidate
from jolt_assets._check.rules.structure import read_tree
from jolt_assets._check.rules.tree import BodyView, Node, Tree
from jolt_assets._check.run import Run
from jolt_assets._check.source import Source
from jolt_assets._format.jsontext.positions import pointer
from jolt_assets.models._world import DEFAULT_LAYER

if TYPE_CHECKING:
    from jolt_assets.jcol import Geometry

_COUNT_LIMITS = {
    "points": limits.MAX_CONVEX_POINTS,
    "vertices": limits.MAX_MESH_VERTICES,
    "triangles": limits.MAX_MESH_TRIANGLES,
}


@dataclass(frozen=True)
class LimitUse:
    """How near a file comes to one limit, at the place where it comes nearest."""

    name: str
    used: int
    limit: int
    pointer: str = ""


@dataclass(frozen=True, kw_only=True)
class Summary:
    """What `inspect` found. `facts` and `records` are words for people, and may be put better in any release."""

    report: FileReport
    facts: dict[str, str] = field(default_factory=dict)
    records: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """The key and a description of each record, by category."""
    limits: list[LimitUse] = field(default_factory=list)


def inspect(path: StrPath, config: Config | None = None) -> Summary:
    """Summarise as much of one file as can be read. Raises InputError if there is no such file."""
    path = Path(path)
    run = Run(config or Config())
    if not path.is_file():
        raise InputError("path-not-found", "it is a folder" if path.is_dir() else "no such file", str(path))
    source = run.open(Candidate(path, is_named=True))
    assert source is not None
    if not isinstance(source, Source):
        return _buffer_summary(path, source)
    report = run.check_source(source, path, path.parent)
    if not (isinstance(source.data, dict) and source.is_ours):
        return Summary(report=report)
    tree = read_tree(source.data, [])
    given = {name: source.data[name] for name in ("name", "version", "configuration_id") if name in source.data}
    facts = {name: value if isinstance(value, str) else show(value) for name, value in given.items()}
    size = LimitUse("document bytes", path.stat().st_size, limits.MAX_DOCUMENT_BYTES)
    uses = [size, *_document_uses(tree, path.parent)]
    nearest = {use.name: use for use in sorted(uses, key=lambda use: use.used)}
    in_order = [nearest[name] for name in dict.fromkeys(use.name for use in uses)]
    return Summary(report=report, facts=facts, records=_records(tree), limits=in_order)


def _buffer_summary(path: Path, report: FileReport) -> Summary:
    from jolt_assets import jcol
    from jolt_assets._format.shape_geometry import shape_type

    try:
        geometry = jcol.read(path)
    except JoltAssetsError:
        return Summary(report=report)
    facts = {"layout": str(LAYOUT), "kind": shape_type(geometry)}
    if isinstance(geometry, jcol.HeightFieldGeometry):
        facts["cell size"] = " × ".join(map(length, geometry.cell_size))
        facts["holes"] = f"{int(geometry.holes.sum()):,}"
        axes = {"z": geometry.heights[~geometry.holes]}
    else:
        points = geometry.points if isinstance(geometry, jcol.ConvexGeometry) else geometry.vertices
        axes = dict(zip("xyz", points.T, strict=True))
    facts |= {name: f"{axis.min():.6g} to {axis.max():.6g} m" for name, axis in axes.items() if len(axis)}
    return Summary(report=report, facts=facts, limits=_buffer_uses(path, geometry, ""))


def _buffer_uses(path: Path, geometry: Geometry, place: str) -> list[LimitUse]:
    arrays = vars(geometry)
    uses = [LimitUse(name, len(arrays[name]), most, place) for name, most in _COUNT_LIMITS.items() if name in arrays]
    if "heights" in arrays:
        uses.append(LimitUse("samples on a side", len(arrays["heights"]), limits.MAX_SAMPLE_COUNT, place))
    if "points" in arrays:
        uses += _hull_use(arrays["points"], place)
    return [*uses, LimitUse("buffer bytes", path.stat().st_size, limits.MAX_BUFFER_BYTES, place)]


def _hull_use(points: Any, place: str) -> list[LimitUse]:
    import numpy as np

    from jolt_assets._geometry.hull import exact_hull, find_seed

    if not np.isfinite(points).all() or find_seed(points).flaw:
        return []
    vertices = exact_hull(np.asarray(points, np.float32)).vertices
    return [LimitUse("hull vertices", len(vertices), limits.MAX_HULL_VERTICES, place)]


def _document_uses(tree: Tree, folder: Path) -> list[LimitUse]:
    settings = tree.root.children("settings")
    most_bodies = (settings and settings[0].get("max_bodies")) or limits.DEFAULT_MAX_BODIES
    layers = {DEFAULT_LAYER, *(layer.text("key") for layer in tree.root.children("layers"))}
    uses = [
        LimitUse("bodies and controls", len(tree.bodies) + len(tree.controls), most_bodies),
        LimitUse("layers", len(layers), limits.MAX_LAYERS),
    ]
    for owner in tree.shape_owners:
        if (shapes := owner.children("shapes")) or not owner.is_control:
            name = f"shapes on a {'control' if owner.is_control else 'body'}"
            uses.append(LimitUse(name, len(shapes), limits.MAX_SHAPES_PER_BODY, pointer(owner.at("shapes"))))
    for shape in tree.shapes:
        uses += _shape_uses(shape, folder)
    for control in tree.controls:
        if detents := control.children("detents"):
            uses.append(LimitUse("detents", len(detents), limits.MAX_DETENTS, pointer(control.path)))
        for periodic in control.children("periodic_detents"):
            if count := periodic.get("count"):
                uses.append(LimitUse("periodic detents", count, limits.MAX_PERIODIC_DETENTS, pointer(control.path)))
    return uses


def _shape_uses(shape: Node, folder: Path) -> list[LimitUse]:
    place = pointer(shape.path)
    raw = shape.raw
    uses = [
        LimitUse(name, len(raw[name]), most, place)
        for name, most in _COUNT_LIMITS.items()
        if isinstance(raw.get(name), list)
    ]
    if count := shape.get("sample_count"):
        uses.append(LimitUse("samples on a side", count, limits.MAX_SAMPLE_COUNT, place))
    if points := shape.get("points"):
        uses += _hull_use(points, place)
    if reference := shape.get("buffer"):
        from jolt_assets import jcol

        try:
            path = resolve_buffer(folder, reference)
            uses += _buffer_uses(path, jcol.read(path), place)
        except JoltAssetsError:
            pass  # it is among the findings
    return uses


def _records(tree: Tree) -> dict[str, list[tuple[str, str]]]:
    records = {"bodies": [(body.key or pointer(body.owner.path), _describe_body(body)) for body in tree.bodies]}
    for category, describe in _DESCRIPTIONS.items():
        nodes = tree.root.children(category)
        records[category] = [(node.text("key") or pointer(node.path), describe(node)) for node in nodes]
    return {category: entries for category, entries in records.items() if entries}


def _describe_body(body: BodyView) -> str:
    mass = body.options.get("mass")
    parts = [
        body.options.get("motion"),
        mass and f"{show(mass)} kg",
        *(flag for flag in ("sensor", "ccd") if body.options.get(flag)),
        *_counted_shapes(body.owner),
    ]
    return ", ".join(filter(None, parts))


def _counted_shapes(owner: Node) -> list[str]:
    kinds = Counter(str(shape.get("type")) for shape in owner.children("shapes"))
    return [f"{count} × {kind}" for kind, count in kinds.items()]


def _describe_control(control: Node) -> str:
    detents = control.children("detents")
    parts: list[Any] = [
        control.get("type"),
        (parent := control.get("parent_control") or control.get("parent_body")) and f"on {parent}",
        control.get("mass") and f"{show(control.get('mass'))} kg",
        control.get("auto_return") and "auto-return",
        detents and counted(len(detents), "detent"),
        control.children("periodic_detents") and "periodic detents",
        *_counted_shapes(control),
    ]
    return ", ".join(filter(None, parts))


_DESCRIPTIONS: dict[str, Callable[[Node], str]] = {
    "controls": _describe_control,
    "joints": lambda one: f"{one.get('type')}, {one.get('body_a') or 'world'} to {one.get('body_b') or 'world'}",
    "conveyors": lambda one: f"on {one.get('body')}, {show(one.get('speed'))} m/s",
    "layers": lambda one: f"ignores {', '.join(one.get('ignores') or ['nothing'])}",
}
