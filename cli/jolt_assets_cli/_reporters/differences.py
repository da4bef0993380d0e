"""What `diff` found, as text, JSON or Markdown."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from jolt_assets._base.wording import counted
from jolt_assets._diff.result import BREAKING, Diff, FileDiff, in_words
from jolt_assets_cli._console.terminal import Painter, visible

# GitHub takes a comment of up to 65,536 characters.
_MOST_MARKDOWN = 60_000
_MOST_CHANGES_OF_A_FILE = 50
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$]")
# GitHub makes a mention, link or emoji of these even when they are escaped, but not in a code span.
_LINKED = re.compile(r"[@#]|:[^\s]|www\.|\bGH-", re.IGNORECASE)


def print_text(result: Diff) -> None:
    for file in result.files:
        if file.status != "unreadable" and (file.differences or file.notes):
            is_named = len(result.files) == 1 and file.status == "changed" and file.old_path != file.new_path
            print_file(file, PurePosixPath(file.path).stem if is_named else file.path)
    print(_summary(result))


def print_file(file: FileDiff, name: str) -> None:
    """Print a line for the asset, which `name` names, and one below it for each record that changed."""
    paint = Painter(sys.stdout)
    lines = [*in_words(file.differences, name), *file.notes]
    if not lines:
        lines = [f"{name}: the same in physical terms"]
    elif all(difference.subject for difference in file.differences):
        lines.insert(0, f"{name}:")
    for line in (visible(lines[0]), *(f"  {visible(line.removeprefix(f'{name}: '))}" for line in lines[1:])):
        print(line.replace(BREAKING, paint(BREAKING, "error")))


def as_json(result: Diff) -> str:
    files = [
        vars(file) | {"breaking": file.breaking, "differences": list(map(vars, file.differences))}
        for file in result.files
        if file.status != "same" or file.notes
    ]
    counts = {"files": len(result.files), "differences": sum(len(file.differences) for file in result.files)}
    summary = {"same": result.same, **counts, "breaking": _breaking(result)}
    return json.dumps(_finite({"files": files, "summary": summary}), indent=2) + "\n"


def as_markdown(result: Diff) -> str:
    """Return a comment for a pull request. What breaks game code comes first, since a long list is cut short."""
    files = sorted(
        (file for file in result.files if file.differences or file.notes), key=lambda file: not file.breaking
    )
    text = f"### Physics assets\n\n{_summary(result)}\n"
    for done, file in enumerate(files):
        section = "".join(f"{line}\n" for line in _markdown_lines(file))
        if len(text) + len(section) > _MOST_MARKDOWN:
            return f"{text}\n…and {counted(len(files) - done, 'more file')}.\n"
        text += section
    return text


def _markdown_lines(file: FileDiff) -> Iterator[str]:
    yield from ("", f"#### {_code(visible(file.path))}", "")
    changes = sorted(file.differences, key=lambda difference: not difference.breaking)
    for change in changes[:_MOST_CHANGES_OF_A_FILE]:
        subject = f"{_as_text(change.subject)}: " if change.subject else ""
        yield f"- {'**Breaks game code:** ' * change.breaking}{subject}{_as_text(change.message)}"
    if len(changes) > _MOST_CHANGES_OF_A_FILE:
        yield f"- …and {counted(len(changes) - _MOST_CHANGES_OF_A_FILE, 'more change')}"
    yield from (f"- {_code(visible(note))}" for note in file.notes)


def _as_text(words: str) -> str:
    """Return Markdown in which only our `names` are marked up, whatever users have put into the words."""
    words = visible(words)
    parts = re.split(r"`([^`]+)`", words)  # every second part is a name
    if _LINKED.search(" ".join(parts[::2])) or re.match(r"[^a-zA-Z]", words):
        return _code(words)
    return "".join(_code(part) if index % 2 else _MARKUP.sub(r"\\\g<0>", part) for index, part in enumerate(parts))


def _code(text: str) -> str:
    if "`" not in text:
        return f"`{text}`"
    fence = "`" * (1 + max(map(len, re.findall("`+", text))))
    return f"{fence} {text} {fence}"


def _summary(result: Diff) -> str:
    if result.same:
        return "No differences." if len(result.files) == 1 else f"No differences in {len(result.files):,} files."
    changes = counted(sum(len(file.differences) for file in result.files), "change")
    if breaking := _breaking(result):
        changes += f", of which {breaking:,} may break game code"
    if len(result.files) == 1 and result.files[0].differences:
        return f"{changes}."
    statuses = ", ".join(
        f"{count:,} {status}" for status, count in sorted(Counter(f.status for f in result.files).items())
    )
    return f"{counted(len(result.files), 'file')}: {statuses}. {changes}."


def _breaking(result: Diff) -> int:
    return sum(difference.breaking for file in result.files for difference in file.differences)


def _finite(data: Any) -> Any:
    """Return data with NaN and the infinities, which a broken document may hold and JSON may not, as text."""
    return json.loads(json.dumps(data), parse_constant=str)
