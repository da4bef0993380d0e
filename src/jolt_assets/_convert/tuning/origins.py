"""Saying in the artist's terms where a finding comes from, and what would cure it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from jolt_assets._base.findings import ModelOrigin, PropertyChange
from jolt_assets._base.formats import WITHOUT_PROPERTIES
from jolt_assets._base.rule import JsonPath
from jolt_assets._convert.tuning.file import Tuning, read_tuning
from jolt_assets._convert.tuning.source_map import SourceMap
from jolt_assets._convert.tuning.tables import Lookup
from jolt_assets._convert.tuning.tracing import Tracer
from jolt_assets._scene.names import PREFIX
from jolt_assets.models import BodyOptions

_OPTIONS_THAT_SET = {"mass": ("mass", "density"), "motion": ("motion",)}


class Origins:
    """The way back from one converted document to its model. `built` is the document's data as it was converted."""

    def __init__(self, model: Path, built: dict[str, Any], source_map: SourceMap) -> None:
        self.model = model
        self._tracer = Tracer(built, source_map)

    def of(
        self, data: dict[str, Any], path: JsonPath, advice: str, cured: dict[str, Any], changed: Iterable[JsonPath]
    ) -> ModelOrigin:
        """Return the origin of a finding at a path of `data`, whose `advice` names fields in backticks.

        A cure has `changed` some paths, which gave `cured`.
        """
        label, name, _ = self._tracer.trace(data, path)
        steps = [self._change(data, cured, edit) for edit in changed]
        if not (name or steps):
            advised = (self._tracer.trace(data, field) for field in _named_fields(data, path, advice))
            name = next((trace.property for trace in advised if trace.property and trace.object == label), None)
        return ModelOrigin(
            model=self.model.as_posix(),
            object=label,
            property=name and PREFIX + name,
            changes=tuple(dict.fromkeys(filter(None, steps))) if all(steps) else (),  # a part was never tried alone
        )

    def can_express(self, data: dict[str, Any], paths: Iterable[JsonPath]) -> bool:
        """Return whether properties give the values at all these paths."""
        return all(self._tracer.trace(data, path).property for path in paths)

    def _change(self, data: dict[str, Any], cured: dict[str, Any], path: JsonPath) -> PropertyChange | None:
        label, name, value = self._tracer.trace(cured, path)
        if label and name:
            return PropertyChange(
                object=label, property=PREFIX + name, value=value, is_tuned=self._is_tuned(label, name)
            )
        match path:
            case ("bodies" | "controls" as category, int(index), "position") if label:
                old, new = (one[category][index].get("position", (0, 0, 0)) for one in (data, cured))
                step = self._tracer.in_blender([to - start for start, to in zip(old, new, strict=True)])
                return PropertyChange(object=label, property=None, value=step)
        return None

    def _is_tuned(self, label: str, name: str) -> bool:
        by_option = any(option in self._tuning.options for option in _OPTIONS_THAT_SET.get(name, ()))
        return by_option or self.model.suffix.lower() in WITHOUT_PROPERTIES or self._lookup.sets(label, name)

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self._tuning, self._tracer.labels)

    @cached_property
    def _tuning(self) -> Tuning:
        return read_tuning(self.model)


def _named_fields(data: dict[str, Any], path: JsonPath, advice: str) -> Iterator[JsonPath]:
    """Yield the paths of the fields that some advice names, in the body, control, joint or belt that is at a path."""
    record: JsonPath
    match path:
        case ("bodies", int(), *_):
            record, fields = path[:2], BodyOptions.model_fields.keys()
        case ("controls" | "joints" | "conveyors" as category, int(index), *_):
            record, fields = path[:2], data[category][index].keys()
        case _:
            record, fields = ("body",), BodyOptions.model_fields.keys()
    for name in re.findall(r"`([a-z_.]+)`", advice):
        if (steps := name.split("."))[0] in fields:
            yield (*record, *steps)
