"""`--watch`: running a command again whenever its input changes."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from jolt_assets import InputError
from jolt_assets._base.wording import counted
from jolt_assets._project.watch import changes
from jolt_assets_cli._console.failures import explain_failure
from jolt_assets_cli._console.terminal import Painter, visible
from jolt_assets_cli._reporters.base import relative_path


def keep_running(command: Callable[[], object], inputs: Callable[[], Iterable[Path]], *outputs: Path | None) -> None:
    """Run a command whenever its inputs change.

    It ends on Ctrl-C, on a bad option, which no edit can mend, on an output that is refused from the start, and
    when nothing can be printed any more.
    """
    for changed in changes(inputs, [*filter(None, outputs), *_redirections()]):
        if changed:
            others = f" and {counted(len(changed) - 1, 'other file')}" if len(changed) > 1 else ""
            _announce(f"{relative_path(changed[0].as_posix())}{others} changed.", before="\n")
        try:
            command()
        except Exception as error:
            if isinstance(error, InputError) and error.code == "bad-option":
                raise
            if isinstance(error, InputError) and error.code == "output-clash" and not changed:
                raise
            if isinstance(error, OSError) and error.filename is None:
                raise
            explain_failure(error)
        sys.stdout.flush()
        _announce("Watching for changes. Ctrl-C stops.")


def _redirections() -> list[int]:
    """Return the descriptors of our own output, which a shell may send to a file in the watched folder."""
    with suppress(OSError):
        return [sys.stdout.fileno(), sys.stderr.fileno()]
    return []


def _announce(news: str, before: str = "") -> None:
    line = Painter(sys.stderr)(f"[{time.strftime('%H:%M:%S')}] {visible(news)}", "dim")
    print(before + line, file=sys.stderr, flush=True)
