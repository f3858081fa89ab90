"""What the crawler itself needs from HTML. Make a `Markup` only in a function that runs `isolated`."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from selectolax.lexbor import LexborNode
from w3lib.encoding import html_to_unicode

from genrebench.core.errors import UnreadablePage
from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.core.sampling import CrawlOrder
from genrebench.core.sites import site_of_url
from genrebench.document.document import Document
from genrebench.document.dom import flatten
from genrebench.document.parser import tree_of
from genrebench.io.crawlstore.records import Capture
from genrebench_crawler.net.urls import absolute_url, clean_url

_REFRESH = re.compile(
    r"""\s*([\d.]+)\s*[;, ]\s*+(?:url\s*=\s*)?+(?:"([^"]+)|'([^']+)|([^"'].*))""", re.IGNORECASE | re.DOTALL
)
_TYPE_NAME = re.compile(r"\b\w+(?=/?(?:\s|$))")
_LONGEST_REFRESH_SECONDS, _LONGEST_REFRESH_NOTICE = 10, 300


class Markup:
    def __init__(self, capture: Capture) -> None:
        """Raises `UnreadablePage` for a page past the limits."""
        if len(capture.html) > MAX_PAGE_BYTES:
            raise UnreadablePage("too_large")
        self._encoding, html = html_to_unicode(capture.content_type, capture.html)
        self.tree = tree_of(html.encode("utf-8", "replace"))
        self.capture, self.url = capture, capture.url
        base = self.tree.css_first("base[href]")
        self.base = (base and absolute_url(attribute(base, "href"), self.url)) or self.url

    @cached_property
    def document(self) -> Document:
        return Document(flatten(self.tree, exact_types=True), self.url)

    def target(self, node: LexborNode, name: str = "href") -> str | None:
        return clean_url(attribute(node, name), self.base, self._encoding)

    def resolve(self, link: str) -> str | None:
        """The address with all its parameters, as a next page may need its session."""
        return absolute_url(link, self.base, self._encoding)

    def targets(self, selector: str, name: str = "href") -> list[str]:
        """The usable addresses in the matching elements, each once."""
        return list(
            dict.fromkeys(filter(None, (self.target(node, name) for node in self.tree.css(selector))))
        )

    def split_links(self, selector: str = "a[href], area[href]") -> tuple[list[str], list[str]]:
        """The links within the site and those out of it, shuffled, so that any first few are a sample."""
        site, inner, outer = site_of_url(self.url), list[str](), list[str]()
        for url in CrawlOrder(seed=0).shuffled(self.targets(selector)):
            (inner if site_of_url(url) == site else outer).append(url)
        return inner, outer

    def metas(self) -> Iterator[tuple[str, str]]:
        for node in self.tree.css("meta[name]"):
            yield attribute(node, "name").strip().lower(), attribute(node, "content")

    def schema_types(self) -> list[str]:
        """Those of microdata, RDFa and JSON-LD."""
        nodes = self.tree.css("[itemtype], [typeof]")
        stated = [attribute(node, name) for node in nodes for name in ("itemtype", "typeof")]
        stated += self.document.outline.values_of("itemtype", "script")
        return sorted(set(_TYPE_NAME.findall(" ".join(stated))))

    def refresh(self) -> str | None:
        """Where a page that is little more than a meta refresh sends its reader."""
        for node in self.tree.css("meta[http-equiv='refresh' i]:not(noscript *)"):
            found = _REFRESH.match(attribute(node, "content"))
            soon = found and int(found[1].partition(".")[0][:9] or 0) <= _LONGEST_REFRESH_SECONDS
            if found and soon and len(self._text()) <= _LONGEST_REFRESH_NOTICE:
                return self.resolve(found[2] or found[3] or found[4])
        return None

    def joined_with(self, frames: Iterable["Markup"]) -> bytes:
        """A frameset as one page: its head, then its frames' bodies or else its <noframes> content."""
        bodies = [frame.tree.body.inner_html or "" for frame in frames if frame.tree.body]
        bodies = bodies or [node.text() for node in self.tree.css("noframes")]
        head = self.tree.head.inner_html if self.tree.head else ""
        body = "".join(f"<div>{part}</div>" for part in bodies)
        return f"<html><head>{head}</head><body>{body}</body></html>".encode("utf-8", "replace")

    def _text(self) -> str:
        nodes = self.tree.css("body, body *:not(script, style, template)")
        return " ".join("".join(node.text(deep=False) for node in nodes).split())


def attribute(node: LexborNode, name: str) -> str:
    return node.attributes.get(name) or ""
