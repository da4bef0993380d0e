import os
import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from jolt_assets_cli._console.terminal import visible


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="Where to put them. Left out: here.", show_default=False)
    ] = Path(),
    force: Annotated[bool, typer.Option("--force", help="Replace the files that are already there.")] = False,
) -> None:
    """Write a starter config and document, with a schema for editor completion. Existing files are kept."""
    from jolt_assets._base.config import CONFIG_NAME
    from jolt_assets._base.writing.guard import Guard, Output
    from jolt_assets._base.writing.kinds import new_file
    from jolt_assets._project.starter import DOCUMENT_NAME, starter_files

    above = [parent / CONFIG_NAME for parent in Path(os.path.abspath(folder)).parents]
    outer_config = next(filter(os.path.isfile, above), None)
    files = starter_files()
    wanted = [name for name in files if force or not os.path.lexists(folder / name)]
    Guard(force=force).write(*(Output(folder / name, files[name], new_file) for name in wanted))
    for name in files:
        shown = (folder / name).as_posix()
        if name not in wanted:
            print(visible(f"Kept {shown}, which was already there"))
        elif name == CONFIG_NAME and outer_config:
            print(visible(f"Wrote {shown}, which takes the place of {outer_config.as_posix()} for this folder"))
        else:
            print(visible(f"Wrote {shown}"))
    if not Path.cwd().is_relative_to(os.path.realpath(folder)):
        print(f"The config counts when all that a command reads is in {_as_typed(folder)}, so keep models there too.")
    document, model, converted = (_as_typed(folder / name) for name in (DOCUMENT_NAME, "model.glb", "model.json"))
    print(f"\nNext, edit {document} and check it:")
    print(f"  jolt-assets validate {document}\n  jolt-assets verify {document}")
    print(f"Or start from a Blender export:\n  jolt-assets convert {model} -o {converted}")


def _as_typed(path: Path) -> str:
    """A path as one argument of this system's shell."""
    text = re.sub("^-", "./-", path.as_posix())
    if os.name == "nt":
        return visible(f'"{text}"' if re.search(r"[^\w./:-]", text) else text)
    return visible(shlex.quote(text))
