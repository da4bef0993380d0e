"""`jolt-assets validate`, with all rules on: against check-jsonschema on our own schema, and at scale."""

from __future__ import annotations

import json
import math
import random
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.harness import Comparison, Measure, side_by_side, time_command

_ROOT = Path(__file__).parents[1]
_PANEL = _ROOT / "samples" / "cockpit_panel.json"
_SCHEMA = _ROOT / "schemas" / "jolt-asset-v3.schema.json"
_DOCUMENTS = 2000
_FAULTS = 100_000
_MOST_MEGABYTES = 300
_CUBE_TRIANGLES = [
    triangle
    for a, b, c, d in ((0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5))
    for triangle in ((a, b, c), (a, c, d))
]


def run(scratch: Path) -> Iterator[Comparison]:
    yield _compare("Validate one small file", _PANEL, [_PANEL], rounds=15, target=0.7)
    for label, with_geometry in (("primitives", False), ("all ten types", True)):
        folder = scratch / label
        files = _write_documents(folder, _DOCUMENTS, with_geometry)
        work = f"Validate {_DOCUMENTS:,} documents of 10 controls and 10 shapes ({label})"
        yield _compare(work, folder, files, rounds=3, target=1 / 30)
    yield _ten_times_as_many(folder, scratch / "many")
    yield from _many_faults(scratch)


def _validate(path: Path, *options: str, expected_status: int = 0) -> Measure:
    return time_command("jolt-assets", "validate", "--strict", *options, path, expected_status=expected_status)


def _compare(work: str, target_path: Path, files: list[Path], rounds: int, target: float) -> Comparison:
    ours, peer = side_by_side(
        lambda: _validate(target_path),
        lambda: time_command("check-jsonschema", "--schemafile", _SCHEMA, *files),
        rounds,
    )
    return Comparison(work, ours, "check-jsonschema", peer, target)


def _ten_times_as_many(usual: Path, many: Path) -> Comparison:
    _write_documents(many, 10 * _DOCUMENTS, with_geometry=True)
    ours, peer = side_by_side(lambda: _validate(many), lambda: _validate(usual), rounds=1)
    work = f"Validate {10 * _DOCUMENTS:,} such documents"
    return Comparison(work, ours, f"{_DOCUMENTS:,} of them", peer, target=11, most_megabytes=_MOST_MEGABYTES)


def _many_faults(folder: Path) -> Iterator[Comparison]:
    sound, broken = folder / "sound.json", folder / "broken.json"
    _write_terrain(sound, quoted=0)
    _write_terrain(broken, quoted=_FAULTS)
    for output_format in ("text", "json"):
        faulty = partial(_validate, broken, "--format", output_format, expected_status=1)
        ours, peer = side_by_side(faulty, partial(_validate, sound, "--format", output_format), rounds=2)
        work = f"Report {_FAULTS:,} faults in one document ({output_format})"
        yield Comparison(work, ours, "the document without them", peer, target=10, most_megabytes=_MOST_MEGABYTES)


def _write_terrain(file: Path, quoted: int) -> None:
    """A height field whose exporter has written some of the heights as strings."""
    chance, side = random.Random(2), math.isqrt(_FAULTS) + 1
    heights = [round(chance.random(), 4) for _ in range(side * side)]
    shape = {"id": _new_id(chance), "type": "heightfield", "sample_count": side, "cell_size": [1, 1]}
    document = json.loads(_PANEL.read_text(encoding="utf-8"))
    document["shapes"] = [shape | {"heights": [*map(str, heights[:quoted]), *heights[quoted:]]}]
    file.write_text(json.dumps(document, indent=2), encoding="utf-8")


def _write_documents(folder: Path, count: int, with_geometry: bool) -> list[Path]:
    """Documents that all differ, so that no cache could help."""
    folder.mkdir()
    chance = random.Random(1)
    panel = json.loads(_PANEL.read_text(encoding="utf-8"))
    controls = [*panel["controls"], {**panel["controls"][0], "key": "stop"}]
    files = [folder / f"{number}.json" for number in range(count)]
    for file in files:
        shapes = _primitives(chance) + (_geometry(chance) if with_geometry else _primitives(chance)[:4])
        document = panel | {
            "configuration_id": _new_id(chance),
            "shapes": [{"id": _new_id(chance), "position": [x, 0, 0], **shape} for x, shape in enumerate(shapes)],
            "controls": [control | {"id": _new_id(chance)} for control in controls],
        }
        file.write_text(json.dumps(document, indent=2), encoding="utf-8")
    return files


def _new_id(chance: random.Random) -> str:
    return str(uuid.UUID(int=chance.getrandbits(128), version=4))


def _primitives(chance: random.Random) -> list[dict[str, Any]]:
    radius = round(chance.uniform(0.1, 0.4), 4)
    tapered = {"top_radius": radius, "bottom_radius": 0.45, "height": 1}
    return [
        {"type": "box", "size": [radius, 1, 2]},
        {"type": "sphere", "radius": radius},
        {"type": "capsule", "radius": radius, "height": 1},
        {"type": "cylinder", "radius": radius, "height": 1},
        {"type": "tapered_capsule", **tapered},
        {"type": "tapered_cylinder", **tapered},
    ]


def _geometry(chance: random.Random) -> list[dict[str, Any]]:
    corners = [[round((index >> axis & 1) + chance.uniform(0, 0.1), 4) for axis in range(3)] for index in range(8)]
    heights = [round(chance.random(), 4) for _ in range(16)]
    return [
        {"type": "convex", "points": corners},
        {"type": "mesh", "vertices": corners, "triangles": _CUBE_TRIANGLES},
        {"type": "heightfield", "sample_count": 4, "cell_size": [1, 1], "heights": heights},
        {"type": "plane"},
    ]
