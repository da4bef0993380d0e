"""Every finding of `verify` is made plain: the part at fault is red, so is what it meets, and the moment is marked."""

import re
from typing import NamedTuple

import numpy as np
import pytest

from jolt_assets import Config
from jolt_assets_runtime import write_report
from jolt_assets_runtime._report import curves, run
from jolt_assets_runtime._verify.checks import Fault
from tests.support.browser import Tab, chromium
from tests.support.documents import shape, write
from tests.verify import assembly_cases, cases, loose_cases, test_rides
from tests.verify.test_trials import CODES

pytestmark = pytest.mark.browser
ASSETS = {name: case.faulty for name, case in (cases.FAULTY | loose_cases.FAULTY).items()} | {
    **{name: case[0] for name, case in assembly_cases.FAULTY.items()},
    "coin": cases.prop(shape("cylinder", radius=0.012, height=0.004)),
    "braking": cases.panel(test_rides.THROTTLE),
}


class Replay(NamedTuple):
    code: str
    asset: str
    at_fault: str
    meets: str = ""
    seconds: tuple[float, float] | None = None
    """The span in which the fault shows, if that is not just before the replay ends."""


REPLAYS = [
    Replay("rests-pressed", "weak button", "button", seconds=(0.1, 0.4)),
    Replay("rests-off-target", "hanging handle", "pull handle"),
    Replay("control-drifts", "loose slider", "slider"),
    Replay("control-stuck", "seized slider", "slider"),
    Replay("button-misfires", "button that stays down", "button"),
    Replay("no-return", "lever too weak to rise", "lever"),
    Replay("sleeps-on-the-way", "slow button", "button", seconds=(0.5, 1)),
    Replay("detent-slips", "weak detent", "lever"),
    Replay("detent-missed", "shadowed detent", "slider"),
    Replay("detent-sticks", "endless detent", "slider"),
    Replay("control-shifts", "braking", "slider"),
    Replay("control-blocked", "lever at a wall", "lever", "“wall”", (0.05, 0.7)),
    Replay("controls-collide", "facing levers", "“near”", "“far”", (0.05, 1)),
    Replay("control-blocked", "guard hardly opens", "“guard”", "“arm”", (0.05, 0.5)),
    Replay("control-blocked", "rider hits the root", "“throttle”", "root body", (0.05, 0.5)),
    Replay("control-blocked", "lid hardly opens", "“guard”", "“button”"),
    Replay("control-buried", "buried button", "“button”", "root body"),
    Replay("control-buried", "button in its throttle", "“trigger”", "“throttle”"),
    Replay("control-unstable", "rider is too heavy", "“throttle”", "“knob”", (1.5, 3)),
    Replay("body-topples", "lopsided post", "dynamic body", "test floor", (0.3, 0.8)),
    Replay("body-tunnels", "coin", "root body", "test floor", (0.3, 0.34)),  # a fall of half a metre
    Replay("body-tunnels", "shot through a wall", "“shot”", "“gate”", (0.04, 0.06)),  # 2.45 m at 60 m/s
    Replay("sensor-skipped", "shot through a sensor", "“gate”", "“shot”", (0.04, 0.06)),
    Replay("body-never-settles", "superball", "root body", "test floor"),
    Replay("body-starts-inside", "crates in each other", "“next”", "“crate”", (0, 0)),
    Replay("body-crushed", "safe on a carton", "“crate”", "“safe”", (0.1, 0.4)),
    Replay("body-leaves-place", "crate on a sensor", "“crate”", "“bench”", (0.09, 0.13)),  # a fall of 5 cm
    Replay("body-leaves-place", "crate off a ledge", "“crate”", "“bench”", (0.1, 0.6)),
    Replay("floor-leaks", "one triangle face down", "mesh", "test sphere"),
    Replay("floor-leaks", "terrain upside down", "heightfield", "test sphere"),
    Replay("floor-seam", "mesh tiles", "mesh", "test box", (0.02, 0.15)),
    Replay("joint-unstable", "ropes too short", "rope joint", seconds=(2, 4)),
    Replay("motor-stalls", "overloaded lift", "slider joint", "“crate0”"),
    Replay("joint-jammed", "door at a step", "hinge joint", "“chest”"),
    Replay("joint-jammed", "handle left on the frame", "hinge joint", "“left_handle”"),
    Replay("joint-freezes", "slow lift", "slider joint", seconds=(0.45, 0.6)),  # Jolt sleeps after half a second
    Replay("drive-falls-short", "sagging hatch", "hinge joint"),
    Replay("conveyor-stalls", "icy belt", "conveyor", "test box"),
    Replay("cargo-sleeps", "slow belts", "“crate”", "“first”", (0.45, 0.7)),
    Replay("cargo-stops", "low beam", "“beam”", "“crate”", (1.3, 3)),
    Replay("cargo-trips", "tall cargo", "“crate”", "“first”", (0.1, 0.6)),
]
# These are measured, and not simulated.
HIGHLIGHTS = {
    "joint-starts-apart": "hinge apart",
    "tunnels-from-height": "lopsided post",
    "thin-sensor": "thin sensor",
    "far-from-origin": "far crate",
    "frozen-by-distance": "far belt",
}


def without_cures(initialise):
    def replacement(fault, *arguments, **options):
        initialise(fault, *arguments, **options)
        if fault.trial:
            vars(fault)["cures"] = ()

    return replacement


@pytest.fixture(scope="module")
def shared_tab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replays")
    for name in {*(replay.asset for replay in REPLAYS), *HIGHLIGHTS.values()}:
        write(folder / f"{name}.json", ASSETS[name])
    config = Config(per_path_acceleration={"**/braking.json": 4}, root=folder)
    with pytest.MonkeyPatch.context() as patch:  # plots, tours and the search for cures would be most of the cost
        patch.setattr(run, "_plotly_script", lambda: "window.Plotly = { newPlot() {}, purge() {} };")
        patch.setattr(curves, "_tour", lambda hand: hand.step())
        patch.setattr(Fault, "__init__", without_cures(Fault.__init__))
        write_report(folder, output=folder / "report.html", config=config)
    with chromium() as browser:
        yield Tab(browser, folder / "report.html", 1120, 560, "no drawing", reduced_motion="reduce")


@pytest.fixture
def tab(shared_tab):
    yield shared_tab
    assert shared_tab.trouble == []


def press(tab, asset, code, button):
    tab.open(f"{asset}.json")
    tab.click(f".finding:has(.head code:text-is('{code}')) [data-{button}]")


def go_to_the_fault(tab, asset, code):
    """Return the time of the fault, and the replay's length."""
    press(tab, asset, code, "film")
    tab.page.locator("#moment").dispatch_event("click")
    return map(float, re.findall(r"[\d.]+", tab.page.locator("#clock").inner_text()))


def is_in_view(tab, points):
    """Whether the box around some points comes into the middle of the view, and is on the axes."""
    scene = tab.scene()
    ranges = np.array([scene[f"{name}axis"]["range"] for name in "xyz"])
    center, eye = (
        ranges.mean(axis=1) + np.ptp(ranges, axis=1).max() * np.array([*scene["camera"][name].values()])
        for name in ("center", "eye")
    )
    nearest = center.clip(points.min(axis=0), points.max(axis=0))
    is_on_axes = (nearest == nearest.clip(*ranges.T)).all()
    return is_on_axes and np.linalg.norm(nearest - center) < 0.38 * np.linalg.norm(eye - center)


def test_every_code_of_verify_is_here():
    assert {*(replay.code for replay in REPLAYS), *HIGHLIGHTS, "not-verified"} == CODES


@pytest.mark.parametrize("replay", REPLAYS, ids=lambda replay: f"{replay.code}, {replay.asset}")
def test_a_replay_paints_the_fault_and_what_it_meets_and_marks_the_moment(tab, replay):
    seconds, length = go_to_the_fault(tab, replay.asset, replay.code)
    earliest, latest = replay.seconds or (length - 0.26, length - 0.22)
    assert earliest <= seconds <= latest
    assert tab.page.locator("#flag").is_visible()
    at_fault, _, meets = tab.page.locator("#caption").inner_text().partition(" meets ")
    assert replay.at_fault in at_fault
    assert replay.meets in meets
    assert is_in_view(tab, tab.points("fault"))
    met = np.concatenate([tab.points("obstacle"), tab.points("prop")])  # a probe stays yellow, against its red floor
    assert is_in_view(tab, met) if replay.meets else not len(met)


@pytest.mark.parametrize("code", HIGHLIGHTS)
def test_what_needs_no_trial_is_painted_where_it_is(tab, code):
    press(tab, HIGHLIGHTS[code], code, "highlight")
    assert is_in_view(tab, tab.points("fault", "scatter3d"))


def test_a_finger_stops_on_the_surface_over_a_buried_button(tab):
    go_to_the_fault(tab, "buried button", "control-buried")
    surface = tab.points("obstacle")[:, 2].max()
    assert tab.points("prop")[:, 2].min() == pytest.approx(surface, abs=1e-4)
    assert tab.points("place", "scatter3d")[:, 2] == pytest.approx(surface, abs=1e-4)
    assert tab.points("fault")[:, 2].max() == pytest.approx(surface - 0.003, abs=1e-4)


def test_a_control_that_is_in_the_way_is_painted_where_it_rests_too(tab):
    press(tab, "facing levers", "controls-collide", "highlight")
    assert tab.points("obstacle")[:, 1].mean() == pytest.approx(0.35 + 0.15 * np.sin(np.radians(50)))


def test_of_a_body_of_several_shapes_only_the_one_in_the_way_is_painted(tab):
    go_to_the_fault(tab, "rider hits the root", "control-blocked")
    assert np.ptp(tab.points("obstacle"), axis=0) == pytest.approx(assembly_cases.WALL["size"])


def test_a_guard_shows_the_switch_inside_it(tab):
    go_to_the_fault(tab, "guard hardly opens", "control-blocked")
    assert tab.page.evaluate("document.getElementById('stage').data.find((one) => one.meta === 'fault').opacity") < 1
    assert all(is_in_view(tab, corner[None]) for corner in tab.points("fault"))


def test_a_coin_is_seen_on_both_sides_of_the_floor_with_nothing_over_it(tab):
    go_to_the_fault(tab, "coin", "body-tunnels")
    floor = tab.points("obstacle")[0, 2]
    assert tab.points("place", "scatter3d")[:, 2] == pytest.approx(floor)
    assert tab.points("fault")[:, 2].max() < floor < tab.points("ghost", "scatter3d")[:, 2].max()
    assert tab.traces("center", "scatter3d") == []
    scene = tab.scene()
    metres = np.ptp(scene["zaxis"]["range"]) / scene["aspectratio"]["z"]
    eye, center = ([*scene["camera"][name].values()] for name in ("eye", "center"))
    assert metres * np.linalg.norm(np.subtract(eye, center)) < 0.4  # so 4 mm are over 1% of the view's height


def test_a_toppling_body_shows_its_plumb_line_beside_its_base(tab):
    press(tab, "lopsided post", "body-topples", "highlight")
    lines, foot = (np.array([trace[axis] for axis in "xyz"], float).T for trace in tab.traces("support", "scatter3d"))
    assert foot == pytest.approx(np.array([[0.15, 0, -0.5]]))
    assert {(round(x, 4), round(y, 4)) for x, y, z in lines if z < 0} == {
        (0.15, 0),
        *((x, y) for x in (-0.1, 0.1) for y in (-0.1, 0.1)),
    }
