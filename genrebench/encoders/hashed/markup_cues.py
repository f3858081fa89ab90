"""Cues from how a page is built."""

import numpy as np

from genrebench.document.outline import ATTRIBUTES, PARENT, TAG, TAGS
from genrebench.encoders.hashed.counts import MARKUP_COUNT_NAMES, markup_counts
from genrebench.encoders.hashed.cues import Cues, levels_reached, single_words, word_pairs
from genrebench.encoders.hashed.parts import Parts, table_of, where
from genrebench.encoders.hashed.scanning import Words, combine, magnitude

_IS_HREF = table_of(ATTRIBUTES, "href")
_IS_SCHEMA = table_of(ATTRIBUTES, "itemtype itemprop")
_IS_METADATA = table_of(ATTRIBUTES, "name property content")
_IS_FIELD = table_of(ATTRIBUTES, "name type value action")
_IS_FORM_TAG = table_of(TAGS, "form input button select textarea")
_MAX_LINK_WORDS, _MAX_OTHER_WORDS = 3000, 1000
_LONGEST_KEYWORD = 2  # longer values are prose, which belongs to the text view


def nesting(parts: Parts) -> list[Cues]:
    tags, parents = parts.markup.tags, parts.markup.parents
    rows = where(parts.markup.shown)[1:]
    pairs = tags.take(parents) << 8 | tags
    triples = pairs.take(parents) << 8 | tags

    def describe(at: int, depth: int) -> str:
        return " > ".join(TAGS[triples[rows[at]] >> 8 * up & 255] for up in reversed(range(depth)))

    return [
        Cues(pairs.take(rows), lambda at: describe(at, 2)),
        Cues(triples.take(rows) + 2**24, lambda at: describe(at, 3)),
    ]


def repeated_blocks(parts: Parts) -> list[Cues]:
    markup, rows = parts.markup, parts.markup.repeated
    layout, sizes = markup.layout, markup.sizes.take(rows)
    links, images, runs = layout.links.take(rows), layout.images.take(rows), layout.runs.take(rows)
    thirds_linked = layout.link_text.take(rows) * 3 // (sizes + 1)
    blocks = magnitude(sizes) >> 1 << 6 | magnitude(np.minimum(links, 4)) << 4 | np.minimum(images, 2) << 2
    blocks |= thirds_linked

    def describe(at: int) -> str:
        tag = TAGS[markup.tags[rows[at]]]
        return (
            f"{runs[at]} like <{tag}> of about {sizes[at]} bytes, {links[at]} links and {images[at]} images"
        )

    return [
        Cues(combine(blocks, magnitude(runs)), describe),
        Cues(combine(blocks, markup.tags.take(rows) + 100), describe),
    ]


def class_names(parts: Parts) -> list[Cues]:
    markup = parts.markup
    return [single_words(markup.names, where(markup.in_main.take(markup.name_owners)))]


def container_names(parts: Parts) -> list[Cues]:
    """The names of elements that hold much of the content, such as `single-product`."""
    markup = parts.markup
    large = (markup.sizes > parts.text.main_size // 4).take(markup.name_owners)
    firsts = where(large[1:] & _continues(markup.names))
    return [single_words(markup.names, where(large)), word_pairs(markup.names, firsts)]


def link_targets(parts: Parts) -> list[Cues]:
    return [single_words(parts.markup.attribute_words(_IS_HREF, parts.markup.on_shown, _MAX_LINK_WORDS)[0])]


def schema_types(parts: Parts) -> list[Cues]:
    words = parts.markup.attribute_words(_IS_SCHEMA, True, _MAX_OTHER_WORDS)[0]
    return [single_words(words), word_pairs(words, where(_continues(words)))]


def metadata(parts: Parts) -> list[Cues]:
    markup = parts.markup
    on_meta = (markup.tags == TAG["meta"]).take(markup.outline.attributes[:, PARENT])
    words = markup.attribute_words(_IS_METADATA, on_meta, _MAX_OTHER_WORDS)[0]
    lengths = np.bincount(words.spans).take(words.spans)
    return [single_words(words, where(lengths <= _LONGEST_KEYWORD + 1))]


def form_fields(parts: Parts) -> list[Cues]:
    markup = parts.markup
    on_field = (_IS_FORM_TAG.take(markup.tags) & markup.in_main).take(markup.outline.attributes[:, PARENT])
    return [single_words(markup.attribute_words(_IS_FIELD, on_field, _MAX_OTHER_WORDS)[0])]


def markup_amounts(parts: Parts) -> list[Cues]:
    return [levels_reached(markup_counts(parts.markup, parts.text), MARKUP_COUNT_NAMES)]


def _continues(words: Words) -> np.ndarray:
    """For each word but the last: is the next one in the same attribute?"""
    return words.spans[1:] == words.spans[:-1]
