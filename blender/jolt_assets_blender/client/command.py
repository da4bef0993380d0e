"""One request to the `jolt-assets` command, in a process of its own."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from ..storage.forms import PROTOCOL, VERSION
from . import preferences
from .snapshot import save_scene

_PROGRAM = "jolt-assets"
_ENDINGS = (".exe", ".cmd", ".bat", "") if sys.platform == "win32" else ("",)
_REQUEST = "blender-request"
_WRITE_AGAIN = f"Run {_PROGRAM} blender-addon -o jolt_assets.zip, and install that in place of this add-on."
_UPDATE = (
    f"Update it to {VERSION}, the version that this add-on came from, or choose another in the Command preference."
)


class CommandError(Exception):
    """A request failed. The message says why, and what to do."""


@dataclass
class Status:
    """What the last request showed of the command."""

    setting: str | None = None
    """The preference that it was found by. None until the first request."""
    obstacle: str = ""
    """Why it can't be used, and how to put that right."""
    remark: str = ""


status = Status()
_running: set["Job"] = set()


def setting() -> str:
    return str(chosen.command).strip().strip('"') if (chosen := preferences.current()) else ""


class Job:
    """A request that is under way. Its files are in `folder` until it is closed."""

    def __init__(self, action: str, *, with_scene: bool = True, **arguments: Any) -> None:
        """Start a request. Raises CommandError."""
        self._setting = setting()
        program = self._program()
        # In the folder that Blender clears as it quits.
        self.folder = Path(bpy.app.tempdir, f"jolt-assets-{uuid.uuid4().hex[:8]}")
        try:
            self.folder.mkdir(parents=True)
            request = {"protocol": PROTOCOL, "action": action, "folder": str(self.folder), **arguments}
            if with_scene:
                request["scene"] = save_scene(self.folder)
            (self.folder / "request").write_text(json.dumps(request), encoding="utf-8")
        except (OSError, RuntimeError) as error:
            shutil.rmtree(self.folder, ignore_errors=True)
            raise CommandError(f"A copy of the scene could not be saved in {bpy.app.tempdir}: {error}") from error
        try:
            self._process = self._start(program)
        except OSError as error:
            shutil.rmtree(self.folder, ignore_errors=True)
            raise self._unusable(f"{program} could not be started: {error}. Choose a working {_PROGRAM}.") from error
        self.started_at = time.monotonic()
        _running.add(self)

    @property
    def is_done(self) -> bool:
        return self._process.poll() is not None

    @property
    def is_open(self) -> bool:
        return self in _running

    def answer(self) -> dict[str, Any]:
        """Wait for the answer, and return it. Raises CommandError."""
        self._process.wait()
        try:
            answer = json.loads((self.folder / "answer").read_bytes())
            protocol, version = int(answer["protocol"]), answer["version"]
        except (OSError, ValueError, KeyError, TypeError):
            raise self._failure() from None
        if protocol < PROTOCOL:
            raise self._unusable(f"{_PROGRAM} {version} is too old for this add-on. {_UPDATE}")
        if protocol > PROTOCOL:
            raise self._unusable(f"{_PROGRAM} {version} is too new for this add-on. {_WRITE_AGAIN}")
        status.setting, status.obstacle = self._setting, ""
        differs = f"This add-on came from {_PROGRAM} {VERSION}, and the command is {version}. {_WRITE_AGAIN}"
        status.remark = "" if version == VERSION else differs
        if "error" in answer:
            raise CommandError(answer["error"])
        return dict(answer)

    def close(self) -> None:
        """Stop the command and the Blender that it started, if they still run, and delete the files."""
        if not self.is_done:
            if sys.platform == "win32":
                taskkill = os.path.expandvars(r"%SystemRoot%\System32\taskkill.exe")  # not one beside the .blend
                stop = [taskkill, "/T", "/F", "/PID", str(self._process.pid)]
                subprocess.run(stop, capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW, check=False)
            else:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()  # so that the wait is short even if that failed
            self._process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)
        _running.discard(self)

    def _program(self) -> str:
        given = os.path.expanduser(bpy.path.abspath(self._setting))
        # Not `shutil.which` on the bare name: on Windows that looks in the current folder first, beside the .blend.
        on_path = filter(os.path.isabs, (folder.strip('"') for folder in os.get_exec_path()))
        folders = [os.path.join(given, inner) for inner in ("", "Scripts", "bin")] if given else on_path
        places = [*filter(None, [given]), *(os.path.join(folder, _PROGRAM) for folder in folders)]
        for candidate in (place + ending for place in places for ending in _ENDINGS):
            if os.path.isfile(candidate) and os.access(candidate, os.X_OK):
                return os.path.abspath(candidate)
        if given:
            raise self._unusable(f"There is no program at {given}. Choose {_PROGRAM}, or clear that to look on PATH.")
        advice = "Install it as its README says. If you have, choose it in this add-on's Command preference."
        raise self._unusable(f"The {_PROGRAM} command is not on PATH. {advice}")

    def _start(self, program: str) -> "subprocess.Popen[bytes]":
        # Its temporary files go in our folder, so that a cancelled request leaves none.
        environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.folder)) | {"PYTHONUTF8": "1"}
        environment.pop("PYTHONHOME", None)  # which some builds of Blender set for their own Python
        with (
            (self.folder / "request").open("rb") as request,
            (self.folder / "answer").open("wb") as answer,
            (self.folder / "log").open("wb") as log,
        ):
            return subprocess.Popen(
                [program, _REQUEST],
                stdin=request,
                stdout=answer,
                stderr=log,
                cwd=self.folder,
                env=environment,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )

    def _failure(self) -> CommandError:
        log = (self.folder / "log").read_text(encoding="utf-8", errors="replace").strip()
        if "No such command" in log:
            return self._unusable(f"This {_PROGRAM} is too old for the add-on. {_UPDATE}")
        cause = log.splitlines()[-1] if log else f"exit status {self._process.returncode}"
        if status.setting == self._setting and not status.obstacle:  # it has answered before
            return CommandError(f"The command stopped: {cause}")
        return self._unusable(f"The command gave no answer: {cause}. Choose a working {_PROGRAM}.")

    def _unusable(self, obstacle: str) -> CommandError:
        status.setting, status.obstacle, status.remark = self._setting, obstacle, ""
        return CommandError(obstacle)


def cancel_all() -> None:
    for job in list(_running):
        job.close()
