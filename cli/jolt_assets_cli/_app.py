"""The commands, and the options that come before one."""

import inspect
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from importlib import import_module
from typing import Annotated

import typer

from jolt_assets import __version__
from jolt_assets_cli._console.terminal import takes_colour
from jolt_assets_cli._shared.groups import flattened

# In the order of the help. Each is the function of that name, in the module of that name in `_commands`.
COMMANDS = (
    "init",
    "validate",
    "convert",
    "build",
    "fix",
    "cook",
    "verify",
    "check-fit",
    "report",
    "export",
    "diff",
    "inspect",
    "simulate",
    "explain",
    "schema",
    "blender-addon",
)
_HIDDEN = ("blender-request",)  # for the add-on alone


def run_app(arguments: list[str]) -> None:
    """Run a command, or answer a shell that asks for completions. Ends in SystemExit."""
    is_completing = os.environ.get("_JOLT_ASSETS_COMPLETE", "").startswith("complete_")
    with _one_line_for_each_completion() if is_completing else nullcontext():
        # Patterns are ours to expand: a file that one matches may be somebody else's, unlike a named one.
        build_app(arguments)(arguments, prog_name="jolt-assets", windows_expand_args=False)


@contextmanager
def _one_line_for_each_completion() -> Iterator[None]:
    """Print each completion on one line, and nothing if there is none.

    Typer wraps a long description, and prints an empty line for no completion at all.
    Either one stops its PowerShell script before that clears the request, and then no later command would run.
    """
    os.environ["COLUMNS"] = "1000"
    answer = io.StringIO()
    try:
        with redirect_stdout(answer):
            yield
    finally:
        sys.stdout.write(answer.getvalue().lstrip("\n"))


def build_app(arguments: list[str]) -> typer.Typer:
    """Build the command line. If the arguments name a command, the others are not loaded."""
    app = typer.Typer(
        name="jolt-assets",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode="rich" if _can_show_panels() else None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name in [name for name in (*COMMANDS, *_HIDDEN) if arguments[:1] == [name]] or COMMANDS:
        identifier = name.replace("-", "_")
        command = getattr(import_module(f"jolt_assets_cli._commands.{identifier}"), identifier)
        summary = (inspect.getdoc(command) or "").partition("\n\n")[0]  # plain help would cut it short
        app.command(name, short_help=summary)(flattened(command))
    return app


def _can_show_panels() -> bool:
    """Return whether rich's help is safe. It has escapes under NO_COLOR, and characters that old code pages lack."""
    return all(takes_colour(stream) and stream.encoding.lower() == "utf-8" for stream in (sys.stdout, sys.stderr))


def _print_version(context: typer.Context, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:  # which it is while a shell asks for completions
        print(f"jolt-assets {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", is_eager=True, callback=_print_version, help="Print the version and exit.")
    ] = False,
) -> None:
    """Find a broken Jolt Physics collider or control in CI, not in the game.

    Exit status: 0 clean, 1 errors (or warnings, with --strict), 2 could not run.
    """
