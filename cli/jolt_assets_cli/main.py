"""The entry point: the commands, and how a run ends."""

import gc
import os
import sys
from typing import Annotated

import typer

from jolt_assets import JoltAssetsError, __version__
from jolt_assets_cli import _terminal as terminal
from jolt_assets_cli._commands import convert, cook, explain, fix, inspect, schema, simulate, validate, verify
from jolt_assets_cli._exit_status import COULD_NOT_RUN

app = typer.Typer(
    name="jolt-assets",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(validate.validate)
app.command()(convert.convert)
app.command()(fix.fix)
app.command()(cook.cook)
app.command()(verify.verify)
app.command()(inspect.inspect)
app.command()(simulate.simulate)
app.command()(explain.explain)
app.command()(schema.schema)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"jolt-assets {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Find a broken Jolt Physics collider or control in CI, not in the game.

    Exit status: 0 clean, 1 errors (or warnings, with --strict), 2 could not run.
    """


def main() -> None:
    """Run the command line as a process of its own."""
    # Loading pydantic and parsing JSON make many objects and almost no cycles.
    gc.set_threshold(100_000)
    # Looking for pydantic's plugins reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    terminal.prepare_streams()
    status = run(sys.argv[1:])
    gc.freeze()  # spares a last collection over every module
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run a command and give its exit status. Whatever goes wrong ends in one line, not a traceback."""
    try:
        try:
            # Patterns are ours to expand: a file that one matches may be somebody else's, unlike a named one.
            app(arguments, prog_name="jolt-assets", windows_expand_args=False)
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # typer gives 1, which would claim findings
            return COULD_NOT_RUN
        return stop.code if isinstance(stop.code, int) else 0
    except JoltAssetsError as error:
        terminal.complain(str(error))
    except OSError as error:
        terminal.abandon_output()
        if not isinstance(error, BrokenPipeError):
            terminal.complain(str(error))
    except Exception as error:
        if os.environ.get("JOLT_ASSETS_DEBUG"):
            raise
        terminal.complain(f"internal fault, {error!r}. Please report it; JOLT_ASSETS_DEBUG=1 shows where it arose.")
    return COULD_NOT_RUN
