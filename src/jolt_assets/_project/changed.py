"""Finds the assets that a commit's changes affect."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from jolt_assets._base.config import CONFIG_NAME, Config
from jolt_assets._base.formats import is_scenario
from jolt_assets._base.inputs import used_by_document
from jolt_assets._check.discovery import Candidate, file_identity
from jolt_assets._check.run import Run


def affected_assets(changed: Iterable[str], config_in: Callable[[Path], Config]) -> list[tuple[Config, list[str]]]:
    """Return the files to check, grouped by the config that governs their folder.

    Other people's files, excluded ones and deleted ones drop out. A buffer gives way to the documents that use it,
    so that it is judged as it would be in its folder. A changed config is read, so a broken one raises InputError.
    """
    config_in = cache(config_in)
    users_in = cache(_buffer_users)
    groups: dict[Path, tuple[Config, dict[str, None]]] = {}

    def is_wanted(path: Path) -> bool:
        return not config_in(path.parent).excludes(path)

    for path in map(Path, changed):
        assets = []
        if path.name == CONFIG_NAME:
            config_in(path.parent)
        elif os.path.isdir(path):
            assets = [path]
        elif path.suffix.lower() == ".jcol":
            users = (user for folder in _folders_above(path) for user in users_in(folder).get(file_identity(path), ()))
            assets = list(filter(is_wanted, users))
            if not assets and os.path.lexists(path):
                assets = [path]
        elif path.suffix.lower() == ".json" and os.path.lexists(path) and _is_ours(path):
            assets = [path]
        for asset in filter(is_wanted, assets):
            config = config_in(asset if os.path.isdir(asset) else asset.parent)
            groups.setdefault(config.root, (config, {}))[1][str(asset)] = None
    return [(config, list(paths)) for config, paths in groups.values()]


def _is_ours(path: Path) -> bool:
    return is_scenario(path) or Run(Config()).open(Candidate(path, is_named=False)) is not None


def _folders_above(buffer: Path) -> Iterator[Path]:
    """Yield the folders in which a document could use a buffer: its own and those above, up to the current one."""
    for folder in buffer.parents:
        yield folder
        if not Path(os.path.abspath(folder)).parent.is_relative_to(Path.cwd()):
            return


def _buffer_users(folder: Path) -> dict[str, list[Path]]:
    """The documents in one folder, by the identity of each buffer that they name."""
    try:
        names = sorted(name for name in os.listdir(folder) if name.lower().endswith(".json") and name[0] != ".")
    except OSError:
        return {}
    users: dict[str, list[Path]] = {}
    for path in (folder / name for name in names):
        if (buffers := used_by_document(path)) and _is_ours(path):
            for buffer in buffers:
                users.setdefault(file_identity(buffer), []).append(path)
    return users
