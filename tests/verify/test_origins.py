"""Findings in the artist's terms."""

import trimesh

from jolt_assets import Config
from jolt_assets_runtime._verify.model import verify_model
from tests.convert.modelling import Gltf, box, thing


def panel(path, **properties):
    button = thing("Start", box((0.03, 0.03, 0.01)), at=(0.2, 0, 0.1), type="button", **properties)
    return Gltf(thing("UBX_Panel", box((1, 1, 0.1))), button).write(path / "panel.glb")


def test_a_models_finding_has_a_cure_that_works_as_properties(tmp_path):
    weak = {"drive_max_force": 0.01}
    (finding,) = verify_model(panel(tmp_path, **weak), Config()).reports[0].findings
    (change,) = finding.origin.changes
    assert (finding.origin.object, change.object, change.property) == ("Start", "Start", "jolt_drive_max_force")
    assert not change.is_tuned
    assert not verify_model(panel(tmp_path, drive_max_force=change.value), Config()).reports[0].findings


def test_a_cure_says_if_the_toml_would_override_it(tmp_path):
    (tmp_path / "panel.glb.toml").write_text('[objects."St*"]\ndrive.max_force = 0.01')
    (finding,) = verify_model(panel(tmp_path), Config()).reports[0].findings
    assert finding.origin.changes[0].is_tuned


def test_a_body_that_starts_inside_another_is_moved_in_blenders_frame(tmp_path):
    def findings(x):
        ball = thing("Crate", box((0.4, 0.4, 0.4)), at=(x, 0, 0.2), shape="box", motion="dynamic", ccd=True)
        room = thing("UBX_Floor", box((9, 9, 1)), at=(0, 0, -0.5)), thing("UBX_Wall", box((1, 9, 4)), at=(2.5, 0, 2))
        return verify_model(Gltf(ball, *room).write(tmp_path / "room.glb"), Config()).reports[0].findings

    (change,) = findings(1.95)[0].origin.changes
    assert (change.object, change.property) == ("Crate", None)
    assert not findings(1.95 + change.value[0])


def test_advice_without_a_cure_names_its_property(tmp_path):
    ball = thing("Ball", box((0.3, 0.3, 0.3)), shape="box", motion="dynamic")
    (finding,) = verify_model(Gltf(ball).write(tmp_path / "ball.glb"), Config()).reports[0].findings
    assert (finding.code, finding.origin.object, finding.origin.property) == ("tunnels-from-height", "Ball", "jolt_ccd")


def test_the_cure_of_an_stl_is_for_its_toml(tmp_path):
    trimesh.creation.box((0.2, 0.2, 0.004)).export(tmp_path / "card.stl")
    (finding,) = verify_model(tmp_path / "card.stl", Config(), shape="box", motion="dynamic").reports[0].findings
    assert [(change.property, change.is_tuned) for change in finding.origin.changes] == [("jolt_ccd", True)]
