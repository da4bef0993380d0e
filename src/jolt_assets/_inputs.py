"""The files that a run rests on, worked out without running it."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from jolt_assets import _limits as limits
from jolt_assets._buffer_paths import BufferPathError, buffer_parts
from jolt_assets._config import CONFIG_NAME, Config
from jolt_assets._errors import InputError
from jolt_assets._files import StrPath, is_lfs_pointer, read_if_present
from jolt_assets._jcol_container import has_signature
from jolt_assets._jsontext.decoding import decode_text
from jolt_assets._scenarios.names import is_scenario

_GLB_HEADER_BYTES = 20  # they end in the length and the type of the JSON chunk


def used_by_document(path: Path) -> list[Path]:
    """A document's buffers, or a scenario's asset, whether or not they exist."""
    return list(_below(path.parent, _values("asset" if is_scenario(path) else "buffer", read_if_present(path))))


def used_by_model(path: Path) -> list[Path]:
    """The buffers and images that a glTF keeps in files of their own."""
    if path.suffix.lower() not in (".gltf", ".glb"):
        return []
    return list(_below(path.parent, map(unquote, _values("uri", _gltf_json(path)))))


def gltf_generator(path: Path) -> str | None:
    """The program that wrote a glTF: empty if it does not say, and None if the file is no glTF."""
    text = _gltf_json(path)
    return next(_values("generator", text), "") if b'"asset"' in text else None


def config_places(paths: Iterable[StrPath]) -> list[Path]:
    """Everywhere that a config for some paths could be, with more than `Config.find` would try."""
    starts = [Path(os.path.abspath(path)) for path in (*paths, os.curdir)]
    return sorted({folder / CONFIG_NAME for start in starts for folder in (start, *start.parents)})


def schema_files(config: Config) -> list[Path]:
    """A config's schemas, with the files that they name."""
    schemas = [config.root / path for path in config.schemas]
    return [file for schema in schemas for file in (schema, *_used_by_schema(schema))]


def protect_inputs(output: Path | None, inputs: Iterable[StrPath] = (), *, assets: bool = True) -> None:
    """Raise InputError if `output` would replace an input or, with `assets`, any document, scenario or buffer."""
    # The file that a write would reach, even by way of a folder that is not there.
    if output is None or not os.path.isfile(written := os.path.realpath(output)):
        return
    for path in inputs:
        with suppress(OSError, ValueError):
            if os.path.samefile(path, written):
                raise InputError("bad-option", "the output is an input itself, which would be lost", str(output))
    if assets and _is_asset(Path(written)):
        raise InputError("bad-option", "the output would replace an asset. Choose another name.", str(output))


def _is_asset(path: Path) -> bool:
    from jolt_assets._validation.source import Source  # brings in pydantic

    if is_scenario(path) or path.suffix.lower() == ".jcol" or has_signature(path):
        return True
    if path.suffix.lower() != ".json":
        return False
    content = read_if_present(path)
    # An earlier report in text may quote a document's `format` line.
    starts_as_json = decode_text(content).text.lstrip().startswith(("{", "[", "/*", "//"))
    return is_lfs_pointer(content) or (starts_as_json and Source(content).is_ours)


def _used_by_schema(path: Path) -> list[Path]:
    """The files that a JSON Schema's `$ref`s name, and those that theirs do."""
    found = [path]
    for schema in found:  # which grows
        content = read_if_present(schema)
        bases = [name.rpartition("/")[0] + "/" for name in _values("$id", content)]
        names = [unquote(name.partition("#")[0]) for name in _values("$ref", content)]
        names += [name.removeprefix(base) for name in names for base in bases]
        found += sorted({*_below(schema.parent, names), *_below(path.parent, names)}.difference(found))
    return found[1:]


def _gltf_json(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                if (header := file.read(_GLB_HEADER_BYTES)).startswith(b"glTF"):
                    return file.read(min(int.from_bytes(header[12:16], "little"), path.stat().st_size))
    return read_if_present(path, limits.MAX_MESH_FILE_BYTES)


def _values(field: str, content: bytes) -> Iterator[str]:
    """The short strings that a field has anywhere in some JSON, which may be broken or half written."""
    for match in re.finditer(rf'"{re.escape(field)}"\s*:\s*("(?:[^"\\]|\\.){{1,1024}}")', decode_text(content).text):
        with suppress(ValueError):
            yield json.loads(match[1])


def _below(folder: Path, references: Iterable[str]) -> Iterator[Path]:
    for reference in dict.fromkeys(references):
        with suppress(BufferPathError):
            yield folder.joinpath(*buffer_parts(reference))
