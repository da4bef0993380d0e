"""Keys that name another record."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Iterator
from itertools import islice

from jolt_assets._base.rule import ERROR, PROJECT, JsonPath, Problems, Rule, Rules
from jolt_assets._base.wording import did_you_mean, listed, show
from jolt_assets._check.rules.tree import Tree
from jolt_assets.models._bodies import ROOT_KEY
from jolt_assets.models._world import DEFAULT_LAYER

RULES = Rules("References")
# Looking for a near miss among thousands of keys, for thousands of references, would take minutes.
_MOST_CANDIDATES = 50
_BODY_FIELDS = {"joints": ("body_a", "body_b"), "conveyors": ("body",), "controls": ("parent_body",)}
_OTHER_PARENT = {
    "parent_body": "That is a control, so name it in `parent_control`.",
    "parent_control": "That is a body, so name it in `parent_body`.",
}

UNKNOWN_BODY = RULES.define(
    "unknown-body",
    ERROR,
    PROJECT,
    summary="A joint, conveyor or control names a body that the document does not have.",
    explanation=f"Bodies are named by key. `{ROOT_KEY}` is the root body, which exists only if `shapes` is not empty.",
    hint=f"Use the key of an entry of `bodies`, or `{ROOT_KEY}`.",
)
UNKNOWN_CONTROL = RULES.define(
    "unknown-control",
    ERROR,
    PROJECT,
    summary="A control's `parent_control` names a control that the document does not have.",
    explanation="Controls are named by key. A parent may stand before or after its riders in `controls`.",
    hint="Use the key of an entry of `controls`.",
)
UNKNOWN_LAYER = RULES.define(
    "unknown-layer",
    ERROR,
    PROJECT,
    summary="A body, layer or conveyor names a layer that the document does not have.",
    explanation=f"A document declares each layer that it uses, besides `{DEFAULT_LAYER}`. A world merges them by key.",
    hint="Add the layer to `layers`, or use one that is there.",
)


def check_references(tree: Tree) -> Problems:
    controls = dict.fromkeys(filter(None, (control.text("key") for control in tree.controls)))
    strays = []
    for path, key in _named_bodies(tree):
        if key == ROOT_KEY and not tree.has_root_body:
            message = "there is no root body, because the document's `shapes` is empty"
            hint = "Give the root body a shape, or name another body. A joint's end can be null, for the world."
            yield UNKNOWN_BODY.at(path, message, show(key), "the key of a body", hint=hint)
        elif key not in tree.bodies_by_key:
            strays.append((path, key))
    if strays:
        yield from _unknown(UNKNOWN_BODY, "body", strays, tree.bodies_by_key, controls)

    parents = [(one.at("parent_control"), key) for one in tree.controls if (key := one.get("parent_control"))]
    if strays := [(path, key) for path, key in parents if key not in controls]:
        yield from _unknown(UNKNOWN_CONTROL, "control", strays, controls, tree.bodies_by_key)

    declared = (layer.text("key") for layer in tree.root.children("layers"))
    layers = dict.fromkeys([DEFAULT_LAYER, *filter(None, declared)])
    if strays := [(path, key) for path, key in _named_layers(tree) if key not in layers]:
        yield from _unknown(UNKNOWN_LAYER, "layer", strays, layers)


def _named_bodies(tree: Tree) -> Iterator[tuple[JsonPath, str]]:
    for category, names in _BODY_FIELDS.items():
        for record in tree.root.children(category):
            for name in names:
                if key := record.get(name):
                    yield record.at(name), key


def _named_layers(tree: Tree) -> Iterator[tuple[JsonPath, str]]:
    for options in (*tree.root.children("body"), *tree.root.children("bodies")):
        if key := options.get("layer"):
            yield options.at("layer"), key
    for category, name in (("layers", "ignores"), ("conveyors", "layers")):
        for record in tree.root.children(category):
            yield from ((record.at(name, index), key) for index, key in enumerate(record.get(name) or ()))


def _unknown(
    rule: Rule, noun: str, strays: Iterable[tuple[JsonPath, str]], known: Collection[str], others: Container[str] = ()
) -> Problems:
    """Report keys that are not `known`. `others` are the keys that a control's other parent field takes."""
    candidates = tuple(islice(known, _MOST_CANDIDATES))
    expected = listed(map(show, candidates)) if 0 < len(known) <= _MOST_CANDIDATES else f"the key of a {noun}"
    for path, key in strays:
        actual = show(key)
        hint = (key in others and _OTHER_PARENT.get(str(path[-1]))) or did_you_mean(key, candidates) + rule.hint
        yield rule.at(path, f"there is no {noun} with the key {actual}", actual, expected, hint=hint)
