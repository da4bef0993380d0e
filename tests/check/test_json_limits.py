"""What a JSON text may hold is measured before it is parsed."""

import gc
import json

import pytest

from jolt_assets._base import limits
from jolt_assets._format.jsontext.formatting import format_json
from jolt_assets._format.jsontext.parsing import FaultKind, parse_json
from tests.support.documents import codes, document, findings


@pytest.mark.parametrize("comment", ["", '/* [[[[ " */'])
def test_arrays_and_objects_are_counted_outside_strings(comment, monkeypatch):
    monkeypatch.setattr(limits, "MAX_JSON_CONTAINERS", 10)
    monkeypatch.setattr("jolt_assets._format.jsontext.extent._BYTES_AT_ONCE", 3)
    data = document(name='[{\\"[{' * 20 + "\\", extra=[[], {}, [], [], []])  # with the shape's, there are ten
    assert "file-too-large" not in codes(comment + json.dumps(data))
    data["extra"].append([])
    (finding,) = findings(comment + json.dumps(data), profile="upstream", select=["invalid-key"])
    assert (finding.code, finding.severity) == ("file-too-large", "error")
    assert "more than 10 arrays and objects" in finding.message


@pytest.mark.parametrize("item", [[], {}, [[]], [0], {"": []}])
def test_our_writer_reaches_the_size_limit_before_that_on_arrays(item):
    text = format_json(document(extra=[item] * 1000))
    assert len(text) / (text.count("[") + text.count("{")) >= limits.MAX_DOCUMENT_BYTES / limits.MAX_JSON_CONTAINERS


def test_only_so_many_faults_of_a_kind_are_kept_and_the_rest_is_still_read(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT_FAULTS", 2)
    parsed = parse_json("[" + "[NaN,], # no\r\n" * 5 + "7]")
    kinds = [FaultKind.COMMENT, FaultKind.TRAILING_COMMA, FaultKind.NON_FINITE]
    assert [fault.kind for fault in parsed.faults] == [kind for kind in kinds for _ in range(2)]
    assert parsed.value[5:] == [7]


@pytest.mark.parametrize("end", ["]", ""])
def test_the_collector_runs_again_after_a_large_text(end):
    assert bool(parse_json("[" + " " * limits.MEBIBYTE + end).faults) == (not end)
    assert gc.isenabled()
