"""The 28 HTML tags of sets 1 and 2, and the 6 HTML facets of set 3."""

import re

import numpy as np
from numpy.typing import NDArray

from genrebench.document.document import Document
from genrebench.document.outline import ATTRIBUTE, END, KIND, PARENT, START, TAG
from genrebench.encoders.santini.rates import per_thousand

HTML_TAGS = tuple(
    """a img form input select textarea button script table tr td ul ol li dl p br hr div h1 h2 h3 b i strong
    em font pre""".split()
)
TAG_FACETS = {
    "layout": "p br hr div center blockquote pre table tr td th ul ol li dl dt dd section article",
    "typography": "b i u em strong font big small sub sup tt code h1 h2 h3 h4 h5 h6",
    "functionality": "form input select option textarea button script applet object embed",
}
HTML_FACETS = (*TAG_FACETS, "links", "external_links", "internal_links")

_HTML_TAG_CODES = [TAG[tag] for tag in HTML_TAGS]
_FACET_TAG_CODES = [[TAG[tag] for tag in tags.split()] for tags in TAG_FACETS.values()]
# A host; or else a scheme without one, such as mailto. A relative address matches neither.
_ADDRESS = re.compile(rb"\s*(?:(?:[a-z]+:)?//(?:www\.)?([^/?#:]+)|[a-z]+:)", re.IGNORECASE)


def markup_rates(document: Document) -> NDArray[np.float64]:
    """`HTML_TAGS`, then `HTML_FACETS`, per 1,000 elements."""
    counts = document.outline.tag_counts()
    facets = [*(counts[codes].sum() for codes in _FACET_TAG_CODES), *_link_counts(document)]
    return per_thousand(np.append(counts[_HTML_TAG_CODES], facets), len(document.outline.elements))


def _link_counts(document: Document) -> tuple[int, int, int]:
    """All links, those to other hosts, and those within the page's own."""
    outline = document.outline
    hrefs = outline.attributes[outline.attributes[:, KIND] == ATTRIBUTE["href"]]
    hrefs = hrefs[outline.elements[hrefs[:, PARENT], KIND] == TAG["a"]]
    values = outline.values.tobytes().lower()
    found = map(_ADDRESS.match, [values] * len(hrefs), hrefs[:, START].tolist(), hrefs[:, END].tolist())
    hosts = [address[1] for address in found if address]
    own = _ADDRESS.match((document.url or "").encode("utf-8", "replace").lower())
    to_own_host = hosts.count(own[1]) if own and own[1] else 0
    return len(hrefs), len(hosts) - hosts.count(None) - to_own_host, len(hrefs) - len(hosts) + to_own_host
