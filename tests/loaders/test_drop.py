"""The example, `node drop.mjs DOCUMENT.json`, as a user runs it."""

import json
import re
import shutil
import subprocess

import pytest

from jolt_assets import cook
from jolt_assets._base.limits import PENETRATION_SLOP
from tests.loaders.running import Job, degrees_apart, in_runtime, metres_apart
from tests.support.cli import ROOT, SAMPLES, Outcome
from tests.support.documents import body, document, joint, shape, write
from tests.support.real_jolt import SCRIPTS, run_script

pytestmark = pytest.mark.jolt


def copy_example(target):
    return shutil.copytree(SAMPLES / "javascript", target, ignore=shutil.ignore_patterns("node_modules"))


def node(script, *arguments):
    try:
        return Outcome(0, run_script(script, *arguments), "")
    except subprocess.CalledProcessError as error:
        return Outcome(error.returncode, error.stdout, error.stderr)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The folder, with as much of the package as `npm install` would have to bring."""
    folder = copy_example(tmp_path_factory.mktemp("example") / "javascript")
    for name in ("package.json", "dist/jolt-physics.wasm-compat.js"):
        if (source := SCRIPTS / "node_modules" / "jolt-physics" / name).exists():
            write(folder / "node_modules" / "jolt-physics" / name, source.read_bytes())
    return folder


@pytest.fixture(scope="module")
def cooked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cooked")
    cook(SAMPLES, output=folder)
    return folder


def test_the_example_asks_for_the_version_that_is_tested(example):
    asked, tested = (json.loads((one / "package.json").read_bytes())["dependencies"] for one in (example, SCRIPTS))
    assert asked.items() <= tested.items()


def test_the_barrel_rests_where_it_does_in_the_runtime(example, cooked):
    outcome = node(example / "drop.mjs", cooked / "barrel.json", "--json")
    assert (outcome.status, outcome.json["at_rest"], outcome.json["dropped"], outcome.json["floor"]) == (
        0,
        True,
        True,
        0,
    )
    barrel = json.loads((cooked / "barrel.json").read_bytes())
    floor = body("floor", motion="static", shapes=[shape("plane")], position=[0, 0, -1])
    path = write(cooked / "on_floor.json", barrel | {"version": 2, "bodies": [floor]})
    ours = in_runtime({"it": Job(path, 120, {"position": [0, 0, 1]}, is_traced=False)})["it"]["last"]["bodies"]["root"]
    theirs = outcome.json["bodies"]["root"]
    assert not ours["is_active"]
    assert metres_apart(theirs["position"], ours["position"]) < PENETRATION_SLOP
    assert degrees_apart(theirs["rotation"], ours["rotation"]) < 2


@pytest.mark.parametrize("name", ["loading_bay", "cockpit_panel"])
def test_a_fixed_sample_stays_and_settles_as_in_the_runtime(example, cooked, name):
    theirs = node(example / "drop.mjs", cooked / f"{name}.json", "--json").json
    assert (theirs["at_rest"], theirs["dropped"], theirs["test_crate"]) == (True, False, None)
    job = Job(cooked / f"{name}.json", round(theirs["seconds"] * 60) + 15, is_traced=False)
    ours = in_runtime({name: job})[name]["last"]
    for key, state in ours["bodies"].items():
        assert not state["is_active"]
        # The crate tumbles off the end of its belt, so it may be a few steps' travel away.
        assert metres_apart(theirs["bodies"][key]["position"], state["position"]) < (0.05 if key == "crate" else 0.001)
    for key, state in ours["controls"].items():
        assert theirs["controls"][key]["value"] == pytest.approx(state["value"], abs=0.01)


def test_a_static_asset_gets_a_test_crate(example, tmp_path):
    outcome = node(example / "drop.mjs", write(tmp_path / "wall.json", document(settings={"max_bodies": 1})))
    assert outcome.status == 0
    assert "root: static at (0.000, 0.000, 0.000)" in outcome.out
    height = re.search(r"test crate.*rests at \(.*, (.*)\)", outcome.out)[1]
    assert float(height) == pytest.approx(1.6, abs=PENETRATION_SLOP + 0.001)
    assert "Not loaded" not in outcome.out


def test_what_never_rests_is_reported(example, tmp_path):
    bodies = [body("fan"), body("sleepless", allow_sleeping=False, position=[5, 0, 0])]
    motor = joint(body_a="fan", body_b=None, motor={"speed": 2, "max_effort": 1e5})
    outcome = node(
        example / "drop.mjs", write(tmp_path / "fan.json", document(shapes=[], bodies=bodies, joints=[motor]))
    )
    assert outcome.status == 1
    assert "fan: still moving at (0.000, 0.000, 0.000)\nsleepless: rests at (" in outcome.out
    assert outcome.out.endswith("Not at rest after 30.00 s.\n")


def test_what_cannot_run_says_why(example, tmp_path):
    bare = copy_example(tmp_path / "javascript")
    empty = write(tmp_path / "empty.json", document(shapes=[]))
    for script, arguments, words in (
        (example, [], "usage: node drop.mjs"),
        (example, [tmp_path / "none.json"], "cannot read the document"),
        (example, [empty], "no shape, body or control"),
        (bare, [SAMPLES / "barrel.json"], "npm install"),
    ):
        outcome = node(script / "drop.mjs", *arguments)
        assert (outcome.status, outcome.out, len(outcome.err.splitlines())) == (2, "", 1)
        assert words in outcome.err


def test_the_manuals_example_runs(example):
    page = (ROOT / "docs" / "loaders.md").read_text(encoding="utf-8")
    code = re.search(r"```js\n(.*?)```", page, re.DOTALL)[1]
    # Stands in for the page's web server.
    fetch = f"""
        import {{ readFile }} from 'node:fs/promises';
        const fetch = async (url) => new Response(await readFile(new URL(url, '{ROOT.as_uri()}/')));
    """
    outcome = node(write(example / "manual.mjs", fetch + code))
    assert float(outcome.out) == pytest.approx(2, abs=0.01), outcome.err
