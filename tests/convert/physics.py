"""Files with glTF's physics extensions, as another tool might write them. Everything here is in glTF's frame."""

from scipy.spatial.transform import Rotation

from tests.convert.modelling import Gltf, box

PHYSICS = "KHR_physics_rigid_bodies"
ALL = [0, 1, 2]


def turn(axis, degrees):
    return Rotation.from_euler(axis, degrees, degrees=True).as_quat().tolist()


def lock(kind, axes=ALL, low=0, high=0, **more):
    return {
        f"{kind}Axes": axes,
        **({} if low is None else {"min": low}),
        **({} if high is None else {"max": high}),
        **more,
    }


class PhysicsFile(Gltf):
    def __init__(self):
        super().__init__()
        del self.json["scenes"][0]
        self.json |= {"extensionsUsed": [PHYSICS, "KHR_implicit_shapes"], "extensions": {}}
        self.outside = set()
        """Nodes that are in no scene."""

    def resource(self, category, record):
        extension = self.json["extensions"].setdefault("KHR_implicit_shapes" if category == "shapes" else PHYSICS, {})
        extension.setdefault(category, []).append(record)
        return len(extension[category]) - 1

    def mesh(self, solid=None):
        vertices, triangles = solid or box((1, 2, 3))
        position, indices = self.accessor(vertices.astype("<f4")), self.accessor(triangles.ravel().astype("<u4"))
        return self.append("meshes", {"primitives": [{"attributes": {"POSITION": position}, "indices": indices}]})

    def volume(self, kind="box", material=None, rules=None, **parameters):
        """A collider or trigger with an implicit shape."""
        volume = {"geometry": {"shape": self.resource("shapes", {"type": kind, kind: parameters})}}
        if material is not None:
            volume["physicsMaterial"] = self.resource("physicsMaterials", material)
        if rules is not None:
            volume["collisionFilter"] = self.resource("collisionFilters", rules)
        return volume

    def joint(self, connected, *limits, drives=(), **more):
        description = self.resource("physicsJoints", {"limits": list(limits), "drives": list(drives)})
        return {"connectedNode": connected, "joint": description, **more}

    def node(self, name, *children, **fields):
        physics = {key: fields.pop(key) for key in ("motion", "collider", "trigger", "joint") if key in fields}
        extensions = {"extensions": {PHYSICS: physics}} if physics else {}
        return self.append("nodes", {"name": name, "children": list(children), **fields, **extensions})

    def finish(self):
        placed = self.outside | {child for node in self.json["nodes"] for child in node["children"]}
        self.json["scenes"] = [{"nodes": [index for index in range(len(self.json["nodes"])) if index not in placed]}]
        return self
