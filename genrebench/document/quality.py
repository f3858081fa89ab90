"""Recognise pages that answered 200 but hold no real content.

Wording alone never condemns a page: it must also have next to nothing else to say. That keeps an
article about 404 errors, and an ordinary page with a log-in box or a cookie banner.
"""

import re
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from genrebench.document.batch import Documents
from genrebench.document.document import Document
from genrebench.document.layout import FURNITURE, LINK, zones_of_text
from genrebench.document.notices import (
    CONSENT_WORDING,
    LOGIN_TITLE,
    NOTICES,
    STAND_IN,
    TITLE_HINTS,
    openings,
)
from genrebench.document.outline import KIND, PARENT, START, TAG, decode
from genrebench.document.shells import is_furnished_shell

DEFECTS = (
    "empty", "script_shell", "not_found", "error_page", "parked_domain", "bot_challenge", "consent_wall",
    "login_wall",
)  # fmt: skip

_LONG_PAGE_BYTES = 3000
_TITLE_BYTES = 100
_TITLE_HINT = re.compile(TITLE_HINTS)
_TITLE_SEPARATOR = r" [-–—/]+ |\s*(?:[|•·»›]|::?\s)\s*"
_SENTENCE_END = re.compile(r"(?<=[.!?…。]) ")
_LONGEST_STAND_IN, _MOST_CHARS_BESIDE_A_STAND_IN = 400, 150
_MOST_LINKS_OF_A_STUB = 3
_MOST_LINKS_OF_A_NOTICE = 40
_LONGEST_LOGIN_FORM = 500
_LATEST_NOTICE = 300
_OPENING_CHARS = _LATEST_NOTICE + 150  # and the longest wording
_LONGEST_HEADLINE = 300


def defect_of(document: Document) -> str | None:
    """Why the page is not worth a label, as one of `DEFECTS`, or None for a real page."""
    return _inspect(document) if document.has_markup else defects_of(Documents.of([document])).get(0)


def defects_of(documents: Documents) -> dict[int, str]:
    """By place, the defects of a batch. Nearly all plain texts are cleared at once, by their openings."""
    suspects = {*np.flatnonzero(documents.has_markup).tolist(), *_suspect_texts(documents).tolist()}
    return {place: defect for place in suspects if (defect := _inspect(documents[place]))}


def _inspect(document: Document) -> str | None:
    return _notice_or_blank(document) or ("script_shell" if is_furnished_shell(document) else None)


def _notice_or_blank(document: Document) -> str | None:
    text = document.outline.text
    if len(text) > _LONG_PAGE_BYTES:
        title = text[:_TITLE_BYTES].tobytes().partition(b"\n")[0]
        if not _TITLE_HINT.search(title.lower()):
            return None
    page = _Inspection(document)
    if page.count("frame"):
        return None
    return page.notice() or page.wall() or page.blank()


def _suspect_texts(documents: Documents) -> NDArray[np.intp]:
    """The short plain texts that are empty, mention JavaScript, or may open with a notice."""
    texts = documents.outlines.texts()
    short = np.flatnonzero(~documents.has_markup & (texts.sizes() <= _LONG_PAGE_BYTES))
    if not len(short):
        return short
    decoded = [texts.at(place) for place in short.tolist()]
    lengths = np.array(list(map(len, decoded)), np.intp)
    by_length = np.argsort(lengths)
    # One string, shortest texts first, so that each pattern searches all the texts that it is for at once.
    pieces = [f"\n{decoded[at][:_OPENING_CHARS].lower()}\n\0" for at in by_length.tolist()]
    joined, starts = "".join(pieces).replace("’", "'"), np.cumsum([0, *map(len, pieces)])
    found = [
        match.start()
        for pattern, longest in openings()
        for match in pattern.finditer(joined, 0, starts[np.count_nonzero(lengths <= longest)])
    ]
    return short[by_length[np.searchsorted(starts, found, side="right") - 1]]


class _Inspection:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.outline = document.outline
        self.own_text = _plain(self._text_outside_menus())
        self.title_parts = _parts(document.title)

    def notice(self) -> str | None:
        for notice in NOTICES:
            if len(self.own_text) > notice.longest:
                continue
            if any(map(notice.headline.fullmatch, self._headlines)):
                return notice.reason
            if (found := notice.sentence.search(self.own_text)) and not self._is_a_remark(found):
                return notice.reason
        return None

    def wall(self) -> str | None:
        """A log-in form or a consent dialogue with no page behind it."""
        if (
            len(self.own_text) <= _LONGEST_LOGIN_FORM
            and any(re.fullmatch(LOGIN_TITLE, part) for part in self.title_parts)
            and "password" in map(str.lower, self.outline.values_of("type", "input"))
        ):
            return "login_wall"
        if "cookie" in self.own_text and self.count("button", "input") and self._has_only(CONSENT_WORDING):
            return "consent_wall"
        return None

    def blank(self) -> str | None:
        if not self._has_only(STAND_IN) or self._shows_media():
            return None
        has_stand_in = re.search(STAND_IN, _plain(self.document.text), re.MULTILINE)
        if self.document.text and not has_stand_in and not self.count("script"):
            return None  # a page that shows only its name is small, but real
        return "script_shell" if self.count("script") or "javascript" in self.own_text else "empty"

    def count(self, *tags: str) -> int:
        return sum(int(self._tag_counts[TAG[tag]]) for tag in tags)

    @cached_property
    def _tag_counts(self) -> np.ndarray:
        return self.outline.tag_counts()

    @cached_property
    def _headlines(self) -> list[str]:
        heading = self.document.main_heading or self.own_text.partition("\n")[0]
        return [part for part in self.title_parts + _parts(heading) if len(part) <= _LONGEST_HEADLINE]

    def _is_a_remark(self, sentence: re.Match[str]) -> bool:
        """A notice comes first. Further down, among many links or in a contact form, it is a detail."""
        is_contact_form = self.count("textarea") > 0 and self.count("input") >= 3
        return (
            sentence.start() > _LATEST_NOTICE or self.count("a") > _MOST_LINKS_OF_A_NOTICE or is_contact_form
        )

    def _has_only(self, pattern: str) -> bool:
        """Whether each line fits the pattern or repeats the title, with no menu to lead further."""
        if self.count("a", "area") > _MOST_LINKS_OF_A_STUB:
            return False
        lines = [line for line in _plain(self.document.text).splitlines() if line not in self.title_parts]
        if not all(re.search(pattern, line) for line in lines):
            return False
        # One line may be a whole article, of which a single sentence fits.
        sentences = (sentence for line in lines for sentence in _SENTENCE_END.split(line))
        others = (s for s in sentences if len(s) > _LONGEST_STAND_IN or not re.search(pattern, s))
        return sum(map(len, others)) <= _MOST_CHARS_BESIDE_A_STAND_IN

    def _shows_media(self) -> bool:
        elements = self.outline.elements
        shown = elements[elements[elements[:, PARENT], KIND] != TAG["noscript"], KIND].tolist()
        if any(TAG[tag] in shown for tag in ("iframe", "embed", "object", "applet", "video", "audio")):
            return True
        spinners = 1 if self.count("script") and not self.count("a") else 0
        return shown.count(TAG["img"]) > spinners

    def _text_outside_menus(self) -> str:
        text = np.where(zones_of_text(self.outline) & (FURNITURE | LINK), ord("\n"), self.outline.text)
        for start, end in self.outline.elements[
            self.outline.elements[:, KIND] == TAG["select"], START:
        ].tolist():
            text[start:end] = ord("\n")
        return decode(text[self.document.body_start :])


def _plain(text: str) -> str:
    return "\n".join(filter(None, map(str.strip, text.lower().replace("’", "'").splitlines())))


def _parts(headline: str) -> list[str]:
    """The whole of a title, and its parts, of which one is often the site's name."""
    whole = _plain(headline)
    return [whole, *re.split(_TITLE_SEPARATOR, whole)]
