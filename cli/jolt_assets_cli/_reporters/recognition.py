"""Telling a report of ours, in any format, from somebody else's file."""

from __future__ import annotations

import re

from jolt_assets._base.decoding import decode_text
from jolt_assets._base.writing.kinds import Existing, json_pattern, written_by

_TALLY = r"Checked [\d,]+ files?: (no findings|[\d,]+ \w+(, [\d,]+ \w+)*)\."
_VERIFICATION = r".*(: (fixed|would fix) \[[a-z0-9-]+\]: |: trials\s)"
_LINES_START = re.compile(
    rf"{_TALLY}|::(error|warning|notice)[ :]|.*: (error|warning|note)\[[a-z0-9-]+\]: |{_VERIFICATION}"
)
_LINES_END = re.compile(rf"(\A|\n){_TALLY}(\n(`jolt-assets |Another tool seems ).*)*\s*\Z")
_JSON_START = json_pattern(r' \{ "files" : \[ (\]|\{ "path" :)')
_JSON_END = json_pattern(r'"summary" : \{ "ok" : \w+ , "files" : \d+ , "errors" : \d+ , "warnings" : \d+ , "notes" :')
_SARIF_START = json_pattern(r' \{[^{]*"runs" : \[ \{ "tool" : \{ "driver" : \{ "name" : "jolt-assets"')
_JUNIT_START = re.compile(r'<\?xml[^>]*>\s*<testsuites [^>]*name="jolt-assets"[^>]*>\s*<testsuite name="jolt-assets"')


def _is_report(file: Existing) -> bool:
    if _SARIF_START.match(file.head):
        return not _is_merged(file, r'"driver"\s*:')
    if _JUNIT_START.match(file.head):
        return not _is_merged(file, r"<testsuite\s")
    if _JSON_START.match(file.head):
        return bool(_JSON_END.search(file.tail))
    return bool(_LINES_START.match(file.head) and _LINES_END.search(file.tail))


def _is_merged(file: Existing, once_for_each_tool: str) -> bool:
    """Tell whether other tools' results have been added to ours."""
    return len(re.findall(once_for_each_tool, decode_text(file.content).text)) > 1


REPORT = written_by("`validate`, `verify` or `check-fit`", _is_report)
