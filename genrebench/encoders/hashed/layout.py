"""What each element is for: page furniture or content, link or heading, one of a kind or repeated."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import kernel
from genrebench.document.outline import END, KIND, PARENT, START, TAGS, Outline
from genrebench.encoders.hashed.scanning import Keys, words_of

# Zones are bit flags that an element hands down to everything inside it.
FURNITURE, LINK, HEADING, CONTROL, PARAGRAPH = 1, 2, 4, 8, 16

_ZONE_TAGS = {
    FURNITURE: "nav header footer aside dialog",
    LINK: "a",
    HEADING: "h1 h2 h3",
    CONTROL: "button label select legend textarea",
    PARAGRAPH: "p",
}
_ZONE_OF_TAG = np.array([sum(z for z, tags in _ZONE_TAGS.items() if tag in tags.split()) for tag in TAGS])
_FURNITURE_NAMES = """nav navbar navigation menu submenu megamenu footer header masthead sidebar
    cookie cookies consent modal popup dropdown drawer offcanvas banner contentinfo"""
_NAME_TABLE_SIZE = 4096
_IMG, _A = TAGS.index("img"), TAGS.index("a")

# Rows of the table that `_measure` fills.
_ZONE, _DEPTH, _LINKS, _IMAGES, _LINK_TEXT, _RUN, _LAST_CHILD, _FIRST_NAME = range(8)


@dataclass(frozen=True, slots=True)
class Layout:
    """One value for each element, but `text_zones`, which has one for each byte of text."""

    zones: NDArray[np.int32]
    depths: NDArray[np.int32]
    links: NDArray[np.int32]  # inside the element
    images: NDArray[np.int32]
    link_text: NDArray[np.int32]  # bytes
    runs: NDArray[np.int32]  # the element's place in a row of like siblings, from 1
    text_zones: NDArray[np.uint8]


def lay_out(outline: Outline, names: Keys, owners: NDArray[np.int32]) -> Layout:
    """`names` are the words of the classes, ids and roles, and `owners` their elements."""
    table = np.zeros((8, len(outline.elements)), np.int32)
    text_zones = np.zeros(len(outline.text), np.uint8)
    _read_names(names, owners, _furniture_names(), table)
    _measure(outline.elements, _ZONE_OF_TAG, table, text_zones)
    return Layout(
        table[_ZONE], table[_DEPTH], table[_LINKS], table[_IMAGES], table[_LINK_TEXT], table[_RUN], text_zones
    )


@cache
def _furniture_names() -> NDArray[np.int32]:
    """A hash table with one probe; these few names do not collide in it."""
    keys = words_of(_FURNITURE_NAMES).keys
    table = np.zeros(_NAME_TABLE_SIZE, np.int32)
    table[keys % _NAME_TABLE_SIZE] = keys
    return table


@kernel
def _read_names(names: Any, owners: Any, furniture: Any, table: Any) -> None:
    for word in range(len(names) - 1, -1, -1):
        table[_FIRST_NAME, owners[word]] = names[word]
        if furniture[names[word] % _NAME_TABLE_SIZE] == names[word]:
            table[_ZONE, owners[word]] = FURNITURE


@kernel
def _measure(elements: Any, zone_of_tag: Any, table: Any, text_zones: Any) -> None:
    table[_ZONE, 0] = 0
    for element in range(1, len(elements)):
        parent, start, end = elements[element, PARENT], elements[element, START], elements[element, END]
        own = zone_of_tag[elements[element, KIND]] | table[_ZONE, element]
        if (end - start) * 5 > len(text_zones) * 3:  # a wrapper such as <div class="has-sidebar">
            own &= ~FURNITURE
        zone = table[_ZONE, element] = table[_ZONE, parent] | own
        if zone != table[_ZONE, parent]:
            for at in range(start, end):
                text_zones[at] = zone
        table[_DEPTH, element] = table[_DEPTH, parent] + 1
        sibling = table[_LAST_CHILD, parent]
        same_tag = elements[sibling, KIND] == elements[element, KIND]
        alike = same_tag and table[_FIRST_NAME, sibling] == table[_FIRST_NAME, element]
        table[_RUN, element] = table[_RUN, sibling] + 1 if alike else 1
        if end > start:  # rules and spacers do not break a row
            table[_LAST_CHILD, parent] = element
    for element in range(len(elements) - 1, 0, -1):
        tag, parent = elements[element, KIND], elements[element, PARENT]
        table[_IMAGES, element] += tag == _IMG
        if tag == _A:
            table[_LINKS, element] += 1
            table[_LINK_TEXT, element] = elements[element, END] - elements[element, START]
        for row in range(_LINKS, _RUN):
            table[row, parent] += table[row, element]
