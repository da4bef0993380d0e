"""A world of rigid bodies."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Final, Self

from jolt_assets import Document, models
from jolt_assets.models import Settings
from jolt_assets.models._shared import DEFAULT_LAYER, IDENTITY, ORIGIN, Motion
from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine.arguments import VectorLike
from jolt_assets_runtime._engine.bodies.body import Body
from jolt_assets_runtime._engine.bodies.handle import Uuids
from jolt_assets_runtime._engine.bodies.spec import BodySpec, make_bodies
from jolt_assets_runtime._engine.bodies.table import SLOT_MASK
from jolt_assets_runtime._engine.clock import plan_steps
from jolt_assets_runtime._engine.controls.control import Control, ControlEvent, events_of, make_control
from jolt_assets_runtime._engine.controls.mounts import pose_on_parent
from jolt_assets_runtime._engine.controls.records import find_control
from jolt_assets_runtime._engine.controls.spec import ControlSpec
from jolt_assets_runtime._engine.controls.table import Changes
from jolt_assets_runtime._engine.conveyors.conveyor import Conveyor, check_host
from jolt_assets_runtime._engine.conveyors.spec import ConveyorSpec, Space
from jolt_assets_runtime._engine.debug import DebugShape, debug_shapes
from jolt_assets_runtime._engine.dynamics.simulation import Simulation
from jolt_assets_runtime._engine.errors import InvalidOperationError, StaleHandleError
from jolt_assets_runtime._engine.events import Collision, Events
from jolt_assets_runtime._engine.extras import BodyExtras
from jolt_assets_runtime._engine.instance import Instance, instantiate
from jolt_assets_runtime._engine.joints.handle import require_two_ends, slot_of
from jolt_assets_runtime._engine.joints.joint import Joint, make_joint
from jolt_assets_runtime._engine.joints.links import Links
from jolt_assets_runtime._engine.joints.settings import checked_copy
from jolt_assets_runtime._engine.layers import Layers
from jolt_assets_runtime._engine.raycast import RayHit, cast_ray
from jolt_assets_runtime._engine.settings import WorldSettings
from jolt_assets_runtime._engine.shapes.cache import ShapeCache
from jolt_assets_runtime._engine.shapes.shape import Shape

_DEFAULT_MAX_EVENTS: Final = 65536
_LARGEST_NUMBER: Final = 2**63 - 1


class World:
    """Bodies that move as they would in Jolt. Right-handed and Z-up, in metres, kilograms and seconds.

    It takes its settings from one source: `settings`, or else the first asset that has any.
    `max_events` is the most collision events that one `step` or `update` keeps.
    """

    def __init__(self, settings: Settings | None = None, *, max_events: int = _DEFAULT_MAX_EVENTS) -> None:
        self._max_events = check.whole(max_events, "max_events", 0, _LARGEST_NUMBER)
        self._open_simulation: Simulation | None = Simulation()
        self._layers = Layers(self._simulation)
        self._shape_cache = ShapeCache()
        self._user_data: dict[int, Any] = {}
        self._extras: dict[int, BodyExtras] = {}
        self._bound: dict[int, Any] = {}
        self._conveyors: dict[int, Conveyor] = {}
        """The conveyors, by the handle of the host."""
        self._joint_settings: dict[int, models.Joint] = {}
        """The joints' settings by row, in order of creation. A control's row has none."""
        self._uuids = Uuids()
        self._links = Links(self)
        self._control_changes: list[Changes] = []
        self._control_events: tuple[ControlEvent, ...] | None = None
        self._time = self._owed = 0.0
        self._use(WorldSettings.given(settings))
        self._touches = self._simulation().no_touches
        self._run([])

    @property
    def settings(self) -> Settings:
        """A copy of the settings in force."""
        return self._settings.values.model_copy(deep=True)

    @property
    def layers(self) -> Layers:
        return self._layers

    @property
    def time(self) -> float:
        """The seconds simulated so far."""
        return self._time

    @property
    def bodies(self) -> tuple[Body, ...]:
        """The world's bodies, in order of creation."""
        bodies = self._simulation().bodies
        return tuple(Body(self, handle) for handle in bodies.handle[list(bodies.shapes)].tolist())

    @property
    def joints(self) -> tuple[Joint, ...]:
        """The world's joints, in order of creation, with those that links have made."""
        self._simulation()
        return tuple(Joint(self, row) for row in self._joint_settings)

    @property
    def links(self) -> Links:
        return self._links

    @property
    def controls(self) -> tuple[Control, ...]:
        """The world's controls, in order of creation."""
        return tuple(Control(self, row) for row in self._simulation().controls.specs)

    def body(self, handle: int) -> Body:
        """Return the body with this `Body.handle`. Raises StaleHandleError if it is gone."""
        handles = self._simulation().bodies.handle
        slot = check.whole(handle, "handle", 1, _LARGEST_NUMBER) & SLOT_MASK
        if slot >= len(handles) or handles[slot] != handle:
            raise StaleHandleError("stale-body", "no body of this world has the handle", f"body {handle}")
        return Body(self, int(handle))

    def create_body(
        self,
        shape: Shape,
        position: VectorLike = ORIGIN,
        rotation: VectorLike = IDENTITY,
        *,
        motion: Motion = "static",
        mass: float | None = None,
        friction: float = 0.2,
        restitution: float = 0.0,
        linear_damping: float = 0.05,
        angular_damping: float = 0.05,
        gravity_factor: float = 1.0,
        allow_sleeping: bool = True,
        sensor: bool = False,
        ccd: bool = False,
        character: bool = False,
        center_of_mass_offset: VectorLike = ORIGIN,
        velocity: VectorLike = ORIGIN,
        angular_velocity: VectorLike = ORIGIN,
        layer: str = DEFAULT_LAYER,
        impact_threshold: float | None = None,
        user_data: Any = None,
    ) -> Body:
        """Add a body. `rotation` is a quaternion or Euler degrees; each option is a property of `Body` too."""
        options = dict(locals())
        self._require_room(1, self._settings)
        body = self._make(BodySpec.checked(shape, options), layer)
        body.user_data = user_data
        return body

    def create_joint(self, settings: models.Joint, body_a: Body | None, body_b: Body | None = None) -> Joint:
        """Join two bodies as they stand, or pin one to the world, which is None.

        `settings` are copied. Their own `body_a` and `body_b`, which are a document's keys, are not used.
        """
        self._simulation()
        ends = slot_of(self, body_a, "body_a"), slot_of(self, body_b, "body_b")
        require_two_ends(*ends, "body_b")
        return make_joint(self, checked_copy(settings), ends)

    def create_control(self, record: models.Control, parent: Body | None = None, **options: Any) -> Control:
        """Add a control on a body, or on the world. Each option replaces the record's field of that name."""
        return self._create_control(ControlSpec.checked(record, options, None), parent)

    def create_asset_control(
        self, document: Document, reference: str, parent: Body | None = None, **options: Any
    ) -> Control:
        """Add the asset's control that has this key or id. The other arguments are those of `create_control`.

        `parent` takes the place of the body or control that the asset mounts it on.
        """
        record = find_control(document, reference)
        if parent is not None:
            options = pose_on_parent(document, record) | options
        return self._create_control(ControlSpec.checked(record, options, document), parent)

    def create_conveyor(
        self,
        body: Body,
        direction: VectorLike,
        speed: float,
        *,
        space: Space = "local",
        layers: str | Iterable[str] | None = None,
        center_objects: bool = False,
        center_strength: float = 100.0,
        align_rotation: bool = False,
        rotation_step: float = 90.0,
        rotation_strength: float = 50.0,
    ) -> Conveyor:
        """Make the top of a solid static or kinematic body a belt. Each option is a property of `Conveyor` too."""
        options = dict(locals())
        self._simulation()
        check_host(body, self)
        return Conveyor(body, ConveyorSpec.checked(options, tuple(self._layers)))

    def instantiate(
        self,
        document: Document,
        position: VectorLike = ORIGIN,
        rotation: VectorLike = IDENTITY,
        *,
        bodies_only: bool = False,
    ) -> Instance:
        """Add an independent copy of an asset at a pose, with its layers and settings: all of it, or nothing.

        `bodies_only` leaves out its joints, conveyors and controls.
        """
        self._simulation()
        check.document(document)
        pose = check.vector(position, "position"), check.rotation(rotation, "rotation")
        return instantiate(self, document, *pose, check.flag(bodies_only, "bodies_only"))

    def cached_shape(self, cache_key: str, build: Callable[[], Shape]) -> Shape:
        """Return the shape kept under a key, which `build` makes the first time. Assets share these keys."""
        self._simulation()
        if not callable(build):
            raise check.bad_value("build", "a function that returns a Shape", build)
        return self._shape_cache.get(cache_key, build)

    def step(self) -> None:
        """Take one step of 1 / fixed_frame_rate, whatever the stepping mode."""
        self._run([self._settings.fixed_step])

    def update(self, seconds: float) -> int:
        """Let a frame's time pass, in the steps that the stepping mode asks for. Returns how many it took."""
        self._simulation()
        steps, self._owed = plan_steps(self._settings.values, self._owed + check.number(seconds, "seconds", 0))
        self._run(steps)
        return len(steps)

    @property
    def collisions(self) -> tuple[Collision, ...]:
        """The events of the last `step` or `update`, in order of step: one a step for each pair of bodies."""
        self._simulation()
        return self._events.kept

    @property
    def dropped_collision_count(self) -> int:
        """How many more events than `max_events` the last `step` or `update` had."""
        self._simulation()
        return self._events.dropped

    @property
    def control_events(self) -> tuple[ControlEvent, ...]:
        """The presses, releases, detents and switchings of the last `step` or `update`, in order of step."""
        self._simulation()
        if self._control_events is None:
            self._control_events = tuple(events_of(self, self._control_changes))
        return self._control_events

    def raycast(
        self,
        start: VectorLike,
        end: VectorLike,
        *,
        layers: str | Iterable[str] | None = None,
        mask: int | None = None,
        ignore: Body | Iterable[Body] | None = None,
    ) -> RayHit | None:
        """Return the first hit between two points, or None. Sensors are hit, and the backs of triangles are not.

        A body counts if its layer is among `layers` and has its bit in `mask`, where those are given.
        """
        return next(iter(cast_ray(self, start, end, layers, mask, ignore)), None)

    def raycast_all(
        self,
        start: VectorLike,
        end: VectorLike,
        *,
        layers: str | Iterable[str] | None = None,
        mask: int | None = None,
        ignore: Body | Iterable[Body] | None = None,
    ) -> list[RayHit]:
        """Return every solid and triangle that a ray between two points enters, the nearest first."""
        return cast_ray(self, start, end, layers, mask, ignore)

    def debug_geometry(self, *, shapes: bool = True, sensors: bool = False) -> list[DebugShape]:
        """Return triangles for each body as it stands. `shapes` asks for solid bodies, and `sensors` for the rest."""
        return debug_shapes(body for body in self.bodies if (sensors if body.sensor else shapes))

    @property
    def is_closed(self) -> bool:
        return self._open_simulation is None

    def close(self) -> None:
        """Destroy every body and free the memory. Doing so again does nothing."""
        self._open_simulation = None
        self._shape_cache = ShapeCache()
        self._user_data = {}
        self._extras = {}
        self._bound = {}
        self._conveyors.clear()
        self._joint_settings = {}
        self._uuids = Uuids()
        self._links = Links(self)
        self._events = Events(partial(Body, self), [], 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _simulation(self) -> Simulation:
        if self._open_simulation is None:
            raise StaleHandleError("world-closed", "the world has been closed")
        return self._open_simulation

    def _run(self, steps: Sequence[float]) -> None:
        simulation = self._simulation()
        history = [self._touches]
        for seconds in steps:
            self._links._before_step()
            self._touches = simulation.step(seconds)
            self._time += seconds
            history.append(self._touches)
        self._events = Events(partial(Body, self), history, self._max_events)
        self._control_changes = simulation.controls.changes
        self._control_events = None
        simulation.controls.changes = []

    def _use(self, settings: WorldSettings) -> None:
        self._settings = settings
        self._simulation().set_gravities(settings.values.object_gravity, settings.values.character_gravity)

    def _require_room(self, count: int, settings: WorldSettings) -> None:
        if (total := len(self._simulation().bodies) + count) > (most := settings.values.max_bodies):
            message = f"that would make {total} bodies, but max_bodies is {most}"
            raise InvalidOperationError("too-many-bodies", message)

    def _make(self, spec: BodySpec, layer: str) -> Body:
        return self._make_all([spec], [layer])[0]

    def _make_all(self, specs: Sequence[BodySpec], layers: Iterable[str]) -> list[Body]:
        handles = make_bodies(self._simulation(), specs, [self._layers._index(layer) for layer in layers])
        return [Body(self, handle) for handle in handles]

    def _create_control(self, spec: ControlSpec, parent: Body | None) -> Control:
        self._require_room(1, self._settings)
        return make_control(self, spec, slot_of(self, parent, "parent"))

    def _destroy(self, slot: int) -> None:
        for part in (*reversed(self._simulation().controls.carried_by(slot)), slot):
            self._remove(part)

    def _remove(self, slot: int) -> None:
        simulation = self._simulation()
        for row in simulation.joints.of_body(slot):
            self._joint_settings.pop(row, None)
        self._uuids.assign(slot, None)
        if conveyor := self._conveyors.get(int(simulation.bodies.handle[slot])):
            conveyor.destroy()
        simulation.remove(slot)
        self._user_data.pop(slot, None)
        self._extras.pop(slot, None)
        self._bound.pop(slot, None)
