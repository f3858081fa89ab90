"""Cues from what a page says: its text, style, title and address."""

import re
from zlib import crc32

import numpy as np

from genrebench.document.outline import encode
from genrebench.encoders.hashed.counts import TEXT_COUNT_NAMES, text_counts
from genrebench.encoders.hashed.cues import (
    Cues,
    four_grams,
    levels_reached,
    single_words,
    word_pairs,
    words_and_pairs,
)
from genrebench.encoders.hashed.layout import FURNITURE, HEADING, LINK
from genrebench.encoders.hashed.parts import Parts, where
from genrebench.encoders.hashed.scanning import combine, magnitude, words_of

_OPENING_WORDS = 100
_PHRASE_WORDS = 1500
_SHORT_LINE_WORDS = 5
_SHAPE_WORDS = 1500


def _shape(initial: str) -> str:
    return (
        "a"
        if initial.islower() or not initial.isascii()
        else "A"
        if initial.isupper()
        else re.sub(r"\d", "0", initial)
    )


_SHAPES = np.array([ord(_shape(chr(byte))) for byte in range(256)])
_SHAPE_NAMES = {"a": "word", "A": "Word", "0": "number"}


def words(parts: Parts) -> list[Cues]:
    return [single_words(parts.text.words)]


def opening(parts: Parts) -> list[Cues]:
    first = parts.text.main[:_OPENING_WORDS]
    return [single_words(parts.text.words, first), word_pairs(parts.text.words, first[:-1])]


def link_words(parts: Parts) -> list[Cues]:
    return [single_words(parts.text.words, where(parts.text.zones & (LINK | FURNITURE) == LINK))]


def menu_words(parts: Parts) -> list[Cues]:
    return [single_words(parts.text.words, where(parts.text.zones & FURNITURE != 0))]


def phrases(parts: Parts) -> list[Cues]:
    return [word_pairs(parts.text.words, parts.text.main[:_PHRASE_WORDS][:-1])]


def short_lines(parts: Parts) -> list[Cues]:
    """Labels, buttons and bylines, which say more of a page's genre than its prose does."""
    text = parts.text
    short = (text.line_lengths <= _SHORT_LINE_WORDS).repeat(text.line_lengths)
    return [single_words(text.words, text.main[short])]


def word_shapes(parts: Parts) -> list[Cues]:
    shapes = _SHAPES.take(parts.text.initials[:_SHAPE_WORDS])
    keys = shapes[:-2] << 16 | shapes[1:-1] << 8 | shapes[2:]
    return [Cues(keys, lambda at: " ".join(map(_shape_name, shapes[at : at + 3])))]


def line_shapes(parts: Parts) -> list[Cues]:
    text = parts.text
    sizes = magnitude(text.line_lengths)
    endings = _SHAPES.take(text.initials.take(text.line_starts + text.line_lengths - 1))
    shapes = sizes << 8 | endings

    def describe(at: int) -> str:
        return f"{2 ** (sizes[at] - 1)} or more words ending in {_shape_name(endings[at])}"

    def describe_start(at: int) -> str:
        return f"starting with “{text.words.spell(text.main[text.line_starts[at]])}”"

    return [
        Cues(shapes, describe),
        Cues(combine(shapes[:-1], shapes[1:]), lambda at: f"{describe(at)}, then {describe(at + 1)}"),
        Cues(combine(text.main_keys.take(text.line_starts), sizes >> 1), describe_start),
    ]


def text_amounts(parts: Parts) -> list[Cues]:
    return [levels_reached(text_counts(parts.text), TEXT_COUNT_NAMES)]


def title_words(parts: Parts) -> list[Cues]:
    return words_and_pairs(words_of(f"« {parts.title} »"))


def title_letters(parts: Parts) -> list[Cues]:
    return [four_grams(encode(f" {parts.title} "))]


def heading_words(parts: Parts) -> list[Cues]:
    return [single_words(parts.text.words, where(parts.text.zones & (HEADING | FURNITURE) == HEADING))]


def address_words(parts: Parts) -> list[Cues]:
    steps = [step for step in parts.path.partition("?")[0].lower().split("/") if step]
    forms = [re.sub(r"\d+", "0", re.sub(r"[^\W\d_]+", "a", step))[:9] for step in steps]
    facts = [
        f"{len(steps)} steps deep",
        f"shaped like /{'/'.join(forms)}",
        f"ending like /{''.join(forms[-1:])}",
        *(f"/{step} as step {min(len(steps) - place, 3)} from the end" for place, step in enumerate(steps)),
        *(f"host with “{name}”" for name in re.findall(r"[^\W\d_]+", parts.host)),
    ]
    keys = np.array([crc32(fact.encode("utf-8", "replace")) for fact in facts])
    return [*words_and_pairs(words_of(f"«{parts.path}»")), Cues(keys, facts.__getitem__)]


def address_letters(parts: Parts) -> list[Cues]:
    return [four_grams(encode(f"^{parts.host}{parts.path}$"))]


def _shape_name(shape: int) -> str:
    return _SHAPE_NAMES.get(chr(shape), f"“{chr(shape)}”")
