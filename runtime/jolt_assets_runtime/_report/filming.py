"""Runs trials and scenarios once more, in front of a camera. `verify` itself records nothing."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Final

from jolt_assets import Document, JoltAssetsError
from jolt_assets._check.toolkit import frame_rate
from jolt_assets._format.scenarios import Scenario
from jolt_assets._geometry.toolkit import Frame
from jolt_assets.models._shared import ROOT_KEY
from jolt_assets_runtime._report.camera import Camera
from jolt_assets_runtime._report.drawing import ROOT
from jolt_assets_runtime._verify.engine import Body, Control, Instance, World, as_quaternion
from jolt_assets_runtime._verify.scenarios.run import Performance
from jolt_assets_runtime._verify.scenarios.stage import Stage
from jolt_assets_runtime._verify.stage import Script, Take, Trial

_TAIL: Final = 0.25  # s; a trial stops the moment that it knows, which is too soon for the eye


def filmed(trial: Trial[Any]) -> Trial[Camera]:
    return Trial(trial.asset, trial.scene, partial(_film, trial))


def _film(trial: Trial[Any], take: Take) -> Script[Camera]:
    camera = Camera(take.step_seconds, take.origin)
    cast, controls = _by_pointer(trial.asset.document, take.instance)
    for _ in itertools.chain(trial.script(take), take.wait(_TAIL)):
        camera.shoot(cast, ((prop, "part of the trial") for prop in take.props), controls)
        yield
    return camera


class _FilmedWorld(World):
    before_step: Callable[[], None]

    def step(self) -> None:
        self.before_step()
        super().step()


def film_scenario(scenario: Scenario, asset: Document) -> Camera | None:
    """Return a recording of a scenario as far as it gets, or None if it can't be set up."""
    rate = frame_rate(asset)
    with _FilmedWorld() as world, suppress(JoltAssetsError):
        stage = Stage(world, scenario, asset)
        camera = Camera(1 / rate, mount=Frame.at(scenario.position, as_quaternion(scenario.rotation)))
        cast, controls = _by_pointer(asset, stage.instance)
        own = set(cast.values())

        def shoot() -> None:
            camera.shoot(cast, ((body, f"“{key}”") for body, key in stage.keys.items() if body not in own), controls)

        world.before_step = shoot
        list(Performance(scenario, stage, rate).problems())
        shoot()
        return camera
    return None


def _by_pointer(document: Document, instance: Instance) -> tuple[dict[str, Body], dict[str, Control]]:
    """Return, by JSON Pointer, the bodies and controls of an instance of the document or of a part of it."""
    keys = {ROOT_KEY: ROOT} | {body.key: f"/bodies/{index}" for index, body in enumerate(document.bodies)}
    controls = {
        f"/controls/{index}": instance.controls[record.key]
        for index, record in enumerate(document.controls)
        if record.key in instance.controls
    }
    cast = {keys[key]: body for key, body in instance.bodies.items()}
    return cast | {name: control.body for name, control in controls.items()}, controls
