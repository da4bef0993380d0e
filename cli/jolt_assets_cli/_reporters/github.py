"""Findings as GitHub Actions workflow commands, which become annotations on a pull request."""

from __future__ import annotations

from jolt_assets import FileReport
from jolt_assets_cli._console.terminal import visible
from jolt_assets_cli._reporters.base import Reporter, Tally, full_text, location, relative_path

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


class GithubReporter(Reporter):
    def add(self, file: FileReport) -> None:
        path = relative_path(file.path) if file.findings else ""
        for finding in file.findings:
            properties = {
                "file": path,
                "line": finding.line,
                "col": finding.column,
                "title": finding.code,
            }
            listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items() if value)
            # The log shows only the message, so that names the place too.
            message = f"{visible(location(finding))}: " + "\n".join(map(visible, full_text(finding).split("\n")))
            print(f"::{_COMMANDS[finding.severity]} {listed}::{_data(message)}", file=self.stream)

    def finish(self, tally: Tally) -> None:
        if tally.failure:
            print(f"::error::{_data(visible(tally.failure))}", file=self.stream)
        if advice := tally.profile_advice():
            print(f"::notice::{_data(visible(advice))}", file=self.stream)
        print(tally.in_words(), file=self.stream)


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
