"""The page around the 3D view: its links, its layout and its plots. The view gets its traces, and renders nothing."""

import json

import pytest

from jolt_assets_runtime import write_report
from tests.support.browser import Tab, chromium
from tests.support.cli import SAMPLES
from tests.support.documents import document, shape, write

pytestmark = pytest.mark.browser
SCREEN = 1280, 560
SCENARIO = {
    "format": "jolt-assets-scenario",
    "version": 1,
    "asset": "panel.json",
    "duration": 1.8,
    "actions": [{"type": "push", "at": 0, "control": "parking_brake"}],
    "expectations": [{"type": "value", "at": 1.5, "control": "throttle", "equals": 0.9}],
}
PRESSED = ".finding:has-text('rests-pressed')"


def weak_panel():
    """Part of the sample cockpit, with a weak button whose thresholds are close, and some typos."""
    data = json.loads((SAMPLES / "cockpit_panel.json").read_text(encoding="utf-8"))
    kept = "start", "parking_brake", "throttle", "radio", "trim"
    data["controls"] = [control | {"colour": "red"} for control in data["controls"] if control["key"] in kept]
    data["controls"][0] |= {"pressed_threshold": 0.62, "released_threshold": 0.6}
    data["controls"][0]["drive"]["frequency"] = 2
    return data


@pytest.fixture(scope="module")
def shared_tab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    write(folder / "panel.json", weak_panel())
    write(folder / "panel.scenario.json", SCENARIO)
    for number in range(15):
        write(folder / f"wall{number:02}.json", document(shape()))
    write_report(folder, output=folder / "report.html")
    with chromium() as browser:
        yield Tab(browser, folder / "report.html", *SCREEN, "no drawing", reduced_motion="reduce")


@pytest.fixture
def tab(shared_tab):
    shared_tab.resize(*SCREEN)
    shared_tab.open("panel.json")
    yield shared_tab
    assert shared_tab.trouble == []


def plot_in(tab, selector):
    """The plot inside an element, once it is drawn at its present width."""
    plot = tab.page.locator(f"section:not([hidden]) {selector} .plot")
    plot.scroll_into_view_if_needed()
    tab.page.wait_for_function("(plot) => plot.layout?.width === plot.offsetWidth", arg=plot.element_handle())
    return plot


def marks_of(plot, name, axis="y0"):
    return [shape[axis] for shape in plot.evaluate("(plot) => plot.layout.shapes") if shape.get("name") == name]


def labels_of(plot):
    return {label.text_content(): label.bounding_box() for label in plot.locator(".annotation-text").all()}


def values_of(plot):
    return plot.evaluate("(plot) => [...plot.data[0].y]")


def follow(tab, fragment):
    tab.page.goto(f"{tab.url}{fragment}")
    tab.settle()


def test_each_plot_keeps_its_own_marks_through_plays_and_resizes(tab):
    for key in ("throttle", "parking_brake"):
        tab.click(f"figure:has-text('{key}') button")
    assert tab.page.locator(".playing").locator("figcaption").inner_text().startswith("Pull handle")
    for width in (1280, 1120):
        tab.resize(width, 560)
        for key, detents in (("throttle", [0, 0.7, 1]), ("parking_brake", [])):
            plot = plot_in(tab, f"figure:has-text('{key}')")
            assert marks_of(plot, "detent") == detents
            assert plot.locator(".shape-group").count() == plot.evaluate("(plot) => plot.layout.shapes.length")
            assert plot.locator("svg").first.bounding_box()["width"] == pytest.approx(
                plot.bounding_box()["width"], abs=1
            )


def test_a_knob_and_a_wheel_of_several_turns_are_taken_to_their_ends(tab):
    assert max(values_of(plot_in(tab, "figure:has-text('radio')"))) == pytest.approx(1, abs=0.01)
    plot = plot_in(tab, "figure:has-text('trim')")
    assert (min(values_of(plot)), max(values_of(plot))) == pytest.approx((-540, 540), abs=2)
    assert list(labels_of(plot)) == ["limit -540°", "limit 540°"]
    assert marks_of(plot, "detent") == []  # which would be lines across it
    assert marks_of(plot, "tick") == list(range(-540, 541, 45))
    assert "A detent every 15°. One detent in 3 is marked." in tab.page.locator("figure:has-text('trim')").inner_text()


def test_a_failing_threshold_can_be_read_off_its_plot_even_beside_another(tab):
    tab.click(f"{PRESSED} [data-film]")
    labels = labels_of(plot_in(tab, PRESSED))
    upper, lower = labels["pressed 0.62"], labels["released 0.6"]
    assert upper["y"] + 0.9 * upper["height"] <= lower["y"]


def test_a_scenario_marks_and_plots_the_control_that_fails_and_the_time(tab):
    tab.open("panel.scenario.json")
    tab.click(".finding [data-film]")
    assert "At fault: the lever" in tab.page.locator("#caption").inner_text()
    throttle = weak_panel()["controls"][2]["position"]
    assert tab.points("fault").mean(axis=0)[0] == pytest.approx(throttle[0], abs=1e-3)
    for selector in (".finding", "figure:has-text('throttle')"):
        plot = plot_in(tab, selector)
        assert marks_of(plot, "fault", "x0") == [1.5]
        assert (marks_of(plot, "expected"), marks_of(plot, "detent")) == ([0.9], [0, 0.7, 1])
    assert marks_of(plot_in(tab, "figure:has-text('parking_brake')"), "fault") == []
    tab.page.get_by_role("button", name="Fault at 1.5 s").click()
    assert tab.page.locator("#clock").inner_text().startswith("1.50")


@pytest.mark.parametrize(("width", "height"), [(960, 900), (960, 600), (800, 600), (1280, 560)])
def test_a_chosen_finding_and_its_view_are_in_sight_together(tab, width, height):
    tab.resize(width, height)
    for selector in (".finding:nth-of-type(4) button", ".finding:last-of-type button", f"{PRESSED} [data-film]"):
        tab.page.locator(f"section:not([hidden]) {selector}").first.dispatch_event("click")
        tab.settle()
        view, card = tab.box("#viewer"), tab.box(".chosen")
        assert 0 <= view[1] < view[3] <= height
        assert 0 <= card[1] < tab.box(".chosen dd")[3] <= height
        assert card[0] >= view[2] or 0 <= card[1] - view[3] <= 16  # beside it, or with nothing between them
        _, top, _, bottom = tab.box("#stage")
        assert bottom - top >= 240


def test_a_stray_or_double_click_undoes_nothing(tab):
    tab.page.locator(f"{PRESSED} [data-highlight]").dblclick()
    tab.settle()
    assert len(tab.points("fault"))
    tab.click(f"{PRESSED} [data-film]")
    tab.page.locator("#seek").press("End")
    clock = tab.page.locator("#clock").inner_text()
    tab.click(f"{PRESSED} dd")
    assert tab.page.locator("#player").is_visible()
    assert tab.page.locator("#clock").inner_text() == clock


def test_a_replay_stops_at_the_moment_of_the_fault_however_slow_its_frames(tab):
    tab.click(f"{PRESSED} [data-film]")
    passes_it = """() => new Promise((done) => {
        const [seek, moment, play] = ["seek", "moment", "play"].map((id) => document.getElementById(id));
        const real = requestAnimationFrame;
        let [now, stopped] = [performance.now(), false];
        window.requestAnimationFrame = (tick) => setTimeout(() => {
            stopped ||= moment.ariaPressed === "true";
            if (seek.value !== seek.max) return tick((now += 5000));
            window.requestAnimationFrame = real;
            done(stopped);
        });
        play.click();
    })"""
    assert tab.page.evaluate(passes_it)


def test_what_is_hidden_says_so_and_stays_with_its_file(tab):
    tab.open("wall01.json")
    tab.page.get_by_label("Static").uncheck()
    assert "Everything is hidden" in tab.page.locator("#trouble").inner_text()
    tab.open("wall02.json")
    assert len(tab.points("static"))
    assert not tab.page.locator("#trouble").is_visible()


def test_back_and_forward_keep_the_scroll_and_each_entry_has_its_title(tab):
    tab.page.evaluate("scrollTo(0, 700)")
    tab.open("panel.scenario.json")
    for go, name, scroll in [
        (None, "panel.scenario.json", 0),
        ("back", "panel.json", 700),
        ("forward", "scenario.json", 0),
    ]:
        if go:
            tab.page.evaluate(f"history.{go}()")
        tab.page.wait_for_function("(name) => document.title.split(' · ')[0].endsWith(name)", arg=name)
        tab.settle()
        assert tab.page.evaluate("scrollY") == scroll


def test_a_reload_keeps_the_scroll(tab):
    tab.page.evaluate("scrollTo(0, 700)")
    tab.page.wait_for_function("() => history.state.scrollY === 700")
    tab.page.reload()
    tab.settle()
    assert tab.page.evaluate("scrollY") == 700


def test_leaving_a_replay_takes_the_keyboard_back_to_its_button(tab):
    tab.click(f"{PRESSED} [data-film]")
    tab.page.locator("#seek").press("Escape")
    assert tab.page.locator(f"{PRESSED} [data-film]:focus").count() == 1


def test_a_link_opens_its_file_with_its_entry_in_sight(tab):
    link = tab.page.locator("#index a").last
    fragment = link.get_attribute("href")
    tab.page.goto("about:blank")
    follow(tab, fragment)
    assert tab.page.locator("section:not([hidden]) h2").inner_text().endswith("wall14.json")
    assert tab.page.evaluate("scrollY") == 0
    assert link.evaluate("(link) => link.getBoundingClientRect().bottom <= innerHeight")


def test_a_link_to_no_file_says_so_and_shows_none(tab):
    for fragment in ("#file-2", "#asset-gone-0123456789", "#%", "#stage"):
        follow(tab, fragment)
        assert tab.page.get_by_text("names no file of this report").is_visible()
        assert tab.page.locator("section:visible, #index [aria-current]").count() == 0


def test_a_filter_that_matches_nothing_says_so(tab):
    for words, count in (("no such thing", 0), ("RESTS-PRESSED", 1), (r"\wall1 json", 5), ("", 17)):
        tab.page.locator("#filter").fill(words)
        assert tab.page.locator("#index a:visible").count() == count
        assert tab.page.locator("#no-match").is_visible() == (not count)
