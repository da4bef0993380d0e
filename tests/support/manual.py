"""The examples on the pages of the manual."""

import re
import shlex

from tests.support.cli import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def our_commands(block):
    """The arguments of each line that runs jolt-assets."""
    lines = (shlex.split(line, comments=True) for line in block.splitlines())
    return [words[1:] for words in lines if words[:1] == ["jolt-assets"]]


def shows(printed, example):
    """Whether the output has an example's lines, in which `...` stands for any others."""
    return re.search(".*".join(map(re.escape, example.split("...\n"))), printed, re.DOTALL) is not None
