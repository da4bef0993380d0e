"""Merging meshes that touch into the surfaces that they make together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from jolt_assets._cook.merge.arrays import components, grouped
from jolt_assets._cook.merge.burial import exposed_triangles
from jolt_assets._cook.merge.contacts import Contacts
from jolt_assets._cook.merge.pieces import pieces_of
from jolt_assets._cook.merge.shells import Shells
from jolt_assets._cook.merge.stitching import stitched
from jolt_assets._geometry.vectors import Floats, Indices


class Merged(NamedTuple):
    """One surface, and the meshes that it replaces."""

    members: list[int]
    pieces: list[tuple[Floats, Indices]]
    """The vertices and triangles of each piece. The triangles are within the limits, and may leave vertices unused."""


def merge_meshes(meshes: Sequence[tuple[Floats, Indices]]) -> Iterator[Merged]:
    """Yield a surface for each set of welded meshes that touch, and for a lone mesh whose own parts do.

    No face is turned: the meshes have had their winding repaired, when each was still whole.
    """
    shells = Shells(meshes)
    contacts = Contacts(shells)
    cluster_of = contacts.cluster_of[shells.shell_of]
    surface_of = components(len(meshes) + len(shells.members), shells.mesh_of, len(meshes) + cluster_of)[: len(meshes)]
    touches = (np.bincount(contacts.cluster_of)[cluster_of] > 1) | shells.is_tangled
    corners, mesh_of = exposed_triangles(shells, contacts)
    count = surface_of.max() + 1
    members = grouped(np.arange(len(meshes)), surface_of, count)
    triangles = grouped(np.arange(len(corners)), surface_of[mesh_of], count)
    for surface in np.unique(surface_of[shells.mesh_of[touches]]):
        if len(triangles[surface]):
            yield Merged(members[surface].tolist(), list(pieces_of(*stitched(corners[triangles[surface]]))))
