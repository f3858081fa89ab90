"""A page parsed once. It never holds the label, so no feature can see it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from genrebench.core.errors import UnreadablePage
from genrebench.core.kernels import expect_work
from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.core.mask import NO_MASK, Mask
from genrebench.core.page import Page, page_from_html
from genrebench.document.dom import flatten
from genrebench.document.language import language_of
from genrebench.document.nesting import check_nesting
from genrebench.document.outline import ATTRIBUTE, KIND, START, TAG, Outline, decode, encode, outline_of_text

if TYPE_CHECKING:
    from genrebench.document.tokens import Tokens

_STARTS_COMBINING_ACCENT = b"\xcc"  # in UTF-8


@dataclass(frozen=True)
class Document:
    outline: Outline
    url: str | None = None

    @property
    def has_markup(self) -> bool:
        return len(self.outline.elements) > 0

    @cached_property
    def body_start(self) -> int:
        """Where the visible text begins in `outline.text`, after the title."""
        if not self.has_markup:
            return 0
        bodies = np.flatnonzero(self.outline.elements[:, KIND] == TAG["body"])
        return int(self.outline.elements[bodies[0], START]) if len(bodies) else len(self.outline.text)

    @cached_property
    def text(self) -> str:
        """The visible text, with a line for each block."""
        return decode(self.outline.text[self.body_start :]).strip()

    @cached_property
    def title(self) -> str:
        return next(iter(self.outline.texts_of("title")), "")

    @cached_property
    def main_heading(self) -> str:
        """The first heading of the highest rank that the page uses."""
        return next((text for tag in ("h1", "h2", "h3") for text in self.outline.texts_of(tag) if text), "")

    @cached_property
    def language(self) -> str:
        return language_of(self.text)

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
        outline = replace(
            self.outline,
            attributes=attributes,
            text=encode(mask.hide_in_text(decode(self.outline.text, raw)), raw),
            values=encode(mask.hide_in_names(decode(self.outline.values, raw)), raw),
        )
        return Document(outline.squeezed(), self.url and mask.hide_in_url(self.url))


def parse(page: Page, mask: Mask = NO_MASK) -> Document:
    """Raises `UnreadablePage` for a page that has a problem or is past a limit."""
    if page.problem:
        raise UnreadablePage(page.problem)
    size = len(page.html or page.text or "")
    if size > MAX_PAGE_BYTES:
        raise UnreadablePage("too_large")
    if not page.html:
        expect_work(size * 10)  # markup is mostly skipped, but all of a text is scanned
        return Document(outline_of_text(normalize("NFC", page.text or "")), page.url).masked(mask)
    expect_work(max(size, min(size * 5, 300_000)))
    markup = page.utf8_markup()
    check_nesting(markup)
    outline = flatten(tree_of(markup))
    # Normalising every page would cost a parse, so only those that show a loose accent are.
    if _STARTS_COMBINING_ACCENT in outline.text.tobytes():
        outline = flatten(tree_of(normalize("NFC", markup.decode("utf-8", "replace"))))
    return Document(outline, page.url).masked(mask)


def tree_of(markup: str | bytes) -> LexborHTMLParser:
    """With DOM events, a <select> takes time in the square of its options."""
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)


def as_document(item: Any) -> Document:
    """Accept a Document, a Page, or HTML as `str`, `bytes`, BeautifulSoup or lxml."""
    if isinstance(item, Document):
        return item
    return parse(item if isinstance(item, Page) else page_from_html(item))
