"""Building a project of many small models: from nothing, with nothing to do, and after one change."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import trimesh

from benchmarks.harness import Comparison, Measure, side_by_side, time_command

_MODELS = 1000
_ROUNDS = 5
_SMALL_FILE = Path(__file__).parents[1] / "samples" / "cockpit_panel.json"
_RECIPE = '[[build]]\nsource = "art/*.obj"\noutput = "assets"\nas = "convex"\ncook = true\n'


def run(scratch: Path) -> Iterator[Comparison]:
    large, small = _project(scratch / "large", _MODELS), _project(scratch / "small", _MODELS // 10)
    model = large / "art" / "rock0.obj"
    build = partial(time_command, "jolt-assets", "build", large)
    validate = partial(time_command, "jolt-assets", "validate", _SMALL_FILE)
    convert = partial(time_command, "jolt-assets", "convert", model, "--as", "convex", "--cook", "-o", scratch / "one")
    work = f"Build {_MODELS:,} small models"

    whole, tenth = side_by_side(partial(_build_afresh, large), partial(_build_afresh, small), 2)
    one_conversion, one_validation = side_by_side(convert, validate, _ROUNDS)
    yield Comparison(work, whole, "a `convert` command for each", Measure(one_conversion.seconds * _MODELS), 0.1)
    yield Comparison(work, whole, f"{_MODELS // 10} models", tenth, 12)

    idle, one_validation = side_by_side(build, validate, _ROUNDS)
    yield Comparison(f"{work}, with nothing to do", idle, "validating one file", one_validation, 3)

    seeds = count(_MODELS)

    def build_after_a_change() -> Measure:
        _write_rock(model, next(seeds))
        return build()

    changed, one_conversion = side_by_side(build_after_a_change, convert, _ROUNDS)
    allowed = Measure(3 * one_validation.seconds + one_conversion.seconds)
    yield Comparison(f"{work}, after one has changed", changed, "converting it, and validating 3 times", allowed, 1)


def _project(folder: Path, models: int) -> Path:
    (folder / "art").mkdir(parents=True)
    (folder / "jolt-assets.toml").write_text(_RECIPE)
    for number in range(models):
        _write_rock(folder / "art" / f"rock{number}.obj", number)
    return folder


def _write_rock(path: Path, seed: int) -> None:
    rock = trimesh.creation.icosphere(1)
    rock.vertices *= np.random.default_rng(seed).uniform(0.3, 0.6, 3)
    rock.export(path)


def _build_afresh(project: Path) -> Measure:
    shutil.rmtree(project / "assets", ignore_errors=True)
    (project / "jolt-assets.lock").unlink(missing_ok=True)
    return time_command("jolt-assets", "build", project)
