"""Buffer views that are compressed with meshopt, as gltfpack writes them."""

from __future__ import annotations

from jolt_assets._base.errors import InputError
from jolt_assets._scene.gltf_json import Meshopt
from jolt_assets._scene.scene import MeshFileError


def decompress(data: memoryview, packing: Meshopt, index: int) -> memoryview:
    """Return the plain bytes of buffer view `index`. The caller has held their number to the limit."""
    try:
        import meshopt
    except ImportError:
        message = (
            "the file is compressed with meshopt, which needs the extra `meshopt`. Install it with "
            'pip install "jolt-assets[meshopt]", or pack the file without -c and -cc'
        )
        raise InputError("missing-extra", message) from None
    try:
        rows = meshopt.decode_gltf_buffer(bytes(data), packing.count, packing.byte_stride, packing.mode, packing.filter)
    except (ValueError, RuntimeError) as error:
        raise MeshFileError(f"the meshopt data of buffer view {index} is damaged: {error}") from None
    return memoryview(rows.tobytes())
