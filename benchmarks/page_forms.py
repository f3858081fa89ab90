"""A page as someone would have it who kept only its text, or its text and URL."""

import zlib
from dataclasses import replace

from genrebench.core.page import Page
from genrebench.core.sites import site_of
from genrebench.document.document import parse
from genrebench.document.furniture import text_without_furniture
from genrebench.encoders.encoder import NO_ADDRESS, NO_MARKUP

FORMS = {"HTML": 0, "text with a URL": NO_MARKUP, "text alone": NO_MARKUP + NO_ADDRESS}


def in_form(page: Page, form: int) -> Page:
    """Half of the texts keep their menus and footers, and half lose them, as an extractor would have it."""
    if form & NO_MARKUP and page.html:
        document = parse(page)
        is_extracted = zlib.crc32(page.id.encode()) % 2
        text = text_without_furniture(document.outline) if is_extracted else document.text
        page = replace(page, html=None, content_type=None, text=text)
    return replace(page, site=site_of(page), url=None) if form & NO_ADDRESS else page
