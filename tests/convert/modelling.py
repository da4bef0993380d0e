"""Small models for tests, described in Blender's frame and written as Blender's glTF exporter would."""

import base64
import itertools
import json
import struct
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

EXPORTS = Path(__file__).parents[1] / "data" / "blender"
FAULTS = EXPORTS.parent / "faults"
TO_Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


def solid(points):
    """The vertices and outward triangles of a convex solid."""
    points = np.asarray(points, float)
    hull = ConvexHull(points)
    a, b, c = points[hull.simplices.T]
    inward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(axis=1) < 0
    return points, np.where(inward[:, None], hull.simplices[:, ::-1], hull.simplices)


def box(size=(1, 0.6, 0.4), centre=(0, 0, 0)):
    return solid(np.array(list(itertools.product((-0.5, 0.5), repeat=3))) * size + centre)


def lathe(profile, segments=16):
    """(radius, z) pairs, spun about Z."""
    angles = np.arange(segments) * 2 * np.pi / segments
    rings = [(r * np.cos(t), r * np.sin(t), z) for r, z in profile for t in (angles if r > 1e-9 else [0])]
    return solid(rings)


def cylinder(radius, height, segments=16):
    return lathe([(radius, -height / 2), (radius, height / 2)], segments)


def capsule(radius, height, segments=12):
    """With a height of two radii it is a sphere."""
    arc = [(radius * np.sin(t), radius * np.cos(t) + height / 2 - radius) for t in np.linspace(0, np.pi / 2, 5)]
    return lathe(arc + [(r, -z) for r, z in arc], segments)


def grid(heights, cell=(1.0, 1.0), other_diagonal=False):
    """A terrain from heights [y, x], without the cells that touch a NaN."""
    heights = np.asarray(heights, float)
    rows, columns = np.indices(heights.shape)
    vertices = np.column_stack([columns.ravel() * cell[0], rows.ravel() * cell[1], heights.ravel()])
    a = np.arange(heights.size).reshape(heights.shape)[:-1, :-1].ravel()
    quads = np.column_stack([a, a + 1, a + 1 + heights.shape[1], a + heights.shape[1]])
    quads = np.roll(quads[~np.isnan(vertices[quads, 2]).any(axis=1)], int(other_diagonal), axis=1)
    return np.nan_to_num(vertices), quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def joined(*meshes):
    offsets = np.cumsum([0] + [len(vertices) for vertices, _ in meshes])
    triangles = [faces + offset for (_, faces), offset in zip(meshes, offsets, strict=False)]
    return np.concatenate([vertices for vertices, _ in meshes]), np.concatenate(triangles)


def transform(at=(0, 0, 0), turn=(0, 0, 0), scale=(1, 1, 1)):
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_euler("xyz", turn, degrees=True).as_matrix() * scale
    matrix[:3, 3] = at
    return matrix


def applied(mesh, **placement):
    """Ctrl+A: the transform goes into the vertices."""
    matrix = transform(**placement)
    return mesh[0] @ matrix[:3, :3].T + matrix[:3, 3], mesh[1]


@dataclass
class Thing:
    name: str
    mesh: tuple | None
    matrix: np.ndarray
    extras: dict
    children: list = field(default_factory=list)


def thing(name, mesh=None, /, *children, at=(0, 0, 0), turn=(0, 0, 0), scale=(1, 1, 1), **properties):
    """An object, or with no mesh an empty. Other keywords become its `jolt_` properties."""
    extras = {f"jolt_{key}": value for key, value in properties.items()}
    return Thing(name, mesh, transform(at, turn, scale), extras, list(children))


class Gltf:
    """A glTF under construction. Tests may change `json` in any way before they write it."""

    def __init__(self, *things):
        self.binary = b""
        self.json = {"asset": {"version": "2.0"}, "nodes": [], "meshes": [], "accessors": [], "bufferViews": []}
        self.json["scenes"] = [{"nodes": [self.add(item) for item in things]}]

    def add(self, item):
        matrix = TO_Y_UP @ item.matrix @ TO_Y_UP.T
        node = {"name": item.name, "matrix": matrix.T.ravel().tolist(), "extras": item.extras}
        if item.mesh is not None:
            vertices, triangles = item.mesh
            position = self.accessor((vertices @ TO_Y_UP[:3, :3].T).astype("<f4"))
            indices = self.accessor(np.ravel(triangles).astype("<u4"))
            node["mesh"] = self.append(
                "meshes", {"primitives": [{"attributes": {"POSITION": position}, "indices": indices}]}
            )
        node["children"] = [self.add(child) for child in item.children]
        return self.append("nodes", node)

    def append(self, category, record):
        self.json[category].append(record)
        return len(self.json[category]) - 1

    def view(self, data, **fields):
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **fields}
        self.binary += data + bytes(-len(data) % 4)
        return self.append("bufferViews", view)

    def accessor(self, array, **fields):
        code = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}[array.dtype.str[1:]]
        kind = "SCALAR" if array.ndim == 1 else f"VEC{array.shape[1]}"
        record = {"componentType": code, "type": kind, "count": len(array), **fields}
        return self.append("accessors", {"bufferView": self.view(array.tobytes()), **record})

    def write(self, path, uri=None):
        """A .glb; or a .gltf, whose buffer is embedded unless it has a `uri`."""
        buffer = {"byteLength": len(self.binary)}
        if path.suffix == ".gltf":
            buffer["uri"] = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        text = json.dumps({"buffers": [buffer], **self.json}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN\0")
        glb = struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.binary)) + chunks + self.binary
        path.write_bytes(glb if path.suffix == ".glb" else text)
        return path
