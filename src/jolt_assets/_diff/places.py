"""Where in an asset a difference is, and what to call the things there."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal

from jolt_assets._base.rule import JsonPath
from jolt_assets._base.wording import shorten
from jolt_assets._check.rules.tree import Node
from jolt_assets._diff.asset import geometry_fields
from jolt_assets._diff.result import Difference
from jolt_assets._format.jsontext.positions import pointer
from jolt_assets._format.serialization import plain
from jolt_assets.models._base import Record
from jolt_assets.models._bodies import ROOT_KEY
from jolt_assets.models._shapes import ShapeBase

_SHAPE_NOUNS = {"convex": "hull", "heightfield": "height field"}
_LONGEST_NAME = 64


@dataclass(frozen=True)
class Place:
    """An object, as a difference names it."""

    subject: str = ""
    words: str = ""
    """What starts a message, such as "drive " or "hull `lid` "."""
    record: str = "asset"
    id: str | None = None
    key: str | None = None
    name: str | None = None
    field: tuple[str, ...] = ()

    def inside(self, node: Node, *, is_alone: bool = True) -> Place:
        """Return the place of one of this object's children. One that is alone in its list may need no name."""
        if node.path == ("body",):
            return ROOT_BODY
        steps = node.path[-2:] if isinstance(node.path[-1], int) else node.path[-1:]
        words = f"{self.words}{title(node, is_alone=is_alone)} "
        if not issubclass(node.model, Record):
            return replace(self, words=words, field=(*self.field, *map(str, steps)))
        names = (_singular(str(steps[0])), node.text("id"), node.text("key"), node.text("name"))
        return (
            Place(self.subject, words, *names) if issubclass(node.model, ShapeBase) else Place(title(node), "", *names)
        )

    def difference(
        self,
        kind: Literal["added", "removed", "changed", "derived"],
        words: str,
        field: tuple[str, ...],
        paths: tuple[JsonPath | None, JsonPath | None],
        values: tuple[Any, Any],
        *,
        breaking: bool = False,
    ) -> Difference:
        old_pointer, new_pointer = (None if path is None else pointer(path) for path in paths)
        return Difference(
            kind=kind,
            subject=self.subject,
            message=self.words + words,
            breaking=breaking,
            record=self.record,
            id=self.id,
            key=self.key,
            name=self.name,
            field=".".join((*self.field, *field)),
            old_pointer=old_pointer,
            new_pointer=new_pointer,
            old=plain(values[0]),
            new=plain(values[1]),
        )


ROOT_BODY = Place(record="body", key=ROOT_KEY)


def title(node: Node, *, is_alone: bool = False) -> str:
    """Return what to call an object, such as "control `start`", "hull" or "detent[2]"."""
    if not isinstance(index := node.path[-1], int):
        return index
    is_shape = issubclass(node.model, ShapeBase)
    noun = shape_noun(node.text("type")) if is_shape else _singular(str(node.path[-2]))
    if is_shape and is_alone:
        return noun
    name = node.text("key") or node.text("name")
    return f"{noun} `{shorten(name, _LONGEST_NAME)}`" if name else f"{noun}[{index}]"


def shape_noun(kind: str | None) -> str:
    return shorten(_SHAPE_NOUNS.get(kind or "", kind or "shape"), _LONGEST_NAME).replace("_", " ")


def outline(node: Node) -> dict[str, Any]:
    """Return an object as it is written, without the arrays of its geometry."""
    arrays = geometry_fields(node.model)
    data = {name: value for name, value in node.raw.items() if not (name in arrays and isinstance(value, list))}
    return data | ({"shapes": list(map(outline, node.children("shapes")))} if node.children("shapes") else {})


def _singular(name: str) -> str:
    return "body" if name == "bodies" else name.removesuffix("s")
