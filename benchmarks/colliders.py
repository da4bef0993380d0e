"""Compare automatic colliders with V-HACD's and CoACD's: `python -m benchmarks.colliders [FOLDER]`."""

from __future__ import annotations

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
import trimesh
from numpy.typing import ArrayLike

from benchmarks.harness import Comparison, side_by_side, time_command
from jolt_assets import convert
from jolt_assets._geometry.frames import Frame
from jolt_assets._scene.scene import Y_UP
from tests.support import props
from tests.support.fit_judge import Surroundings, corners

# The default tolerance of 2%, and the judge's own error.
_PASSES = 0.025
_HEADER = (
    "| Method | Within 2.5% | Worst fit | Median shapes | Primitives | Points per hull | Median CPU time |\n"
    "|---|---|---|---|---|---|---|"
)


class Shapes(NamedTuple):
    """A collider, with each shape as the points of its hull."""

    hulls: list[ArrayLike]
    primitives: list[ArrayLike]


class Score(NamedTuple):
    """How one method did on one model. `misfit` is a share of the diagonal."""

    shapes: Shapes
    misfit: float
    seconds: float


def ours(path: Path, _: trimesh.Trimesh) -> Shapes:
    made = Shapes([], [])
    for document in convert(path, shape="auto", mirror_x=False).documents:
        for shape in document.shapes:
            fields = shape.model_dump()
            local = fields["points"] if shape.type == "convex" else corners(fields)
            points = Frame.at(shape.position, shape.rotation).place(local)
            (made.hulls if shape.type == "convex" else made.primitives).append(points)
    return made


def vhacd(_: Path, model: trimesh.Trimesh) -> Shapes:
    return Shapes([part["vertices"] for part in trimesh.decomposition.convex_decomposition(model)], [])


def coacd(_: Path, model: trimesh.Trimesh) -> Shapes:
    import coacd

    coacd.set_log_level("off")
    return Shapes([points for points, _ in coacd.run_coacd(coacd.Mesh(model.vertices, model.faces))], [])


METHODS: dict[str, Callable[[Path, trimesh.Trimesh], Shapes]] = {"auto": ours, "vhacdx": vhacd, "coacd": coacd}


def run(scratch: Path) -> Iterator[Comparison]:
    """Yield the time of a dense scan against that of a small prop, which is the suite `colliders`."""
    scan = _write(props.rock(225), scratch / "scan.glb")
    bowl = _write(props.bowl(), scratch / "bowl.glb")
    large, small = side_by_side(
        lambda: time_command("jolt-assets", "convert", scan, "--as", "auto"),
        lambda: time_command("jolt-assets", "convert", bowl, "--as", "auto"),
        rounds=3,
    )
    yield Comparison("Fit a collider to a scan of 202,496 triangles", large, "a bowl of 128", small, 5, 1000)


def _write(model: trimesh.Trimesh, path: Path) -> Path:
    trimesh.Trimesh(model.vertices @ Y_UP.T, model.faces, process=False).export(path)
    return path


def _generated(folder: Path) -> list[Path]:
    models = {
        "table": props.fused(props.TABLE),
        "doorway": props.fused(props.DOORWAY),
        "bowl": props.bowl(),
        "snowman": props.snowman(),
        "rock": props.rock(),
    }
    return [_write(model, folder / f"{name}.glb") for name, model in models.items()]


def _scores(path: Path, methods: list[str]) -> Iterator[Score]:
    read = trimesh.load_scene(path, process=False, skip_materials=True).to_mesh()
    model = trimesh.Trimesh(read.vertices @ Y_UP, read.faces, process=False)
    judge = Surroundings(model)
    for method in methods:
        start = time.process_time()
        shapes = METHODS[method](path, model)
        seconds = time.process_time() - start
        yield Score(shapes, max(judge.fit([np.asarray(s) for s in shapes.hulls + shapes.primitives])), seconds)


def _row(method: str, scores: tuple[Score, ...]) -> str:
    hulls = [len(np.asarray(hull)) for score in scores for hull in score.shapes.hulls]
    counts = [len(score.shapes.hulls) + len(score.shapes.primitives) for score in scores]
    cells = (
        method,
        f"{sum(score.misfit <= _PASSES for score in scores)} of {len(scores)}",
        f"{max(score.misfit for score in scores):.1%}",
        f"{median(counts):g}",
        f"{1 - len(hulls) / sum(counts):.0%}",
        f"{sum(hulls) / max(len(hulls), 1):.0f}",
        f"{median(score.seconds for score in scores):.3g} s",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.colliders", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="holds one prop in each .glb; left out: generated props")
    parser.add_argument("--peers", nargs="*", choices=[*METHODS][1:], help="left out: those that are installed")
    given = parser.parse_args()
    installed = [peer for peer in [*METHODS][1:] if find_spec(peer)]
    peers = installed if given.peers is None else given.peers
    if missing := set(peers) - set(installed):
        parser.error(f"{min(missing)} is not installed")
    methods = ["auto", *peers]
    with tempfile.TemporaryDirectory() as scratch:
        paths = sorted(given.folder.glob("*.glb")) if given.folder else _generated(Path(scratch))
        if not paths:
            parser.error(f"there is no .glb in {given.folder}")
        by_model = [list(_scores(path, methods)) for path in paths]
    print(_HEADER)
    for method, scores in zip(methods, zip(*by_model, strict=True), strict=True):
        print(_row(method, scores))


if __name__ == "__main__":
    main()
