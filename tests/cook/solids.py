"""Geometry for the tests of cooking, and ways to measure it."""

import json

import numpy as np

from jolt_assets import jcol
from tests.support.documents import CUBE_TRIANGLES, cube


def ball(count, radius=1.0, seed=1):
    cloud = np.random.default_rng(seed).normal(size=(count, 3))
    return radius * cloud / np.linalg.norm(cloud, axis=1, keepdims=True)


def box(*size, at=(0, 0, 0)):
    return np.array(cube(*size, at=at)), np.array(CUBE_TRIANGLES)


def sheet(cells, size=1.0, at=(0, 0, 0)):
    """A flat grid that faces +Z."""
    side = cells + 1
    vertices = np.array([(x * size, y * size, 0) for y in range(side) for x in range(side)], float) + at
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    return vertices, (corners + np.array([0, 1, side + 1, 0, side + 1, side])).reshape(-1, 3)


def joined(*meshes):
    starts = np.cumsum([0, *(len(vertices) for vertices, _ in meshes)])
    triangles = [np.asarray(faces) + start for (_, faces), start in zip(meshes, starts, strict=False)]
    return np.concatenate([vertices for vertices, _ in meshes]), np.concatenate(triangles)


def unwelded(mesh):
    vertices, triangles = mesh
    return vertices[triangles.ravel()], np.arange(triangles.size).reshape(-1, 3)


def inverted(mesh):
    return mesh[0], mesh[1][:, ::-1]


def volume(mesh):
    """Negative if it faces inward."""
    return np.linalg.det(mesh[0].astype(float)[mesh[1]]).sum() / 6


def normals(mesh):
    a, b, c = mesh[0].astype(float)[mesh[1].T]
    return np.cross(b - a, c - a)


def inline(mesh):
    return {"vertices": mesh[0].tolist(), "triangles": mesh[1].tolist()}


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def buffers_of(path):
    return [jcol.read(path.parent / shape["buffer"]) for shape in json.loads(path.read_bytes())["shapes"]]
