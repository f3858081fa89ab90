"""Flatten lexbor's tree into an Outline."""

from typing import Any

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from genrebench.core.kernels import byte_at, inlined, kernel, word_at
from genrebench.document.json_ld import is_json_ld, next_type
from genrebench.document.lexbor import (
    BUILT_IN_NAMES,
    ELEMENT_NODE,
    FIRST_ATTRIBUTE,
    FIRST_CHILD,
    LENGTH,
    NAME,
    NEXT,
    NEXT_ATTRIBUTE,
    PARENT_NODE,
    STRING,
    TEXT_NODE,
    TYPE,
    VALUE,
    attribute_key,
    name_tables,
)
from genrebench.document.outline import (
    ATTRIBUTE,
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
    table_of,
)

_SPACE, _NEWLINE = b" \n"
_NO_BREAK_SPACE = tuple("\xa0".encode())
_IS_BLOCK, _IS_OPAQUE = table_of(TAGS, BLOCK_TAGS), table_of(TAGS, OPAQUE_TAGS)
_SCRIPT, _TYPE_ATTRIBUTE, _ITEMTYPE = TAG["script"], ATTRIBUTE["type"], ATTRIBUTE["itemtype"]
_NO_ROOM = -1


def flatten(tree: LexborHTMLParser, exact_types: bool = False) -> Outline:
    """Models have learnt the first string after each "@type" of JSON-LD, whatever that is.

    `exact_types` gives what a label may rest on: every name of a list of types, and never a key.
    """
    assert tree.root is not None
    size = len(tree.raw_html) + 1024
    while True:
        elements, attributes = np.empty((2, size // 8, 4), np.int32)
        text, values = np.empty((2, size), np.uint8)
        room = Outline(elements, attributes, text, values)
        used = _walk(tree.root.mem_id, exact_types, *name_tables(), room)
        if used[0] != _NO_ROOM:
            parts: Any = zip(room, used, strict=True)
            return Outline._make(part[:length].copy() for part, length in parts)
        size *= 4


@kernel
def _walk(root: int, exact_types: bool, tags: Any, keys: Any, room: Outline) -> tuple[int, int, int, int]:
    """Fill the arrays of `room`, and return how much of each is used."""
    elements, attributes, text, _ = room
    too_small = (_NO_ROOM, 0, 0, 0)
    n_elements = n_attributes = n_text = 0
    node, parent = root, -1
    while True:
        node_type = byte_at(node + TYPE)
        if node_type == TEXT_NODE:
            length = word_at(node + STRING + LENGTH)
            if n_text + length + 2 > len(text):
                return too_small
            n_text = _add_text(text, n_text, word_at(node + STRING), length)
        elif node_type == ELEMENT_NODE:
            if n_elements == len(elements):
                return too_small
            name = word_at(node + NAME)
            tag = tags[name] if name < BUILT_IN_NAMES else 0
            if _IS_BLOCK[tag]:
                n_text = _end_line(text, n_text)
            element, n_elements = n_elements, n_elements + 1
            elements[element, KIND], elements[element, PARENT] = tag, parent
            elements[element, START] = elements[element, END] = n_text
            n_attributes = _add_attributes(room, n_attributes, element, node, keys, exact_types)
            if n_attributes == _NO_ROOM:
                return too_small
            child = word_at(node + FIRST_CHILD)
            if child and not _IS_OPAQUE[tag]:
                node, parent = child, element
                continue

        while node != root and not word_at(node + NEXT):
            elements[parent, END] = n_text
            if _IS_BLOCK[elements[parent, KIND]]:
                n_text = _end_line(text, n_text)
            node, parent = word_at(node + PARENT_NODE), elements[parent, PARENT]
        if node == root:
            return n_elements, n_attributes, n_text, _end_of_values(attributes, n_attributes)
        node = word_at(node + NEXT)


@inlined
def _add_attributes(room: Outline, count: int, element: int, node: int, keys: Any, exact_types: bool) -> int:
    holds_json_ld = False
    attribute = word_at(node + FIRST_ATTRIBUTE)
    while attribute and count != _NO_ROOM:
        key, value = attribute_key(attribute), word_at(attribute + VALUE)
        kind = 0
        while kind < len(keys) and keys[kind] != key:
            kind += 1
        if kind < len(keys) and value and word_at(value + LENGTH):
            address, length = word_at(value), min(word_at(value + LENGTH), MAX_VALUE_BYTES)
            count = _add_attribute(room, count, element, kind, address, length)
            if kind == _TYPE_ATTRIBUTE and room.elements[element, KIND] == _SCRIPT:
                holds_json_ld = is_json_ld(address, length)
        attribute = word_at(attribute + NEXT_ATTRIBUTE)

    child = word_at(node + FIRST_CHILD)
    if holds_json_ld and child and byte_at(child + TYPE) == TEXT_NODE:
        address, length = word_at(child + STRING), word_at(child + STRING + LENGTH)
        start, end = next_type(address, length, 0, exact_types)
        while start < length and count != _NO_ROOM:
            count = _add_attribute(room, count, element, _ITEMTYPE, address + start, end - start)
            start, end = next_type(address, length, end + 1, exact_types)
    return count


@inlined
def _add_attribute(room: Outline, count: int, element: int, kind: int, address: int, length: int) -> int:
    """A newline follows each value, which keeps a mask's patterns from matching across values."""
    attributes = room.attributes
    start = _end_of_values(attributes, count)
    if count == len(attributes) or start + length >= len(room.values):
        return _NO_ROOM
    attributes[count, KIND], attributes[count, PARENT] = kind, element
    attributes[count, START], attributes[count, END] = start, start + length
    value = room.values[start:]
    for at in range(length):
        value[at] = byte_at(address + at)
    value[length] = _NEWLINE
    return count + 1


@inlined
def _end_of_values(attributes: Any, count: int) -> int:
    return attributes[count - 1, END] + 1 if count else 0


@inlined
def _add_text(text: Any, size: int, address: int, length: int) -> int:
    after_space = size == 0 or text[size - 1] <= _SPACE
    at = 0
    while at < length:
        byte = byte_at(address + at)
        at += 1
        if byte == _NO_BREAK_SPACE[0] and at < length and byte_at(address + at) == _NO_BREAK_SPACE[1]:
            byte = _SPACE
            at += 1
        is_space = byte <= _SPACE
        text[size] = max(byte, _SPACE)
        size += 0 if is_space and after_space else 1
        after_space = is_space
    return size


@inlined
def _end_line(text: Any, size: int) -> int:
    if size == 0:
        return size
    if text[size - 1] > _SPACE:
        size += 1
    text[size - 1] = _NEWLINE
    return size
