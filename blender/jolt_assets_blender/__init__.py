"""The Blender add-on: a thin client that edits `jolt_` custom properties, and runs `jolt-assets` for all logic.

A folder imports only from those after it: interface, operators, overlay, client, storage.
"""

import bpy

from .client import command, preferences
from .interface import fields, panels
from .operators import CLASSES, files, session
from .overlay import drawing, survey
from .storage import duplicates

_CLASSES = (preferences.Preferences, *CLASSES, *panels.CLASSES)
_MODULES = (session, fields, duplicates, survey, drawing, files)


def register() -> None:
    for class_ in _CLASSES:
        bpy.utils.register_class(class_)
    for module in _MODULES:
        module.register()


def unregister() -> None:
    command.cancel_all()
    for module in reversed(_MODULES):
        module.unregister()
    for class_ in reversed(_CLASSES):
        bpy.utils.unregister_class(class_)
