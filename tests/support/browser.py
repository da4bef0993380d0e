"""Headless Chromium, for the pages that the tests write."""

import contextlib
import json
import os
import shutil

import numpy as np
import pytest

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--use-angle=swiftshader",  # WebGL in software, so that no graphics card is needed
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",  # or the rest of the page would go through that software too, at half as much again
    "--disable-gpu-rasterization",
)
# The window's name says which graphics it has. With "no drawing", the 3D view's traces are kept and never rendered.
_GRAPHICS_SWITCH = """const original = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    if (!kind.includes("webgl") || !window.name) return original.call(this, kind, ...rest);
    return window.name === "no WebGL" ? null : { getExtension() {} };
};
if (window.name === "no drawing") {
    const keepers = {
        react: async (element, data, layout) => Object.assign(element, { data, layout, on() {} }),
        relayout: async (element, changes) => (element.layout.scene.camera = changes["scene.camera"]),
    };
    let plotly;
    Object.defineProperty(window, "Plotly", { get: () => plotly, set: (real) => (plotly = { ...real, ...keepers }) });
}"""


@contextlib.contextmanager
def chromium():
    """Without the tools the test is skipped, unless CI insists on them."""
    stop = pytest.fail if os.environ.get("JOLT_ASSETS_REQUIRE_TOOLS") else pytest.skip
    path = os.environ.get("JOLT_ASSETS_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
    if not path:
        stop("needs Chromium, on PATH or named by JOLT_ASSETS_CHROMIUM")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        stop("needs playwright, from the extra `dev`")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # whom Chromium refuses to run in its sandbox
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_FLAGS, chromium_sandbox=not is_root)


class Tab:
    """A report in a browser. `trouble` gathers console errors, dialogs, and requests for anything but the page."""

    def __init__(self, browser, path, width=1280, height=720, graphics="", **options):
        """`graphics` may be "no WebGL", or "no drawing", which is far cheaper than rendering in software."""
        self.page = browser.new_page(viewport={"width": width, "height": height}, **options)
        self.page.set_default_timeout(120_000)
        self.trouble, self.url = [], path.as_uri()
        self.page.on("console", lambda message: message.type == "error" and self.trouble.append(message.text))
        self.page.on("pageerror", lambda error: self.trouble.append(error.stack))
        self.page.on("dialog", lambda dialog: (self.trouble.append(dialog.message), dialog.dismiss()))
        self.page.on("request", lambda one: one.url.partition("#")[0] != self.url and self.trouble.append(one.url))
        self.page.add_init_script(f"window.name = {json.dumps(graphics)};{_GRAPHICS_SWITCH}")
        self.page.goto(self.url)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.settle()

    def settle(self):
        self.page.locator("body[aria-busy=false]").wait_for()
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def open(self, name):
        link = self.page.locator("#index a").filter(has=self.page.get_by_text(name, exact=True))
        link.click()
        self.page.locator(f"section{link.get_attribute('href')}").wait_for()
        self.settle()

    def click(self, selector):
        self.page.locator(f"section:not([hidden]) {selector}").first.click()
        self.settle()

    def box(self, selector):
        """The left, top, right and bottom of an element of the file on show, in the window."""
        found = self.page.locator(f"section:not([hidden]) {selector}").first.bounding_box()
        return found["x"], found["y"], found["x"] + found["width"], found["y"] + found["height"]

    def scene(self):
        return self.page.evaluate("document.getElementById('stage').layout.scene")

    def points(self, role, kind="mesh3d"):
        """All points of an entry of the legend, as rows."""
        traces = self.traces(role, kind)
        rows = [row for trace in traces for row in zip(*map(trace.get, "xyz"), strict=True) if None not in row]
        return np.array(rows).reshape(-1, 3)

    def traces(self, role, kind="mesh3d"):
        """What plotly has been given to draw for an entry of the legend."""
        script = """([role, kind]) => document.getElementById("stage").data
            .filter((trace) => trace.meta === role && trace.type === kind)
            .map((trace) => Object.fromEntries([..."xyzijk"].map((name) => [name, [...trace[name] ?? []]])))"""
        return self.page.evaluate(script, [role, kind])
