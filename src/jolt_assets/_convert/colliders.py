"""From a marked object to shapes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from jolt_assets._base import limits
from jolt_assets._base.errors import InputError
from jolt_assets._base.rule import Problems
from jolt_assets._base.wording import counted, length
from jolt_assets._check.rules.conversion import FLAT_PART, MOVING_MESH, NOT_CONVERTED, POOR_FIT, SEALED_OPENING
from jolt_assets._check.rules.cooking import HULL_THICKENED, SURFACE_LOST
from jolt_assets._check.rules.meshes import INSIDE_OUT_MESH
from jolt_assets._convert.flat_parts import convex_slabs, slab, slab_thickness
from jolt_assets._convert.height_fields import exported_height_field, height_field_tiles
from jolt_assets._convert.islands import has_opening, islands_of
from jolt_assets._convert.known_shapes import tapered_capsule_along_z
from jolt_assets._convert.log import Log, quoted
from jolt_assets._convert.marks import Mark
from jolt_assets._convert.options import Options
from jolt_assets._convert.parts import Part
from jolt_assets._convert.physics_shapes import scaled_primitive
from jolt_assets._convert.placement import rounded
from jolt_assets._cook.decompose import decompose
from jolt_assets._cook.hull import cook_hull
from jolt_assets._cook.mesh import MeshRepairs, repair_mesh
from jolt_assets._cook.notes import hull_problems, mesh_problems
from jolt_assets._geometry import primitive_fit
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.hull import Flaw, exact_hull, find_seed
from jolt_assets._geometry.primitive_fit import PRIMITIVES, Primitive
from jolt_assets._geometry.tessellation import end_radii
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.scene import Surface

_FLAT_ADVICE = " If a modifier gives it its thickness, export the glTF with Apply Modifiers on."
_STATIC_ONLY = ("mesh", "heightfield", "plane")
# Float32 gets coarser away from a shape's origin, so geometry farther than this from it gets a new one.
_FARTHEST_ORIGIN = 100.0
_ROUNDING_THICKNESS = 5e-6
_SPHERE_STEPS = 7  # along the edge of a cube that is blown up to a sphere: 218 points, one on each axis


@dataclass(frozen=True)
class Collider:
    """One shape. Its geometry is still in arrays, and its frame is in the asset's."""

    part: Part
    type: str
    fields: dict[str, Any]
    frame: Frame


@dataclass(frozen=True)
class Task:
    """An object to make colliders of."""

    part: Part
    mark: Mark
    most_parts: int = limits.MAX_SHAPES_PER_BODY
    """How many hulls a decomposition may have."""
    mends_flat: bool = False
    """Whether what is flat is thickened, and what is a line left out. If not, either is an error."""


@dataclass
class Orientation:
    """An object's axes, and how far its shapes turned out to depend on them. Most do not."""

    axes: Floats
    up_matters: bool = False
    heading_matters: bool = False

    def is_as_good_as(self, axes: Floats, tolerance: float) -> bool:
        """Return whether an object with those axes would get the same shapes."""
        rows = [self.heading_matters, self.heading_matters, self.up_matters]
        return bool((np.abs(self.axes - axes)[rows] <= tolerance).all())


def local_colliders(task: Task, orientation: Orientation, options: Options, log: Log) -> list[Collider]:
    """Return an object's shapes in its own frame, or for an implicit mark in the asset's."""
    part, mark, frame = task.part, task.mark, Frame()
    stretch = part.frame.inverse().matrix() @ part.item.matrix
    surface = (part.item.surface or _drawn_points(part, mark)).transformed(stretch)
    if mark.shape == "plane" and mark.implicit and part.moves:
        log.report(NOT_CONVERTED, part.label, "an endless plane is for static bodies only, and its body moves")
        return []
    if mark.shape == "heightfield" and (field := exported_height_field(part, surface)):
        return [Collider(part, "heightfield", field, frame)]
    points = surface.used_points()
    middle = ((points.min(axis=0) + points.max(axis=0)) / 2).round()
    if np.abs(middle).max() > _FARTHEST_ORIGIN and not part.is_exported:
        frame, surface = Frame(middle), Surface(surface.vertices - middle, surface.triangles)
    if mark.shape in _STATIC_ONLY and part.moves and (part.item.surface or mark.shape == "plane"):
        message = f"a {mark.shape} is for static bodies only, and its body moves; using its convex hull"
        log.report(MOVING_MESH, part.label, message)
        mark = replace(mark, shape="convex", on_bounds=False)
    return _Builder(task, surface, frame, orientation, options, log).build(mark)


def colliders_in_place(part: Part, surface: Surface, shape: str, options: Options, log: Log) -> list[Collider]:
    """The shapes of a surface that is in the asset's frame, and stays there. Findings name `part`."""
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

    def _up(self) -> Floats:
        self._orientation.up_matters = True
        up: Floats = self._orientation.axes[2]
        return up

    @cached_property
    def _points(self) -> Floats:
        """The points for a solid. Rounding must not give a tilted plane a thickness, so that is taken out again."""
        points = rounded(self._surface.used_points())
        seed = find_seed(points)
        if seed.flaw or seed.thickness > _ROUNDING_THICKNESS:
            return points
        offsets = points - points.mean(axis=0)
        normal = np.linalg.svd(offsets, full_matrices=False)[2][2]
        flattened: Floats = points - np.outer(offsets @ normal, normal)
        return flattened

    def build(self, mark: Mark) -> list[Collider]:
        part, shape = self._part, mark.shape
        if mark.implicit:
            return self._implicit(shape, *mark.implicit)
        if part.item.surface is None and shape != "plane":
            return self._fitted(Mark(_drawn_shape(part, mark), mark.source))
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
        fields = {name: rounded(value).tolist() for name, value in primitive.dimensions.items()}
        if primitive.type.endswith("capsule"):
            fields["height"] = max(fields["height"], sum(end_radii(fields)))  # also after rounding
        return [Collider(self._part, primitive.type, fields, (outer or self._frame) @ primitive.frame)]

    def _cooked_hull(self) -> Floats | None:
        """The hull's points, reduced and thickened as the options say. None if there is no solid."""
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
            hull = cook_hull(slab(self._surface, self._up()), self._options.geometry.max_vertices)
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
        how, label = self._options.geometry, self._part.label
        try:
            made = decompose(
                rounded(self._surface.vertices),
                self._surface.triangles,
                max_parts=self._task.most_parts,
                max_vertices=how.max_vertices,
                thicken=how.thicken,
            )
        except InputError as error:
            raise InputError(error.code, error.message, quoted(label)) from error
        if made.thickened_shells and how.thicken:
            message = f"thickened {counted(made.thickened_shells, 'flat or thin surface')} to {length(how.thicken)}"
            self._log.report(HULL_THICKENED, label, message)
        hulls = list(made.parts)
        flat = [Surface(shell.vertices.astype(np.float64), shell.triangles) for shell in made.flat]
        thickened = []
        for surface in flat if self._task.mends_flat else ():
            room = self._task.most_parts - len(hulls)
            if room and find_seed(surface.vertices).flaw is Flaw.FLAT:
                slabs = [cook_hull(points, how.max_vertices) for points in convex_slabs(surface, self._up())]
                if 0 < len(solid := [hull.points for hull in slabs if not hull.flaw]) <= room:
                    hulls += solid
                    thickened.append(surface)
        if not hulls and not (flat and self._task.mends_flat):
            return self._hull()  # which says what is wrong
        if thickened:
            thickness = length(max(map(slab_thickness, thickened)))
            message = f"it has {counted(len(thickened), 'flat surface')}, given a thickness of {thickness} at most"
            self._log.report(FLAT_PART, label, message)
        if left_out := len(flat) - len(thickened):
            message = f"left out {counted(left_out, 'flat surface')} that a hull cannot follow"
            self._log.report(NOT_CONVERTED, label, message, "Give flat parts a thickness, or pass --thicken 0.01.")
        return [Collider(self._part, "convex", {"points": rounded(points)}, self._frame) for points in hulls]

    def _mesh(self, *, is_asked_for: bool = True) -> list[Collider]:
        vertices, how = rounded(self._surface.vertices), self._options.geometry
        faces_inward = self._part.is_exported and bool(self._part.properties.take("faces_inward"))
        ignored = how.ignored | {INSIDE_OUT_MESH.code} if faces_inward else how.ignored
        mesh = repair_mesh(vertices, self._surface.triangles, ignored=ignored, up=self._orientation.axes[2])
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

    def _pass_on(self, problems: Problems) -> None:
        for problem in problems:
            self._log.problem(problem, self._part.label)

    def _height_field(self) -> list[Collider]:
        self._orientation.up_matters = self._orientation.heading_matters = True
        tiles = height_field_tiles(self._surface, self._orientation.axes, self._part.label, self._log)
        return [Collider(self._part, "heightfield", fields, self._frame @ frame) for fields, frame in tiles]


def _drawn_shape(part: Part, mark: Mark) -> str:
    return mark.shape if mark.shape in ("box", "sphere") else part.item.drawn_as or "box"


def _drawn_points(part: Part, mark: Mark) -> Surface:
    """Points on the cube or sphere that Blender draws for an empty."""
    is_sphere = _drawn_shape(part, mark) == "sphere"
    steps = np.linspace(-1, 1, _SPHERE_STEPS if is_sphere else 2)
    points = np.stack(np.meshgrid(steps, steps, steps), axis=-1).reshape(-1, 3)
    if is_sphere:
        points = points[np.abs(points).max(axis=1) == 1]
        points /= np.linalg.norm(points, axis=1, keepdims=True)
    return Surface(points * part.item.drawn_half_size, np.empty((0, 3), np.intp))
