"""The last step of `action.yml`: from the action's inputs, which come in the environment, to a run and its outputs.

It is Python, not a shell script, so that paths and patterns arrive unchanged on every runner.
"""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from jolt_assets_cli._console.exit_status import CLEAN, COULD_NOT_RUN, FAILED
from jolt_assets_cli.main import main

_COMMANDS = {
    "validate": ["validate"],
    "verify": ["verify"],
    "build": ["build", "--check"],  # what a build wrote in CI would never be committed
    "build --check": ["build", "--check"],
}
_STRICT_FLAGS = {"": [], "true": ["--strict"], "false": ["--no-strict"]}


def run_step(environment: Mapping[str, str]) -> int:
    def lines(name: str) -> list[str]:
        return [line.strip() for line in environment.get(f"JOLT_{name}", "").splitlines() if line.strip()]

    command, strict, profile, config, sarif = (
        " ".join(lines(name)) for name in ("COMMAND", "STRICT", "PROFILE", "CONFIG", "SARIF_FILE")
    )
    if command not in _COMMANDS:
        print("::error::The input `command` must be validate, verify or build.")
        return _finish(COULD_NOT_RUN, environment)
    if strict.lower() not in _STRICT_FLAGS:
        print("::error::The input `strict` must be true, false or empty.")
        return _finish(COULD_NOT_RUN, environment)
    options = {"format": "github", "profile": profile, "config": config, "sarif": sarif}
    flags = [f"--{name}={value}" for name, value in options.items() if value] + _STRICT_FLAGS[strict.lower()]
    status = _status_of([*_COMMANDS[command], *flags, *lines("ARGS"), "--", *(lines("PATHS") or ["."])])
    if status not in (CLEAN, FAILED):
        print("::error::jolt-assets could not complete the check. The log says why.")
        sarif = ""  # code scanning would close the alerts that an incomplete run did not reach
    return _finish(status, environment, sarif)


def _status_of(arguments: list[str]) -> int:
    sys.argv[1:] = arguments
    try:
        main()
    except SystemExit as stop:
        return int(stop.code or CLEAN)
    return CLEAN


def _finish(status: int, environment: Mapping[str, str], sarif: str = "") -> int:
    with Path(environment["GITHUB_OUTPUT"]).open("a", encoding="utf-8", newline="\n") as outputs:
        print(f"exit-status={status}", file=outputs)
        if sarif and os.path.isfile(sarif):
            print(f"sarif-file={os.path.abspath(sarif)}", file=outputs)
    return status


if __name__ == "__main__":
    sys.exit(run_step(os.environ))
