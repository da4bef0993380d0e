"""The page's HTML. Index and findings are written here, so they can be read without any script."""

from __future__ import annotations

import base64
import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Final
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from jolt_assets import Basis, Finding, Severity, __version__
from jolt_assets._base.wording import counted, listed, shorten
from jolt_assets._check.toolkit import origin_details
from jolt_assets_runtime._report.entries import Entry
from jolt_assets_runtime._report.store import Store
from jolt_assets_runtime._verify.scenarios.run import SCENARIO_FAILED

FINDINGS_PER_PAGE: Final = 4000
_LEAST_PER_FILE: Final = 3
_LONGEST_TEXT: Final = 2000
_LONGEST_SLUG: Final = 40
_SCRIPTS: Final = (
    "data",
    "boxes",
    "traces",
    "blame",
    "replay",
    "orbit",
    "stage",
    "plots",
    "player",
    "viewer",
    "index",
    "page",
)
# Characters that can't be seen, can't be encoded, or would reverse the text around them.
_UNPRINTABLE: Final = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_STATUSES: Final = {"failed": ("✕", "Failed"), "warned": ("!", "Passed with warnings"), "passed": ("✓", "Passed")}
_BASES: Final = {
    Basis.UPSTREAM: "The GameMaker extension's documentation asks for this.",
    Basis.ENGINE: "This is how Jolt, the physics engine, behaves.",
    Basis.PROJECT: "This is a rule of jolt-assets.",
}


def page(entries: Sequence[Entry], store: Store, plotly: str, *, strict: bool, remarks: Sequence[str]) -> str:
    buffers = defaultdict(list)
    for entry in entries:
        if entry.report.reported_on:
            buffers[entry.report.reported_on].append(entry.report.path)
    shown = [entry for entry in entries if not entry.report.reported_on]
    shown.sort(key=lambda entry: list(_STATUSES).index(_status(entry, strict)))
    most = _allowance([len(entry.listed) for entry in shown])
    sections = [_section(entry, strict, most, buffers[entry.report.path], store) for entry in shown]
    modules = "".join(_resource(f"{name}.js") for name in _SCRIPTS)
    script = f'"use strict";\n(() => {{\n{modules}}})();'
    return Template(_resource("page.html")).substitute(
        version=__version__,
        hashes=" ".join(map(_hash_source, (plotly, script))),
        style=_resource("page.css"),
        summary=_html([_summary(shown, strict), *(_tag("p", remark, class_="remark") for remark in remarks)]),
        index=_html(_index_item(entry, strict) for entry in shown),
        sections=_html(sections),
        blocks="\n".join(
            f'<script type="text/plain" id="block-{n}">{text}</script>' for text, n in store.blocks.items()
        ),
        plotly=plotly,
        script=script,
    )


def _resource(name: str) -> str:
    return (files(__package__) / "page" / name).read_text(encoding="utf-8")


def _hash_source(script: str) -> str:
    """Return the hash by which a Content-Security-Policy allows a script."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _tag(name: str, /, *children: Element | str | None, **attributes: object) -> Element:
    """Return an element whose strings become text. In an attribute's name `_` stands for `-`, or avoids a keyword."""
    element = Element(name, {key.rstrip("_").replace("_", "-"): str(value) for key, value in attributes.items()})
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child:
            text = _printable(child)
            if len(element):
                element[-1].tail = (element[-1].tail or "") + text
            else:
                element.text = (element.text or "") + text
    return element


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], shorten(text, _LONGEST_TEXT))


def _html(elements: Iterable[Element]) -> str:
    return "\n".join(ElementTree.tostring(element, "unicode", method="html") for element in elements)


def _allowance(counts: Sequence[int]) -> int:
    """Return the most findings that each file may list."""
    most = max(counts, default=0)
    while most > _LEAST_PER_FILE and sum(min(count, most) for count in counts) > FINDINGS_PER_PAGE:
        most -= 1
    return most


def _status(entry: Entry, strict: bool) -> str:
    if not entry.report.passes(strict=strict):
        return "failed"
    return "passed" if entry.report.passes(strict=True) else "warned"


def _tally(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(counted(counts[severity], severity) for severity in Severity if counts[severity]) or "no findings"


def _badge(status: str) -> Element:
    sign, words = _STATUSES[status]
    return _tag("span", sign, class_=f"badge {status}", role="img", aria_label=words, title=words)


def _summary(entries: Sequence[Entry], strict: bool) -> Element:
    counts = Counter(_status(entry, strict) for entry in entries)
    parts = [
        _tag("span", _badge(status), f" {counts[status]:,} {words.lower()}")
        for status, (_, words) in _STATUSES.items()
        if counts[status]
    ]
    tally = _tally(finding for entry in entries for finding in entry.report.findings)
    return _tag("p", *parts, _tag("span", tally.capitalize(), class_="quiet"), class_="summary")


def _anchor(entry: Entry) -> str:
    """Return the id by which a link names a file. It depends on the file's path alone, and needs no escaping."""
    path = Path(entry.report.path)
    path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    name = unicodedata.normalize("NFC", path.as_posix())  # as macOS may give it otherwise
    digest = hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()[:10]
    slug = re.sub("[^a-z0-9]+", "-", name.rpartition("/")[2].lower())[:_LONGEST_SLUG].strip("-")
    return f"asset-{slug}-{digest}"


def _index_item(entry: Entry, strict: bool) -> Element:
    folder, slash, name = entry.report.path.rpartition("/")
    words = [tag for word in re.split(r"(?=\.)|(?<=_)", name) for tag in (word, Element("wbr"))]  # where it may wrap
    facts = " · ".join(filter(None, [_tally(entry.report.findings), folder + slash]))
    lines = [_tag("b", *words), _tag("small", facts)]
    return _tag("li", _tag("a", _badge(_status(entry, strict)), _tag("span", *lines), href=f"#{_anchor(entry)}"))


def _section(entry: Entry, strict: bool, most: int, buffers: list[str], store: Store) -> Element:
    status = _status(entry, strict)
    path = entry.report.path
    verdict = f"{'Simulated' if entry.was_tried else 'Validated'}: {_tally(entry.report.findings)}"
    facts = " · ".join(filter(None, [entry.name and path, entry.contents, verdict]))
    notes = list(entry.notes)
    if buffers:
        notes.append(f"Its buffers were checked with it: {listed(buffers, 'and', 4)}.")
    if entry.report.looks_foreign:
        notes.append("Another tool seems to have written it. For the upstream add-on's files use --profile upstream.")
    play = _tag("button", "▶ Play the scenario", data_film=0) if entry.is_scenario and entry.reel.films else None
    heading = _tag("h2", _badge(status), " ", entry.name or path, tabindex=-1)
    return _tag(
        "section",
        _tag("header", heading, _tag("p", facts, class_="quiet")),
        _tag("div", class_="view") if entry.layers else None,
        _tag(
            "div",
            _tag("h3", "Findings"),
            *_findings(entry, most),
            play,
            _tag("ul", *(_tag("li", note) for note in notes), class_="notes") if notes else None,
            class_="findings",
        ),
        _plots(entry) if entry.reel.plots else None,
        id=_anchor(entry),
        data_path=_printable(path),
        **({"data_scene": store.json(entry.scene())} if entry.layers else {}),
    )


def _findings(entry: Entry, most: int) -> Iterator[Element]:
    chosen = list(enumerate(entry.listed[:most]))
    chosen.sort(key=lambda one: (list(Severity).index(one[1].severity), one[1].line or 0, one[1].column or 0))
    if not chosen:
        yield _tag("p", "Nothing to report.", class_="clean")
    yield from (_finding(entry, number, finding) for number, finding in chosen)
    if left := Counter(one.code for one in entry.report.findings) - Counter(one.code for _, one in chosen):
        codes = listed((f"{count:,} × {code}" for code, count in left.most_common()), "and", 6)
        text = f"Not listed here: {counted(left.total(), 'more finding')} ({codes}). "
        yield _tag("p", *_prose(text + "`verify --format json` lists all."), class_="left-out")


def _finding(entry: Entry, number: int, finding: Finding) -> Element:
    place = f"line {finding.line}, column {finding.column}" if finding.line else ""
    values = "; expected ".join(filter(None, [finding.actual, finding.expected])) if finding.actual else ""
    hint = f"{finding.hint} `jolt-assets fix` does this." if finding.fixable else finding.hint
    where = ", ".join(filter(None, [finding.pointer, finding.key and f"key {finding.key}"]))
    in_model = {label.capitalize(): text for label, text in origin_details(finding.origin)} if finding.origin else {}
    why = "The scenario expects this." if finding.code == SCENARIO_FAILED.code else _BASES[finding.basis]
    rows = {**in_model, "Fix": hint, "Found": values, "At": where, "Why": why}
    details = [tag for name, text in rows.items() if text for tag in (_tag("dt", name), _tag("dd", *_prose(text)))]
    head = (_tag("b", finding.severity), " ", _tag("code", finding.code), " ", _tag("span", place))
    blame = entry.reel.blames.get(number)
    return _tag(
        "article",
        _tag("p", *head, class_="head"),
        _tag("p", *_prose(finding.message), class_="message"),
        _excerpt(finding),
        _tag("dl", *details),
        _tag("button", "Show", data_highlight=number, aria_pressed="false") if number in entry.highlights else None,
        _tag("button", "▶ Replay", data_film=blame["film"]) if blame else None,
        _plot(blame["film"], blame["curve"]) if blame and blame["curve"] is not None else None,
        class_=f"finding {finding.severity}",
        data_finding=number,
    )


def _prose(text: str) -> list[Element | str]:
    """Return a message as text and elements, with what is in backticks set as code."""
    parts = re.split(r"`([\w .:/\[\]-]{1,80})`", text)
    return [_tag("code", part) if number % 2 else part for number, part in enumerate(parts)]


def _excerpt(finding: Finding) -> Element | None:
    if finding.source_line is None or not finding.source_line.strip(" \t{["):  # a lone bracket tells nothing
        return None
    line = finding.source_line.replace("\t", " ")
    at = finding.source_offset
    return _tag("pre", line[:at].lstrip(), _tag("mark", line[at : at + 1] or " "), line[at + 1 :])


def _plot(film: int, curve: int) -> Element:
    return _tag("div", class_="plot", data_plot=f"{film} {curve}")


def _plots(entry: Entry) -> Element:
    figures = []
    for film, number in entry.reel.plots:
        curve = entry.reel.films[film]["curves"][number]
        caption = _tag("figcaption", curve["title"], _tag("button", "▶ Play", data_film=film))
        note = _tag("p", curve["note"], class_="quiet") if curve["note"] else None
        figures.append(_tag("figure", caption, note, _plot(film, number)))
    how = "Each is tried by itself: left alone, taken to its ends and to its detents by hand, and let go."
    intro = _tag("p", "Those that the scenario moves, or finds at fault." if entry.is_scenario else how, class_="quiet")
    return _tag("div", _tag("h3", "Controls over time"), intro, _tag("div", *figures), class_="plots")
