"""`verify` and `verify --fix` against real Jolt's labels. benchmarks/behaviour.py scores whole sets."""

import json

import pytest

from benchmarks.behaviour import RECORDED_SET, read_set, write_assets
from jolt_assets_runtime import mend, verify
from tests.jolt import make_assets
from tests.support.real_jolt import run_script

RECORDED = read_set(RECORDED_SET)


def first_of_each(assets, kind_of):
    return list({kind_of(asset): asset for asset in reversed(assets)}.values())


def labelled(label, assets=RECORDED):
    return [asset for asset in assets if asset["label"] == label]


def judged(assets):
    return [json.loads(line) for line in run_script("judge.mjs", stdin="\n".join(map(json.dumps, assets))).splitlines()]


def failed_test(asset):
    return asset["why"].split(":")[0]


FAULTY = first_of_each(labelled("faulty"), failed_test)
SAMPLE = FAULTY + first_of_each(labelled("sound"), lambda asset: asset["family"])


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """For each asset of the sample: its report after `verify --fix`, and its document."""
    paths = write_assets(SAMPLE, tmp_path_factory.mktemp("behaviour"))
    reports = mend(*paths).files
    return {path.stem: (report, json.loads(path.read_bytes())) for path, report in zip(paths, reports, strict=True)}


def mended(outcomes):
    return [
        {"id": name, "document": document}
        for name, (report, document) in outcomes.items()
        if report.changes and report.passes(strict=True)
    ]


@pytest.mark.parametrize("asset", SAMPLE, ids=lambda asset: asset["id"])
def test_a_faulty_asset_is_caught_and_a_sound_one_is_left_alone(asset, outcomes):
    report, document = outcomes[asset["id"]]
    is_untouched_and_clean = document == asset["document"] and report.passes(strict=True)
    assert is_untouched_and_clean == (asset["label"] == "sound"), asset["why"]


def test_half_of_the_faulty_are_mended(outcomes):
    assert 2 * len(mended(outcomes)) >= len(FAULTY)


def test_the_generator_still_makes_the_recorded_assets():
    assert [asset["document"] for asset in make_assets.assets(1)] == [asset["document"] for asset in RECORDED]


@pytest.mark.jolt
def test_no_mended_asset_is_faulty_in_real_jolt(outcomes):
    assert [(asset["id"], asset["why"]) for asset in labelled("faulty", judged(mended(outcomes)))] == []


@pytest.mark.jolt
def test_real_jolt_agrees_on_assets_of_another_seed(tmp_path):
    families = [make_assets.prop, make_assets.button, make_assets.door, make_assets.lift]
    fresh = judged(make_assets.assets(2, families, mix=["usual", "risky"]))
    assets = [asset for asset in fresh if asset["label"] != "unclear"]
    reports = verify(*write_assets(assets, tmp_path)).files
    ours = {
        asset["id"]: "sound" if report.passes(strict=True) else "faulty"
        for asset, report in zip(assets, reports, strict=True)
    }
    assert ours == {asset["id"]: asset["label"] for asset in assets}
    assert set(ours.values()) == {"sound", "faulty"}
