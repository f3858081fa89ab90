"""What each element is for: page furniture or content, link or heading, one of a kind or repeated."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import inlined, kernel
from genrebench.document.outline import ATTRIBUTES, END, KIND, PARENT, START, TAG, TAGS, Outline, table_of
from genrebench.document.words import (
    KEY,
    OWNER,
    Alphabet,
    is_among,
    key_table,
    new_words,
    split_words,
    unicode_alphabet,
)

# Zones are bit flags that an element hands down to everything inside it.
FURNITURE, LINK, HEADING, CONTROL, PARAGRAPH = 1, 2, 4, 8, 16
# An element is furniture by its tag, or by one of these words in its class, id or role.
_FURNITURE_TAGS = "nav header footer aside dialog"
FURNITURE_NAMES = """nav navbar navigation menu submenu megamenu footer header masthead sidebar
    cookie cookies consent modal popup dropdown drawer offcanvas banner contentinfo"""
IS_FURNITURE_TAG = table_of(TAGS, _FURNITURE_TAGS.split())
MAX_NAME_WORDS = 30_000

# Columns of a layout, which has a row for each element. LINKS, IMAGES and LINK_BYTES count what is inside
# it. RUN is its place in a row of like siblings, from 1.
ZONES, DEPTH, LINKS, IMAGES, LINK_BYTES, RUN, _LAST_CHILD, _FIRST_NAME = range(8)

# Archives strip these unevenly, so they would tell how a page was saved and not what it is.
IS_SHOWN = ~table_of(TAGS, "script style link noscript svg template iframe".split())

_ZONE_TAGS = {
    FURNITURE: _FURNITURE_TAGS,
    LINK: "a",
    HEADING: "h1 h2 h3",
    CONTROL: "button label select legend textarea",
    PARAGRAPH: "p",
}
_ZONES_OF_TAG = np.sum([zone * table_of(TAGS, tags.split()) for zone, tags in _ZONE_TAGS.items()], axis=0)
_IS_NAME = table_of(ATTRIBUTES, "class id role".split())
_IMG, _A = TAG["img"], TAG["a"]


def new_layout(elements: int) -> NDArray[np.int32]:
    return np.empty((elements, _FIRST_NAME + 1), np.int32)


def zones_of_text(outline: Outline) -> NDArray[np.uint8]:
    """The zones of each byte of a page's text."""
    return layout_of(outline)[1]


def layout_of(outline: Outline) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """A page's layout, and the zones of its text."""
    layout, text_zones = new_layout(len(outline.elements)), np.zeros(len(outline.text), np.uint8)
    if len(outline.elements):
        names = new_words(MAX_NAME_WORDS)
        _find_zones(outline, unicode_alphabet(), furniture_table(), names, layout, text_zones)
    return layout, text_zones


@cache
def furniture_table() -> NDArray[np.int32]:
    return key_table(FURNITURE_NAMES, unicode_alphabet())


@kernel
def _find_zones(
    outline: Outline, alphabet: Alphabet, furniture: Any, names: Any, layout: Any, text_zones: Any
) -> None:
    lay_out(outline, names[: split_names(outline, alphabet, names)], furniture, layout, text_zones)


def split_names(outline: Outline, alphabet: Alphabet, room: Any) -> int:
    """Fill `room` with the words of classes, ids and roles, each with its attribute as OWNER; count them."""
    count = 0
    for attribute in range(len(outline.attributes)):
        element = outline.attributes[attribute, PARENT]
        if _IS_NAME[outline.attributes[attribute, KIND]] and IS_SHOWN[outline.elements[element, KIND]]:
            count = add_attribute_words(outline, attribute, alphabet, room, count)
    return count


@inlined
def add_attribute_words(outline: Outline, attribute: int, alphabet: Alphabet, words: Any, count: int) -> int:
    start, end = outline.attributes[attribute, START], outline.attributes[attribute, END]
    added = split_words(outline.values, start, end, alphabet, False, words[count:])
    for word in range(count, count + added):
        words[word, OWNER] = attribute
    return count + added


def lay_out(outline: Outline, names: Any, furniture: Any, layout: Any, text_zones: Any) -> None:
    """Fill `layout`, and mark the zones in `text_zones`, which must be zeros."""
    for element in range(len(outline.elements)):
        for column in range(_FIRST_NAME + 1):
            layout[element, column] = 0
    for word in range(len(names) - 1, -1, -1):
        element = outline.attributes[names[word, OWNER], PARENT]
        layout[element, _FIRST_NAME] = names[word, KEY]
        if element and is_among(furniture, names[word, KEY]):
            layout[element, ZONES] = FURNITURE
    _hand_down(outline.elements, layout, text_zones)
    _add_up(outline.elements, layout)


def _hand_down(elements: Any, layout: Any, text_zones: Any) -> None:
    for element in range(1, len(elements)):
        parent, start, end = elements[element, PARENT], elements[element, START], elements[element, END]
        own = _ZONES_OF_TAG[elements[element, KIND]] | layout[element, ZONES]
        if (end - start) * 5 > len(text_zones) * 3:  # a wrapper such as <div class="has-sidebar">
            own &= ~FURNITURE
        zones = layout[element, ZONES] = layout[parent, ZONES] | own
        if zones != layout[parent, ZONES]:
            covered = text_zones[start:end]
            for at in range(len(covered)):
                covered[at] = zones
        layout[element, DEPTH] = layout[parent, DEPTH] + 1
        sibling = layout[parent, _LAST_CHILD]
        same_tag = elements[sibling, KIND] == elements[element, KIND]
        alike = same_tag & (layout[sibling, _FIRST_NAME] == layout[element, _FIRST_NAME])
        layout[element, RUN] = layout[sibling, RUN] + 1 if alike else 1
        if end > start:  # rules and spacers do not break a row
            layout[parent, _LAST_CHILD] = element


def _add_up(elements: Any, layout: Any) -> None:
    for element in range(len(elements) - 1, 0, -1):
        tag, parent = elements[element, KIND], elements[element, PARENT]
        layout[element, IMAGES] += tag == _IMG
        if tag == _A:
            layout[element, LINKS] += 1
            layout[element, LINK_BYTES] = elements[element, END] - elements[element, START]
        for column in (LINKS, IMAGES, LINK_BYTES):
            layout[parent, column] += layout[element, column]
