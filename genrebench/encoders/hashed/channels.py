"""The channels of the hashed views, and the cues of each.

A channel is a bag of cues, hashed into its own slots. Any change to the channels, their cues or the hashing
changes what stored weights mean, and so needs a new version of the encoder.
"""

from typing import Any, NamedTuple

import numpy as np

from genrebench.core.kernels import inlined
from genrebench.document.layout import FURNITURE, HEADING, LINK, MAX_NAME_WORDS
from genrebench.document.outline import Outlines
from genrebench.document.words import new_words, split_words
from genrebench.encoders.hashed.address_cues import (
    MAX_FACT_BYTES_PER_BYTE,
    Addresses,
    add_facts,
    forms_at,
    write_facts,
)
from genrebench.encoders.hashed.counts import (
    COUNT_NAMES,
    MARKUP_COUNTS,
    TEXT_COUNTS,
    count_markup,
    count_text,
)
from genrebench.encoders.hashed.cues import (
    four_grams,
    levels_reached,
    new_cues,
    single_words,
    slot_of,
    words_and_pairs,
)
from genrebench.encoders.hashed.markup_cues import (
    MAX_LINK_WORDS,
    class_names,
    container_names,
    form_fields,
    link_targets,
    metadata,
    nesting,
    repeated_blocks,
    schema_types,
)
from genrebench.encoders.hashed.parts import MarkupParts, Settings, TextParts
from genrebench.encoders.hashed.subwords import SUBWORDS, new_prefix_keys
from genrebench.encoders.hashed.text_cues import (
    line_shapes,
    opening,
    phrases,
    short_lines,
    word_shapes,
    zone_words,
)
from genrebench.encoders.hashed.title import CLOSING, OPENING, TITLE_BYTES, write_title

VIEW_NAMES = ("text", "style", "markup", "title", "address", "subwords")
TEXT, STYLE, MARKUP, TITLE, ADDRESS, SUBWORD_VIEW = range(len(VIEW_NAMES))


class Channel(NamedTuple):
    view: int
    name: str
    bits: int  # of a slot
    share: float  # of its view's squared length


(
    WORDS, PHRASES, OPENING_WORDS, SHORT_LINES, LINK_TEXT, MENU_WORDS,
    SEQUENCES, LINES, TEXT_AMOUNTS,
    NESTING, REPETITION, CLASSES, CONTAINERS, LINK_TARGETS, SCHEMA, METADATA, FORM_FIELDS, MARKUP_AMOUNTS,
    TITLE_WORDS, TITLE_LETTERS, HEADINGS,
    ADDRESS_WORDS, ADDRESS_LETTERS,
    SUBWORD_NUMBERS,
) = range(24)  # fmt: skip
CHANNELS = {
    WORDS: Channel(TEXT, "word", 16, 0.32),
    PHRASES: Channel(TEXT, "phrase", 16, 0.2),
    OPENING_WORDS: Channel(TEXT, "opening", 16, 0.2),
    SHORT_LINES: Channel(TEXT, "short line", 14, 0.12),
    LINK_TEXT: Channel(TEXT, "link text", 14, 0.08),
    MENU_WORDS: Channel(TEXT, "menu word", 13, 0.08),
    SEQUENCES: Channel(STYLE, "sequence", 12, 0.25),
    LINES: Channel(STYLE, "line", 14, 0.3),
    TEXT_AMOUNTS: Channel(STYLE, "count", 11, 0.45),
    NESTING: Channel(MARKUP, "nesting", 13, 0.07),
    REPETITION: Channel(MARKUP, "repetition", 12, 0.04),
    CLASSES: Channel(MARKUP, "class", 14, 0.14),
    CONTAINERS: Channel(MARKUP, "container", 14, 0.13),
    LINK_TARGETS: Channel(MARKUP, "link target", 15, 0.26),
    SCHEMA: Channel(MARKUP, "schema.org", 11, 0.09),
    METADATA: Channel(MARKUP, "metadata", 12, 0.11),
    FORM_FIELDS: Channel(MARKUP, "form field", 12, 0.04),
    MARKUP_AMOUNTS: Channel(MARKUP, "count", 12, 0.12),
    TITLE_WORDS: Channel(TITLE, "title", 15, 0.68),
    TITLE_LETTERS: Channel(TITLE, "title letters", 14, 0.24),
    HEADINGS: Channel(TITLE, "heading", 13, 0.08),
    ADDRESS_WORDS: Channel(ADDRESS, "address", 14, 0.5),
    ADDRESS_LETTERS: Channel(ADDRESS, "address letters", 14, 0.5),
    SUBWORD_NUMBERS: Channel(SUBWORD_VIEW, "subword of", 18, 1.0),  # each has a slot of its own
}
VIEW_OF_CHANNEL = np.array([channel.view for channel in CHANNELS.values()])
BITS = np.array([channel.bits for channel in CHANNELS.values()])
SHARES = np.array([channel.share for channel in CHANNELS.values()])
# A view's columns are the slots of its channels, one after another.
FIRST_COLUMNS = np.array(
    [(2 ** BITS[:at])[VIEW_OF_CHANNEL[:at] == view].sum() for at, view in enumerate(VIEW_OF_CHANNEL)]
)
VIEW_WIDTHS = [int((2**BITS)[view == VIEW_OF_CHANNEL].sum()) for view in range(len(VIEW_NAMES))]
VIEW_WIDTHS[SUBWORD_VIEW] = SUBWORDS


class ChannelRoom(NamedTuple):
    """Arrays that are large enough for any channel of any page of a batch."""

    cues: Any
    words: Any  # of a channel that splits words of its own
    own_text: Any  # the title, or the facts about the address
    counts: Any
    prefix_keys: Any

    @classmethod
    def for_batch(cls, outlines: Outlines, addresses: Addresses, settings: Settings) -> "ChannelRoom":
        address_bytes = sum(int(forms.sizes().max(initial=0)) for forms in addresses)
        most_words = max(MAX_LINK_WORDS, TITLE_BYTES, address_bytes)
        most_things = max(
            most_words, MAX_NAME_WORDS, settings.max_words, outlines.sizes("elements").max(initial=0)
        )
        return cls(
            cues=new_cues(3 * most_things),  # no word or element gives more
            words=new_words(most_words),
            own_text=np.zeros(max(TITLE_BYTES, MAX_FACT_BYTES_PER_BYTE * address_bytes), np.uint8),
            counts=np.empty(len(COUNT_NAMES)),
            prefix_keys=new_prefix_keys(),
        )


@inlined
def slot_in(channel: int, key: Any) -> Any:
    return key if channel == SUBWORD_NUMBERS else slot_of(key, BITS[channel])


def find_text_cues(channel: int, text: TextParts, settings: Settings, room: ChannelRoom) -> int:
    if channel == WORDS:
        return single_words(text.words, room.cues)
    if channel == PHRASES:
        return phrases(text, room.cues)
    if channel == OPENING_WORDS:
        return opening(text, room.cues)
    if channel == SHORT_LINES:
        return short_lines(text, room.cues)
    if channel == SEQUENCES:
        return word_shapes(text, room.cues)
    if channel == LINES:
        return line_shapes(text, room.cues)
    if channel == TEXT_AMOUNTS:
        count_text(text, settings.currencies, room.counts)
        return levels_reached(room.counts[:TEXT_COUNTS], room.cues)
    if channel == MENU_WORDS:
        return zone_words(text, FURNITURE, 0, room.cues)
    return zone_words(text, LINK if channel == LINK_TEXT else HEADING, FURNITURE, room.cues)


def find_markup_cues(
    channel: int, markup: MarkupParts, text: TextParts, settings: Settings, room: ChannelRoom
) -> int:
    if channel == NESTING:
        return nesting(markup, room.cues)
    if channel == REPETITION:
        return repeated_blocks(markup, room.cues)
    if channel == CLASSES:
        return class_names(markup, room.cues)
    if channel == CONTAINERS:
        return container_names(markup, text.main_size, room.cues)
    if channel == LINK_TARGETS:
        return link_targets(markup, settings.alphabet, room.words, room.cues)
    if channel == SCHEMA:
        return schema_types(markup, settings.alphabet, room.words, room.cues)
    if channel == METADATA:
        return metadata(markup, settings.alphabet, room.words, room.cues)
    if channel == FORM_FIELDS:
        return form_fields(markup, settings.alphabet, room.words, room.cues)
    count_markup(markup, text, room.counts)
    return levels_reached(room.counts[:MARKUP_COUNTS], room.cues)


def find_title_cues(channel: int, markup: MarkupParts, settings: Settings, room: ChannelRoom) -> int:
    size = write_title(markup.outline, room.own_text)
    if channel == TITLE_WORDS:
        found = split_words(room.own_text, 0, size, settings.alphabet, True, room.words)
        return words_and_pairs(room.words[:found], room.cues)
    # The spaces inside the quotation marks stand for the title's two ends.
    return four_grams(room.own_text, len(OPENING) - 1, size - len(CLOSING) + 1, settings.alphabet, room.cues)


def find_address_cues(
    channel: int, addresses: Addresses, page: int, settings: Settings, room: ChannelRoom
) -> int:
    whole, path, steps = forms_at(addresses, page)
    if not len(whole):
        return 0
    if channel == ADDRESS_LETTERS:
        return four_grams(whole, 0, len(whole), settings.alphabet, room.cues)
    found = split_words(path, 0, len(path), settings.alphabet, True, room.words)
    count = words_and_pairs(room.words[:found], room.cues)
    size = write_facts(whole, steps, room.own_text)
    return add_facts(room.own_text[:size], room.cues, count)
