"""Export and Import."""

import os
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event, Menu

from ..client.command import CommandError
from ..client.snapshot import metres_per_unit
from ..storage import duplicates, properties
from .request import Request, first_error, list_findings

_EMPTY_SIZE = 0.05  # m; at Blender's usual metre, the empties of a panel's controls would hide it


def _absolute(filepath: str) -> str:
    if not filepath:
        raise CommandError("Choose a file")
    return os.path.abspath(os.path.expanduser(str(bpy.path.abspath(filepath))))


class Export(Request):
    """Write the scene as a Jolt physics asset"""

    bl_idname = "jolt_assets.export"
    bl_label = "Export Asset"
    action = "export"
    activity = "Exporting"

    filepath: StringProperty(name="File", subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})  # makes the file browser warn of a name in use
    cook: BoolProperty(name="Cook", description="Put geometry in .jcol buffers beside the document, which load faster")
    force: BoolProperty(
        name="Force",
        description="Replace the file even if it is neither an earlier export nor the same asset",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, event: Event) -> set[str]:
        scene = Path(bpy.data.filepath or "untitled.blend").with_suffix(".json")
        self.filepath = context.window_manager.jolt_assets.exported_to or str(scene)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def arguments(self, context: Context) -> dict[str, Any]:
        output = _absolute(self.filepath)
        is_folder = os.path.isdir(output) or not os.path.basename(self.filepath)
        if not (is_folder or output.lower().endswith((".json", ".jcol"))):
            output += ".json"
        context.window_manager.jolt_assets.exported_to = output
        return {"output": output, "cook": self.cook, "force": self.force}

    def finish(self, context: Context, answer: dict[str, Any]) -> None:
        session = context.window_manager.jolt_assets
        count = list_findings(context, answer)
        if error := first_error(answer["findings"]):
            raise CommandError(f"{'Some props were' if answer['written'] else 'The asset was'} not written. {error}")
        documents = [Path(path).name for path in answer["written"] if not path.endswith(".jcol")]
        what = documents[0] if len(documents) == 1 else f"{len(answer['written'])} files"
        session.verdict = f"Wrote {what}, with {count}" if answer["findings"] else f"Wrote {what}"
        has_warning = any(finding["severity"] == "warning" for finding in answer["findings"])
        self.report({"WARNING" if has_warning else "INFO"}, session.verdict)


class Import(Request):
    """Add a Jolt physics asset to the scene, to edit it and export it again"""

    bl_idname = "jolt_assets.import_asset"
    bl_label = "Import Asset"
    bl_options = {"UNDO"}
    action = "import"
    activity = "Importing"
    with_scene = False

    filepath: StringProperty(name="File", subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def invoke(self, context: Context, event: Event) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def arguments(self, context: Context) -> dict[str, Any]:
        return {"source": _absolute(self.filepath), "original": bpy.data.filepath or None}

    def finish(self, context: Context, answer: dict[str, Any]) -> None:
        list_findings(context, answer)
        if error := first_error(answer["findings"]):
            raise CommandError(f"The asset was not imported. {error}")
        if "gltf" not in dir(bpy.ops.import_scene):
            raise CommandError("Import needs Blender's glTF 2.0 add-on. Turn it on under Preferences > Add-ons.")
        earlier = set(bpy.data.objects)
        with duplicates.left_alone():
            bpy.ops.import_scene.gltf(filepath=answer["model"])
        for item in set(bpy.data.objects) - earlier:
            if item.type == "EMPTY" and not properties.has_any(item, ["shape"]):
                item.empty_display_size = _EMPTY_SIZE / metres_per_unit()
        session = context.window_manager.jolt_assets
        session.exported_to = session.exported_to or _absolute(self.filepath)
        session.verdict = f"Imported {Path(self.filepath).name}"
        self.report({"INFO"}, session.verdict)


def export_entry(menu: Menu, context: Context) -> None:
    menu.layout.operator(Export.bl_idname, text="Jolt Physics Asset (.json)")


def import_entry(menu: Menu, context: Context) -> None:
    menu.layout.operator(Import.bl_idname, text="Jolt Physics Asset (.json)")


def register() -> None:
    bpy.types.TOPBAR_MT_file_export.append(export_entry)
    bpy.types.TOPBAR_MT_file_import.append(import_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(export_entry)
    bpy.types.TOPBAR_MT_file_import.remove(import_entry)


CLASSES = (Export, Import)
