"""The models of scenario files."""

from jolt_assets._format.scenarios.actions import (
    Action,
    DriveAction,
    DropAction,
    ForceAction,
    HandAction,
    ImpulseAction,
    PlaceAction,
    PushAction,
    ReleaseAction,
    RemoveAction,
    RunConveyorAction,
    RunMotorAction,
    TurnAction,
)
from jolt_assets._format.scenarios.expectations import (
    CollisionExpectation,
    EventExpectation,
    ExpectationBase,
    JointValueExpectation,
    MotionExpectation,
    PoseExpectation,
    RayExpectation,
    StateExpectation,
    TimedExpectation,
    ValueExpectation,
)
from jolt_assets._format.scenarios.scenario import Scenario
from jolt_assets._format.scenarios.values import step_at
