"""Plain named counts of a page's main text and markup. They hold none of its words."""

from typing import Any

import numpy as np

from genrebench.document.layout import CONTROL, DEPTH, HEADING, IMAGES, LINK, LINKS, PARAGRAPH, RUN
from genrebench.document.outline import KIND, TAGS
from genrebench.document.words import CAPITALISED_SHAPE, KEY, NUMBER_SHAPE, SHAPE, ZONE, is_among
from genrebench.encoders.hashed.parts import MarkupParts, TextParts, is_in_main, is_repeated, size_of

CURRENCIES = "$ € £ ¥ usd eur"

_MARKS = {
    "full_stops": ".", "commas": ",", "question_marks": "?", "exclamation_marks": "!", "colons": ":",
    "quotes": '"', "brackets": "(", "bars": "|",
}  # fmt: skip
_TAGS = """a p img li h1 h2 h3 h4 table tr form input button select option textarea pre code time article
    section br b strong blockquote hr dl div span frame""".split()
_ZONES = {"links": LINK, "headings": HEADING, "controls": CONTROL, "paragraphs": PARAGRAPH}
_LONG_LINE_WORDS, _SHORT_LINE_WORDS = 30, 5

TEXT_COUNT_NAMES = (
    "words", "lines", "long_lines", "longest_line", "percent_in_long_lines", "percent_in_short_lines",
    "prices", "prices_per_1000_words", "percent_numbers", "percent_capitalised",
    *(f"{name}_per_1000_words" for name in _MARKS),
)  # fmt: skip
MARKUP_COUNT_NAMES = (
    "elements", "depth", "percent_furniture", "like_siblings", "like_cards", "like_teasers", "like_posts",
    "like_paragraphs",
    *(f"percent_in_{name}" for name in _ZONES),
    *(f"{tag}_tags" for tag in _TAGS),
    *(f"{tag}_tags_per_1000_bytes" for tag in _TAGS),
)  # fmt: skip
COUNT_NAMES = TEXT_COUNT_NAMES + MARKUP_COUNT_NAMES
TEXT_COUNTS, MARKUP_COUNTS = len(TEXT_COUNT_NAMES), len(MARKUP_COUNT_NAMES)

# Places among those names.
_WORDS, _LINES, _LONG_LINES, _LONGEST_LINE, _IN_LONG_LINES, _IN_SHORT_LINES = range(6)
_PRICES, _PRICE_RATE, _NUMBERS, _CAPITALISED, _FIRST_MARK = range(6, 11)
_ELEMENTS, _DEPTH, _FURNITURE, _SIBLINGS, _CARDS, _TEASERS, _POSTS, _PARAGRAPHS, _FIRST_ZONE = range(9)
_FIRST_TAG, _COUNTED_TAGS = _FIRST_ZONE + len(_ZONES), len(_TAGS)

# By shape and by tag: the place of its count, or zero.
_PLACE_OF_SHAPE = np.zeros(256, np.int64)
_PLACE_OF_SHAPE[[NUMBER_SHAPE, CAPITALISED_SHAPE, *map(ord, _MARKS.values())]] = range(_NUMBERS, TEXT_COUNTS)
_PLACE_OF_TAG = np.array([_FIRST_TAG + _TAGS.index(tag) if tag in _TAGS else 0 for tag in TAGS])
_ZONE_FLAGS = tuple(_ZONES.values())


def count_text(text: TextParts, currencies: Any, counts: Any) -> None:
    """Fill `counts`, as `TEXT_COUNT_NAMES` names them."""
    for place in range(TEXT_COUNTS):
        counts[place] = 0
    prices = 0
    for word in text.main:
        prices += is_among(currencies, text.words[word, KEY])
        place = _PLACE_OF_SHAPE[text.words[word, SHAPE]]
        if place:
            counts[place] += 1
    for line in range(len(text.line_starts) - 1):
        length = text.line_starts[line + 1] - text.line_starts[line]
        counts[_LONGEST_LINE] = max(counts[_LONGEST_LINE], length)
        if length > _LONG_LINE_WORDS:
            counts[_LONG_LINES] += 1
            counts[_IN_LONG_LINES] += length
        elif length < _SHORT_LINE_WORDS:
            counts[_IN_SHORT_LINES] += length
    percent = 100 / max(len(text.main), 1)
    counts[_WORDS], counts[_LINES] = len(text.main), len(text.line_starts) - 1
    counts[_PRICES], counts[_PRICE_RATE] = prices, prices * percent * 10
    for place in (_IN_LONG_LINES, _IN_SHORT_LINES, _NUMBERS, _CAPITALISED):
        counts[place] *= percent
    for place in range(_FIRST_MARK, TEXT_COUNTS):
        counts[place] *= percent * 10


def count_markup(markup: MarkupParts, text: TextParts, counts: Any) -> None:
    """Fill `counts`, as `MARKUP_COUNT_NAMES` names them."""
    for place in range(MARKUP_COUNTS):
        counts[place] = 0
    depth = in_main = 0
    for element in range(len(markup.layout)):
        depth = max(depth, markup.layout[element, DEPTH])
        if is_in_main(markup, element):
            in_main += 1
            place = _PLACE_OF_TAG[markup.outline.elements[element, KIND]]
            if place:
                counts[place] += 1
        if is_repeated(markup, element):
            _count_run(markup, element, counts)
    counts[_ELEMENTS], counts[_DEPTH] = in_main, depth
    counts[_FURNITURE] = 100 * (text.size - text.main_size) / max(text.size, 1)
    for zone in range(len(_ZONE_FLAGS)):
        words = 0
        for word in text.main:
            words += text.words[word, ZONE] & _ZONE_FLAGS[zone] != 0
        counts[_FIRST_ZONE + zone] = words * (100 / max(len(text.main), 1))
    for place in range(_FIRST_TAG, _FIRST_TAG + _COUNTED_TAGS):
        counts[place + _COUNTED_TAGS] = counts[place] * (1000 / (text.main_size + 200))


def _count_run(markup: MarkupParts, element: int, counts: Any) -> None:
    """Keep the longest run of like siblings, of each kind of block."""
    size, links = size_of(markup.outline.elements, element), markup.layout[element, LINKS]
    linked_and_short = links > 0 and size < 600
    kinds = (
        (_SIBLINGS, size > 0),
        (_CARDS, linked_and_short and size > 15 and markup.layout[element, IMAGES] > 0),
        (_TEASERS, linked_and_short and size > 60),
        (_POSTS, links > 1 and size > 200),
        (_PARAGRAPHS, links < 2 and size > 150),
    )
    for place, is_of_kind in kinds:
        if is_of_kind:
            counts[place] = max(counts[place], markup.layout[element, RUN])
