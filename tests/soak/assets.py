"""Seeded random documents that are valid, and need not be sensible."""

import math
import random
import uuid

import numpy as np

from jolt_assets._geometry.rotations import rotation_matrix
from tests.engine.helpers import grid
from tests.support.documents import CONTROLS

SMALLEST, LARGEST = 0.002, 40.0  # m
LEAST_HULL = 0.01  # m; Jolt builds no hull much nearer to its tolerance of 1 mm
SOLIDS = ("box", "sphere", "capsule", "cylinder", "tapered_capsule", "tapered_cylinder", "convex")
GROUNDS = ("box", "plane", "mesh", "heightfield")
JOINTS = ("ball", "hinge", "slider", "weld", "rope", "spring")
UNTURNED = [0, 0, 0, 1]


class Chance(random.Random):
    """Python's generator, whose numbers stay the same from release to release."""

    def odds(self, share):
        return self.random() < share

    def spread(self, low, high):
        """Each power of ten between the two is as likely."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def vector(self, size):
        return [self.uniform(-size, size) for _ in range(3)]

    def direction(self, count=3):
        components = [self.gauss() for _ in range(count)]
        return [component / math.hypot(*components) for component in components]

    def rotation(self):
        return self.direction(4) if self.odds(0.6) else UNTURNED

    def some(self, share, **fields):
        return {name: value for name, value in fields.items() if self.odds(share)}

    def record(self, **fields):
        return {"id": str(uuid.UUID(int=self.getrandbits(128), version=4)), **fields}


def random_asset(seed):
    """A document, as JSON data."""
    chance = Chance(seed)
    scale = chance.spread(0.003, 15) if chance.odds(0.6) else chance.spread(0.1, 2)
    layers = ["default", *(f"layer_{number}" for number in range(chance.choice((0, 0, 1, 3))))]
    bodies = [_body(chance, f"body_{number}", scale, layers) for number in range(chance.randint(1, 6))]
    _arrange(chance, bodies, scale)
    root = bodies[0] if chance.odds(0.6) else None
    if root:
        root.update(key="root", position=[0, 0, 0], rotation=UNTURNED)
    joints = _joints(chance, bodies) if chance.odds(0.55) else []
    if chance.odds(0.75):
        bodies.append(_floor(chance, bodies, scale))
    hosts = [body for body in bodies if body["motion"] != "dynamic" and not body.get("sensor")]
    kinds = chance.choices(list(CONTROLS), k=chance.choice((0, 0, 0, 1, 2, 4)))
    document = {
        "format": "joltphysics-authoring",
        "version": 3,
        "configuration_id": chance.record()["id"],
        "shapes": root["shapes"] if root else [],
        "bodies": [_without(body, "size") for body in bodies if body is not root],
        "joints": joints,
        "conveyors": [_conveyor(chance, host, bodies[0], layers) for host in hosts if chance.odds(0.3)],
        "controls": [_control(chance, kind, number, bodies[0]["size"]) for number, kind in enumerate(kinds)],
        "layers": [chance.record(key=key, ignores=[one for one in layers if chance.odds(0.25)]) for key in layers[1:]],
    }
    if root:
        document["body"] = _without(root, "id", "key", "position", "rotation", "shapes", "size")
    if chance.odds(0.4):
        document["settings"] = chance.some(
            0.5,
            object_gravity=chance.choice(([0, 0, 0], [0, 0, -1.62], [0, 0, -25], chance.vector(10))),
            character_gravity=chance.vector(15),
            stepping_mode=chance.choice(("fixed", "semi_fixed", "variable")),
            fixed_frame_rate=chance.choice((20, 30, 50, 120, 240, 1000)),
            max_sub_steps=chance.randint(1, 8),
        )
    return document


def _without(record, *names):
    return {name: value for name, value in record.items() if name not in names}


def _possible(size):
    return min(max(size, SMALLEST), LARGEST)


def _solid(chance, size):
    kind = chance.choice(SOLIDS)
    thinnest = 0.02 if chance.odds(0.15) else 0.3
    x, y, z = (_possible(size * chance.spread(thinnest, 1)) for _ in range(3))
    if kind == "convex":
        corners = [(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]
        corners += [chance.direction() for _ in range(chance.choice((0, 4, 20, 20, 300)))]
        return chance.record(type=kind, points=(np.array(corners) * np.maximum((x, y, z), LEAST_HULL) / 2).tolist())
    fields = {
        "box": {"size": [x, y, z]},
        "sphere": {"radius": x / 2},
        "capsule": {"radius": x / 2, "height": x + z},
        "cylinder": {"radius": x / 2, "height": z},
        "tapered_capsule": {"top_radius": x / 2, "bottom_radius": y / 2, "height": max(x, y) + z},
        "tapered_cylinder": {"top_radius": x / 2 * chance.odds(0.7), "bottom_radius": y / 2, "height": z},
    }
    return chance.record(type=kind, **fields[kind])


def _body(chance, key, scale, layers):
    """With its `size`, which is no field of a document."""
    size = _possible(scale * (chance.spread(0.05, 20) if chance.odds(0.2) else chance.spread(0.5, 2)))
    shapes = [_solid(chance, size) for _ in range(chance.choice((1, 1, 1, 2, 5)))]
    for shape in shapes[chance.odds(0.8) :]:
        shape.update(position=chance.vector(size / 2), rotation=chance.rotation())
    motion = chance.choices(("dynamic", "kinematic", "static"), (8, 1, 2))[0]
    body = chance.record(key=key, motion=motion, shapes=shapes, size=size, layer=chance.choice(layers))
    body |= chance.some(0.4, friction=chance.choice((0, chance.random(), 2)))
    body |= chance.some(0.3, restitution=chance.choice((1, chance.random(), chance.random())))
    body |= chance.some(0.08, sensor=True, impact_sensor={"min_value": chance.choice((0, size**3))})
    if motion != "static":
        body |= chance.some(0.3, velocity=chance.vector(chance.spread(0.1, 60 if motion == "dynamic" else 3)))
        body |= chance.some(0.3, angular_velocity=chance.vector(chance.spread(0.1, 25 if motion == "dynamic" else 2)))
    if motion == "dynamic":
        body |= chance.some(0.4, mass=size**3 * chance.spread(3, 30_000))
        body |= chance.some(
            0.15,
            linear_damping=chance.choice((0, 1, 100)),
            angular_damping=chance.choice((0, 1, 100)),
            gravity_factor=chance.uniform(-1, 3),
            character=True,
            allow_sleeping=False,
            center_of_mass_offset=chance.vector(size / 2),
        )
        if not body.get("sensor") and all(shape.get("top_radius", 1) for shape in shapes):
            body |= chance.some(0.25, ccd=True)
    return body


def _arrange(chance, bodies, scale):
    """In a column, in a row, or in one heap in which they overlap."""
    way = chance.choice(((0, 0, 1), (0, 0, 1), (1, 0, 0), (0, 0, 0)))
    along = -bodies[0]["size"] / 2
    for body in bodies:
        along += body["size"] / 2
        body["position"] = np.add(np.multiply(way, along), chance.vector(scale / 4)).tolist()
        body["rotation"] = chance.rotation()
        along += body["size"] * chance.uniform(0.3, 1)


def _floor(chance, bodies, scale):
    kind = chance.choice(GROUNDS)
    width = 12 * max(0.05, *(body["size"] for body in bodies))
    count = chance.choice((4, 8, 16))
    roughness = chance.choice((0, 0.01, 0.05)) * width
    vertices, triangles = grid(count, width / count, lambda x, y: roughness * (np.sin(9 * x / width + y) - 1))
    heights = [None if chance.odds(0.02) else height for height in vertices[:, 2].tolist()]
    fields = {
        "box": {"size": [width, width, width / 10], "position": [0, 0, -width / 20]},
        "plane": {},
        "mesh": {"vertices": vertices.tolist(), "triangles": triangles.tolist()},
        "heightfield": {"sample_count": count, "cell_size": [width / count] * 2, "heights": heights},
    }
    top = min(body["position"][2] - body["size"] / 2 for body in bodies) - min(scale, 1) * chance.uniform(-0.2, 1)
    floor = chance.record(key="floor", motion="static", position=[0, 0, top], size=width)
    return floor | {"shapes": [chance.record(type=kind, **fields[kind])]} | chance.some(0.5, friction=chance.random())


def _weight(body):
    """Roughly, in newtons: the measure of an effort that matters to it."""
    return 10 * body.get("mass", 200 * body["size"] ** 3)


def _joints(chance, bodies):
    """A chain, which may hang from the world, and may close into a loop."""
    ends = [None] * chance.odds(0.5) + bodies[: chance.randint(2, 6)]
    pairs = list(zip(ends[1:], ends, strict=False))
    if len(ends) > 2 and chance.odds(0.3):
        pairs.append((ends[-1], ends[0]))
    only = chance.choice(JOINTS) if chance.odds(0.4) else None
    return [_joint(chance, only or chance.choice(JOINTS), a, b) for a, b in pairs]


def _joint(chance, kind, a, b):
    size = a["size"]
    axis = chance.choice(([0, 1, 0], [0, 0, 1], chance.direction()))
    joint = chance.record(type=kind, body_a=a["key"], body_b=b and b["key"], collide=chance.odds(0.25))
    share = size / (size + b["size"]) if b else 0
    pivot = np.multiply(a["position"], 1 - share) + np.multiply(b["position"] if b else 0, share)
    pivot = pivot + chance.vector(min(size, (b or a)["size"]) / 2)
    for name, end in (("a", a), ("b", b or {"position": (0, 0, 0), "rotation": UNTURNED})):
        matrix = rotation_matrix(end["rotation"])
        joint[f"anchor_{name}"] = ((pivot - end["position"]) @ matrix).tolist()
        joint[f"axis_{name}"] = chance.direction() if chance.odds(0.03) else (axis @ matrix).tolist()
        if kind in ("rope", "spring") or chance.odds(0.1):
            pivot += chance.vector(size / 2)
    if kind in ("rope", "spring"):
        lengths = sorted(size * chance.uniform(0, 1.5) for _ in range(2))
        joint |= chance.some(0.4, length=lengths) | chance.some(0.4 + 0.5 * (kind == "spring"), spring=_spring(chance))
    if kind in ("hinge", "slider"):
        span, effort = (180, _weight(a) * size) if kind == "hinge" else (size, _weight(a))
        joint |= chance.some(0.5, limits=[-span * chance.choice((0, chance.random())), span * chance.random()])
        joint |= chance.some(0.3, friction=effort * chance.spread(0.01, 3))
        most = {"max_effort": effort * chance.spread(0.1, 100)}
        motor = {"speed": chance.uniform(-5, 5), **most}
        drive = {"target": span * chance.uniform(-1, 1), **most, **_spring(chance)}
        joint |= chance.choice(({}, {"motor": motor}, {"drive": drive}))
    return joint


def _spring(chance):
    return {"frequency": chance.spread(0.5, 40), "damping": chance.choice((0, 1, chance.uniform(0, 2)))}


def _conveyor(chance, host, cargo, layers):
    belt = chance.record(body=host["key"], direction=chance.direction(), speed=chance.uniform(-4, 4))
    return belt | chance.some(
        0.5,
        space="world",
        layers=[key for key in layers if key == "default" or chance.odds(0.5)],
        center_objects=True,
        center_strength=_weight(cargo) * chance.spread(0.1, 10),
        align_rotation=True,
        rotation_step=chance.choice((15, 90, 360)),
        rotation_strength=_weight(cargo) * cargo["size"] * chance.spread(0.1, 10),
    )


def _control(chance, kind, number, parent_size):
    size = _possible(parent_size * chance.spread(0.05, 0.7))
    x, y, z = (_possible(size * chance.spread(0.15, 1)) for _ in range(3))
    mass = size**3 * chance.spread(30, 5000)
    slides = "travel" in CONTROLS[kind]
    effort = 10 * mass * (1 if slides else size)

    def motor():
        return {"max_force" if slides else "max_torque": effort * chance.spread(0.3, 100), **_spring(chance)}

    def value():
        return [chance.uniform(-0.7, 0.7), chance.uniform(-0.7, 0.7)] if kind == "joystick" else chance.random()

    def detent():
        place = value()
        capture = chance.spread(0.005, 0.2)
        place = dict(zip("xy", place, strict=True)) if kind == "joystick" else {"value": place}
        return {**place, "capture_range": capture, "release_range": capture * chance.uniform(1.1, 3), **motor()}

    turn = 1000 if kind in ("knob", "wheel", "crank") else 180
    angles = {"min_angle": -turn * chance.random(), "max_angle": turn * chance.uniform(0.05, 1)}
    choices = {
        **angles,
        **({"max_angle": chance.uniform(5, 89)} if kind == "joystick" else {}),
        "size": [x, y, z],
        "radius": x / 2,
        "height": z,
        "handle_radius": y / 4,
        "handle_height": z,
        "travel": size * chance.spread(0.1, 3),
        "positions": chance.randint(2, 16),
        "initial_value": value(),
        "target": value(),
        "auto_return": chance.odds(0.4),
        "drive": motor(),
        "detents": [detent() for _ in range(chance.choice((0, 1, 5)))],
    }
    control = chance.record(key=f"{kind}_{number}", type=kind, mass=mass, rotation=chance.rotation())
    control |= {"position": chance.vector(parent_size), "resistance": effort * chance.choice((0, chance.random()))}
    control |= {name: choices.get(name, usual) for name, usual in CONTROLS[kind].items()}
    if kind in ("wheel", "crank"):
        count = chance.choice((1, 12, 100, 3600))
        capture = min(360 / count, 45) * chance.uniform(0.05, 0.45)
        notches = {"count": count, "capture_angle": capture, "release_angle": 2 * capture, **motor()}
        control |= chance.some(0.6, periodic_detents=notches) | (angles if chance.odds(0.4) else {})
    return control
