"""Reading recipes, and which files they give."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

import jolt_assets
import jolt_assets_runtime
from jolt_assets._project.building import converting, trials
from tests.project.building.kit import build, built, config, found, model, project, recipe, tree
from tests.support.cli import SAMPLES, cli
from tests.support.documents import write


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (recipe() + recipe("moton = 'dynamic'"), 'line 8: unknown option "moton". Did you mean "motion"?'),
        (recipe("as = 'convx'"), "line 4: `as` must be mesh"),
        (recipe("verify = 'yes'"), "line 4: `verify` must be true or false"),
        (recipe("strict = true"), "line 4: `strict` is a setting of the whole project"),
        ("\n[[build]]\nsorce = 'art'", 'line 3: unknown option "sorce". Did you mean "source"?'),
        ("\n[[build]]\nsource = 'art'", "line 2: the recipe has no `output`"),
        ("[build]\nsource = 'art'", "line 1: a recipe's heading has double brackets"),
        ("[[biuld]]", 'Did you mean "build"?'),
        ("\nbuild = [{source = 1, output = 'out'}]", "line 2: `source` must be a path in quotes"),
        (recipe(source="art\\\\x", output="C:/game"), 'line 3: "C:/game" in `output` is an absolute path'),
        (recipe(source="art\\trees"), "write a path with /"),
        (recipe(output="out/*.json"), "`output` must be a folder"),
        ("strict = true", "there is no recipe"),
    ],
)
def test_a_bad_recipe_is_named_with_its_line(text, said):
    config(text)
    outcome = build()
    assert (outcome.status, "jolt-assets.toml" in outcome.err) == (2, True)
    assert said in outcome.err


@pytest.mark.parametrize(
    ("source", "documents"),
    [
        ("art/*.obj", ["LOUD", "top"]),
        ("art/**/*.obj", ["LOUD", "a [old]/b/deep", "top"]),
        ("art", ["LOUD", "a [old]/b/deep", "top"]),
        ("art/a [old]/b/deep.obj", ["deep"]),
        ("art\\\\*\\\\b\\\\*", ["a [old]/b/deep"]),
    ],
)
def test_sources_and_their_folders_are_mirrored(source, documents):
    for name in ("top.obj", "LOUD.OBJ", "a [old]/b/deep.obj", "drafts/no.obj", "top.blend1", "notes.txt", "._top.obj"):
        model(f"art/{name}")
    config('exclude = ["drafts"]', recipe(source=source))
    assert found() == (0, {})
    assert sorted(tree("out")) == [f"out/{name}.json" for name in documents]


def test_the_output_is_what_convert_writes_from_any_folder(monkeypatch):
    model("art/rock.obj")
    config(recipe('as = "convex"\ncook = true', output="out/stone.json"))
    assert cli("convert", "art/rock.obj", "--as=convex", "--cook", "-o", "plain/stone.json").status == 0
    monkeypatch.chdir("art")
    assert "-> ../out/stone.json" in build().out
    monkeypatch.chdir("..")
    assert sorted(tree("out").values()) == sorted(tree("plain").values())
    assert found("--check") == (0, {})


def test_a_source_that_matches_nothing_is_a_warning_on_its_recipe():
    config("", recipe(source="atr/*.obj"))
    assert "jolt-assets.toml:2:1: warning[idle-recipe]" in build().out
    assert (build().status, build("--strict").status) == (0, 1)


@pytest.mark.parametrize("other", ["rock.stl", "ROCK.obj", "rock_.obj"])
def test_two_models_for_one_file_are_both_named_and_stop_no_other(other):
    config(recipe())
    for name in ("rock.obj", other, "tree.obj"):
        model(f"art/{name}")
    for flags in ((), ("--check",)):
        assert f"art/rock.obj and art/{other} would both write out/rock.json" in build(*flags).out
    assert (build().status, list(tree("out"))) == (1, ["out/tree.json"])


def test_a_newcomer_does_not_take_a_built_file():
    project("rock")
    before = tree("out")
    model("art/Rock.obj", 5)
    assert (found("--force"), tree("out")) == ((1, {"art/Rock.obj": ["output-clash"]}), before)


def test_two_recipes_for_one_model_clash_only_in_one_place():
    model("art/rock.obj")
    config(recipe(), recipe("cook = true", output="cooked"))
    assert (found(), len(tree("cooked"))) == ((0, {}), 2)
    config(recipe(), recipe("cook = true"))
    assert "the recipes on lines 1 and 6 would both write" in build().out


def test_props_of_split_models_clash_but_may_move_between_them():
    config(recipe("split = true"))
    model("art/a.obj", props=["Cup"])
    model("art/b.obj", props=["Jug", "cup"])
    assert "art/b.obj and art/a.obj would both write out/cup.json" in build().out
    model("art/a.obj", props=["Cup", "Jug"])
    model("art/b.obj", props=["Pan"])
    assert (found(), sorted(tree("out"))) == ((0, {}), ["out/Cup.json", "out/Jug.json", "out/Pan.json"])


def test_namesakes_in_two_folders_get_ids_of_their_own_and_keep_them():
    project("m/rock")
    first = tree("out")
    model("art/a/rock.obj")
    assert built() == ["art/a/rock.obj"]
    assert cli("validate", "--strict", "out").status == 0
    both = tree("out")
    shutil.rmtree("out")
    build()
    assert tree("out") == both and first.items() < both.items()


def test_a_subfolder_may_have_a_dot_in_its_name():
    project("St.Mary/font")
    assert "out/St.Mary/font.json" in tree("out")


def test_a_recipes_tolerance_is_no_fault_of_a_model_that_needs_none():
    config("strict = true", recipe('as = "auto"\ntolerance = "2%"\nmax-shapes = 4'))
    model("art/a.obj")
    write(Path("art/a.obj.toml"), '[options]\nas = "convex"')
    assert found() == (0, {})


def ids():
    return {name: json.loads(text)["configuration_id"] for name, text in tree("out").items() if name.endswith(".json")}


def test_namesakes_keep_their_ids_through_moves_and_deletions():
    project("z/rock")
    model("art/a/rock.obj", 2)
    build()
    first = ids()
    Path("art").rename("models")
    config(recipe(source="models"))
    assert (found(), ids()) == ((0, {}), first)
    Path("models/z/rock.obj").unlink()
    Path("models/a").rename("models/b")
    assert (found("--prune"), ids()) == ((0, {}), {"out/b/rock.json": first["out/a/rock.json"]})
    config(recipe())
    Path("models").rename("art")
    for folder in "za":  # the file name is free again, but the path art/a/rock.obj is not
        model(f"art/{folder}/rock.obj", 3)
        build()
    assert (len(set(ids().values())), ids()["out/b/rock.json"]) == (3, first["out/a/rock.json"])


def test_the_sample_project_builds_cleanly_and_then_needs_nothing():
    shutil.copytree(SAMPLES / "project", "game", ignore=shutil.ignore_patterns("assets", "*.lock"))
    with pytest.raises(jolt_assets.InputError, match="pass verify="):
        jolt_assets.build("game")
    result = jolt_assets.build("game", verify=jolt_assets_runtime.verify)
    assert (result.ok, result.strict, [model.status for model in result.models]) == (True, True, ["built"] * 3)
    assert json.loads(result.models[0].documents[0].read_bytes())["body"]["mass"] == 20
    again = jolt_assets.build("game/jolt-assets.toml", check=True)
    assert (again.files, [model.status for model in again.models]) == (result.files, ["unchanged"] * 3)


@pytest.mark.parametrize("flag", ["--prune", "--adopt", "--force"])
def test_check_goes_with_nothing_that_writes(flag):
    write(Path("jolt-assets.toml"), recipe())
    assert build("--check", flag).status == 2


def test_a_pasted_path_with_loose_accents_finds_its_folder():
    model("caf\xe9/rock.obj")
    config(recipe(source="cafe\u0301"))
    assert built() == ["caf\xe9/rock.obj"]


def test_a_folder_that_validate_skips_is_still_built():
    model("art/rock.obj")
    config('exclude = ["art"]', recipe())
    assert built() == ["art/rock.obj"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse or respell these names")
def test_names_with_loose_accents_or_in_a_code_page_stay_up_to_date():
    config(recipe())
    for name in ("cafe\u0301 門", os.fsdecode(b"th\xe9")):
        model(f"art/{name}.obj")
        write(Path(f"art/{name}.obj.toml"), "[options]\nscale = 2")
    assert [model.status for _ in range(2) for model in jolt_assets.build().models] == ["built"] * 2 + ["unchanged"] * 2


def test_a_model_that_kills_its_process_stops_no_other(monkeypatch):
    def dying_on(name):
        return lambda work, items, *_, if_fatal: ((if_fatal if name in repr(item) else work)(item) for item in items)

    monkeypatch.setattr(converting, "in_order", dying_on("art/b.obj"))
    monkeypatch.setattr(trials, "in_order", dying_on("art/c.obj"))
    config(recipe("check-fit = true"))
    for name in "abcd":
        model(f"art/{name}.obj")
    assert found() == (1, {"art/b.obj": ["build-failed"], "art/c.obj": ["build-failed"]})


def test_a_document_that_fails_validation_does_not_replace_a_good_one():
    project("a")
    good = tree("out")
    write(Path("studio.json"), {"required": ["extras"]})
    config('schemas = ["studio.json"]', recipe())
    assert (found(), tree("out")) == ((1, {"art/a.obj": ["schema-violation"]}), good)
