"""Real Jolt judges what convert makes."""

import json

import pytest

from jolt_assets import convert, jcol
from tests.convert.measuring import measure
from tests.convert.modelling import EXPORTS, solid, thing
from tests.convert.test_controls import MODELS
from tests.support.real_jolt import run_script


@pytest.mark.jolt
def test_default_controls_return_hold_and_stay_under_gravity(document):
    made = document(
        *(
            thing(f"{kind} {scale}", MODELS[kind][0], scale=(scale,) * 3, type=kind, detents=[0.5])
            for kind in ("button", "pull_handle", "slider", "lever", "switch")
            for scale in (0.1, 1, 4)
        )
    )
    panel = convert(EXPORTS / "control_panel.extras.glb").documents[0]
    trials = []
    for control in (c.model_dump() for c in (*made.controls, *panel.controls) if c.type != "wheel"):
        for start, target in ((1, 0), (0, 1)):
            trials.append(
                {"control": control, "motor": control["drive"], "start": start, "target": target, "within": 0.035}
            )
        for detent in control["detents"]:
            reach, place = detent["capture_range"], detent["value"]
            trials.append(
                {"control": control, "motor": detent, "start": place + reach, "target": place, "within": reach / 3}
            )
        if control["resistance"]:
            trials.append({"control": control, "motor": None, "start": 0.5, "target": 0.5, "within": 0.01})
    values = json.loads(run_script("release_controls.mjs", stdin=json.dumps(trials)))
    astray = [
        (trial["control"]["name"], trial["start"], trial["target"], value)
        for trial, value in zip(trials, values, strict=True)
        if not abs(value - trial["target"]) < trial["within"]
    ]
    assert len(trials) == 68
    assert astray == []


@pytest.mark.jolt
def test_jolt_takes_every_cooked_export_unchanged(tmp_path):
    sources = [path for path in sorted(EXPORTS.iterdir()) if path.suffix in (".glb", ".obj", ".stl", ".ply")]
    for source in (path for path in sources if "draco" not in path.name and "mistakes" not in path.name):
        assert convert(source, tmp_path / f"{source.name}.json", cook=True, thicken=0.01).ok
    buffers = sorted(tmp_path.glob("*.jcol"))
    verdicts = run_script("build_buffers.mjs", stdin=json.dumps(list(map(str, buffers)))).splitlines()
    assert len(buffers) > 100
    for path, verdict in zip(buffers, map(json.loads, verdicts), strict=True):
        geometry = jcol.read(path)
        if isinstance(geometry, jcol.MeshGeometry):
            assert verdict == {"dropped": 0}, path.name
        else:
            assert verdict == {"volume": pytest.approx(measure(*solid(geometry.points)).volume, rel=0.005)}, path.name
