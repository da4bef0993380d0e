"""The document as a whole: what it is, its version, and how much it holds."""

from __future__ import annotations

from typing import Any

from jolt_assets._base import limits
from jolt_assets._base.formats import FORMAT
from jolt_assets._base.rule import ERROR, PROJECT, UPSTREAM, WARNING, Problem, Problems, Repair, Rules
from jolt_assets._base.wording import show
from jolt_assets._check.rules.tree import Tree
from jolt_assets._check.rules.values import LIMIT_EXCEEDED
from jolt_assets._format.serialization import CATEGORIES, lowest_version
from jolt_assets.models._layout import layout_of
from jolt_assets.models._world import DEFAULT_LAYER

RULES = Rules("The document")
_KNOWN_VERSIONS = f"1 to {limits.MAX_VERSION}"

NOT_A_DOCUMENT = RULES.define(
    "not-a-document",
    ERROR,
    UPSTREAM,
    summary="A file that was named is some other JSON.",
    explanation="Such files are skipped when they are found in a folder or by a pattern, but not when they are named.",
    hint=f'An asset is an object with "format": "{FORMAT}". Pass a folder to skip other JSON.',
    essential=True,
)
MISSING_VERSION = RULES.define(
    "missing-version",
    ERROR,
    UPSTREAM,
    summary="A document has no version.",
    explanation="A loader reads the version first, to refuse what it cannot load whole.",
    hint="Add `version`.",
    fixable=True,
)
UNKNOWN_VERSION = RULES.define(
    "unknown-version",
    ERROR,
    UPSTREAM,
    summary=f"The version is not a whole number from {_KNOWN_VERSIONS}.",
    explanation="The loader refuses it. The rest of the document is checked as the latest version.",
    hint="Correct the version, or upgrade jolt-assets if a newer tool wrote the file.",
)
VERSION_TOO_LOW = RULES.define(
    "version-too-low",
    ERROR,
    UPSTREAM,
    PROJECT,
    summary="A document has a category that its version does not have.",
    explanation="`bodies`, `joints`, `conveyors`, `layers` and `settings` need version 2, and `controls` version 3. "
    "An older loader must refuse the file rather than load it without them.",
    hint="Raise `version`.",
    example=('"version": 1, "controls": [...]', '"version": 3, "controls": [...]'),
    fixable=True,
)
EMPTY_DOCUMENT = RULES.define(
    "empty-document",
    ERROR,
    PROJECT,
    summary="A document has nothing to instantiate.",
    explanation="It has no shape, body or control, which usually means that the export missed the colliders.",
    hint="Add a shape, a body or a control.",
)
UNUSED_BODY_OPTIONS = RULES.define(
    "unused-body-options",
    WARNING,
    PROJECT,
    summary="A document sets options for a root body that it does not have.",
    explanation="With `shapes` empty there is no root body, so `body` has no effect, and controls stand on the world.",
    hint="Give the root body a shape, or remove `body`.",
)


def not_a_document(data: Any) -> Problem:
    if isinstance(data, dict) and "format" in data:
        message = f"this is not an asset: `format` is {show(data['format'])}"
        return NOT_A_DOCUMENT.at(("format",), message, show(data["format"]), show(FORMAT))
    found = "it has no `format`" if isinstance(data, dict) else f"it is {show(data)}, not an object"
    return NOT_A_DOCUMENT.at((), f"this is not an asset: {found}", show(data), f"an object with format {show(FORMAT)}")


def check_version(tree: Tree) -> Problems:
    raw = tree.root.raw
    version = tree.root.get("version")
    needed = lowest_version(raw)
    repair = Repair(("version",), needed)
    hint = f'Set "version": {needed}.'
    if "version" not in raw:
        yield MISSING_VERSION.at(
            (), "the document is missing `version`", "nothing", str(needed), hint=hint, repair=repair
        )
    elif version is None:
        message = f"unknown version {show(raw['version'])}: this release reads versions {_KNOWN_VERSIONS}"
        yield UNKNOWN_VERSION.at(("version",), message, show(raw["version"]), _KNOWN_VERSIONS)
    elif version < needed:
        for name, since in CATEGORIES.items():
            if name in raw and since > version:
                yield VERSION_TOO_LOW.at(
                    (name,),
                    f"`{name}` needs version {since}, but the document's `version` is {version}",
                    f"version {version}",
                    f"version {since} or later",
                    hint=hint,
                    basis=UPSTREAM if name == "controls" else PROJECT,
                    repair=repair,
                    at_name=True,
                )


def check_content(tree: Tree) -> Problems:
    root = tree.root
    if not tree.has_root_body and root.raw.get("bodies", []) == [] and root.raw.get("controls", []) == []:
        message = "the document has nothing to instantiate: no shapes, bodies or controls"
        yield EMPTY_DOCUMENT.at(("shapes",), message, "none", "at least one shape, body or control")
    elif not tree.has_root_body and any(
        body.values != layout_of(body.model).defaults for body in root.children("body")
    ):
        message = "`body` has no effect, because `shapes` is empty and so there is no root body"
        yield UNUSED_BODY_OPTIONS.at(("body",), message, "options without shapes", "both or neither", at_name=True)

    layers = len({DEFAULT_LAYER} | {layer.text("key") or layer.path for layer in root.children("layers")})
    if layers > limits.MAX_LAYERS:
        message = f"too many layers: the limit is {limits.MAX_LAYERS} with `{DEFAULT_LAYER}`, but there are {layers}"
        hint = "Merge layers that ignore the same others."
        yield LIMIT_EXCEEDED.at(("layers",), message, str(layers), f"at most {limits.MAX_LAYERS}", hint=hint)

    settings = root.children("settings")
    most = settings[0].get("max_bodies") if settings else limits.DEFAULT_MAX_BODIES
    count = len(tree.bodies) + len(tree.controls)
    if most is not None and count > most:
        yield LIMIT_EXCEEDED.at(
            ("settings", "max_bodies") if settings and "max_bodies" in settings[0].raw else (),
            f"too many bodies: `max_bodies` is {most}, but the bodies and controls make {count}",
            str(count),
            f"at most {most}",
            hint=f"Raise `settings.max_bodies` to {count} or more.",
            basis=PROJECT,
        )
