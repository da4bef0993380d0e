import pytest

from jolt_assets import Config
from jolt_assets._convert.steps import draft_conversion
from tests.convert.modelling import Gltf


@pytest.fixture
def model(tmp_path):
    """Write some objects as a model, with a `.toml`."""

    def write(toml, *things):
        (tmp_path / "model.glb.toml").write_bytes(toml.encode() if isinstance(toml, str) else toml)
        return Gltf(*things).write(tmp_path / "model.glb")

    return write


@pytest.fixture
def tuned(model):
    """Convert some objects with a `.toml`, a recipe and flags."""

    def run(toml, *things, recipe=None, **flags):
        return draft_conversion(model(toml, *things), None, Config(), flags=flags, recipe=recipe).result()

    return run
