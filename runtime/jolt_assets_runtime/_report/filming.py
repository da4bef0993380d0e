"""Runs trials and scenarios once more, in front of a camera. `verify` itself records nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Final, NamedTuple

import numpy as np

from jolt_assets import Document, JoltAssetsError
from jolt_assets._check.toolkit import frame_rate, pointer
from jolt_assets._format.scenarios import RayExpectation, Scenario, ValueExpectation
from jolt_assets._geometry.toolkit import Frame
from jolt_assets_runtime._report.blame import Blame, body_pointers, culprits_at
from jolt_assets_runtime._report.camera import Camera, is_floor
from jolt_assets_runtime._report.pieces import arrow
from jolt_assets_runtime._verify.checks import Verdict
from jolt_assets_runtime._verify.engine import Body, Control, Instance, World, as_quaternion
from jolt_assets_runtime._verify.scenarios.run import Performance
from jolt_assets_runtime._verify.scenarios.stage import Stage
from jolt_assets_runtime._verify.stage import Moment, Script, Take, Trial

_TAIL: Final = 0.25  # s; a trial stops the moment that it knows, which is too soon for the eye


class Footage(NamedTuple):
    """A filmed trial, with the moment that it marked and the names of the bodies that it then met."""

    camera: Camera
    moment: Moment
    met: list[str]
    doubled: list[str]
    """The keys of the controls whose copies are among those."""
    finger: str
    """The name of the player's finger, if the trial has one."""

    def blame(self, verdict: Verdict, document: Document) -> Blame:
        obstacles = [body_pointers(document)[verdict.obstacle.key]] if verdict.obstacle else self.met
        originals = [f"/controls/{at}" for at, control in enumerate(document.controls) if control.key in self.doubled]
        culprits = culprits_at(document, verdict.problem.path)
        return Blame(culprits, obstacles, verdict.moment or self.moment, originals, finger=self.finger)


def filmed(trial: Trial[Any]) -> Trial[Footage]:
    return Trial(trial.asset, trial.scene, partial(_film, trial), trial.props)


def _film(trial: Trial[Any], take: Take) -> Script[Footage]:
    camera = Camera(take.step_seconds, take.origin)
    cast, controls = _by_pointer(trial.asset.document, take.instance)

    def shooting(script: Script[Any]) -> Script[None]:
        for _ in script:
            camera.shoot(cast, ((prop, _label(take, prop)) for prop in take.props), controls)
            yield

    yield from shooting(trial.script(take))
    moment = take.moment or Moment(take.world.time)
    yield from shooting(take.wait(_TAIL))
    doubled = [take.doubles[body].key for body in take.met if body in take.doubles]
    finger = camera.names[take.finger] if take.finger else ""
    return Footage(camera, moment, [camera.names[body] for body in take.met], doubled, finger)


def _label(take: Take, prop: Body) -> str:
    if prop is take.finger:
        return "a finger"
    if control := take.doubles.get(prop):
        return f"the {control.type.replace('_', ' ')} “{control.name or control.key}”"
    return "the test floor" if is_floor(prop.shape) else f"a test {prop.shape.type.replace('_', ' ')}"


class _FilmedWorld(World):
    before_step: Callable[[], None]

    def step(self) -> None:
        self.before_step()
        super().step()


def film_scenario(scenario: Scenario, asset: Document) -> tuple[Camera, dict[str, Blame]] | None:
    """Return a recording of a scenario as far as it gets, and the blame for each failure by its finding's pointer.

    Returns None if it can't be set up.
    """
    rate = frame_rate(asset)
    with _FilmedWorld() as world, suppress(JoltAssetsError):
        stage = Stage(world, scenario, asset)
        camera = Camera(1 / rate, mount=Frame.at(scenario.position, as_quaternion(scenario.rotation)))
        cast, controls = _by_pointer(asset, stage.instance)
        own = set(cast.values())

        def props() -> Iterator[tuple[Body, str]]:
            return ((body, f"“{key}”") for body, key in stage.keys.items() if body not in own)

        def shoot() -> None:
            camera.shoot(cast, props(), controls)

        world.before_step = shoot
        performance = Performance(scenario, stage, rate)
        blames = {}
        for problem in performance.problems():  # each comes while the world is as it was then
            section, index = path = problem.path[:2]
            camera.enrol(cast, props())
            moment = Moment(performance.failed_at[path] / rate)
            record = getattr(scenario, str(section))[index]
            blames[pointer(problem.path)] = _blame_for(record, asset, stage, camera.names, moment)
        shoot()
        return camera, blames
    return None


def _blame_for(record: Any, asset: Document, stage: Stage, names: Mapping[Body, str], moment: Moment) -> Blame:
    """Return the blame for an expectation or an action that has just failed."""
    bodies = {key: name for body, name in names.items() if stage.is_called(body, key := stage.keys[body])}
    culprits, obstacles = (
        [bodies[key] for field in fields if (key := getattr(record, field, "")) in bodies]
        for fields in (("body", "hit"), ("other",))
    )
    for field in ("control", "joint", "conveyor"):
        if wanted := getattr(record, field, None):
            for index, part in enumerate(getattr(asset, f"{field}s")):
                culprits += culprits_at(asset, (f"{field}s", index)) if wanted in (part.key, part.id) else []
    blame = Blame(culprits, obstacles, moment)
    if isinstance(record, RayExpectation):
        hit = stage.world.raycast(record.start, record.end, layers=record.layers)
        ray = arrow(record.start, record.end).named("ray", "", "the ray", "")
        return blame._replace(obstacles=[names[hit.body]] if hit else [], guides=[ray])
    if isinstance(record, ValueExpectation):
        values = record.equals, record.at_least, record.at_most
        parts = (np.ravel(value).tolist() for value in values if value is not None)  # a joystick's has two
        return blame._replace(expected=[part for some in parts for part in some])
    return blame


def _by_pointer(document: Document, instance: Instance) -> tuple[dict[str, Body], dict[str, Control]]:
    """Return, by JSON Pointer, the bodies and controls of an instance of the document or of a part of it."""
    controls = {
        f"/controls/{index}": instance.controls[record.key]
        for index, record in enumerate(document.controls)
        if record.key in instance.controls
    }
    pointers = body_pointers(document)
    cast = {pointers[key]: body for key, body in instance.bodies.items()}
    return cast | {name: control.body for name, control in controls.items()}, controls
