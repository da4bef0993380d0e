"""A model's `.toml`: what it sets, who wins, and its mistakes."""

import inspect
import shutil

import pytest

from jolt_assets import InputError, check_fit, convert
from jolt_assets._base.convert_options import OPTIONS
from tests.convert.modelling import box, thing
from tests.support.cli import ROOT, cli


def crate(name="Crate", **properties):
    return thing(name, box(), **properties)


def bodies(result):
    assert result.findings == ()
    return {body.name: body for body in result.documents[0].bodies}


def test_the_table_has_every_option_of_convert():
    others = {"source", "output", "blender", "config", "force"}
    assert {option.argument for option in OPTIONS.values()} == set(inspect.signature(convert).parameters) - others


def test_the_frozen_file_tunes_an_obj(tmp_path):
    vertices, triangles = box()
    lines = []
    for index, name in enumerate(["Crate", "Crate.001", "Lever [left]", "Lever l"]):
        lines += [f"o {name}", *(f"v {x + 3 * index} {y + 0.3} {z}" for x, y, z in vertices)]
        lines += ["f {} {} {}".format(*face + 1 + 8 * index) for face in triangles]
    (tmp_path / "panel.obj").write_text("\n".join(lines))
    shutil.copy(ROOT / "tests/data/frozen/panel.obj.toml", tmp_path)
    (document,) = convert(tmp_path / "panel.obj").documents
    first, second = document.bodies
    assert (first.mass, second.mass, second.impact_sensor.min_value) == (20, 35.5, 2)
    assert second.shapes[0].position[0] == 1.5
    (lever,) = document.controls
    assert (lever.name, lever.drive.frequency, lever.detents[1].frequency) == ("Lever [left]", 12, 30)


@pytest.mark.parametrize("highest", range(5))
def test_the_nearest_mass_wins(tuned, highest):
    toml = "[options]\nmass = 30\n" * (highest > 1) + "[objects.Crate]\nmass = 40\n" * (highest > 2)
    own = {"mass": 20} if highest else {}
    flags = {"mass": 50} if highest > 3 else {}
    result = tuned(toml, crate(**own), recipe={"density": 10 / 0.24, "motion": "dynamic", "shape": "box"}, **flags)
    assert result.findings == ()
    assert result.documents[0].body.mass == pytest.approx(10 * (highest + 1))


@pytest.mark.parametrize(
    ("toml", "motions"),
    [
        ("", ["dynamic", "static"]),
        ('[options]\nmotion = "kinematic"', ["kinematic"]),
        ('[options]\nmotion = "kinematic"\n[objects.Post]\nmotion = "dynamic"', ["kinematic", "dynamic"]),
    ],
)
def test_a_recipes_motion_yields_to_the_model_and_the_tomls_does_not(tuned, toml, motions):
    things = crate(shape="box", mass=30), crate("Post", shape="box", motion="static", mass=30)
    result = tuned(toml, *things, recipe={"motion": "dynamic", "shape": "auto"})
    (document,) = result.documents
    assert [body.motion for body in document.bodies or [document.body]] == motions
    assert result.findings == ()


def test_a_flag_at_its_default_value_still_wins(model, tmp_path):
    toml = '[options]\nsplit = true\norigin = "prop"\nhints = "none"\ncook = true\nmax-vertices = 4'
    path = model(toml, crate("UCX_A", at=(2, 0, 0)), crate("B"))
    flags = ["--no-split", "--no-cook", "--origin", "world", "--hints", "standard", "--max-vertices", "256"]
    assert cli("convert", path, "-o", tmp_path / "flags.json", *flags).status == 0
    assert len(convert(path).documents) == 2
    (tmp_path / "model.glb.toml").unlink()
    convert(path, tmp_path / "plain.json")
    assert (tmp_path / "flags.json").read_bytes() == (tmp_path / "plain.json").read_bytes()


def test_a_name_wins_over_patterns_and_a_later_pattern_over_an_earlier(tuned):
    toml = '[objects."B[1]"]\nfriction = 0.1\n[objects."*"]\nfriction = 0.2\n[objects."B*"]\nfriction = 0.3'
    found = bodies(tuned(toml, crate("A", friction=0.9), crate("B[1]"), crate("B1")))
    assert {name: body.friction for name, body in found.items()} == {"A": 0.2, "B[1]": 0.1, "B1": 0.3}


def test_parts_of_a_group_join_those_of_the_model(tuned):
    toml = "[objects.Lever]\ndrive.frequency = 9\n[objects.Wheel]\nperiodic_detents = 6"
    lever = crate("Lever", type="lever", drive='{"frequency": 20, "damping": 3}')
    lever, wheel = tuned(toml, lever, crate("Wheel", type="wheel", periodic_detents_count=24)).documents[0].controls
    assert (lever.drive.frequency, lever.drive.damping, wheel.periodic_detents.count) == (9, 3, 6)


@pytest.mark.parametrize(
    ("toml", "code", "line", "words"),
    [
        ("\n[objects.Crat]\nfriction = 1", "unused-tuning", 2, 'Did you mean "Crate"?'),
        ('[objects."crat*"]\nfriction = 1', "unused-tuning", 1, 'Did you mean "Crate*"?'),
        ("[objects.Zebra]", "unused-tuning", 1, 'The model has "Crate"'),
        ("[objects.Crate]\n\nfrictoin = 1", "unused-tuning", 3, "Did you mean `friction`?"),
        ("[objects.Lever]\ndetents = [\n0,\n1]\ndrive.frequncy = 1", "unused-tuning", 5, "`drive_frequency`?"),
        ("[options]\n# x\nscael = 1", "unused-tuning", 3, 'Did you mean "scale"?'),
        ("[options]\nblender = 'x'", "unused-tuning", 2, "--blender"),
        ("[object.Crate]\nmass = 1", "unused-tuning", 1, 'Did you mean "objects"?'),
        ("mass = 1", "unused-tuning", 1, "[options]"),
        ('[options]\nas = "boks"', "bad-tuning", 2, "`as` must be mesh,"),
        ("[options]\nscale = true", "bad-tuning", 2, "a number"),
        ("[options]\nmass = 1\ndensity = 2", "bad-tuning", 3, "not both"),
        ("[objects]\nmass = 1", "bad-tuning", 2, "must be a table"),
        ("[[objects]]\nmass = 1", "bad-tuning", 1, "single brackets"),
        ("[objects.Crate]\nmass = 2020-01-01", "bad-tuning", 2, "date"),
        ("[objects.Crate]\nmass = nan", "bad-tuning", 2, "finite"),
        ("[objects.Crate]\nmass = 2,5", "bad-tuning", 2, "decimal point"),
        ("[objects.Crate*]\nmass = 2", "bad-tuning", 1, "double quotes"),
        ("[options]\nas = box", "bad-tuning", 2, "double quotes"),
        ('[objects."*"]\n\nmass = -2', "bad-property", 3, "`mass` is -2, but must be above 0"),
        ('[objects.Crate]\nshape = "boxx"', "unknown-type", 2, 'Did you mean "box"?'),
    ],
)
def test_a_mistake_is_one_finding_on_its_line(tuned, tmp_path, toml, code, line, words):
    result = tuned(toml, crate(), thing("Lever", box((0.02, 0.02, 0.2), (0, 0, 0.1)), type="lever"))
    (finding,) = result.findings
    assert (finding.path, finding.code, finding.line) == ((tmp_path / "model.glb.toml").as_posix(), code, line)
    assert words in f"{finding.message} {finding.hint}"
    assert "Custom Properties" not in finding.hint
    assert bool(result.documents) == (code == "unused-tuning")


def test_a_pattern_may_match_objects_that_have_no_use_for_it(tuned):
    things = thing("Crate", box(), crate("Crate lid"), motion="dynamic"), thing("Crate light"), crate("Wall")
    result = tuned('[options]\nas = "box"\n[objects."Crate*"]\nmass = 40', *things)
    assert bodies(result)["Crate"].mass == 40


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_it_reads_as_windows_editors_save_it(tuned, encoding):
    toml = '# für\r\n[objects."Tür"]\r\nfriction = 0.7\r\nmas = 1'.encode(encoding)
    result = tuned(toml, crate("Tu\u0308r"))
    assert result.documents[0].body.friction == 0.7
    assert [finding.line for finding in result.findings] == [4]


def test_the_command_lists_the_toml_as_a_file_and_never_writes_over_it(model, tmp_path):
    path = model("[objects.Crat]", crate())
    files = cli("convert", path, "--format", "json").json["files"]
    assert [(file["path"][-4:], len(file["findings"])) for file in files] == [(".glb", 0), ("toml", 1)]
    convert(path, tmp_path / "a.json")
    assert cli("check-fit", tmp_path / "a.json", path, "-o", f"{path}.toml", "--force").status == 2


def test_check_fit_reads_the_model_as_convert_did(model, tmp_path):
    path = model("[options]\nscale = 2\nmirror-x = false", crate(at=(3, 0, 0)))
    convert(path, tmp_path / "a.json")
    assert check_fit(tmp_path / "a.json", path).findings == ()
    assert check_fit(tmp_path / "a.json", path, scale=1).findings
    model("[options]\nscale = 0", crate())
    with pytest.raises(InputError, match=r"toml:2: `scale` must be"):
        check_fit(tmp_path / "a.json", path)


@pytest.mark.parametrize("name", ["model.toml", "model.glb.toml.txt"])
def test_a_misnamed_file_is_pointed_out(model, tmp_path, name):
    path = model("[objects.Crate]\nfriction = 1", crate())
    (tmp_path / "model.glb.toml").rename(tmp_path / name)
    (finding,) = convert(path).findings
    assert finding.path.endswith(name) and finding.message.endswith("model.glb.toml")
    (tmp_path / name).write_text("[game]\nprice = 3")
    assert convert(path).findings == ()


def test_it_makes_joints_belts_and_extras(tuned):
    toml = """
        [objects.Door]
        motion = "dynamic"
        mass = 30
        joint = { type = "hinge", limits = [0, 90], motor.speed = 2 }
        extras = { Sound = "creak", loot = { gold = 2 } }
        [objects.Belt]
        conveyor = 3
    """
    result = tuned(
        toml, crate("Door", extras_Sound="bang", extras_team=1), crate("Belt", conveyor_speed=1), shape="box"
    )
    (joint,), (belt,) = result.documents[0].joints, result.documents[0].conveyors
    assert (joint.limits, joint.motor.speed, belt.speed) == ((0, 90), 2, 3)
    assert bodies(result)["Door"].extras == {"Sound": "creak", "team": 1, "loot": {"gold": 2}}


def test_its_settings_and_layers_win_over_those_of_other_objects(tuned):
    toml = '[objects.Crate]\nsettings.max_bodies = 50\nlayers = { debris = ["default"] }'
    world = thing("World", settings='{"max_bodies": 9, "max_sub_steps": 3}', layers='{"debris": ["debris"]}')
    result = tuned(toml, crate(), world)
    (document,) = result.documents
    assert (document.settings.max_bodies, document.settings.max_sub_steps, result.findings) == (50, 3, ())
    assert [layer.ignores for layer in document.layers] == [["default"]]


@pytest.mark.parametrize(
    ("line", "message", "hint"),
    [
        ("frcition = 1", "`frcition` has no effect, as it is unknown", "Did you mean `friction`?"),
        ("density = 300", "`density` is an option of the whole model", "Move it under [options]. One object takes"),
    ],
)
def test_a_key_that_no_object_takes_says_why(tuned, line, message, hint):
    (finding,) = tuned(f"[objects.Crate]\n{line}", crate()).findings
    assert (finding.line, message in finding.message, finding.hint.startswith(hint)) == (2, True, True)


@pytest.mark.parametrize("limits", ["0,100", "-45,45"])
def test_a_pair_that_reads_as_one_number_is_told_to_take_a_space(tuned, limits):
    door = crate(shape="box", motion="dynamic", mass=20, joint="hinge")
    (finding,) = tuned(f'[objects.Crate]\njoint_limits = "{limits}"', door).findings
    assert "put a space after the comma" in finding.message
