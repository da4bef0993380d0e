"""Running Blender to dump files as plain arrays. One start serves any number of them."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from jolt_assets._base import limits
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import StrPath, read_if_present, reason
from jolt_assets._base.formats import UpAxis
from jolt_assets._base.progress import counting
from jolt_assets._scene.blender_installs import find_blender
from jolt_assets._scene.scene import MeshFileError

_PYTHON_NAME = re.compile(r"py(thon.*)?(\.exe)?", re.IGNORECASE)
_BLENDER_OPTIONS = ("--background", "--factory-startup", "--disable-autoexec", "--python-exit-code", "1", "--python")
_POLL_SECONDS = 0.1


class Request(NamedTuple):
    """A file for Blender to read."""

    path: str
    up: UpAxis | None

    @classmethod
    def of(cls, path: Path, up: UpAxis | None) -> Request:
        return cls(os.fspath(path.absolute()), up if path.suffix.lower() == ".fbx" else None)


class Dump(NamedTuple):
    """Where Blender put what it read from one file."""

    folder: Path
    failure: InputError | None = None
    """Why Blender did not get through the file."""

    def check(self) -> None:
        """Raise MeshFileError if Blender refused the file, and InputError if Blender itself failed."""
        if self.failure:
            raise self.failure
        if (self.folder / "refusal.txt").exists():
            cause = _last_line((self.folder / "refusal.txt").read_text(encoding="utf-8"))
            hint = "Check that it opens in that Blender, which must be no older than the one that saved it."
            raise MeshFileError(f"Blender cannot read the file: {cause}", hint)

    def libraries(self) -> list[Path]:
        """Return the .blend files that the file links, directly or not, and whether or not they exist."""
        return list(map(Path, json.loads(read_if_present(self.folder / "libraries.json") or b"[]")))


_at_hand: ContextVar[Mapping[Request, Dump] | None] = ContextVar("dumps", default=None)


@contextmanager
def reusing(dumps: Mapping[Request, Dump]) -> Iterator[None]:
    """Let all work inside the block take these dumps, and not start Blender for their files."""
    token = _at_hand.set(dumps)
    try:
        yield
    finally:
        _at_hand.reset(token)


@contextmanager
def dumped(requests: Sequence[Request], program: StrPath | None) -> Iterator[dict[Request, Dump]]:
    """Give a dump of each file, which lasts until the block ends. `program` is Blender, or a Python that has `bpy`.

    If Blender dies on a file, it is started again for those that follow. Raises InputError if it is not found.
    """
    dumps = dict(_at_hand.get() or {})
    with tempfile.TemporaryDirectory(prefix="jolt-assets-", ignore_cleanup_errors=True) as temporary:
        wanted = [request for request in dict.fromkeys(requests) if request not in dumps]
        folders = {request: Path(temporary, str(number)) for number, request in enumerate(wanted)}
        while left := {request: folder for request, folder in folders.items() if request not in dumps}:
            dumps |= _dump(find_blender(program, Path(next(iter(left)).path)), left, Path(temporary))
        yield dumps


def _dump(executable: Path, folders: dict[Request, Path], home: Path) -> dict[Request, Dump]:
    """Start Blender once, and return the dumps up to the first that failed. If it read nothing, all have failed."""
    # Run from a folder of its own, where none of our modules can shadow one of Blender's.
    script = home / "read_scene.py"
    script.write_bytes(files(__package__).joinpath("blender_script.py").read_bytes())
    listing = home / "requests.json"  # a command line is too short for them
    listing.write_bytes(json.dumps([[*request, str(folder)] for request, folder in folders.items()]).encode())
    options = () if _PYTHON_NAME.fullmatch(executable.name) else _BLENDER_OPTIONS
    cause = _run([str(executable), *options, str(script), "--", str(listing)], home, list(folders.values()))
    failure = InputError("blender-failed", cause, str(executable))
    begun = {request: folder for request, folder in folders.items() if folder.exists()} or folders
    # Not by the exit status: `bpy` can crash on its way out, with the work done.
    return {request: Dump(folder, None if _is_done(folder) else failure) for request, folder in begun.items()}


def _is_done(folder: Path) -> bool:
    return (folder / "done").exists()


def _run(command: list[str], home: Path, folders: list[Path]) -> str:
    """Run Blender until it ends or one file takes too long. Return the reason why any file was left unread."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(command, cwd=home, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        except OSError as error:
            return f"cannot run Blender: {reason(error)}"
        try:
            with counting("files in Blender", len(folders)) as count:
                has_ended = _wait(process, folders, count)
            if not has_ended:
                return f"Blender was stopped after {limits.BLENDER_TIMEOUT} s. Export the file as .glb instead"
        finally:
            process.kill()
            process.wait()
        errors.seek(0)
        output.seek(0)
        said = (errors.read().strip() or output.read().strip()).decode("utf-8", errors="replace")
    if "No module named 'bpy'" in said:
        return "this Python does not have bpy. Install it there with pip install bpy, or give --blender Blender itself"
    cause = _last_line(said) or f"exit status {process.returncode}"
    return f"Blender ended without reading the file: {cause}. Check that it is no older than the one that saved it"


def _wait(process: subprocess.Popen[bytes], folders: list[Path], count: Callable[[int], None]) -> bool:
    """Wait for Blender to end. Return False as soon as it has spent too long on one file."""
    done = 0
    since = time.monotonic()
    while time.monotonic() - since < limits.BLENDER_TIMEOUT:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
            return True
        while done < len(folders) and _is_done(folders[done]):
            done += 1
            since = time.monotonic()
            count(done)
    return False


def _last_line(text: str) -> str:
    """Return the line of Blender's output that gives the cause, and not the place of the call that follows it."""
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("Location:")]
    cause = next((line for line in reversed(lines) if "Error" in line), lines[-1] if lines else "")
    return cause.removeprefix("Error: ")[:300]
