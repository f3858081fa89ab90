"""Recognise pages that answered 200 but hold no real content.

Wording alone never condemns a page: it must also have next to nothing else to say. That keeps an
article about 404 errors, and an ordinary page with a log-in box or a cookie banner.
"""

import re
from functools import cached_property

import numpy as np

from genrebench.document.document import Document
from genrebench.document.notices import CONSENT_LINE, LOGIN_TITLE, NOTICES, STAND_IN_LINE, TITLE_HINTS
from genrebench.document.outline import END, KIND, PARENT, START, TAG, decode

_LONG_PAGE_BYTES = 3000
_TITLE_BYTES = 100
_TITLE_HINT = re.compile(TITLE_HINTS)
_TITLE_SEPARATOR = r" [-–—/]+ |\s*(?:[|•·»›]|::?\s)\s*"
_FURNITURE = [TAG[tag] for tag in ("a", "nav", "footer", "aside", "select")]
_MOST_LINKS_OF_A_STUB = 3
_MOST_LINKS_OF_A_NOTICE = 40
_LONGEST_LOGIN_FORM = 500
_LATEST_NOTICE = 300


def defect_of(document: Document) -> str | None:
    """Why the page is not worth a label, or None for a real page.

    The reasons are empty, script_shell, not_found, error_page, parked_domain, bot_challenge,
    consent_wall and login_wall.
    """
    text = document.outline.text
    if len(text) > _LONG_PAGE_BYTES:
        title = text[:_TITLE_BYTES].tobytes().partition(b"\n")[0]
        if not _TITLE_HINT.search(title.lower()):
            return None
    page = _Inspection(document)
    if page.count("frame"):
        return None
    return page.notice() or page.wall() or page.blank()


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
        if "cookie" in self.own_text and self.count("button", "input") and self._has_only(CONSENT_LINE):
            return "consent_wall"
        return None

    def blank(self) -> str | None:
        if not self._has_only(STAND_IN_LINE) or self._shows_media():
            return None
        has_stand_in = re.search(STAND_IN_LINE, _plain(self.document.text), re.MULTILINE)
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
        return self.title_parts + _parts(heading)

    def _is_a_remark(self, sentence: re.Match[str]) -> bool:
        """A notice comes first. Further down, among many links or in a contact form, it is a detail."""
        is_contact_form = self.count("textarea") > 0 and self.count("input") >= 3
        return (
            sentence.start() > _LATEST_NOTICE or self.count("a") > _MOST_LINKS_OF_A_NOTICE or is_contact_form
        )

    def _has_only(self, pattern: str) -> bool:
        """Whether each line fits the pattern or repeats the title, with no menu to lead further."""
        return self.count("a", "area") <= _MOST_LINKS_OF_A_STUB and all(
            line in self.title_parts or re.search(pattern, line)
            for line in _plain(self.document.text).splitlines()
        )

    def _shows_media(self) -> bool:
        elements = self.outline.elements
        shown = elements[elements[elements[:, PARENT], KIND] != TAG["noscript"], KIND].tolist()
        if any(TAG[tag] in shown for tag in ("iframe", "embed", "object", "applet", "video", "audio")):
            return True
        spinners = 1 if self.count("script") and not self.count("a") else 0
        return shown.count(TAG["img"]) > spinners

    def _text_outside_menus(self) -> str:
        elements, text = self.outline.elements, self.outline.text.copy()
        for start, end in elements[np.isin(elements[:, KIND], _FURNITURE)][:, [START, END]].tolist():
            text[start:end] = ord("\n")
        return decode(text[self.document.body_start :])


def _plain(text: str) -> str:
    return "\n".join(filter(None, map(str.strip, text.lower().replace("’", "'").splitlines())))


def _parts(headline: str) -> list[str]:
    """The whole of a title, and its parts, of which one is often the site's name."""
    whole = _plain(headline)
    return [whole, *re.split(_TITLE_SEPARATOR, whole)]
