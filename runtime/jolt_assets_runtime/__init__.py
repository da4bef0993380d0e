"""A rigid-body engine on numpy and scipy that follows the rules of Jolt Physics."""

from jolt_assets_runtime._body import Body
from jolt_assets_runtime._controls.control import Control, ControlEvent
from jolt_assets_runtime._controls.records import get_control
from jolt_assets_runtime._conveyor import Conveyor
from jolt_assets_runtime._debug import DebugShape
from jolt_assets_runtime._errors import InvalidOperationError, InvalidValueError, PhysicsError, StaleHandleError
from jolt_assets_runtime._events import Collision, Impact
from jolt_assets_runtime._instance import Instance
from jolt_assets_runtime._joints.joint import Joint
from jolt_assets_runtime._joints.links import Link, Links
from jolt_assets_runtime._layers import Layers
from jolt_assets_runtime._raycast import RayHit
from jolt_assets_runtime._shapes.shape import Shape
from jolt_assets_runtime._world import World

__all__ = [
    "Body",
    "Collision",
    "Control",
    "ControlEvent",
    "Conveyor",
    "DebugShape",
    "Impact",
    "Instance",
    "InvalidOperationError",
    "InvalidValueError",
    "Joint",
    "Layers",
    "Link",
    "Links",
    "PhysicsError",
    "RayHit",
    "Shape",
    "StaleHandleError",
    "World",
    "get_control",
]
