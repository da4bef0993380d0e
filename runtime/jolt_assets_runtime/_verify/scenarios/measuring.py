"""Expectations about one moment: what the world shows, against what the scenario says."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np

from jolt_assets._base.wording import show
from jolt_assets._format import scenarios as expect
from jolt_assets._parts.controls import CONTROL_PARTS, Rotary
from jolt_assets_runtime._verify.engine import as_quaternion, cross, to_matrix, turn_between
from jolt_assets_runtime._verify.scenarios.stage import Stage

# By unit. The schema's description of `tolerance` gives them too.
_DEFAULT_TOLERANCES: Final = {"°": 1.0, " m": 0.01, "": 0.02}
_ROUNDING: Final = 1e-9  # so that a tolerance of 0 can be met


class Miss(NamedTuple):
    """One field of an expectation that does not hold."""

    field: str
    subject: str
    """What was measured, such as `the value of "start"`."""
    actual: str
    expected: str


Misses: TypeAlias = Iterator[Miss]


def measure(expected: expect.TimedExpectation, stage: Stage) -> list[Miss]:
    """Return the fields of an expectation that do not hold. Raises PhysicsError if what it names is absent."""
    match expected:
        case expect.ValueExpectation():
            control = stage.control(expected.control)
            unit = "°" if issubclass(CONTROL_PARTS[control.type], Rotary) else ""
            return list(_bounded(expected, expected.control, control.value, unit))
        case expect.JointValueExpectation():
            joint = stage.joint(expected.joint)
            is_hinge = joint.type == "hinge"
            return list(_bounded(expected, expected.joint, joint.value, "°" if is_hinge else " m", wraps=is_hinge))
        case expect.StateExpectation():
            return list(_state(expected, stage))
        case expect.PoseExpectation():
            return list(_pose(expected, stage))
        case expect.MotionExpectation():
            return list(_motion(expected, stage))
    assert isinstance(expected, expect.RayExpectation)
    return list(_ray(expected, stage))


def _bounded(
    expected: expect.ValueExpectation | expect.JointValueExpectation,
    key: str,
    value: Any,
    unit: str,
    *,
    wraps: bool = False,
) -> Misses:
    tolerance = _DEFAULT_TOLERANCES[unit] if expected.tolerance is None else expected.tolerance
    subject = f"the value of {show(key)}"
    nearest = value
    if wraps and expected.equals is not None:
        nearest += 360 * round((expected.equals - value) / 360)  # −179° is 2° from 179°
    yield from _near("equals", subject, nearest, expected.equals, tolerance, unit)
    if isinstance(value, tuple):
        subject = f"the tilt of {show(key)}"
        value = math.hypot(*value)
    yield from _within(subject, value, expected.at_least, expected.at_most, unit)


def _state(expected: expect.StateExpectation, stage: Stage) -> Misses:
    control = stage.control(expected.control)
    key = show(expected.control)
    if expected.pressed is not None and control.is_pressed != expected.pressed:
        words = {True: "pressed", False: "released"}
        yield Miss("pressed", key, f"{words[control.is_pressed]}, at {_told(control.value)}", words[expected.pressed])
    if expected.switch_position is not None and control.switch_position != expected.switch_position:
        actual, wanted = (f"in position {index}" for index in (control.switch_position, expected.switch_position))
        yield Miss("switch_position", key, actual, wanted)
    held = f"in {'no detent' if control.detent is None else f'detent {control.detent}'}, at {_told(control.value)}"
    if expected.in_detent is not None and (control.detent is not None) != expected.in_detent:
        yield Miss("in_detent", key, held, "in a detent" if expected.in_detent else "in no detent")
    if expected.detent is not None and control.detent != expected.detent:
        yield Miss("detent", key, held, f"in detent {expected.detent}")


def _pose(expected: expect.PoseExpectation, stage: Stage) -> Misses:
    body = stage.body(expected.body)
    key = show(expected.body)
    subject = f"the position of {key}"
    rotation = np.array(body.rotation)
    yield from _near("position", subject, body.position, expected.position, expected.tolerance, " m")
    yield from _within(subject, body.position, expected.at_least, expected.at_most, " m")
    yield from _along("up", f"the +Z axis of {key}", to_matrix(rotation)[:, 2], expected.up, expected.angle_tolerance)
    if expected.rotation is not None:
        off = math.degrees(math.hypot(*turn_between(rotation, as_quaternion(expected.rotation))))
        if not off <= expected.angle_tolerance + _ROUNDING:
            actual = _told(body.rotation_euler, "°") if len(expected.rotation) == 3 else _told(body.rotation)
            wanted = f"within {expected.angle_tolerance:g}° of {show(expected.rotation)}"
            yield Miss("rotation", f"the rotation of {key}", f"{actual}, {off:.3g}° off", wanted)


def _motion(expected: expect.MotionExpectation, stage: Stage) -> Misses:
    body = stage.body(expected.body)
    key = show(expected.body)
    for name, unit in (("velocity", " m/s"), ("angular_velocity", " rad/s")):
        subject = f"the {name.replace('_', ' ')} of {key}"
        yield from _near(name, subject, getattr(body, name), getattr(expected, name), expected.tolerance, unit)
    if expected.asleep is not None and body.is_active == expected.asleep:
        awake = f"awake, at {_told(math.hypot(*body.velocity), ' m/s')}"
        yield Miss("asleep", key, *((awake, "asleep") if expected.asleep else ("asleep", "awake")))


def _ray(expected: expect.RayExpectation, stage: Stage) -> Misses:
    hit = stage.world.raycast(expected.start, expected.end, layers=expected.layers)
    wanted = "nothing" if expected.hit is None else show(expected.hit)
    if hit is None:
        if expected.hit is not None:
            yield Miss("hit", "the ray's first hit", "nothing", wanted)
    elif expected.hit is None or not stage.is_called(hit.body, expected.hit):
        yield Miss("hit", "the ray's first hit", f"{show(stage.keys[hit.body])}, {hit.distance:.4g} m along", wanted)
    else:
        yield from _near("distance", "the ray's distance", hit.distance, expected.distance, expected.tolerance, " m")
        subject = "the normal at the ray's hit"
        yield from _along("normal", subject, hit.normal, expected.normal, expected.angle_tolerance)


def _near(field: str, subject: str, value: Any, wanted: Any, tolerance: float, unit: str) -> Misses:
    if wanted is not None and not np.linalg.norm(np.subtract(value, wanted)) <= tolerance + _ROUNDING:
        yield Miss(field, subject, _told(value, unit), f"within {tolerance:g}{unit} of {show(wanted)}")


def _within(subject: str, value: Any, least: Any, most: Any, unit: str) -> Misses:
    for field, bound, sign in (("at_least", least, 1), ("at_most", most, -1)):
        if bound is not None and not np.all(sign * np.subtract(value, bound) >= -_ROUNDING):
            yield Miss(field, subject, _told(value, unit), f"{field.replace('_', ' ')} {show(bound)}")


def _along(field: str, subject: str, direction: Any, wanted: Any, degrees: float) -> Misses:
    if wanted is not None:
        one, other = np.array(direction), np.array(wanted)
        off = math.degrees(math.atan2(math.hypot(*cross(one, other)), one @ other))
        if not off <= degrees + _ROUNDING:
            yield Miss(field, subject, f"{_told(direction)}, {off:.3g}° off", f"within {degrees:g}° of {show(wanted)}")


def _told(value: Any, unit: str = "") -> str:
    """Return a measurement as text, without the digits that are noise."""
    if np.ndim(value):
        return f"[{', '.join(map(_told, value))}]{unit}"
    return f"{round(float(value), 5) + 0.0:.5g}{unit}"
