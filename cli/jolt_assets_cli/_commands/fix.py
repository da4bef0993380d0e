import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from jolt_assets import FileReport
from jolt_assets_cli._console.exit_status import CLEAN, FAILED
from jolt_assets_cli._console.terminal import print_patch, visible
from jolt_assets_cli._shared import options
from jolt_assets_cli._shared.groups import Group
from jolt_assets_cli._shared.settings import VEHICLE, Settings


def fix(
    *,
    paths: options.Paths,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; fail if there is something to repair.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="As --check, and print the changes as a patch.")] = False,
    settings: Annotated[Settings, Group(without=("strict", "schema", *VEHICLE))],
) -> None:
    """Apply the repairs that keep the meaning: normalise rounded quaternions, add missing ids, set the version.

    Fails if errors remain that it can't repair.
    """
    from jolt_assets._base.wording import counted
    from jolt_assets._check.fix import fix_each

    config = settings.config(paths)
    write = not (check or diff)
    messages = sys.stderr if diff else sys.stdout  # a patch stands alone
    repairs = changed_files = errors = 0
    for result in fix_each(paths, config, write=write):
        if diff:
            print_patch(result.diff, sys.stdout)
        for finding in result.repaired:
            verb = "fixed" if write else "would fix"
            line = f"{finding.path}:{finding.line}:{finding.column}: {verb} [{finding.code}]: {finding.message}"
            print(visible(line), file=messages)
        for line in _remaining_errors(result.remaining):
            errors += 1
            print(visible(line), file=messages)
        repairs += len(result.repaired)
        changed_files += bool(result.repaired)

    done = f"{'Fixed' if write else 'Would fix'} {counted(repairs, 'finding')} in {counted(changed_files, 'file')}."
    left = f" {counted(errors, 'error')} left for you: see `jolt-assets validate`." if errors else ""
    print((done if repairs else "Nothing to fix.") + left, file=messages)
    raise typer.Exit(FAILED if errors or (repairs and not write) else CLEAN)


def _remaining_errors(report: FileReport) -> Iterator[str]:
    from jolt_assets_cli._reporters.base import location

    for finding in report.findings:
        if finding.severity == "error":
            yield f"{location(finding)}: cannot fix [{finding.code}]: {finding.message}"
