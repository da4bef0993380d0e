"""A level of 1.3 million triangles through each command, against one of a tenth the size."""

from __future__ import annotations

import json
import shutil
import uuid
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import trimesh

import jolt_assets
from benchmarks.ground import rough_ground
from benchmarks.harness import Comparison, Measure, side_by_side, time_command
from jolt_assets._base.formats import FORMAT

_SIDES = (810, 256)  # vertices along the edge of a terrain, for 1.3 million triangles and 130,000
# Linear growth gives 10, and the fixed cost of starting makes it less.
_TARGET = 12


def run(scratch: Path) -> Iterator[Comparison]:
    large, small = (_write_level(scratch / str(side), side) for side in _SIDES)
    triangles = [f"{2 * (side - 1) ** 2:,}" for side in _SIDES]
    steps: dict[str, Callable[[Path], Measure]] = {
        "Convert and cook a level": _convert,
        "Cook an inline level": _cook,
        "Validate a cooked level": lambda folder: time_command("jolt-assets", "validate", folder / "out"),
        "Diff two versions of a cooked level": _diff,
    }
    for work, step in steps.items():
        ours, peer = side_by_side(partial(step, large), partial(step, small), rounds=2)
        yield Comparison(f"{work} of {triangles[0]} triangles", ours, f"{triangles[1]} triangles", peer, _TARGET)


def _convert(folder: Path) -> Measure:
    shutil.rmtree(folder / "out", ignore_errors=True)
    return time_command("jolt-assets", "convert", folder / "level.glb", "-o", folder / "out", "--cook")


def _cook(folder: Path) -> Measure:
    shutil.rmtree(folder / "out", ignore_errors=True)  # or it would find its buffers up to date
    return time_command("jolt-assets", "cook", folder / "level.json", "-o", folder / "out")


def _diff(folder: Path) -> Measure:
    """One vertex has moved, which cooking hides among new buffers."""
    if not (folder / "edited").exists():
        document = json.loads((folder / "level.json").read_bytes())
        document["shapes"][0]["vertices"][0][2] += 0.1
        (folder / "edited").mkdir()
        (folder / "edited" / "level.json").write_text(json.dumps(document, separators=(",", ":")), encoding="utf-8")
        jolt_assets.cook(folder / "edited", output=folder / "edited")
    return time_command("jolt-assets", "diff", folder / "out", folder / "edited", expected_status=1)


def _write_level(folder: Path, side: int) -> Path:
    """Rough ground as one mesh, in a GLB and in a document."""
    vertices, triangles = rough_ground(side)
    folder.mkdir()
    trimesh.Trimesh(vertices[:, [0, 2, 1]] * (1, 1, -1), triangles, process=False).export(folder / "level.glb")
    mesh = {"id": str(uuid.UUID(int=1, version=4)), "type": "mesh", "vertices": vertices.tolist()}
    header = {"format": FORMAT, "version": 1, "configuration_id": str(uuid.UUID(int=side, version=4))}
    document = header | {"shapes": [mesh | {"triangles": triangles.tolist()}]}
    (folder / "level.json").write_text(json.dumps(document, separators=(",", ":")), encoding="utf-8")
    return folder
