"""What Jolt makes differently of glTF's physics materials."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from jolt_assets._convert.gltf_physics.layers import APPROXIMATED
from jolt_assets._convert.log import Log
from jolt_assets._convert.objects.parts import Part

if TYPE_CHECKING:
    from jolt_assets._scene.gltf_physics.khr_json import Material

_NO_FRICTION = (
    "a material's friction is 0, so in Jolt everything slides on it, whereas glTF takes the average of the two"
)


def report_materials(parts: Iterable[Part], log: Log) -> None:
    """Report each difference once for the file, since colliders share their materials."""
    for part in parts:
        if part.volume and part.volume.material:
            for message, hint in _differences(part.volume.material, is_ours=part.is_exported):
                log.report(APPROXIMATED, None, message, hint)


def _differences(material: Material, *, is_ours: bool) -> Iterator[tuple[str, str]]:
    is_slippery = material.dynamic_friction == 0
    if material.static_friction != material.dynamic_friction:
        yield "a material's static friction is left out, as Jolt uses the dynamic one at rest too", ""
    if is_slippery and material.friction_combine in (None, "average") and not is_ours:
        yield _NO_FRICTION, "Give it a small friction, unless it is meant to be like ice."
    elif material.friction_combine and not (is_slippery and material.friction_combine in ("minimum", "multiply")):
        yield "a material's frictionCombine is left out, as Jolt takes the geometric mean", ""
    if material.restitution_combine not in (None, "maximum"):
        yield "a material's restitutionCombine is left out, as Jolt takes the larger", ""
    if material.restitution > 1:
        yield "a material's restitution is above 1, and becomes 1", ""
