"""Where a document's shapes are in the world, worked out with none of the converter's code."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from jolt_assets import jcol
from tests.convert import modelling


@dataclass
class Measures:
    bounds: np.ndarray
    area: float
    volume: float
    """Negative for a closed mesh that is inside out."""
    centroid: np.ndarray


def measure(vertices, triangles):
    corners = np.asarray(vertices, float)[np.asarray(triangles)]
    points = corners.reshape(-1, 3)
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2
    volume = np.linalg.det(corners - points.mean(axis=0)).sum() / 6
    bounds = np.array([points.min(axis=0), points.max(axis=0)])
    return Measures(bounds, areas.sum(), volume, areas @ corners.mean(axis=1) / areas.sum())


def axes(record):
    """A record's local axes, as columns."""
    return Rotation.from_quat(record.rotation).as_matrix()


def placed(record, points):
    return np.asarray(points, float) @ axes(record).T + record.position


def all_shapes(document):
    """Each shape, with its body, or None on the root."""
    return [(shape, None) for shape in document.shapes] + [(s, body) for body in document.bodies for s in body.shapes]


def world_mesh(document, name=None):
    """The triangles of an object's shapes, or of all, in the asset's frame."""
    meshes = []
    for shape, body in all_shapes(document):
        if name is None or shape.name == name:
            vertices, triangles = _local_mesh(shape, document.folder)
            vertices = placed(shape, vertices)
            meshes.append((placed(body, vertices) if body else vertices, np.asarray(triangles, int)))
    return modelling.joined(*meshes)


def _local_mesh(shape, folder):
    geometry = jcol.read(folder / shape.buffer) if getattr(shape, "buffer", None) else shape
    match shape.type:
        case "box":
            return modelling.box(shape.size)
        case "sphere":
            return modelling.capsule(shape.radius, 2 * shape.radius)
        case "capsule":
            return modelling.capsule(shape.radius, shape.height)
        case "cylinder":
            return modelling.cylinder(shape.radius, shape.height, 12)
        case "tapered_cylinder":
            return modelling.lathe([(shape.bottom_radius, -shape.height / 2), (shape.top_radius, shape.height / 2)], 12)
        case "convex":
            return modelling.solid(geometry.points)
        case "mesh":
            return geometry.vertices, geometry.triangles
    heights = np.array(shape.heights, float).reshape(shape.sample_count, -1)
    vertices, triangles = modelling.grid(heights, shape.cell_size)
    return vertices - [*(np.array(shape.cell_size) * (shape.sample_count - 1) / 2), 0], triangles
