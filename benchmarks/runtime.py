"""The CPU time of a step of the runtime: against real Jolt (npm `jolt-physics`), and against its own small cases."""

from __future__ import annotations

import json
import math
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Comparison, Measure, side_by_side, time_command
from jolt_assets.models import Settings
from jolt_assets_runtime import Body, Shape, World

_JOLT_SCRIPT = Path(__file__).parents[1] / "tests" / "jolt" / "time_steps.mjs"
_STACK_HEIGHT = 5
_WARM_UP = 60
_STEPS = 120
_GREATEST_DRIFT = 0.05  # m; a stack that strays further is not standing
_HIGHEST_PILE = 1.5  # m; bodies that end higher on average have not come down
_FLOOR = Shape.box((400, 400, 1)).placed((0, 0, -0.5))
_GRID_SIDE = 256  # vertices, of which a mesh may have 256²
_TRIANGLES = 131072


@dataclass(frozen=True)
class _Scene:
    """Dynamic bodies above the floor, as both engines take them."""

    shapes: list[dict[str, Any]]
    bodies: list[tuple[int, Sequence[float], Sequence[float]]]
    """The number of each one's shape, its position and its rotation."""
    friction: float
    stands: bool


def run(scratch: Path) -> Iterator[Comparison]:
    stacks = _stacks(1000)
    many_stacks = _stacks(10000)
    pile = _pile(300)
    ours, peer = side_by_side(lambda: _time_scene(stacks), lambda: _time_in_jolt(stacks), rounds=3)
    ours = replace(ours, peak_megabytes=_peak_megabytes(1000))
    yield Comparison("Step 1,000 awake boxes in stacks of five", ours, "jolt-physics", peer, 5)

    many, few = side_by_side(lambda: _time_scene(many_stacks), lambda: _time_scene(stacks), rounds=2)
    many = replace(many, peak_megabytes=_peak_megabytes(10000))
    yield Comparison("Step 10,000 such boxes", many, "1,000 boxes", few, 12)
    yield Comparison("Step 10,000 sleeping boxes", _time_sleepers(many_stacks), "1,000 awake boxes", few, 1 / 100)

    ours, peer = side_by_side(lambda: _time_scene(pile), lambda: _time_in_jolt(pile), rounds=2)
    yield Comparison("Step a collapsing pile of 300 mixed shapes", ours, "jolt-physics", peer, 6)

    hull = _hull()
    terrain = _terrain()
    compound = Shape.compound(hull.placed((0.7 * (i % 6) - 1.75, 0.7 * (i // 6) - 1.05, 0)) for i in range(22))
    # At rest a body reuses its contacts, as in Jolt. Only a moving one needs them found in each step.
    for manner, speed in (("resting", 0.0), ("sliding", 1.0)):
        for work, shape, ground in (
            (f"one hull on {_TRIANGLES:,} uneven triangles", hull, terrain),
            ("a 22-hull compound on a floor", compound, _FLOOR),
        ):
            one, other = _timer(shape, ground, speed), _timer(hull, _FLOOR, speed)
            ours, peer = side_by_side(one, other, rounds=5)
            yield Comparison(f"Step {work}, {manner}", ours, f"one hull on a box, {manner}", peer, 4)


def _stacks(count: int) -> _Scene:
    """Unit boxes in a square of stacks, each box up to 3 cm off the middle of its stack."""
    side = math.ceil(math.sqrt(count / _STACK_HEIGHT))
    places = [(*divmod(index // _STACK_HEIGHT, side), index % _STACK_HEIGHT, index) for index in range(count)]
    positions = [(2 * x + 0.03 * math.sin(i), 2 * y + 0.03 * math.cos(i), z + 0.5) for y, x, z, i in places]
    return _Scene([{"type": "box", "size": (1, 1, 1)}], [(0, at, (0, 0, 0, 1)) for at in positions], 0.2, stands=True)


def _pile(count: int) -> _Scene:
    """Shapes about 0.6 m across, turned at random, in layers of five by five that fall on each other."""
    chance = np.random.default_rng(1)

    def directions(number: int, length: int) -> Any:
        vectors = chance.normal(size=(number, length))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    shapes: list[dict[str, Any]] = [
        {"type": "box", "size": (0.6, 0.5, 0.4)},
        {"type": "sphere", "radius": 0.3},
        {"type": "capsule", "radius": 0.2, "height": 0.8},
        {"type": "cylinder", "radius": 0.25, "height": 0.5},
        {"type": "tapered_cylinder", "top_radius": 0, "bottom_radius": 0.3, "height": 0.5},
        {"type": "convex", "points": (0.35 * directions(20, 3)).tolist()},
    ]
    bodies = [
        (index % len(shapes), (0.9 * (index % 5), 0.9 * (index // 5 % 5), 0.5 + 0.9 * (index // 25)), rotation)
        for index, rotation in enumerate(directions(count, 4).tolist())
    ]
    return _Scene(shapes, list(bodies), 0.6, stands=False)


def _warmed_up(scene: _Scene, *, allow_sleeping: bool = False) -> tuple[World, Sequence[Body]]:
    world = World(Settings(max_bodies=len(scene.bodies) + 1))
    world.create_body(_FLOOR, friction=scene.friction)
    shapes = [getattr(Shape, fields.pop("type"))(**fields) for fields in map(dict, scene.shapes)]
    options: dict[str, Any] = {"motion": "dynamic", "friction": scene.friction, "allow_sleeping": allow_sleeping}
    bodies = [world.create_body(shapes[number], at, rotation, **options) for number, at, rotation in scene.bodies]
    for _ in range(_WARM_UP):
        world.step()
    return world, bodies


def _peak_megabytes(boxes: int) -> float | None:
    """Of a whole process that makes so many boxes and warms them up."""
    work = f"from benchmarks import runtime; runtime._warmed_up(runtime._stacks({boxes}))"
    return time_command("python", "-c", work).peak_megabytes


def _time_steps(step: Callable[[], None], count: int) -> Measure:
    start = time.process_time()
    for _ in range(count):
        step()
    return Measure((time.process_time() - start) / count)


def _time_scene(scene: _Scene) -> Measure:
    world, bodies = _warmed_up(scene)
    measure = _time_steps(world.step, _STEPS)
    _require_sound(scene, [body.position for body in bodies])
    return measure


def _time_in_jolt(scene: _Scene) -> Measure:
    node = shutil.which("node")
    if not node or not (_JOLT_SCRIPT.parent / "node_modules" / "jolt-physics").is_dir():
        raise SystemExit("The runtime's benchmark needs Node, and: npm install --prefix tests/jolt")
    request = json.dumps(vars(scene) | {"warm_up": _WARM_UP, "steps": _STEPS}).encode()
    result = json.loads(subprocess.run([node, _JOLT_SCRIPT], input=request, capture_output=True, check=True).stdout)
    _require_sound(scene, result["ends"])
    return Measure(result["seconds"])


def _require_sound(scene: _Scene, ends: Sequence[Sequence[float]]) -> None:
    if scene.stands:
        drift = max(math.dist(end, start) for end, (_, start, _) in zip(ends, scene.bodies, strict=True))
        if not drift <= _GREATEST_DRIFT:
            raise RuntimeError(f"a box strayed by {drift:.3f} m, so the time means nothing")
    elif not 0 < (height := float(np.mean(ends, axis=0)[2])) < _HIGHEST_PILE:
        raise RuntimeError(f"the pile ended at a mean height of {height:.2f} m, so the time means nothing")


def _time_sleepers(scene: _Scene) -> Measure:
    world, boxes = _warmed_up(scene, allow_sleeping=True)
    for _ in range(_STEPS):
        world.step()
    if any(box.is_active for box in boxes):
        raise RuntimeError("the stacks did not fall asleep")
    return _time_steps(world.step, 100_000)


def _hull() -> Shape:
    """A cut cone of 32 vertices, 0.6 m across its base."""
    angles = np.arange(16) * (math.pi / 8)
    rings = [
        np.column_stack([r * np.cos(angles), r * np.sin(angles), np.full(16, z)]) for r, z in ((0.3, 0), (0.2, 0.3))
    ]
    return Shape.convex(np.concatenate(rings))


def _terrain() -> Shape:
    """Rolling ground in cells of 0.25 m, so that the hull's box covers about twenty triangles."""
    x, y = np.meshgrid(*[(np.arange(_GRID_SIDE) - _GRID_SIDE / 2) / 4] * 2)
    vertices = np.stack([x, y, 0.05 * (np.sin(2 * x) * np.cos(3 * y) - 1)], axis=-1).reshape(-1, 3)
    cells = np.arange(_GRID_SIDE**2).reshape(_GRID_SIDE, _GRID_SIDE)[:-1, :-1].reshape(-1, 1, 1)
    triangles = (cells + np.array([[0, 1, _GRID_SIDE + 1], [0, _GRID_SIDE + 1, _GRID_SIDE]])).reshape(-1, 3)
    # The grid falls a little short of the most triangles allowed; back faces in a far corner make up the rest.
    return Shape.mesh(vertices, np.concatenate([triangles, triangles[: _TRIANGLES - len(triangles), ::-1]]))


def _timer(shape: Shape, ground: Shape, speed: float) -> Callable[[], Measure]:
    def timed() -> Measure:
        world = World()
        world.create_body(ground)
        body = world.create_body(shape, motion="dynamic", allow_sleeping=False)

        def step() -> None:
            if speed:
                body.velocity = (speed, speed / 3, body.velocity[2])
            world.step()

        _time_steps(step, _WARM_UP)
        measure = _time_steps(step, 2 * _STEPS)
        if not -0.2 < body.position[2] < 0.1:
            raise RuntimeError("the body left the ground, so the time means nothing")
        return measure

    return timed
