"""Pydantic models of a document, for building and changing assets in code.

A model checks each value's type and range when it is made. Rules that span fields or records are
checked by `jolt_assets.validate`, and by `load` and `save`.
"""

from jolt_assets.models._bodies import Body, BodyOptions, ImpactSensor
from jolt_assets.models._controls import (
    Button,
    Control,
    Crank,
    Joystick,
    Knob,
    Lever,
    PullHandle,
    Slider,
    Switch,
    Wheel,
)
from jolt_assets.models._document import Document
from jolt_assets.models._drives import (
    AngularDetent,
    AngularDrive,
    JoystickDetent,
    LinearDetent,
    LinearDrive,
    PeriodicDetents,
)
from jolt_assets.models._joints import (
    BallJoint,
    HingeDrive,
    HingeJoint,
    Joint,
    Motor,
    RopeJoint,
    SliderDrive,
    SliderJoint,
    Spring,
    SpringJoint,
    WeldJoint,
)
from jolt_assets.models._shapes import (
    Box,
    Capsule,
    Convex,
    Cylinder,
    HeightField,
    Mesh,
    Plane,
    Shape,
    Sphere,
    TaperedCapsule,
    TaperedCylinder,
)
from jolt_assets.models._world import Conveyor, Layer, Settings

__all__ = [
    "AngularDetent",
    "AngularDrive",
    "BallJoint",
    "Body",
    "BodyOptions",
    "Box",
    "Button",
    "Capsule",
    "Control",
    "Convex",
    "Conveyor",
    "Crank",
    "Cylinder",
    "Document",
    "HeightField",
    "HingeDrive",
    "HingeJoint",
    "ImpactSensor",
    "Joint",
    "Joystick",
    "JoystickDetent",
    "Knob",
    "Layer",
    "Lever",
    "LinearDetent",
    "LinearDrive",
    "Mesh",
    "Motor",
    "PeriodicDetents",
    "Plane",
    "PullHandle",
    "RopeJoint",
    "Settings",
    "Shape",
    "Slider",
    "SliderDrive",
    "SliderJoint",
    "Sphere",
    "Spring",
    "SpringJoint",
    "Switch",
    "TaperedCapsule",
    "TaperedCylinder",
    "WeldJoint",
    "Wheel",
]
