"""`jolt-assets convert`, as a user runs it."""

import json
import shutil

import numpy as np
import pytest

from jolt_assets import Config, convert, jcol, load, validate
from tests.convert.measuring import measure, world_mesh
from tests.convert.modelling import EXPORTS, Gltf, box, thing
from tests.support.cli import cli, cli_process, python_process

CRATE = EXPORTS / "crate_unreal.glb"


def test_a_conversion_says_what_it_used_mirrored_and_wrote(tmp_path):
    outcome = cli("convert", CRATE, "-o", tmp_path / "new" / "crate.json")
    lines = [" ".join(line.split()) for line in outcome.out.splitlines()]
    assert outcome.status == 0
    assert "skipped SM_Crate it is not marked, and other objects are" in lines
    assert "used USP_SM_Crate_01 sphere on root: its name starts with USP_" in lines
    assert lines[-2].startswith("Mirrored X")
    assert lines[-1] == f"Wrote {(tmp_path / 'new' / 'crate.json').as_posix()}"
    assert load(tmp_path / "new" / "crate.json") == convert(CRATE).documents[0]


def test_errors_exit_1_and_leave_the_old_file(tmp_path):
    (tmp_path / "panel.json").write_text("old")
    outcome = cli("convert", EXPORTS / "control_panel_mistakes.extras.glb", "-o", tmp_path / "panel.json")
    assert (outcome.status, (tmp_path / "panel.json").read_text()) == (1, "old")
    assert "3 errors, 7 warnings" in outcome.out
    assert outcome.out.endswith("Nothing was written.\n")


def test_a_report_for_programs_stands_alone(tmp_path):
    (tmp_path / "bad.obj").write_text("v 0 0 0\nv 1,5 0 0\n")
    outcome = cli("convert", tmp_path / "bad.obj", "--format", "json")
    (finding,) = outcome.json["files"][0]["findings"]
    assert (outcome.status, finding["code"], finding["line"]) == (1, "bad-mesh-file", 2)
    sarif = cli("convert", EXPORTS / "shear.glb", "--format", "sarif").json
    assert {result["ruleId"] for result in sarif["runs"][0]["results"]} == {"poor-fit"}


def test_warnings_fail_only_a_strict_run_and_can_be_ignored():
    flags = ([], ["--strict"], ["--strict", "--ignore", "poor-fit"])
    assert [cli("convert", EXPORTS / "shear.obj", *more).status for more in flags] == [0, 1, 0]
    assert not convert(EXPORTS / "flat_convex.glb", config=Config(ignore=["flat-hull"])).ok


def test_mirror_x_is_set_once_in_the_config_and_flags_win(tmp_path):
    source = Gltf(thing("UBX_A", box(), at=(1, 0, 0))).write(tmp_path / "a.glb")

    def x(*flags):
        outcome = cli("convert", source, "-o", tmp_path / "a.json", *flags)
        return load(tmp_path / "a.json").shapes[0].position[0], "Mirrored X" in outcome.out

    assert (x(), x("--no-mirror-x")) == ((-1, True), (1, False))
    (tmp_path / "jolt-assets.toml").write_text("mirror-x = false")
    assert (x(), x("--mirror-x"), x("--no-config")) == ((1, False), (-1, True), (-1, True))


def test_as_scale_and_up(tmp_path):
    source = Gltf(thing("A", box((1, 2, 3)))).write(tmp_path / "a.glb")
    assert cli("convert", source, "-o", tmp_path, "--as", "box", "--scale", "2", "--up", "Z").status == 0
    assert load(tmp_path / "a.json").shapes[0].size == (2, 6, 4)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.glb", "-o", "a.json"], "missing.glb: cannot read the file"),
        ([".", "-o", "a.json"], "not a regular file"),
        (["crate.glb", "-o", "crate.glb"], "must end in .json"),
        (["crate.glb", "-o", "a.json", "--split"], "is a folder"),
        (["crate.glb", "-o", "a.jcol", "--as", "box"], "needs a .json"),
        (["crate.glb", "-o", "crate.glb/a.json"], "cannot write"),
        (["crate.glb", "--cook"], "needs an output"),
        (["crate.glb", "--scale", "0"], "scale must be"),
        (["crate.glb", "--scale", "nan"], "scale must be"),
        (["crate.glb", "--max-vertices", "3"], "4 to 256"),
        (["crate.glb", "--thicken", "-1"], "thick"),
    ],
)
def test_what_cannot_run_exits_2(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    shutil.copy(CRATE, "crate.glb")
    outcome = cli("convert", *arguments)
    assert (outcome.status, [path.name for path in tmp_path.iterdir()]) == (2, ["crate.glb"])
    assert cause in outcome.err


def test_names_stay_text_on_any_terminal(tmp_path):
    source = Gltf(thing("[bold]木\x1b[2J", box())).write(tmp_path / "a.glb")
    process = cli_process("convert", source, "-o", tmp_path / "a.json", env={"PYTHONIOENCODING": "cp437"})
    assert (process.returncode, process.stderr) == (0, b"")
    assert rb"[bold]\u6728\x1b[2J" in process.stdout


def test_importing_the_package_and_the_command_line_does_not_import_numpy():
    code = "import sys, jolt_assets, jolt_assets_cli.main; jolt_assets.Conversion; sys.exit('numpy' in sys.modules)"
    assert python_process("-c", code).returncode == 0


@pytest.mark.parametrize("name", ["ngons.obj", "ngons.stl", "split_vertices.glb"])
def test_meshes_go_straight_into_one_buffer(tmp_path, name):
    assert cli("convert", EXPORTS / name, "-o", tmp_path / "a.jcol").status == 0
    mesh, wanted = jcol.read(tmp_path / "a.jcol"), measure(*world_mesh(convert(EXPORTS / name).documents[0]))
    assert validate(tmp_path / "a.jcol").findings == []
    assert measure(mesh.vertices, mesh.triangles).area == pytest.approx(wanted.area, rel=1e-5)
    assert measure(mesh.vertices, mesh.triangles).centroid == pytest.approx(wanted.centroid, abs=1e-5)


def test_other_shapes_in_one_buffer(tmp_path):
    target = tmp_path / "a.jcol"
    assert [finding.code for finding in convert(CRATE, target).findings] == ["several-shapes"]
    assert convert(CRATE, target, shape="convex", max_vertices=20).written == (target,)
    assert len(jcol.read(target).points) == 20
    (finding,) = convert(EXPORTS / "terrain.stl", target, shape="heightfield").findings
    (field,) = convert(EXPORTS / "terrain.stl", shape="heightfield").documents[0].shapes
    assert jcol.read(target).heights.ravel() == pytest.approx(np.array(field.heights))
    assert json.dumps(field.position[:2])[:-1] in finding.hint


def test_convert_with_cook_gives_what_cook_makes_of_convert(tmp_path):
    source = EXPORTS / "godot_hints.glb"
    convert(source, tmp_path / "level.json")
    assert cli("cook", tmp_path / "level.json", "-o", tmp_path / "two steps").status == 0
    outcome = cli("convert", source, "-o", tmp_path / "one step" / "level.json", "--cook")
    one, two = ({p.name: p.read_bytes() for p in (tmp_path / name).iterdir()} for name in ("one step", "two steps"))
    assert "welded 16 vertices" in outcome.out
    assert one == two
    assert validate(tmp_path / "one step").findings == []


def test_converting_again_leaves_no_old_buffers_and_touches_nothing_unchanged(tmp_path):
    def written(size):
        source = Gltf(thing("UCX_A", box(size)), thing("B-col", box())).write(tmp_path / "a.glb")
        result = convert(source, tmp_path / "out" / "a.json", cook=True)
        assert sorted(result.written) == sorted((tmp_path / "out").iterdir())
        return {(path.name, path.stat().st_ino) for path in result.written}

    assert len(written((1, 1, 1)) & written((2, 2, 2))) == 1


def test_geometry_too_large_for_a_document_goes_into_buffers(tmp_path, monkeypatch):
    monkeypatch.setattr("jolt_assets._base.limits.MAX_DOCUMENT_BYTES", 50_000)
    result = convert(EXPORTS / "terrain.glb", tmp_path / "terrain.json")
    assert [path.suffix for path in result.written] == [".jcol", ".json"]
    assert len(world_mesh(result.documents[0])[1]) == 2048


def test_cook_takes_a_model_straight_to_a_buffer_and_checks_it(tmp_path):
    arguments = ("cook", EXPORTS / "dense_sphere.ply", "-o", tmp_path / "egg.jcol", "--as", "convex")
    assert "stale-output" in cli(*arguments, "--check").out
    outcome = cli(*arguments)
    assert (outcome.status, len(jcol.read(tmp_path / "egg.jcol").points)) == (0, 256)
    assert "of volume lost" in outcome.out
    assert [cli(*arguments, "--check", *more).status for more in ([], ["--no-mirror-x"])] == [0, 1]


def test_cook_takes_a_model_into_a_folder_but_no_mixture(tmp_path):
    assert cli("cook", CRATE, "-o", tmp_path / "out").status == 0
    document = tmp_path / "out" / "crate_unreal.json"
    assert sum(shape.type == "convex" and shape.buffer is not None for shape in load(document).shapes) == 2
    for arguments in ([CRATE, document, "-o", tmp_path], [document, "-o", tmp_path / "a.jcol"]):
        assert cli("cook", *arguments).status == 2


def test_a_room_stays_inside_out_if_that_rule_is_ignored(converted):
    room = thing("Room-col", (box()[0], box()[1][:, ::-1]))
    turned, kept = converted(room), converted(room, config=Config(ignore=["inside-out-mesh"]))
    assert "reversed the winding of 12 triangles" in turned.findings[0].message
    assert [measure(*world_mesh(r.documents[0])).volume for r in (turned, kept)] == pytest.approx([0.24, -0.24])


def test_a_name_that_the_user_did_not_type_never_overwrites_another_kind_of_file(tmp_path):
    source = Gltf(thing("crate", box()), thing("package", box())).write(tmp_path / "package.glb")
    (tmp_path / "package.json").write_text('{"name": "my-game"}')
    for command, *more in (["convert", "--split"], ["convert"], ["cook"]):
        outcome = cli(command, source, "-o", tmp_path, *more)
        assert (outcome.status, "package.json: this file is no asset" in outcome.err) == (2, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["package.glb", "package.json"]
    assert (tmp_path / "package.json").read_text() == '{"name": "my-game"}'
    assert [cli("convert", source, "-o", tmp_path / "out", "--split").status for _ in range(2)] == [0, 0]


def test_convert_and_cook_put_a_model_at_the_same_place_in_a_new_folder(tmp_path):
    source = Gltf(thing("A", box())).write(tmp_path / "my crate.glb")
    assert cli("convert", source, "-o", tmp_path / "v1.2", "--cook").status == 0
    assert (tmp_path / "v1.2" / "my_crate.json").exists()
    assert cli("cook", source, "-o", tmp_path / "v1.2", "--check").status == 0
    assert cli("convert", source, "-o", tmp_path / "crate.jsn").status == 2


def test_cook_takes_the_options_that_its_advice_on_a_model_names(tmp_path):
    source, target = Gltf(thing("A", box((100, 200, 300)))).write(tmp_path / "a.glb"), tmp_path / "a.jcol"
    assert "try --scale 0.01" in cli("cook", source, "-o", target).out
    assert cli("cook", source, "-o", target, "--scale", "0.01", "--up", "z", "--strict").status == 0
    assert np.ptp(jcol.read(target).vertices, axis=0) == pytest.approx((1, 3, 2))
    assert "not a program" in cli("cook", EXPORTS / "shear.blend", "-o", target, "--blender", tmp_path / "no").err
    convert(source, tmp_path / "a.json")
    assert cli("cook", tmp_path / "a.json", "-o", tmp_path / "out", "--scale", "2").status == 2


def test_the_way_to_confirm_an_unlikely_size_does_not_change_it(converted):
    (finding,) = converted(thing("Tower", box((5000, 5000, 20000))), scale=0.01).findings
    assert finding.hint == "If that is wrong, try --scale 0.0001. If it is right, say --ignore unlikely-units."


def test_hundreds_of_objects_get_a_short_summary(tmp_path):
    things = [thing(f"UBX_Crate{n}", box(), at=(2 * n, 0, 0)) for n in range(110)]
    things += [thing(f"Lamp{n}") for n in range(20)] + [thing("Go", box(), type="button")]
    source = Gltf(*things).write(tmp_path / "level.glb")
    lines = [
        " ".join(line.split()) for line in cli("convert", source, "-o", tmp_path / "out", "--split").out.splitlines()
    ]
    assert lines[:4] == [
        "used 110 box: UBX_Crate0, UBX_Crate1, UBX_Crate10 and 107 more",
        "used 1 button: Go",
        "skipped 20 it is an empty: Lamp0, Lamp1, Lamp10 and 17 more",
        "131 objects: 111 used, 20 skipped. `convert --list` shows each.",
    ]
    assert lines[-1].startswith("Wrote 111 files in ") and len(lines) < 10
    whole = cli("convert", source, "--list").out
    assert all(f" {one.name} " in whole for one in things)


def test_replacing_a_document_lists_the_values_that_changed(tmp_path):
    def run(size):
        Gltf(thing("Crate", box(size), shape="convex", motion="dynamic", mass=12)).write(tmp_path / "crate.glb")
        return cli("convert", tmp_path / "crate.glb", "-o", tmp_path / "crate.json", "--cook").out

    assert "Changed" not in run((1, 1, 1)) + run((1, 1, 1))
    (tmp_path / "crate.json").write_text((tmp_path / "crate.json").read_text().replace('"mass": 12', '"mass": 20'))
    listing = run((1, 1, 1.2)).partition("Changed from before:")[2]
    assert "mass 20 → 12 kg" in listing and "20% larger" in listing and "crate.glb.toml" in listing


def test_a_tuned_value_is_listed_before_the_many_changes_of_a_new_export(tmp_path, monkeypatch):
    def run(height):
        crates = (thing(name, box((1, 1, height)), shape="box", motion="dynamic", mass=12) for name in "ABC")
        return cli("convert", Gltf(*crates).write(tmp_path / "pack.glb"), "-o", tmp_path, "--split").out

    run(1)
    (tmp_path / "C.json").write_text((tmp_path / "C.json").read_text().replace('"mass": 12', '"mass": 20'))
    monkeypatch.setattr("jolt_assets_cli._shared.outcome._MOST_LISTED", 2)
    listing = run(2).partition("Changed from before:")[2]
    assert "C: mass 20 → 12 kg" in listing and "2 more lines" in listing
