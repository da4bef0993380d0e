"""What the report takes from the library to draw and measure source models."""

from jolt_assets._convert.options import Hints
from jolt_assets._fit.problems import INVISIBLE_WALL
from jolt_assets._fit.run import Checked, FitChecker
from jolt_assets._fit.source_model import Identity, SourceModel, pair
