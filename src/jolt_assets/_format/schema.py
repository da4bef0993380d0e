"""JSON Schemas (Draft 2020-12), generated from the models."""

from __future__ import annotations

from typing import Any

from jolt_assets._base import formats, limits
from jolt_assets._base.errors import InputError
from jolt_assets._format.serialization import plain
from jolt_assets.models import Body, BodyOptions, Document
from jolt_assets.models._base import Alternatives, Model
from jolt_assets.models._bodies import ROOT_KEY
from jolt_assets.models._controls import ControlBase
from jolt_assets.models._layout import Family, FieldLayout, layout_of
from jolt_assets.models._shapes import ShapeBase

Schema = dict[str, Any]


def json_schema(version: int = limits.MAX_VERSION) -> Schema:
    """Return the JSON Schema for documents of one version. Unknown fields pass, as they are only a warning."""
    if version not in range(1, limits.MAX_VERSION + 1):
        raise InputError("unknown-version", f"there is no version {version}; there are 1 to {limits.MAX_VERSION}")
    document = _Generator(version).file_schema(Document, "Jolt physics asset")
    document["properties"]["version"] = {"description": "The version of the format.", "const": version}
    return document


def scenario_schema(version: int = formats.MAX_SCENARIO_VERSION) -> Schema:
    """Return the JSON Schema for scenario files of one version. Unknown fields pass, as they are only a warning."""
    from jolt_assets._format.scenarios.scenario import Scenario

    if version not in range(1, formats.MAX_SCENARIO_VERSION + 1):
        message = f"there is no scenario version {version}; the latest is {formats.MAX_SCENARIO_VERSION}"
        raise InputError("unknown-version", message)
    scenario = _Generator(version).file_schema(Scenario, "jolt-assets scenario")
    scenario["properties"]["expectations"]["minItems"] = 1
    return scenario


class _Generator:
    def __init__(self, version: int) -> None:
        self._version = version
        self._definitions: dict[str, Schema] = {}

    def file_schema(self, model: type[Model], title: str) -> Schema:
        return {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": f"{title}, version {self._version}",
            **self._object_schema(model),
            "$defs": dict(sorted(self._definitions.items())),
        }

    def _object_schema(self, model: type[Model]) -> Schema:
        layout = layout_of(model)
        schema: Schema = {
            "description": model.__doc__,
            "type": "object",
            "required": [name for name, field in layout.fields.items() if field.required],
            "properties": {name: self._field_schema(field) for name, field in layout.fields.items()},
            "allOf": [*_alternatives(layout.alternatives), *self._conditions(model)],
        }
        return {keyword: value for keyword, value in schema.items() if value}

    def _field_schema(self, field: FieldLayout) -> Schema:
        if field.since_version > self._version:
            return {"description": f"Needs version {field.since_version}.", "not": {}}
        schema: Schema = {"description": field.info.description} if field.info.description else {}
        if field.holds is None:
            schema |= _portable(field.adapter().json_schema())
            if field.info.default_factory is None and not field.info.is_required() and field.info.default is not None:
                schema["default"] = plain(field.info.default)
        elif field.is_list:
            least, most = field.length_range
            bounds = {"minItems": least, "maxItems": most}
            schema |= {"type": "array", **{keyword: bound for keyword, bound in bounds.items() if bound}}
            schema["items"] = self._reference(field.holds)
        else:
            schema |= self._reference(field.holds)
        return schema

    def _reference(self, held: type[Model] | Family) -> Schema:
        name = held.noun.title() if isinstance(held, Family) else held.__name__
        if name not in self._definitions:
            schema = self._family_schema(held) if isinstance(held, Family) else self._object_schema(held)
            self._definitions[name] = schema
        return {"$ref": f"#/$defs/{name}"}

    def _family_schema(self, family: Family) -> Schema:
        """Return the schema that picks a family's member by its `type`.

        `if` and `then` check one member where `oneOf` would check all, and give an editor a precise error.
        """
        branches = []
        for kind, model in family.members.items():
            condition: Schema = {"properties": {"type": {"const": kind}}}
            if kind != family.default_type:
                condition["required"] = ["type"]
            branches.append({"if": condition, "then": self._reference(model)})
        return {
            "type": "object",
            **({} if family.default_type else {"required": ["type"]}),
            "properties": {"type": {"description": f"The kind of {family.noun}.", "enum": list(family.members)}},
            "allOf": branches,
        }

    def _conditions(self, model: type[Model]) -> list[Schema]:
        """The rules across fields that a schema can state plainly."""
        solid_dynamic = {"motion": {"const": "dynamic"}, "sensor": {"const": False}}
        ccd = {"if": _has("ccd", {"const": True}), "then": {"required": ["motion"], "properties": solid_dynamic}}
        moves = _has("motion", {"enum": ["kinematic", "dynamic"]})
        if model is BodyOptions:
            return [ccd]
        if model is Body:
            return [ccd, {"if": moves, "then": _solid_shapes()}, {"not": _has("key", {"const": ROOT_KEY})}]
        if model is Document:
            fields = layout_of(Document).fields
            content = [name for name in ("shapes", "bodies", "controls") if fields[name].since_version <= self._version]
            return [
                {"if": _has("body", moves), "then": _solid_shapes()},
                {"anyOf": [_has(name, {"minItems": 1}) for name in content]},
            ]
        if issubclass(model, ControlBase):
            return [{"not": {"required": ["parent_body", "parent_control"]}}, _solid_shapes()]
        if claims := getattr(model, "_claims", ()):
            return [{"anyOf": [{"required": [name]} for name in claims]}]
        return []


def _has(name: str, schema: Schema) -> Schema:
    return {"required": [name], "properties": {name: schema}}


def _solid_shapes() -> Schema:
    family = layout_of(Body).fields["shapes"].holds
    assert isinstance(family, Family)
    kinds = [kind for kind, model in family.members.items() if issubclass(model, ShapeBase) and not model._static_only]
    return {"properties": {"shapes": {"items": {"properties": {"type": {"enum": kinds}}}}}}


def _alternatives(alternatives: Alternatives | None) -> list[Schema]:
    if alternatives is None:
        return []
    groups = alternatives.groups
    clauses: list[Schema] = []
    if together := {name: [n for n in group if n != name] for group in groups if len(group) > 1 for name in group}:
        clauses.append({"dependentRequired": together})
    # A group is whole or absent, so its first field stands for it.
    if alternatives.required:
        clauses.append({"oneOf": [{"required": [group[0]]} for group in groups]})
    elif len(groups) > 1:
        clauses.append({"not": {"required": [group[0] for group in groups]}})
    return clauses


def _portable(schema: Any) -> Any:
    """Return a schema whose patterns mean the same in every validator.

    In Python `$` also matches before a final line break, so a pattern alone would let one through.
    """
    if isinstance(schema, list):
        return [_portable(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    adapted = {keyword: _portable(value) for keyword, value in schema.items()}
    if "pattern" in schema and "\\x00" not in schema["pattern"]:
        adapted["not"] = {"pattern": "\\n"}
    return adapted
