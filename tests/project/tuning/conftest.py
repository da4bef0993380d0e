import json
from pathlib import Path

import pytest

from jolt_assets import build
from jolt_assets_runtime import verify
from tests.convert.modelling import Gltf


class Studio:
    """A project in the current folder, with one model."""

    model = Path("art/rig.glb")
    toml = Path("art/rig.glb.toml")
    asset = Path("assets/rig.json")

    def start(self, *things, recipe="", toml=None):
        Path("jolt-assets.toml").write_text(f'[[build]]\nsource = "art/*.glb"\noutput = "assets"\n{recipe}')
        self.model.parent.mkdir(exist_ok=True)
        Gltf(*things).write(self.model)
        if toml is not None:
            self.toml.write_bytes(toml)
        return build(verify=verify)

    def edit(self, change):
        data = json.loads(self.asset.read_bytes())
        change(data)
        self.asset.write_text(json.dumps(data))

    def files(self):
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def studio():
    return Studio()
