"""Loading and saving a document, checked either way."""

from __future__ import annotations

from pathlib import Path

from jolt_assets._base import limits
from jolt_assets._base.buffer_paths import BufferPathError, buffer_parts, resolve_buffer
from jolt_assets._base.config import Config
from jolt_assets._base.errors import InputError, InvalidAssetError
from jolt_assets._base.files import FileTooLargeError, StrPath, read_bounded, reason
from jolt_assets._base.writing.guard import Guard, Output
from jolt_assets._base.writing.kinds import new_file
from jolt_assets._check.document import check_source
from jolt_assets._check.policy import file_report
from jolt_assets._check.replacing import any_document
from jolt_assets._check.rules import files
from jolt_assets._check.source import Source, as_finding
from jolt_assets._format.serialization import document_bytes
from jolt_assets.models import Convex, Document, HeightField, Mesh


def load(path: StrPath) -> Document:
    """Read a document, checking it and its buffers.

    Raises InvalidAssetError if it has errors (warnings pass), and InputError if it can't be read.
    """
    path = Path(path)
    try:
        source = Source.read(path)
    except FileTooLargeError as error:
        raise InvalidAssetError([as_finding(files.unreadable(error), str(path))], str(path)) from None
    except OSError as error:
        raise InputError("unreadable-file", f"cannot read the file: {reason(error)}", str(path)) from error
    _raise_on_errors(source, path, path.parent)
    return Document.model_validate(source.data, by_name=False).in_folder(path.parent)


def save(document: Document, path: StrPath, *, force: bool = False) -> None:
    """Write a document atomically, at the lowest version that holds it.

    Its buffers are copied along from `document.folder`. Nothing is written if the document has errors, buffers
    aside (InvalidAssetError), or if a different buffer is in the way (InputError). It replaces any document, and
    another kind of file only with `force`.
    """
    path = Path(path)
    content = document_bytes(document)
    if len(content) > limits.MAX_DOCUMENT_BYTES:
        raise InvalidAssetError([as_finding(files.unreadable(FileTooLargeError(len(content))), str(path))], str(path))
    _raise_on_errors(Source(content), path, folder=None)
    copies = _buffers_to_copy(document, document.folder, path.parent) if document.folder else {}
    buffers = (Output(target, data, new_file) for target, data in copies.items())
    Guard(force=force).write(*buffers, Output(path, content, any_document))


def _raise_on_errors(source: Source, path: Path, folder: Path | None) -> None:
    report = file_report(path, check_source(source, folder).problems, source.finding, Config())
    if not report.passes():
        raise InvalidAssetError(report.findings, str(path))


def _buffers_to_copy(document: Document, old_folder: Path, new_folder: Path) -> dict[Path, bytes]:
    shapes = document.all_shapes()
    references = {shape.buffer for shape in shapes if isinstance(shape, Convex | Mesh | HeightField) and shape.buffer}
    copies = {}
    for reference in sorted(references):
        try:
            content = read_bounded(resolve_buffer(old_folder, reference), limits.MAX_BUFFER_BYTES)
            copy = new_folder.joinpath(*buffer_parts(reference))
            if not copy.exists():
                copies[copy] = content
            elif read_bounded(copy, limits.MAX_BUFFER_BYTES) != content:
                message = "this buffer differs from the document's; remove it, or adopt it with `in_folder`"
                raise InputError("buffer-conflict", message, str(copy))
        except BufferPathError:
            continue  # it has yet to be written, or `validate` will say what is wrong
        except OSError as error:
            raise InputError("unreadable-file", f"cannot copy the buffer: {reason(error)}", reference) from error
    return copies
