"""Gives a copy of an object a key and an id of its own. The original keeps those that the game knows it by."""

import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Depsgraph, Object, Scene

from . import keys, properties, roles
from .forms import BODY

_IDS = ("id", "shape_id", "conveyor_id", "configuration_id")
_REFERENCES = {
    "end_of": "id",
    "parent_control": "control",
    **dict.fromkeys(("parent_body", "joint_body_a", "joint_body_b"), "body"),
}

_known: set[int] = set()
"""The `session_uid` of each object that is not new. Blender counts those upwards, and keeps them through an undo."""
_copies: set[int] = set()
"""Those that got a new key or id. Blender takes its undo step before that, so an undo brings the old ones back."""


def register() -> None:
    bpy.app.handlers.depsgraph_update_post.append(_on_update)
    bpy.app.handlers.load_post.append(_accept_all)
    for handlers in (bpy.app.handlers.undo_post, bpy.app.handlers.redo_post):
        handlers.append(_on_undo)
    # While it enables an add-on, Blender hides all its data but the windows. In a script no timer runs.
    _known.update(item.session_uid for window in bpy.context.window_manager.windows for item in window.scene.objects)
    bpy.app.timers.register(_accept_all)


def unregister() -> None:
    bpy.app.handlers.depsgraph_update_post.remove(_on_update)
    bpy.app.handlers.load_post.remove(_accept_all)
    for handlers in (bpy.app.handlers.undo_post, bpy.app.handlers.redo_post):
        handlers.remove(_on_undo)
    if bpy.app.timers.is_registered(_accept_all):
        bpy.app.timers.unregister(_accept_all)
    _known.clear()
    _copies.clear()


@contextmanager
def left_alone() -> Iterator[None]:
    """Let the objects that are made within the block keep their keys and ids."""
    bpy.app.handlers.depsgraph_update_post.remove(_on_update)
    try:
        yield
    finally:
        _accept_all()
        bpy.app.handlers.depsgraph_update_post.append(_on_update)


@bpy.app.handlers.persistent
def _accept_all(*_: Any) -> None:
    _known.update(item.session_uid for item in bpy.data.objects)


@bpy.app.handlers.persistent
def _on_update(scene: Scene, depsgraph: Depsgraph) -> None:
    if depsgraph.id_type_updated("COLLECTION") or depsgraph.id_type_updated("SCENE"):
        _take_in_new_objects(scene)


@bpy.app.handlers.persistent
def _on_undo(scene: Scene, *_: Any) -> None:
    _known.difference_update(_copies)
    _take_in_new_objects(scene)


def _take_in_new_objects(scene: Scene) -> None:
    new = [item for item in scene.objects if item.session_uid not in _known]
    if any(properties.has_any(item, keys.NAMES + _IDS) for item in new):
        old = [item for item in scene.objects if item.session_uid in _known]
        local = (item for item in new if not properties.is_linked(item))
        _make_distinct(sorted(local, key=lambda item: item.session_uid), old)
    _known.update(item.session_uid for item in new)


def _make_distinct(new: list[Object], old: list[Object]) -> None:
    """Change each key and id of the new objects that an earlier one has. Those copied together still go together."""
    taken: defaultdict[str, set[str]] = defaultdict(set)
    for item in old:
        for _, category, value in _identities(item):
            taken[category].add(value)
    in_use = {value for item in (*old, *new) for _, _, value in _identities(item)}
    changed = {}
    for item in new:
        for name, category, value in list(_identities(item)):
            if value in taken[category]:
                changed[category, value] = str(uuid.uuid4()) if name in _IDS else keys.free_key(value, in_use)
                value = changed[category, value]
                in_use.add(value)
                _copies.add(item.session_uid)
                properties.write(item, name, value)
                if name == "id":
                    properties.write(item, "name", item.name)
            taken[category].add(value)
    for item in new:
        for name, category in _REFERENCES.items():
            if isinstance(value := properties.read(item, name), str) and (category, value.lower()) in changed:
                properties.write(item, name, changed[category, value.lower()])


def _identities(item: Object) -> Iterator[tuple[str, str, str]]:
    """Yield each key and id of an object: its property, what it must be unique among, and its value."""
    for name in properties.places(item):
        if name in keys.NAMES + _IDS and isinstance(value := properties.read(item, name), str):
            if name in _IDS:
                yield name, "id", value.lower()
            else:
                yield name, _category(item) if name == "key" else name.removesuffix("_key"), keys.key_from(value)


def _category(item: Object) -> str:
    if properties.has_any(item, ["type"]):
        return "control"
    if properties.has_any(item, ["joint"]):
        return "joint"
    return "body" if BODY in roles.forms_of(item) or item.rigid_body else "shape"
