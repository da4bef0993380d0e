"""`jolt-assets verify` against `validate`, on many assets against one, and on levels of many meshes."""

from __future__ import annotations

import json
import uuid
from collections.abc import Iterator
from pathlib import Path

import jolt_assets
from benchmarks.behaviour import RECORDED_SET, read_set, write_assets
from benchmarks.harness import Comparison, Measure, side_by_side, time_command
from benchmarks.rocks import write_rocks

_PANEL = Path(__file__).parents[1] / "samples" / "cockpit_panel.json"
_PANELS = 50


def run(scratch: Path) -> Iterator[Comparison]:
    first, *_ = _write_panels(scratch)

    def verify(path: Path) -> Measure:
        return time_command("jolt-assets", "verify", "--strict", path)

    ours, peer = side_by_side(lambda: verify(first), lambda: time_command("jolt-assets", "validate", first), rounds=5)
    yield Comparison("Verify the nine-control panel", ours, "validating it", peer, target=6)
    ours, peer = side_by_side(lambda: verify(scratch), lambda: verify(first), rounds=2)
    yield Comparison(f"Verify {_PANELS} such panels", ours, "verifying one", peer, target=15)

    mixed = scratch / "mixed"
    write_assets(read_set(RECORDED_SET), mixed)
    ours, peer = side_by_side(
        lambda: time_command("jolt-assets", "verify", mixed, expected_status=1),
        lambda: time_command("jolt-assets", "validate", mixed),
        rounds=2,
    )
    yield Comparison("Verify 204 mixed assets, 82 of them faulty", ours, "validating them", peer, target=150)

    one, hundred, thousand = (_write_level(scratch / "levels", count) for count in (1, 100, 1000))
    ours, peer = side_by_side(lambda: verify(hundred), lambda: verify(one), rounds=3)
    yield Comparison("Verify a level of 100 rocks", ours, "one rock", peer, target=8, most_megabytes=500)
    ours, peer = side_by_side(lambda: verify(thousand), lambda: verify(hundred), rounds=2)
    yield Comparison("Verify a level of 1,000 rocks", ours, "100 rocks", peer, target=12, most_megabytes=500)


def _write_level(folder: Path, rocks: int) -> Path:
    folder.mkdir(exist_ok=True)
    model, document = folder / f"{rocks}.obj", folder / f"{rocks}.json"
    write_rocks(model, rocks)
    jolt_assets.convert(model, document)
    return document


def _write_panels(folder: Path) -> list[Path]:
    """Panels whose controls all differ, so that no cache could help, and with no scenario beside them."""
    files = [folder / f"{number}.json" for number in range(_PANELS)]
    for number, file in enumerate(files):
        panel = json.loads(_PANEL.read_text(encoding="utf-8"))
        panel["configuration_id"] = str(uuid.UUID(int=number, version=4))
        for control in panel["controls"]:
            control["mass"] *= 1 + number / 500
        file.write_text(json.dumps(panel, indent=2), encoding="utf-8")
    return files
