"""`check_fit`: from an asset's and a model's file to findings."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from jolt_assets._base.config import Config
from jolt_assets._base.convert_options import check_arguments
from jolt_assets._base.errors import InputError, InvalidAssetError
from jolt_assets._base.files import StrPath
from jolt_assets._base.findings import Finding, Severity
from jolt_assets._base.formats import DEFAULT_UP
from jolt_assets._base.lengths import DEFAULT_OPENING, DEFAULT_TOLERANCE, parse_length
from jolt_assets._check.loading import load
from jolt_assets._check.policy import display_path, file_report
from jolt_assets._check.source import Source
from jolt_assets._convert.options import Hints, Origin, choose_options
from jolt_assets._convert.tuning.file import read_tuning
from jolt_assets._fit.measuring import measure
from jolt_assets._fit.result import FitReport
from jolt_assets._fit.source_model import Identity, SourceModel
from jolt_assets._geometry.vectors import Floats


def check_fit(
    asset: StrPath,
    model: StrPath,
    *,
    tolerance: float | str | None = None,
    opening: float | str | None = None,
    up: Literal["y", "z"] | None = None,
    scale: float | None = None,
    mirror_x: bool | None = None,
    hints: Hints | None = None,
    origin: Origin | None = None,
    blender: StrPath | None = None,
    config: Config | None = None,
) -> FitReport:
    """Measure an asset's shapes against the visible model, and report invisible walls and missing collision.

    Args:
        asset: A document. If it has errors, they are the findings and nothing is measured.
        model: The file that the game draws, in any format that `convert` reads.
        tolerance: How far a shape may be from the model: metres, or a share of its diagonal. Left out: "2%".
        opening: The radius of the ball that explores the model. A gap that it can't enter is closed. Left out: "5%".
        up, scale, mirror_x, hints, blender: How to read the model, as for `convert`, which includes its `.toml`.
        origin: What `convert` was given for it. Left out: the one that puts the shapes on the model.
        config: Supplies `mirror_x`, and the warnings to ignore.

    Raises InputError for a bad option, or a file that can't be read.
    """
    path = Path(asset)
    config = config or Config()
    checker = FitChecker(config, tolerance=tolerance, opening=opening, origin=origin)
    if path.suffix.lower() in (*DEFAULT_UP, ".jcol"):
        raise InputError("bad-option", "the asset comes first, and must be a JSON document", str(path))
    source = checker.read(model, up=up, scale=scale, mirror_x=mirror_x, hints=hints, blender=blender)
    return checker.check(path, source).report


class Checked(NamedTuple):
    """An asset's report, and what a picture of it needs."""

    report: FitReport
    places: dict[Finding, Floats]
    """For each finding, the (n, 3) points that it is about."""
    origin: Floats | None = None
    """The point of the placed model that is the asset's origin."""


class FitChecker:
    """Reads models and checks assets against them. The options are those of `check_fit`."""

    def __init__(
        self,
        config: Config,
        *,
        tolerance: float | str | None = None,
        opening: float | str | None = None,
        origin: Origin | None = None,
    ) -> None:
        self._config = replace(config, profile="default")  # a misfit is no matter of whose format it is
        self._flags = {"tolerance": tolerance, "opening": opening, "origin": origin}
        check_arguments(self._flags)

    def read(
        self,
        model: StrPath,
        *,
        up: Literal["y", "z"] | None,
        scale: float | None,
        mirror_x: bool | None,
        hints: Hints | None,
        blender: StrPath | None,
    ) -> SourceModel:
        """Return the model in a file. Raises InputError if it can't be read."""
        tuning = read_tuning(Path(model))
        if error := next((finding for finding in tuning.findings if finding.severity is Severity.ERROR), None):
            raise InputError(error.code, error.message, f"{error.path}:{error.line}" if error.line else error.path)
        flags = {"up": up, "scale": scale, "mirror_x": mirror_x, "hints": hints, "blender": blender}
        options = choose_options(flags | self._flags, tuning.options, {}, self._config)
        return SourceModel(Path(model), options, tuning)

    def check(self, path: Path, model: SourceModel) -> Checked:
        """Measure a document against a model, or report the document's errors."""
        name = display_path(path)
        try:
            document = load(path)
        except InvalidAssetError as error:
            errors = tuple(finding for finding in error.findings if finding.severity is Severity.ERROR)
            return Checked(FitReport(path=name, findings=errors), {})
        source = Source.read(path)
        identity = Identity.of(path, source.data)
        options = model.options
        tolerance = parse_length(options.tolerance or DEFAULT_TOLERANCE, "--tolerance")
        opening = parse_length(options.opening or DEFAULT_OPENING, "--opening")
        origin = options.origin if options.rank("origin") else None
        measured = measure(document, identity, model, tolerance, opening, origin)
        findings = file_report(
            path, (fault.problem for fault in measured.faults), source.finding, self._config
        ).findings
        places = {source.finding(problem, name): points for problem, points in measured.faults}
        return Checked(FitReport(path=name, findings=findings, fit=measured.fit), places, measured.origin)
