"""Runs a team's own scenario files."""

from jolt_assets._check.toolkit import is_scenario
from jolt_assets_runtime._verify.scenarios.finding import scenarios_beside
from jolt_assets_runtime._verify.scenarios.run import failures_with, run_scenario

__all__ = ["failures_with", "is_scenario", "run_scenario", "scenarios_beside"]
