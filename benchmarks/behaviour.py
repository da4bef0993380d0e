"""Score `verify --strict` and `verify --fix` on assets that real Jolt has labelled.

Usage: python -m benchmarks.behaviour [SET...]. Exits 1 if a target is missed. docs/verify-accuracy.md has the method.
"""

from __future__ import annotations

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from jolt_assets import FileReport
from jolt_assets_runtime import mend, verify

_TESTS = Path(__file__).parents[1] / "tests"
RECORDED_SET = _TESTS / "data" / "jolt" / "behaviour.jsonl.gz"

Labelled: TypeAlias = dict[str, Any]
"""An asset's `id` and `document`, with the judge's `label` and `why`."""


class Share(NamedTuple):
    """How many of some assets something holds for, and the bounds on that share."""

    name: str
    hits: int
    total: int
    least: float = 0
    most: float = 1

    @property
    def holds(self) -> bool:
        return self.least * self.total <= self.hits <= self.most * self.total

    def __str__(self) -> str:
        share = f"{self.hits / max(self.total, 1):.1%}"
        return f"{self.name}: {self.hits} of {self.total} ({share}){'' if self.holds else ' MISSED'}"


def read_set(path: Path) -> list[Labelled]:
    content = path.read_bytes()
    return _parse_lines(gzip.decompress(content) if path.suffix == ".gz" else content)


def write_assets(assets: Sequence[Labelled], folder: Path) -> list[Path]:
    """Write each asset's document to a file that is named after it, and return the paths."""
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{asset['id']}.json" for asset in assets]
    for path, asset in zip(paths, assets, strict=True):
        path.write_text(json.dumps(asset["document"], indent=2), encoding="utf-8")
    return paths


def _parse_lines(content: bytes) -> list[Labelled]:
    return [json.loads(line) for line in content.splitlines() if line.strip()]


def _judged(lines: bytes) -> list[Labelled]:
    return _parse_lines(subprocess.check_output(["node", _TESTS / "jolt" / "judge.mjs"], input=lines))


def _assets_of(name: str) -> list[Labelled]:
    if not name.isdigit():
        return read_set(Path(name))
    return _judged(subprocess.check_output([sys.executable, _TESTS / "jolt" / "make_assets.py", name]))


def _said(report: FileReport) -> str:
    return "; ".join(f"[{finding.code}] {finding.message}" for finding in report.findings)


def _detection(assets: list[Labelled], paths: list[Path]) -> Iterator[Share | str]:
    start = time.process_time()
    reports = verify(*paths).files
    yield f"verify: {time.process_time() - start:.1f} CPU s for {len(assets)} assets"
    flagged = dict.fromkeys(("faulty", "sound", "unclear"), 0)
    for asset, report in zip(assets, reports, strict=True):
        passes = report.passes(strict=True)
        flagged[asset["label"]] += not passes
        if passes and asset["label"] == "faulty":
            yield f"  missed {asset['id']}: {asset['why']}"
        elif not passes and asset["label"] == "sound":
            yield f"  false alarm on {asset['id']}: {_said(report)}"
    labels = [asset["label"] for asset in assets]
    yield Share("faulty, and caught", flagged["faulty"], labels.count("faulty"), least=0.95)
    yield Share("sound, but flagged", flagged["sound"], labels.count("sound"), most=0.02)
    yield Share("unclear, and flagged (not scored)", flagged["unclear"], labels.count("unclear"))


def _mending(assets: list[Labelled], paths: list[Path]) -> Iterator[Share | str]:
    faulty = {path: asset for path, asset in zip(paths, assets, strict=True) if asset["label"] == "faulty"}
    if not faulty:
        return
    start = time.process_time()
    reports = mend(*faulty).files
    yield f"verify --fix: {time.process_time() - start:.1f} CPU s for the faulty ones"
    lines = []
    for (path, asset), report in zip(faulty.items(), reports, strict=True):
        if report.changes and report.passes(strict=True):
            changes = ", ".join(f"{change.pointer} = {change.new}" for change in report.changes)
            lines.append(json.dumps({"id": asset["id"], "changes": changes, "document": json.loads(path.read_bytes())}))
        elif report.findings:
            yield f"  not mended {asset['id']}: {_said(report)}"
    mended = _judged("\n".join(lines).encode())
    yield from (f"  {one['label']} after {one['changes']} in {one['id']}: {one['why']}" for one in _unsound(mended))
    labels = [asset["label"] for asset in mended]
    yield Share("faulty, and mended", len(mended), len(faulty), least=0.5)
    yield Share("mended, but faulty in real Jolt", labels.count("faulty"), len(mended), most=0.03)
    yield Share("mended, and sound in real Jolt", labels.count("sound"), len(mended))


def _unsound(assets: list[Labelled]) -> list[Labelled]:
    return [asset for asset in assets if asset["label"] != "sound"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.behaviour", description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help="a labelled .jsonl file, or a seed; left out: seed 1")
    parser.add_argument("--no-fix", action="store_true", help="do not score --fix, which needs Node")
    options = parser.parse_args()
    assets = [asset for name in options.sets or [str(RECORDED_SET)] for asset in _assets_of(name)]
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        paths = write_assets(assets, Path(scratch))
        for score in (_detection,) if options.no_fix else (_detection, _mending):
            for line in score(assets, paths):
                print(line, flush=True)
                missed |= isinstance(line, Share) and not line.holds
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
