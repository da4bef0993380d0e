import json
import sys


def blender_request() -> None:
    """Answer one request of the Blender add-on: JSON in, and JSON out."""
    from jolt_assets_runtime._addon.requests import answer

    print(json.dumps(answer(sys.stdin.buffer.read()), separators=(",", ":")))
