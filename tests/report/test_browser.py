"""The 3D view, as Chromium renders it."""

import base64
import math

import numpy as np
import pytest

from jolt_assets_runtime import write_report
from tests.convert.modelling import Gltf, box, thing
from tests.report.reading import HOSTILE
from tests.support.browser import Tab, chromium
from tests.support.documents import document, shape, write
from tests.verify.cases import FAULTY, grid

pytestmark = pytest.mark.browser
FLOOR = grid(flipped=[9])
ROUGH = document(shape(size=[1.3, 1.3, 0.8]))
SCREEN = 900, 420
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
GREY, RED, DARK_RED = [175, 180, 188], [225, 55, 15], [100, 25, 5]
LILAC = [130, 110, 245]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write(folder / "button.json", FAULTY["weak button"].faulty)
    write(folder / "floor.json", document(FLOOR))
    write(folder / "hostile.json", document(shape(name=HOSTILE, **{HOSTILE: 1}), name=HOSTILE))
    write(folder / "post.json", FAULTY["leaning post"].faulty)
    write(folder / "crate.json", ROUGH)
    model = Gltf(thing("Crate", box((1, 1, 0.6)))).write(folder / "crate.glb")
    write_report(folder, output=folder / "report.html", sources=[model])
    return folder / "report.html"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def shared_tab(browser, report):
    return Tab(browser, report, *SCREEN, reduced_motion="reduce")


@pytest.fixture
def tab(shared_tab):
    yield shared_tab
    assert shared_tab.trouble == []


def share_of(tab, colour):
    picture = base64.b64encode(tab.page.screenshot(clip=tab.page.locator("#stage").bounding_box())).decode()
    return tab.page.evaluate(SHARE_OF_COLOUR, {"picture": f"data:image/png;base64,{picture}", "colour": colour})


def drag(tab, right, button="left"):
    left, top, *_ = tab.box("#stage")
    tab.page.mouse.move(left + 20, top + 80)
    tab.page.mouse.down(button=button)
    tab.page.mouse.move(left + 20 + right, top + 80, steps=2)
    tab.page.mouse.up(button=button)
    tab.settle()


def distance(tab):
    """From the eye to what it looks at, in the camera that plotly renders with."""
    camera = tab.page.evaluate("document.getElementById('stage')._fullLayout.scene._scene.getCamera()")
    return math.dist(camera["eye"].values(), camera["center"].values())


def test_a_replay_advances_moves_the_part_and_can_be_orbited_meanwhile(tab):
    tab.open("button.json")
    tab.click(".finding [data-film]")
    top = max(tab.traces("fault")[0]["z"])
    tab.page.locator("#play").click()
    tab.page.wait_for_function("() => document.getElementById('seek').valueAsNumber > 0")
    eye = tab.scene()["camera"]["eye"]
    drag(tab, 100)
    for key in ("Home", "End"):
        tab.page.locator("#seek").press(key)
    tab.settle()
    assert tab.scene()["camera"]["eye"] != pytest.approx(eye, abs=0.05)
    assert tab.page.locator("#play").inner_text() == "Play"
    assert top - max(tab.traces("fault")[0]["z"]) == pytest.approx(0.02, abs=0.001)


def test_each_notch_of_the_wheel_zooms_alike_however_slowly_they_come(tab):
    tab.open("floor.json")
    tab.page.locator("#stage").hover()
    distances = [distance(tab)]
    for _ in range(3):
        eye = tab.scene()["camera"]["eye"]["z"]
        tab.page.mouse.wheel(0, -100)
        tab.page.wait_for_function("(eye) => document.getElementById('stage').layout.scene.camera.eye.z < eye", arg=eye)
        tab.settle()
        distances.append(distance(tab))
    assert np.divide(distances[:-1], distances[1:]) == pytest.approx(1.17, abs=0.01)


def test_fit_brings_back_a_view_that_was_panned_away_time_after_time(tab):
    tab.open("button.json")
    tab.open("floor.json")
    fitted = tab.scene()["camera"]
    drag(tab, 80)
    assert tab.scene()["camera"] != fitted
    tab.page.get_by_role("button", name="Fit").click()
    drag(tab, 700, "right")
    assert share_of(tab, GREY) < 0.03  # the buttons' rims
    tab.page.locator("#stage").press("0")
    tab.settle()
    assert tab.scene()["camera"] == fitted
    assert share_of(tab, GREY) > 0.1


def test_the_centre_of_mass_of_a_toppling_body_shows_through_it(tab):
    tab.open("post.json")
    tab.click(".finding:has-text('body-topples') .message")
    with_it = share_of(tab, DARK_RED)
    tab.page.get_by_label("Centre of mass").uncheck()
    tab.settle()
    assert share_of(tab, DARK_RED) < with_it


def test_the_view_draws_to_scale_and_a_click_on_a_finding_marks_its_triangle(tab):
    tab.open("floor.json")
    scene = tab.scene()
    metres_per_unit = [np.ptp(scene[f"{name}axis"]["range"]) / scene["aspectratio"][name] for name in "xyz"]
    assert metres_per_unit == pytest.approx([metres_per_unit[0]] * 3)
    assert share_of(tab, GREY) > 0.1
    assert share_of(tab, RED) == 0
    tab.click(".finding:has-text('mixed-winding') .message")
    (marked,) = tab.traces("fault")
    corners = [[marked[axis][marked[corner][0]] for axis in "xyz"] for corner in "ijk"]
    assert corners == [FLOOR["vertices"][n] for n in FLOOR["triangles"][9]]
    assert share_of(tab, RED) > 0.01
    tab.page.keyboard.press("Escape")
    tab.settle()
    assert tab.traces("fault") == []


def test_a_source_model_shows_inside_the_shape_that_encloses_it(tab):
    tab.open("crate.json")
    with_it = share_of(tab, LILAC)
    tab.page.get_by_label("Source model").uncheck()
    tab.settle()
    assert share_of(tab, LILAC) < with_it / 2


def test_hostile_names_stay_text_and_the_keys_orbit(tab):
    tab.open("hostile.json")
    assert HOSTILE[:-1] in tab.page.locator("section:not([hidden]) h2").inner_text()
    stage = tab.page.locator("#stage")
    stage.hover()
    tab.page.locator("#tip").wait_for()
    assert HOSTILE[:60] in tab.page.locator("#tip").inner_text()
    assert tab.page.locator("a[href='x'], b:text-is('bold')").count() == 0
    before = tab.scene()["camera"]["eye"]
    stage.press("ArrowRight")
    after = tab.scene()["camera"]["eye"]
    assert after["z"] == pytest.approx(before["z"])
    assert after["x"] > before["x"] + 0.1
    tab.open("floor.json")  # plotly now finds the floor where the pointer left the view
    assert not tab.page.locator("#tip").is_visible()


def test_without_webgl_a_narrow_page_keeps_its_findings_and_plots_and_may_not_fetch(browser, report):
    tab = Tab(browser, report, 380, 700, "no WebGL", reduced_motion="reduce")
    tab.open("button.json")
    assert "no WebGL" in tab.page.locator("#trouble").inner_text()
    assert tab.page.get_by_text("reads as pressed;").is_visible()
    tab.page.locator("figure").scroll_into_view_if_needed()
    tab.page.locator("figure .plot").get_by_text("released 0.6").wait_for()
    layers = tab.page.locator("figure .plot").locator(".ygrid, .shape-group path")
    in_order = layers.evaluate_all("(all) => all.map((one) => one.matches('.ygrid') ? 'grid' : 'mark')")
    assert in_order[-4:] == ["grid", "mark", "mark", "mark"]  # the thresholds and the target, which it must not hide
    tab.click(".finding [data-film]")
    tab.page.locator("#moment").click()
    assert tab.page.locator("#seek").input_value() != "0"
    assert tab.box("#viewer")[3] < tab.box(".chosen")[1] < tab.box(".chosen .plot")[3] < 700
    assert tab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert tab.trouble == []
    assert tab.page.evaluate("fetch('data:,').then(() => 'allowed', () => 'refused')") == "refused"
    tab.settle()
    assert all("Content Security Policy" in message for message in tab.trouble)
