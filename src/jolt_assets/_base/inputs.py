"""The files that a run rests on, worked out without running it."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from jolt_assets._base import limits
from jolt_assets._base.buffer_paths import BufferPathError, buffer_parts
from jolt_assets._base.config import CONFIG_NAME, Config
from jolt_assets._base.decoding import decode_text
from jolt_assets._base.files import StrPath, read_if_present
from jolt_assets._base.formats import is_scenario

_GLB_HEADER_BYTES = 20  # they end in the length and the type of the JSON chunk


def used_by_document(path: Path) -> list[Path]:
    """A document's buffers, or a scenario's asset, whether or not they exist."""
    return list(_below(path.parent, _values("asset" if is_scenario(path) else "buffer", read_if_present(path))))


def buffers_named_in(content: bytes, folder: Path) -> list[Path]:
    """Return the buffers that the text of a document in `folder` names, whether or not they exist."""
    return list(_below(folder, _values("buffer", content)))


def used_by_model(path: Path) -> list[Path]:
    """The buffers and images that a glTF keeps in files of their own."""
    if path.suffix.lower() not in (".gltf", ".glb"):
        return []
    return list(_below(path.parent, map(unquote, _values("uri", _gltf_json(path)))))


def tuning_path(model: Path) -> Path:
    """Return where a model's `.toml` is, if it has one: `crate.glb.toml` beside `crate.glb`."""
    return model.parent / f"{model.name}.toml"


def model_files(path: Path) -> Iterator[Path]:
    """Yield a model, its `.toml` and the files that it names, which are looked for only when they are asked for."""
    yield path
    yield tuning_path(path)
    yield from used_by_model(path)


def config_places(paths: Iterable[StrPath]) -> list[Path]:
    """Return every place where a config for some paths could be, including some that `Config.find` skips."""
    starts = [Path(os.path.abspath(path)) for path in (*paths, os.curdir)]
    return sorted({folder / CONFIG_NAME for start in starts for folder in (start, *start.parents)})


def schema_files(config: Config) -> list[Path]:
    """A config's schemas, with the files that they name."""
    schemas = [config.root / path for path in config.schemas]
    return [file for schema in schemas for file in (schema, *_used_by_schema(schema))]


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
