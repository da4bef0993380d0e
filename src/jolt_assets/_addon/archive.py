"""The add-on as the zip that Blender installs."""

from __future__ import annotations

import io
import json
import os
import zipfile
from importlib.util import find_spec
from pathlib import Path

from jolt_assets._addon.forms import panel_data
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import StrPath
from jolt_assets._base.writing.guard import Guard, Output
from jolt_assets._base.writing.kinds import Existing, written_by
from jolt_assets._version import __version__

_PACKAGE = "jolt_assets_blender"
_MANIFEST = "blender_manifest.toml"
_COMMENT = b"Written by jolt-assets blender-addon"
_PLAIN_FILE = 0o100644 << 16
_UNIX = 3


def write_blender_addon(output: StrPath, *, force: bool = False) -> None:
    """Write the Blender add-on as a zip, for Blender 4.2 and later. One version always gives the same bytes.

    Args:
        output: A .zip.
        force: Replace a file that is no earlier add-on.

    Raises InputError if the output is no .zip, is somebody's file, or can't be written.
    """
    target = Path(output)
    if target.suffix.lower() != ".zip" or os.path.isdir(target):
        raise InputError("bad-option", "the output must be a file that ends in .zip", str(target))
    Guard(force=force).write(Output(target, _zipped(_files()), written_by("`blender-addon`", _is_addon)))


def _files() -> dict[str, str]:
    """Return the text of each file, by its name in the zip. Only Blender can import the package."""
    spec = find_spec(_PACKAGE)
    if not (spec and spec.origin):
        raise InputError("cannot-read", f"the package {_PACKAGE} is missing. Install jolt-assets again")
    folder = Path(spec.origin).parent
    files = {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in folder.rglob("*.py")}
    manifest = (folder / _MANIFEST).read_text(encoding="utf-8").replace("VERSION", __version__)
    return files | {_MANIFEST: manifest, "storage/forms.json": json.dumps(panel_data(), indent=1)}


def _zipped(files: dict[str, str]) -> bytes:
    """Return a zip with no date in it. It is not compressed, since builds of zlib differ in their output."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.comment = _COMMENT
        for name, text in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = _UNIX, _PLAIN_FILE
            archive.writestr(entry, text)
    return content.getvalue()


def _is_addon(file: Existing) -> bool:
    return file.first_bytes.startswith(b"PK") and file.tail.endswith(_COMMENT.decode())
