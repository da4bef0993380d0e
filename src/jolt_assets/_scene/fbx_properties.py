"""Custom properties that an FBX has no type for, which Blender's exporter writes as Python's text for them."""

from __future__ import annotations

import json
import re
from contextlib import suppress

from jolt_assets._scene.scene import SceneObject

_POINTER = re.compile(r'<bpy_struct, Object\("(.*)"\) at \w+>')
_GROUP = re.compile(r"<bpy id prop: .*>|\[<bpy id prop: .*>\]")
_NUMBERS = re.compile(r"\[-?\d[-+.e\d]*(, -?\d[-+.e\d]*)*\]")


def restore_properties(item: SceneObject) -> None:
    """Turn such text back into an object's name or an array. A group's values are not in the file: that is a loss."""
    for properties in (item.properties, item.mesh_properties):
        for name, text in [(name, value) for name, value in properties.items() if isinstance(value, str)]:
            if pointer := _POINTER.fullmatch(text):
                properties[name] = pointer[1]
            elif _GROUP.fullmatch(text):
                del properties[name]
                item.losses.append(f"{name} is left out: an FBX can't hold a group, so give each part its own property")
            elif _NUMBERS.fullmatch(text):
                with suppress(ValueError):
                    properties[name] = json.loads(text)
