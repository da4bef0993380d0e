import pytest

from jolt_assets_runtime import World


@pytest.fixture
def world():
    with World() as made:
        yield made
