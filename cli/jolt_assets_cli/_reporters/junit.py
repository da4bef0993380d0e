"""Findings as JUnit XML: a test case for each file."""

from __future__ import annotations

import re
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from jolt_assets import FileReport, Finding, Severity
from jolt_assets._base.wording import counted
from jolt_assets_cli._reporters.base import Reporter, Tally, full_text, location, relative_path

# XML 1.0 can't hold these, even as character references.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# GitLab's XML parser, libxml2, refuses a text of over 10 MB, and with it the whole report.
_MOST_FINDINGS_LISTED = 1000


class JunitReporter(Reporter):
    def __init__(self, stream: TextIO, strict: bool) -> None:
        super().__init__(stream, strict)
        self._suite = Element("testsuite", name="jolt-assets")

    def add(self, file: FileReport) -> None:
        name = _xml_text(relative_path(file.path))
        case = SubElement(self._suite, "testcase", name=name, classname="jolt-assets", file=name, time="0")
        failing = (Severity.ERROR, Severity.WARNING) if self.strict else (Severity.ERROR,)
        # Many readers show only a case's first failure, so one holds them all.
        if failures := [finding for finding in file.findings if finding.severity in failing]:
            message = failures[0].message
            if len(failures) > 1:
                message += f" (and {len(failures) - 1:,} more)"
            SubElement(case, "failure", message=_xml_text(message), type=failures[0].code).text = _listing(failures)
        if others := [finding for finding in file.findings if finding.severity not in failing]:
            SubElement(case, "system-out").text = _listing(others)

    def finish(self, tally: Tally) -> None:
        if tally.failure:
            case = SubElement(self._suite, "testcase", name="run", classname="jolt-assets", time="0")
            # Jenkins shows the attribute, and GitLab only the text.
            SubElement(case, "error", message=_xml_text(tally.failure)).text = _xml_text(tally.failure)
        errors = "1" if tally.failure else "0"
        totals = {"tests": str(len(self._suite)), "failures": str(tally.failed_files), "errors": errors, "time": "0"}
        self._suite.attrib |= {**totals, "skipped": "0"}
        root = Element("testsuites", totals, name="jolt-assets")
        root.append(self._suite)
        indent(root)
        print('<?xml version="1.0" encoding="UTF-8"?>', tostring(root, "us-ascii").decode(), sep="\n", file=self.stream)


def _listing(findings: list[Finding]) -> str:
    shown = findings[:_MOST_FINDINGS_LISTED]
    entries = [f"{location(found)}: {found.severity}[{found.code}]: {full_text(found)}" for found in shown]
    if hidden := len(findings) - len(shown):
        entries.append(f"{counted(hidden, 'more finding')}; --format json lists all.")
    return _xml_text("\n\n".join(entries))


def _xml_text(text: str) -> str:
    text = text.replace("[[ATTACHMENT|", "[[ATTACHMENT\\x7c")  # GitLab would link to the file named after it
    return _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], text)
