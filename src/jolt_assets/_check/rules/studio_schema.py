"""A team's own JSON Schema, on top of our rules."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urljoin

from jolt_assets._base import limits
from jolt_assets._base.buffer_paths import resolve_buffer
from jolt_assets._base.decoding import decode_text
from jolt_assets._base.errors import InputError, JoltAssetsError
from jolt_assets._base.files import read_bounded, reason
from jolt_assets._base.rule import ERROR, PROJECT, Problems, Rules
from jolt_assets._base.wording import shorten, show
from jolt_assets._check.rules import files
from jolt_assets._format.jsontext.parsing import parse_json
from jolt_assets._format.jsontext.positions import Lines

if TYPE_CHECKING:
    from referencing import Resource

RULES = Rules("A team's own schema")
_LONGEST_MESSAGE = 200
# What jsonschema lets through for a schema that its own check passes: a bad URL, a huge repeat in a pattern, and so on.
_UNUSABLE = (ValueError, ArithmeticError, LookupError, TypeError, AttributeError, RecursionError, re.error)

SCHEMA_VIOLATION = RULES.define(
    "schema-violation",
    ERROR,
    PROJECT,
    summary="A document does not meet the schema given with --schema.",
    explanation="The schema is your team's, and its `description` at the failing place is shown as the way out. "
    "A `$ref` may name files in or below the schema's folder. Nothing is fetched from a network.",
    hint="Change the value to meet your team's schema.",
)


class StudioSchema:
    """A schema file, ready to check documents. jsonschema is slow to import, so it is loaded only here."""

    def __init__(self, path: Path) -> None:
        from referencing import Registry

        self._path = path
        self._siblings: dict[str, Resource[Any]] = {}
        schema = _read_schema(path)
        registry: Registry[Any] = Registry(retrieve=self._sibling)  # type: ignore[call-arg]
        try:
            dialect = _checked_dialect(schema)
            self._base = urljoin(str(schema.get("$id", "")), ".") if isinstance(schema, dict) else ""
            self._validator = dialect(schema, registry=registry, format_checker=dialect.FORMAT_CHECKER)
        except _UNUSABLE as error:
            raise self._broken(shorten(str(error), _LONGEST_MESSAGE)) from error

    def check(self, data: Any) -> Problems:
        from jsonschema.exceptions import UnknownType, best_match
        from referencing.exceptions import Unresolvable

        violations = []
        try:
            for error in self._validator.iter_errors(data):
                violations.append(best_match([error]))
        except Unresolvable as unresolved:
            raise self._broken(f"cannot resolve the $ref {show(unresolved.ref)}: {_why(unresolved)}") from unresolved
        except RecursionError as failure:
            raise self._broken("a $ref leads back to itself") from failure
        except UnknownType as unknown:  # behind a $ref, where the schema's own check does not look
            raise self._broken(f"there is no type {show(unknown.type)}") from unknown
        except _UNUSABLE as failure:
            if not re.search("NaN|[Ii]nfinity|too large .*float", str(failure)):  # as from multipleOf
                raise self._broken(f"it cannot be applied: {shorten(str(failure), _LONGEST_MESSAGE)}") from failure
            message = f"{self._path.name} could not be applied to the whole document: {failure}"
            yield SCHEMA_VIOLATION.at((), message, hint="Correct the document's numbers first.")
        for violation in violations:
            actual = show(violation.instance)
            said = shorten(violation.message.replace(repr(violation.instance), actual, 1), _LONGEST_MESSAGE)
            advice = violation.schema.get("description") if isinstance(violation.schema, dict) else None
            yield SCHEMA_VIOLATION.at(
                tuple(violation.absolute_path),
                f"{said} ({self._path.name})",
                actual,
                f"{violation.validator or 'schema'}: {show(violation.validator_value)}",
                hint=advice if isinstance(advice, str) else "",
            )

    def _sibling(self, uri: str) -> Resource[Any]:
        from referencing import Resource
        from referencing.jsonschema import DRAFT202012

        if uri not in self._siblings:
            # Held to the rules of a buffer path, which refuse a URL and a way out of the folder.
            path = resolve_buffer(self._path.parent, unquote(uri.removeprefix(self._base)))
            self._siblings[uri] = Resource.from_contents(_read_schema(path), default_specification=DRAFT202012)
        return self._siblings[uri]

    def _broken(self, cause: str) -> InputError:
        return InputError("bad-schema", f"the schema is not usable: {cause}", str(self._path))


def _why(error: BaseException) -> str:
    cause: BaseException | None = error
    while cause is not None and not isinstance(cause, JoltAssetsError):
        cause = cause.__cause__
    if cause is None:
        return "the schema has no such place"
    if isinstance(cause, InputError):
        return cause.message
    return "there is no such file in or below its folder, and nothing is fetched from a network"


def _checked_dialect(schema: Any) -> Any:
    """The validator class for a schema. Raises ValueError if the schema breaks the rules of that dialect."""
    from jsonschema import Draft202012Validator, SchemaError, validators

    known = isinstance(schema, dict) and isinstance(schema.get("$schema"), str)
    dialect = validators.validator_for(schema, Draft202012Validator) if known else Draft202012Validator
    try:
        dialect.check_schema(schema)
    except SchemaError as error:
        raise ValueError(f"at {error.json_path}, {error.message}") from error
    return dialect


def _read_schema(path: Path) -> Any:
    try:
        decoded = decode_text(read_bounded(path, limits.MAX_DOCUMENT_BYTES))
    except OSError as error:
        raise InputError("bad-schema", f"cannot read the schema: {reason(error)}", str(path)) from error
    parsed = parse_json(decoded.text)
    lines = Lines(decoded.text)
    # A repeated key would silently lose a rule, and a wrong encoding change one. Infinity is a bound like any other.
    for problem in files.check_text(decoded, parsed.faults, lines):
        if problem.rule is not files.JSON_NON_FINITE:
            message = f"the schema is not JSON, on line {lines.place(problem.offset or 0).line}: {problem.message}"
            raise InputError("bad-schema", f"{message}. {problem.hint}", str(path))
    return parsed.value
