"""A document as the rules see it: every object that could be recognised, with its sound values."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from jolt_assets._base.rule import JsonPath
from jolt_assets.models import Document
from jolt_assets.models._base import Model
from jolt_assets.models._bodies import ROOT_KEY, BodyOptions
from jolt_assets.models._layout import layout_of


@dataclass(slots=True)
class Node:
    """One JSON object of a document. A broken field reads as None, so that only the rules which need it are skipped."""

    model: type[Model]
    path: JsonPath
    raw: dict[str, Any]
    values: dict[str, Any]
    nested: dict[str, list[Node]]

    def get(self, name: str) -> Any:
        """A field's value, its default if it may be left out, or None if it is missing or broken."""
        return self.values.get(name)

    def at(self, *steps: str | int) -> JsonPath:
        return self.path + steps

    def children(self, name: str) -> list[Node]:
        """The objects in a field, whether it holds one or a list."""
        return self.nested.get(name) or []

    @property
    def is_control(self) -> bool:
        return len(self.path) == 2 and self.path[0] == "controls"

    def text(self, name: str) -> str | None:
        """A string field as written, even if it is not well formed."""
        value = self.raw.get(name)
        return value if isinstance(value, str) else None


@dataclass(slots=True)
class BodyView:
    """One view of any body, including the root, whose options and shapes stand in different places."""

    key: str | None
    options: Node
    owner: Node
    """The object whose `shapes` are the body's."""

    @property
    def shapes(self) -> list[Node]:
        return self.owner.children("shapes")

    @property
    def label(self) -> str:
        if self.owner.model is Document:
            return "the root body"
        return "the control" if self.owner.is_control else "the body"


class Tree:
    """The objects of one document."""

    def __init__(self, root: Node) -> None:
        self.root = root
        self.controls = root.children("controls")
        # With no shapes there is no root body. A broken `shapes` has been reported, and gets the benefit of the doubt.
        self.has_root_body = root.raw.get("shapes") != []
        self.bodies = [BodyView(body.text("key"), body, body) for body in root.children("bodies")]
        if self.has_root_body:
            self.bodies.insert(0, BodyView(ROOT_KEY, self._root_options(), root))
        self.shape_owners = [*(body.owner for body in self.bodies), *self.controls]
        """The objects that may have `shapes`: the document, its bodies and its controls."""
        self.shapes = [shape for owner in self.shape_owners for shape in owner.children("shapes")]
        self.bodies_by_key = {body.key: body for body in reversed(self.bodies) if body.key is not None}

    def record_lists(self) -> Iterator[list[Node]]:
        """Each list of records, within which keys are unique."""
        for owner in self.shape_owners:
            yield owner.children("shapes")
        for name in ("bodies", "joints", "conveyors", "layers", "controls"):
            yield self.root.children(name)

    def owned_shapes(self) -> list[tuple[Node, Node]]:
        """Return each shape with the object in whose frame it stands."""
        return [(shape, owner) for owner in self.shape_owners for shape in owner.children("shapes")]

    def _root_options(self) -> Node:
        if given := self.root.children("body"):
            return given[0]
        defaults = {} if "body" in self.root.raw else layout_of(BodyOptions).defaults
        return Node(BodyOptions, ("body",), {}, defaults, {})
