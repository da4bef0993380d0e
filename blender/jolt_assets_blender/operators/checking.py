"""Check, Apply Fix and the report."""

import json
import shutil
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty
from bpy.types import Context, Operator
from mathutils import Matrix, Vector

from ..client.command import CommandError
from ..client.snapshot import metres_per_unit
from ..storage import properties
from .request import Request, first_error, list_findings


class Check(Request):
    """Convert, validate and simulate the open scene, saved or not, and list what is wrong. Nothing is written"""

    bl_idname = "jolt_assets.check"
    bl_label = "Check"
    action = "check"
    activity = "Checking"

    def finish(self, context: Context, answer: dict[str, Any]) -> None:
        is_clean = all(finding["severity"] == "note" for finding in answer["findings"])
        self.report({"INFO" if is_clean else "WARNING"}, list_findings(context, answer))


class ApplyFix(Operator):
    """Set the properties to the values that mended this in a trial"""

    bl_idname = "jolt_assets.apply_fix"
    bl_label = "Apply Fix"
    bl_options = {"UNDO"}

    index: IntProperty(
        name="Finding", description="Its place in the list. -1: the active one", default=-1, options={"SKIP_SAVE"}
    )

    def execute(self, context: Context) -> set[str]:
        session = context.window_manager.jolt_assets
        index = session.active_finding if self.index < 0 else self.index
        if not 0 <= index < len(session.findings) or not session.findings[index].fix:
            self.report({"ERROR"}, "That finding has no fix")
            return {"CANCELLED"}
        finding = session.findings[index]
        changes = json.loads(finding.fix)
        items: list[Any] = [properties.named_object(context, change["object"]) for change in changes]
        for item, change in zip(items, changes, strict=True):
            if item is None or properties.is_linked(item):
                cause = "is linked from another file, so change it there" if item else "is gone. Check again"
                self.report({"ERROR"}, f'"{change["object"]}" {cause}')
                return {"CANCELLED"}
        for item, change in zip(items, changes, strict=True):
            if change["property"]:
                properties.write(item, change["property"], change["value"])
            elif not finding.is_fixed:  # a second move would go too far
                step = Matrix.Translation(Vector(change["value"]) / metres_per_unit())
                item.matrix_world = step @ item.matrix_world
        finding.is_fixed = True
        self.report({"INFO"}, "Applied. Check again to confirm it")
        return {"FINISHED"}


class OpenReport(Request):
    """Check the scene, and show the result in the browser: in 3D, with plots and replays"""

    bl_idname = "jolt_assets.report"
    bl_label = "Report"
    action = "report"
    activity = "Making the report"

    opens: BoolProperty(
        name="Open", description="Open the page in the browser", default=True, options={"SKIP_SAVE", "HIDDEN"}
    )

    def finish(self, context: Context, answer: dict[str, Any]) -> None:
        if not answer["page"]:
            list_findings(context, answer)
            raise CommandError(f"There is no asset to report on. {first_error(answer['findings'])}")
        page = Path(bpy.app.tempdir, "jolt-assets-report.html")  # Blender clears that folder as it quits
        shutil.copyfile(answer["page"], page)
        self.report({"INFO"}, f"Wrote {page}")
        if self.opens and not bpy.app.background:
            bpy.ops.wm.url_open(url=page.as_uri())


CLASSES = (Check, ApplyFix, OpenReport)
