"""What verification takes from the library for the assets that `build` wrote. It loads little until there is one."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from jolt_assets._project.building.lock import Built, built_from

if TYPE_CHECKING:
    from jolt_assets._convert.tuning.origins import Origins


def origins_of(document: Path) -> Origins | None:
    """Return the way back from a document to its model, or None if `build` did not write it."""
    if (built := built_from(document)) is None:
        return None
    from jolt_assets._convert.tuning.origins import Origins
    from jolt_assets._project.building.edits import as_built
    from jolt_assets._project.building.project import from_here

    model = Path(os.path.normpath(from_here(built.root) / built.entry.source))
    return Origins(model, as_built(built.written.outline), built.written.source_map)
