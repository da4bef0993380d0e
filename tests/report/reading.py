"""A report's content, read without a browser."""

import base64
import json
import zlib
from html.parser import HTMLParser
from typing import NamedTuple
from xml.etree.ElementTree import TreeBuilder

import numpy as np

from jolt_assets_runtime import write_report
from tests.support.documents import write

HOSTILE = '</script><script>alert(1)</script><!--<b>bold</b><a href="x">link</a>%{x}$hashes\u2028'


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, dict(attributes))
        if tag in ("meta", "link", "input", "wbr"):
            self.tree.end(tag)

    def handle_endtag(self, tag):
        self.tree.end(tag)

    def handle_data(self, data):
        self.tree.data(data)


class Part(NamedTuple):
    role: str
    pointer: str
    label: str
    vertices: np.ndarray
    corners: np.ndarray
    lines: np.ndarray
    dots: np.ndarray


class Page:
    def __init__(self, path):
        parser = _Parser()
        parser.feed(path.read_text(encoding="utf-8"))
        self.root = parser.tree.close()
        self.sections = self.root.findall(".//section")
        self._blocks = [script.text for script in self.root.iter("script") if script.get("id")]

    def text(self, number=0):
        return "".join(self.sections[number].itertext())

    def scene(self, number=0):
        return json.loads(self._bytes(int(self.sections[number].get("data-scene"))))

    def floats(self, block):
        return self._words(block, "<f4")

    def parts(self, role=None, layers=None, number=0):
        found = []
        for layer in self.scene(number)["layers"] if layers is None else layers:
            vertices = self.floats(layer["vertices"]).reshape(-1, 3)
            lists = [self._words(layer[name], "<i4").cumsum() for name in ("triangles", "edges", "dots")]
            arrays = [
                vertices,
                vertices[lists[0].reshape(-1, 3)],
                vertices[lists[1].reshape(-1, 2)],
                vertices[lists[2]],
            ]
            starts = np.zeros(4, int)
            for part in layer["parts"]:
                own = [array[at : at + count] for array, at, count in zip(arrays, starts, part["counts"], strict=True)]
                found.append(Part(layer["role"], part["pointer"], part["label"], *own))
                starts += part["counts"]
        return [part for part in found if role in (None, part.role)]

    def button(self, code, name):
        """What the button of a finding refers to."""
        return next((button.get(name) for button in self._card(code).iter("button") if name in button.attrib), None)

    def highlight(self, code):
        return self.scene()["highlights"][self.button(code, "data-highlight")]

    def marked(self, code):
        (part,) = self.parts(layers=self.highlight(code)["layers"])
        return part

    def film(self, code):
        return self.scene()["films"][int(self.button(code, "data-film"))]

    def blame(self, code):
        return self.scene()["blames"][self._card(code).get("data-finding")]

    def _card(self, code):
        (card,) = (card for card in self.sections[0].iter("article") if card.find(".//code").text == code)
        return card

    def _bytes(self, block):
        return zlib.decompress(base64.b64decode(self._blocks[block]))

    def _words(self, block, kind):
        return np.frombuffer(np.frombuffer(self._bytes(block), np.uint8).reshape(4, -1).T.tobytes(), kind)


def report_of(folder, data, name="asset.json", verify=False, **options):
    write_report(write(folder / name, data), output=folder / "report.html", verify=verify, **options)
    return Page(folder / "report.html")


def box_of(parts):
    vertices = np.concatenate([part.vertices for part in parts])
    return np.array([vertices.min(axis=0), vertices.max(axis=0)])
