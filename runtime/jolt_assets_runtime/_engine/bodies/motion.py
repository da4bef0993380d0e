"""The part of a body that places, moves and pushes it."""

from __future__ import annotations

import numpy as np

from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine.arguments import Quaternion, Vector, VectorLike, as_quaternion, as_vector
from jolt_assets_runtime._engine.bodies.handle import BodyHandle
from jolt_assets_runtime._engine.bodies.table import Bodies, Motion
from jolt_assets_runtime._engine.dynamics.integration import within_limits
from jolt_assets_runtime._engine.errors import InvalidOperationError
from jolt_assets_runtime._engine.math import Floats, cross, to_euler, to_matrix, turn_between


class MovingBody(BodyHandle):
    __slots__ = ()

    @property
    def position(self) -> Vector:
        """The body's origin in the world, in metres. Setting it is a jump, which wakes what was near."""
        bodies, slot = self._place()
        return as_vector(bodies.origin[slot])

    @position.setter
    def position(self, position: VectorLike) -> None:
        self.set_transform(position, self.rotation)

    @property
    def rotation(self) -> Quaternion:
        """The body's rotation, as a unit quaternion [x, y, z, w]. It can be set to three Euler angles too."""
        bodies, slot = self._place()
        return as_quaternion(bodies.rotation[slot])

    @rotation.setter
    def rotation(self, rotation: VectorLike) -> None:
        self.set_transform(self.position, rotation)

    @property
    def rotation_euler(self) -> Vector:
        """The body's rotation, in degrees about the world's X, then Y, then Z axis."""
        bodies, slot = self._place()
        return as_vector(to_euler(bodies.rotation[slot]))

    @rotation_euler.setter
    def rotation_euler(self, degrees: VectorLike) -> None:
        self.rotation = check.vector(degrees, "rotation_euler")

    @property
    def transform(self) -> tuple[Vector, Quaternion]:
        """The position and the rotation."""
        return self.position, self.rotation

    def set_transform(self, position: VectorLike, rotation: VectorLike) -> None:
        """Jump to a pose, keeping the velocities. Its controls come along."""
        slot = self._place()[1]
        pose = check.vector(position, "position"), check.rotation(rotation, "rotation")
        self._world._simulation().jump(slot, *pose)

    @property
    def center_of_mass(self) -> Vector:
        """The centre of mass, in the world's frame."""
        bodies, slot = self._place()
        return as_vector(bodies.position[slot])

    @property
    def center_of_mass_offset(self) -> Vector:
        """The shift of the centre of mass that was given at creation, in the body's frame."""
        bodies, slot = self._place()
        return as_vector(bodies.center_offset[slot])

    @property
    def velocity(self) -> Vector:
        """The velocity of the centre of mass, in m/s. Jolt holds it to 500 m/s."""
        bodies, slot = self._place()
        return as_vector(bodies.velocity[slot, :3])

    @velocity.setter
    def velocity(self, velocity: VectorLike) -> None:
        self._set_velocity("velocity", slice(0, 3), velocity)

    @property
    def angular_velocity(self) -> Vector:
        """The spin about the world's axes, in rad/s. Jolt holds it to 15π rad/s."""
        bodies, slot = self._place()
        return as_vector(bodies.velocity[slot, 3:])

    @angular_velocity.setter
    def angular_velocity(self, velocity: VectorLike) -> None:
        self._set_velocity("angular_velocity", slice(3, 6), velocity)

    def move_kinematic(
        self, position: VectorLike, rotation: VectorLike | None = None, seconds: float | None = None
    ) -> None:
        """Give a kinematic body the velocities that bring it to a pose in `seconds`, by default one fixed step.

        It pushes and carries what it meets. As in Jolt, it keeps those velocities afterwards.
        """
        bodies, slot = self._place_if("move_kinematic", Motion.KINEMATIC)
        origin = check.vector(position, "position")
        goal = bodies.rotation[slot] if rotation is None else check.rotation(rotation, "rotation")
        duration = self._world._settings.fixed_step if seconds is None else check.positive(seconds, "seconds")
        path = origin + to_matrix(goal) @ bodies.local_center[slot] - bodies.position[slot]
        velocity = np.concatenate([path, turn_between(bodies.rotation[slot], goal)]) / duration
        bodies.velocity[slot] = check.vector(velocity, "the velocity to get there", 6)
        if velocity.any():
            bodies.wake(np.array([slot]))

    def add_force(self, force: VectorLike, at: VectorLike | None = None) -> None:
        """Apply a force for the next step, in N, at a point in the world or else at the centre of mass."""
        self._add_force(self._wrench("force", force, at, local=False))

    def add_force_local(self, force: VectorLike, at: VectorLike | None = None) -> None:
        """Apply a force for the next step, in N, with the force and the point in the body's frame."""
        self._add_force(self._wrench("force", force, at, local=True))

    def add_torque(self, torque: VectorLike) -> None:
        """Apply a torque for the next step, in N·m about the world's axes."""
        self._add_force(self._couple("torque", torque))

    def add_impulse(self, impulse: VectorLike, at: VectorLike | None = None) -> None:
        """Apply an impulse at once, in N·s, at a point in the world or else at the centre of mass."""
        self._add_impulse(self._wrench("impulse", impulse, at, local=False))

    def add_impulse_local(self, impulse: VectorLike, at: VectorLike | None = None) -> None:
        """Apply an impulse at once, in N·s, with the impulse and the point in the body's frame."""
        self._add_impulse(self._wrench("impulse", impulse, at, local=True))

    def add_angular_impulse(self, impulse: VectorLike) -> None:
        """Apply an angular impulse at once, in N·m·s about the world's axes."""
        self._add_impulse(self._couple("angular impulse", impulse))

    def _place_if(self, request: str, *motions: Motion) -> tuple[Bodies, int]:
        bodies, slot = self._place()
        if (motion := Motion(bodies.motion[slot])) not in motions:
            needed = " or ".join(motion.name.lower() for motion in motions)
            message = f"needs a {needed} body, but this one is {motion.name.lower()}"
            raise InvalidOperationError("wrong-motion", message, request)
        return bodies, slot

    def _set_velocity(self, name: str, half: slice, value: VectorLike) -> None:
        bodies, slot = self._place_if(name, Motion.KINEMATIC, Motion.DYNAMIC)
        velocity = np.zeros(6)
        velocity[half] = check.vector(value, name)
        bodies.velocity[slot, half] = within_limits(velocity)[0, half]
        if velocity.any():
            bodies.wake(np.array([slot]))

    def _wrench(self, name: str, value: VectorLike, at: VectorLike | None, *, local: bool) -> Floats:
        """Return a push at a point as the same push at the centre of mass and a moment about it."""
        bodies, slot = self._place_if(name, Motion.DYNAMIC)
        push = check.vector(value, name)
        center = (bodies.local_center if local else bodies.position)[slot]
        wrench = np.array([push, cross(np.zeros(3) if at is None else check.vector(at, "at") - center, push)])
        return (wrench @ bodies.matrix[slot].T if local else wrench).ravel()

    def _couple(self, name: str, value: VectorLike) -> Floats:
        self._place_if(name, Motion.DYNAMIC)
        return np.concatenate([np.zeros(3), check.vector(value, name)])

    def _add_force(self, wrench: Floats) -> None:
        bodies, slot = self._place()
        bodies.force[slot] += wrench
        bodies.wake(np.array([slot]))

    def _add_impulse(self, wrench: Floats) -> None:
        bodies, slot = self._place()
        change = np.concatenate([wrench[:3] * bodies.inverse_mass[slot], bodies.inverse_inertia[slot] @ wrench[3:]])
        bodies.velocity[slot] = within_limits(bodies.velocity[slot] + change)[0]
        bodies.wake(np.array([slot]))
