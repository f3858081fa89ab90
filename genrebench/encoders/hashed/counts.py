"""Plain named counts of a page's text and markup. They hold none of its words."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from genrebench.document.document import Document
from genrebench.document.outline import TAG, TAGS
from genrebench.encoders.hashed.layout import CONTROL, HEADING, LINK, PARAGRAPH
from genrebench.encoders.hashed.parts import MarkupParts, Parts, TextParts
from genrebench.encoders.hashed.scanning import Keys, words_of

_MARKS = {
    "full_stops": ".", "commas": ",", "question_marks": "?", "exclamation_marks": "!", "colons": ":",
    "quotes": '"', "brackets": "(", "bars": "|",
}  # fmt: skip
_MARK_BYTES = np.array([ord(mark) for mark in _MARKS.values()])
_TAGS = """a p img li h1 h2 h3 h4 table tr form input button select option textarea pre code time article
    section br b strong blockquote hr dl div span frame""".split()
_TAG_CODES = np.array([TAG[tag] for tag in _TAGS])
_ZONES = {"links": LINK, "headings": HEADING, "controls": CONTROL, "paragraphs": PARAGRAPH}
_IN_ZONE = np.array([[bool(zones & zone) for zones in range(32)] for zone in _ZONES.values()], float)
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


def page_counts(document: Document) -> NDArray[np.float64]:
    """Counts of the main content, named by `COUNT_NAMES`."""
    parts = Parts(document)
    markup = (
        markup_counts(parts.markup, parts.text) if document.has_markup else np.zeros(len(MARKUP_COUNT_NAMES))
    )
    return np.concatenate((text_counts(parts.text), markup))


def text_counts(text: TextParts) -> NDArray[np.float64]:
    lengths, words = text.line_lengths, len(text.main)
    percent = 100 / max(words, 1)
    long_lines = lengths[lengths > _LONG_LINE_WORDS]
    initials = np.bincount(text.initials, minlength=256)
    prices = np.count_nonzero(_currency_signs() == text.main_keys)
    totals = (
        words,
        len(lengths),
        len(long_lines),
        lengths.max(initial=0),
        long_lines.sum() * percent,
        lengths[lengths < _SHORT_LINE_WORDS].sum() * percent,
        prices,
        prices * percent * 10,
        initials[ord("0") : ord("9") + 1].sum() * percent,
        initials[ord("A") : ord("Z") + 1].sum() * percent,
    )
    return np.concatenate((np.array(totals, float), initials.take(_MARK_BYTES) * (percent * 10)))


def markup_counts(markup: MarkupParts, text: TextParts) -> NDArray[np.float64]:
    layout, rows = markup.layout, markup.repeated
    runs, sizes, links = layout.runs.take(rows), markup.sizes.take(rows), layout.links.take(rows)
    linked_and_short = (links > 0) & (sizes < 600)
    kinds_of_block = (
        sizes > 0,
        linked_and_short & (sizes > 15) & (layout.images.take(rows) > 0),
        linked_and_short & (sizes > 60),
        (links > 1) & (sizes > 200),
        (links < 2) & (sizes > 150),
    )
    tags = np.bincount(markup.tags[markup.in_main], minlength=len(TAGS))
    main_size = text.main_size
    zones = np.bincount(text.zones.take(text.main), minlength=_IN_ZONE.shape[1])
    return np.concatenate(
        (
            (tags.sum(), layout.depths.max(), 100 * (text.size - main_size) / max(text.size, 1)),
            (np.array(kinds_of_block) * runs).max(axis=1, initial=0),
            _IN_ZONE @ zones * (100 / max(len(text.main), 1)),
            tags.take(_TAG_CODES),
            tags.take(_TAG_CODES) * (1000 / (main_size + 200)),
        )
    )


@cache
def _currency_signs() -> Keys:
    return words_of("$ € £ ¥ usd eur").keys[:, None]
