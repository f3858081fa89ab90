"""Cues from what a page says, and from its style."""

from typing import Any

from genrebench.core.kernels import inlined
from genrebench.document.words import KEY, SHAPE, ZONE
from genrebench.encoders.hashed.cues import (
    LINE,
    LINE_PAIR,
    LINE_START,
    SHAPES,
    add_cue,
    add_word,
    add_word_pair,
    combine,
    magnitude,
)
from genrebench.encoders.hashed.parts import TextParts

_OPENING_WORDS = 100
_PHRASE_WORDS = 1500
_SHORT_LINE_WORDS = 5
_SHAPE_WORDS = 1500


def phrases(text: TextParts, cues: Any) -> int:
    return _add_main_pairs(text, _PHRASE_WORDS, cues, 0)


def opening(text: TextParts, cues: Any) -> int:
    count = 0
    for word in text.main[:_OPENING_WORDS]:
        count = add_word(cues, count, text.words, word)
    return _add_main_pairs(text, _OPENING_WORDS, cues, count)


def short_lines(text: TextParts, cues: Any) -> int:
    """Labels, buttons and bylines, which say more of a page's genre than its prose does."""
    count = 0
    for line in range(len(text.line_starts) - 1):
        words = text.main[text.line_starts[line] : text.line_starts[line + 1]]
        if len(words) <= _SHORT_LINE_WORDS:
            for word in words:
                count = add_word(cues, count, text.words, word)
    return count


def zone_words(text: TextParts, inside: int, outside: int, cues: Any) -> int:
    """The words that are inside one zone and outside another."""
    count = 0
    for word in range(len(text.words)):
        if text.words[word, ZONE] & (inside | outside) == inside:
            count = add_word(cues, count, text.words, word)
    return count


def word_shapes(text: TextParts, cues: Any) -> int:
    """Each run of three shapes, at a byte each."""
    count = shapes = 0
    for place in range(min(len(text.main), _SHAPE_WORDS)):
        shapes = (shapes << 8 | text.words[text.main[place], SHAPE]) & 0xFFFFFF
        if place >= 2:
            count = add_cue(cues, count, shapes, SHAPES, place - 2)
    return count


def line_shapes(text: TextParts, cues: Any) -> int:
    count = previous = 0
    for line in range(len(text.line_starts) - 1):
        start, end = text.line_starts[line], text.line_starts[line + 1]
        size, first_word, last_word = magnitude(end - start), text.main[start], text.main[end - 1]
        shape = size << 8 | text.words[last_word, SHAPE]
        count = add_cue(cues, count, shape, LINE, line)
        count = add_cue(cues, count, combine(text.words[first_word, KEY], size >> 1), LINE_START, line)
        if line:
            count = add_cue(cues, count, combine(previous, shape), LINE_PAIR, line - 1)
        previous = shape
    return count


@inlined
def _add_main_pairs(text: TextParts, most_words: int, cues: Any, count: int) -> int:
    for place in range(min(len(text.main), most_words) - 1):
        count = add_word_pair(cues, count, text.words, text.main[place])
    return count
