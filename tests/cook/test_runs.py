"""Cooking files and folders, again and again, through the command."""

import json
import shutil
from pathlib import Path

import pytest

from jolt_assets import cook, jcol, validate
from jolt_assets._base import parallel
from jolt_assets._base.writing import guard
from jolt_assets._cook import shape as shape_cooking
from tests.cook.solids import ball, box, buffers_of, inline, tree, unwelded
from tests.support.cli import SAMPLES, cli, cli_process
from tests.support.documents import cube, document, new_id, shape, write

ROCK_ID = "12345678-0000-4000-8000-000000000000"


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rock(size=1):
    return document(
        shape("convex", points=cube(size)), shape("mesh", **inline(unwelded(box(size)))), configuration_id=ROCK_ID
    )


@pytest.fixture
def source():
    path = write(Path("art/rock.json"), rock())
    assert cli("cook", path, "-o", "out").status == 0
    return path


def stamps(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_ino) for path in Path(folder).rglob("*")}


def test_the_command_says_what_it_did():
    write(Path("[b]rock.json"), rock())
    outcome = cli("cook", "[b]rock.json", "-o", "out")
    assert (outcome.status, outcome.out.splitlines()) == (
        0,
        [
            "[b]rock.json -> out/[b]rock.json",
            "  /shapes/1: welded 28 vertices [mesh-repaired]",
            "1 document: 1 cooked.",
        ],
    )
    (file,) = cli("cook", "[b]rock.json", "-o", "other", "--format", "json").json["files"]
    assert [(finding["code"], finding["severity"]) for finding in file["findings"]] == [("mesh-repaired", "note")]


def test_the_samples_cook_clean():
    assert cli("cook", SAMPLES, "-o", "out", "--strict").status == 0
    assert cli("validate", "out", "--strict").status == 0


def test_another_process_writes_the_same_bytes():
    write(Path("rock.json"), document(shape("convex", points=ball(600).tolist()), shape("mesh")))
    cli("cook", "rock.json", "-o", "one")
    assert cli_process("cook", "rock.json", "-o", "two", env={"PYTHONHASHSEED": "5"}).returncode == 0
    assert tree(Path("one")) == tree(Path("two"))


def test_an_unchanged_hull_is_not_cooked_and_nothing_is_written(source, monkeypatch):
    before = stamps("out")
    monkeypatch.setattr(shape_cooking, "cook_hull", None)
    source.write_text(json.dumps(json.loads(source.read_bytes())))
    assert cli("cook", source, "-o", "out").out == "1 document: 1 unchanged, skipped.\n"
    assert cli("cook", source, "-o", "out", "--check").status == 0
    assert stamps("out") == before


def test_an_edit_beside_the_geometry_leaves_the_buffers_alone(source):
    before = stamps("out")
    write(source, json.loads(source.read_bytes()) | {"name": "Rock"})
    cli("cook", source, "-o", "out")
    assert [path.name for path, stamp in stamps("out").items() if before[path] != stamp] == ["rock.json"]


def a_buffer():
    return min(Path("out").glob("*.jcol"))


@pytest.mark.parametrize(
    "change",
    [
        lambda: write(Path("art/rock.json"), rock(2)),
        lambda: shutil.rmtree("out"),
        lambda: a_buffer().unlink(),
        lambda: write(a_buffer(), b"damaged"),
        lambda: jcol.write(a_buffer(), jcol.ConvexGeometry(cube(3))),
        lambda: write(Path("out/rock.json"), Path("out/rock.json").read_bytes().replace(b"abcdef00", b"abcdef01")),
        lambda: ["--max-vertices", "6"],
    ],
)
def test_check_fails_until_the_output_is_cooked_again(source, change):
    flags = flags if isinstance(flags := change(), list) else []
    before = tree(Path())
    outcome = cli("cook", "art", "-o", "out", "--check", *flags)
    assert (outcome.status, "stale-output" in outcome.out, tree(Path())) == (1, True, before)
    cli("cook", "art", "-o", "out", *flags)
    cli("cook", "art", "-o", "fresh", *flags)
    assert cli("cook", "art", "-o", "out", "--check", *flags).status == 0
    assert tree(Path("out")) == tree(Path("fresh"))


def test_a_change_in_a_source_buffer_is_seen():
    write(Path("art/rock.json"), document(shape("convex", buffer="rock.jcol")))
    for size in (1, 2):
        jcol.write("art/rock.jcol", jcol.ConvexGeometry(cube(size)))
        assert [result.status for result in cook("art", output="out")] == ["cooked"]
        assert buffers_of(Path("out/rock.json"))[0].points.tolist() == cube(size)


def test_a_checkout_with_windows_line_ends_is_up_to_date(source):
    for path in (source, Path("out/rock.json")):
        write(path, path.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("cook", source, "-o", "out", "--check").status == 0


@pytest.mark.parametrize("writes", [0, 1, 2])
def test_an_interrupted_run_leaves_the_old_files_whole(source, monkeypatch, writes):
    before, allowed = tree(Path("out")), iter([guard.replace_file] * writes)

    def interrupt(*_):
        raise KeyboardInterrupt

    write(source, rock(2))
    with monkeypatch.context() as patch:
        patch.setattr(guard, "replace_file", lambda *file: next(allowed, interrupt)(*file))
        assert cli("cook", source, "-o", "out").status == 130
    assert tree(Path("out")).items() >= before.items()
    assert validate("out").findings == []
    write(source, rock(3))
    cli("cook", source, "-o", "out")
    assert len(tree(Path("out"))) == 3


def test_a_failure_spares_its_old_output_and_the_other_documents(source):
    before = tree(Path("out"))
    write(source, source.read_bytes()[:-9])
    write(Path("art/stone.json"), rock())
    outcome = cli("cook", "art", "-o", "out")
    assert (outcome.status, outcome.out.splitlines()[-1]) == (1, "2 documents: 1 cooked; 1 failed. Found 1 error.")
    assert tree(Path("out")).items() > before.items()


def test_only_buffers_that_nothing_names_are_removed(source):
    copy = json.loads(Path("out/rock.json").read_bytes()) | {"configuration_id": document()["configuration_id"]}
    write(Path("out/copy.json"), json.dumps(copy).encode("utf-16"))
    jcol.write("out/rock.jcol", jcol.ConvexGeometry(cube()))
    before = set(tree(Path("out")))
    cli("cook", write(source, rock(2)), "-o", "out")
    assert set(tree(Path("out"))) > before


def test_awkward_names_give_safe_buffers_that_never_clash():
    names = ["a b", "a_b", "A.b", "岩", "石", "-", "Größe", "x" * 150]
    for size, name in enumerate(names, 1):
        cook(write(Path(f"{name}.json"), rock(size) | {"configuration_id": new_id()}), output="out")
    assert validate("out").findings == []
    assert [buffers_of(Path(f"out/{name}.json"))[0].points.max() * 2 for name in names] == list(range(1, 9))
    assert all(path.name.isascii() and path.name.islower() and len(path.name) < 70 for path in Path().rglob("*.jcol"))


@pytest.mark.parametrize("given", ["art", "art/**/*.json"])
def test_a_folder_keeps_its_layout_and_may_hold_the_output(given):
    for name in ("rock.json", "props/rock.json", "drafts/rock.json"):
        write(Path("art", name), rock())
    write(Path("art/package.json"), {"name": "not ours"})
    write(Path("art/jolt-assets.toml"), 'exclude = ["drafts"]')
    for _ in range(2):
        assert cli("cook", given, "-o", "art/cooked").status == 0
    assert {name for name in tree(Path("art/cooked")) if name.endswith(".json")} == {"rock.json", "props/rock.json"}


def test_cooking_in_place(source):
    assert [cook("art", output="art")[0].status for _ in range(2)] == ["cooked", "unchanged"]
    assert tree(Path("art")) == tree(Path("out"))


def test_a_pool_gives_the_same_files_and_results_in_the_same_order(monkeypatch):
    for size in range(1, 12):
        write(Path(f"art/{size}.json"), rock(size % 11))
    alone, progress = cook("art", output="alone"), []
    monkeypatch.setattr(parallel, "_WORTHWHILE_STARTS", 0)
    monkeypatch.setattr(shape_cooking, "_cooked", None)  # only another process can cook now
    pooled = cook("art", output="pooled", jobs=2, on_progress=lambda *counts: progress.append(counts))
    assert [(it.status, it.report) for it in pooled] == [(it.status, it.report) for it in alone]
    assert (tree(Path("pooled")), progress) == (tree(Path("alone")), [(done, 11) for done in range(1, 12)])


def test_strict_fails_on_a_warning_that_remains_every_time():
    write(Path("sign.json"), document(shape("convex", points=cube(1, 1, 0.0009))))
    runs = [[], ["--strict"], ["--strict"], ["--strict", "--thicken", "0.01"]]
    assert [cli("cook", "sign.json", "-o", "out", *flags).status for flags in runs] == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("gone.json -o out", "gone.json"),
        ("empty -o out", "no document"),
        ("a/rock.json -o a/rock.json", "is a folder"),
        ("a/rock.json -o new.json", "is a folder"),
        ("a/rock.json -o a/rock.json/below", "cannot write"),
        ("a/rock.json b/ROCK.json -o out", "would be written here"),
        ("a/rock.json b/ROCK.json -o b", "would be written here"),
        ("a/hull.jcol -o out", "the document that names it"),
        ("a -o out --max-vertices 3", "from 4 to 256"),
        ("a -o out --max-vertices 257", "from 4 to 256"),
        ("a -o out --thicken 0.001", "in metres"),
        ("a -o out --thicken nan", "in metres"),
        ("a -o out --jobs 0", "1 or more"),
    ],
)
def test_a_run_that_cannot_work_says_why_and_writes_nothing(arguments, cause):
    write(Path("a/rock.json"), rock())
    write(Path("b/ROCK.json"), rock())
    write(Path("empty/package.json"), {})
    jcol.write("a/hull.jcol", jcol.ConvexGeometry(cube()))
    before, outcome = tree(Path()), cli("cook", *arguments.split())
    assert (outcome.status, tree(Path())) == (2, before)
    assert cause in outcome.err
