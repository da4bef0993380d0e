"""A rigid body."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, cast, overload

import numpy as np

from jolt_assets.models._shared import Motion as MotionName
from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine.bodies.motion import MovingBody
from jolt_assets_runtime._engine.bodies.spec import PLAIN_OPTIONS, motion_named, require_possible
from jolt_assets_runtime._engine.bodies.table import Motion
from jolt_assets_runtime._engine.errors import InvalidOperationError, InvalidValueError
from jolt_assets_runtime._engine.events import Collision, Impact
from jolt_assets_runtime._engine.shapes.shape import Shape, require_shape

if TYPE_CHECKING:
    from jolt_assets_runtime._engine.world import World

_Value = TypeVar("_Value", float, bool)


class _Option(Generic[_Value]):
    """One of the plain options, as a property. One that `wakes` could end a rest, so a change wakes those near."""

    def __init__(self, doc: str, *, wakes: bool = False) -> None:
        self.__doc__ = doc
        self._wakes = wakes

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, body: None, owner: type) -> Self: ...
    @overload
    def __get__(self, body: Body, owner: type) -> _Value: ...
    def __get__(self, body: Body | None, owner: type) -> Any:
        if body is None:
            return self
        bodies, slot = body._place()
        return getattr(bodies, self._name)[slot].item()

    def __set__(self, body: Body, value: _Value) -> None:
        bodies, slot = body._place()
        column = getattr(bodies, self._name)
        checked = PLAIN_OPTIONS[self._name](value, self._name)
        if column[slot] == checked:
            return
        options = {"sensor": body.sensor, "ccd": body.ccd, self._name: bool(checked)}
        require_possible(body.shape, Motion(bodies.motion[slot]), sensor=options["sensor"], ccd=options["ccd"])
        column[slot] = checked
        if self._wakes:
            bodies.revision[slot] += 1
            body.world._simulation().wake_around(slot)


class Body(MovingBody):
    """A handle to one body of a world. Get one from `World.create_body` or `Instance.bodies`.

    Two handles to the same body are equal. Vectors are tuples, in the world's frame unless they say otherwise.
    """

    __slots__ = ()

    friction = _Option[float]("The coefficient of friction, 0 or more. Contacts use the geometric mean.", wakes=True)
    restitution = _Option[float]("The bounciness, 0 to 1. A contact uses the larger, and bounces only above 1 m/s.")
    linear_damping = _Option[float]("The share of its speed that it loses, per second.")
    angular_damping = _Option[float]("The share of its spin that it loses, per second.")
    gravity_factor = _Option[float]("The factor by which gravity is multiplied.", wakes=True)
    character = _Option[bool]("Whether it falls under the character gravity.", wakes=True)
    allow_sleeping = _Option[bool]("Whether it may fall asleep at rest.", wakes=True)
    sensor = _Option[bool]("Whether it reports overlaps without pushing or being pushed.", wakes=True)
    ccd = _Option[bool]("Whether it is swept, as Jolt's LinearCast quality. Only for a dynamic body, and no sensor.")

    @property
    def shape(self) -> Shape:
        """The body's collider. Setting it keeps the origin and joints; the mass follows, unless one was given."""
        bodies, slot = self._place()
        return bodies.shapes[slot]

    @shape.setter
    def shape(self, shape: Shape) -> None:
        bodies, slot = self._place()
        require_possible(require_shape(shape, "shape"), Motion(bodies.motion[slot]), sensor=self.sensor, ccd=self.ccd)
        simulation = self._world._simulation()
        simulation.wake_around(slot)
        if shape is not self.shape:
            self._world._extras[slot] = self._authored._replace(of_shapes=())
        bodies.set_shape(slot, shape, shape.mass if self.mass == self.shape.mass else self.mass)
        simulation.broad_phase.mark(slot)
        simulation.wake_around(slot)

    @property
    def motion(self) -> MotionName:
        """How the body moves: "static", "kinematic" or "dynamic". Becoming static stops it."""
        bodies, slot = self._place()
        return cast(MotionName, Motion(bodies.motion[slot]).name.lower())

    @motion.setter
    def motion(self, name: MotionName) -> None:
        bodies, slot = self._place()
        motion = motion_named(name)
        simulation = self._world._simulation()
        require_possible(self.shape, motion, sensor=self.sensor, ccd=self.ccd)
        if motion != bodies.motion[slot]:
            bodies.set_motion(slot, motion)
            simulation.broad_phase.mark(slot)
            simulation.wake_around(slot)

    @property
    def mass(self) -> float:
        """The mass in kg, which counts only while the body is dynamic. Setting it scales the inertia too."""
        bodies, slot = self._place()
        return float(bodies.mass[slot])

    @mass.setter
    def mass(self, mass: float) -> None:
        bodies, slot = self._place()
        bodies.set_mass(slot, check.positive(mass, "mass"))

    @property
    def layer(self) -> str:
        """The name of the body's collision layer, which must be one of the world's."""
        bodies, slot = self._place()
        return self._world.layers._names[int(bodies.layer[slot])]

    @layer.setter
    def layer(self, name: str) -> None:
        bodies, slot = self._place()
        if (layer := self._world.layers._index(name)) != bodies.layer[slot]:
            bodies.layer[slot] = layer
            self._world._simulation().wake_around(slot)

    @property
    def is_active(self) -> bool:
        """Whether the body is awake. A static body never is."""
        bodies, slot = self._place()
        return bool(bodies.active[slot])

    def activate(self) -> None:
        """Wake the body, and restart its sleep timer."""
        bodies, slot = self._place()
        bodies.wake(np.array([slot]))

    def deactivate(self) -> None:
        """Put the body to sleep, which stops it."""
        bodies, slot = self._place()
        bodies.put_to_sleep(np.array([slot]))

    @property
    def collisions(self) -> tuple[Collision, ...]:
        """The body's collision events from the last `step` or `update`, each with this body as `body`."""
        self._place()
        return self._world._events.of_body(self._handle)

    @property
    def impact_threshold(self) -> float | None:
        """The least impulse, in N·s, that the impact sensor keeps. None switches the sensor off."""
        bodies, slot = self._place()
        return float(bodies.least_impact[slot]) if bodies.senses_impacts[slot] else None

    @impact_threshold.setter
    def impact_threshold(self, impulse: float | None) -> None:
        bodies, slot = self._place()
        bodies.least_impact[slot] = 0 if impulse is None else check.number(impulse, "impact_threshold", 0)
        bodies.senses_impacts[slot] = impulse is not None

    @property
    def impact(self) -> Impact:
        """The latest impact that its sensor kept. It stays until the next."""
        latest = self._world._simulation().impacts.latest.get(self._place()[1])
        if latest is None:
            return Impact()
        sequence, blow = latest
        position, normal = check.as_vector(blow.position), check.as_vector(blow.normal)
        other = Body(self._world, blow.other_handle)
        return Impact(sequence, blow.impulse, blow.normal_speed, position, normal, other, blow.other_part)

    @property
    def bound(self) -> Any:
        """The object that `sync` writes to, or None."""
        return self._world._bound.get(self._place()[1])

    def bind(self, target: object, *, use_as_user_data: bool = True) -> None:
        """Make `sync` write to an object of yours. Nothing is written until then."""
        slot = self._place()[1]
        if target is None:
            raise check.bad_value("target", "an object", target)
        if check.flag(use_as_user_data, "use_as_user_data"):
            self.user_data = target
        self._world._bound[slot] = target

    def unbind(self) -> None:
        """Forget the bound object. The user data stays."""
        self._world._bound.pop(self._place()[1], None)

    def sync(self) -> None:
        """Set the bound object's `position` and `rotation` attributes to the body's."""
        target = self.bound
        if target is None:
            raise InvalidOperationError("not-bound", "the body has no bound object; call bind first", "sync")
        try:
            target.position, target.rotation = self.transform
        except AttributeError as error:
            message = f"a {type(target).__name__} does not take a position and a rotation: {error}"
            raise InvalidOperationError("cannot-sync", message, "sync") from error

    def __repr__(self) -> str:
        if not self.is_valid:
            return f"<Body {self._handle}, destroyed>"
        x, y, z = self.position
        return f"<Body {self._handle}, {self.motion} {self.shape.type} at ({x:.4g}, {y:.4g}, {z:.4g})>"


def own_slot(world: World, body: Body, name: str, expected: str) -> int:
    """Return the slot of an argument that must be a body of this world."""
    if not isinstance(body, Body):
        raise check.bad_value(name, expected, body)
    if body.world is not world:
        raise InvalidValueError("foreign-body", "the body belongs to another world", name)
    return body._place()[1]
