"""Saved links: joints that name their ends by UUID, and so outlive them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Final, TypeAlias

from jolt_assets import models
from jolt_assets.models._shared import DEFAULT_JOINT_TYPE, new_id
from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine import records
from jolt_assets_runtime._engine.bodies.body import Body
from jolt_assets_runtime._engine.errors import StaleHandleError
from jolt_assets_runtime._engine.joints import settings as joint_settings
from jolt_assets_runtime._engine.joints.handle import require_two_ends, slot_of
from jolt_assets_runtime._engine.joints.joint import Joint, make_joint

if TYPE_CHECKING:
    from jolt_assets_runtime._engine.world import World

_RETRY_STEPS: Final = 20
_SAVED_FIELDS: Final = {"uuid_a", "uuid_b", "settings"}

_Ends: TypeAlias = tuple[str | None, str | None]


class Link:
    """A joint that is made again whenever both of its ends exist. Get one from `World.links`."""

    def __init__(self, _world: World, _settings: models.Joint, _ends: _Ends) -> None:
        self._world = _world
        self._settings = _settings
        self._ends = _ends
        self._joint: Joint | None = None
        self._steps_to_wait = 0

    @property
    def uuid_a(self) -> str | None:
        """The UUID of the body at end A, or None for the world."""
        return self._ends[0]

    @property
    def uuid_b(self) -> str | None:
        """The UUID of the body at end B, or None for the world."""
        return self._ends[1]

    @property
    def settings(self) -> models.Joint:
        """A copy of the settings, with the length that was first measured and whatever `joint.update` has changed."""
        return self._settings.model_copy(deep=True)

    @property
    def joint(self) -> Joint | None:
        """The live joint, or None while the link waits."""
        if not self.is_valid:
            raise StaleHandleError("stale-link", "the link has been dropped")
        return self._joint if self._joint and self._joint.is_valid else None

    @property
    def is_valid(self) -> bool:
        return not self._world.is_closed and self in self._world.links._links

    def destroy(self) -> None:
        """Drop the link and its joint for good. Doing so again does nothing."""
        self._world.links._links.pop(self, None)
        if self._joint:
            self._joint.destroy()

    def _try(self) -> None:
        a, b = (0 if uuid is None else self._world._uuids.slots.get(uuid) for uuid in self._ends)
        if a is None or b is None:
            self._steps_to_wait = _RETRY_STEPS
        else:
            self._joint = make_joint(self._world, self._settings, (a, b))

    def __repr__(self) -> str:
        return f"<Link, {self._settings.type} from {self.uuid_a or 'the world'} to {self.uuid_b or 'the world'}>"


class Links:
    """The saved links of a world, in order of creation."""

    def __init__(self, _world: World) -> None:
        self._world = _world
        self._links: dict[Link, None] = {}

    def __iter__(self) -> Iterator[Link]:
        self._world._simulation()
        return iter(tuple(self._links))

    def __len__(self) -> int:
        self._world._simulation()
        return len(self._links)

    def add(self, settings: models.Joint, a: Body | str | None, b: Body | str | None = None) -> Link:
        """Link two ends, each a body, a UUID or None for the world. A body without a UUID is given one."""
        self._world._simulation()
        copy = joint_settings.checked_copy(settings)
        ends = self._named(a, "a"), self._named(b, "b")
        require_two_ends(*ends, "link")
        uuid_a, uuid_b = (_given_uuid(end) if isinstance(end, Body) else end for end in ends)
        return self._add(copy, (uuid_a, uuid_b))

    def of(self, end: Body | str) -> list[Link]:
        """The links that have this body or UUID at either end."""
        if end is None:
            raise check.bad_value("end", "a Body or a UUID", end)
        named = self._named(end, "end")
        return [link for link in self if named in link._ends]

    def clear(self, end: Body | str | None = None) -> int:
        """Drop every link of one body or UUID, or else every link there is. Returns how many."""
        dropped = list(self) if end is None else self.of(end)
        for link in dropped:
            link.destroy()
        return len(dropped)

    def save(self) -> list[dict[str, Any]]:
        """Return every link, waiting or not, as JSON data."""
        return [
            {"uuid_a": link.uuid_a, "uuid_b": link.uuid_b, "settings": records.with_changes(link._settings, {})}
            for link in self
        ]

    def restore(self, data: Iterable[Mapping[str, Any]]) -> list[Link]:
        """Add the links that `save` gave: all of them, or none."""
        self._world._simulation()
        if not isinstance(data, Iterable):
            raise check.bad_value("data", "a list, as links.save returns", data)
        read = [_read(saved) for saved in data]
        return [self._add(settings, ends) for settings, ends in read]

    def _add(self, settings: models.Joint, ends: _Ends) -> Link:
        link = Link(self._world, settings, ends)
        self._links[link] = None
        link._try()
        return link

    def _named(self, end: Body | str | None, name: str) -> Body | str | None:
        """The end's UUID, or a body that has none yet."""
        if isinstance(end, Body):
            slot_of(self._world, end, name)
            return end.uuid or end
        return None if end is None else check.uuid(end, name)

    def _before_step(self) -> None:
        for link in self._links:
            if link._joint is None or not link._joint.is_valid:
                link._steps_to_wait -= 1
                if link._steps_to_wait <= 0:
                    link._try()


def _given_uuid(body: Body) -> str:
    body.uuid = uuid = new_id()
    return uuid


def _read(saved: Mapping[str, Any]) -> tuple[models.Joint, _Ends]:
    if not isinstance(saved, Mapping) or saved.keys() != _SAVED_FIELDS or not isinstance(saved["settings"], dict):
        raise check.bad_value("link", "a dict of uuid_a, uuid_b and settings, as links.save gives", saved)
    a, b = (None if saved[name] is None else check.uuid(saved[name], name) for name in ("uuid_a", "uuid_b"))
    require_two_ends(a, b, "link")
    data = records.as_data(saved["settings"], "settings")
    kind = data.get("type", DEFAULT_JOINT_TYPE)
    if not isinstance(kind, str) or kind not in joint_settings.MODELS:
        raise check.bad_value("settings.type", f"one of {', '.join(joint_settings.MODELS)}", kind)
    return joint_settings.within_reach(records.checked(joint_settings.MODELS[kind], data, "joints")), (a, b)
