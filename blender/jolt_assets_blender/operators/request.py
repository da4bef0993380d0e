"""The base of the operators that ask the command: in the background from a button, and to the end from a script."""

import json
from collections import Counter
from typing import Any, ClassVar

import bpy
from bpy.types import Context, Event, Operator

from ..client.command import CommandError, Job
from ..overlay import survey

_POLL = 0.1  # s
_SEVERITIES = ("error", "warning", "note")


_in_background: dict[Job, str] = {}


def under_way() -> str:
    """Return the activity of the request that runs in the background, or nothing."""
    return next((activity for job, activity in _in_background.items() if job.is_open), "")


class Request(Operator):
    action: ClassVar[str]
    activity: ClassVar[str]
    """What the panel says while it runs."""
    with_scene: ClassVar[bool] = True

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Wait for the command that is running, or cancel it")
        return not under_way()

    def arguments(self, context: Context) -> dict[str, Any]:
        """Return what the request needs besides the scene. Raises CommandError."""
        return {}

    def finish(self, context: Context, answer: dict[str, Any]) -> None:
        """Act on the answer, while the request's files still exist. Raises CommandError."""
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        try:
            job = Job(self.action, with_scene=self.with_scene, **self.arguments(context))
        except CommandError as error:
            return self._failed(error)
        if bpy.app.background or not self.options.is_invoke:
            return self._complete(context, job)
        _in_background[job] = self.activity
        self._job = job
        self._timer = context.window_manager.event_timer_add(_POLL, window=context.window)
        context.window_manager.modal_handler_add(self)
        survey.redraw()
        return {"RUNNING_MODAL"}

    def invoke(self, context: Context, event: Event) -> set[str]:
        return self.execute(context)

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type != "TIMER" or not self._job.is_done or (self._job.is_open and survey.is_dragging()):
            return {"PASS_THROUGH"}
        self._stop_waiting(context)
        return self._complete(context, self._job) if self._job.is_open else {"CANCELLED"}

    def cancel(self, context: Context) -> None:
        if hasattr(self, "_job"):  # which it lacks if only a file browser was closed
            self._stop_waiting(context)
            self._job.close()

    def _stop_waiting(self, context: Context) -> None:
        context.window_manager.event_timer_remove(self._timer)
        del _in_background[self._job]
        survey.redraw()

    def _complete(self, context: Context, job: Job) -> set[str]:
        try:
            self.finish(context, job.answer() | {"scene_at": job.started_at if self.with_scene else None})
        except CommandError as error:
            return self._failed(error)
        finally:
            job.close()
        return {"FINISHED"}

    def _failed(self, error: CommandError) -> set[str]:
        self.report({"ERROR"}, str(error))
        survey.redraw()
        return {"CANCELLED"}


def list_findings(context: Context, answer: dict[str, Any]) -> str:
    """Put an answer's findings in the panel's list, the worst first, and return their count in words."""
    session = context.window_manager.jolt_assets
    findings = answer["findings"]
    session.unmarked = named(answer.get("unmarked", []))
    survey.latest.checked_at = answer["scene_at"]
    session.findings.clear()
    session.active_finding = -1
    for finding in sorted(findings, key=lambda finding: _SEVERITIES.index(finding["severity"])):
        entry = session.findings.add()
        for name in ("code", "severity", "message", "hint", "object"):
            setattr(entry, name, finding[name])
        entry.name = finding["message"]
        entry.fix = json.dumps(finding["fix"]) if finding["fix"] else ""
    counts = Counter(finding["severity"] for finding in findings)
    words = [f"{counts[name]} {name}{'s' if counts[name] > 1 else ''}" for name in _SEVERITIES if counts[name]]
    session.verdict = ", ".join(words) or "No problems found"
    return str(session.verdict)


def named(names: list[str]) -> str:
    """Return the first of some objects' names, and how many more there are. Empty if there are none."""
    return "".join(f'"{name}"' for name in names[:1]) + (f" and {len(names) - 1:,} more" if names[1:] else "")


def first_error(findings: list[dict[str, Any]]) -> str:
    """Return the first error with its hint, or nothing."""
    return next((f"{one['message']}. {one['hint']}" for one in findings if one["severity"] == "error"), "")


class Cancel(Operator):
    """Stop the command that is running"""

    bl_idname = "jolt_assets.cancel"
    bl_label = "Cancel"
    bl_options = {"INTERNAL"}

    def execute(self, context: Context) -> set[str]:
        for job in _in_background:
            job.close()
        return {"FINISHED"}


class Refresh(Operator):
    """Convert the scene again, for the overlays and for the values that are left out"""

    bl_idname = "jolt_assets.refresh"
    bl_label = "Refresh Overlays"

    def execute(self, context: Context) -> set[str]:
        try:
            survey.refresh(wait=bpy.app.background or not self.options.is_invoke)
        except CommandError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        finally:
            survey.redraw()
        return {"FINISHED"}

    def invoke(self, context: Context, event: Event) -> set[str]:
        return self.execute(context)


CLASSES = (Cancel, Refresh)
