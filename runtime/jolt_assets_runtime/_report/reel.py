"""The recordings of one file: its films, its plots, and the replay of each finding."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Final

import numpy as np

from jolt_assets import Document
from jolt_assets_runtime._report.blame import Blame
from jolt_assets_runtime._report.camera import Camera
from jolt_assets_runtime._report.curves import curve
from jolt_assets_runtime._report.drawing import Drawing
from jolt_assets_runtime._report.film import Film
from jolt_assets_runtime._report.store import Store
from jolt_assets_runtime._verify.engine import Floats

_MOST_CURVES: Final = 40  # of a scenario
_STIRRED: Final = 0.15  # in value units; a sound button sags by less


@dataclass
class Reel:
    """What the page gets of a file's recordings."""

    films: list[dict[str, Any]] = field(default_factory=list)
    blames: dict[int, dict[str, Any]] = field(default_factory=dict)
    """The replay of each finding, by the finding's index in its entry."""
    plots: list[tuple[int, int]] = field(default_factory=list)
    """The plots to show beneath the findings, each as the index of a film and of one of its curves."""


@dataclass
class Recorder:
    """Puts the recordings of one asset on a reel."""

    reel: Reel
    drawing: Drawing
    document: Document
    store: Store

    def add_tour(self, camera: Camera, title: str, control: str) -> None:
        self.reel.plots.append((len(self.reel.films), 0))
        self._add(camera, title, [control], {}, to_its_limits=True)

    def add_trial(self, camera: Camera, title: str, blames: Mapping[int, Blame]) -> None:
        self._add(camera, title, _blamed_controls(camera, blames), blames)

    def add_scenario(self, camera: Camera, blames: Mapping[int, Blame]) -> None:
        """Add a scenario, with a plot of each control that fails or moves. Most of a panel takes no part in one."""
        worked = [name for name in camera.frames[0].readings if _is_worked(camera.readings(name))]
        controls = list(dict.fromkeys([*_blamed_controls(camera, blames), *worked]))[:_MOST_CURVES]
        self.reel.plots += [(len(self.reel.films), number) for number in range(len(controls))]
        self._add(camera, "The scenario", controls, blames)

    def _add(
        self, camera: Camera, title: str, controls: list[str], blames: Mapping[int, Blame], to_its_limits: bool = False
    ) -> None:
        film = Film(camera, self.drawing)
        for number, blame in blames.items():
            plotted = next((at for at, name in enumerate(controls) if name in blame.culprits), None)
            self.reel.blames[number] = blame.packed(film, self.store) | {"film": len(self.reel.films), "curve": plotted}
        records = {f"/controls/{index}": record for index, record in enumerate(self.document.controls)}
        curves = [curve(records[name], camera.readings(name), self.store, to_its_limits) for name in controls]
        self.reel.films.append(film.packed(self.store) | {"title": title, "curves": curves})


def _blamed_controls(camera: Camera, blames: Mapping[int, Blame]) -> list[str]:
    blamed = {name for blame in blames.values() if not blame.finger for name in blame.culprits}
    return [name for name in camera.frames[0].readings if name in blamed]


def _is_worked(readings: Floats) -> bool:
    return bool((readings[:, 2] > 0).any() or (np.abs(readings[:, :2] - readings[0, :2]) > _STIRRED).any())
