"""A glance that tells of most pages that they have content, so that few need a closer look."""

from typing import Any

import numpy as np

from genrebench.core.kernels import kernel
from genrebench.document.layout import IS_FURNITURE_TAG, MAX_NAME_WORDS, furniture_table, split_names
from genrebench.document.outline import (
    END,
    KIND,
    PARENT,
    START,
    TAG,
    TAGS,
    Outline,
    first_element,
    table_of,
)
from genrebench.document.words import KEY, OWNER, Alphabet, is_among, new_words, unicode_alphabet

# With more text than a footer and a cookie banner hold, what seems to be furniture may be the content.
_MOST_UNLINKED_BYTES = 2000
# Outside the furniture: room for unmarked menus above and below, a copyright line, a logo, a spinner and a
# newsletter box.
_MOST_OWN_BYTES, _MOST_OWN_PICTURES, _MOST_OWN_FORM_PARTS = 900, 2, 4
MOST_LINKS_OF_AN_UNMARKED_MENU = 15

_IS_LINK_OR_CHOICE = table_of(TAGS, ["a", "select"])
_IS_FORM_PART = table_of(TAGS, ["input", "label", "select", "textarea"])
_A, _BODY, _IMG, _MAIN = (TAG[name] for name in "a body img main".split())


def may_be_a_shell(outline: Outline) -> bool:
    if not _has_little_text(outline):
        return False
    names, is_furniture = new_words(MAX_NAME_WORDS), np.zeros(len(outline.elements), np.bool_)
    return _is_mostly_furniture(outline, unicode_alphabet(), furniture_table(), names, is_furniture)


@kernel
def _has_little_text(outline: Outline) -> bool:
    elements, unlinked_bytes = outline.elements, len(outline.text)
    for element in range(len(elements)):
        if _IS_LINK_OR_CHOICE[elements[element, KIND]]:
            unlinked_bytes -= elements[element, END] - elements[element, START] + 1
    return unlinked_bytes <= _MOST_UNLINKED_BYTES


@kernel
def _is_mostly_furniture(
    outline: Outline, alphabet: Alphabet, furniture: Any, names: Any, is_furniture: Any
) -> bool:
    _mark_furniture(outline, names[: split_names(outline, alphabet, names)], furniture, is_furniture)
    elements = outline.elements
    own_bytes, links, pictures, form_parts = 0 if is_furniture[0] else len(outline.text), 0, 0, 0
    for element in range(1, len(elements)):
        size = elements[element, END] - elements[element, START]
        if is_furniture[element] != is_furniture[elements[element, PARENT]]:
            own_bytes += -size if is_furniture[element] else size
        if not is_furniture[element]:
            links += elements[element, KIND] == _A
            pictures += elements[element, KIND] == _IMG
            form_parts += _IS_FORM_PART[elements[element, KIND]]
    return (
        own_bytes <= _MOST_OWN_BYTES
        and links <= 2 * MOST_LINKS_OF_AN_UNMARKED_MENU
        and pictures <= _MOST_OWN_PICTURES
        and form_parts <= _MOST_OWN_FORM_PARTS
    )


def _mark_furniture(outline: Outline, names: Any, furniture: Any, is_furniture: Any) -> None:
    """Whatever might be furniture counts as such, however large it is. So does all around a `<main>`."""
    for word in range(len(names)):
        if is_among(furniture, names[word, KEY]):
            is_furniture[outline.attributes[names[word, OWNER], PARENT]] = True
    is_furniture[0] = first_element(outline, _MAIN) > 0
    for element in range(1, len(outline.elements)):
        tag, parent = outline.elements[element, KIND], outline.elements[element, PARENT]
        is_itself = tag != _BODY and (is_furniture[element] or IS_FURNITURE_TAG[tag])
        is_furniture[element] = tag != _MAIN and (is_itself or is_furniture[parent])
