"""A stand-in for GitHub's runner, which runs the steps of action.yml as they are written."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

from tests.support.cli import ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
_EXPRESSION = re.compile(r"\$\{\{ (\S+) \}\}")


@dataclass
class Job:
    status: int
    log: str
    outputs: dict[str, str]

    @property
    def annotations(self):
        return re.findall(r"^::(\w+) ?(?:file=([^,]*))?", self.log, re.MULTILINE)


def run_action(inputs, temporary, *, installed_from=None, env=None):
    """Run the action in the current folder. Without a checkout to install from, this Python stands in for its venv."""
    assert inputs.keys() <= ACTION["inputs"].keys()
    context = {f"inputs.{name}": inputs.get(name, spec["default"]) for name, spec in ACTION["inputs"].items()}
    context |= {"steps.python.outputs.python-path": sys.executable, "steps.install.outputs.python": sys.executable}
    temporary.mkdir(exist_ok=True)
    script, output = temporary / "step.sh", temporary / "output"
    runner = {"RUNNER_OS": "Linux", "RUNNER_TEMP": temporary, "GITHUB_OUTPUT": output, "GITHUB_ACTIONS": "true"}
    runner["GITHUB_ACTION_PATH"] = installed_from or ROOT

    def expand(text):
        return _EXPRESSION.sub(lambda match: context.get(match[1], ""), text)

    status, log = 0, ""
    for step in ACTION["runs"]["steps"]:
        if status or "uses" in step or (step["id"] == "install" and not installed_from):
            continue
        script.write_text(step["run"], encoding="utf-8")
        output.write_bytes(b"")
        done = subprocess.run(
            [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", script],
            cwd=Path(expand(step.get("working-directory", "."))),
            env={**os.environ, **(env or {}), **runner, **{name: expand(text) for name, text in step["env"].items()}},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        status, log = done.returncode, log + done.stdout
        for line in output.read_text(encoding="utf-8").splitlines():
            name, _, value = line.partition("=")
            context[f"steps.{step['id']}.outputs.{name}"] = value
    return Job(status, log, {name: expand(spec["value"]) for name, spec in ACTION["outputs"].items()})
