"""Adding and selecting objects."""

import bpy
from bpy.types import Context, Mesh, Object

from ..storage.properties import is_linked


def add_object(name: str, mesh: Mesh | None, *, beside: Object) -> Object:
    """Add an object to the collections of another, except one where Blender would make a rigid body of it."""
    item = bpy.data.objects.new(name, mesh)
    simulated = [scene.rigidbody_world.collection for scene in bpy.data.scenes if scene.rigidbody_world]
    usable = [one for one in beside.users_collection if not (is_linked(one) or one in simulated)]
    for collection in usable or [bpy.context.scene.collection]:
        collection.objects.link(item)
    return item


def select_only(context: Context, item: Object) -> None:
    """Make an object the active and only selected one, and unhide it. Outside Object Mode, do nothing."""
    if context.mode == "OBJECT":
        context.view_layer.update()
        for other in list(context.view_layer.objects.selected):
            other.select_set(False)
        item.hide_set(False)
        item.select_set(True)
        context.view_layer.objects.active = item
