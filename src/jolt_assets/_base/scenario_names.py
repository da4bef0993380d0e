"""What marks a file as a scenario. Every run imports this, so it imports nothing else."""

import os
from typing import Final

FORMAT: Final = "jolt-assets-scenario"
SUFFIX: Final = ".scenario.json"
MAX_VERSION: Final = 1


def is_scenario(path: str | os.PathLike[str]) -> bool:
    """Whether a file's name makes it a scenario, whatever is in it."""
    return os.fspath(path).lower().endswith(SUFFIX)
