"""Which object of the old list became which of the new."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from jolt_assets._base.errors import JoltAssetsError
from jolt_assets._check.rules.tree import Node
from jolt_assets._diff.asset import Asset, geometry_fields
from jolt_assets._diff.values import in_short, value_of
from jolt_assets.models._layout import layout_of
from jolt_assets.models._shapes import ShapeBase

_NAMES = ("id", "key", "name")
_PLACE = ("position", "body_a", "body_b", "body", "value", "x", "y")
_LEAST_LIKENESS = 0.5
_MOST_PAIRS = 250_000  # to weigh against each other


class Match(NamedTuple):
    """The pairs, in the new order, and what is left over on each side."""

    pairs: list[tuple[Node, Node]]
    removed: list[Node]
    added: list[Node]


def match(old: Asset, new: Asset, olds: list[Node], news: list[Node]) -> Match:
    """Pair objects by id, then by key, then by name, and the rest by what and where they are."""
    if len(olds) == len(news) == 1 and _is_anonymous(olds[0]) and _is_anonymous(news[0]):
        return Match([(olds[0], news[0])], [], [])
    matcher = _Matcher(old, new, olds, news)
    matcher.pair_equal(lambda node: (node.text("id") or "").lower())
    ids_last = bool(matcher.pairs)
    matcher.pair_equal(lambda node: node.text("key"))
    if matcher.olds and matcher.news:
        matcher.pair_by_content(ids_last=ids_last)
    order = {id(node): index for index, node in enumerate(news)}
    return Match(sorted(matcher.pairs, key=lambda pair: order[id(pair[1])]), matcher.olds, matcher.news)


class _Matcher:
    def __init__(self, old: Asset, new: Asset, olds: list[Node], news: list[Node]) -> None:
        self._old, self._new = old, new
        self.olds, self.news = olds, news
        self.pairs: list[tuple[Node, Node]] = []
        self._traits: dict[int, frozenset[Hashable]] = {}

    def pair_equal(self, mark: Callable[[Node], Hashable]) -> None:
        """Pair, in their order, the objects that have the same mark. An empty mark pairs with nothing."""
        self._take([pair for olds, news in self._groups(mark) for pair in zip(olds, news, strict=False)])

    def pair_by_content(self, *, ids_last: bool) -> None:
        """Pair what is left, the surest first. `ids_last` says that other objects have kept their ids."""
        for asset, nodes in ((self._old, self.olds), (self._new, self.news)):
            self._traits |= {id(node): frozenset(_traits(asset, node)) for node in nodes}
        self._pair_likest(lambda node: node.text("name"))
        self.pair_equal(lambda node: self._traits[id(node)] or (_is_anonymous(node) and node.model))
        self._pair_likest(lambda node: (node.model, _place(node)), _LEAST_LIKENESS)
        self._pair_likest(lambda node: _is_anonymous(node) and node.model, _LEAST_LIKENESS)
        if not ids_last:  # then a new id is no sign of a new object
            self._pair_likest(lambda node: not (node.text("key") or node.text("name")) and node.model)

    def _pair_likest(self, mark: Callable[[Node], Hashable], least: float = 0.0) -> None:
        """Among objects with the same mark, pair the most alike first, and of those the nearest."""
        pairs = []
        for olds, news in self._groups(mark):
            if len(olds) * len(news) > _MOST_PAIRS:
                continue
            offers = [(-self._likeness(a, b), _distance(a, b), a, b) for a in olds for b in news]
            taken: set[int] = set()
            for score, _, a, b in sorted(offers, key=lambda offer: offer[:2]):
                if -score >= least and taken.isdisjoint((id(a), id(b))):
                    taken |= {id(a), id(b)}
                    pairs.append((a, b))
        self._take(pairs)

    def _likeness(self, old: Node, new: Node) -> float:
        before, after = self._traits[id(old)], self._traits[id(new)]
        return len(before & after) / (max(len(before), len(after)) or 1)

    def _groups(self, mark: Callable[[Node], Hashable]) -> list[tuple[list[Node], list[Node]]]:
        groups: dict[Hashable, tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))
        for side, nodes in enumerate((self.olds, self.news)):
            for node in nodes:
                if value := mark(node):
                    groups[value][side].append(node)
        return list(groups.values())

    def _take(self, pairs: list[tuple[Node, Node]]) -> None:
        self.pairs += pairs
        olds, news = {id(old) for old, _ in pairs}, {id(new) for _, new in pairs}
        self.olds = [node for node in self.olds if id(node) not in olds]
        self.news = [node for node in self.news if id(node) not in news]


def _is_anonymous(node: Node) -> bool:
    """Return whether game code knows an object by no key. A shape's key only repeats its object's name."""
    return issubclass(node.model, ShapeBase) or "key" not in node.raw


def _place(node: Node) -> str:
    return in_short([node.get(name) for name in _PLACE if name in node.values], 6)


def _distance(old: Node, new: Node) -> float:
    return math.dist(old.get("position") or (0, 0, 0), new.get("position") or (0, 0, 0))


def _traits(asset: Asset, node: Node) -> Iterator[tuple[Any, ...]]:
    """Yield what sets an object apart from the defaults, apart from its names and the way that it is stored."""
    layout = layout_of(node.model)
    arrays = geometry_fields(node.model)
    for name, default in layout.defaults.items():
        if name not in _NAMES and name not in arrays and (value := value_of(node, name)) != default:
            yield name, in_short(value, 6)
    for field in layout.nested:
        for child in asset.children(node, field.name):
            yield from map(partial(_within, field.name), _traits(asset, child))
    if arrays:
        from jolt_assets._diff.geometry import bounds  # brings in numpy

        with suppress(JoltAssetsError):  # it is reported if the shape is compared
            yield from enumerate(bounds(asset.geometry(node)))


def _within(name: str, trait: tuple[Any, ...]) -> tuple[Any, ...]:
    return name, *trait
