"""Scenarios, as plain data, on the frozen rig."""

import json
import shutil

from jolt_assets_runtime._verify.scenarios import run_scenario
from tests.support.cli import ROOT
from tests.support.documents import MISSING, write

FROZEN_SCENARIO = ROOT / "tests" / "data" / "frozen" / "v1.scenario.json"
RIG = FROZEN_SCENARIO.with_name("scenario_rig.json")
STILL = {"type": "motion", "at": 0, "body": "root", "asleep": True}


def frozen():
    return json.loads(FROZEN_SCENARIO.read_bytes())


def entry(kind, at=0, **fields):
    return {"type": kind, **({} if kind in ("event", "collision") else {"at": at}), **fields}


def scenario(**fields):
    head = {"format": "jolt-assets-scenario", "version": 1, "asset": RIG.name, "duration": 0.1, "expectations": [STILL]}
    return {name: value for name, value in (head | fields).items() if value is not MISSING}


def beside_rig(folder, data, name="test.scenario.json"):
    path = write(folder / name, data)
    shutil.copy(RIG, folder)
    return path


def run(folder, data, config=None):
    return run_scenario(beside_rig(folder, data), config).findings


def places_of(findings):
    return [(finding.code, finding.pointer) for finding in findings]
