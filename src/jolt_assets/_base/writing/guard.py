"""The one way to write a file: it replaces its own kind of output or an empty file, and never an input."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jolt_assets._base.errors import InputError
from jolt_assets._base.files import StrPath, is_null_device, reason
from jolt_assets._base.writing.atomic import clear_temporaries, mode_of_writable, replace_file
from jolt_assets._base.writing.kinds import Existing, Kind


class Output(NamedTuple):
    """A file to write."""

    path: Path
    content: bytes
    kind: Kind


class Guard:
    """Writes the files of one run.

    Args:
        inputs: What the run reads, which is never replaced.
        further_inputs: Inputs that take work to find. They are gone through only if a file of another kind, or an
            empty one, is in the way.
        force: Whether to replace a file of another kind.
        code: The code of the InputError with which a file is refused.
    """

    def __init__(
        self,
        inputs: Iterable[StrPath] = (),
        further_inputs: Iterable[StrPath] = (),
        *,
        force: bool = False,
        code: str = "bad-option",
    ) -> None:
        self._inputs = cache(lambda: set(map(_file_key, inputs)))
        self._further_inputs = cache(lambda: set(map(_file_key, further_inputs)))
        self._force = force
        self._code = code
        self._tidied: set[Path] = set()

    def check(self, path: Path, kind: Kind) -> None:
        """Raise InputError if an output may not go to `path`. Call it before long work; `write` checks again."""
        if is_null_device(path):
            return
        self.check_is_no_input(path)
        target = _reached(path)
        if os.path.isdir(target):
            raise InputError(self._code, "the output is a folder; name a file", str(path))
        if not os.path.isfile(target):
            return
        try:
            file = Existing(target)
            if not (objection := kind(file)):
                return
            is_blank = file.is_blank
        except FileNotFoundError:  # another run has just removed it
            return
        except OSError as error:
            objection = f"the output would replace a file that cannot be read ({reason(error)})"
            is_blank = False
        self._refuse_if_among(self._further_inputs, path)
        if not (is_blank or self._force):
            message = f"{objection}. Move it, choose another output, or replace it with --force."
            raise InputError(self._code, message, str(path))

    def check_is_no_input(self, path: Path) -> None:
        """Raise InputError if `path` leads to an input, by any name or link."""
        self._refuse_if_among(self._inputs, path)

    def write(self, *outputs: Output) -> None:
        """Write files in order, each in one step. Raises InputError, before the first, if any is refused."""
        outputs = tuple(output for output in outputs if not is_null_device(output.path))
        for path, _, kind in outputs:
            self.check(path, kind)
            with _explained(path):
                mode_of_writable(_reached(path))
        for path, content, _ in outputs:
            self.tidy_beside(path)
            with _explained(path):
                replace_file(_reached(path), content)

    def tidy_beside(self, path: Path) -> None:
        """Clear what killed runs left in an output's folder. Call it for an output that needs no writing."""
        if (folder := _reached(path).parent) not in self._tidied:
            self._tidied.add(folder)
            clear_temporaries(folder)

    def _refuse_if_among(self, inputs: Callable[[], set[object]], path: Path) -> None:
        if (key := _file_key(_reached(path))) and key in inputs():
            message = "the output is an input itself, which would be lost. Choose another output."
            raise InputError(self._code, message, str(path))


def _reached(path: Path) -> Path:
    """Return the file that a write reaches: through a link, and even by way of a folder that is not there."""
    return Path(os.path.realpath(path))


def _file_key(path: StrPath) -> object:
    """Return what all the names of one file share, or None if there is no such file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    # Some network drives give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(os.path.realpath(path))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError("cannot-write", f"cannot write the file: {reason(error)}", str(path)) from error
