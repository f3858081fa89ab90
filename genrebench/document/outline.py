"""A page's elements, attributes and text as flat arrays, which compiled code can scan."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

# Stored models refer to tags and attributes by their place here: add only at the end.
TAGS = tuple(
    """other html head title meta link script style body a abbr address area article aside audio b big
    blockquote br button canvas caption center cite code dd del details dialog div dl dt em embed
    fieldset figcaption figure font footer form frame frameset h1 h2 h3 h4 h5 h6 header hr i iframe img
    input ins kbd label legend li main map marquee math nav noframes noscript object ol optgroup option
    p picture pre q s samp section select small source span strike strong sub summary sup svg table
    tbody td template textarea tfoot th thead time tr tt u ul var video applet blink noembed""".split()
)
TAG = {name: code for code, name in enumerate(TAGS)}

ATTRIBUTES = tuple(
    "class id href type name role rel property content itemprop itemtype alt value action".split()
)
ATTRIBUTE = {name: code for code, name in enumerate(ATTRIBUTES)}

# Their content is not text that a reader sees.
OPAQUE_TAGS = frozenset({"script", "style", "svg", "template", "iframe", "noframes", "noembed"})
# They start and end a line of text.
BLOCK_TAGS = frozenset(
    """title body address article aside blockquote br button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p
    pre section select summary table td textarea th tr ul""".split()
)
MAX_VALUE_BYTES = 120

# Columns of `Outline.elements` and `Outline.attributes`.
KIND, PARENT, START, END = range(4)


@dataclass(frozen=True, slots=True)
class Outline:
    """Rows are in document order.

    An element is (tag, parent element or -1, start, end), with its text at `text[start:end]`.
    An attribute is (name, its element, start, end), with its value at `values[start:end]`.
    The `@type`s of JSON-LD count as `itemtype` attributes of their script.
    """

    elements: NDArray[np.int32]
    attributes: NDArray[np.int32]
    text: NDArray[np.uint8]  # UTF-8; white space collapsed, a line for each block
    values: NDArray[np.uint8]

    def tag_counts(self) -> NDArray[np.intp]:
        return np.bincount(self.elements[:, KIND], minlength=len(TAGS))

    def texts_of(self, tag: str) -> list[str]:
        rows = self.elements[self.elements[:, KIND] == TAG[tag]].tolist()
        return [" ".join(decode(self.text[row[START] : row[END]]).split()) for row in rows]

    def values_of(self, attribute: str, tag: str | None = None) -> list[str]:
        """An attribute's values, each cut at `MAX_VALUE_BYTES`."""
        rows = self.attributes[self.attributes[:, KIND] == ATTRIBUTE[attribute]]
        if tag:
            rows = rows[self.elements[rows[:, PARENT], KIND] == TAG[tag]]
        return [decode(self.values[row[START] : row[END]]) for row in rows.tolist()]

    def squeezed(self) -> "Outline":
        """With each run of white space as one byte again, so that blanked words leave no visible hole."""
        blank = self.text <= ord(" ")
        kept = ~blank
        kept[1:] |= ~blank[:-1]
        places = np.concatenate(([0], kept.cumsum(dtype=np.int32)))
        text = self.text[kept]
        line_ends = places[1:][self.text == ord("\n")] - 1
        text[line_ends[line_ends >= 0]] = ord("\n")
        elements = self.elements.copy()
        elements[:, START:] = places[elements[:, START:]]
        return replace(self, elements=elements, text=text)


def decode(buffer: NDArray[np.uint8], errors: str = "replace") -> str:
    return str(buffer.data, "utf-8", errors)


def encode(text: str, errors: str = "replace") -> NDArray[np.uint8]:
    return np.frombuffer(bytearray(text, "utf-8", errors), np.uint8)


def outline_of_text(text: str) -> Outline:
    no_rows = np.empty((0, 4), np.int32)
    lines = filter(None, (" ".join(line.split()) for line in text.splitlines()))
    return Outline(no_rows, no_rows, encode("\n".join(lines)), encode(""))
