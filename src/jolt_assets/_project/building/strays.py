"""Finding the `.toml` files that belong to no model, as when a model was renamed without its own."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from jolt_assets._base.config import CONFIG_NAME
from jolt_assets._base.findings import Finding
from jolt_assets._base.formats import DEFAULT_UP
from jolt_assets._project.building.findings import finding
from jolt_assets._project.building.project import Project

_CODE = "unused-tuning"
_HINT = "Give it its model's whole name, as in crate.glb.toml, and keep it beside that model. Or delete it."


def stray_tunings(project: Project, sources: Iterable[str]) -> Iterator[Finding]:
    """Yield a warning for each file in the folders of some models that was meant to tune one, and is not read."""
    for folder in sorted(set(map(posixpath.dirname, sources))):
        for path in _without_a_model(project.path(folder)):
            from jolt_assets._convert.tuning.file import looks_like_tuning

            if looks_like_tuning(path) and not (
                project.config.excludes(path) or _CODE in project.config.ignored_in(path)
            ):
                yield finding(_CODE, path, "this file is not read, because no model beside it has its name", _HINT)


def _without_a_model(folder: Path) -> Iterator[Path]:
    with suppress(OSError):  # the folder may have gone with its models
        for name in sorted(os.listdir(folder)):
            if name.lower().endswith((".toml", ".toml.txt")) and name != CONFIG_NAME:
                model = folder / os.path.splitext(name)[0]
                if not (model.suffix.lower() in DEFAULT_UP and os.path.lexists(model)):
                    yield folder / name
