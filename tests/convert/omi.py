"""Files with OMI's physics extensions, as Godot and others might write them. Everything here is in glTF's frame."""

from tests.convert.physics import PhysicsFile

BODY, SHAPE, JOINT, COLLIDER = "OMI_physics_body", "OMI_physics_shape", "OMI_physics_joint", "OMI_collider"
_HOLDERS = {"shapes": SHAPE, "colliders": COLLIDER, "physicsJoints": JOINT, "constraints": JOINT}
STATIC, KINEMATIC, DYNAMIC = ({"type": kind} for kind in ("static", "kinematic", "dynamic"))


class OmiFile(PhysicsFile):
    def __init__(self):
        super().__init__()
        self.json["extensionsUsed"] = [BODY, SHAPE]

    def resource(self, category, record):
        records = self.json["extensions"].setdefault(_HOLDERS.get(category, BODY), {}).setdefault(category, [])
        records.append(record)
        return len(records) - 1

    def volume(self, kind="box", material=None, rules=None, **parameters):
        volume = super().volume(kind, material, rules, **parameters)
        return {**volume.pop("geometry"), **volume}

    def node(self, name, *children, extensions=(), **fields):
        """A node. `extensions` has those in an older spelling."""
        body = {key: fields.pop(key) for key in ("motion", "collider", "trigger") if key in fields}
        found = {**({BODY: body} if body else {}), **({JOINT: fields.pop("joint")} if "joint" in fields else {})}
        return super().node(name, *children, extensions=found | dict(extensions), **fields)

    def body(self, name, *children, motion=DYNAMIC, **fields):
        """A body with one box, as Godot writes it."""
        return self.node(name, self.node(f"{name}Shape", collider=self.volume()), *children, motion=motion, **fields)

    def older_collider(self, name, kind="box", **parameters):
        """A shape's node as Godot wrote it up to 4.2."""
        index = self.resource("colliders", {"type": kind, **parameters})
        return self.node(name, extensions={COLLIDER: {"collider": index}})

    def older_joint(self, name, first, second, *constraints, **fields):
        indices = [self.resource("constraints", constraint) for constraint in constraints]
        return self.node(name, joint={"constraints": indices, "nodeA": first, "nodeB": second}, **fields)


def every_spelling():
    """A small file for each spelling, which between them have all that the reader knows."""
    current = OmiFile()
    rules = {"collisionSystems": ["a"], "notCollideWithSystems": ["a"]}
    pill = current.volume("capsule", {"restitution": 0.5}, rules, height=1, radiusTop=0.5)
    motion = {
        **DYNAMIC,
        "mass": 2,
        "centerOfMass": [0, 1, 0],
        "inertiaDiagonal": [1, 1, 1],
        "linearVelocity": [1, 0, 0],
    }
    ball = current.node("Ball", motion=motion, collider=pill, scale=[1, 1, 1])
    limit = {"linearAxes": [0, 1, 2], "angularAxes": [1, 2], "min": 0, "max": 0, "stiffness": 0.3}
    drive = {"type": "angular", "mode": "force", "axis": 0, "velocityTarget": 1, "maxForce": 2}
    hinge = current.node("Hinge", joint=current.joint(ball, limit, drives=[drive]))
    rock = current.node("Rock", collider=current.volume("convex", mesh=current.mesh()))
    current.node("Post", hinge, rock, collider={})
    current.node(
        "Zone", part := current.node("Part", trigger=current.volume("cylinder", radius=1)), trigger={"nodes": [part]}
    )

    older = OmiFile()
    fields = {"type": "rigid", "mass": 2, "inertiaTensor": [1, 0, 0, 0, 1, 0, 0, 0, 1]}
    door = older.node("Door", older.older_collider("Leaf", "hull", mesh=older.mesh()), extensions={BODY: fields})
    inline = {COLLIDER: {"type": "capsule", "height": 2, "radius": 0.5, "isTrigger": True}}
    older.node("Zone", older.node("Pill", extensions=inline), extensions={BODY: {"type": "trigger"}})
    floor = older.node(
        "Floor", extensions={SHAPE: {"shape": older.resource("shapes", {"type": "box", "size": [1, 2, 3]})}}
    )
    older.older_joint(
        "Pin", door, floor, {"linearAxes": [0, 1, 2]}, {"angularAxes": [0], "lowerLimit": -1, "upperLimit": 1}
    )
    return [current.finish(), older.finish()]
