"""A joint."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from jolt_assets import models
from jolt_assets_runtime._engine.arguments import Vector, as_vector
from jolt_assets_runtime._engine.bodies.body import Body
from jolt_assets_runtime._engine.extras import Extras, copied
from jolt_assets_runtime._engine.joints import settings as joint_settings
from jolt_assets_runtime._engine.joints.handle import RowHandle
from jolt_assets_runtime._engine.joints.poses import JointPoses

if TYPE_CHECKING:
    from jolt_assets_runtime._engine.world import World


class Joint(RowHandle):
    """A handle to one joint of a world. Get one from `World.create_joint`, `Instance.joints` or `Link.joint`."""

    __slots__ = ()
    _NOUN = "joint"

    @property
    def type(self) -> str:
        """The joint's type: "ball", "hinge", "slider", "weld", "rope" or "spring"."""
        return self._settings.type

    @property
    def body_a(self) -> Body | None:
        """The body at end A, or None for the world."""
        return self._end(0)

    @property
    def body_b(self) -> Body | None:
        """The body at end B, or None for the world."""
        return self._end(1)

    @property
    def settings(self) -> models.Joint:
        """A copy of the settings in force, with a length that was left out filled in."""
        return self._settings.model_copy(deep=True)

    @property
    def extras(self) -> Extras:
        """A copy of its record's `extras`, or an empty dict."""
        return copied(self._settings.extras)

    @property
    def value(self) -> float:
        """Where A is relative to B: a hinge's degrees within ±180, a slider's metres, or else the anchors' distance."""
        coordinate = float(self._pose().coordinate[0, 0])
        return math.degrees(coordinate) if self.type == "hinge" else coordinate

    @property
    def anchors(self) -> tuple[Vector, Vector]:
        """The anchor points of A and B, in the world's frame."""
        on_a, on_b = self._pose().anchors[0]
        return as_vector(on_a), as_vector(on_b)

    def update(self, **changes: object) -> None:
        """Change `limits`, `friction`, `motor`, `drive`, `length`, `spring` or `collide`, and wake the bodies.

        A motor replaces a drive and the reverse, None removes one, and a dict may name only some fields.
        """
        settings = self._settings
        new = joint_settings.updated(settings, changes)
        if vars(new) == vars(settings):  # a program that sets its motor in every frame must not keep the bodies awake
            return
        for name in vars(new):  # in place, since a link shares them
            if getattr(new, name) != getattr(settings, name):
                setattr(settings, name, getattr(new, name))
        joint_settings.configure(self._simulation().joints, self._row, settings)

    def destroy(self) -> None:
        """Remove the joint, and wake its bodies. Doing so again does nothing."""
        if self.is_valid:
            self._simulation().joints.remove(self._row)
            del self._world._joint_settings[self._row]

    @property
    def _settings(self) -> models.Joint:
        self._simulation()
        return self._world._joint_settings[self._row]

    def _pose(self) -> JointPoses:
        return JointPoses.of(self._simulation().joints, np.array([self._row]))

    def __repr__(self) -> str:
        return f"<Joint {self._serial}, {self.type if self.is_valid else 'destroyed'}>"


def make_joint(world: World, settings: models.Joint, ends: tuple[int, int]) -> Joint:
    """Make a joint between two different slots. It keeps the checked settings, and changes them."""
    joints = world._simulation().joints
    row = joint_settings.add(joints, settings, ends)
    joint_settings.configure(joints, row, settings)
    world._joint_settings[row] = settings
    return Joint(world, row)
