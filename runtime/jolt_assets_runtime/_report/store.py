"""The page's data: compressed blocks, each kept once and unpacked only when it is looked at."""

from __future__ import annotations

import base64
import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


class Store:
    """The blocks of a page. Each method stores one and returns its number, and `page/data.js` reads them back."""

    def __init__(self) -> None:
        self.blocks: dict[str, int] = {}
        """The number of each block, by its Base64 text, which no name of a user's can break out of."""
        self.size = 0

    def floats(self, values: ArrayLike) -> int:
        return self._words(np.asarray(values, "<f4"))

    def indices(self, values: ArrayLike) -> int:
        """Store indices as differences, which are small and so compress well."""
        return self._words(np.diff(np.ravel(values), prepend=0).astype("<i4"))

    def json(self, value: Any) -> int:
        return self._add(json.dumps(value, separators=(",", ":"), allow_nan=False).encode())

    def _words(self, words: np.ndarray[Any, Any]) -> int:
        # All first bytes, then all second ones: neighbouring numbers share their high bytes.
        return self._add(np.frombuffer(words.tobytes(), np.uint8).reshape(-1, 4).T.tobytes())

    def _add(self, content: bytes) -> int:
        text = base64.b64encode(zlib.compress(content)).decode()
        if text not in self.blocks:
            self.blocks[text] = len(self.blocks)
            self.size += len(text)
        return self.blocks[text]
