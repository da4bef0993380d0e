"""The hooks under pre-commit itself. It builds an environment for each `try-repo`, so only .ci/pipelines runs this."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from tests.support.cli import ROOT, SAMPLES
from tests.support.documents import control, document, write


def test_try_repo_fails_broken_assets_and_nothing_else(tmp_path):
    shutil.copytree(SAMPLES, "game/good")
    shutil.copytree(SAMPLES / "buffers", "lone")
    broken = document(controls=[control(mass=0)])
    for name, content in {
        "jolt-assets.toml": '[[build]]\nsource = "game/good/project/art/levels"\noutput = "built"',
        "package.json": {"name": "game"},
        "tsconfig.json": '{ // options\n "strict": true,}',
        "game/game.yyp": '{"resources": [],}',
        "game/options/main.json": '{"$GMMainOptions":"","name":"Main",}',
        "game/jolt-assets.toml": 'exclude = ["drafts"]',
        "game/drafts/broken.json": broken,
        "-level art/BROKEN.JSON": broken,
        "lone/barrel.jcol": Path("lone/barrel.jcol").read_bytes()[:-1],
    }.items():
        write(Path(name), content)
    subprocess.run(["git", "init", "--quiet"], check=True)
    subprocess.run(["git", "add", "."], check=True)

    environment = {**os.environ, "PRE_COMMIT_HOME": str(tmp_path / ".cache")}
    done = subprocess.run(["pre-commit", "try-repo", ROOT], env=environment, capture_output=True, text=True)
    assert done.returncode == 1, done.stdout + done.stderr
    assert re.findall(r"^(\w+) Jolt assets\.+(\w+)", done.stdout, re.M) == [
        ("Validate", "Failed"),
        ("Verify", "Failed"),
    ]
    errors = re.findall(r"^(.+?)(?::\d+:\d+)?: error\[(.+?)\]", done.stdout, re.M)
    assert sorted(errors) == [
        *[("-level art/BROKEN.JSON", "out-of-range")] * 2,
        ("game/good/project/art/levels/yard.obj", "missing-output"),
        *[("lone/barrel.jcol", "jcol-truncated")] * 2,
    ]
