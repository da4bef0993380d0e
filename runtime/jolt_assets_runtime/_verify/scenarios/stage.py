"""The world of one scenario, with its bodies under the names that the scenario uses."""

from __future__ import annotations

from typing import TypeVar

from jolt_assets import Document
from jolt_assets._base.wording import show
from jolt_assets._format.scenarios import Scenario
from jolt_assets_runtime._verify.engine import Body, Control, Conveyor, InvalidOperationError, Joint, Shape, World

_Part = TypeVar("_Part", Body, Control, Joint, Conveyor)


class Stage:
    """A scenario's objects, by key. A lookup raises PhysicsError for one that is removed or not yet dropped."""

    def __init__(self, world: World, scenario: Scenario, asset: Document) -> None:
        self.world = world
        self.instance = world.instantiate(asset, scenario.position, scenario.rotation)
        self._bodies: dict[str, Body] = {}
        self.keys: dict[Body, str] = {}
        """The key of every body, even one that has been removed."""
        self.control_keys = {control: key for key, control in self.instance.controls.items()}
        for key, control in self.instance.controls.items():
            self.add(key, control.body)
        for key, body in self.instance.bodies.items():
            self.add(key, body)
        if floor := scenario.floor:
            self.add(floor.key, world.create_body(Shape.plane(), (0, 0, floor.height), friction=floor.friction))

    def add(self, key: str, body: Body) -> None:
        self._bodies[key] = body
        self.keys[body] = key

    def is_called(self, body: Body, key: str) -> bool:
        """Return whether a key means this body. One that a control shares with a body means the body."""
        return self._bodies.get(key) == body

    def body(self, key: str) -> Body:
        if key not in self._bodies:
            raise InvalidOperationError("absent", f"the body {show(key)} has yet to be dropped")
        return _unless_removed(self._bodies[key], "body", key)

    def control(self, key: str) -> Control:
        return _unless_removed(self.instance.controls[key], "control", key)

    def joint(self, key: str) -> Joint:
        return _unless_removed(self.instance.joints[key], "joint", key)

    def conveyor(self, key: str) -> Conveyor:
        return _unless_removed(self.instance.conveyors[key], "conveyor", key)


def _unless_removed(part: _Part, noun: str, key: str) -> _Part:
    if not part.is_valid:
        raise InvalidOperationError("absent", f"the {noun} {show(key)} has been removed")
    return part
