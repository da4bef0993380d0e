"""A copy of the open scene for the command to read. The user's file, selection and mode stay as they are."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

_UNSAVED_NAME = "untitled.blend"


def save_scene(folder: Path) -> dict[str, Any]:
    """Save a copy in a folder, and return what a request says of it."""
    asset = bpy.context.window_manager.jolt_assets.exported_to
    # An asset's name and id come from its model's name.
    named = Path(bpy.data.filepath or asset or _UNSAVED_NAME)
    copy = folder / (named.name if named.suffix.lower() == ".blend" else f"{named.stem}.blend")
    bpy.context.view_layer.update()
    with _unnoticed():
        bpy.ops.wm.save_as_mainfile(filepath=str(copy), copy=True, compress=False, relative_remap=True)
    return {
        "copy": str(copy),
        "original": bpy.data.filepath or None,
        "asset": asset or None,
        "blender": bpy.app.binary_path or sys.executable,
        "metres_per_unit": metres_per_unit(),
    }


def metres_per_unit() -> float:
    units = bpy.context.scene.unit_settings
    return 1.0 if units.system == "NONE" else float(units.scale_length)


@contextmanager
def _unnoticed() -> Iterator[None]:
    """Keep other add-ons from taking a copy for a save, and Blender from making a thumbnail or packing files."""
    handlers = [(hooks, list(hooks)) for hooks in (bpy.app.handlers.save_pre, bpy.app.handlers.save_post)]
    preferences = bpy.context.preferences
    preview, was_dirty = preferences.filepaths.file_preview_type, preferences.is_dirty
    packs, bpy.data.use_autopack = bpy.data.use_autopack, False
    for hooks, _ in handlers:
        hooks.clear()
    preferences.filepaths.file_preview_type = "NONE"
    try:
        yield
    finally:
        preferences.filepaths.file_preview_type = preview
        bpy.data.use_autopack = packs
        preferences.is_dirty = was_dirty
        for hooks, functions in handlers:
            hooks.extend(functions)
