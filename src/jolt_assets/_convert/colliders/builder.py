"""Builds the shapes of a marked object."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from jolt_assets._base.rule import PROJECT, UPSTREAM, WARNING, Problems, Rules
from jolt_assets._base.wording import length
from jolt_assets._check.rules.meshes import INSIDE_OUT_MESH
from jolt_assets._convert.colliders.collider import Collider, Orientation, Task, primitive_fields
from jolt_assets._convert.colliders.decomposed import decomposed_hulls
from jolt_assets._convert.colliders.empties import drawn_points, drawn_shape
from jolt_assets._convert.colliders.flat_parts import FLAT_PART, slab, slab_thickness
from jolt_assets._convert.colliders.height_fields import POOR_FIT, exported_height_field, height_field_tiles
from jolt_assets._convert.colliders.islands import has_opening, islands_of
from jolt_assets._convert.colliders.known_shapes import tapered_capsule_along_z
from jolt_assets._convert.gltf_physics.shapes import scaled_primitive
from jolt_assets._convert.log import NOT_CONVERTED, Log
from jolt_assets._convert.objects.marks import Mark
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.options import Options
from jolt_assets._convert.placement import rounded
from jolt_assets._cook.hull import cook_hull
from jolt_assets._cook.mesh import MeshRepairs, repair_mesh
from jolt_assets._cook.notes import SURFACE_LOST, hull_problems, mesh_problems
from jolt_assets._geometry import primitive_fit
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.hull import Flaw, exact_hull, find_seed
from jolt_assets._geometry.primitive_fit import PRIMITIVES, Primitive
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.scene import Surface

_FLAT_ADVICE = " If a modifier gives it its thickness, export the glTF with Apply Modifiers on."
_STATIC_ONLY = ("mesh", "heightfield", "plane")
# Float32 gets coarser away from a shape's origin, so geometry farther than this from it gets a new one.
_FARTHEST_ORIGIN = 100.0
_ROUNDING_THICKNESS = 5e-6

RULES = Rules("Converting")
SEALED_OPENING = RULES.define(
    "sealed-opening",
    WARNING,
    PROJECT,
    summary="A `UCX_` object holds separate pieces, and its one hull fills the space between them.",
    explanation="An arch of three blocks in one object becomes a wall. Pieces that all overlap, or that leave no gap "
    "of 5% of the object's diagonal or 25 cm, are not reported.",
    hint="Pass --islands for a hull around each piece, or part them in Blender with Separate > By Loose Parts.",
)
MOVING_MESH = RULES.define(
    "moving-mesh",
    WARNING,
    UPSTREAM,
    summary="A triangle mesh or height field is on a body that moves, so its convex hull is used.",
    explanation="Only a static body can have them. The hull fills every hollow and opening.",
    hint="Set jolt_shape to auto, which keeps hollows open, or to convex.",
)


def local_colliders(task: Task, orientation: Orientation, options: Options, log: Log) -> list[Collider]:
    """Return an object's shapes in its own frame, or for an implicit mark in the asset's."""
    part = task.part
    mark = task.mark
    frame = Frame()
    stretch = part.frame.inverse().matrix() @ part.item.matrix
    surface = (part.item.surface or drawn_points(part, mark)).transformed(stretch)
    if mark.shape == "plane" and mark.implicit and part.moves:
        log.report(NOT_CONVERTED, part.label, "an endless plane is for static bodies only, and its body moves")
        return []
    if mark.shape == "heightfield" and (field := exported_height_field(part, surface)):
        return [Collider(part, "heightfield", field, frame)]
    points = surface.used_points()
    middle = ((points.min(axis=0) + points.max(axis=0)) / 2).round()
    if np.abs(middle).max() > _FARTHEST_ORIGIN and not part.is_exported:
        frame = Frame(middle)
        surface = Surface(surface.vertices - middle, surface.triangles)
    if mark.shape in _STATIC_ONLY and part.moves and (part.item.surface or mark.shape == "plane"):
        message = f"a {mark.shape} is for static bodies only, and its body moves; using its convex hull"
        log.report(MOVING_MESH, part.label, message)
        mark = replace(mark, shape="convex", on_bounds=False)
    return _Builder(task, surface, frame, orientation, options, log).build(mark)


def colliders_in_place(part: Part, surface: Surface, shape: str, options: Options, log: Log) -> list[Collider]:
    """Return the shapes of a surface that is in the asset's frame, and stays there. Findings name `part`."""
    task = Task(part, Mark(shape, ""))
    return _Builder(task, surface, Frame(), Orientation(np.eye(3)), options, log).build(task.mark)


@dataclass
class _Builder:
    _task: Task
    _surface: Surface
    _frame: Frame
    _orientation: Orientation
    _options: Options
    _log: Log

    @property
    def _part(self) -> Part:
        return self._task.part

    @cached_property
    def _points(self) -> Floats:
        """The points to make a solid of, without the thickness that rounding gives a tilted plane."""
        points = rounded(self._surface.used_points())
        seed = find_seed(points)
        if seed.flaw or seed.thickness > _ROUNDING_THICKNESS:
            return points
        offsets = points - points.mean(axis=0)
        normal = np.linalg.svd(offsets, full_matrices=False)[2][2]
        flattened: Floats = points - np.outer(offsets @ normal, normal)
        return flattened

    def build(self, mark: Mark) -> list[Collider]:
        part = self._part
        shape = mark.shape
        if mark.implicit:
            return self._implicit(shape, *mark.implicit)
        if part.item.surface is None and shape != "plane":
            return self._fitted(Mark(drawn_shape(part, mark), mark.source))
        if shape == "plane":
            return [Collider(part, "plane", {}, Frame())]
        if mark.on_bounds and not part.moves and len(self._surface.triangles) and not self._is_solid():
            return self._mesh()  # Blender's usual floor is a plane, left at the default of Convex Hull
        if shape in PRIMITIVES or shape == "convex":
            return self._solids(mark)
        if shape == "tapered_capsule":
            return self._tapered_capsule()
        if not len(self._surface.triangles):
            hint = "Give it faces, or convert it as convex."
            self._log.report(NOT_CONVERTED, part.label, f"it has vertices but no faces, so it gives no {shape}", hint)
            return []
        if shape == "mesh":
            return self._mesh(is_asked_for=not mark.is_default)
        return self._decomposed() if shape == "decompose" else self._height_field()

    def _solids(self, mark: Mark) -> list[Collider]:
        """Return one hull or primitive, or with --islands one for each separate piece of the mesh."""
        builders = [self]
        if self._options.islands and not self._part.is_explicit and (mark.shape == "convex" or not mark.on_bounds):
            builders = [replace(self, _surface=island) for island in islands_of(self._surface)]
        elif mark.may_hold_several and has_opening(islands := islands_of(self._surface)):
            message = f"it has {len(islands)} separate pieces, and one hull around them all fills the space between"
            self._log.report(SEALED_OPENING, self._part.label, message)
        made = (builder._hull() if mark.shape == "convex" else builder._fitted(mark) for builder in builders)
        return [collider for colliders in made for collider in colliders]

    def _is_solid(self) -> bool:
        return find_seed(self._points).flaw is None

    def _fitted(self, mark: Mark) -> list[Collider]:
        points = self._points if self._is_solid() else self._cooked_hull()
        if points is None:
            return []
        if mark.on_bounds:
            return self._primitive(primitive_fit.on_bounds(mark.shape, points))
        best = primitive_fit.fit(mark.shape, exact_hull(points))
        if best.flaw and not mark.is_default:
            return self._hull_for(mark.shape, best.flaw)
        if self._part.item.surface is None and mark.shape == "sphere":  # a fit to rounded points is not exact
            return self._primitive(primitive_fit.on_bounds(mark.shape, points))
        return self._primitive(best.primitive)

    def _implicit(self, shape: str, primitive: Primitive, matrix: Floats) -> list[Collider]:
        if scaled := scaled_primitive(shape, primitive, matrix):
            return self._primitive(scaled, Frame())
        hulls = self._hull_for(shape, "its node is scaled unevenly, or sheared")
        return [replace(hull, frame=self._part.frame @ hull.frame) for hull in hulls]

    def _tapered_capsule(self) -> list[Collider]:
        found = tapered_capsule_along_z(self._surface.used_points()) if self._is_solid() else None
        return self._primitive(found) if found else self._hull_for("tapered_capsule", "it is not round about its Z")

    def _hull_for(self, shape: str, flaw: str) -> list[Collider]:
        message = f"it is no {shape.replace('_', ' ')}: {flaw}; using its convex hull"
        self._log.report(POOR_FIT, self._part.label, message)
        return self._hull()

    def _primitive(self, primitive: Primitive, outer: Frame | None = None) -> list[Collider]:
        fields = primitive_fields(primitive)
        return [Collider(self._part, primitive.type, fields, (outer or self._frame) @ primitive.frame)]

    def _cooked_hull(self) -> Floats | None:
        """Return the hull's points, reduced and thickened as the options say, or None if there is no solid."""
        how = self._options.geometry
        hull = cook_hull(self._points, how.max_vertices, how.thicken, pad=how.pad)
        if hull.flaw and self._task.mends_flat:
            return self._thickened(hull.flaw)
        advice = _FLAT_ADVICE if hull.flaw is Flaw.FLAT else ""
        self._pass_on(problem._replace(hint=problem.hint + advice) for problem in hull_problems(hull, how))
        return None if hull.flaw else rounded(hull.points)

    def _thickened(self, flaw: Flaw) -> Floats | None:
        """Return the hull of a flat part's slab, or None for a line or a point, which is left out."""
        if flaw is Flaw.FLAT:
            hull = cook_hull(slab(self._surface, self._orientation.up()), self._options.geometry.max_vertices)
            if not hull.flaw:
                message = f"it is flat, so its collider was made {length(slab_thickness(self._surface))} thick"
                self._log.report(FLAT_PART, self._part.label, message)
                return rounded(hull.points)
        message = "left out a part that is only a line or a point, which can have no hull"
        self._log.report(NOT_CONVERTED, self._part.label, message, "Give it some width, or delete it.")
        return None

    def _hull(self) -> list[Collider]:
        points = self._cooked_hull()
        return [] if points is None else [Collider(self._part, "convex", {"points": points}, self._frame)]

    def _decomposed(self) -> list[Collider]:
        hulls = decomposed_hulls(self._task, self._surface, self._orientation, self._options.geometry, self._log)
        if hulls is None:
            return self._hull()  # which says what is wrong
        return [Collider(self._part, "convex", {"points": points}, self._frame) for points in hulls]

    def _mesh(self, *, is_asked_for: bool = True) -> list[Collider]:
        vertices = rounded(self._surface.vertices)
        how = self._options.geometry
        faces_inward = self._part.is_exported and bool(self._part.properties.take("faces_inward"))
        ignored = how.ignored | {INSIDE_OUT_MESH.code} if faces_inward else how.ignored
        up = self._orientation.axes[2]
        mesh = repair_mesh(vertices, self._surface.triangles, ignored=ignored, up=up, is_room=self._is_room)
        self._orientation.up_matters |= mesh.depends_on_up
        if not mesh.pieces and not is_asked_for:  # a speck of detail must not stop a level
            message = "all its triangles are too small for Jolt"
            self._log.report(NOT_CONVERTED, self._part.label, message, SURFACE_LOST.hint)
            return []
        # Exporters split vertices, so welding is news only to someone who asked for cooking.
        if not self._options.cook and replace(mesh.repairs, welded_vertices=0) == MeshRepairs():
            mesh = replace(mesh, repairs=MeshRepairs())
        self._pass_on(mesh_problems(mesh))
        return [
            Collider(
                self._part, "mesh", {"vertices": rounded(piece.vertices), "triangles": piece.triangles}, self._frame
            )
            for piece in mesh.pieces
        ]

    def _is_room(self, corners: Floats) -> bool:
        return self._task.is_room is not None and self._task.is_room(self._frame.place(corners))

    def _pass_on(self, problems: Problems) -> None:
        for problem in problems:
            self._log.problem(problem, self._part.label)

    def _height_field(self) -> list[Collider]:
        self._orientation.up_matters = self._orientation.heading_matters = True
        tiles = height_field_tiles(self._surface, self._orientation.axes, self._part.label, self._log)
        return [Collider(self._part, "heightfield", fields, self._frame @ frame) for fields, frame in tiles]
