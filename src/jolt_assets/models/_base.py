"""What all models share, and the marks that say how a field stands in a file."""

from __future__ import annotations

from collections.abc import Container, Iterable
from enum import Enum, auto
from typing import Annotated, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from jolt_assets.models._values import Extras, Key, String, Uuid

GROUP_ERROR = "field_group"


class Mark(Enum):
    """`Annotated` markers, read by the validator, the writer and the schema generator."""

    WRITTEN = auto()
    """A file must have the field, although code may leave it to its default."""
    NULLABLE = auto()
    """A file may say `null`. In every other field None means "left out"."""
    UPSTREAM = auto()
    """The upstream pages give the field and its type."""
    UPSTREAM_NAME = auto()
    """The upstream pages give the field, but not its type."""
    UPSTREAM_RANGE = auto()
    """The upstream pages give its range."""
    ENGINE_RANGE = auto()
    """Outside its range Jolt fails, or gives nonsense."""
    DIMENSION = auto()
    """A control's dimension or mass, whose float32 range is an upstream rule too."""
    SINCE_V2 = auto()
    SINCE_V3 = auto()


WRITTEN = Mark.WRITTEN
NULLABLE = Mark.NULLABLE
UPSTREAM = Mark.UPSTREAM
UPSTREAM_RANGE = Mark.UPSTREAM_RANGE
ENGINE_RANGE = Mark.ENGINE_RANGE
DIMENSION = Mark.DIMENSION


class Alternatives:
    """Groups of fields of which an object has at most one, and then all of it."""

    def __init__(self, groups: tuple[tuple[str, ...], ...], required: bool = False) -> None:
        self.groups = groups
        self.required = required
        self._names = frozenset().union(*groups)
        self._allowed = [frozenset(group) for group in groups] + ([] if required else [frozenset()])

    def begun(self, present: Container[str]) -> list[tuple[str, ...]]:
        """Return the groups of which at least one field is there."""
        return [group for group in self.groups if any(name in present for name in group)]

    def allows(self, present: Iterable[str]) -> bool:
        return self._names.intersection(present) in self._allowed

    def __str__(self) -> str:
        choices = [" with ".join(f"`{name}`" for name in group) for group in self.groups]
        return ", or ".join(choices if self.required else [*choices, "neither"])


class Model(BaseModel):
    """An object in a document. Unknown fields are kept, in `model_extra`."""

    # A deferred build keeps start-up short: most runs need only a few of the models.
    model_config = ConfigDict(extra="allow", defer_build=True)

    _alternatives: ClassVar[Alternatives | None] = None
    _family: ClassVar[str | None] = None
    """What one record is called. It is set on the base of the models that share a list."""

    @model_validator(mode="after")
    def _has_one_alternative(self) -> Self:
        if self._alternatives is not None:
            present = {name for name, value in self.__dict__.items() if value is not None}
            if not self._alternatives.allows(present):
                raise PydanticCustomError(GROUP_ERROR, "give {choice}", {"choice": str(self._alternatives)})
        return self


def new_id() -> str:
    import uuid  # slow to import, and needed only to build documents in code

    return str(uuid.uuid4())


ID = "A UUID, unique in the document whatever its letter case."
EXTRAS = "Any JSON object, for the game's own data. Every tool keeps it, and none reads it."


class Record(Model):
    """An entry of one of the document's lists."""

    id: Annotated[Uuid, WRITTEN] = Field(default_factory=new_id, description=ID)
    key: Key | None = Field(
        default=None,
        description="The name that programs use: a-z, then up to 63 of a-z, 0-9 and _. Unique in its list.",
    )
    name: String | None = Field(default=None, description="A name for people: any text.")
    extras: Extras | None = Field(default=None, description=EXTRAS)


REQUIRED_KEY = "The name that programs use: a-z, then up to 63 of a-z, 0-9 and _. Unique among the {}."
