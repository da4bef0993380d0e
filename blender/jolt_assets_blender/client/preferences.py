"""The add-on's preferences."""

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import AddonPreferences, Context

ADDON = (__package__ or "").rpartition(".")[0]


class Preferences(AddonPreferences):
    bl_idname = ADDON

    command: StringProperty(
        name="Command",
        description="The jolt-assets program, or the virtual environment that has it. Left empty: found on PATH",
        subtype="FILE_PATH",
    )
    refreshes_itself: BoolProperty(
        name="Refresh Overlays Automatically",
        description="Convert the scene in the background after each change, while the Jolt tab or its overlays show",
        default=True,
    )

    def draw(self, context: Context) -> None:
        self.layout.prop(self, "command", placeholder="jolt-assets, on PATH")
        self.layout.prop(self, "refreshes_itself")


def current() -> Preferences | None:
    """Return the preferences. There are none if a script registered the add-on without enabling it."""
    entry = bpy.context.preferences.addons.get(ADDON)
    return entry.preferences if entry else None
