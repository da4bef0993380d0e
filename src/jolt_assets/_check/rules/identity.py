"""Ids and keys, by which records are found."""

from __future__ import annotations

from jolt_assets._base.rule import ERROR, PROJECT, UPSTREAM, WARNING, JsonPath, Problem, Problems, Repair, Rules
from jolt_assets._base.wording import show
from jolt_assets._check.rules.tree import Node, Tree
from jolt_assets._format.jsontext.positions import pointer
from jolt_assets.models._bodies import ROOT_KEY

RULES = Rules("Ids and keys")


class NewId:
    """A placeholder in a repair, for a UUID that `fix` makes up."""


MISSING_ID = RULES.define(
    "missing-id",
    ERROR,
    PROJECT,
    UPSTREAM,
    summary="A record has no `id`, or a document no `configuration_id`.",
    explanation="Saved games and links refer to shapes, bodies, joints, conveyors, layers and controls by UUID.",
    hint="Add a new UUID.",
    fixable=True,
)
DUPLICATE_ID = RULES.define(
    "duplicate-id",
    ERROR,
    UPSTREAM,
    summary="Two records have the same id.",
    explanation="Ids are unique across all categories, whatever their letter case. This happens when a record is "
    "copied. `fix` leaves it, since only you know which of the two the id should go on meaning.",
    hint="Remove the `id` of the copy, and run `jolt-assets fix` to give it a new one.",
)
DUPLICATE_KEY = RULES.define(
    "duplicate-key",
    ERROR,
    PROJECT,
    UPSTREAM,
    summary="Two records in one list have the same key.",
    explanation="A look-up by key would find only one. All types of control share one list, and so one namespace.",
    hint="Rename one of them.",
)
RESERVED_KEY = RULES.define(
    "reserved-key",
    ERROR,
    PROJECT,
    summary=f"An entry of `bodies` has the key `{ROOT_KEY}`.",
    explanation=f"`{ROOT_KEY}` always means the body that the document's own `shapes` and `body` make.",
    hint="Rename the body, or move its shapes to the document's `shapes`.",
)
DUPLICATE_CONFIGURATION_ID = RULES.define(
    "duplicate-configuration-id",
    WARNING,
    PROJECT,
    summary="Two files have the same `configuration_id`.",
    explanation="One was probably copied from the other, and a game can't tell their instances apart. "
    "The later file in the run is reported. A cooked copy is no duplicate. That of a document with no geometry to "
    "cook must have its source's file name.",
    hint="Remove the `configuration_id` of the copy, and run `jolt-assets fix` to give it a new one. "
    "If it is a cooked copy, cook it again.",
)


def check_ids(tree: Tree) -> Problems:
    if "configuration_id" not in tree.root.raw:
        yield _missing_id(tree.root, "document", "configuration_id")
    owners: dict[str, Node] = {}
    for records in tree.record_lists():
        for record in records:
            written = record.text("id")
            if written is None:
                if "id" not in record.raw:
                    yield _missing_id(record, "record", "id")
            elif (first := owners.setdefault(written.lower(), record)) is not record:
                message = f"duplicate id {show(written)}: {pointer(first.path)} has it too"
                yield DUPLICATE_ID.at(record.at("id"), message, show(written), "an id that no other record has")


def check_keys(tree: Tree) -> Problems:
    for records in tree.record_lists():
        owners: dict[str, JsonPath] = {}
        for record in records:
            key = record.text("key")
            if key == ROOT_KEY and record.path[-2] == "bodies":
                message = f"the key {show(key)} is reserved for the root body"
                yield RESERVED_KEY.at(record.at("key"), message, show(key), "any other key")
            elif key is not None and owners.setdefault(key, record.path) != record.path:
                message = f"duplicate key {show(key)}: {pointer(owners[key])} has it too"
                basis = UPSTREAM if record.is_control else PROJECT
                yield DUPLICATE_KEY.at(record.at("key"), message, show(key), "a key of its own", basis=basis)


def shared_configuration_id(written: str, other_file: str) -> Problem:
    message = f"the `configuration_id` {show(written)} is also that of {other_file}"
    return DUPLICATE_CONFIGURATION_ID.at(("configuration_id",), message, show(written), "an id that no other file has")


def _missing_id(node: Node, noun: str, name: str) -> Problem:
    basis = UPSTREAM if node.is_control else PROJECT
    repair = Repair(node.at(name), NewId)
    return MISSING_ID.at(node.path, f"the {noun} is missing `{name}`", "nothing", "a UUID", basis=basis, repair=repair)
