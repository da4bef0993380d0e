"""The whole GitHub Action. It builds a venv, so only .ci/pipelines runs it."""

import json
import shutil
from pathlib import Path

from tests.pipelines.runner import run_action
from tests.support.cli import ROOT, SAMPLES
from tests.support.documents import write


def test_the_action_installs_itself_once_and_validates_and_verifies(tmp_path):
    checkout, temporary = tmp_path / "the action", tmp_path / "temp dir"
    for name in (".ci", "src", "runtime", "cli"):
        shutil.copytree(ROOT / name, checkout / name)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, checkout)
    panel = json.loads((SAMPLES / "cockpit_panel.json").read_bytes())
    panel["controls"][0]["drive"]["max_force"] = 0.01  # valid, but too weak to lift the button
    write(Path("my art/panel.json"), panel)
    jobs_own = {"PIP_TARGET": str(tmp_path / "elsewhere"), "PYTHONPATH": str(ROOT / "src")}

    job = run_action({"paths": "my art"}, temporary, installed_from=checkout, env=jobs_own)
    assert (job.status, job.annotations) == (0, []), job.log
    assert not (tmp_path / "elsewhere").exists()

    (checkout / "pyproject.toml").unlink()  # so that a second install would fail
    job = run_action({"paths": "my art", "command": "verify", "strict": "true"}, temporary, installed_from=checkout)
    assert (job.status, {path for _, path in job.annotations}) == (1, {"my art/panel.json"}), job.log
    assert json.loads(Path(job.outputs["sarif-file"]).read_bytes())["runs"][0]["results"]
