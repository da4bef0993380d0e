"""The exceptions of the runtime. A call that raises one has changed nothing."""

from jolt_assets import JoltAssetsError


class PhysicsError(JoltAssetsError):
    """The base of the runtime's errors."""


class InvalidValueError(PhysicsError, ValueError):
    """An argument is NaN, out of range or of the wrong kind, or describes no usable shape."""


class InvalidOperationError(PhysicsError):
    """The body or the world cannot do what was asked: a force on a static body, one body too many."""


class StaleHandleError(PhysicsError):
    """The body, joint, link or control has been destroyed, or the world closed."""
