"""A hand's move counts only if it arrives, however long the way is."""

import pytest

from jolt_assets_runtime import verify
from tests.support.documents import write
from tests.verify.cases import panel, slider


def codes(folder, **fields):
    # Few steps a second keep a minute of simulation quick.
    path = write(folder / "rail.json", panel(slider(**fields), settings={"fixed_frame_rate": 15}))
    return [finding.code for finding in verify(path).findings if finding.severity == "error"]


def test_a_control_that_is_still_on_its_way_when_time_runs_out_is_stuck(tmp_path):
    # 200 N take 1.5 t only 240 m in a minute, even without braking.
    assert codes(tmp_path, travel=300, mass=1500, resistance=0) == ["control-stuck"]


def test_a_control_that_creeps_is_stuck(tmp_path):
    # It starts briskly enough not to stall, but 4 N of the hand are left for 60 kg: 120 m in a minute.
    assert codes(tmp_path, travel=130, mass=60, resistance=196) == ["control-stuck"]


@pytest.mark.parametrize("travel", [40, 500])
def test_a_sound_control_with_a_long_way_to_go_arrives(travel, tmp_path):
    assert codes(tmp_path, travel=travel, mass=5) == []
