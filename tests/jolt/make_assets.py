"""Seeded assets for testing `verify`: python make_assets.py SEED > assets.jsonl

Each family makes one kind of thing. Some of its assets are `careless`: one choice comes from a risky range that an
author might also type, or from halfway there. That is no label: judge.mjs, in real Jolt, says which assets misbehave.
"""

import json
import math
import random
import sys
import uuid

MIX = ["usual"] * 5 + ["halfway"] * 3 + ["risky"] * 4  # of each family
X, Y, Z = [1, 0, 0], [0, 1, 0], [0, 0, 1]


class Draw:
    """Random choices, rounded as a person would type them. Only `random()` is stable across Python versions."""

    def __init__(self, seed, halfway=False):
        self.random = random.Random(seed).random
        self.halfway = halfway

    def between(self, low, high):
        return float(f"{low + (high - low) * self.random():.2g}")

    def spread(self, low, high):
        """As likely in each decade."""
        return float(f"{low * (high / low) ** self.random():.2g}")

    def either(self, is_careless, risky, usual):
        """A number from one of two ranges, or from between them."""
        middle = sorted([*risky, *usual])[1:3]
        low, high = (middle if self.halfway else risky) if is_careless else usual
        return self.spread(low, high) if 0 < 3 * low < high else self.between(low, high)

    def pick(self, *choices):
        return choices[int(self.random() * len(choices))]

    def chance(self, probability):
        return self.random() < probability

    def shuffled(self, items):
        return sorted(items, key=lambda _: self.random())


# Parts of documents. `finish` adds the ids.


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return [part * math.sin(half) for part in axis] + [math.cos(half)]


def box(size, position=(0, 0, 0), **more):
    return {"type": "box", "size": list(size), "position": list(position), **more}


def cylinder(radius, height, position=(0, 0, 0)):
    return {"type": "cylinder", "radius": radius, "height": height, "position": list(position)}


def ground(width=8):
    return box([width, width, 0.2], [0, 0, -0.1])


def grid(xs, ys):
    """A level mesh whose cells share their vertices."""
    n = len(xs)
    corners = [j * n + i for j in range(len(ys) - 1) for i in range(n - 1)]
    triangles = [face for c in corners for face in ([c, c + 1, c + n + 1], [c, c + n + 1, c + n])]
    return {"type": "mesh", "vertices": [[x, y, 0] for y in ys for x in xs], "triangles": triangles}


def joined(meshes):
    """One mesh of several, with no vertices merged."""
    vertices, triangles = [], []
    for mesh in meshes:
        triangles += [[index + len(vertices) for index in face] for face in mesh["triangles"]]
        vertices += mesh["vertices"]
    return {"type": "mesh", "vertices": vertices, "triangles": triangles}


def any_floor(draw):
    return ground() if draw.chance(0.5) else grid([-4, 4], [-4, 4])


def fixed(key, position, *shapes, **options):
    return {"key": key, "position": list(position), "shapes": list(shapes), **options}


def moving(key, position, *shapes, **options):
    return fixed(key, position, *shapes, motion="dynamic", **options)


def axial(kind, body, anchor, axis, base=None, **more):
    """A hinge or slider on the world or the root, at a point in the frame of an unrotated body."""
    pin = [a + b for a, b in zip(body["position"], anchor, strict=True)]
    ends = {"body_a": body["key"], "body_b": base, "anchor_a": list(anchor), "anchor_b": pin}
    return {"key": kind, "type": kind, **ends, "axis_a": axis, "axis_b": axis, **more}


def spring(effort, value, frequency, damping=1):
    return {effort: value, "frequency": frequency, "damping": damping}


def control(kind, key, position, rotation, mass, drive, **more):
    usual = {"resistance": 0, "initial_value": 0, "auto_return": False, "target": 0, "detents": []}
    pose = {"position": list(position), "rotation": rotation}
    return {"key": key, "type": kind, **pose, "mass": mass, "drive": drive, **usual, **more}


def flaw(draw, careless, *kinds):
    """Which choice of a careless asset is the careless one."""
    return draw.pick(*kinds) if careless else None


# Loose props


def prop(draw, careless):
    small, large = ["can", "can", "book", "brick", "ball", "ball"], ["crate", "bucket"]
    kind = draw.pick(*([*large, "ball"] if draw.halfway else small if careless else small + large))
    body = {"motion": "dynamic", "mass": draw.between(0.3, 2), "friction": draw.between(0.3, 0.8)}
    if kind == "can":
        shape = cylinder(draw.between(0.03, 0.045), draw.between(0.1, 0.2))
    elif kind == "book":
        shape = box(draw.pick([0.15, 0.22, draw.between(0.02, 0.07)], [0.16, draw.between(0.04, 0.08), 0.24]))
    elif kind == "brick":
        shape = box([0.22, 0.1, draw.between(0.06, 0.09)])
    elif kind == "ball":
        shape = {"type": "sphere", "radius": draw.between(0.03, 0.16)}
        body["restitution"] = draw.either(careless, (0.99, 1), (0.3, 0.7))
    elif kind == "crate":
        shape = box([0.4, 0.3, draw.either(careless, (0.05, 0.11), (0.2, 0.8))])
    else:
        shape = cylinder(draw.either(careless, (0.03, 0.06), (0.12, 0.2)), draw.between(0.25, 0.4))
    if kind in small and (not careless or (kind == "ball" and draw.chance(0.5))):
        body["ccd"] = True
    return {"shapes": [shape], "body": body}


def statue(draw, careless):
    wrong = flaw(draw, careless, "overhang", "offset")
    foot, height = draw.between(0.35, 0.6), draw.between(0.8, 1.6)
    reach = draw.either(wrong == "overhang", (0.9, 1.4), (0.2, 0.45))
    thick = draw.either(wrong == "overhang", (0.3, 0.4), (0.18, 0.3))
    shapes = [
        box([foot, foot, 0.18], [0, 0, 0.09]),
        box([0.18, 0.18, height], [0, 0, 0.18 + height / 2]),
        box([reach, thick, thick], [reach / 2 - 0.09, 0, 0.18 + height + thick / 2]),
    ]
    body = {"motion": "dynamic", "mass": draw.between(10, 80), "friction": draw.between(0.4, 0.9)}
    if wrong == "offset":
        body["center_of_mass_offset"] = [0, draw.either(True, (0.33, 0.5), (0, 0.05)), 0]
    elif draw.chance(0.5):
        body["center_of_mass_offset"] = [0, draw.between(-0.05, 0.05), -draw.between(0.1, 0.3)]
    return {"shapes": shapes, "body": body}


# Controls

LEVEL, WALL = [0, 0, 0, 1], turn(X, 90)


def panel(rotation):
    return box([1, 1, 0.04], [0, 0, -0.02] if rotation == LEVEL else [0, 0.02, 0], rotation=rotation)


def button(draw, careless):
    wrong = flaw(draw, careless, "soft", "weak", "stiff")
    rotation = LEVEL if careless or draw.chance(0.5) else WALL
    mass, travel = draw.between(0.05, 0.3), draw.between(0.012, 0.03)
    force = round(mass * draw.either(wrong == "weak", (2, 7), (40, 150)), 2)
    frequency = draw.either(wrong == "soft", (1.5, 3.2), (16, 25) if rotation == LEVEL else (3, 12))
    if wrong == "stiff":
        mass, force, frequency = draw.between(1, 2), draw.either(True, (500, 2000), (8, 40)), draw.between(35, 50)
    more = {"size": [0.06, 0.06, 0.03], "travel": travel, "pressed_threshold": 0.8, "released_threshold": 0.6}
    position = [0, 0, 0.04] if rotation == LEVEL else [0, -0.04, 0]
    drive = spring("max_force", force, frequency)
    pushed = control("button", "button", position, rotation, mass, drive, auto_return=True, **more)
    return {"shapes": [panel(rotation)], "controls": [pushed]}


def handle(draw, careless):
    wrong = flaw(draw, careless, "weak", "weak", "stiff", "obstacle")
    mass, bodies = draw.between(0.2, 1), []
    strength = draw.either(wrong == "weak", (0.1, 0.5), (3, 10))
    if draw.chance(0.5) or wrong == "stiff":
        # A slider that runs up a wall, with notches.
        travel, force = draw.between(0.15, 0.4), round(mass * 10 * strength, 1)
        hold = spring("max_force", force, draw.between(12, 20))
        notches = [{"value": value, "capture_range": 0.06, "release_range": 0.12, **hold} for value in (0, 0.5, 1)]
        more = {"size": [0.05, 0.04, 0.04], "travel": travel, "initial_value": 0.5, "detents": notches}
        more["resistance"] = draw.either(wrong == "stiff", (350, 600), (0, 1))
        part = control("slider", "slider", [0, -0.03, 0], WALL, mass, spring("max_force", 30, 8), **more)
        spot = [0, -0.03, travel * 0.2 + 0.02 if wrong == "obstacle" else travel / 2 + 0.1]
    else:
        # A lever that sticks out of a wall, and springs back to level.
        length, swing = draw.between(0.15, 0.3), draw.pick(30, 40, 45)
        drive = spring("max_torque", round(mass * 5 * length * strength, 2), draw.between(10, 20))
        more = {"size": [0.03, 0.03, length], "min_angle": -swing, "max_angle": swing, "initial_value": 0.5}
        part = control("lever", "lever", [0, -0.02, 0], WALL, mass, drive, auto_return=True, target=0.5, **more)
        spot = [0, -length * 0.8, 0.065 if wrong == "obstacle" else length + 0.06]
    if wrong == "obstacle" or draw.chance(0.4):
        bodies.append(fixed("bracket", spot, box([0.12, 0.06, 0.04])))
    return {"shapes": [panel(WALL)], "bodies": bodies, "controls": [part]}


def lever_pair(draw, careless):
    length, swing, width = draw.between(0.2, 0.4), draw.pick(45, 50, 60), draw.between(0.04, 0.06)
    reach = length * math.sin(math.radians(swing))
    if careless:
        second = [0, reach * draw.either(True, (0.95, 1.3), (2.8, 3)), 0]
    elif draw.chance(0.5):
        second = [width + draw.between(0.03, 0.08), reach * draw.between(0, 1.3), 0]
    else:
        second = [0, 2 * reach + width + draw.between(0.04, 0.15), 0]
    more = {"size": [width, width, length], "min_angle": -swing, "max_angle": swing, "resistance": draw.between(1, 3)}
    mass, drive = draw.between(0.2, 0.5), spring("max_torque", 5, 10)
    # Each starts leaning away from the other.
    levers = [
        control("lever", "near", [0, 0, 0], LEVEL, mass, drive, initial_value=1, **more),
        control("lever", "far", second, LEVEL, mass, drive, initial_value=0, **more),
    ]
    return {"shapes": [box([0.8, 1.6, 0.04], [0, 0.3, -0.02])], "controls": levers}


# Joints without power


def doorway(draw):
    """A leaf, its hinge's anchor, and the floor and frame. It opens towards +Y, from the frame's face."""
    width, thick, gap = draw.between(0.75, 1.1), draw.between(0.045, 0.07), draw.between(0.01, 0.03)
    leaf = moving("leaf", [width / 2, -thick / 2, 1.03], box([width, thick, 2]), mass=draw.between(15, 45))
    frame = [
        ground(),
        box([0.6, 0.16, 2.06], [-0.31, -0.08, 1.03]),
        box([0.6, 0.16, 2.06], [width + gap + 0.3, -0.08, 1.03]),
        box([width + gap + 1.21, 0.16, 0.3], [(width + gap - 0.01) / 2, -0.08, 2.21]),
    ]
    return leaf, [-width / 2, thick / 2, 0], frame


def door(draw, careless):
    wrong = flaw(draw, careless, "friction", "stop", "step", "binds")
    leaf, anchor, frame = doorway(draw)
    width = leaf["shapes"][0]["size"][0]
    # The strip that a door shuts against belongs behind it.
    frame.append(box([0.08, 0.03, 2], [width - 0.02, 0.02 if wrong == "stop" else -0.09, 1.03]))
    if wrong == "step" or draw.chance(0.4):
        height, side = draw.between(0.1, 0.2), draw.between(0.65, 0.8) if wrong == "step" else -0.9
        frame.append(box([1.2, 1, height], [width / 2, side, height / 2]))
    friction = draw.either(wrong == "friction", (400, 2000), (0.5, 40)) if careless or draw.chance(0.5) else 0
    ends = draw.pick({}, {"base": "root", "collide": True}, *([] if careless else [{"base": "root"}]))
    if wrong == "binds" or (ends == {"base": "root"} and draw.chance(0.5)):
        anchor[1] = -anchor[1]  # On the back face, so the leaf's edge swings into the frame.
    hinge = axial("hinge", leaf, anchor, Z, limits=[0, draw.pick(90, 100, 110)], friction=friction, **ends)
    return {"shapes": frame, "bodies": [leaf], "joints": [hinge]}


def drawer(draw, careless):
    wrong = flaw(draw, careless, "friction", "friction", "obstacle", "axis")
    width, depth, height = draw.between(0.4, 0.8), draw.between(0.4, 0.6), draw.between(0.15, 0.25)
    carcass = [box([0.04, depth, 0.9], [side * (width / 2 + 0.03), 0, 0.45]) for side in (-1, 1)]
    carcass.append(box([width + 0.1, depth, 0.04], [0, 0, 0.92]))
    tray = moving("tray", [0, 0, 0.88 - height / 2], box([width, depth, height]), mass=draw.between(2, 12))
    travel = round(depth * 0.8, 2)
    friction = draw.either(wrong == "friction", (350, 2000), (2, 80))
    ends = {"base": "root", "collide": wrong == "axis" or draw.chance(0.5)}
    axis = X if wrong == "axis" else Y
    slider = axial("slider", tray, [0, 0, 0], axis, limits=[0, travel], friction=friction, **ends)
    room = travel * draw.either(wrong == "obstacle", (0.1, 0.35), (1.3, 2.5))
    cupboard = fixed("cupboard", [0, depth / 2 + room + 0.25, 0.6], box([1, 0.5, 1.2]))
    return {"shapes": [ground(), *carcass], "bodies": [tray, cupboard], "joints": [slider]}


def hanging_lamp(draw, careless):
    wrong = flaw(draw, careless, "ratio", "ratio", "anchor")
    links, length = draw.pick(3, 4, 5, 6), draw.between(0.2, 0.3)
    link_mass = draw.either(wrong == "ratio", (0.01, 0.04), (0.5, 2))
    lamp_mass = draw.either(wrong == "ratio", (40, 150), (1, 6))
    link = {"type": "capsule", "radius": 0.03, "height": length}
    bodies = [moving(f"link_{i}", [0, 0, 3.5 - (i + 0.5) * length], dict(link), mass=link_mass) for i in range(links)]
    bodies.append(moving("lamp", [0, 0, 3.3 - links * length], {"type": "sphere", "radius": 0.2}, mass=lamp_mass))
    joints, above, below = [], None, [0, 0, 3.5]
    for body in bodies:
        top = [0, 0, 0.2 if body["key"] == "lamp" else length / 2]
        joints.append({"type": "ball", "body_a": body["key"], "body_b": above, "anchor_a": top, "anchor_b": below})
        above, below = body["key"], [0, 0, -length / 2]
    if wrong == "anchor":
        del draw.pick(*joints)["anchor_a"]
    return {"shapes": [], "bodies": bodies, "joints": joints}


def puppet(draw, careless):
    """Light arms that start stretched out, and should sink to the sides of a fixed torso."""
    length = draw.between(0.22, 0.35)
    damping = draw.either(careless, (6, 15), (0.5, 3))
    options = {"mass": draw.spread(0.05, 1), "linear_damping": damping, "angular_damping": damping}
    options["gravity_factor"] = draw.either(careless, (0.02, 0.08), draw.pick((1, 1), (0.4, 0.9)))
    if not careless and draw.chance(0.25):
        options |= {"gravity_factor": draw.spread(0.03, 0.1), "allow_sleeping": False}
    bodies, joints = [], []
    for side, sign in (("left", -1), ("right", 1)):
        holder, end = "root", [sign * 0.3, 0, 1.5]
        for i, part in enumerate(("arm", "forearm")):
            shape = {"type": "capsule", "radius": 0.04, "height": length, "rotation": turn(Y, 90)}
            key, anchor = f"{side}_{part}", [-sign * length / 2, 0, 0]
            bodies.append(moving(key, [sign * (0.3 + (i + 0.5) * length), 0, 1.5], shape, **options))
            joints.append({"type": "ball", "body_a": key, "body_b": holder, "anchor_a": anchor, "anchor_b": end})
            holder, end = key, [sign * length / 2, 0, 0]
    return {"shapes": [box([0.3, 0.2, 0.6], [0, 0, 1.25])], "bodies": bodies, "joints": joints}


# Joints with power


def door_closer(draw, careless):
    wrong = flaw(draw, careless, "weak", "weak", "slow")
    leaf, anchor, frame = doorway(draw)
    effort = draw.either(wrong == "weak", (0.2, 1.2), (12, 50))
    frequency = draw.either(wrong == "slow", (0.05, 0.12), (0.7, 2))
    drive = {"target": 0, **spring("max_effort", effort, frequency, draw.pick(1, 1, 1.5))}
    hinge = axial("hinge", leaf, anchor, Z, "root", limits=[0, draw.pick(90, 100, 110)], drive=drive)
    return {"shapes": frame, "bodies": [leaf], "joints": [hinge]}


def crate(draw, key, x, y, level, mass=None, size=None):
    size = size or [draw.between(0.25, 0.6) for _ in range(3)]
    options = {"mass": mass or draw.between(5, 40), "friction": draw.between(0.4, 0.8)}
    return moving(key, [x, y, level + size[2] / 2], box(size), **options)


def turntable(draw, careless):
    wrong = flaw(draw, careless, "slow", "slow", "slow", "weak")
    radius, mass = draw.between(0.4, 2), draw.between(20, 150)
    table = moving("table", [0, 0, 0.15], cylinder(radius, 0.16), mass=mass, friction=0.8)
    rim_speed = draw.either(wrong == "slow", (0.015, 0.045), (0.12, 1.2))
    if not careless and draw.chance(0.35):
        rim_speed, table["allow_sleeping"] = draw.between(0.015, 0.045), False
    effort = mass * radius**2 * draw.either(wrong == "weak", (0.002, 0.01), (3, 10))
    motor = {"speed": float(f"{rim_speed / radius:.2g}"), "max_effort": float(f"{effort:.2g}")}
    exhibit = [crate(draw, "exhibit", 0, 0, 0.23, draw.between(3, 15))] if draw.chance(0.4) else []
    hinge = axial("hinge", table, [0, 0, 0], Z, motor=motor)
    return {"shapes": [ground()], "bodies": [table, *exhibit], "joints": [hinge]}


def lift(draw, careless):
    wrong = flaw(draw, careless, "slow", "slow", "weak", "load")
    mass, rise = draw.between(60, 200), draw.between(1, 3)
    deck = moving("deck", [0, 0, 0.15], box([1.6, 1.6, 0.2]), mass=mass, friction=0.8)
    load = draw.between(200, 400) if wrong == "load" else draw.pick(0, draw.between(20, 100))
    margin = draw.either(wrong == "weak", (0.4, 0.8), (1.5, 3))
    effort = round(1.25 * mass * 9.81 if wrong == "load" else margin * (mass + load) * 9.81, -1)
    speed = draw.either(wrong == "slow", (0.02, 0.05), (0.1, 0.8))
    if not careless and draw.chance(0.3):
        speed, deck["allow_sleeping"] = draw.between(0.02, 0.05), False
    motor = {"speed": speed, "max_effort": effort}
    slider = axial("slider", deck, [0, 0, 0], Z, limits=[0, rise], motor=motor)
    cargo = [crate(draw, "load", 0, 0, 0.25, load)] if load else []
    return {"shapes": [ground()], "bodies": [deck, *cargo], "joints": [slider]}


# Belts


def belt(draw, careless):
    wrong = flaw(draw, careless, "slow", "slow", "slippery", "tall")
    slope = draw.between(12, 20) if wrong == "slippery" else draw.pick(0, 0, draw.between(4, 12))
    length, rotation = draw.between(4, 7), turn(Y, -slope)
    cos, sin = math.cos(math.radians(slope)), math.sin(math.radians(slope))
    middle = 0.6 + sin * length / 2
    bed = fixed("belt", [0, 0, middle], box([length, 0.9, 0.2]), rotation=rotation, friction=draw.between(0.6, 1))
    size = [draw.between(0.35, 0.5), draw.between(0.25, 0.5), draw.between(0.16, 0.3)]
    if wrong == "tall":
        size = [draw.between(0.16, 0.2), 0.3, draw.either(True, (0.7, 1), (0.16, 0.2))]
    along, up = 0.7 - length / 2, 0.1 + size[2] / 2
    position = [along * cos - up * sin, 0, middle + along * sin + up * cos]
    friction = draw.either(wrong == "slippery", (0.01, 0.03), (0.4, 0.8))
    parcel = moving("parcel", position, box(size), rotation=rotation, mass=draw.between(2, 20), friction=friction)
    speed = draw.between(1.5, 2.5) if wrong == "tall" else draw.either(wrong == "slow", (0.02, 0.05), (0.12, 1.5))
    if not careless and draw.chance(0.3):
        speed, parcel["allow_sleeping"] = draw.between(0.02, 0.05), False
    conveyor = {"body": "belt", "direction": X, "speed": speed}
    return {"shapes": [ground(14)], "bodies": [bed, parcel], "conveyors": [conveyor]}


def belt_line(draw, careless):
    wrong = flaw(draw, careless, "step", "step", "gap")
    step = draw.either(True, (0.04, 0.1), (0, 0)) if wrong == "step" else draw.pick(0, -0.005, -0.01)
    gap = draw.either(True, (0.35, 0.5), (0, 0.02)) if wrong == "gap" else draw.pick(0, 0, 0.01, 0.02)
    first, second, friction = draw.between(2, 3), draw.between(3, 4), draw.between(0.6, 1)
    beds = [
        fixed("first", [-first / 2, 0, 0.7], box([first, 0.8, 0.2]), friction=friction),
        fixed("second", [gap + second / 2, 0, 0.7 + step], box([second, 0.8, 0.2]), friction=friction),
    ]
    size = [draw.between(0.3, 0.5), draw.between(0.25, 0.5), draw.between(0.16, 0.28)]
    speed = draw.between(0.3, 1)
    conveyors = [{"body": bed["key"], "direction": X, "speed": speed} for bed in beds]
    parcel = crate(draw, "parcel", 0.6 - first, 0, 0.8, size=size)
    return {"shapes": [ground(14)], "bodies": [*beds, parcel], "conveyors": conveyors}


# Assembled scenes


def room(draw, careless):
    wrong = flaw(draw, careless, "sunk", "overlap", "ledge", "under")
    top = draw.between(0.7, 1)
    bench = fixed("bench", [2, 0, top / 2], box([1.2, 2, top]), friction=0.6)
    first = crate(draw, "first", -1, 0, draw.pick(0, 0, 0.005), size=[draw.between(0.4, 0.7)] * 3)
    side = first["shapes"][0]["size"][0]
    apart = side * draw.either(wrong == "overlap", (0.1, 0.4), (1.02, 2))
    second = crate(draw, "second", -1 + apart, 0.05, 0, size=[side] * 3)
    inside = draw.either(wrong == "ledge", (-0.12, -0.03), (0.12, 0.5))
    third = crate(draw, "third", 1.4 + inside, draw.between(-0.5, 0.5), top, size=[0.4, 0.3, draw.between(0.2, 0.4)])
    if wrong == "sunk":
        first["position"][2] = draw.pick(0.01, 0.05)
    if wrong == "under":
        first["position"][2] = -side / 2
    return {"shapes": [any_floor(draw)], "bodies": [bench, first, second, third]}


def stack(draw, careless):
    count, level, bodies = draw.pick(2, 2, 3), 0, []
    masses = [draw.spread(5, 40) for _ in range(count)]
    if careless:
        masses[-2:] = draw.either(True, (0.05, 0.4), (20, 40)), draw.either(True, (200, 1500), (5, 40))
    elif draw.chance(0.3):
        masses[0] = draw.spread(200, 1500)
    for i, mass in enumerate(masses):
        size = [draw.between(0.5, 0.8), draw.between(0.5, 0.8), draw.between(0.2, 0.45)]
        x, y = draw.between(-0.05, 0.05), draw.between(-0.05, 0.05)
        bodies.append(crate(draw, f"crate_{i}", x, y, level, mass, size))
        level += size[2]
    return {"shapes": [any_floor(draw)], "bodies": bodies}


def floor(draw, careless):
    usual, risky = ["mesh", "mesh", "slab", "terraces"], ["boxes", "bodies", "meshes", "unwelded", "flipped"]
    layout = draw.pick(*(usual + risky if draw.halfway else risky if careless else usual))
    tile = draw.between(1.5, 4)
    xs, ys = [tile * i for i in range(draw.pick(3, 4))], [tile * i for i in range(draw.pick(2, 3))]
    cells = [(x, y) for y in ys[:-1] for x in xs[:-1]]
    slabs = [box([tile, tile, 0.2], [x + tile / 2, y + tile / 2, -0.1]) for x, y in cells]
    quads = [grid([x, x + tile], [y, y + tile]) for x, y in cells]
    shapes, bodies = [grid(xs, ys)], []
    if layout == "boxes":
        shapes = slabs
    elif layout == "bodies":
        shapes, bodies = [], [fixed(f"tile_{i}", [0, 0, 0], slab) for i, slab in enumerate(slabs)]
    elif layout == "meshes":
        shapes = quads
    elif layout == "unwelded":
        shapes = [joined(quads)]
    elif layout == "flipped":
        shapes[0]["triangles"] = [face[::-1] for face in shapes[0]["triangles"]]
    elif layout == "slab":
        shapes = [box([xs[-1], ys[-1], 0.2], [xs[-1] / 2, ys[-1] / 2, -0.1])]
    elif layout == "terraces":
        rise = draw.between(0.15, 0.4)
        shapes = [box([tile, ys[-1], 0.5], [x + tile / 2, ys[-1] / 2, i * rise - 0.25]) for i, x in enumerate(xs[:-1])]
    if draw.chance(0.5):
        bodies.append(fixed("wall", [xs[-1] / 2, -0.1, 1.25], box([xs[-1], 0.2, 2.5])))
    return {"shapes": shapes, "bodies": bodies}


FAMILIES = [
    prop, statue, button, handle, lever_pair, door, drawer, hanging_lamp, puppet,
    door_closer, turntable, lift, belt, belt_line, room, stack, floor,
]  # fmt: skip


def tidy(value):
    if isinstance(value, dict):
        return {key: tidy(item) for key, item in value.items()}
    if isinstance(value, list):
        return [tidy(item) for item in value]
    return round(value, 6) + 0.0 if isinstance(value, float) else value


def finish(parts, name):
    """A whole document, with ids that follow from its name."""
    parts = {field: value for field, value in tidy(parts).items() if value or field == "shapes"}
    records = [record for value in parts.values() if isinstance(value, list) for record in value]
    records += [shape for body in parts.get("bodies", []) for shape in body["shapes"]]
    for i, record in enumerate(records):
        record["id"] = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{name}/{i}"))
    version = 3 if "controls" in parts else 2 if parts.keys() - {"shapes", "body"} else 1
    identity = str(uuid.uuid5(uuid.NAMESPACE_OID, name))
    return {"format": "joltphysics-authoring", "version": version, "configuration_id": identity, **parts}


def assets(seed, families=FAMILIES, mix=MIX):
    for family in families:
        name = family.__name__
        for i, kind in enumerate(Draw(f"{seed}/{name}").shuffled(mix)):
            identity = f"{name}-{seed}-{i:02}"
            parts = family(Draw(identity, halfway=kind == "halfway"), careless=kind != "usual")
            yield {"id": identity, "family": name, "document": finish(parts, identity)}


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        sys.exit("usage: python make_assets.py SEED > assets.jsonl")
    for asset in assets(int(sys.argv[1])):
        print(json.dumps(asset, separators=(",", ":")))
