import shutil
from typing import Annotated

import typer

import jolt_assets
from jolt_assets_cli._console.terminal import write_exactly
from jolt_assets_cli._shared.settings import complete_codes

_WIDEST_TEXT = 100


def explain(
    code: Annotated[
        str | None,
        typer.Argument(metavar="[CODE]", help="A finding's code. Left out: list them.", autocompletion=complete_codes),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Print the whole rule reference, in Markdown.")] = False,
) -> None:
    """Say what a finding means, why it matters, and the way out."""
    import textwrap

    from jolt_assets._base.catalogue import all_rules
    from jolt_assets._base.reference import rule_reference

    if everything:
        write_exactly(rule_reference())
    elif code is None:
        for rule in all_rules():
            print(f"{rule.code:<30}{rule.severity:<9}{rule.summary}")
    else:
        width = min(shutil.get_terminal_size().columns, _WIDEST_TEXT)
        for line in jolt_assets.explain(code).splitlines():
            is_example = line.startswith(" ")
            print(line if is_example else textwrap.fill(line.removeprefix("# "), width, break_on_hyphens=False))
