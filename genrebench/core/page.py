"""A page: its bytes, and where they came from."""

from codecs import BOM_UTF8
from dataclasses import dataclass
from typing import Any

from w3lib.encoding import html_encoding, html_to_unicode

UTF8_HTML = "text/html; charset=utf-8"


@dataclass(frozen=True, slots=True)
class Page:
    """One page of any input. It has `html`, or else `text`, or else a `problem`."""

    id: str
    html: bytes | None = None
    text: str | None = None
    content_type: str | None = None
    url: str | None = None
    site: str | None = None  # as the input gave it; `sites.site_of` also derives it
    label: str | None = None
    source: str | None = None
    evidence: str | None = None
    fetched_at: str | None = None  # ISO 8601, UTC
    split: str | None = None
    file: str | None = None  # with `offset` and `record_id`, the place in an archive
    offset: int | None = None
    record_id: str | None = None
    problem: str | None = None  # why the content could not be read, as a reason such as "too_large"

    def markup(self) -> str:
        """The HTML as a browser decodes it."""
        return html_to_unicode(self.content_type, self.html or b"")[1]

    def utf8_markup(self) -> bytes:
        """The same in UTF-8. Most pages already are, and recoding them would cost half a parse."""
        if self.html and html_encoding(self.content_type, self.html) == "utf-8":
            return self.html.removeprefix(BOM_UTF8)
        return self.markup().encode("utf-8", "replace")


def page_from_html(html: Any, id: str = "", url: str | None = None) -> Page:
    """Wrap HTML given as `str`, `bytes`, a BeautifulSoup object or an lxml tree."""
    if isinstance(html, bytes):
        return Page(id, html, url=url)
    if type(html).__module__.startswith("lxml"):
        from lxml.html import tostring

        html = tostring(html, encoding="unicode")
    elif type(html).__module__.startswith("bs4"):
        html = str(html)
    if not isinstance(html, str):
        raise TypeError(f"Give HTML as str, bytes, BeautifulSoup or lxml, not {type(html).__name__}.")
    return Page(id, html.encode("utf-8", "replace"), content_type=UTF8_HTML, url=url)
