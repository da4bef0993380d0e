"""The operators, which scripts call as `bpy.ops.jolt_assets`."""

from . import authoring, checking, colliders, editing, files, request

CLASSES = (
    *authoring.CLASSES,
    *editing.CLASSES,
    *request.CLASSES,
    *colliders.CLASSES,
    *checking.CLASSES,
    *files.CLASSES,
)
