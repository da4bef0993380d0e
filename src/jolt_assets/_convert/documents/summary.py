"""Saying what became of each body and collider of a document."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping

from jolt_assets._base.wording import counted, listed
from jolt_assets._convert.colliders.automatic import is_automatic
from jolt_assets._convert.colliders.collider import Collider
from jolt_assets._convert.log import Log
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.options import Options


def summarise_body(body: Part, key: str, options: Options, log: Log) -> None:
    if is_automatic(body):
        return
    reason = "it is a rigid body" if body.item.rigid_body or not body.properties else "it has body options"
    if body.is_joined and not body.options:
        reason = "a joint names it"
    if options.motion == body.options.get("motion", ""):
        reason = f"{options.named('motion')} says {options.motion}"
    log.used(body.label, f"{body.options.get('motion', 'static')} body {key}", reason)


def summarise_shapes(colliders: list[Collider], owner_keys: Mapping[Part, list[str]], log: Log) -> None:
    """Log each object's shapes. `owner_keys` has the key of the body or control that each of them is on."""
    made: defaultdict[Part, list[Collider]] = defaultdict(list)
    for collider in colliders:
        made[collider.part].append(collider)
    for part, keys in owner_keys.items():
        if part.control is part:
            continue
        motion = f"{part.body.options['motion']} " if part.body and part.body.moves else ""
        became = f"{shapes_in_words(made[part])} on {'control ' if part.control else motion}"
        became += listed(dict.fromkeys(keys), "and")
        if part.body and part.body.is_conveyor and not part.control:
            became += ", a belt"
        if union := made[part][0].union:
            became += f", within {union.fit}"
        log.used(part.label, became, part.mark.source if part.mark else "")


def shapes_in_words(colliders: list[Collider]) -> str:
    types = Counter(collider.type for collider in colliders)
    counts = (counted(count, f"{kind} shape") for kind, count in sorted(types.items()))
    return colliders[0].type if len(colliders) == 1 else listed(counts, "and")
