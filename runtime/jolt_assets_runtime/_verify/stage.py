"""Runs trials side by side, each at a place of its own in a shared world."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Final, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np

from jolt_assets import Document, JoltAssetsError, models
from jolt_assets._base.progress import counting
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.engine import Body, Floats, Instance, Shape, World, is_finite, use_shape_cache

# Past this a step's cost is in proportion to its bodies, so a larger world would only take more memory.
BODIES_PER_WORLD: Final = 2048
_ROAMING: Final = 3000.0  # m; at Jolt's greatest speed, no body of a trial gets farther from its asset
_WIDEST_SPACING: Final = 2.0**20  # m; farther out, rounding would show, so a vaster asset runs alone
_ROOM_FOR_BODIES: Final = 2**23

Measured = TypeVar("Measured")
Script: TypeAlias = Generator[None, None, Measured]
"""A generator that drives a trial and returns what it measured. Each `yield` lets one step pass."""


@dataclass(frozen=True, eq=False)
class Trial(Generic[Measured]):
    """A scene, and what is done to it. It holds no state, so it can be run again, alone or in other company."""

    asset: Asset
    scene: Document
    script: Callable[[Take], Script[Measured]]
    props: int = 1
    """How many bodies the script adds."""


class BreakdownError(Exception):
    """A trial could not be simulated. It stands in the place of that trial's result."""


class Crossing(NamedTuple):
    """A point on a surface, and the surface's normal, in the asset's frame."""

    point: Floats
    normal: Floats


class Moment(NamedTuple):
    """When a fault shows in a trial, for its replay."""

    seconds: float
    place: Crossing | None = None
    """Where a body goes through a surface, catches on it or is stopped by it."""


class Take:
    """One run of a trial."""

    def __init__(self, world: World, trial: Trial[Any], origin: Floats) -> None:
        self.world = world
        self.origin = origin
        self.step_seconds = 1 / trial.asset.settings.fixed_frame_rate
        use_shape_cache(world, trial.asset.shapes)
        self.instance: Instance = world.instantiate(trial.scene, origin)
        self.props: list[Body] = []
        self.doubles: dict[Body, models.Control] = {}
        """The control that a prop is a still copy of."""
        self.finger: Body | None = None
        """The prop that stands for the player's finger."""
        self.moment: Moment | None = None
        self.met: Sequence[Body] = ()

    def steps(self, seconds: float) -> int:
        return max(1, round(seconds / self.step_seconds))

    def wait(self, seconds: float) -> Script[None]:
        for _ in range(self.steps(seconds)):
            yield

    def add(self, shape: Shape, position: Floats, rotation: Any = (0, 0, 0, 1), **options: Any) -> Body:
        """Add a body that is not the asset's, such as a floor. `position` is in the asset's frame."""
        self.props.append(self.world.create_body(shape, self.origin + position, rotation, **options))
        return self.props[-1]

    def mark(self, *met: Body, place: Crossing | None = None) -> None:
        """Note for a replay that the fault shows now, and which bodies the faulty part meets. The first call counts."""
        if not self.moment:
            self.moment = Moment(self.world.time, place)
            self.met = met

    def end(self) -> None:
        self.instance.destroy()
        for prop in self.props:
            prop.destroy()


def run_trials(trials: Sequence[Trial[Any]]) -> list[Any]:
    """Run trials, and return for each what it measured or a BreakdownError.

    Trials share a world only if each would have had the same one alone.
    """
    alike: dict[Hashable, list[Trial[Any]]] = defaultdict(list)
    for trial in dict.fromkeys(trials):
        alike[_conditions(trial)].append(trial)
    results: dict[Trial[Any], Any] = {}
    with counting("trials", sum(map(len, alike.values()))) as count:
        for batch in (batch for group in alike.values() for batch in _batches(group)):
            results.update(zip(batch, _run_or_split(batch), strict=True))
            count(len(results))
    return [results[trial] for trial in trials]


def _conditions(trial: Trial[Any]) -> Hashable:
    settings = trial.asset.settings
    if _spacing(trial) > _WIDEST_SPACING:
        return trial
    layers = frozenset((layer.key, *layer.ignores) for layer in trial.scene.layers)
    return settings.object_gravity, settings.character_gravity, settings.fixed_frame_rate, layers, _spacing(trial)


def _spacing(trial: Trial[Any]) -> float:
    return float(2.0 ** math.ceil(math.log2(2 * (trial.asset.reach + _ROAMING))))


def _batches(trials: list[Trial[Any]]) -> Iterator[list[Trial[Any]]]:
    batch: list[Trial[Any]] = []
    count = 0
    for trial in trials:
        size = trial.props + len(trial.scene.bodies) + len(trial.scene.controls)
        if batch and count + size > BODIES_PER_WORLD:
            yield batch
            batch = []
            count = 0
        batch.append(trial)
        count += size
    yield batch


def _run_or_split(trials: list[Trial[Any]]) -> list[Any]:
    """Run trials in one world. If it breaks down, halve it until the trial that is to blame runs alone."""
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            return _run(trials)
    except (ArithmeticError, np.linalg.LinAlgError, JoltAssetsError) as error:
        if len(trials) == 1:
            return [BreakdownError(error.message if isinstance(error, JoltAssetsError) else "its numbers overflow")]
    half = len(trials) // 2
    return _run_or_split(trials[:half]) + _run_or_split(trials[half:])


def _run(trials: list[Trial[Any]]) -> list[Any]:
    settings: models.Settings = trials[0].asset.settings.model_copy(update={"max_bodies": _ROOM_FOR_BODIES})
    results: list[Any] = [None] * len(trials)
    with World(settings, max_events=0) as world:
        origins = _places(len(trials), _spacing(trials[0]))
        takes = [Take(world, trial, origin) for trial, origin in zip(trials, origins, strict=True)]
        running = {index: trial.script(takes[index]) for index, trial in enumerate(trials)}
        while True:
            for index, script in list(running.items()):
                try:
                    next(script)
                except StopIteration as stop:
                    results[index] = stop.value
                    del running[index]
                    takes[index].end()
            if not running:
                return results
            world.step()
            if not is_finite(world):
                raise FloatingPointError


def _places(count: int, spacing: float) -> Floats:
    """Return an origin for each trial. They fill a cube, which keeps coordinates small and so precise."""
    side = math.ceil(count ** (1 / 3) - 1e-9)
    steps = (np.arange(side) - side // 2) * spacing
    return np.array(list(itertools.product(steps, repeat=3)))[:count]
