"""What leads from a converted document back to its model."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class SourceMap:
    """What a document does not itself say of how it was converted. The lock keeps it, so it holds only exceptions."""

    mirror_x: bool = True
    root: str | None = None
    """The object whose properties are the root body's options."""
    world: str | None = None
    """The object that takes the properties of the whole asset, such as its settings."""
    objects: dict[str, str] = field(default_factory=dict)
    """The object of each record that is not named after it, by the record's id."""
    one_node_bodies: tuple[str, ...] = ()
    """The objects that `export` made of a body and its only shape, whose own properties begin `shape_`."""
    root_axes: tuple[tuple[float, ...], ...] = ()
    """The root's object's X, Y and Z in the asset's frame, if it is turned. Any other body has its object's frame."""
    shifts: dict[str, tuple[float, ...]] = field(default_factory=dict)
    """What `convert` added to a body's centre of mass for overlapping shapes, by the body's key."""
    flipped: tuple[str, ...] = ()
    """The keys of the belts whose objects have a negative scale."""
