"""Controls on a parent that accelerates or leans."""

import pytest

from jolt_assets import Config, Document, load
from jolt_assets_runtime import verify
from tests.support.cli import SAMPLES
from tests.support.documents import control
from tests.verify.cases import ON_A_WALL, button, force, notch, panel, slider
from tests.verify.test_trials import CODES, follow_advice

# A slider of 1 kg slides once it feels more than 3 m/s² along its way, as on a slope of 18°.
THROTTLE = slider(mass=1, initial_value=0.5)
SHIFTING = {
    "soft button": (button(rotation=ON_A_WALL, drive=force(frequency=3)), {"acceleration": 8}, "presses itself"),
    "braking": (THROTTLE, {"acceleration": 4}, "accelerates at 4 m/s²"),
    "leaning": (THROTTLE, {"tilt": 25}, "leans by up to 25°"),
    "both": (THROTTLE, {"acceleration": 2, "tilt": 12}, " and leans"),
    "weak detent": (slider(notch(0.5, max_force=4), mass=1, initial_value=0.5), {"acceleration": 8}, "detents[0]"),
    "crank": (control("crank", mass=1, resistance=0.1), {"acceleration": 8}, "resistance"),
}


def findings(data, **motion):
    return [one for one in verify(Document.model_validate(data), config=Config(**motion)).findings if one.code in CODES]


@pytest.mark.parametrize("name", SHIFTING)
def test_a_control_that_holds_only_at_rest_is_a_warning_with_a_cure(name):
    record, motion, words = SHIFTING[name]
    (finding,) = findings(panel(record), **motion)
    assert (finding.code, finding.severity) == ("control-shifts", "warning")
    assert words in finding.message
    assert findings(follow_advice(panel(record), finding), **motion) == []


@pytest.mark.parametrize("motion", [{}, {"acceleration": 2.5}, {"tilt": 15}])
def test_a_gentle_ride_moves_nothing(motion):
    assert findings(panel(THROTTLE), **motion) == []


def test_a_fault_at_rest_is_not_reported_again():
    assert [one.code for one in findings(panel(button(drive=force(1))), acceleration=8)] == ["rests-pressed"]


def test_the_crank_of_the_sample_turns_in_a_vehicle():
    report = verify(load(SAMPLES / "cockpit_panel.json"), config=Config(acceleration=8))
    assert ("control-shifts", "/controls/8") in [(one.code, one.pointer) for one in report.findings]
