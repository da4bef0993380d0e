"""`--origin prop`: the point of a model that becomes a document's origin."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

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
        sizes[top] = max(sizes[top], part.size)
    return Frame(max(sizes, key=lambda top: sizes[top]).frame.position)
