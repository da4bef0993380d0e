"""A toolchain for Jolt Physics assets."""

from jolt_assets._errors import InputError, InvalidAssetError, JoltAssetsError
from jolt_assets._findings import Basis, FileReport, Finding, Report, Severity
from jolt_assets._version import __version__
from jolt_assets.models import Document

__all__ = [
    "Basis",
    "Document",
    "FileReport",
    "Finding",
    "InputError",
    "InvalidAssetError",
    "JoltAssetsError",
    "Report",
    "Severity",
    "__version__",
]
