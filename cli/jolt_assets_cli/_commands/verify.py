from typing import Annotated

import typer

from jolt_assets_cli._shared.checking import Check
from jolt_assets_cli._shared.groups import Group


def verify(check: Annotated[Check, Group()]) -> None:
    """Validate assets, then simulate them: work each control, drop each body, and run joints, belts and scenarios."""
    from jolt_assets_runtime import verify_each  # brings in numpy
    from jolt_assets_runtime._verify.scenarios.inputs import verified_files

    raise typer.Exit(check.run("Verifying", verify_each, verified_files))
