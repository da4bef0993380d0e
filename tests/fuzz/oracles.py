"""What must hold for any input. Each takes bytes and a scratch folder, and returns whether the input was accepted."""

import json
import shutil
import zlib

import pytest

from jolt_assets import Config, InputError, InvalidAssetError, convert, fix, inspect, jcol, load, save, validate
from jolt_assets._base.decoding import decode_text
from jolt_assets._check.rules.scenarios import frame_rate
from jolt_assets._check.scenario_file import read_scenario
from jolt_assets._format.jsontext.parsing import parse_json
from jolt_assets._format.jsontext.positions import Lines
from jolt_assets_runtime._verify.scenarios import run_scenario
from tests.convert.modelling import EXPORTS
from tests.fuzz.seeds import STUDIO_SCHEMA
from tests.support.documents import cube, document, write
from tests.support.scenarios import RIG

_MOST_STEPS = 12
_DECODER = json.JSONDecoder(parse_int=float)


def furnish(folder):
    """Write the files that seeds refer to."""
    write(folder / "buffers" / "cube.jcol", jcol.encode(jcol.ConvexGeometry(cube())))
    write(folder / "studio.schema.json", STUDIO_SCHEMA)
    write(folder / "parts" / "text.json", {"$defs": {"text": {"type": "string"}}})
    write(folder / "sound.json", document(name="A"))
    for path in (RIG, EXPORTS / "ngons.bin"):
        shutil.copy(path, folder)


def _pick(data, choices):
    """A choice that the input makes itself, so that a find can be replayed."""
    return choices[zlib.crc32(data) % len(choices)]


def buffer(data, folder):
    path = write(folder / "a.jcol", data)
    report = validate(path)
    try:
        geometry = jcol.decode(data)
    except jcol.JcolError as error:
        assert [finding.code for finding in report.findings] == [error.code]
        return False
    assert len(jcol.encode(geometry)) == len(data)
    assert inspect(path).report == report.files[0]
    return report.ok


def json_positions(data, _folder):
    """We accept what the standard library does, and each position points at the value that it gives."""
    text = decode_text(data).text
    parsed, lines = parse_json(text), Lines(text)
    for fault in parsed.faults:
        assert _offset(text, *lines.place(fault.offset)[:2]) == fault.offset
    try:
        expected = _DECODER.decode(text)
    except (ValueError, RecursionError):
        assert parsed.faults
        if parsed.locator is None:
            return False
        expected = _DECODER.decode(parsed.locator.text)  # with comments and trailing commas blanked
    if parsed.locator is None:
        assert [fault.kind.name[:4] for fault in parsed.faults] == ["TOO_"]
        return False
    assert len(parsed.locator.text) == len(text)
    for path, value in _values(expected):
        member = parsed.locator.find(path)
        assert _value_at(parsed.locator.text, member.value_start) == repr(value)
        if path and isinstance(path[-1], str):
            assert _value_at(text, member.start) == repr(path[-1])
        place = lines.place(member.value_start)
        assert _offset(text, place.line, place.column) == member.value_start
        assert place.excerpt[place.excerpt_offset] == text[member.value_start]
    return not parsed.faults


def _values(value, path=()):
    yield path, value
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from _values(value[step], (*path, step))


def _value_at(text, offset):
    return repr(_DECODER.raw_decode(text, offset)[0])  # as text, in which NaN equals itself


def _offset(text, line, column):
    lines = text.encode("utf-8", "surrogatepass").splitlines(keepends=True)  # bytes know only CR and LF
    return len(b"".join(lines[: line - 1]).decode("utf-8", "surrogatepass")) + column - 1


def _check_places(data, findings):
    """A finding's line and column are those of the value at its pointer, or of that value's name."""
    text = decode_text(data).text
    if parse_json(text).faults:
        return
    root = _DECODER.decode(text)
    for finding in findings:
        if not finding.pointer:
            continue
        value = root
        for part in finding.pointer.split("/")[1:]:
            step = int(part) if isinstance(value, list) else part.replace("~1", "/").replace("~0", "~")
            if isinstance(value, dict) and step not in value:
                break  # a default is at fault
            value = value[step]
        assert _value_at(text, _offset(text, finding.line, finding.column)) in (repr(value), repr(step))


def asset(data, folder):
    path = write(folder / "a.json", data)
    (report,) = validate(path).files
    _check_places(data, report.findings)
    also = _pick(data, ["inspect", "fix", "load", "upstream"])
    if also == "inspect":
        assert inspect(path).report == report
    elif also == "fix":
        assert len(fix(path, write=False)[0].remaining.findings) <= len(report.findings)
    elif also == "upstream":
        assert validate(path, config=Config(profile="upstream")).ok or not report.passes()
    elif report.passes():
        save(load(path), path)
        assert validate(path).ok
    else:
        with pytest.raises(InvalidAssetError):
            load(path)
    return report.passes()


def scenario(data, folder):
    path = write(folder / "a.scenario.json", data)
    file = read_scenario(path)
    _check_places(data, file.report(Config()).findings)
    if file.runnable and file.runnable[0].duration * frame_rate(file.runnable[1]) <= _MOST_STEPS:
        _check_places(data, run_scenario(path).findings)
    return file.runnable is not None


def config(data, folder):
    try:
        loaded = Config.load(write(folder / "jolt-assets.toml", data))
        loaded.excludes(folder.joinpath(*"abcdefghijkl", "a.json"))
        validate(folder / "sound.json", config=loaded)
    except InputError:
        return False
    return True


def studio_schema(data, folder):
    try:
        validate(folder / "sound.json", config=Config(schemas=[write(folder / "a.schema.json", data)]))
    except InputError:
        return False
    return True


def model(suffix, data, folder):
    shape = _pick(data, [None, None, None, "convex", "box", "heightfield"])
    try:
        return converts(write(folder / f"a{suffix}", data), shape=shape)
    except InputError as error:
        assert error.code == "missing-extra"
        return False


def converts(path, **options):
    """A model gives findings or documents, and never an invalid document."""
    result = convert(path, **options)
    assert result.ok == bool(result.documents)
    assert all(validate(made).ok for made in result.documents)
    return result.ok
