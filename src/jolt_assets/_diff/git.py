"""Serving as Git's diff driver. Git hands over temporary copies of a file, with no buffers beside them."""

from __future__ import annotations

import difflib
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from jolt_assets._base.buffer_paths import buffer_parts
from jolt_assets._base.decoding import decode_text
from jolt_assets._base.errors import InputError, JoltAssetsError
from jolt_assets._base.files import read_if_present
from jolt_assets._diff.asset import buffer_in
from jolt_assets._diff.files import NO_FILE, ForeignFileError, Version, compare_versions, read_version
from jolt_assets._diff.result import FileDiff


def diff_for_git(arguments: Sequence[str]) -> tuple[FileDiff | None, str]:
    """Return how the file that Git names has changed, and a patch of its lines if it can't be read as an asset.

    The arguments are those of GIT_EXTERNAL_DIFF: seven, two more for a renamed file, or one for an unmerged one.
    """
    if len(arguments) not in (1, 7, 9):
        raise InputError("bad-option", "--git is for Git to run, with its own arguments. Compare two paths without it.")
    name = arguments[0]
    unreadable = FileDiff(old_path=name, new_path=name, status="unreadable", notes=("it is not merged yet",))
    if len(arguments) == 1:
        return unreadable, ""
    _, old_file, old_digest, _, new_file, new_digest, _, *rest = arguments
    new_name, header = rest or (name, "")
    try:
        old, new = _version(name, old_file, old_digest), _version(new_name, new_file, new_digest)
        return compare_versions(old, new, is_renamed="\nrename from " in header, for_git=True), ""
    except JoltAssetsError as error:
        note = None if isinstance(error, ForeignFileError) else replace(unreadable, notes=(error.message,))
        return note, _patch(old_file, new_file, name, new_name)


def _version(name: str, file: str, digest: str) -> Version | None:
    if file in NO_FILE:
        return None
    is_in_working_tree = file == name or not digest.strip("0")
    return read_version(Path(file), name, None if is_in_working_tree else cache(partial(_committed, Path(name).parent)))


def _committed(folder: Path, reference: str) -> bytes | None:
    """Return a cooked buffer from the working tree, the index or any commit.

    Git does not say which commit it is showing. But a cooked buffer's name has a digest, so any intact copy will do.
    """
    from jolt_assets._cook.buffer_names import cooked_names_in, is_intact  # brings in numpy

    path = folder.joinpath(*buffer_parts(reference))
    if not cooked_names_in(path.name):
        return None
    content = buffer_in(folder, reference) or _git("cat-file", "--filters", f":0:{path.as_posix()}")
    if not is_intact(path.name, content):
        added = ("--all", "--full-history", "--no-renames", "--diff-filter=A", "--no-show-signature", "--no-follow")
        commit = _git("log", "-1", "--format=%H", *added, "--", f":(literal){path.as_posix()}").decode().strip()
        content = _git("cat-file", "--filters", f"{commit}:{path.as_posix()}")
    return content if is_intact(path.name, content) else None


def _git(*arguments: str) -> bytes:
    """Return what a Git command prints, which is nothing if it fails."""
    try:
        return subprocess.run(["git", *arguments], stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return b""


def _patch(old_file: str, new_file: str, old_name: str, new_name: str) -> str:
    """Return the change line by line, as Git would have shown it."""
    old, new = (decode_text(read_if_present(Path(file))).text for file in (old_file, new_file))
    if "\0" in old or "\0" in new or new_name.lower().endswith(".jcol"):
        return f"Binary files a/{old_name} and b/{new_name} differ\n"
    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), f"a/{old_name}", f"b/{new_name}", lineterm="")
    return "".join(f"{line}\n" for line in lines)
