"""A glance that tells of most pages that they have content, so that few need a closer look."""

from typing import Any

import numpy as np

from genrebench.core.kernels import kernel
from genrebench.document.layout import FURNITURE_TAGS, MAX_NAME_WORDS, furniture_table, split_names
from genrebench.document.outline import END, KIND, PARENT, START, TAG, TAGS, Outline, table_of
from genrebench.document.words import KEY, OWNER, Alphabet, is_among, new_words, unicode_alphabet

# With more text than a footer and a cookie banner hold, what seems to be furniture may be the content.
_MOST_UNLINKED_BYTES = 2000
# Outside the furniture: room for a menu that is not marked as one, a copyright line and a few icons.
_MOST_OWN_BYTES, _MOST_OWN_PICTURES = 900, 5
MOST_LINKS_OF_AN_UNMARKED_MENU = 15

_IS_LINK_OR_CHOICE = table_of(TAGS, ["a", "select"])
_IS_SCRIPT_OR_NOSCRIPT = table_of(TAGS, ["script", "noscript"])
_IS_FURNITURE_TAG = table_of(TAGS, FURNITURE_TAGS.split())
_A, _BODY, _IMG, _MAIN = TAG["a"], TAG["body"], TAG["img"], TAG["main"]


def may_be_a_shell(outline: Outline) -> bool:
    if not _has_scripts_and_little_text(outline):
        return False
    names, is_furniture = new_words(MAX_NAME_WORDS), np.zeros(len(outline.elements), np.bool_)
    return _is_mostly_furniture(outline, unicode_alphabet(), furniture_table(), names, is_furniture)


@kernel
def _has_scripts_and_little_text(outline: Outline) -> bool:
    elements, unlinked_bytes, has_scripts = outline.elements, len(outline.text), False
    for element in range(len(elements)):
        has_scripts |= _IS_SCRIPT_OR_NOSCRIPT[elements[element, KIND]]
        if _IS_LINK_OR_CHOICE[elements[element, KIND]]:
            unlinked_bytes -= elements[element, END] - elements[element, START] + 1
    return has_scripts and unlinked_bytes <= _MOST_UNLINKED_BYTES


@kernel
def _is_mostly_furniture(
    outline: Outline, alphabet: Alphabet, furniture: Any, names: Any, is_furniture: Any
) -> bool:
    """Whatever might be furniture counts as such, however large it is."""
    for word in range(split_names(outline, alphabet, names)):
        if is_among(furniture, names[word, KEY]):
            is_furniture[outline.attributes[names[word, OWNER], PARENT]] = True
    is_furniture[0] = False
    elements, own_bytes, links, pictures, has_main = outline.elements, len(outline.text), 0, 0, False
    for element in range(1, len(elements)):
        tag = elements[element, KIND]
        has_main |= tag == _MAIN
        if is_furniture[elements[element, PARENT]]:
            is_furniture[element] = True
        elif tag != _BODY and (is_furniture[element] or _IS_FURNITURE_TAG[tag]):
            is_furniture[element] = True
            own_bytes -= elements[element, END] - elements[element, START]
        else:
            is_furniture[element] = False
            links += tag == _A
            pictures += tag == _IMG
    if has_main:  # what lies around it may be furniture, whether marked or not
        return True
    return (
        own_bytes <= _MOST_OWN_BYTES
        and links <= MOST_LINKS_OF_AN_UNMARKED_MENU
        and pictures <= _MOST_OWN_PICTURES
    )
