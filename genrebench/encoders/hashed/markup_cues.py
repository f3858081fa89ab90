"""Cues from how a page is built."""

from typing import Any

from genrebench.core.kernels import inlined
from genrebench.document.layout import IMAGES, IS_SHOWN, LINK_BYTES, LINKS, RUN, add_attribute_words
from genrebench.document.outline import ATTRIBUTE, ATTRIBUTES, KIND, PARENT, TAG, TAGS, table_of
from genrebench.document.words import OWNER, Alphabet
from genrebench.encoders.hashed.cues import (
    BLOCK,
    TAG_PAIR,
    TAG_TRIPLE,
    add_cue,
    add_word,
    add_word_pair,
    combine,
    magnitude,
    single_words,
)
from genrebench.encoders.hashed.parts import MarkupParts, is_in_main, is_repeated, size_of

MAX_LINK_WORDS, _MAX_OTHER_WORDS = 3000, 1000

_HREF, _META = ATTRIBUTE["href"], TAG["meta"]
_IS_SCHEMA = table_of(ATTRIBUTES, "itemtype itemprop".split())
_IS_METADATA = table_of(ATTRIBUTES, "name property content".split())
_IS_FIELD = table_of(ATTRIBUTES, "name type value action".split())
_IS_FORM_TAG = table_of(TAGS, "form input button select textarea".split())
_LONGEST_KEYWORDS = 3  # longer values are prose, which belongs to the text view


def nesting(markup: MarkupParts, cues: Any) -> int:
    """Each element's tag under its parent's, and under its grandparent's too, at a byte each."""
    elements, count = markup.outline.elements, 0
    for element in range(1, len(elements)):
        if IS_SHOWN[elements[element, KIND]]:
            parent = elements[element, PARENT]
            pair = elements[parent, KIND] << 8 | elements[element, KIND]
            triple = 1 << 24 | elements[max(elements[parent, PARENT], 0), KIND] << 16 | pair
            count = add_cue(cues, count, pair, TAG_PAIR, element)
            count = add_cue(cues, count, triple, TAG_TRIPLE, element)
    return count


def repeated_blocks(markup: MarkupParts, cues: Any) -> int:
    elements, layout, count = markup.outline.elements, markup.layout, 0
    for element in range(len(elements)):
        if is_repeated(markup, element):
            size = size_of(elements, element)
            size_class, link_class = magnitude(size) // 2, magnitude(min(layout[element, LINKS], 4))
            images, thirds_linked = (
                min(layout[element, IMAGES], 2),
                layout[element, LINK_BYTES] * 3 // (size + 1),
            )
            block = size_class << 6 | link_class << 4 | images << 2 | thirds_linked
            count = add_cue(cues, count, combine(block, magnitude(layout[element, RUN])), BLOCK, element)
            count = add_cue(cues, count, combine(block, elements[element, KIND] + 100), BLOCK, element)
    return count


def class_names(markup: MarkupParts, cues: Any) -> int:
    count = 0
    for word in range(len(markup.names)):
        if is_in_main(markup, _element_of(markup, word)):
            count = add_word(cues, count, markup.names, word)
    return count


def container_names(markup: MarkupParts, main_size: int, cues: Any) -> int:
    """The names of elements that hold much of the content, such as `single-product`."""
    count = 0
    for word in range(len(markup.names)):
        if size_of(markup.outline.elements, _element_of(markup, word)) > main_size // 4:
            count = _add_word_of_value(cues, count, markup.names, word)
    return count


def link_targets(markup: MarkupParts, alphabet: Alphabet, room: Any, cues: Any) -> int:
    outline, found = markup.outline, 0
    for attribute in range(len(outline.attributes)):
        if outline.attributes[attribute, KIND] == _HREF and IS_SHOWN[_tag_of(markup, attribute)]:
            found = add_attribute_words(outline, attribute, alphabet, room[:MAX_LINK_WORDS], found)
    return single_words(room[:found], cues)


def schema_types(markup: MarkupParts, alphabet: Alphabet, room: Any, cues: Any) -> int:
    outline, found, count = markup.outline, 0, 0
    for attribute in range(len(outline.attributes)):
        if _IS_SCHEMA[outline.attributes[attribute, KIND]]:
            found = add_attribute_words(outline, attribute, alphabet, room[:_MAX_OTHER_WORDS], found)
    for word in range(found):
        count = _add_word_of_value(cues, count, room, word)
    return count


def metadata(markup: MarkupParts, alphabet: Alphabet, room: Any, cues: Any) -> int:
    outline, found, count = markup.outline, 0, 0
    for attribute in range(len(outline.attributes)):
        if _IS_METADATA[outline.attributes[attribute, KIND]] and _tag_of(markup, attribute) == _META:
            first = found
            found = add_attribute_words(outline, attribute, alphabet, room[:_MAX_OTHER_WORDS], found)
            if found - first <= _LONGEST_KEYWORDS:
                for word in range(first, found):
                    count = add_word(cues, count, room, word)
    return count


def form_fields(markup: MarkupParts, alphabet: Alphabet, room: Any, cues: Any) -> int:
    outline, found = markup.outline, 0
    for attribute in range(len(outline.attributes)):
        is_field = _IS_FIELD[outline.attributes[attribute, KIND]] and _IS_FORM_TAG[_tag_of(markup, attribute)]
        if is_field and is_in_main(markup, outline.attributes[attribute, PARENT]):
            found = add_attribute_words(outline, attribute, alphabet, room[:_MAX_OTHER_WORDS], found)
    return single_words(room[:found], cues)


@inlined
def _add_word_of_value(cues: Any, count: int, words: Any, word: int) -> int:
    """The word, and its pair with the one before if that is of the same attribute."""
    if word and words[word - 1, OWNER] == words[word, OWNER]:
        count = add_word_pair(cues, count, words, word - 1)
    return add_word(cues, count, words, word)


@inlined
def _element_of(markup: MarkupParts, name: int) -> int:
    return markup.outline.attributes[markup.names[name, OWNER], PARENT]


@inlined
def _tag_of(markup: MarkupParts, attribute: int) -> int:
    return markup.outline.elements[markup.outline.attributes[attribute, PARENT], KIND]
