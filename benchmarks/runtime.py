"""The CPU time of a step of the runtime: against real Jolt (npm `jolt-physics`), and against its own small cases."""

from __future__ import annotations

import json
import math
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.harness import Comparison, Measure, side_by_side
from jolt_assets.models import Settings
from jolt_assets_runtime import Body, Shape, World

_JOLT_SCRIPT = Path(__file__).parents[1] / "tests" / "jolt" / "time_stacks.mjs"
_STACK_HEIGHT = 5
_WARM_UP, _STEPS = 60, 120
_GREATEST_DRIFT = 0.05  # m; a stack that strays further is not standing
_FLOOR = Shape.box((400, 400, 1)).placed((0, 0, -0.5))
_GRID_SIDE = 256  # vertices, of which a mesh may have 256²
_TRIANGLES = 131072


def run(scratch: Path) -> Iterator[Comparison]:
    ours, peer = side_by_side(lambda: _time_stacks(1000), lambda: _time_jolt_stacks(1000), rounds=3)
    yield Comparison("Step 1,000 awake boxes in stacks of five", ours, "jolt-physics", peer, 5)

    many, few = side_by_side(lambda: _time_stacks(10000), lambda: _time_stacks(1000), rounds=2)
    yield Comparison("Step 10,000 such boxes", many, "1,000 boxes", few, 12)
    yield Comparison("Step 10,000 sleeping boxes", _time_sleepers(10000), "1,000 awake boxes", few, 1 / 100)

    hull, terrain = _hull(), _terrain()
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


def stack_positions(count: int) -> list[tuple[float, float, float]]:
    """Unit boxes in a square of stacks, each box up to 3 cm off the middle of its stack."""
    side = math.ceil(math.sqrt(count / _STACK_HEIGHT))
    places = [(*divmod(index // _STACK_HEIGHT, side), index % _STACK_HEIGHT, index) for index in range(count)]
    return [(2 * x + 0.03 * math.sin(i), 2 * y + 0.03 * math.cos(i), z + 0.5) for y, x, z, i in places]


def _stacks(count: int, *, allow_sleeping: bool) -> tuple[World, Sequence[Body]]:
    world, box = World(Settings(max_bodies=count + 1)), Shape.box((1, 1, 1))
    world.create_body(_FLOOR)
    boxes = [
        world.create_body(box, at, motion="dynamic", allow_sleeping=allow_sleeping) for at in stack_positions(count)
    ]
    for _ in range(_WARM_UP):
        world.step()
    return world, boxes


def _time_steps(step: Callable[[], None], count: int) -> Measure:
    start = time.process_time()
    for _ in range(count):
        step()
    return Measure((time.process_time() - start) / count)


def _time_stacks(count: int) -> Measure:
    world, boxes = _stacks(count, allow_sleeping=False)
    measure = _time_steps(world.step, _STEPS)
    _require_standing(max(map(math.dist, (box.position for box in boxes), stack_positions(count))))
    return measure


def _time_jolt_stacks(count: int) -> Measure:
    node = shutil.which("node")
    if not node or not (_JOLT_SCRIPT.parent / "node_modules" / "jolt-physics").is_dir():
        raise SystemExit("The runtime's benchmark needs Node, and: npm install --prefix tests/jolt")
    command = [node, str(_JOLT_SCRIPT), str(count), str(_WARM_UP), str(_STEPS)]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    _require_standing(result["drift"])
    return Measure(result["seconds"])


def _require_standing(drift: float) -> None:
    if not drift <= _GREATEST_DRIFT:
        raise RuntimeError(f"a box strayed by {drift:.3f} m, so the time means nothing")


def _time_sleepers(count: int) -> Measure:
    world, boxes = _stacks(count, allow_sleeping=True)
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
