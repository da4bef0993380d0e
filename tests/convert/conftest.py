import pytest

from jolt_assets import convert, validate
from tests.convert.modelling import Gltf
from tests.convert.physics import PhysicsFile


@pytest.fixture
def converted(tmp_path):
    """Convert some objects, unmirrored unless asked. Whatever comes out must be valid."""

    def run(*things, mirror_x=False, **options):
        result = convert(Gltf(*things).write(tmp_path / "model.glb"), mirror_x=mirror_x, **options)
        assert all(validate(document).ok for document in result.documents)
        assert bool(result.documents) == result.ok or options.get("split")
        return result

    return run


@pytest.fixture
def document(converted):
    """The document of some objects, which must convert with no finding."""

    def run(*things, **options):
        result = converted(*things, **options)
        assert [finding.message for finding in result.findings] == []
        (only,) = result.documents
        return only

    return run


@pytest.fixture
def gltf():
    return PhysicsFile()


@pytest.fixture
def physics(gltf, tmp_path):
    """Convert `gltf`, unmirrored unless asked. It must give one valid document, and findings of just these codes."""

    def run(*codes, mirror_x=False, **options):
        result = convert(gltf.finish().write(tmp_path / "model.glb"), mirror_x=mirror_x, **options)
        assert [finding.code for finding in result.findings] == list(codes), result.findings
        (only,) = result.documents
        assert validate(only).ok
        return only

    return run
