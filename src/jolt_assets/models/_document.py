"""The document."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, PrivateAttr

from jolt_assets._base import limits
from jolt_assets._base.formats import FORMAT
from jolt_assets.models._base import EXTRAS, UPSTREAM, UPSTREAM_RANGE, WRITTEN, Mark, Model, new_id
from jolt_assets.models._bodies import Body, BodyOptions
from jolt_assets.models._controls import Control
from jolt_assets.models._joints import Joint
from jolt_assets.models._shapes import Shape
from jolt_assets.models._values import Extras, String, Uuid, Whole
from jolt_assets.models._world import Conveyor, Layer, Settings


@dataclass(frozen=True)
class _Origin:
    """Where a document came from, which has no bearing on whether two are equal."""

    folder: Path | None = field(default=None, compare=False)


class Document(Model):
    """A physics asset. Right-handed and Z-up, in metres, kilograms, seconds and degrees."""

    model_config = ConfigDict(validate_by_name=True)

    format: Annotated[Literal["joltphysics-authoring"], WRITTEN, UPSTREAM, UPSTREAM_RANGE] = Field(
        default=FORMAT, description="Marks the file as an asset."
    )
    version: Annotated[int, Whole(1, limits.MAX_VERSION), WRITTEN, UPSTREAM, UPSTREAM_RANGE] = Field(
        default=1,
        description="1; 2 with bodies, joints, conveyors, layers or settings; 3 with controls.",
    )
    configuration_id: Annotated[Uuid, WRITTEN] = Field(
        default_factory=new_id, description="A UUID for the asset, which no other file has."
    )
    name: String | None = Field(default=None, description="A name for people: any text.")
    settings: Annotated[Settings | None, Mark.SINCE_V2] = Field(
        default=None, description="Left out: the asset takes the world as it is."
    )
    layers: Annotated[list[Layer], Mark.SINCE_V2] = Field(
        default_factory=list, description=f"Collision layers: at most {limits.MAX_LAYERS}, default included."
    )
    body: BodyOptions = Field(default_factory=BodyOptions, description="The root body's options.")
    shapes: Annotated[list[Shape], WRITTEN, UPSTREAM_RANGE] = Field(
        default_factory=list,
        max_length=limits.MAX_SHAPES_PER_BODY,
        description=f"The root body's shapes, 0 to {limits.MAX_SHAPES_PER_BODY}, in the asset's frame. "
        "With none there is no root body.",
    )
    bodies: Annotated[list[Body], Mark.SINCE_V2] = Field(default_factory=list, description="Bodies besides the root.")
    joints: Annotated[list[Joint], Mark.SINCE_V2] = Field(
        default_factory=list, description="Joints between bodies, or to the world."
    )
    conveyors: Annotated[list[Conveyor], Mark.SINCE_V2] = Field(
        default_factory=list, description="Conveyor belts, at most one on each body."
    )
    controls: Annotated[list[Control], Mark.SINCE_V3, UPSTREAM] = Field(
        default_factory=list, description="Moving parts, each mounted on a body, on another control or on the world."
    )
    extras: Extras | None = Field(default=None, description=EXTRAS)
    schema_uri: String | None = Field(
        default=None,
        validation_alias="$schema",
        serialization_alias="$schema",
        description="The path or URL of a JSON Schema, for editors.",
    )

    _origin: _Origin = PrivateAttr(default=_Origin())

    @property
    def folder(self) -> Path | None:
        """The folder that `buffer` paths start from: where the document was loaded, or None."""
        return self._origin.folder

    def all_shapes(self) -> list[Shape]:
        """Return the shapes of the root body, of the other bodies and of the controls, in that order."""
        owners: list[Document | Body | Control] = [self, *self.bodies, *self.controls]
        return [shape for owner in owners for shape in owner.shapes]

    def in_folder(self, folder: str | Path) -> Self:
        """Return a shallow copy whose `buffer` paths start from `folder`."""
        placed = self.model_copy()
        placed._origin = _Origin(Path(folder).absolute())
        return placed
