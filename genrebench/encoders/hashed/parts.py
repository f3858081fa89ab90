"""The pieces of a document that several features draw on, each worked out once."""

from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from genrebench.document.document import Document
from genrebench.document.outline import ATTRIBUTES, END, KIND, PARENT, START, TAGS, Outline
from genrebench.encoders.hashed.layout import FURNITURE, lay_out
from genrebench.encoders.hashed.scanning import Words, split_words

_MAX_WORDS = 6000
_MAX_NAME_WORDS = 30_000
_MAX_LINE_CHARS = 200


def table_of(names: tuple[str, ...], chosen: str) -> NDArray[np.bool_]:
    """A look-up table, which is far quicker than `np.isin`."""
    return np.array([name in chosen.split() for name in names])


def where(condition: NDArray[np.generic]) -> NDArray[np.intp]:
    return condition.nonzero()[0]


# Archives strip these unevenly, so they would tell how a page was saved and not what it is.
_IS_SHOWN = ~table_of(TAGS, "script style link noscript svg template iframe")
_IS_NAME = table_of(ATTRIBUTES, "class id role")


class TextParts:
    def __init__(self, text: NDArray[np.uint8], byte_zones: NDArray[np.uint8]) -> None:
        self.size = len(text)
        self.words = words = split_words(text, (0, len(text)), _MAX_WORDS)
        self.zones = byte_zones.take(words.starts)
        self.main = where(self.zones & FURNITURE == 0)  # the words outside menus, headers and footers
        self.main_keys = words.keys.take(self.main)
        self.main_size = len(text) - np.count_nonzero(byte_zones & FURNITURE)
        starts = words.starts.take(self.main)
        self.initials = text.take(starts)
        opens_line = text.take(starts - 1) == ord("\n")
        opens_line[:1] = True
        self.line_starts = where(opens_line)  # places in `main`
        self.line_lengths = np.concatenate((self.line_starts[1:], [len(starts)])) - self.line_starts


class MarkupParts:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.tags = outline.elements[:, KIND].astype(np.int64)
        self.parents = np.maximum(outline.elements[:, PARENT], 0, dtype=np.int64)
        self.sizes = outline.elements[:, END] - outline.elements[:, START]
        self.shown = _IS_SHOWN.take(self.tags)
        self._kinds = outline.attributes[:, KIND].astype(np.int64)
        self.on_shown = self.shown.take(outline.attributes[:, PARENT])  # for each attribute
        self.names, self.name_owners = self.attribute_words(_IS_NAME, self.on_shown, _MAX_NAME_WORDS)
        self.layout = lay_out(outline, self.names.keys, self.name_owners)
        self.in_main = self.shown & (self.layout.zones & FURNITURE == 0)
        self.repeated = where(self.in_main & (self.layout.runs > 1) & (self.sizes > 0))

    def attribute_words(
        self, kinds: NDArray[np.bool_], among: NDArray[np.bool_] | bool, limit: int
    ) -> tuple[Words, NDArray[np.int32]]:
        """The words in some attributes' values, and the element of each word."""
        rows = self.outline.attributes.take(where(kinds.take(self._kinds) & among), axis=0)
        words = split_words(self.outline.values, rows[:, START:], limit, signs=False)
        return words, rows[:, PARENT].take(words.spans)


class Parts:
    def __init__(self, document: Document) -> None:
        outline = document.outline
        if document.has_markup:
            self.markup = MarkupParts(outline)
            self.text = TextParts(outline.text, self.markup.layout.text_zones)
            lines = [document.title, document.main_heading]
        else:
            self.text = TextParts(outline.text, np.zeros_like(outline.text))
            lines = document.text[:_MAX_LINE_CHARS].split("\n")[:1]
        self.title = " ¶ ".join(" ".join(line[:_MAX_LINE_CHARS].split()) for line in lines)
        address = unquote(document.url or "").partition("#")[0].split("://", 1)[-1]
        host, _, path = address.partition("/")
        self.host = host.rpartition("@")[2].partition(":")[0].lower().removeprefix("www.")
        self.path = "/" + "".join(path[:_MAX_LINE_CHARS].split())
