"""Old buffers, outputs without a source, and `$schema`."""

import json
import shutil
from pathlib import Path

import pytest

from jolt_assets import Config, cook, jcol, validate
from jolt_assets._base.writing import guard
from jolt_assets._cook import old_buffers
from jolt_assets._format.jsontext.formatting import format_json
from tests.support.cli import cli
from tests.support.documents import cube, document, shape, write


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cooked(name, size, output="game/out"):
    """Cook a hull of some size under a name, and return its buffer."""
    path = Path(f"art/{name}.json")
    data = json.loads(path.read_bytes()) if path.exists() else document()
    (result,) = cook(write(path, data | {"shapes": [shape("convex", points=cube(size))]}), output=output)
    return result.output.parent / json.loads(result.output.read_bytes())["shapes"][0]["buffer"]


def test_a_documents_own_old_buffer_goes():
    old, new = cooked("rock", 1), cooked("rock", 2)
    assert (old.exists(), new.exists()) == (False, True)


@pytest.mark.parametrize("names", [("岩", "壁"), ("Rock A", "rock-a"), ("x" * 40 + "a", "x" * 40 + "b")])
def test_the_buffer_of_a_run_that_has_yet_to_write_its_document_stays(names):
    theirs = cooked(names[0], 1)
    Path(f"game/out/{names[0]}.json").unlink()
    cooked(names[1], 2)
    cooked(names[1], 3)
    assert theirs.exists()


def test_a_shared_buffer_that_another_run_takes_up_at_the_last_moment_is_put_back(monkeypatch):
    shared, remove = cooked("岩", 1), old_buffers._remove
    monkeypatch.setattr(old_buffers, "_remove", lambda *arguments: cooked("壁", 1) and remove(*arguments))
    cooked("岩", 2)
    assert (shared.exists(), validate("game").findings) == (True, [])


def test_a_shared_buffer_that_another_run_deletes_at_the_last_moment_is_written_again(monkeypatch):
    shared, replace_file = cooked("岩", 1), guard.replace_file
    monkeypatch.setattr(guard, "replace_file", lambda *file: shared.unlink(missing_ok=True) or replace_file(*file))
    assert cooked("壁", 1).exists()


@pytest.mark.parametrize(
    ("user", "spell"),
    [
        ("level.json", lambda name: f"game/out/{name}"),
        ("game/LEVEL.JSON", lambda name: f"OUT\\\\{name.upper()}"),
        ("game/level.json", lambda name: "out\\/" + "".join(f"\\u{ord(letter):04X}" for letter in name)),
        ("game/out/rock.json.bak", lambda name: f"./{name}"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32-be"])
def test_a_buffer_that_another_document_names_stays(user, spell, encoding):
    old = cooked("rock", 1)
    write(Path(user), json.dumps(document(shape("convex", buffer="@"))).replace("@", spell(old.name)).encode(encoding))
    cooked("rock", 2)
    assert old.exists()


def test_a_buffer_stays_if_a_document_above_has_not_been_fetched():
    old = cooked("rock", 1)
    write(Path("level.json"), "version https://git-lfs.github.com/spec/v1\n")
    cooked("rock", 2)
    assert old.exists()


def test_a_file_that_only_has_the_name_of_a_buffer_stays():
    edited = cooked("rock", 1)
    jcol.write(edited, jcol.ConvexGeometry(cube(9)))
    namesake = write(Path("game/out/rock-0123456789abcdef.jcol"), "mine")
    cooked("rock", 2)
    assert edited.exists() and namesake.exists()


def orphans(*paths, output="out", **options):
    results = cook(*paths, output=output, check=True, **options)
    return sorted(result.output.as_posix() for result in results if result.status == "orphaned")


@pytest.mark.parametrize("art", ["art", "art [v2]"])
def test_check_names_the_outputs_of_deleted_sources(art):
    for name in ("kept", "barrel", "old/hull"):
        write(Path(art, f"{name}.json"), document(shape("convex" if "hull" in name else "box")))
    cook(art, output="out")
    Path(art, "barrel.json").unlink()
    shutil.rmtree(Path(art, "old"))
    write(Path("out/by_hand.json"), document())
    write(Path("out/uncooked.json"), format_json(document(shape("convex"), version=1)))
    write(Path("out/package.json"), {"name": "game"})
    assert orphans(art) == orphans(f"{art}/**/*.json") == ["out/barrel.json", "out/old/hull.json"]
    assert orphans(f"{art}/*.json") == ["out/barrel.json"]
    assert orphans(f"{art}/kept.json") == orphans(f"{art}/k*.json") == []
    assert orphans(art, config=Config(per_path_ignores={"out/old": ["orphaned-output"]})) == ["out/barrel.json"]
    outcome = cli("cook", art, "-o", "out", "--check")
    assert (outcome.status, "out/barrel.json: warning[orphaned-output]" in outcome.out) == (0, True)
    assert cli("cook", art, "-o", "out", "--check", "--strict").status == 1


@pytest.mark.parametrize("output", ["art", "art/cooked", ".", "out"])
def test_an_output_whose_source_is_there_is_no_orphan(output):
    for name in ("a", "drafts/b"):
        write(Path(f"art/{name}.json"), document(shape("convex")))
    cook("art", output=output)
    assert orphans("art", output=output, config=Config(exclude=["drafts"])) == []


@pytest.mark.parametrize(
    ("link", "output", "moved"),
    [
        ("./s.json", "out", "../art/s.json"),
        ("..\\schemas\\s.json#/a/../b", "out/deep", "../../schemas/s.json#/a/../b"),
        ("s.json", ".", "./art/s.json"),
        ("s.json", "art", "s.json"),
        ("../s.json", "out", "../s.json"),
        ("https://example.com/s.json", "out", "https://example.com/s.json"),
        ("/s.json", "out", "/s.json"),
    ],
)
def test_a_relative_schema_keeps_pointing_at_its_file(link, output, moved):
    (result,) = cook(write(Path("art/a.json"), {"$schema": link, **document()}), output=output)
    assert json.loads(result.output.read_bytes())["$schema"] == moved


def test_a_schema_that_was_copied_as_it_stood_passes_the_check_and_is_mended():
    data = {"$schema": "./s.json", **document(version=1)}
    write(Path("art/a.json"), data)
    write(Path("out/a.json"), format_json(data))
    assert [cook("art", output="out", check=check)[0].status for check in (True, False)] == ["unchanged", "cooked"]
