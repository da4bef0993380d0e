"""A conveyor belt on top of a body."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from jolt_assets_runtime._engine.arguments import Vector, VectorLike
from jolt_assets_runtime._engine.bodies.body import Body, own_slot
from jolt_assets_runtime._engine.bodies.table import Motion
from jolt_assets_runtime._engine.conveyors.spec import ConveyorSpec, Space, require_host
from jolt_assets_runtime._engine.errors import StaleHandleError
from jolt_assets_runtime._engine.extras import Extras, copied

if TYPE_CHECKING:
    from jolt_assets_runtime._engine.world import World

_Read = TypeVar("_Read")
_Written = TypeVar("_Written")


class _Setting(Generic[_Read, _Written]):
    """A field of the spec, as a property. A change wakes the cargo."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, conveyor: None, owner: type) -> Self: ...
    @overload
    def __get__(self, conveyor: Conveyor, owner: type) -> _Read: ...
    def __get__(self, conveyor: Conveyor | None, owner: type) -> Any:
        return self if conveyor is None else getattr(conveyor._live_spec(), self._name)

    def __set__(self, conveyor: Conveyor, value: _Written) -> None:
        old = conveyor._live_spec()
        if (new := ConveyorSpec.checked(vars(old) | {self._name: value}, tuple(conveyor.body.world.layers))) != old:
            conveyor._run(new)
            conveyor._wake_cargo(old, new)


class Conveyor:
    """Makes the top of a body carry what lies on it. Get one from `World.create_conveyor` or `Instance.conveyors`."""

    __slots__ = ("_extras", "_host", "_spec")

    direction = _Setting[Vector, VectorLike]("The way that it runs: the part of this vector along the surface.")
    speed = _Setting[float, float]("The speed of the surface, in m/s along `direction`. Negative reverses.")
    space = _Setting[Space, Space]('The frame of `direction`: the body\'s ("local") or the world\'s ("world").')
    layers = _Setting[tuple[str, ...] | None, str | Iterable[str] | None]("The layers that it carries; None for all.")
    center_objects = _Setting[bool, bool]("Whether it steers cargo to the line through the body's origin.")
    center_strength = _Setting[float, float]("The most force that centres one body, in N.")
    align_rotation = _Setting[bool, bool]("Whether it turns cargo about the body's Z axis.")
    rotation_step = _Setting[float, float]("The angle to whose multiples cargo turns, in degrees, up to 360.")
    rotation_strength = _Setting[float, float]("The most torque that turns one body, in N·m.")

    def __init__(self, _host: Body, _spec: ConveyorSpec, _extras: Extras | None = None) -> None:
        self._host = _host
        self._extras = copied(_extras)
        _host.world._conveyors[_host.handle] = self
        self._run(_spec)
        self._wake_cargo(_spec)

    @property
    def body(self) -> Body:
        """The body whose top is the belt."""
        return self._host

    @property
    def extras(self) -> Extras:
        """A copy of its record's `extras`, or an empty dict."""
        return copied(self._extras)

    @property
    def is_valid(self) -> bool:
        """Whether the conveyor and its body still exist. If not, its settings raise StaleHandleError."""
        return self._host.is_valid and self._host.world._conveyors.get(self._host.handle) is self

    def destroy(self) -> None:
        """Make the top an ordinary surface again. The body stays. Doing so again does nothing."""
        if self.is_valid:
            del self._host.world._conveyors[self._host.handle]
            self._host.world._simulation().belts.remove(self._host.handle)
            self._wake_cargo(self._spec)

    def _live_spec(self) -> ConveyorSpec:
        self._host.world._simulation()
        if not self.is_valid:
            raise StaleHandleError("stale-conveyor", "the conveyor, or its body, has been destroyed")
        return self._spec

    def _run(self, spec: ConveyorSpec) -> None:
        world = self._host.world
        self._spec = spec
        world._simulation().belts.put(self._host.handle, spec.belt(self._host.handle, world.layers))

    def _wake_cargo(self, *specs: ConveyorSpec) -> None:
        world = self._host.world
        mask = 0
        for spec in specs:
            mask |= spec.layer_mask(world.layers)
        simulation = world._simulation()
        slot = self._host._place()[1]
        simulation.belts.wake_cargo(slot, simulation.broad_phase.neighbours(slot), mask)

    def __repr__(self) -> str:
        state = f"at {self._spec.speed:g} m/s" if self.is_valid else "destroyed"
        return f"<Conveyor on body {self._host.handle}, {state}>"


def check_host(body: Body, world: World) -> None:
    bodies = world._simulation().bodies
    slot = own_slot(world, body, "body", "a Body")
    is_taken = body.handle in world._conveyors
    require_host(is_dynamic=bodies.motion[slot] == Motion.DYNAMIC, is_sensor=body.sensor, is_taken=is_taken)
