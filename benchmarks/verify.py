"""`jolt-assets verify` against `validate`, and on many assets against one."""

from __future__ import annotations

import json
import uuid
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Comparison, Measure, side_by_side, time_command

_PANEL = Path(__file__).parents[1] / "samples" / "cockpit_panel.json"
_PANELS = 50


def run(scratch: Path) -> Iterator[Comparison]:
    first, *_ = _write_panels(scratch)

    def verify(path: Path) -> Measure:
        return time_command("jolt-assets", "verify", "--strict", path)

    ours, peer = side_by_side(lambda: verify(first), lambda: time_command("jolt-assets", "validate", first), rounds=5)
    yield Comparison("Verify the nine-control panel", ours, "validating it", peer, target=10)
    ours, peer = side_by_side(lambda: verify(scratch), lambda: verify(first), rounds=2)
    yield Comparison(f"Verify {_PANELS} such panels", ours, "verifying one", peer, target=15)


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
