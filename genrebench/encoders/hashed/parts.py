"""The pieces of a page that several channels draw on, each worked out once, and the room that they take."""

from typing import Any, NamedTuple

import numpy as np

from genrebench.core.kernels import inlined
from genrebench.document.layout import (
    FURNITURE,
    IS_SHOWN,
    MAX_NAME_WORDS,
    RUN,
    ZONES,
    lay_out,
    new_layout,
    split_names,
)
from genrebench.document.outline import END, KIND, START, Outline, Outlines
from genrebench.document.words import SHAPE, ZONE, Alphabet, new_words, shape_at, split_words

_NEWLINE = ord("\n")


class Settings(NamedTuple):
    """What differs, or may differ, between versions of the encoder. The tables are `key_table`s."""

    alphabet: Alphabet
    furniture: Any
    currencies: Any
    max_words: int
    subwords: Any  # their lookup


class TextParts(NamedTuple):
    words: Any  # with their ZONE
    main: Any  # the places in `words` of those outside the furniture
    line_starts: Any  # places in `main`, and last its length
    size: int  # in bytes
    main_size: int


class MarkupParts(NamedTuple):
    outline: Outline
    layout: Any
    names: Any  # the words of classes, ids and roles


class Room(NamedTuple):
    """Arrays that are large enough for any page of a batch, and are filled anew for each."""

    words: Any
    main: Any
    line_starts: Any
    text_zones: Any
    layout: Any
    names: Any

    @classmethod
    def for_batch(cls, outlines: Outlines, settings: Settings) -> "Room":
        return cls(
            words=new_words(settings.max_words),
            main=np.empty(settings.max_words, np.int32),
            line_starts=np.empty(settings.max_words + 1, np.int32),
            text_zones=np.empty(outlines.sizes("text").max(initial=0), np.uint8),
            layout=new_layout(outlines.sizes("elements").max(initial=0)),
            names=new_words(MAX_NAME_WORDS),
        )


def parts_of(outline: Outline, settings: Settings, room: Room) -> tuple[TextParts, MarkupParts]:
    text, text_zones = outline.text, room.text_zones[: len(outline.text)]
    for at in range(len(text_zones)):
        text_zones[at] = 0
    names = room.names[: split_names(outline, settings.alphabet, room.names)]
    lay_out(outline, names, settings.furniture, room.layout, text_zones)
    main_size = len(text)
    for at in range(len(text_zones)):
        main_size -= text_zones[at] & FURNITURE

    words = room.words[: split_words(text, 0, len(text), settings.alphabet, True, room.words)]
    main_words = lines = 0
    for word in range(len(words)):
        start = words[word, START]
        words[word, ZONE] = text_zones[start]
        words[word, SHAPE] = shape_at(text, start, words[word, END], settings.alphabet)
        if not text_zones[start] & FURNITURE:
            if main_words == 0 or text[start - 1] == _NEWLINE:
                room.line_starts[lines] = main_words
                lines += 1
            room.main[main_words] = word
            main_words += 1
    room.line_starts[lines] = main_words
    return (
        TextParts(words, room.main[:main_words], room.line_starts[: lines + 1], len(text), main_size),
        MarkupParts(outline, room.layout[: len(outline.elements)], names),
    )


@inlined
def size_of(elements: Any, element: int) -> int:
    """The bytes of text inside an element."""
    return elements[element, END] - elements[element, START]


@inlined
def is_in_main(markup: MarkupParts, element: int) -> bool:
    return IS_SHOWN[markup.outline.elements[element, KIND]] and not markup.layout[element, ZONES] & FURNITURE


@inlined
def is_repeated(markup: MarkupParts, element: int) -> bool:
    """Whether an element of the content has text, and follows a like sibling."""
    return (
        markup.layout[element, RUN] > 1
        and size_of(markup.outline.elements, element) > 0
        and is_in_main(markup, element)
    )
