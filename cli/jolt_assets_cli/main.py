"""The entry point, and how a run ends. The commands are listed in `_app.py`.

Ctrl-C gives a traceback until `main` has begun, so nothing that takes time is imported up here.
"""

import gc
import os
import sys

from jolt_assets_cli._console.exit_status import COULD_NOT_RUN, INTERRUPTED


def main() -> None:
    """Run the command line as a process of its own."""
    # Loading pydantic and parsing JSON make many objects and almost no cycles.
    gc.set_threshold(100_000)
    # Looking for pydantic's plugins reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    try:
        from jolt_assets_cli._console import interrupts, terminal

        streams = terminal.prepare_streams()  # typer may replace them with wrappers that hide a failure
        try:
            with interrupts.handled():
                status = run(sys.argv[1:])
        finally:
            terminal.drop_unwritable_output(*streams)
    except KeyboardInterrupt:
        status = INTERRUPTED
    gc.freeze()  # spares a last collection over every module
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run a command and give its exit status. Whatever goes wrong ends in one line, not a traceback."""
    from jolt_assets_cli._app import run_app
    from jolt_assets_cli._console.failures import explain_failure

    try:
        try:
            run_app(arguments)
        except SystemExit as stop:
            if isinstance(stop.__context__, BrokenPipeError):  # typer gives 1, which would claim findings
                return COULD_NOT_RUN
            if stop.code != INTERRUPTED:
                sys.stdout.flush()
            return stop.code if isinstance(stop.code, int) else 0
    except Exception as error:
        explain_failure(error)
    return COULD_NOT_RUN
