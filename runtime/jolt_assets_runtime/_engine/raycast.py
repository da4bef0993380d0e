"""Rays through a world."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Final

from jolt_assets._base import limits
from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine.arguments import Vector, VectorLike, as_vector
from jolt_assets_runtime._engine.bodies.body import Body
from jolt_assets_runtime._engine.errors import InvalidValueError
from jolt_assets_runtime._engine.extras import Extras
from jolt_assets_runtime._engine.shapes.rays import entries

if TYPE_CHECKING:
    from jolt_assets_runtime._engine.world import World

_ALL_LAYERS: Final = (1 << limits.MAX_LAYERS) - 1
_SAME_PLACE: Final = 1e-7  # m


@dataclass(frozen=True)
class RayHit:
    body: Body
    fraction: float
    """How far along the ray the hit is: 0 at its start and 1 at its end."""
    distance: float
    position: Vector
    normal: Vector
    """The surface's outward normal. For a ray that starts inside a solid, it points back along the ray."""
    shape_index: int = 0
    """Which of the body's shapes was hit."""

    @property
    def extras(self) -> Extras:
        """The `extras` of the shape that was hit, or an empty dict."""
        return self.body._shape_extras(self.shape_index)


def cast_ray(
    world: World,
    start: VectorLike,
    end: VectorLike,
    layers: str | Iterable[str] | None,
    mask: int | None,
    ignore: Body | Iterable[Body] | None,
) -> list[RayHit]:
    """Every hit, the nearest first."""
    simulation = world._simulation()
    bodies = simulation.bodies
    origin = check.vector(start, "start")
    motion = check.vector(end, "end") - origin
    wanted = _layer_bits(world, layers, mask)
    ignored = _handles(world, ignore)
    reach = math.hypot(*motion)

    hits = []
    for slot in sorted(simulation.broad_phase.along(origin, motion).tolist()):
        handle = int(bodies.handle[slot])
        matrix = bodies.matrix[slot]
        if handle in ignored or not wanted >> int(bodies.layer[slot]) & 1:
            continue
        local_start = (origin - bodies.origin[slot]) @ matrix
        local_motion = motion @ matrix
        parts = enumerate(bodies.shapes[slot]._parts)
        found = [(*entry, index) for index, part in parts for entry in entries(part, local_start, local_motion)]
        last = -math.inf
        for fraction, normal, index in sorted(found, key=lambda entry: entry[0]):
            if fraction * reach - last > _SAME_PLACE:  # an edge belongs to two triangles, but is one hit
                last = fraction * reach
                position, outward = as_vector(origin + fraction * motion), as_vector(matrix @ normal + 0.0)
                hits.append(RayHit(Body(world, handle), fraction, last, position, outward, index))
    return sorted(hits, key=lambda hit: hit.fraction)


def _layer_bits(world: World, layers: str | Iterable[str] | None, mask: int | None) -> int:
    bits = _ALL_LAYERS if mask is None else check.whole(mask, "mask", 0, _ALL_LAYERS)
    if layers is None:
        return bits
    names = layers if isinstance(layers, Iterable) and not isinstance(layers, str) else [layers]
    return bits & world.layers.mask(*names)


def _handles(world: World, ignore: Body | Iterable[Body] | None) -> set[int]:
    """Return the handles of the bodies to ignore. That of a destroyed body matches nothing."""
    handles = set()
    for body in [] if ignore is None else ignore if isinstance(ignore, Iterable) else [ignore]:
        if not isinstance(body, Body):
            raise check.bad_value("ignore", "a body, or several", body)
        if body.world is not world:
            raise InvalidValueError("foreign-body", "the body belongs to another world", "ignore")
        handles.add(body.handle)
    return handles
