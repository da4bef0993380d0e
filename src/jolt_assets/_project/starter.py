"""What `init` writes: a config, a document, and the schema that completes it in an editor."""

from __future__ import annotations

import uuid
from typing import Any

from jolt_assets._base.config import CONFIG_NAME
from jolt_assets._base.formats import FORMAT
from jolt_assets._format.jsontext.formatting import format_json
from jolt_assets._format.schema import json_schema

DOCUMENT_NAME = "starter.json"
SCHEMA_NAME = "jolt-asset.schema.json"

_CONFIG = """\
# Settings of jolt-assets, for this folder and all below it. Paths and patterns start here.

# Fail on warnings too: on what Jolt would change without a word.
strict = true

# `convert` mirrors X, as the GameMaker extension's Blender add-on does. For another engine, set this to false.
mirror-x = true

# Files and folders to pass over.
# exclude = ["drafts"]

# Findings never to report. `jolt-assets explain` lists the codes.
# ignore = ["overlapping-detents"]

# Your own JSON Schemas, which documents must meet too.
# schemas = ["studio.schema.json"]

# [per-path-ignores]
# "levels/interiors" = ["inside-out-mesh"]

# A recipe for `jolt-assets build`, which converts the models that have changed. Add one for each kind of model.
# It takes the options of `convert` by their flags' names. Settings such as `strict` stay above it.
# [[build]]
# source = "art/props/**/*.glb"
# output = "assets/props"
# as = "auto"
# motion = "dynamic"
# cook = true
# verify = true
"""


def starter_files() -> dict[str, bytes]:
    """The content of each file, by name. The ids are new each time."""
    texts = {
        CONFIG_NAME: _CONFIG,
        SCHEMA_NAME: format_json(any_version_schema()),
        DOCUMENT_NAME: format_json(_document()),
    }
    return {name: text.encode() for name, text in texts.items()}


def any_version_schema() -> dict[str, Any]:
    """One schema for a folder of documents, each written at the lowest version that holds it.

    A version only adds fields, so the latest schema covers all. `validate` finds a field in too low a version.
    """
    schema = json_schema()
    version = schema["properties"]["version"]
    version["enum"] = list(range(1, version.pop("const") + 1))
    return {**schema, "title": "Jolt physics asset"}


def _document() -> dict[str, Any]:
    panel = {"id": _new_id(), "name": "Panel", "type": "box", "position": [0, 0, -0.02], "size": [0.3, 0.2, 0.04]}
    button = {
        "id": _new_id(),
        "key": "start",
        "type": "button",
        "position": [0, 0, 0.03],
        "rotation": [0, 0, 0, 1],
        "mass": 0.08,
        "resistance": 0,
        "initial_value": 0,
        "size": [0.06, 0.06, 0.03],
        "travel": 0.015,
        "pressed_threshold": 0.8,
        "released_threshold": 0.6,
        "auto_return": True,
        "target": 0,
        "drive": {"max_force": 10, "frequency": 14, "damping": 1},
        "detents": [],
    }
    return {
        "$schema": f"./{SCHEMA_NAME}",
        "format": FORMAT,
        "version": 3,
        "configuration_id": _new_id(),
        "name": "A panel with a button",
        "shapes": [panel],
        "controls": [button],
    }


def _new_id() -> str:
    return str(uuid.uuid4())
