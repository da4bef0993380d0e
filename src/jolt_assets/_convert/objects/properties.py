"""An object's `jolt_` custom properties. Each is either used, or reported."""

from __future__ import annotations

import json
from collections.abc import Collection, Container, Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from jolt_assets._base.errors import InputError
from jolt_assets._base.rule import ERROR, PROJECT, WARNING, Rule, Rules
from jolt_assets._base.wording import closest, did_you_mean, listed, show
from jolt_assets._check.rules.structure import UNKNOWN_TYPE
from jolt_assets._convert.log import Log, quoted
from jolt_assets._convert.objects.spelling import MAIN_PARTS, ours
from jolt_assets._convert.objects.typed_values import NOT_A_KEY, BadValueError, as_structure, as_word, read_field
from jolt_assets._format.serialization import plain
from jolt_assets._scene.names import PREFIX, key_from
from jolt_assets._scene.scene import SceneObject
from jolt_assets.models import Body

RULES = Rules("Converting")
BAD_PROPERTY = RULES.define(
    "bad-property",
    ERROR,
    PROJECT,
    summary="A `jolt_` custom property has a value that can't be used, or a needed one is missing.",
    explanation="The right value is the artist's to choose, so nothing is guessed and nothing is written.",
    hint="Change it under Object Properties > Custom Properties.",
)
REPAIRED_PROPERTY = RULES.define(
    "repaired-property",
    WARNING,
    PROJECT,
    summary="A `jolt_` custom property is wrong in a way that leaves its meaning clear.",
    explanation="Examples are a number typed as text, a key with capitals, swapped limits, and properties on the mesh "
    "data. The asset gets the repaired value.",
    hint="Change it under Object Properties > Custom Properties.",
)
UNUSED_PROPERTY = RULES.define(
    "unused-property",
    WARNING,
    PROJECT,
    summary="A `jolt_` custom property has no effect.",
    explanation="It is misspelt, or belongs to another type of control, or to a body that the object is only part of.",
    hint="Remove it.",
)


_DEPTH_OF_EXTRAS = 6  # at most, within a document


class Properties:
    """The properties of one object, by their names without the prefix. Those of the scene have no `label`."""

    def __init__(self, item: SceneObject, label: str | None, log: Log) -> None:
        self._label = label
        self._log = log
        self._typed = ours(item.properties)
        self._asked: set[str] = set()
        self.failed = False
        """Whether one of them has an error."""
        if misplaced := {name: value for name, value in ours(item.mesh_properties).items() if name not in self._typed}:
            self._typed |= misplaced
            names = listed((PREFIX + name for name in misplaced), "and")
            self.repaired(
                f"the mesh data has {names}, and not the object; read as if on the object",
                "Move them from the Data tab's Custom Properties to the Object tab's.",
            )

    def __len__(self) -> int:
        return len(self._typed)

    def __contains__(self, name: str) -> bool:
        return name in self._typed

    @property
    def owner(self) -> str:
        """What has them, as a message says it."""
        return "the scene" if self._label is None else quoted(self._label)

    def has_any(self, names: Iterable[str]) -> bool:
        """Return whether it has one of the fields, or a part of one, such as `impact_sensor_min_value`."""
        return any(map(self.names_within, names))

    def names_within(self, name: str) -> list[str]:
        """Return the names that it has of a field and of that field's parts."""
        return [typed for typed in self._typed if typed == name or typed.startswith(f"{name}_")]

    def peek(self, name: str) -> Any:
        """Return a value as it was typed, or None, without counting the property as used."""
        return self._typed.get(name)

    def take(self, name: str) -> Any:
        """Return a value as it was typed, or None, and count the property as used."""
        self._asked.add(name)
        return self._typed.get(name)

    def choice(self, name: str, choices: Collection[str], synonyms: Mapping[str, str], hint: str = "") -> str | None:
        typed = self.take(name)
        if name not in self:
            return None
        word = as_word(typed) if isinstance(typed, str) else ""
        if (word := synonyms.get(word, word)) in choices:
            return word
        self.failed = True
        hint = hint or f"{did_you_mean(word, choices)}It must be {listed(choices)}."
        self._report(UNKNOWN_TYPE, f"{PREFIX}{name} is {show(typed)}, an unknown {name}", hint)
        return None

    def key(self, name: str = "key") -> str | None:
        typed = self.take(name)
        if name not in self:
            return None
        if not isinstance(typed, str) or not typed.strip():
            self.error(f"{PREFIX}{name} is {show(typed)}, but must be text such as start_button")
            return None
        try:
            if read_field(Body, "key", typed).value == typed:
                return typed
        except BadValueError:
            pass
        key = key_from(typed)
        message = f"{PREFIX}{name} is {show(typed)}, {NOT_A_KEY}; using {show(key)}"
        self.repaired(message)
        return key

    def fields(self, model: type[BaseModel], names: Iterable[str], group: str = "") -> dict[str, Any]:
        """Return the valid values that it has for some plain fields of a model. `group` goes before their names."""
        typed = {name: self.take(group + name) for name in names}
        return self.read_group(model, {name: typed[name] for name in typed if group + name in self}, PREFIX + group)

    def group(self, name: str, model: type[BaseModel], *, without: Container[str] = ()) -> dict[str, Any] | None:
        """Return a field that has fields of its own, given whole or as `jolt_drive_frequency` and so on.

        The caller reads the properties of those in `without`.
        """
        whole = self.take(name)
        parts = {field: self.take(f"{name}_{field}") for field in model.model_fields if field not in without}
        parts = {field: value for field, value in parts.items() if f"{name}_{field}" in self}
        if isinstance(structure := as_structure(whole), dict):
            parts = structure | parts
        elif whole is False:
            return None
        elif whole is not None and whole is not True and name in MAIN_PARTS:
            parts = {MAIN_PARTS[name]: whole} | parts
        elif whole is not None and whole is not True:
            example = f"{PREFIX}{name}_{next(iter(model.model_fields))}"
            self.error(f"{PREFIX}{name} is {show(whole)}, but has several parts", f"Give each its own, as {example}.")
        elif not parts and whole is None:
            return None
        return self.read_group(model, parts, f"{PREFIX}{name}_")

    def extras(self, group: str = "") -> dict[str, Any] | None:
        """Return the game's own data, from `jolt_extras` as a whole and from each `jolt_extras_NAME`."""
        name = f"{group}extras"
        typed = {key[len(name) + 1 :]: self.take(key) for key in self._typed if key.startswith(f"{name}_")}
        whole = self.take(name)
        if whole in (None, "") and not typed:
            return None
        try:
            whole = json.loads(whole) if whole and isinstance(whole, str) else whole
        except (ValueError, RecursionError):
            whole = as_structure(whole)
        if whole not in (None, "") and not isinstance(whole, dict):
            hint = f"Give each value a property of its own, such as {PREFIX}{name}_surface."
            self.error(f"{PREFIX}{name} is {show(whole)}, but must be a JSON object", hint)
            return None
        extras = (whole or {}) | typed
        try:
            json.dumps(plain(extras, _DEPTH_OF_EXTRAS), allow_nan=False)
        except (InputError, ValueError, TypeError):
            self.error(f"{PREFIX}{name} is nested too deep, or has what JSON can't hold, such as an infinite number")
            return None
        return extras

    def read_group(self, model: type[BaseModel], typed: Mapping[str, Any], prefix: str) -> dict[str, Any]:
        """Return the valid values among some for a model's fields. `prefix` goes before a field's name in messages."""
        values = {}
        for name, value in typed.items():
            if name not in model.model_fields:
                hint = f"{did_you_mean(name, model.model_fields)}The parts are {listed(model.model_fields, 'and')}."
                self.unused(f"{prefix}{name} has no effect", hint)
                continue
            try:
                values[name], flaw = read_field(model, name, value)
            except BadValueError as error:
                self.error(f"{prefix}{name} is {show(value)}, but must be {error}")
                continue
            if flaw:
                message = f"{prefix}{name} is {show(value)}, {flaw}; using {show(values[name])}"
                self.repaired(
                    message, "" if flaw == NOT_A_KEY else "Change the property's type, with the cog beside it."
                )
        return values

    def error(self, message: str, hint: str = "") -> None:
        self.failed = True
        self._report(BAD_PROPERTY, message, hint)

    def repaired(self, message: str, hint: str = "") -> None:
        self._report(REPAIRED_PROPERTY, message, hint)

    def unused(self, message: str, hint: str = "") -> None:
        self._report(UNUSED_PROPERTY, message, hint)

    def report_unused(self, role: str, elsewhere: Mapping[str, str]) -> None:
        """Warn of properties that nothing asked for. `elsewhere` has a hint for each name that other objects take."""
        for name in self._typed:
            if name not in self._asked:
                similar = None if name in elsewhere else closest(name, sorted({*self._asked, *elsewhere}))
                if similar:
                    self.unused(f"{PREFIX}{name} has no effect, as it is unknown", f"Did you mean {PREFIX}{similar}?")
                else:
                    self.unused(f"{PREFIX}{name} has no effect on {role}", elsewhere.get(name, ""))

    def _report(self, rule: Rule, message: str, hint: str) -> None:
        if self._label is None:
            message = f"in the scene's own properties, {message}"
            hint = hint or "Change it under Scene Properties > Custom Properties."
        self._log.report(rule, self._label, message, hint)
