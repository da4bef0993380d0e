"""Finding the Blender that reads a .blend or an FBX."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from jolt_assets._base.config import BLENDER_VARIABLE, CONFIG_NAME
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import StrPath, read_if_present

_INSIDE_INSTALL_FOLDER = ("blender.exe", "blender", "Contents/MacOS/Blender", "Blender.app/Contents/MacOS/Blender")
# Windows, macOS and Linux, in turn. A place that belongs to another system simply is not there.
_INSTALLS = (
    ("${ProgramFiles}/Blender Foundation", "Blender*"),
    ("/Applications", "Blender*.app"),
    ("~/Applications", "Blender*.app"),
    ("/opt", "blender*"),
    ("/snap", "bin"),
)
_STEAM_FOLDERS = (
    "${ProgramFiles(x86)}/Steam",
    "${ProgramFiles}/Steam",
    "~/Library/Application Support/Steam",
    "~/.steam/steam",
    "~/.local/share/Steam",
)
_STEAM_LIBRARY = re.compile(rb'"path"\s+"([^"]+)"')
_SETTINGS = f"--blender, the variable {BLENDER_VARIABLE} or `blender` in {CONFIG_NAME}"


def find_blender(named: StrPath | None, source: Path) -> Path:
    """Return the program that is named, else the Blender on PATH, else the newest installed. Raises InputError."""
    if named is not None:
        given = os.path.expanduser(named)
        if found := _program_at(given):
            return found
        message = f"this is not a program, so it cannot be run as Blender. Correct {_SETTINGS}"
        raise InputError("blender-not-found", message, given)
    if on_path := shutil.which("blender"):
        return Path(on_path).absolute()
    if found := next(filter(None, map(_program_at, _install_folders())), None):
        return found
    message = (
        f"a {source.suffix} file is read through Blender, which is not on PATH or where it is usually installed. "
        f"Give the path of Blender, or of a Python that has bpy, with {_SETTINGS}; or export the file as .glb"
    )
    raise InputError("blender-not-found", message, str(source))


def _program_at(place: StrPath) -> Path | None:
    """Return the program at a path, or in an install folder there. It is not resolved: a venv's Python is a link."""
    candidates = (os.fspath(place), *(os.path.join(place, name) for name in _INSIDE_INSTALL_FOLDER))
    return next((Path(found).absolute() for found in map(shutil.which, candidates) if found), None)


def _install_folders() -> Iterator[Path]:
    """Yield the folders where Blender may be. Steam's comes last, since its name does not give a version."""
    installed = [folder for parent, pattern in _INSTALLS for base in _present(parent) for folder in base.glob(pattern)]
    yield from sorted(installed, key=lambda folder: [*map(int, re.findall("[0-9]+", folder.name))], reverse=True)
    for steam in (folder for written in _STEAM_FOLDERS for folder in _present(written)):
        libraries = _STEAM_LIBRARY.findall(read_if_present(steam / "steamapps" / "libraryfolders.vdf"))
        for library in (steam, *(Path(os.fsdecode(path).replace("\\\\", "\\")) for path in libraries)):
            yield library / "steamapps" / "common" / "Blender"


def _present(written: str) -> list[Path]:
    """Return the folder that a path with `~` or a variable stands for, if this machine has it."""
    folder = Path(os.path.expanduser(os.path.expandvars(written)))
    return [folder] if folder.is_absolute() and os.path.isdir(folder) else []
