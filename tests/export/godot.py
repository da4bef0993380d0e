"""What Godot's importer makes of a GLB's physics: our statement of its source from 4.3 on, since we can't run it."""

import re
from dataclasses import dataclass, field

BODY = "OMI_physics_body"
_CLASSES = {"static": "StaticBody3D", "kinematic": "AnimatableBody3D", "dynamic": "RigidBody3D"}
_RIGID_DEFAULTS = {"mass": 1, "centerOfMass": [0, 0, 0], "linearVelocity": [0, 0, 0], "angularVelocity": [0, 0, 0]}
_ROUND = {"radius": 0.5, "height": 2}
_SHAPE_DEFAULTS = {
    "box": {"size": [1, 1, 1]},
    "sphere": {"radius": 0.5},
    "capsule": _ROUND,
    "cylinder": _ROUND,
    "convex": {"mesh": -1},
    "trimesh": {"mesh": -1},
}
_HINTS = ("noimp", "col", "convcol", "colonly", "convcolonly", "rigid", "navmesh", "occ", "occonly", "vehicle", "wheel")


@dataclass
class CollisionObject:
    type: str
    properties: dict
    shapes: dict = field(default_factory=dict)
    """By name, each one's type and the dimensions that Godot reads."""


def imported(glb):
    """Return the bodies and areas by name. A shape counts only as the direct child of one of its own kind."""
    nodes = glb.json["nodes"]
    objects = {}
    for node in nodes:
        name = re.sub(r"[\d\s._]*$", "", node["name"].lower())
        assert not any(name.endswith((f"-{hint}", f"_{hint}")) or f"${hint}" in name for hint in _HINTS), name
        physics = node.get("extensions", {}).get(BODY, {})
        if motion := physics.get("motion"):
            assert "trigger" not in physics  # the motion would win
            read = _RIGID_DEFAULTS if motion["type"] == "dynamic" else {}
            found = CollisionObject(_CLASSES[motion["type"]], {key: motion.get(key, read[key]) for key in read})
        elif "nodes" in physics.get("trigger", {}):
            found = CollisionObject("Area3D", {})
        else:
            continue
        objects[node["name"]] = found
        for index in node.get("children", ()):
            role = "trigger" if found.type == "Area3D" else "collider"
            volume = nodes[index].get("extensions", {}).get(BODY, {}).get(role, {})
            if "shape" in volume and index in physics.get("trigger", {"nodes": [index]})["nodes"]:
                shape = glb.json["extensions"]["OMI_physics_shape"]["shapes"][volume["shape"]]
                given, defaults = shape[shape["type"]], _SHAPE_DEFAULTS[shape["type"]]
                found.shapes[nodes[index]["name"]] = (
                    shape["type"],
                    {key: given.get(key, defaults[key]) for key in defaults},
                )
    return objects
