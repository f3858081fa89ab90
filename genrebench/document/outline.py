"""A page's elements, attributes and text as flat arrays, which compiled code can scan."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import inlined
from genrebench.core.strings import Strings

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


_BODY, _HEADINGS = TAG["body"], (TAG["h1"], TAG["h2"], TAG["h3"])


class Outline(NamedTuple):
    """Rows are in document order.

    An element is (tag, parent element or -1, start, end), with its text at `text[start:end]`.
    An attribute is (name, its element, start, end), with its value at `values[start:end]`.
    The `@type`s of JSON-LD count as `itemtype` attributes of their script.
    """

    elements: NDArray[np.int32]
    attributes: NDArray[np.int32]
    text: NDArray[np.uint8]  # UTF-8; white space collapsed, a line for each block
    values: NDArray[np.uint8]

    def sizes(self) -> tuple[int, ...]:
        return len(self.elements), len(self.attributes), len(self.text), len(self.values)

    def tag_counts(self) -> NDArray[np.intp]:
        return np.bincount(self.elements[:, KIND], minlength=len(TAGS))

    def text_of(self, element: int) -> str:
        start, end = self.elements[element, START:].tolist()
        return " ".join(decode(self.text[start:end]).split())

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
        return self._replace(elements=elements, text=text)


class Outlines(NamedTuple):
    """The outlines of many pages, end to end. Places in each still count from its own start."""

    joined: Outline
    bounds: NDArray[np.int64]  # row `i` is where page `i` starts in each array of `joined`

    @classmethod
    def of(cls, outlines: Sequence[Outline]) -> Self:
        outlines = [_EMPTY, *outlines]
        sizes = np.array([outline.sizes() for outline in outlines], np.int64)
        return cls(Outline._make(map(np.concatenate, zip(*outlines, strict=True))), sizes.cumsum(axis=0))

    @classmethod
    def of_texts(cls, texts: Strings) -> Self:
        bounds = np.zeros((len(texts.bounds), len(Outline._fields)), np.int64)
        bounds[:, Outline._fields.index("text")] = texts.bounds
        return cls(_EMPTY._replace(text=texts.data), bounds)

    def texts(self) -> Strings:
        return Strings(self.joined.text, self.bounds[:, Outline._fields.index("text")])

    def sizes(self, part: str) -> NDArray[np.int64]:
        """How long one array of `Outline` is for each page."""
        bounds = self.bounds[:, Outline._fields.index(part)]
        return bounds[1:] - bounds[:-1]


_EMPTY = Outline(*np.empty((2, 0, 4), np.int32), *np.empty((2, 0), np.uint8))


@inlined
def outline_at(outlines: Outlines, page: int) -> Outline:
    joined, bounds = outlines
    return Outline(
        joined.elements[bounds[page, 0] : bounds[page + 1, 0]],
        joined.attributes[bounds[page, 1] : bounds[page + 1, 1]],
        joined.text[bounds[page, 2] : bounds[page + 1, 2]],
        joined.values[bounds[page, 3] : bounds[page + 1, 3]],
    )


def body_start(outline: Outline) -> int:
    """Where the visible text begins in `outline.text`, after the title."""
    if not len(outline.elements):
        return 0
    body = first_element(outline, _BODY)
    return outline.elements[body, START] if body else len(outline.text)


def first_element(outline: Outline, tag: int) -> int:
    """The first element with this tag, or 0, which is the root, if there is none."""
    for element in range(1, len(outline.elements)):
        if outline.elements[element, KIND] == tag:
            return element
    return 0


def main_heading(outline: Outline) -> int:
    """The first heading with text, of the highest rank that the page uses, or 0 if there is none."""
    elements = outline.elements
    for tag in _HEADINGS:
        for element in range(1, len(elements)):
            if elements[element, KIND] == tag and elements[element, END] > elements[element, START]:
                return element
    return 0


def decode(buffer: NDArray[np.uint8], errors: str = "replace") -> str:
    return str(buffer.data, "utf-8", errors)


def encode(text: str, errors: str = "replace") -> NDArray[np.uint8]:
    return np.frombuffer(bytearray(text, "utf-8", errors), np.uint8)


def table_of(names: Sequence[str], chosen: Collection[str]) -> NDArray[np.bool_]:
    """Whether each tag or attribute is among the chosen, for look-up by its code."""
    return np.array([name in chosen for name in names])
