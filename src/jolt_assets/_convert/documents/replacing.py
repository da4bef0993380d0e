"""Which documents `convert` may replace: the same asset, or an earlier conversion of any model."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from jolt_assets._base.writing.kinds import Existing, Kind
from jolt_assets._check.replacing import any_document, asset_id, same_asset
from jolt_assets._check.source import Source
from jolt_assets._scene.names import derived_id

_DERIVED_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-5")  # a UUID of version 5, which is made from names


def conversion(configuration_id: str | None) -> Kind:
    """Return the kind of a converted document. An exported asset keeps its id, so it may come back over itself."""

    def objection(file: Existing) -> str | None:
        if same_asset(configuration_id)(file) is None or _is_conversion(file):
            return None
        return any_document(file) or "this asset was written or extended by hand, or by another tool, and would be lost"

    return objection


def _is_conversion(file: Existing) -> bool:
    """Tell whether every record of a document has the id that `convert` derives from its name."""
    if not _DERIVED_ID.match(asset_id(file.content) or ""):
        return False
    data = Source(file.content).data
    try:
        records = _records(data)
        counts = Counter((category, record.get("name", "")) for category, record in records)
        derived = {derived_id(*names, str(number + 1)) for names, count in counts.items() for number in range(count)}
        return bool(records) and derived == {record["id"].lower() for _, record in records}
    except (AttributeError, KeyError, TypeError):  # it is too broken to tell
        return False


def _records(data: Any) -> list[tuple[str, Any]]:
    bodies = data.get("bodies", [])
    by_category = {
        "body": bodies,
        "shape": [shape for owner in (data, *bodies) for shape in owner.get("shapes", [])],
        "joint": data.get("joints", []),
        "control": data.get("controls", []),
    }
    return [(category, record) for category, records in by_category.items() for record in records]
