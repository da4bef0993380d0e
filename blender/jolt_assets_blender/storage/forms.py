"""The panel's fields, from `forms.json`, which `jolt-assets blender-addon` generates from the models."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Field:
    """One custom property, by its name without the prefix."""

    name: str
    label: str
    description: str
    type: str
    """number, whole, flag, choice, vector, key, keys or object."""
    default: Any = None
    least: float | None = None
    most: float | None = None
    size: int = 1
    is_coarse: bool = False
    """Whether it is edited in whole steps, as degrees are."""
    choices: Sequence[Sequence[str]] = ()
    """The value, label and description of each."""
    synonyms: dict[str, str] | None = None


@dataclass(frozen=True)
class Group:
    """Fields that are shown together."""

    name: str
    label: str
    description: str
    fields: tuple[Field, ...]
    starter: dict[str, Any] | None = None
    """The properties that switch it on, if it is optional."""
    excludes: str | None = None
    """The group that can't be on as well."""
    shorthand: str | None = None
    """The field that a lone value under the group's own name stands for."""


@dataclass(frozen=True, eq=False)
class Form:
    """The fields of one kind of thing, such as a body, a lever or a hinge."""

    name: str
    label: str
    description: str
    groups: tuple[Group, ...]
    synonyms: Sequence[str] = ()
    starter: dict[str, Any] | None = None
    """The properties that a new one gets."""
    detent: tuple[Field, ...] = ()
    """The fields of one of its detents, if it can have some."""

    @property
    def fields(self) -> list[Field]:
        return [field for group in self.groups for field in group.fields]

    @property
    def names(self) -> set[str]:
        """The names of all its properties."""
        groups = (group.name for group in self.groups if group.name)
        return {*(field.name for field in self.fields), *groups, *(["detents"] if self.detent else [])}


def _fields(entries: list[dict[str, Any]]) -> tuple[Field, ...]:
    return tuple(Field(**entry) for entry in entries)


def _form(entry: dict[str, Any]) -> Form:
    for group in entry["groups"]:
        group["fields"] = _fields(group["fields"])
    entry |= {"groups": tuple(Group(**group) for group in entry["groups"]), "detent": _fields(entry.get("detent", []))}
    return Form(**entry)


_DATA = json.loads(Path(__file__).with_name("forms.json").read_text(encoding="utf-8"))

VERSION: str = _DATA["version"]
PROTOCOL: int = _DATA["protocol"]
PREFIX: str = _DATA["prefix"]
SPELLINGS: dict[str, str] = _DATA["spellings"]
"""The name that each other spelling of a property stands for."""
LIMITS: dict[str, int] = _DATA["limits"]
FIT_PROPERTY: str = _DATA["fit_property"]
"""Marks a collider that Auto Collider made."""
MEASURED_PROPERTY: str = _DATA["measured_property"]
"""Holds how well they fit, on their model."""
AUTO_COLLIDER: dict[str, Field] = {field.name: field for field in _fields(_DATA["auto_collider"])}
COLLIDER, BODY, BELT, WORLD = (_form(_DATA[name]) for name in ("collider", "body", "belt", "world"))
CONTROLS = {entry["name"]: _form(entry) for entry in _DATA["controls"]}
JOINTS = {entry["name"]: _form(entry) for entry in _DATA["joints"]}
