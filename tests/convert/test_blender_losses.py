"""Each physics setting of a .blend that is left out gets one warning."""

import subprocess
from pathlib import Path

import pytest

from jolt_assets import convert
from tests.support.blender import blender

OF_THE_SCENE = ["(0, 0, -1.62)", "Speed", "Substeps Per Frame", "Solver Iterations", "Split Impulse", "Field Weights"]


@pytest.mark.blender
def test_each_setting_that_is_dropped_is_named(tmp_path):
    script = Path(__file__).parents[1] / "blender" / "make_dropped.py"
    subprocess.run([blender(), script, tmp_path / "a.blend"], capture_output=True, check=False)
    result = convert(tmp_path / "a.blend", blender=blender())
    messages = [finding.message for finding in result.findings if finding.code == "not-converted"]
    named = [message[1:].split('": ') for message in messages[len(OF_THE_SCENE) :]]
    assert result.ok
    assert all(message.endswith(setting) for setting, message in zip(OF_THE_SCENE, messages, strict=False))
    assert [name for name, _ in named] == [item.name for item in result.objects if not item.name.startswith("quiet")]
    assert len(named) == 21
    assert all(name in text for name, text in named)
