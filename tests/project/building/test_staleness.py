"""What is built again, what `--check` says, and which findings last."""

import json
import os
import shutil
from pathlib import Path

import pytest
import trimesh

import jolt_assets
from tests.project.building.kit import build, built, config, found, model, project, recipe, tree
from tests.support.cli import python_process
from tests.support.documents import write

COOKED = 'as = "convex"\ncook = true'
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"


def buffer():
    return next(Path("out").glob("a-*.jcol"))


@pytest.mark.parametrize(
    ("change", "why", "again"),
    [
        (lambda: model("art/a.obj", 7), "out/a.json: error[stale-output]: this is stale: art/a.obj changed", "a"),
        (lambda: write(Path("art/a.obj.toml"), "[options]\nscale = 2"), "art/a.obj.toml is new", "a"),
        (lambda: config(recipe(f"{COOKED}\nscale = 2")), "the recipe's `scale` changed", "ab"),
        (lambda: config("mirror-x = false", recipe(COOKED)), "a setting or a schema of the config changed", "ab"),
        (lambda: config(recipe(COOKED), '[per-path-ignores]\n"out/b.json" = ["thin-hull"]'), "a setting", "b"),
        (lambda: Path("out/b.json").unlink(), "out/b.json: error[missing-output]", "b"),
        (lambda: buffer().unlink(), ".jcol: error[missing-output]", "a"),
        (lambda: buffer().write_bytes(buffer().read_bytes()[:-9]), "this buffer of art/a.obj is damaged", "a"),
        (lambda: model("art/c.obj"), "art/c.obj: error[missing-output]", "c"),
    ],
)
def test_check_says_why_and_only_that_is_built_again(change, why, again):
    project("a", "b")
    change()
    before = tree()
    outcome = build("--check")
    assert (outcome.status, tree()) == (1, before)
    assert why in outcome.out
    assert built() == [f"art/{name}.obj" for name in again]
    assert (found("--check"), len(list(Path("out").glob("*.jcol")))) == ((0, {}), len(list(Path("art").glob("*.obj"))))


def test_another_version_builds_again(monkeypatch):
    project("a")
    for module in ("survey", "converting"):
        monkeypatch.setattr(f"jolt_assets._project.building.{module}.__version__", "9.9")
    assert "of jolt-assets, not 9.9" in build("--check").out
    assert (built(), built()) == (["art/a.obj"], [])


def test_times_line_ends_comments_and_the_projects_place_change_nothing(monkeypatch, tmp_path_factory):
    write(Path("art/a.obj.toml"), "[options]\nscale = 2\n")
    project("a")
    config("# A comment\nstrict = true", recipe('cook = true\nas = "convex"'))
    monkeypatch.chdir(shutil.copytree(".", tmp_path_factory.mktemp("clone") / "é [1]", copy_function=shutil.copy))
    for name, content in tree().items():
        if not name.endswith(".jcol"):
            Path(name).write_bytes(content.replace(b"\n", b"\r\n"))
    before = tree()
    assert (found("--check"), built(), tree()) == ((0, {}), [], before)


def test_a_gltfs_buffers_count_and_its_textures_do_not():
    def export(size):
        for name, content in trimesh.exchange.gltf.export_gltf(trimesh.creation.box().scene()).items():
            if name.endswith(".gltf"):
                content = json.dumps(json.loads(content) | {"images": [{"uri": "wood.png"}]})
            write(Path("art", name), content)
        write(Path("art/wood.png"), size)

    config(recipe())
    export("small")
    assert built() == ["art/model.gltf"]
    export("large")
    assert built() == []
    Path("art/gltf_buffer_0.bin").unlink()
    assert "art/gltf_buffer_0.bin is gone" in build("--check").out


@pytest.mark.parametrize("name", ["art/a.obj", "out/a.json"])
def test_a_git_lfs_pointer_is_named_and_kept(name):
    project("a")
    write(Path(name), POINTER)
    before = tree()
    for outcome in (build("--check"), build()):
        assert (outcome.status, "Git LFS pointer" in outcome.out, tree()) == (1, True, before)


def test_a_bad_model_stops_no_other_and_keeps_its_last_good_output():
    project("a", "b")
    before = tree("out")
    write(Path("art/a.obj"), "v 0 0\nf 1 2 9")
    model("art/b.obj", 9)
    for _ in range(2):
        assert found() == (1, {"art/a.obj": ["bad-mesh-file"]})
    assert sorted(name[:5] for name, content in tree("out").items() if before.get(name) == content) == ["out/a"] * 2
    assert found("--check") == (1, {"out/a.json": ["stale-output"]})
    model("art/a.obj", 1)
    assert (found("--check"), built()) == ((0, {}), [])


def test_a_broken_prop_keeps_its_file_while_the_others_are_built():
    config(recipe("split = true"))
    model("art/pack.obj", props=["Cup", "Jug"])
    build()
    before = tree("out")
    model("art/pack.obj", 2, props=["Cup", "Jug"])
    write(Path("art/pack.obj.toml"), "[objects.Jug]\nfriction = -1")
    assert build("--prune").status == 1
    assert {name: content == before[name] for name, content in tree("out").items()} == {
        "out/Cup.json": False,
        "out/Jug.json": True,
    }


def test_an_internal_fault_stops_no_other_model(monkeypatch):
    from jolt_assets._project.building import making

    real = making.draft_conversion
    monkeypatch.setattr(
        making, "draft_conversion", lambda path, *a, **k: 1 / (path.stem != "a") and real(path, *a, **k)
    )
    config(recipe())
    model("art/a.obj")
    model("art/b.obj")
    assert (found(), list(tree("out"))) == ((1, {"art/a.obj": ["build-failed"]}), ["out/b.json"])


def test_a_model_that_is_saved_during_the_build_is_stale_even_if_it_is_put_back():
    project("a")
    model("art/a.obj", 2)
    jolt_assets.build(on_progress=lambda done, _: done or model("art/a.obj", 3))
    model("art/a.obj", 2)
    assert built() == ["art/a.obj"]


def test_findings_of_every_stage_last_while_nothing_changes():
    write(Path("art/a.obj.toml"), "[objects.Rok]\nfriction = 1")
    model("art/a.obj")
    config("strict = true", recipe('as = "box"\ncheck-fit = true'))
    first = build("--format=json").json
    assert found() == (1, {"out/a.json": ["invisible-wall"], "art/a.obj.toml": ["unused-tuning"]})
    assert build("--format=json").json == build("--format=json", "--check").json == first
    config(recipe('as = "box"'))
    assert found() == (0, {"art/a.obj.toml": ["unused-tuning"]})


def test_a_new_scenario_is_tried_without_converting_and_its_failure_lasts():
    project("a", more='as = "convex"\nverify = true')
    expectation = {"type": "pose", "at": 0.1, "body": "root", "position": [5, 0, 0]}
    scenario = {"format": "jolt-assets-scenario", "version": 1, "asset": "a.json", "duration": 0.1, "actions": []}
    write(Path("out/far.scenario.json"), scenario | {"expectations": [expectation]})
    assert found("--check") == (1, {"out/a.json": ["stale-output"]})
    assert built() == []
    assert found() == found("--check") == (1, {"out/far.scenario.json": ["scenario-failed"]})
    os.remove("out/far.scenario.json")
    assert found() == (0, {})


def test_a_build_with_nothing_to_do_loads_nothing_heavy():
    project("a")
    script = "import sys; from jolt_assets_cli.main import run; run(['build']); print(*sys.modules)"
    loaded = python_process("-c", script).stdout.decode().split()
    assert "date." in loaded
    assert {"numpy", "filelock", "multiprocessing", "jolt_assets.models"}.isdisjoint(loaded)
