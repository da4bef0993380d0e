from functools import partial
from typing import Annotated

import typer

from jolt_assets_cli._reporters import Extras
from jolt_assets_cli._shared.checking import Check
from jolt_assets_cli._shared.groups import Group


def verify(
    check: Annotated[Check, Group()],
    fix: Annotated[bool, typer.Option("--fix", help="Write the advised values that mend a fault.")] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="Change nothing; print what --fix would write as a patch, and fail if any.")
    ] = False,
    list_trials: Annotated[
        bool, typer.Option("--list", help="Show which trials each asset had, and what was not tried.")
    ] = False,
) -> None:
    """Validate assets, then simulate them: work each control, drop each body, and run joints, belts and scenarios."""
    from jolt_assets_runtime._verify.run import mend_each, verify_each  # brings in numpy
    from jolt_assets_runtime._verify.scenarios.inputs import verified_files

    check_each = partial(mend_each, write=not diff) if fix or diff else verify_each
    raise typer.Exit(check.run("Verifying", check_each, verified_files, Extras(trials=list_trials, patch=diff)))
