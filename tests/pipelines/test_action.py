"""The GitHub Action, short of its installing step, which installed_action.py runs."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.pipelines.runner import ACTION, run_action
from tests.support.cli import SAMPLES
from tests.support.documents import control, document, write

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in runner is a Linux one")


def test_no_script_has_an_expression_and_the_jobs_python_is_left_alone():
    setup, *steps = ACTION["runs"]["steps"]
    assert setup["with"]["update-environment"] is False
    assert [step["run"] for step in steps if "${{" in step["run"]] == []
    assert [name for name in ACTION["inputs"] if f"inputs.{name} " not in json.dumps(steps)] == []


def test_findings_fail_the_step_and_are_annotated_and_written_as_sarif(tmp_path):
    odd = "it's $(touch ran) `touch ran`"
    write(Path("my game/level art/deep/bad.json"), document(controls=[control(mass=0)]))
    write(Path(f"my game/-{odd}/warned.json"), document(colour="red"))
    write(Path("my game/typer.py"), "raise SystemExit('a module of the repository was imported')")
    inputs = {
        "working-directory": "my game",
        "paths": f"level art/**/*.json\r\n\n-{odd}\n",
        "sarif-file": "o t/a.sarif",
    }
    job = run_action(inputs, tmp_path / "temp dir", env={"PYTHONPATH": "."})
    assert job.annotations == [("error", "level art/deep/bad.json"), ("warning", f"-{odd}/warned.json")]
    assert (job.status, job.outputs) == (1, {"exit-status": "1", "sarif-file": str(tmp_path / "my game/o t/a.sarif")})
    assert len(json.loads(Path(job.outputs["sarif-file"]).read_bytes())["runs"][0]["results"]) == 2
    assert not list(tmp_path.rglob("ran"))


@pytest.mark.parametrize(
    ("inputs", "status", "has_sarif"),
    [
        ({"strict": "true", "sarif-file": ""}, 1, False),
        ({"config": "a b.toml", "args": "--ignore\nunknown-field"}, 0, True),
        ({"paths": "warned.json\ntypo"}, 2, False),
        ({"command": "fix"}, 2, False),
        ({"strict": "yes"}, 2, False),
    ],
)
def test_inputs_decide_the_outcome(inputs, status, has_sarif, tmp_path):
    write(Path("warned.json"), document(colour="red"))
    write(Path("a b.toml"), "strict = true")
    job = run_action(inputs, tmp_path / "temp")
    assert (job.status, job.outputs["exit-status"], bool(job.outputs["sarif-file"])) == (status, str(status), has_sarif)
    assert (("error", "") in job.annotations) == (status == 2)


def test_build_only_checks(tmp_path):
    shutil.copytree(SAMPLES / "project" / "art" / "levels", "game/levels")
    write(Path("game/jolt-assets.toml"), '[[build]]\nsource = "levels"\noutput = "out"')
    job = run_action({"command": "build", "paths": "game"}, tmp_path / "temp")
    assert (job.status, job.annotations, Path("game/out").exists()) == (1, [("error", "game/levels/yard.obj")], False)
    assert len(json.loads(Path(job.outputs["sarif-file"]).read_bytes())["runs"][0]["results"]) == 1
