"""`--merge-static`: which colliders may be joined, and the colliders that replace them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import replace

import numpy as np

from jolt_assets._base.wording import counted
from jolt_assets._convert.colliders.collider import Collider
from jolt_assets._convert.documents.assemble import Content
from jolt_assets._convert.log import Log, quoted
from jolt_assets._convert.objects.extras import extras_digest
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.options import Options
from jolt_assets._convert.placement import rounded
from jolt_assets._cook.merge.run import Merged, merge_meshes
from jolt_assets._cook.mesh import settle
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.mesh_sanitize import small_triangles
from jolt_assets._geometry.vectors import Floats, Indices
from jolt_assets.models import BodyOptions

_BOX_CORNERS = np.array([[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_BOX_SIDES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
_BOX_TRIANGLES = _BOX_SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
_DEFAULTS = {name: field.default for name, field in BodyOptions.model_fields.items()}
_ORIGIN_STEP = 100.0  # float32 is coarse far from a shape's origin, and a round origin lasts through edits


def merge_static(content: Content, options: Options, log: Log) -> list[Collider]:
    """Return the colliders, with static meshes and boxes that touch and share their options and extras joined.

    A surface takes the place of its first object.
    """
    colliders = content.colliders
    jointed = {end for link in content.links for end in (link.a, link.b)}
    carriers = {part.body for part in content.controls}
    groups: defaultdict[object, list[Collider]] = defaultdict(list)
    for collider in colliders:
        part = collider.part
        if part.moves:
            continue
        if collider.type not in ("mesh", "box"):
            _add_reason(part, "not merged, as only meshes and boxes are")
        elif reason := _why_apart(part, jointed):
            _add_reason(part, f"not merged, as {reason}")
        else:
            own = part.body.options if part.body else {}
            chosen = sorted((name, value) for name, value in own.items() if value != _DEFAULTS[name])
            carrier = part.body if part.body in carriers else None  # which must keep its shapes, and gain none
            groups[part.prop if options.split else "", carrier, repr(chosen), extras_digest(part)].append(collider)
    replacements: dict[int, list[Collider]] = {}
    for group in groups.values():
        for surface in merge_meshes([_placed_mesh(collider) for collider in group]):
            members = [group[index] for index in surface.members]
            if made := list(_colliders_of(surface, members[0].part, _origin_of(surface), options)):
                replacements |= {id(member): [] for member in members} | {id(members[0]): made}
                _summarise(list(dict.fromkeys(member.part for member in members)), log)
    return [new for collider in colliders for new in replacements.get(id(collider), [collider])]


def merged_in_place(collider: Collider, options: Options) -> list[Collider]:
    """Return one mesh with its own parts joined, in the frame that it has."""
    surfaces = merge_meshes([_placed_mesh(collider)])
    return [new for one in surfaces for new in _colliders_of(one, collider.part, collider.frame, options)] or [collider]


def _why_apart(part: Part, jointed: Container[Part | None]) -> str | None:
    """Return why a static object must stay a shape of its own, if it must."""
    body = part.body
    if body and (body.options.get("sensor") or "impact_sensor" in body.options):
        return "it is a sensor"
    if body and body.is_conveyor:
        return "it is a conveyor"
    if body and body in jointed:
        return "a joint is on its body"
    has_key = any(one and not one.is_exported and "key" in one.properties for one in (part, body))
    if has_key or "cache_key" in part.properties:
        return "it has a key for programs to find it by"
    return "it is a room" if "faces_inward" in part.properties else None


def _placed_mesh(collider: Collider) -> tuple[Floats, Indices]:
    if collider.type == "box":
        return collider.frame.place(_BOX_CORNERS * collider.fields["size"]), _BOX_TRIANGLES
    return collider.frame.place(collider.fields["vertices"]), collider.fields["triangles"]


def _origin_of(surface: Merged) -> Frame:
    vertices, _ = surface.pieces[0]
    return Frame(np.trunc((vertices.min(axis=0) + vertices.max(axis=0)) / 2 / _ORIGIN_STEP) * _ORIGIN_STEP)


def _colliders_of(surface: Merged, part: Part, frame: Frame, options: Options) -> Iterator[Collider]:
    for vertices, triangles in surface.pieces:
        points = rounded(frame.inverse().place(vertices)).astype(np.float32)
        sound = triangles[~small_triangles(points, triangles)]
        for piece in settle(points, sound, options.geometry.ignored).pieces:
            yield Collider(part, "mesh", {"vertices": rounded(piece.vertices), "triangles": piece.triangles}, frame)


def _summarise(parts: list[Part], log: Log) -> None:
    first, *others = parts
    joined = f"it with {counted(len(others), 'other object')}" if others else "its parts"
    _add_reason(first, f"--merge-static joined {joined}")
    for part in others:
        log.used(part.label, f"part of the mesh {quoted(first.label)}", "--merge-static joined them")
        for one in (part, part.body):
            if one and one.is_exported:  # its record is gone on purpose, so these are not left unused
                for name in ("id", "key", "name"):
                    one.properties.take(name)


def _add_reason(part: Part, reason: str) -> None:
    if part.mark and reason not in part.mark.source:
        part.mark = replace(part.mark, source=f"{part.mark.source}; {reason}")
