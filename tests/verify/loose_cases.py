"""Loose bodies, cargo and floors: faulty assets with their sound twins, and assets that only look suspicious."""

from tests.support.documents import body, conveyor, cube, document, joint, record, shape
from tests.verify.cases import block, grid, prop, turn, twins
from tests.verify.kit import mesh, sheet
from tests.verify.mechanisms import ram

GROUND = shape(size=[9, 9, 0.2], position=[0, 0, -0.1])
BENCH = block("bench", [1, 1, 1], [0, 0, 0.5], motion="static")


def crate(position, key="crate", size=(0.5, 0.5, 0.5), **fields):
    return block(key, list(size), list(position), **({"mass": 10, "friction": 0.6} | fields))


def scene(*bodies, ground=GROUND, **fields):
    return document(shapes=[ground] if ground else [], bodies=list(bodies), **fields)


def line(*more, speed=1, step=0, gap=0, size=(0.5, 0.5, 0.25), **cargo):
    first = block("first", [2, 1, 0.2], [-1, 0, 0.9], motion="static", friction=0.8)
    second = block("second", [2.5, 1, 0.2], [1.25 + gap, 0, 0.9 + step], motion="static", friction=0.8)
    belts = [conveyor(body=key, direction=[1, 0, 0], speed=speed) for key in ("first", "second")]
    return scene(first, second, crate([-1, 0, 1 + size[2] / 2], size=size, **cargo), *more, conveyors=belts)


def then_at(speed):
    data = line()
    data["conveyors"][1]["speed"] = speed
    return data


def on_a_ramp(friction):
    ramp = block("ramp", [4, 2, 0.2], [0, 0, 1], motion="static", rotation=turn("y", 20), friction=0.5)
    return scene(
        ramp,
        *(
            crate([0.12, y, 1.329], f"crate{y > 0}".lower(), rotation=turn("y", 20), friction=friction)
            for y in (-0.5, 0.5)
        ),
    )


def on_a_turntable(speed):
    table = body("table", shapes=[shape("cylinder", radius=1.5, height=0.2)], position=[0, 0, 0.2], mass=100)
    axes = {"axis_a": [0, 0, 1], "axis_b": [0, 0, 1], "motor": {"speed": speed, "max_effort": 900}}
    return scene(table, crate([1, 0, 0.55]), joints=[joint(body_a="table", body_b=None, anchor_b=[0, 0, 0.2], **axes)])


def tiled(make, rise=0, count=3):
    return document(*(make(2 * number, rise * number) for number in range(count)))


def slab(x, z):
    return shape(size=[2, 2, 0.2], position=[x, 0, z])


def gate(thickness, **fields):
    return block("gate", [thickness, 2, 2], [0, 0, 1], motion="static", **fields)


def shot(**fields):
    return body("shot", shapes=[shape("sphere", radius=0.25)], position=[-2.5, 0, 1], velocity=[60, 0, 0], **fields)


def far_belt(x):
    host = block("belt", [4, 1, 0.2], [x, 0, 0], motion="static")
    return scene(host, ground=None, conveyors=[conveyor(body="belt", direction=[1, 0, 0], speed=0.1)])


def on_a_plateau(z):
    land = shape("heightfield", sample_count=4, cell_size=[2, 2], heights=[5] * 16)
    return scene(crate([0.4, 0.3, z]), ground=land)


def debris(ignores):
    return scene(crate([0, 0, 0.25], layer="debris"), layers=[record(key="debris", ignores=[ignores])])


FAULTY = {
    "sunk crate": twins("body-starts-inside", "/bodies/0", lambda z: scene(crate([0, 0, z])), 0.02, 0.24),
    "crate under a mesh": twins("body-starts-inside", "/bodies/0", lambda z: scene(crate([1, 1, z]), ground=grid()), -0.25, 0.25),
    "crate under high terrain": twins("body-starts-inside", "/bodies/0", on_a_plateau, 1, 5.25),
    "crate that ignores the floor": twins("body-leaves-place", "/bodies/0", debris, "default", "debris", False),
    "crate on a sensor": twins("body-leaves-place", "/bodies/1", lambda sensor: scene(BENCH | {"sensor": sensor}, crate([0, 0, 1.25])), True, False, False),
    "crate in a ram's way": twins("body-leaves-place", "/bodies/1", lambda x: ram(10, x, limits=[0, 1.5]), 1, 2.2, False),
    "crates in each other": twins("body-starts-inside", "/bodies/1", lambda x: scene(crate([0, 0, 0.25]), crate([x, 0, 0.25], "next")), 0.2, 0.5),
    "safe on a carton": twins("body-crushed", "/bodies/0", lambda mass: scene(crate([0, 0, 0.25], mass=mass), crate([0.03, 0, 0.75], "safe", mass=500)), 0.1, 80),
    "crate off a ledge": twins("body-leaves-place", "/bodies/1", lambda x: scene(BENCH, crate([x, 0, 1.25])), 0.6, 0.35),
    "crate on a ramp": twins("body-leaves-place", "/bodies/1", on_a_ramp, 0.05, 0.8),
    "crate on a turntable": twins("body-leaves-place", "/bodies/1", on_a_turntable, 5, 0.5, False),
    "long fall": twins("body-tunnels", "/bodies/0", lambda ccd: scene(crate([1, 1, 20], size=[0.2] * 3, ccd=ccd), ground=grid()), False, True),
    "shot through a wall": twins("body-tunnels", "/bodies/1", lambda ccd: scene(gate(0.1), shot(ccd=ccd)), False, True),
    "shot through a sensor": twins("sensor-skipped", "/bodies/0", lambda size: scene(gate(size, sensor=True), shot()), 0.2, 1.2, False),
    "book on its edge": twins("body-tunnels", "/body", lambda ccd: prop(shape(size=[0.16, 0.07, 0.24]), ccd=ccd), False, True),
    "slow belts": twins("cargo-sleeps", "/bodies/2", lambda sleeps: line(speed=0.03, allow_sleeping=sleeps), True, False),
    "step up": twins("cargo-stops", "/bodies/1", lambda step: line(step=step), 0.08, -0.01),
    "step up on slow belts": twins("cargo-stops", "/bodies/1", lambda step: line(step=step, speed=0.02, allow_sleeping=False), 0.08, 0),
    "wide gap": twins("cargo-trips", "/bodies/1", lambda gap: line(gap=gap), 0.6, 0.02),
    "low beam": twins("cargo-stops", "/bodies/3", lambda z: line(block("beam", [0.1, 2, 0.2], [0.6, 0, z], motion="static")), 1.15, 1.5, False),
    "tall cargo": twins("cargo-trips", "/bodies/2", lambda z: line(speed=2, size=(0.2, 0.3, z)), 0.9, 0.2),
    "belts head on": twins("cargo-stops", "/bodies/1", then_at, -1, 1),
    "fast belt, then slow": twins("cargo-sleeps", "/bodies/2", then_at, 0.03, 0.5),
    "sunk stack": twins("body-starts-inside", "/bodies/0", lambda z: scene(crate([0, 0, z]), crate([0, 0, z + 0.5], "upper")), 0.05, 0.25),
    "box tiles": twins("floor-seam", "/shapes/", lambda rise: tiled(slab, rise), 0, 0.2, False),
    "hull tiles": twins("floor-seam", "/shapes/", lambda rise: tiled(lambda x, z: shape("convex", points=cube(2, 2, 0.2), position=[x, 0, z]), rise), 0, 0.2, False),
    "mesh tiles": twins("floor-seam", "/shapes/", lambda meshes: document(*map(mesh, meshes)), [sheet(2, 2), sheet(2, 2, (2, 0, 0))], [sheet(2, 2) + sheet(2, 2, (2, 0, 0))], False),
    "ramp in two": twins("floor-seam", "/shapes/", lambda z: document(mesh(sheet(2, 2, rise=0.5)), mesh(sheet(2, 2, (2, 0, z), 0.5))), 0.5, 0.8, False),
    "thin sensor": twins("thin-sensor", "/bodies/0", lambda size: scene(gate(size, sensor=True)), 0.02, 0.3, False),
    "far crate": twins("far-from-origin", "/bodies/0", lambda x: scene(crate([x, 0, 0.25]), ground=None), 20_000, 2000, False),
    "far belt": twins("frozen-by-distance", "/conveyors/0", far_belt, 40_000, 2000, False),
}  # fmt: skip

_LEGS = [shape(size=[0.1, 0.1, 0.8], position=[x, y, 0.4]) for x in (-0.6, 0.6) for y in (-0.6, 0.6)]
_TABLE = body("table", motion="static", shapes=[*_LEGS, shape(size=[1.3, 1.3, 0.1], position=[0, 0, 0.85])])
_GHOSTS = [record(key="ghost", ignores=["cargo"]), record(key="cargo")]
_STOP = block("stop", [0.1, 1, 0.5], [2.45, 0, 1.25], motion="static")

SOUND = {
    "crate in mid-air": scene(crate([0, 0, 2])),
    "stack in mid-air": scene(crate([0, 0, 2]), crate([0, 0, 2.5], "upper")),
    "stack placed by eye": scene(*(crate([0, 0, 0.26 + 0.51 * level], f"crate{level}") for level in range(4))),
    "stack with no floor": scene(crate([0, 0, 0.25]), crate([0, 0, 0.75], "upper"), ground=None),
    "stool under a table": scene(_TABLE, crate([0.3, 0.3, 0.25]), ground=None),
    "ball under a hopper": scene(block("hopper", [1, 1, 0.2], [0, 0, 3], motion="static"), crate([0, 0, 2.5]), ground=None),
    "skittle and ball": scene(crate([0, 0, 0.5], size=(0.3, 0.3, 1), mass=1), body("ball", shapes=[shape("sphere", radius=0.3)], position=[-1.5, 0, 0.3], velocity=[5, 0, 0])),
    "ghost in a crate": scene(crate([0, 0, 0.25], layer="cargo"), crate([0.1, 0, 0.25], "ghost", layer="ghost"), layers=_GHOSTS),
    "crate in a sensor": scene(gate(1, sensor=True), crate([0, 0, 0.25])),
    "crate above a sensor": scene(BENCH | {"sensor": True}, crate([0, 0, 1.5])),
    "floating crate": scene(crate([0, 0, 2], gravity_factor=0)),
    "crate on a wall, in sideways gravity": scene(gate(0.2), crate([0.35, 0, 1]), ground=None, settings={"object_gravity": [-9.81, 0, 0]}),
    "queue at a stop": line(_STOP, *(crate([x, 0, 1.125], f"at{int(10 * x)}", (0.5, 0.5, 0.25)) for x in (0.4, 1, 1.6))),
    "seam under a wall": document(slab(0, 0), slab(2, 0), shape(size=[0.2, 2, 2], position=[1, 0, 1.1])),
    "two small blocks": document(*(shape(size=[0.6] * 3, position=[x, 0, 0]) for x in (0, 0.6))),
}  # fmt: skip
