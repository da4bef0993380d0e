"""What verification takes from the library to trace a finding to its model."""

from jolt_assets._convert.steps import draft_conversion
from jolt_assets._convert.tuning.origins import Origins
