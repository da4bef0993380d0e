"""A GLB's JSON, to look at and to change."""

import json
import struct

import numpy as np
from scipy.spatial.transform import Rotation

PHYSICS = "KHR_physics_rigid_bodies"


class Glb:
    def __init__(self, content):
        (size,) = struct.unpack_from("<I", content, 12)
        self.json = json.loads(content[20 : 20 + size])
        self._rest = content[20 + size :]

    def node(self, name):
        (node,) = (node for node in self.json["nodes"] if node["name"] == name)
        return node

    def physics(self, name):
        return self.node(name)["extensions"][PHYSICS]

    def resource(self, category, index):
        return self.json["extensions"]["KHR_implicit_shapes" if category == "shapes" else PHYSICS][category][index]

    def pose(self, name):
        """A node's position and rotation in the world."""
        node = self.node(name)
        index = self.json["nodes"].index(node)
        parents = [other for other in self.json["nodes"] if index in other.get("children", ())]
        position, turn = self.pose(parents[0]["name"]) if parents else (np.zeros(3), Rotation.identity())
        own = Rotation.from_quat(node.get("rotation", (0, 0, 0, 1)))
        return position + turn.apply(node.get("translation", (0, 0, 0))), turn * own

    def triangles(self, name):
        """The corners (m, 3, 3) of a node's mesh, in the world."""
        (primitive,) = self.json["meshes"][self.node(name)["mesh"]]["primitives"]
        position, turn = self.pose(name)
        vertices = turn.apply(self._array(primitive["attributes"]["POSITION"]).reshape(-1, 3).astype(float)) + position
        return vertices[self._array(primitive["indices"]).reshape(-1, 3)]

    def without(self, name):
        """Drop `extras` or `extensions`, as some programs do."""
        for holder in (self.json, *self.json["nodes"]):
            holder.pop(name, None)
        self.json.pop(f"{name}Used", None)
        return self

    def write(self, path):
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        head = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(self._rest), len(text), b"JSON")
        path.write_bytes(head + text + self._rest)
        return path

    def _array(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        data = self._rest[8 + view["byteOffset"] :][: view["byteLength"]]
        return np.frombuffer(data, {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]])
