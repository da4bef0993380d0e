"""A rigid-body engine on numpy and scipy that follows the rules of Jolt Physics."""

from typing import TYPE_CHECKING

from jolt_assets_runtime._engine.bodies.body import Body
from jolt_assets_runtime._engine.controls.control import Control, ControlEvent
from jolt_assets_runtime._engine.controls.records import get_control
from jolt_assets_runtime._engine.conveyors.conveyor import Conveyor
from jolt_assets_runtime._engine.debug import DebugShape
from jolt_assets_runtime._engine.errors import InvalidOperationError, InvalidValueError, PhysicsError, StaleHandleError
from jolt_assets_runtime._engine.events import Collision, Impact
from jolt_assets_runtime._engine.instance import Instance
from jolt_assets_runtime._engine.joints.joint import Joint
from jolt_assets_runtime._engine.joints.links import Link, Links
from jolt_assets_runtime._engine.layers import Layers
from jolt_assets_runtime._engine.raycast import RayHit
from jolt_assets_runtime._engine.shapes.shape import Shape
from jolt_assets_runtime._engine.world import World

if TYPE_CHECKING:
    from jolt_assets_runtime._report.run import write_report
    from jolt_assets_runtime._verify.run import mend, verify, verify_each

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
    "mend",
    "verify",
    "verify_each",
    "write_report",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import verification and the report on first use, so that a program that only simulates need not load them."""
        if name == "write_report":
            from jolt_assets_runtime._report.run import write_report

            return write_report
        if name not in ("mend", "verify", "verify_each"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from jolt_assets_runtime._verify import run

        return getattr(run, name)
