"""A rigid-body engine on numpy and scipy that follows the rules of Jolt Physics."""

from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from jolt_assets_runtime._report.run import write_report
    from jolt_assets_runtime._verify.run import verify, verify_each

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
    "verify",
    "verify_each",
    "write_report",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Verification is built on the names above, and a program that only simulates need not load it."""
        if name == "write_report":
            from jolt_assets_runtime._report.run import write_report

            return write_report
        if name not in ("verify", "verify_each"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from jolt_assets_runtime._verify import run

        return getattr(run, name)
