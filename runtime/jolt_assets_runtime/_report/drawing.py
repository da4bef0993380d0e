"""A document in 3D. It works from the validator's tree, so an error costs only the record that has it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Final

import numpy as np

from jolt_assets import JoltAssetsError, jcol, models
from jolt_assets._base.wording import counted, listed, shorten
from jolt_assets._check.records import parents_first
from jolt_assets._check.toolkit import BodyView, Node, pointer, read_tree
from jolt_assets._format.shape_geometry import shape_type
from jolt_assets._geometry.toolkit import Frame
from jolt_assets._parts.controls import Disc
from jolt_assets.models._shared import ORIGIN, AnyControl
from jolt_assets_runtime._report import guides
from jolt_assets_runtime._report.guides import Site
from jolt_assets_runtime._report.pieces import Piece, bounds, dots, ground, solid
from jolt_assets_runtime._report.shapes import Figure, figure_of, pose_of, record_of, stored_figure
from jolt_assets_runtime._verify.engine import Layout, Shape, layout_of, whole_surface
from jolt_assets_runtime._verify.rigs import as_point

ROOT: Final = "/body"
_LONGEST_NAME: Final = 80
_DIMENSIONS: Final = ("size", "travel", "radius", "height", "handle_radius", "handle_height", "min_angle", "max_angle")


@dataclass
class Drawing:
    """An asset as 3D pieces in its own frame, each known by the JSON Pointer of its record."""

    pieces: list[Piece] = field(default_factory=list)
    rests: dict[str, Frame] = field(default_factory=dict)
    """The pose in which each body and moving part is drawn."""
    layouts: dict[str, Layout] = field(default_factory=dict)
    """How each control moves."""
    masses: dict[str, float] = field(default_factory=dict)
    """The mass of each dynamic body."""
    stored: dict[str, tuple[jcol.Geometry, Frame]] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    """What to call each record that is drawn."""
    notes: list[str] = field(default_factory=list)
    contents: str = ""
    """A count of the asset's records, in words."""


def draw_buffer(path: Path) -> Drawing:
    try:
        geometry = jcol.read(path)
    except JoltAssetsError:
        return Drawing()
    figure = stored_figure(geometry)
    kind = shape_type(geometry)
    pieces = [figure.piece.named("static", "", kind, ROOT)] if figure.piece else []
    notes = [f"The {kind} {figure.note}."] if figure.note else []
    return Drawing(
        pieces, stored={"": (geometry, Frame())}, labels={"": f"the {kind}"}, notes=notes, contents=f"A {kind} buffer"
    )


def draw_document(data: dict[str, Any], folder: Path) -> Drawing:
    return _Draughtsman(data, folder).drawing


def label_of(node: Node, noun: str) -> str:
    kind = shorten(node.text("type") or noun, _LONGEST_NAME).replace("_", " ")
    name = node.text("name") or node.text("key")
    return f"{kind} “{shorten(name, _LONGEST_NAME)}”" if name else f"{kind} {pointer(node.path)}"


class _Draughtsman:
    def __init__(self, data: dict[str, Any], folder: Path) -> None:
        self.drawing = Drawing()
        self._folder = folder
        self._planes: list[tuple[Frame, tuple[str, str, str, str]]] = []
        self._missing: list[str] = []
        tree = read_tree(data, [])
        joints, belts = tree.root.children("joints"), tree.root.children("conveyors")
        self._sites = {body.key: self._body(body) for body in reversed(tree.bodies)}
        self._sites[None] = Site()
        self._controls(tree.controls)
        for joint in joints:
            self._joint(joint)
        for belt in belts:
            self._belt(belt)
        box = bounds(self.drawing.pieces)
        for pose, names in self._planes:
            self._add([ground(pose, box)], *names)
        if self._missing:
            self.drawing.notes.insert(0, f"Too broken to draw: {listed(self._missing, 'and', 5)}.")
        counts = [
            (len(tree.bodies), "body", "bodies"),
            (len(tree.shapes), "shape", ""),
            (len(tree.controls), "control", ""),
            (len(joints), "joint", ""),
            (len(belts), "conveyor", ""),
        ]
        self.drawing.contents = ", ".join(counted(*count) for count in counts if count[0])

    def _add(self, pieces: Iterable[Piece], *names: Any) -> None:
        for piece in (piece.named(*names) for piece in pieces if piece.is_drawable):
            self.drawing.pieces.append(piece)
            self.drawing.labels.setdefault(piece.pointer, f"the {piece.label}")

    def _mark_missing(self, node: Node, label: str, position: Any, body: str) -> None:
        self._missing.append(label)
        self._add([dots(position)], "missing", pointer(node.path), f"{label}, too broken to draw", body)

    def _body(self, body: BodyView) -> Site:
        options = body.options
        own = pointer(body.options.path)
        pose = pose_of(body.options)
        self.drawing.rests[own] = pose
        motion = options.get("motion") or "static"
        role = "sensor" if options.get("sensor") else motion
        whose = f"the {motion} {'root body' if own == ROOT else label_of(options, 'body')}"
        self.drawing.labels[own] = whose
        pieces, solids = [], []
        for node in body.shapes:
            figure = figure_of(node, self._folder)
            inner = pose_of(node)
            if self._shape(node, figure, pose @ inner, role, whose, own) and figure.piece:
                pieces.append(figure.piece.placed(inner))
                with suppress(JoltAssetsError):
                    solids += [figure.shape.placed(inner.position, inner.quaternion())] if figure.shape else []
        if motion == "dynamic" and len(solids) == len(body.shapes):
            with suppress(JoltAssetsError):
                whole = Shape.compound(solids)
                center = np.add(whole.center_of_mass, options.get("center_of_mass_offset") or ORIGIN)
                mass = self.drawing.masses[own] = options.get("mass") or whole.mass
                label = f"centre of mass of {whose}, {mass:,.4g} kg"
                self._add([dots(pose.place(center))], "center", own, label, own)
        return Site(own, pose, bounds(pieces) if pieces else None)

    def _shape(self, node: Node, figure: Figure, pose: Frame, role: str, whose: str, body: str) -> bool:
        """Draw a shape, and return whether that was possible."""
        own = pointer(node.path)
        label = label_of(node, "shape")
        names = role, own, f"{label}, on {whose}", body
        if figure.geometry is not None:
            self.drawing.stored[own] = figure.geometry, pose
        if node.model is models.Plane:
            self._planes.append((pose, names))
        elif figure.piece and (piece := figure.piece.placed(pose)).is_drawable:
            self._add([piece], *names)
            if figure.note:
                self.drawing.notes.append(f"The {label} {figure.note}.")
        else:
            self._mark_missing(node, label, pose.position, body)
            return False
        return True

    def _controls(self, nodes: list[Node]) -> None:
        """Draw each control where the one that it rides on has carried it."""
        by_key = {node.text("key") or pointer(node.path): node for node in reversed(nodes)}
        order, _ = parents_first({key: by_key[key].get("parent_control") for key in reversed(by_key)})
        twins = [node for node in nodes if by_key[node.text("key") or pointer(node.path)] is not node]
        for node in (*(by_key[key] for key in order), *twins):
            parent = by_key.get(node.get("parent_control"))
            if parent and (rest := self.drawing.rests.get(pointer(parent.path))):
                self._control(node, rest @ pose_of(parent).inverse() @ pose_of(node), pointer(parent.path))
            else:
                self._control(node, pose_of(node), self._sites.get(node.get("parent_body"), Site()).pointer or ROOT)

    def _control(self, node: Node, mount: Frame, carrier: str) -> None:
        own = pointer(node.path)
        label = label_of(node, "control")
        figures = [(shape, figure_of(shape, self._folder), pose_of(shape)) for shape in node.children("shapes")]
        layout = None
        if node.model is not AnyControl and (record := record_of(node, _DIMENSIONS)):
            with suppress(JoltAssetsError):
                layout = layout_of(record)
                if solids := [one.shape.placed(at.position, at.quaternion()) for _, one, at in figures if one.shape]:
                    layout = replace(layout, shape=Shape.compound(solids))
        if layout is None:
            self._mark_missing(node, label, mount.position, own)
            return
        part = solid(*whole_surface(layout.shape))
        rest = self.drawing.rests[own] = mount @ guides.pose_at(layout, as_point(layout.part.initial_value))
        if not part.placed(rest).is_drawable:
            self._mark_missing(node, label, mount.position, own)
            return
        self.drawing.layouts[own] = layout
        self.drawing.labels[own] = f"the {label}"
        if not figures:
            self._add([part.placed(rest)], "control", own, label, own)
        for shape, figure, inner in figures:
            self._shape(shape, figure, rest @ inner, "control", f"the {label}", own)
        lines = guides.travel_guide(layout, part, guides.notches_of(node, layout))
        for role, piece in zip(("travel", "ends"), lines, strict=False):
            self._add([piece.placed(mount)], role, own, f"travel of {label}", own, [carrier])
        if isinstance(layout.part, Disc) and not figures:
            self._add([guides.spokes(part).placed(rest)], "travel", own, label, own)

    def _joint(self, node: Node) -> None:
        label = label_of(node, "ball").replace(" ", " joint ", 1)
        a, b = (self._sites.get(node.text(f"body_{end}")) for end in "ab")
        if a is None or b is None:
            end, known = ("a", a) if a else ("b", b or Site())
            self._mark_missing(node, label, known.pose.place(node.get(f"anchor_{end}") or ORIGIN), known.pointer)
            return
        for piece, carriers in guides.joint_guide(node, a, b):
            self._add([piece], "joint", pointer(node.path), label, a.pointer or b.pointer, carriers)

    def _belt(self, node: Node) -> None:
        host = self._sites.get(node.text("body"))
        label = label_of(node, "conveyor")
        if host and (piece := guides.belt_guide(node, host)):
            self._add([piece], "belt", pointer(node.path), f"{label}, {node.get('speed') or 0:g} m/s", host.pointer)
        else:
            self._missing.append(label)
