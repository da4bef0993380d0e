"""Plots and replays show what the findings say."""

import re

import numpy as np
import pytest

from jolt_assets_runtime import verify, write_report
from jolt_assets_runtime._report import camera, entries
from tests.report.reading import Page, report_of
from tests.support.documents import control, document, periodic, shape, write
from tests.verify.cases import FAULTY, button, notch, panel, slider

pytestmark = pytest.mark.usefixtures("no_plotly_script")


def readings(page, film):
    """The two values, and whether it is held and pressed, in each frame."""
    return page.floats(film["curves"][0]["readings"]).reshape(4, -1)


def tracks(page, film):
    poses = page.floats(film["poses"]).reshape(len(film["moving"]), 7, -1)
    return dict(zip(film["moving"], poses.swapaxes(1, 2), strict=True))


def marks(film):
    return [(mark["kind"], mark["at"]) for mark in film["curves"][0]["marks"]]


def test_a_failed_trial_is_replayed_as_authored_and_the_verdict_is_that_of_verify(tmp_path):
    path = write(tmp_path / "asset.json", FAULTY["weak button"].faulty)
    result = write_report(path, output=tmp_path / "report.html")
    assert result == verify(path)
    page = Page(tmp_path / "report.html")
    film = page.film("rests-pressed")
    value, _, held, pressed = readings(page, film)
    before_the_hand = held.argmax() - 1
    assert value[before_the_hand] == pytest.approx(float(result.findings[0].actual), abs=0.01)
    assert (pressed[0], pressed[before_the_hand]) == (0, 1)
    assert tracks(page, film)["/controls/0"][[0, -1], 2] == pytest.approx([0, -0.02], abs=1e-3)
    assert marks(film) == [("pressed", 0.8), ("released", 0.6), ("target", 0)]


def test_a_tour_reaches_both_ends_and_ends_in_the_detent(tmp_path):
    wheel = control("wheel", position=[1, 0, 0], min_angle=0, max_angle=90, periodic_detents=periodic())
    page = report_of(tmp_path, panel(slider(notch(0.5)), wheel), verify=True)
    sliding, turning = page.scene()["films"]
    value, _, held, _ = readings(page, sliding)
    assert (value.min(), value.max(), value[-1], held[-1]) == pytest.approx((0, 1, 0.5, 0), abs=0.005)
    assert marks(sliding) == [("detent", 0.5)]
    assert marks(turning) == [("limit", 0), ("limit", 90), *(("detent", angle) for angle in (0, 30, 60, 90))]
    assert readings(page, turning)[0, -1] == pytest.approx(30, abs=0.1)


def test_a_leak_marks_its_triangle_and_its_probe_is_seen_to_fall(tmp_path):
    data = FAULTY["one triangle face down"].faulty
    page, mesh = report_of(tmp_path, data, verify=True), data["shapes"][0]
    assert page.marked("floor-leaks").corners.tolist() == [[mesh["vertices"][n] for n in mesh["triangles"][77]]]
    film = page.film("floor-leaks")
    (fallen,) = (track[-1, :3] for track in tracks(page, film).values() if track[-1, 2] < 0)
    assert fallen[:2] == pytest.approx(np.mean(page.blame("floor-leaks")["focus"], axis=0)[:2], abs=1e-4)


def test_a_long_run_is_thinned_evenly_and_recordings_are_capped_in_words(tmp_path, monkeypatch):
    monkeypatch.setattr(camera, "MOST_FRAMES", 20)
    monkeypatch.setattr(entries, "RECORDINGS_PER_FILE", 1)
    page = report_of(tmp_path, panel(button(), button(key="other", position=[1, 0, 0])), verify=True)
    (film,) = page.scene()["films"]
    times = page.floats(film["times"])
    assert 10 <= len(times) <= 20
    assert np.diff(times) == pytest.approx(times[1], abs=1e-5)
    assert "it lacks 1 of 2 plots" in page.text()


def test_a_full_page_draws_coarsely_and_says_so_but_still_replays_a_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(entries, "PAGE_BYTES", 0)
    land = shape("heightfield", sample_count=64, heights=[0] * 64**2, position=[0, 0, -1])
    page = report_of(tmp_path, document(land, controls=FAULTY["weak button"].faulty["controls"]), verify=True)
    assert sum(len(part.corners) for part in page.parts()) <= 4000
    assert page.scene()["films"] == [page.film("rests-pressed")]
    assert page.highlight("rests-pressed")["record"] == "/controls/0"
    assert all(words in page.text() for words in ("drawn coarsely", "lacks 1 of 1 plot"))
    monkeypatch.setattr(entries, "PAGE_BYTES_WITH_REPLAYS", 0)
    assert "lacks 1 of 1 replay" in report_of(tmp_path, FAULTY["weak button"].faulty, verify=True).text()


def test_both_parts_of_what_a_scenario_expects_of_a_joystick_are_marked(tmp_path):
    write(tmp_path / "panel.json", panel(control("joystick", key="stick")))
    expected = {"type": "value", "at": 0.1, "control": "stick", "equals": [0.5, -0.25]}
    scenario = {"format": "jolt-assets-scenario", "version": 1, "asset": "panel.json", "duration": 0.1}
    page = report_of(tmp_path, scenario | {"expectations": [expected]}, "tilt.scenario.json", verify=True)
    assert page.blame("scenario-failed")["expected"] == [0.5, -0.25]
    assert "The scenario expects this." in page.text()


def test_a_failed_scenario_is_replayed_with_what_it_drops(tmp_path):
    write(tmp_path / "panel.json", panel(button()))
    scenario = {
        "format": "jolt-assets-scenario",
        "version": 1,
        "asset": "panel.json",
        "duration": 0.3,
        "position": [0, 0, 2],
        "actions": [
            {"type": "push", "at": 0, "control": "button"},
            {"type": "drop", "at": 0.1, "key": "parcel", "size": [0.1, 0.1, 0.1], "position": [1, 0, 1]},
        ],
        "expectations": [{"type": "value", "at": 0.3, "control": "button", "equals": 0}],
    }
    page = report_of(tmp_path, scenario, name="panel.scenario.json", verify=True)
    film = page.film("scenario-failed")
    said = float(re.search(r"is ([\d.]+); expected", page.text())[1])
    assert readings(page, film)[0, -1] == pytest.approx(said, abs=1e-3)
    assert tracks(page, film)["/controls/0"][0, 2] == pytest.approx(2)
    assert film["still"]["/body"] == [0, 0, 2, 0, 0, 0, 1]  # which carries the travel
    parcel = tracks(page, film)["prop 0"][:, 2]
    assert np.isnan(parcel[:6]).all()
    assert parcel[6] > parcel[-1]


def test_each_failure_of_a_scenario_has_its_own_part_and_moment(tmp_path):
    write(tmp_path / "panel.json", panel(button()))
    parcel = {"type": "drop", "key": "parcel", "size": [0.1, 0.1, 0.1], "position": [1, 0, 0.3]}
    scenario = {
        "format": "jolt-assets-scenario",
        "version": 1,
        "asset": "panel.json",
        "duration": 0.5,
        "floor": {"height": 0},
        "actions": [parcel | {"at": 0.1}, {"type": "remove", "at": 0.45, "body": "parcel"}],
        "expectations": [
            {"type": "ray", "at": 0.1, "start": [1, 0, 1], "end": [1, 0, -1], "hit": "floor"},
            {"type": "event", "control": "button", "event": "pressed", "until": 0.2},
            {"type": "collision", "body": "parcel", "other": "floor", "count": 0},
            {"type": "pose", "at": 0.5, "body": "parcel", "position": [0, 0, 0]},
        ],
    }
    page = report_of(tmp_path, scenario, name="panel.scenario.json", verify=True)
    blames = sorted(page.scene()["blames"].values(), key=lambda blame: blame["seconds"])
    assert [(f"{blame['atFault']} {blame['meets']}".strip(), blame["seconds"]) for blame in blames] == [
        ("At fault: “floor”. The ray meets “parcel”.", 0.1),
        ("At fault: the button “button”.", 0.2),
        ("At fault: “parcel”. It meets “floor”.", pytest.approx(0.33, abs=0.02)),  # a fall of 25 cm
        ("At fault: “parcel”.", 0.5),
    ]
