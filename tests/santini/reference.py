"""What the fast outline and the HTML features mean, said plainly with BeautifulSoup and html5lib."""

import re
from collections import Counter
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, NavigableString
from selectolax.lexbor import LexborHTMLParser

from genrebench.document.outline import ATTRIBUTES, BLOCK_TAGS, MAX_VALUE_BYTES, OPAQUE_TAGS, TAGS
from genrebench.encoders.santini.markup import HTML_TAGS, TAG_FACETS


class Reference:
    def __init__(self, html, url=None):
        self.soup = BeautifulSoup(html, "html5lib", multi_valued_attributes=None)
        self.url = url
        for element in self.soup.find_all(list(OPAQUE_TAGS)):
            element.clear()
        self.elements = self.soup.find_all()
        # html5lib reopens and moves some misnested tags by older rules than browsers and lexbor do.
        self.parsers_agree = _same_trees(self.soup, LexborHTMLParser(html))

    def text(self):
        for block in self.soup.find_all(list(BLOCK_TAGS)):
            block.insert_before(Break(""))
            block.append(Break(""))
        parts = (
            "\n" if isinstance(node, Break) else _spaced(node) if type(node) is NavigableString else ""
            for node in (self.soup.body.descendants if self.soup.body else ())
        )
        lines = (re.sub(" +", " ", line).strip(" ") for line in "".join(parts).split("\n"))
        return "\n".join(filter(None, lines)).strip()

    def title(self):
        return " ".join(_spaced(self.soup.title.get_text()).split()) if self.soup.title else ""

    def tag_counts(self):
        return Counter(element.name if element.name in TAGS else "other" for element in self.elements)

    def attributes(self):
        """The values of each attribute but `itemtype`, which in an outline also holds JSON-LD's types."""
        return {
            name: [_cut(element[name]) for element in self.elements if element.get(name)]
            for name in ATTRIBUTES
            if name != "itemtype"
        }

    def html_features(self):
        tags = self.tag_counts()
        counts = {f"tag_{tag}": tags[tag] for tag in HTML_TAGS}
        counts |= {f"html_facet_{name}": sum(tags[t] for t in of.split()) for name, of in TAG_FACETS.items()}
        kinds = Counter(self._kind_of_link(_cut(a["href"])) for a in self.soup.find_all("a") if a.get("href"))
        counts["html_facet_links"] = kinds.total()
        counts |= {f"html_facet_{kind}_links": kinds[kind] for kind in ("external", "internal")}
        return {name: 1000 * count / len(self.elements) for name, count in counts.items()}

    def _kind_of_link(self, href):
        try:
            link = urlsplit(href)
        except ValueError:
            return "external"
        if link.hostname:
            return "internal" if self.url and _host(link) == _host(urlsplit(self.url)) else "external"
        return "neither" if link.scheme else "internal"


class Break(NavigableString):
    pass


def _shape(root, name_of, children_of):
    """Each element's depth and name, in document order."""
    shape, pending = [], [(0, root)]
    while pending:
        depth, node = pending.pop()
        shape.append((depth, name_of(node).lower()))
        if name_of(node) not in OPAQUE_TAGS:
            pending += [(depth + 1, child) for child in reversed(children_of(node))]
    return shape


def _same_trees(soup, lexbor):
    theirs = _shape(soup.html, lambda node: node.name, lambda node: [c for c in node.children if c.name])
    ours = _shape(
        lexbor.root, lambda node: node.tag, lambda node: [c for c in node.iter() if c.is_element_node]
    )
    return ours == theirs


def _spaced(text):
    return re.sub("[\0- \xa0]", " ", text)


def _cut(value):
    return value.encode()[:MAX_VALUE_BYTES].decode(errors="replace")


def _host(address):
    return (address.hostname or "").removeprefix("www.")
