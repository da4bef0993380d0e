"""Writes docs/commands.md from the declarations of the commands.

It reads names, help and defaults, and none of typer's layout, which varies with the terminal and the version.
"""

import inspect
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import typer

from jolt_assets_cli._app import build_app

_INTRODUCTION = """\
# Commands

This page is generated from the command line by `python -m scripts.generate`. `jolt-assets COMMAND --help` prints one
entry, and `jolt-assets --version` the version. [Pipelines](pipelines.md) covers shell completion.

Exit status: 0 clean, 1 errors (or warnings, with `--strict`), 2 could not run.
"""
_GUIDES = {
    "init": "pipelines.md",
    "validate": "validate.md",
    "build": "build.md",
    "convert": "convert.md",
    "fix": "validate.md#fix",
    "cook": "cook.md",
    "verify": "verify.md",
    "report": "report.md",
    "export": "gltf.md",
    "diff": "diff.md",
    "inspect": "validate.md#inspect",
    "simulate": "runtime.md",
    "explain": "rules.md",
    "schema": "pipelines.md",
    "blender-addon": "addon.md",
}
_PLACEHOLDERS = {int: "N", float: "NUMBER", Path: "FILE", str: "TEXT"}


def command_reference() -> str:
    """Return the page, with a section for each command."""
    app = build_app([])
    parsed: Any = typer.main.get_command(app)
    sections = [
        _section(command.name, command.callback, parsed.commands[command.name].params)
        for command in app.registered_commands
        if command.name
    ]
    return "\n".join([_INTRODUCTION, *sections])


def _section(name: str, function: Any, parameters: list[Any]) -> str:
    declared = inspect.signature(function).parameters
    usage = ["jolt-assets", name]
    rows = []
    for parameter in parameters:
        declaration = declared[parameter.name]
        spelling = _spelling(parameter, declaration.annotation)
        if declaration.default is declaration.empty:
            usage.append(spelling.rpartition(", ")[2])
        elif not spelling.startswith("-"):
            usage.append(f"[{spelling.strip('[]')}]")
        cells = (f"`{spelling}`", get_args(declaration.annotation)[1].help, _default(declaration))
        rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    table = "\n".join(["| Argument or option | Meaning | Default |", "|---|---|---|", *rows])
    guide = f" See [the guide]({_GUIDES[name]})." if name in _GUIDES else ""
    return f"## {name}\n\n`{' '.join(usage)} [OPTIONS]`\n\n{inspect.getdoc(function)}{guide}\n\n{table}\n"


def _spelling(parameter: Any, annotation: Any) -> str:
    """Return how a parameter is typed, such as `-o, --output FILE`."""
    kind, info = get_args(annotation)
    if not parameter.opts[0].startswith("-"):
        return str(info.metavar)
    while get_origin(kind) not in (None, Literal):  # from `list[Path] | None` to `Path`
        kind = get_args(kind)[0]
    names = ", ".join([*sorted(parameter.opts, key=len), *parameter.secondary_opts])
    if kind is bool:
        return names
    if get_origin(kind) is Literal or issubclass(kind, StrEnum):
        return f"{names} {'|'.join(get_args(kind) or kind)}"
    return f"{names} {info.metavar or _PLACEHOLDERS[kind]}"


def _default(declaration: inspect.Parameter) -> str:
    default = declaration.default
    if isinstance(described := get_args(declaration.annotation)[1].show_default, str):
        return described
    if default is declaration.empty:
        return "required"
    if default is True:
        return "on"
    return "" if default is None or default is False else f"`{default}`"
