"""A toolchain for Jolt Physics assets.

The public API is what this module, `jolt_assets.models` and `jolt_assets.jcol` list in `__all__`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from jolt_assets._version import __version__

if TYPE_CHECKING:
    from jolt_assets._addon.archive import write_blender_addon
    from jolt_assets._base.config import Config
    from jolt_assets._base.errors import InputError, InvalidAssetError, JoltAssetsError
    from jolt_assets._base.findings import (
        Basis,
        Change,
        FileReport,
        Finding,
        ModelOrigin,
        PropertyChange,
        Report,
        Severity,
        TrialSummary,
    )
    from jolt_assets._base.reference import explain
    from jolt_assets._check.fix import FixResult, fix
    from jolt_assets._check.loading import load, save
    from jolt_assets._check.run import validate, validate_each
    from jolt_assets._check.summary import LimitUse, Summary, inspect
    from jolt_assets._convert.result import Conversion, ObjectOutcome
    from jolt_assets._convert.run import convert
    from jolt_assets._cook.run import CookResult, cook
    from jolt_assets._diff.result import Diff, Difference, FileDiff
    from jolt_assets._diff.run import diff
    from jolt_assets._export.run import Export, export
    from jolt_assets._fit.result import Fit, FitReport
    from jolt_assets._fit.run import check_fit
    from jolt_assets._format.schema import json_schema, scenario_schema
    from jolt_assets._project.building.result import BuildReport, BuiltModel
    from jolt_assets._project.building.run import build
    from jolt_assets.models import Document

__all__ = [
    "Basis",
    "BuildReport",
    "BuiltModel",
    "Change",
    "Config",
    "Conversion",
    "CookResult",
    "Diff",
    "Difference",
    "Document",
    "Export",
    "FileDiff",
    "FileReport",
    "Finding",
    "Fit",
    "FitReport",
    "FixResult",
    "InputError",
    "InvalidAssetError",
    "JoltAssetsError",
    "LimitUse",
    "ModelOrigin",
    "ObjectOutcome",
    "PropertyChange",
    "Report",
    "Severity",
    "Summary",
    "TrialSummary",
    "__version__",
    "build",
    "check_fit",
    "convert",
    "cook",
    "diff",
    "explain",
    "export",
    "fix",
    "inspect",
    "json_schema",
    "load",
    "save",
    "scenario_schema",
    "validate",
    "validate_each",
    "write_blender_addon",
]

# Names are imported on first use, so that a command pays only for what it runs.
_HOMES = {
    "_addon.archive": ("write_blender_addon",),
    "_check.loading": ("load", "save"),
    "_base.config": ("Config",),
    "_convert.result": ("Conversion", "ObjectOutcome"),
    "_convert.run": ("convert",),
    "_cook.run": ("CookResult", "cook"),
    "_diff.result": ("Diff", "Difference", "FileDiff"),
    "_diff.run": ("diff",),
    "_base.errors": ("InputError", "InvalidAssetError", "JoltAssetsError"),
    "_export.run": ("Export", "export"),
    "_base.findings": (
        "Basis",
        "Change",
        "FileReport",
        "Finding",
        "ModelOrigin",
        "PropertyChange",
        "Report",
        "Severity",
        "TrialSummary",
    ),
    "_fit.result": ("Fit", "FitReport"),
    "_fit.run": ("check_fit",),
    "_check.fix": ("FixResult", "fix"),
    "_base.reference": ("explain",),
    "_format.schema": ("json_schema", "scenario_schema"),
    "_check.summary": ("LimitUse", "Summary", "inspect"),
    "_check.run": ("validate", "validate_each"),
    "_project.building.result": ("BuildReport", "BuiltModel"),
    "_project.building.run": ("build",),
    "models": ("Document",),
}

if not TYPE_CHECKING:  # a type checker would take any misspelt name for one of these

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
