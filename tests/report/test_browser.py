"""The page in Chromium."""

import base64

import numpy as np
import pytest

from jolt_assets_runtime import write_report
from tests.report.reading import HOSTILE
from tests.support.browser import Tab, chromium
from tests.support.documents import document, shape, write
from tests.verify.cases import FAULTY, grid

pytestmark = pytest.mark.browser
FLOOR = grid(flipped=[9])
SCREEN = 1120, 560
# The share of a picture of the view that is near a colour.
SHARE_OF_COLOUR = """async (wanted) => {
    const image = new Image();
    image.src = wanted.picture;
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const isNear = (n) => wanted.colour.every((value, channel) => Math.abs(data[n + channel] - value) < 40);
    return data.filter((_, n) => n % 4 === 0 && isNear(n)).length / (data.length / 4);
}"""
# How far the eye is, before and after. X-ray is switched twice, for its redraws.
ZOOM_AFTER_A_REDRAW = """async () => {
    const stage = document.getElementById("stage");
    let now = performance.now();
    performance.now = () => (now += 0.01); // as on a fast machine
    const redraw = async () => {
        document.getElementById("x-ray").click();
        await new Promise((done) => setTimeout(done, 5));
        return Math.hypot(...Object.values(stage.layout.scene.camera.eye));
    };
    const before = await redraw();
    stage.querySelector("canvas").dispatchEvent(new WheelEvent("wheel", { deltaY: 200, bubbles: true }));
    const after = await redraw();
    delete performance.now;
    return [before, after];
}"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write(folder / "button.json", FAULTY["weak button"].faulty)
    write(folder / "floor.json", document(FLOOR))
    write(folder / "hostile.json", document(shape(name=HOSTILE, **{HOSTILE: 1}), name=HOSTILE))
    write_report(folder, output=folder / "report.html")
    return folder / "report.html"


@pytest.fixture(scope="module")
def shared_tab(report):
    with chromium() as browser:
        yield Tab(browser, report, *SCREEN, reduced_motion="reduce")


@pytest.fixture
def tab(shared_tab):
    shared_tab.use_screen(*SCREEN)
    yield shared_tab
    assert shared_tab.trouble == []


def share_of(tab, colour):
    picture = base64.b64encode(tab.page.screenshot(clip=tab.page.locator("#stage").bounding_box())).decode()
    return tab.page.evaluate(SHARE_OF_COLOUR, {"picture": f"data:image/png;base64,{picture}", "colour": colour})


def scene_layout(tab):
    return tab.page.evaluate("document.getElementById('stage').layout.scene")


def test_a_replay_advances_moves_the_part_and_can_be_orbited_meanwhile(tab):
    tab.open("button.json")
    tab.page.locator("figure .plot").get_by_text("released", exact=True).wait_for()
    tab.click(".finding [data-film]")
    top = max(tab.traces("control")[0]["z"])
    tab.page.locator("#play").click()
    tab.page.wait_for_function("() => document.getElementById('seek').valueAsNumber > 0")
    eye, box = scene_layout(tab)["camera"]["eye"], tab.page.locator("#stage").bounding_box()
    tab.page.mouse.move(box["x"] + 100, box["y"] + 80)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + 200, box["y"] + 80, steps=2)
    tab.page.mouse.up()
    for key in ("Home", "End"):
        tab.page.locator("#seek").press(key)
    tab.settle()
    assert scene_layout(tab)["camera"]["eye"] != pytest.approx(eye, abs=0.05)
    assert tab.page.locator("#play").inner_text() == "Play"
    assert top - max(tab.traces("control")[0]["z"]) == pytest.approx(0.02, abs=0.001)


def test_the_wheel_zooms_right_after_a_redraw(tab):
    tab.open("floor.json")
    tab.page.wait_for_timeout(500)  # plotly's opening move of the camera
    before, after = tab.page.evaluate(ZOOM_AFTER_A_REDRAW)
    tab.page.locator("#stage").press("0")
    assert after > 1.05 * before


def test_the_view_draws_to_scale_and_a_click_on_a_finding_marks_its_triangle(tab):
    tab.open("floor.json")
    scene, red = scene_layout(tab), [225, 55, 15]
    metres_per_unit = [np.ptp(scene[f"{name}axis"]["range"]) / scene["aspectratio"][name] for name in "xyz"]
    assert metres_per_unit == pytest.approx([metres_per_unit[0]] * 3)
    assert share_of(tab, [175, 180, 188]) > 0.1
    assert share_of(tab, red) == 0
    tab.click(".finding:has-text('mixed-winding') .message")
    (marked,) = tab.traces("fault")
    corners = [[marked[axis][marked[corner][0]] for axis in "xyz"] for corner in "ijk"]
    assert corners == [FLOOR["vertices"][n] for n in FLOOR["triangles"][9]]
    assert share_of(tab, red) > 0.01
    tab.page.keyboard.press("Escape")
    tab.settle()
    assert tab.traces("fault") == []


def test_hostile_names_stay_text_and_the_keys_orbit(tab):
    tab.open("hostile.json")
    assert HOSTILE[:-1] in tab.page.locator("section:not([hidden]) h2").inner_text()
    stage = tab.page.locator("#stage")
    stage.hover()
    tab.page.locator("#tip").wait_for()
    assert HOSTILE[:60] in tab.page.locator("#tip").inner_text()
    assert tab.page.locator("a[href='x'], b:text-is('bold')").count() == 0
    before = scene_layout(tab)["camera"]["eye"]
    stage.press("ArrowRight")
    after = scene_layout(tab)["camera"]["eye"]
    assert after["z"] == pytest.approx(before["z"])
    assert after["x"] > before["x"] + 0.1


def test_without_webgl_a_narrow_page_keeps_its_findings_and_plots_and_may_not_fetch(tab):
    tab.use_screen(380, 700, webgl=False)
    tab.open("button.json")
    assert "no WebGL" in tab.page.locator("#trouble").inner_text()
    assert tab.page.get_by_text("reads as pressed;").is_visible()
    tab.page.locator("figure").scroll_into_view_if_needed()
    tab.page.locator("figure .plot").get_by_text("released", exact=True).wait_for()
    layers = tab.page.locator("figure .plot").locator(".ygrid, .shape-group path")
    in_order = layers.evaluate_all("(all) => all.map((one) => one.matches('.ygrid') ? 'grid' : 'mark')")
    assert in_order[-4:] == ["grid", "mark", "mark", "mark"]  # the thresholds and the target, which it must not hide
    assert tab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert tab.trouble == []
    assert tab.page.evaluate("fetch('data:,').then(() => 'allowed', () => 'refused')") == "refused"
    tab.settle()
    assert all("Content Security Policy" in message for message in tab.trouble)
    tab.trouble.clear()
