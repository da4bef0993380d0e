"""`validate` and `verify` say the same from several processes as from one."""

from pathlib import Path

import pytest

from jolt_assets import cook, jcol, validate
from jolt_assets._base import parallel, workers
from jolt_assets_runtime._verify import run
from tests.support.cli import cli
from tests.support.documents import control, cube, document, shape, write


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Files that bear on each other: shared ids, a cooked copy, buffers, and a scenario far from its asset."""
    monkeypatch.chdir(tmp_path)
    soft = document(controls=[control(drive={"max_force": 0.01, "frequency": 1, "damping": 1}, position=[0, 0, 5])])
    for name in ("a", "m", "n", "z"):
        write(Path(f"art/{name}.json"), soft if name == "a" else soft | {"controls": []})
    write(Path("art/b.json"), document(shape(size=[0, 1, 1])))
    write(Path("art/package.json"), {})
    cook(write(Path("art/rock.json"), document(shape("convex"))), output="art/cooked")
    jcol.write("art/flat.jcol", jcol.ConvexGeometry(cube(1, 1, 0)))
    expected = {"type": "value", "control": "button", "at": 0.1, "at_least": 1}
    scenario = {"format": "jolt-assets-scenario", "version": 1, "asset": "a.json", "duration": 0.1}
    write(Path("art/y.scenario.json"), scenario | {"expectations": [expected]})
    write(Path("named.schema"), {"required": ["name"]})
    monkeypatch.setattr(parallel, "_WORTHWHILE_STARTS", 0)
    monkeypatch.setattr(run, "FILES_PER_BATCH", 3)


@pytest.fixture
def pools(monkeypatch):
    started, pooled = [], workers.pooled
    monkeypatch.setattr(workers, "pooled", lambda *given, **how: started.append(given) or pooled(*given, **how))
    return started


@pytest.mark.parametrize("command", ["validate art gone --schema named.schema", "verify art gone"])
def test_the_same_output(command, pools):
    alone = cli(*command.split(), "--format", "json", "-j", 1)
    assert not pools
    assert alone.out.count("duplicate-configuration-id") == 3
    assert "reported_on" in alone.out
    assert cli(*command.split(), "--format", "json", "-j", 2) == alone
    assert pools


def test_fix_writes_from_one_process(pools):
    Path("art/y.scenario.json").unlink()
    before = Path("art/a.json").read_bytes()
    assert cli("verify", "art", "--fix", "-j", 2).status == 1
    assert (pools, Path("art/a.json").read_bytes() == before) == ([], False)


def test_the_library_stays_in_one_process_unless_it_is_asked(pools):
    assert validate("art").findings
    assert not pools
