"""What each object becomes, and the lines that show it. The command is asked again once the scene has changed."""

import os
import time
from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.types import ID, Collection, Depsgraph, Object, Scene
from mathutils import Matrix

from ..client import command, preferences
from ..client.command import CommandError, Job
from ..client.snapshot import metres_per_unit
from ..storage import properties

_POLL = 0.1  # s
_PAUSE = 0.4  # s without a change, after which the artist is taken to have finished one
# Past any of these, the artist is left to ask for a refresh.
_LONGEST_SAVE = 0.4  # s, for which the window stands still
_LONGEST_ANSWER = 30.0  # s
_LARGEST_FILE = 100 * 2**20  # bytes


@dataclass
class Sight:
    """What the command says of one object."""

    became: str | None = None
    reason: str = ""
    is_unmarked: bool = False
    """Whether it is left out only because other objects are marked as colliders."""
    values: dict[str, Any] = field(default_factory=dict)
    """What its properties come to, with those that were left out, by their names without the prefix."""
    tuned: list[str] = field(default_factory=list)
    """The properties that the model's .toml sets, which wins over the object."""
    problems: list[dict[str, str]] = field(default_factory=list)
    strokes: list[dict[str, Any]] = field(default_factory=list)
    """Lines and dots in the world, as the object then stood."""
    motion: dict[str, Any] | None = None
    """How it moves, if it is a control."""
    undo_pose: Matrix | None = None
    """The inverse of its matrix at the time, so that its lines follow it at once. None within a collection instance."""


@dataclass
class Survey:
    sights: dict[str, Sight] = field(default_factory=dict)
    """By the name of the object."""
    dropped: list[str] = field(default_factory=list)
    """The objects that collided until others were marked, which is easily overlooked."""
    previews: dict[str, list[float]] = field(default_factory=dict)
    """Where the preview's slider is, by the name of the control."""
    error: str = ""
    scene: object = None
    """What the scene itself had that matters, when it was last looked at."""
    is_stale: bool = True
    is_slow: bool = False
    changed_at: float = 0.0
    """When the scene was last edited, by `time.monotonic`."""
    checked_at: float | None = None
    """When the copy was saved that the listed findings are about, if they are about the scene."""
    job: Job | None = None
    started_at: float = 0.0
    poses: dict[str, Matrix] | None = None
    """The inverse matrices of the objects in the scene that the job has, or None if it only greets the command."""


latest = Survey()


def register() -> None:
    bpy.app.handlers.depsgraph_update_post.append(_on_update)
    bpy.app.handlers.load_pre.append(_forget)
    for handlers in (bpy.app.handlers.undo_post, bpy.app.handlers.redo_post):
        handlers.append(_on_change)
    bpy.app.handlers.save_post.append(_on_save)


def unregister() -> None:
    bpy.app.handlers.depsgraph_update_post.remove(_on_update)
    bpy.app.handlers.load_pre.remove(_forget)
    for handlers in (bpy.app.handlers.undo_post, bpy.app.handlers.redo_post):
        handlers.remove(_on_change)
    bpy.app.handlers.save_post.remove(_on_save)
    _forget()


def sight_of(item: ID) -> Sight:
    return (latest.sights.get(item.name) if isinstance(item, Object) else None) or Sight()


def keep_fresh() -> None:
    """Have the survey brought up to date in the background. Whatever shows it calls this as it is drawn."""
    if (_needs_greeting() or _is_due()) and not bpy.app.background:
        _watch()


def refresh(*, wait: bool) -> None:
    """Ask the command now. Raises CommandError, and so does a failed answer if it is waited for."""
    _start(with_scene=True)
    if not wait:
        _watch()
    elif _finish():
        raise CommandError(latest.error)


def is_automatic() -> bool:
    chosen = preferences.current()
    return (chosen is None or chosen.refreshes_itself) and not latest.is_slow


def is_edited_since_check() -> bool:
    return latest.checked_at is not None and latest.changed_at > latest.checked_at


def is_dragging() -> bool:
    """Return whether the artist is in the middle of moving an object or the view."""
    running = (operator for window in bpy.context.window_manager.windows for operator in window.modal_operators)
    return any(operator.bl_idname.startswith(("TRANSFORM_OT", "VIEW3D_OT")) for operator in running)


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()


def _needs_greeting() -> bool:
    return command.status.setting != command.setting()


def _is_due() -> bool:
    return latest.is_stale and is_automatic() and not command.status.obstacle and bpy.context.mode == "OBJECT"


def _watch() -> None:
    if not bpy.app.timers.is_registered(_tick):
        bpy.app.timers.register(_tick, first_interval=_POLL)


def _tick() -> float | None:
    """Take the next step, and return when to take another."""
    if latest.job:
        if not latest.job.is_done:
            return _POLL
        _finish()
    elif not (_needs_greeting() or _is_due()):
        return None
    elif not _is_artist_busy():
        try:
            _start(with_scene=not _needs_greeting())
        except CommandError as error:
            latest.error = str(error)
    else:
        return _POLL
    redraw()
    return _POLL


def _is_artist_busy() -> bool:
    windows = bpy.context.window_manager.windows
    return (
        time.monotonic() < latest.changed_at + _PAUSE
        or is_dragging()
        or any(window.screen.is_animation_playing for window in windows)
        or bpy.app.is_job_running("RENDER")
    )


def _start(*, with_scene: bool) -> None:
    if latest.job:
        latest.job.close()
    latest.job = latest.poses = None
    latest.started_at = time.monotonic()
    try:
        latest.job = Job("survey" if with_scene else "greet", with_scene=with_scene)
    finally:
        latest.is_stale = not with_scene
    if with_scene:
        latest.is_slow = time.monotonic() - latest.started_at > _LONGEST_SAVE
        latest.poses = {item.name: item.matrix_world.inverted_safe() for item in bpy.context.scene.objects}
    else:
        latest.is_slow = os.path.isfile(bpy.data.filepath) and os.path.getsize(bpy.data.filepath) > _LARGEST_FILE


def _finish() -> str:
    """Take in the job's answer, and return its error if it has one."""
    job, latest.job = latest.job, None
    assert job
    try:
        answer = job.answer()
    except CommandError as error:
        latest.error = str(error)
        return latest.error
    finally:
        job.close()
    latest.error = ""
    if (poses := latest.poses) is not None:
        latest.is_slow |= time.monotonic() - latest.started_at > _LONGEST_ANSWER
        objects = answer["objects"].items()
        collided = {*latest.dropped, *(name for name, sight in latest.sights.items() if sight.became)}
        latest.dropped = [name for name, entry in objects if entry.get("is_unmarked") and name in collided]
        latest.sights = {name: Sight(**entry, undo_pose=poses.get(name)) for name, entry in objects}
    return ""


@bpy.app.handlers.persistent
def _on_update(scene: Scene, depsgraph: Depsgraph) -> None:
    # Selecting an object updates the scene too, so that is no sign of a change.
    state = scene.name, metres_per_unit(), [properties.read(scene, name) for name in properties.places(scene)]
    if state != latest.scene or any(isinstance(update.id, Object | Collection) for update in depsgraph.updates):
        latest.scene = state
        _on_change()


@bpy.app.handlers.persistent
def _on_change(*_: Any) -> None:
    latest.is_stale = True
    latest.changed_at = time.monotonic()


@bpy.app.handlers.persistent
def _on_save(*_: Any) -> None:
    latest.is_stale = True  # in another folder, another config may apply


@bpy.app.handlers.persistent
def _forget(*_: Any) -> None:
    if latest.job:
        latest.job.close()
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)
    vars(latest).update(vars(Survey()))
    vars(command.status).update(vars(command.Status()))
