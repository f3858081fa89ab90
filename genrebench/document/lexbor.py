"""Where lexbor keeps the parts of a node, so that kernels can read its tree in place.

Visiting nodes through Python objects costs several times the parse itself. The offsets follow the structs
in selectolax's `lexbor.pxd`, and every one is checked on a known page before first use.
"""

from collections.abc import Iterator
from ctypes import string_at
from functools import cache

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborHTMLParser, LexborNode

from genrebench.core.errors import GenrebenchError
from genrebench.core.kernels import byte_at, inlined, word_at
from genrebench.document.outline import ATTRIBUTES, TAG

NAME, NEXT, PARENT_NODE, FIRST_CHILD, TYPE = 8, 40, 56, 64, 88  # lxb_dom_node_t
STRING = 96  # lxb_dom_character_data_t
FIRST_ATTRIBUTE = 120  # lxb_dom_element_t
VALUE, OWNER_NODE, NEXT_ATTRIBUTE = 112, 120, 128  # lxb_dom_attr_t
LENGTH = 8  # lexbor_str_t, which starts with the address of its bytes
NAME_LENGTH = 24  # lexbor_hash_entry_t, which starts with the name itself when that is short

ELEMENT_NODE, TEXT_NODE = 1, 3
BUILT_IN_NAMES = 1024  # a larger name id is the address of a hash entry
NO_KEY = -1

_LONGEST_KEPT_NAME = 8
_NEARBY_BYTES = 2**16  # the nodes of a small page lie in one block of memory


@cache
def name_tables() -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Our tag for each of lexbor's, and the `attribute_key` of each of our attributes."""
    check_offsets()
    page = LexborHTMLParser(f"<p {' '.join(f'{name}=x' for name in ATTRIBUTES)}>")
    tags = np.zeros(BUILT_IN_NAMES, np.int64)
    for name, code in TAG.items():
        if (lexbor_id := page.create_node(name).tag_id) < BUILT_IN_NAMES:
            tags[lexbor_id] = code
    keys = []
    attribute = word_at(page.css("p")[0].mem_id + FIRST_ATTRIBUTE)
    while attribute:
        keys.append(attribute_key(attribute))
        attribute = word_at(attribute + NEXT_ATTRIBUTE)
    return tags, np.array(keys, np.int64)


@inlined
def attribute_key(attribute: int) -> int:
    name = word_at(attribute + NAME)
    if name < BUILT_IN_NAMES:
        return name
    length = word_at(name + NAME_LENGTH)
    if length > _LONGEST_KEPT_NAME:
        return NO_KEY
    key = 1
    for at in range(length):
        key = key << 7 | byte_at(name + at) & 127
    return key + BUILT_IN_NAMES


def check_offsets() -> None:
    page = LexborHTMLParser("<br><p class=first unheard=second>known<b></b></p><hr>")
    if not all(_expectations(page.css("p")[0])):
        raise GenrebenchError(
            "This selectolax build is not supported; reinstall genrebench to get one that is."
        )


def _expectations(paragraph: LexborNode) -> Iterator[bool]:
    """In an order that follows no address before something has vouched for it."""
    assert paragraph.first_child and paragraph.next and paragraph.parent
    node, text = paragraph.mem_id, paragraph.first_child.mem_id
    yield word_at(node + NAME) == paragraph.tag_id
    yield word_at(node + NEXT) == paragraph.next.mem_id
    yield word_at(node + PARENT_NODE) == paragraph.parent.mem_id
    yield word_at(node + FIRST_CHILD) == text
    yield (byte_at(node + TYPE), byte_at(text + TYPE)) == (ELEMENT_NODE, TEXT_NODE)
    yield _holds(text + STRING, b"known")
    attribute, names = word_at(node + FIRST_ATTRIBUTE), []
    for expected in (b"first", b"second"):
        yield abs(attribute - node) < _NEARBY_BYTES and word_at(attribute + OWNER_NODE) == node
        value = word_at(attribute + VALUE)
        yield abs(value - node) < _NEARBY_BYTES and _holds(value, expected)
        names.append(word_at(attribute + NAME))
        attribute = word_at(attribute + NEXT_ATTRIBUTE)
    yield not attribute
    built_in, unheard = names
    yield built_in < BUILT_IN_NAMES < unheard
    yield word_at(unheard + NAME_LENGTH) == len(b"unheard") and string_at(unheard, 7) == b"unheard"


def _holds(string: int, expected: bytes) -> bool:
    return word_at(string + LENGTH) == len(expected) and string_at(word_at(string), len(expected)) == expected
