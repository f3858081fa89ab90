"""Recognise a script shell that comes with its site's menus and footer.

Two things must hold: the page's own part shows nothing, and something there keeps the place of the content.
That keeps a page of links, pictures or a form, whatever spinners it has.
"""

import re
from functools import cached_property

import numpy as np

from genrebench.document.bareness import MOST_LINKS_OF_AN_UNMARKED_MENU, may_be_a_shell
from genrebench.document.document import Document
from genrebench.document.layout import CONTROL, HEADING, LINK
from genrebench.document.notices import NEEDS_JAVASCRIPT, WAITING
from genrebench.document.outline import ATTRIBUTE, END, KIND, PARENT, START, TAG
from genrebench.document.own_part import OwnPart

_MOST_CHARS_OF_HEADINGS, _MOST_CHARS_OF_CAPTIONS = 120, 40
_LONGEST_WAITING_LINE, _LONGEST_SCRIPT_HINT, _LONGEST_SMALL_PRINT = 100, 400, 200
_MOST_LINKS_IN_MAIN, _LONGEST_MENU_ITEM = 3, 35

_MEDIA = "iframe embed object applet video audio canvas frame map textarea".split()
_BOXES = "div section main other".split()  # a custom element, such as <app-root>, is `other`

_WAITING_LINE = rf"(?<![a-z]){WAITING}(?![a-z])|^[^\d.…]{{1,40}}(?:\.\.\.|…)$"
_SMALL_PRINT = r"©|\(c\)|copyright|all rights reserved|\bcookies\b"
_FACT_OR_SENTENCE = r"\d|[.!?。]$"
_SPINNER_NAME = r"spin|(?<![a-z])(?:pre)?load(?:er|ing)|skeleton|shimmer|placeholder|progress|pulse|busy"
_MOUNT_NAME = (
    r"(?<![a-z])(?<!fb-)(?:root|app|application|next|nuxt|gatsby|svelte|react|mount|outlet)(?![a-z])"
)


def is_furnished_shell(document: Document) -> bool:
    if not document.has_markup or not may_be_a_shell(document.outline):
        return False
    page = _Suspect(document)
    return not page.has_own_links() and not page.has_own_text() and page.only_waits()


class _Suspect:
    def __init__(self, document: Document) -> None:
        self.document, self.own = document, OwnPart(document.outline)

    def has_own_text(self) -> bool:
        """More than headings and a caption or two, such as the site's name."""
        captions = 0
        for line in filter(self._is_content, self.own.lines(LINK | CONTROL | HEADING)):
            captions += len(line)
            if captions > _MOST_CHARS_OF_CAPTIONS or re.search(_FACT_OR_SENTENCE, line):
                return True
        return sum(map(len, self._content_lines)) - captions > _MOST_CHARS_OF_HEADINGS

    def has_own_links(self) -> bool:
        """A few short ones may be a menu that is not marked as one."""
        links = self._shown("a")
        most = _MOST_LINKS_IN_MAIN if self.own.is_main else MOST_LINKS_OF_AN_UNMARKED_MENU
        lengths = (len(self.document.outline.text_of(link)) for link in links)
        return len(links) > most or max(lengths, default=0) > _LONGEST_MENU_ITEM

    def only_waits(self) -> bool:
        if self._shown(*_MEDIA):
            return False
        things = len(self._pictures()) + len(self._fields())
        if any(map(self._is_stand_in, self._lines)):
            # One picture may be the spinner, and one field the site's search box.
            return things == 0 or (things == 1 and not self._content_lines)
        return things == 0 and self._runs_scripts() and self._has_placeholder()

    @cached_property
    def _lines(self) -> list[str]:
        return self.own.lines(LINK | CONTROL)

    @cached_property
    def _content_lines(self) -> list[str]:
        return list(filter(self._is_content, self._lines))

    def _is_content(self, line: str) -> bool:
        is_small_print = len(line) <= _LONGEST_SMALL_PRINT and re.search(_SMALL_PRINT, line.lower())
        return not (is_small_print or self._is_stand_in(line))

    def _is_stand_in(self, line: str) -> bool:
        lowered = line.lower()
        if "javascript" in lowered and len(line) <= _LONGEST_SCRIPT_HINT:
            return line in self._noscript_text or bool(re.search(NEEDS_JAVASCRIPT, lowered))
        return len(line) <= _LONGEST_WAITING_LINE and bool(re.search(_WAITING_LINE, lowered))

    @cached_property
    def _noscript_text(self) -> str:
        return " ".join(map(self.document.outline.text_of, self.own.with_tags("noscript")))

    def _shown(self, *tags: str) -> list[int]:
        """Those in the page's own part. What `<noscript>` holds is mostly a counter of visits."""
        elements = np.array(self.own.with_tags(*tags), np.intp)
        parents = self.document.outline.elements[elements, PARENT]
        return elements[self.own.has_element[elements] & (self.own.tags[parents] != TAG["noscript"])].tolist()

    def _pictures(self) -> list[int]:
        not_content = f"logo|icon|{WAITING}|{_SPINNER_NAME}"
        return [image for image in self._shown("img") if not re.search(not_content, self.own.names_of(image))]

    def _fields(self) -> list[int]:
        unseen = self._with_type(b"hidden", b"submit")
        return [field for field in self._shown("input", "select") if field not in unseen]

    def _runs_scripts(self) -> bool:
        return bool(set(self.own.with_tags("script")) - self._with_type(b"application/ld+json"))

    def _with_type(self, *types: bytes) -> set[int]:
        outline = self.document.outline
        rows = outline.attributes[outline.attributes[:, KIND] == ATTRIBUTE["type"]].tolist()
        return {
            row[PARENT] for row in rows if outline.values[row[START] : row[END]].tobytes().lower() in types
        }

    def _has_placeholder(self) -> bool:
        """A spinner, a skeleton, or an empty box for a script to fill."""
        is_own = self.own.has_element
        if any(re.search(_SPINNER_NAME, self.own.names_of(each)) for each in np.flatnonzero(is_own).tolist()):
            return True
        with_id = set(self.own.with_attribute("id"))
        for box in filter(self._is_empty, self._shown(*_BOXES)):
            if self.own.tags[box] == TAG["main"] or re.search(_MOUNT_NAME, self.own.names_of(box)):
                return True
            can_be_addressed = box in with_id or self.own.tags[box] == TAG["other"]
            if can_be_addressed and self._is_between_furniture(box):
                return True
        return False

    def _is_empty(self, element: int) -> bool:
        return not self.document.outline.text_of(element)

    def _is_between_furniture(self, element: int) -> bool:
        is_furniture = ~self.own.has_byte[self.document.body_start :]
        place = self.own.span_of(element).start - self.document.body_start
        return bool(is_furniture[:place].any() and is_furniture[place:].any())
