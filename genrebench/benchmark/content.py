"""A page's content as a benchmark stores it."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from genrebench.core.errors import UnreadablePage
from genrebench.core.fingerprints import content_sha256, key_of, sha256_of
from genrebench.core.mask import NO_MASK, Mask
from genrebench.core.matching import PageKey
from genrebench.core.page import Page
from genrebench.document.document import Document, parse
from genrebench.document.outline import TAG
from genrebench.io.tables import Row

# Some pages repeat the visitor's User-Agent, which holds the address of whoever crawled.
_ECHOED_CONTACT = re.compile(rb"(genrebench/[\w.]{1,20}) \([^()\n]{1,500}\)")


@dataclass(frozen=True)
class Content:
    html: str | None  # decoded as a browser would
    text: str  # masked, so that whoever trains on this column cannot learn the labelling rule
    language: str

    def columns(self) -> Row:
        return {
            "html": self.html,
            "text": self.text,
            "language": self.language,
            "characters": len(self.text),
            "html_sha256": None if self.html is None else sha256(self.html),
            "text_sha256": sha256(self.text),
        }


def extract(page: Page, mask: Mask) -> tuple[Content, Document]:
    """The content to store, and the page parsed without the mask."""
    if page.html:
        page = replace(page, html=_ECHOED_CONTACT.sub(rb"\1", page.html))
    document = parse(page)
    if not document.text and not document.title and not document.outline.tag_counts()[TAG["frame"]]:
        raise UnreadablePage("empty")
    text = mask.hide_in_text(document.text)
    if text != document.text:  # a gap would show where the word stood, and its length
        text = "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
    html = page.markup().encode(errors="replace").decode() if page.html else None
    return Content(html, text, document.language), document


def key_in_benchmarks(page: Page, masks: Iterable[Mask], parsed: Document | None = None) -> PageKey:
    """Before format 4, a verdict knew its page only as a benchmark with one of these masks stored it."""
    key = key_of(page)
    if page.html:
        html = _ECHOED_CONTACT.sub(rb"\1", page.html)
        stored = [content_sha256(replace(page, html=html))] if html != page.html else []
    else:
        text = (parsed or parse(page)).text
        stored = [sha256_of(mask.hide_in_text(text)) for mask in dict.fromkeys((NO_MASK, *masks))]
    return key._replace(sha256s=tuple(dict.fromkeys((*key.sha256s, *stored))), input=None)


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
