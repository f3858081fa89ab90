"""A page parsed once. It never holds the label, so no feature can see it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from genrebench.core.errors import UnreadablePage
from genrebench.core.kernels import expect_work, kernel
from genrebench.core.mask import ADDRESS, MARKUP, MENUS, NO_MASK, Mask
from genrebench.core.page import Page, page_from_html, utf8_markup
from genrebench.core.strings import Strings
from genrebench.document.dom import flatten
from genrebench.document.furniture import text_without_furniture
from genrebench.document.language import languages_of
from genrebench.document.outline import (
    ATTRIBUTE,
    KIND,
    TAG,
    Outline,
    Outlines,
    body_start,
    decode,
    encode,
    first_element,
    main_heading,
    outline_at,
)
from genrebench.document.parser import tree_of
from genrebench.document.plain_text import tidied

if TYPE_CHECKING:
    from genrebench.document.tokens import Tokens

_TITLE = TAG["title"]
_STARTS_COMBINING_ACCENT = b"\xcc"  # in UTF-8


@dataclass(frozen=True)
class Document:
    outline: Outline
    url: str | None = None

    @property
    def has_markup(self) -> bool:
        return len(self.outline.elements) > 0

    @cached_property
    def _landmarks(self) -> tuple[int, int, int]:
        return _find_landmarks(self.outline)

    @property
    def body_start(self) -> int:
        return self._landmarks[0]

    @cached_property
    def text(self) -> str:
        """The visible text, with a line for each block."""
        return decode(self.outline.text[self.body_start :]).strip()

    @cached_property
    def title(self) -> str:
        return self.outline.text_of(element) if (element := self._landmarks[1]) else ""

    @cached_property
    def main_heading(self) -> str:
        return self.outline.text_of(element) if (element := self._landmarks[2]) else ""

    @cached_property
    def language(self) -> str:
        return languages_of(Outlines.of([self.outline]))[0]

    @cached_property
    def tokens(self) -> "Tokens":
        from genrebench.document.tokens import tokenize

        return tokenize(self.text, may_be_wrapped=not self.has_markup)

    @cached_property
    def tags(self) -> NDArray[np.uint8]:
        """Each token's part of speech, as an index into `tagger.POS_TAGS`."""
        from genrebench.document.tagger import tag

        return tag(self.tokens)

    def masked(self, mask: Mask) -> "Document":
        """This document without the evidence that labels rest on."""
        if mask == NO_MASK:
            return self
        # Values are cut at a byte count, so bytes that are no UTF-8 must survive the round trip.
        raw = "surrogateescape"
        attributes = self.outline.attributes
        if mask.schema_types:
            attributes = attributes[
                ~np.isin(attributes[:, KIND], [ATTRIBUTE["itemtype"], ATTRIBUTE["itemprop"]])
            ]
        outline = self.outline._replace(
            attributes=attributes,
            text=encode(mask.hide_in_text(decode(self.outline.text, raw)), raw),
            values=encode(mask.hide_in_names(decode(self.outline.values, raw)), raw),
        )
        outline = outline.squeezed()
        if MARKUP in mask.parts and self.has_markup:
            text = text_without_furniture(outline) if MENUS in mask.parts else decode(outline.text)
            outline = outline_at(outlines_of_texts(Strings.of([text])), 0)
        return Document(outline, None if ADDRESS in mask.parts else self.url and mask.hide_in_url(self.url))


def parse(page: Page, mask: Mask = NO_MASK) -> Document:
    """Raises `UnreadablePage` for a page that has a problem or is past a limit."""
    if problem := page.known_problem():
        raise UnreadablePage(problem)
    if page.html:
        outline = outline_of_markup(page.html, page.content_type)
    else:
        outline = outline_at(outlines_of_texts(Strings.of([page.text or ""])), 0)
    return Document(outline, page.url).masked(mask)


def outline_of_markup(html: bytes, content_type: str | None) -> Outline:
    expect_work(max(len(html), min(len(html) * 5, 300_000)))
    markup = utf8_markup(html, content_type)
    outline = flatten(tree_of(markup))
    # Normalising every page would cost a parse, so only those that show a loose accent are.
    if _STARTS_COMBINING_ACCENT in outline.text.tobytes():
        outline = flatten(tree_of(normalize("NFC", markup.decode("utf-8", "replace"))))
    return outline


def outlines_of_texts(texts: Strings) -> Outlines:
    expect_work(len(texts.data) * 10)  # markup is mostly skipped, but all of a text is scanned
    return Outlines.of_texts(tidied(texts))


@kernel
def _find_landmarks(outline: Outline) -> tuple[int, int, int]:
    return body_start(outline), first_element(outline, _TITLE), main_heading(outline)


def as_document(item: Any) -> Document:
    """Accept a Document, a Page, or HTML as `str`, `bytes`, BeautifulSoup or lxml."""
    if isinstance(item, Document):
        return item
    return parse(item if isinstance(item, Page) else page_from_html(item))
