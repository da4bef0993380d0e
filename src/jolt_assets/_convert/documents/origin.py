"""`--origin prop`: the point of a model that becomes a document's origin."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.options import Options
from jolt_assets._geometry.frames import Frame


def document_frame(parts: Iterable[Part], options: Options) -> Frame:
    """Return the frame, within the model, of the document that holds these colliders and controls.

    It is never turned: importers stand a model up by turning its top object, so that turn is part of the prop.
    """
    if options.origin == "world":
        return Frame()
    sizes: defaultdict[Part, float] = defaultdict(float)
    for part in parts:
        *_, top = part.lineage()
        sizes[top] = max(sizes[top], _size(part))
    return Frame(max(sizes, key=lambda top: sizes[top]).frame.position)


def _size(part: Part) -> float:
    """Return the diagonal of an object's bounds, rounded so that noise does not choose between equals."""
    surface = part.item.surface
    if surface is None or not len(surface.vertices):
        return 0.0
    scale = np.linalg.norm(part.item.matrix[:3, :3], axis=0)
    return round(float(np.linalg.norm(np.ptp(surface.vertices, axis=0) * scale)), 3)
