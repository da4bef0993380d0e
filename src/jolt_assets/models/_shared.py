"""What the runtime takes from the models, beside their public names."""

from jolt_assets.models._base import Model, new_id
from jolt_assets.models._bodies import ROOT_KEY
from jolt_assets.models._controls import AnyControl, LinearControl, RotaryControl
from jolt_assets.models._joints import DEFAULT_JOINT_TYPE, AxisJoint, DistanceJoint
from jolt_assets.models._values import ALONG_Y, IDENTITY, ORIGIN, UUID_PATTERN, Motion
from jolt_assets.models._world import DEFAULT_LAYER
