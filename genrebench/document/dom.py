"""Flatten lexbor's tree into an Outline by reading its nodes in place.

Visiting nodes through Python objects costs several times the parse itself. The field offsets below
follow the structs in selectolax's `lexbor.pxd`, and are checked on a known page before first use.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborHTMLParser

from genrebench.core.errors import GenrebenchError
from genrebench.core.kernels import byte_at, helper, kernel, word_at
from genrebench.document.outline import (
    ATTRIBUTE,
    ATTRIBUTES,
    BLOCK_TAGS,
    END,
    KIND,
    MAX_VALUE_BYTES,
    OPAQUE_TAGS,
    PARENT,
    START,
    TAG,
    TAGS,
    Outline,
)

_NAME, _NEXT, _PARENT, _FIRST_CHILD, _TYPE = 8, 40, 56, 64, 88  # lxb_dom_node_t
_STRING = 96  # lxb_dom_character_data_t: address, then length
_FIRST_ATTRIBUTE = 120  # lxb_dom_element_t
_VALUE, _NEXT_ATTRIBUTE = 112, 128  # lxb_dom_attr_t
_NAME_LENGTH = 24  # lexbor_hash_entry_t, which starts with the name itself when that is short
_ELEMENT_NODE, _TEXT_NODE = 1, 3
_BUILT_IN_NAMES = 1024  # a larger name id is the address of a hash entry

_SPACE, _NEWLINE, _QUOTE, _COMMA, _COLON = b' \n",:'
_INLINE, _BLOCK, _OPAQUE = range(3)
_LAYOUT = np.array([_OPAQUE if t in OPAQUE_TAGS else _BLOCK if t in BLOCK_TAGS else _INLINE for t in TAGS])
_SCRIPT, _TYPE_ATTRIBUTE, _ITEMTYPE = TAG["script"], ATTRIBUTE["type"], ATTRIBUTE["itemtype"]
_LD_JSON, _AT_TYPE = tuple(b"application/ld+json"), tuple(b'"@type"')


def flatten(tree: LexborHTMLParser, exact_types: bool = False) -> Outline:
    """Models have learnt the first string after each "@type" of JSON-LD, whatever that is.

    `exact_types` gives what a label may rest on: every name of a list of types, and never a key.
    """
    assert tree.root is not None
    size = len(tree.raw_html) + 1024
    while True:
        elements, attributes = np.empty((2, size // 8, 4), np.int32)
        text, values = np.empty((2, size), np.uint8)
        buffers: tuple[Any, ...] = (elements, attributes, text, values)
        used = _walk(tree.root.mem_id, exact_types, *_name_tables(), _LAYOUT, *buffers)
        if used[0] >= 0:
            return Outline(*(buffer[:length].copy() for buffer, length in zip(buffers, used, strict=True)))
        size *= 4


@cache
def _name_tables() -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Our tag for each of lexbor's, and lexbor's key for each of our attributes."""
    probe = LexborHTMLParser(f"<p {' '.join(f'{name}=x' for name in ATTRIBUTES)}>known</p><hr>")
    _check_layout(probe.css_first("p"))
    tags = np.zeros(_BUILT_IN_NAMES, np.int64)
    for name, code in TAG.items():
        if (lexbor_id := probe.create_node(name).tag_id) < _BUILT_IN_NAMES:
            tags[lexbor_id] = code
    keys = []
    attribute = word_at(probe.css("p")[0].mem_id + _FIRST_ATTRIBUTE)
    while attribute:
        keys.append(_attribute_key(attribute))
        attribute = word_at(attribute + _NEXT_ATTRIBUTE)
    return tags, np.array(keys, np.int64)


def _check_layout(paragraph: Any) -> None:
    node, text = paragraph.mem_id, paragraph.first_child.mem_id
    expected = {
        node + _NAME: paragraph.tag_id,
        node + _NEXT: paragraph.next.mem_id,
        node + _PARENT: paragraph.parent.mem_id,
        node + _FIRST_CHILD: text,
        text + _STRING + 8: len("known"),
    }
    if (
        any(word_at(address) != value for address, value in expected.items())
        or byte_at(text + _TYPE) != _TEXT_NODE
        or word_at(word_at(node + _FIRST_ATTRIBUTE) + _VALUE + 8) != node
    ):
        raise GenrebenchError(
            "This selectolax build is not supported; reinstall genrebench to get one that is."
        )


@helper
def _attribute_key(attribute: int) -> int:
    name = word_at(attribute + _NAME)
    if name < _BUILT_IN_NAMES:
        return name
    length = word_at(name + _NAME_LENGTH)
    if length > 8:  # longer than any that we keep
        return -1
    key = 1
    for i in range(length):
        key = key << 7 | byte_at(name + i) & 127
    return key + _BUILT_IN_NAMES


@helper
def _starts_with(address: int, length: int, prefix: Any) -> bool:
    matched = 0
    while matched < min(length, len(prefix)) and byte_at(address + matched) == prefix[matched]:
        matched += 1
    return matched == len(prefix)


@helper
def _add_row(rows: Any, row: int, kind: int, parent: int, start: int, end: int) -> None:
    rows[row, KIND], rows[row, PARENT], rows[row, START], rows[row, END] = kind, parent, start, end


@helper
def _add_value(values: Any, at: int, address: int, length: int) -> int:
    """Copy a value and a newline, which keeps a mask's patterns from matching across values."""
    for i in range(length):
        values[at + i] = byte_at(address + i)
    values[at + length] = _NEWLINE
    return at + length + 1


@helper
def _add_text(text: Any, at: int, address: int, length: int) -> int:
    after_space = at == 0 or text[at - 1] <= _SPACE
    i = 0
    while i < length:
        byte = byte_at(address + i)
        i += 1
        if byte == 0xC2 and i < length and byte_at(address + i) == 0xA0:  # no-break space
            byte = _SPACE
            i += 1
        is_space = byte <= _SPACE
        text[at] = max(byte, _SPACE)
        at += 0 if is_space and after_space else 1
        after_space = is_space
    return at


@helper
def _end_line(text: Any, at: int) -> int:
    if at == 0:
        return at
    if text[at - 1] > _SPACE:
        at += 1
    text[at - 1] = _NEWLINE
    return at


@helper
def _next_json_type(address: int, length: int, at: int, exact: bool) -> tuple[int, int]:
    """The span of the next type's name, or an empty span at the end."""
    if exact and _next_sign(address, length, at) == _COMMA:
        start, end = _next_string(address, length, at)
        if _next_sign(address, length, end + 1) != _COLON:  # no key, so the list of types goes on
            return start, end
    while True:
        while at < length and not (
            byte_at(address + at) == _QUOTE and _starts_with(address + at, length - at, _AT_TYPE)
        ):
            at += 1
        at += len(_AT_TYPE)
        start, end = _next_string(address, length, at)
        if not exact or _next_sign(address, length, end + 1) != _COLON:
            return start, end


@helper
def _next_sign(address: int, length: int, at: int) -> int:
    while at < length and byte_at(address + at) <= _SPACE:
        at += 1
    return byte_at(address + at) if at < length else 0


@helper
def _next_string(address: int, length: int, at: int) -> tuple[int, int]:
    while at < length and byte_at(address + at) != _QUOTE:
        at += 1
    start = end = min(at + 1, length)
    while end < min(length, start + MAX_VALUE_BYTES) and byte_at(address + end) != _QUOTE:
        end += 1
    return start, end


@kernel
def _walk(
    root: int,
    exact_types: bool,
    tags: Any,
    keys: Any,
    layout: Any,
    elements: Any,
    attributes: Any,
    text: Any,
    values: Any,
) -> tuple[int, int, int, int]:
    """Fill the buffers and return how much of each is used, or -1s if one is too small."""
    too_small = (-1, -1, -1, -1)
    n_elements = n_attributes = n_text = n_values = 0
    node, parent = root, -1
    while True:
        node_type, child = byte_at(node + _TYPE), 0
        if node_type == _TEXT_NODE:
            length = word_at(node + _STRING + 8)
            if n_text + length + 2 > len(text):
                return too_small
            n_text = _add_text(text, n_text, word_at(node + _STRING), length)
        elif node_type == _ELEMENT_NODE:
            if n_elements == len(elements):
                return too_small
            name = word_at(node + _NAME)
            tag = tags[name] if name < _BUILT_IN_NAMES else 0
            if layout[tag] == _BLOCK:
                n_text = _end_line(text, n_text)
            _add_row(elements, n_elements, tag, parent, n_text, n_text)
            child = word_at(node + _FIRST_CHILD)

            holds_json_ld = False
            attribute = word_at(node + _FIRST_ATTRIBUTE)
            while attribute:
                key, value = _attribute_key(attribute), word_at(attribute + _VALUE)
                kind = 0
                while kind < len(keys) and keys[kind] != key:
                    kind += 1
                if kind < len(keys) and value and word_at(value + 8):
                    address, length = word_at(value), min(word_at(value + 8), MAX_VALUE_BYTES)
                    if n_attributes == len(attributes) or n_values + length >= len(values):
                        return too_small
                    _add_row(attributes, n_attributes, kind, n_elements, n_values, n_values + length)
                    n_attributes += 1
                    n_values = _add_value(values, n_values, address, length)
                    if tag == _SCRIPT and kind == _TYPE_ATTRIBUTE:
                        holds_json_ld = _starts_with(address, length, _LD_JSON)
                attribute = word_at(attribute + _NEXT_ATTRIBUTE)

            if holds_json_ld and child and byte_at(child + _TYPE) == _TEXT_NODE:
                address, length = word_at(child + _STRING), word_at(child + _STRING + 8)
                start, end = _next_json_type(address, length, 0, exact_types)
                while start < length:
                    if n_attributes == len(attributes) or n_values + end - start >= len(values):
                        return too_small
                    _add_row(
                        attributes, n_attributes, _ITEMTYPE, n_elements, n_values, n_values + end - start
                    )
                    n_attributes += 1
                    n_values = _add_value(values, n_values, address + start, end - start)
                    start, end = _next_json_type(address, length, end + 1, exact_types)

            if child and layout[tag] != _OPAQUE:
                node, parent = child, n_elements
                n_elements += 1
                continue
            n_elements += 1

        while node != root and not word_at(node + _NEXT):
            elements[parent, END] = n_text
            if layout[elements[parent, KIND]] == _BLOCK:
                n_text = _end_line(text, n_text)
            node, parent = word_at(node + _PARENT), elements[parent, PARENT]
        if node == root:
            return n_elements, n_attributes, n_text, n_values
        node = word_at(node + _NEXT)
