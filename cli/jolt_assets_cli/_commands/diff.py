import io
import sys
from typing import Annotated, Literal

import typer

import jolt_assets
from jolt_assets_cli._console.exit_status import CLEAN, COULD_NOT_RUN, FAILED
from jolt_assets_cli._console.progress import ProgressBar
from jolt_assets_cli._console.terminal import complain, print_patch, write_exactly


def diff(
    *,
    paths: Annotated[
        list[str], typer.Argument(metavar="OLD NEW", help="Two files or two folders.", show_default=False)
    ],
    output_format: Annotated[
        Literal["text", "json", "markdown"], typer.Option("--format", help="How to print it.")
    ] = "text",
    git: Annotated[
        bool, typer.Option("--git", help="Be Git's diff driver: take its arguments, and exit with 0.")
    ] = False,
) -> None:
    """Say what changed between two assets or folders, in physical terms.

    Exit status: 0 if they mean the same, 1 if they differ, 2 if something could not be read.
    """
    from jolt_assets_cli._reporters import differences

    if git:
        if output_format != "text":
            raise jolt_assets.InputError(
                "bad-option", "--git prints only text. For another format, compare two folders."
            )
        _print_for_git(paths)
        return
    if len(paths) != 2:
        advice = "As Git's diff driver, it needs --git." if len(paths) == 7 else "To compare many files, name folders."
        raise jolt_assets.InputError("bad-option", f"diff takes two paths, OLD and NEW, not {len(paths)}. {advice}")
    with ProgressBar("Comparing") as progress:
        result = jolt_assets.diff(paths[0], paths[1], on_progress=progress)
    if output_format == "text":
        differences.print_text(result)
    else:
        write_exactly(differences.as_json(result) if output_format == "json" else differences.as_markdown(result))
    unreadable = [file for file in result.files if file.status == "unreadable"]
    for file in unreadable:
        complain("\n".join(file.notes))
    raise typer.Exit(COULD_NOT_RUN if unreadable else CLEAN if result.same else FAILED)


def _print_for_git(arguments: list[str]) -> None:
    from jolt_assets._diff.git import diff_for_git
    from jolt_assets_cli._reporters.differences import print_file

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # Git's pager reads it on every system
    file, patch = diff_for_git(arguments)
    if file:
        print_file(file, file.path)
    print_patch(patch, sys.stdout)
