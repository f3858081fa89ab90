"""A page's own part: what is left without the menus, footer and dialogues that its whole site shares."""

import re
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from genrebench.document.layout import (
    CONTROL,
    DEPTH,
    FURNITURE,
    FURNITURE_NAMES,
    HEADING,
    IS_FURNITURE_TAG,
    LINK,
    ZONES,
    layout_of,
)
from genrebench.document.outline import (
    ATTRIBUTE,
    ATTRIBUTES,
    END,
    KIND,
    PARENT,
    START,
    TAG,
    TAGS,
    Outline,
    decode,
    table_of,
)

_IS_NAME = table_of(ATTRIBUTES, "class id role alt".split())
# "site-footer" is a footer, but "has-footer" and "footer-fixed" are wrappers of a page that has one.
_PLAIN_FURNITURE_NAME = (
    rf"(?<!\S)(?:(?:site|page|main|global|top)[-_]?)?(?:{'|'.join(FURNITURE_NAMES.split())})(?!\S)"
    "|cookie|consent"
)
# A "banner" or a "sidebar-layout" is often the content itself.
_LIKELY_FURNITURE_NAME = (
    r"nav|menu|foot|contentinfo|head|cookie|consent|modal|popup|drawer|canvas|(?<!\S)sidebar(?!\S)"
)
_FOOTER_NAME, _DIALOGUE_NAME = r"foot|contentinfo", r"cookie|consent|modal|popup|dialog"
_LONGEST_TAGLINE = 60


class OwnPart:
    """For a page with markup. It starts from the zones that the features go by, which must not change."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self._layout, self._text_zones = layout_of(outline)
        self.tags = outline.elements[:, KIND]
        self.has_element: NDArray[np.bool_] = self._layout[:, ZONES] & FURNITURE == 0
        self.has_byte: NDArray[np.bool_] = self._text_zones & FURNITURE == 0
        for element in self._large_furniture():
            self._mark(element, is_own=False)
        # What `<main>` or `<article>` holds is the page's own, also in a header.
        for element in self._doubtful_furniture() + self.with_tags("main", "article"):
            self._mark(element, is_own=True)
        self.is_main = self._can_trust_main()
        if self.is_main:
            self.has_element[:], self.has_byte[:] = False, False
            self._mark(self.with_tags("main")[0], is_own=True)
        for element in self.with_tags("head", "nav"):
            self._mark(element, is_own=False)

    def with_tags(self, *tags: str) -> list[int]:
        """Elements of the whole page."""
        return _table_of_tags(tags).take(self.tags).nonzero()[0].tolist()

    def shown(self, *tags: str) -> list[int]:
        """Its own elements. What `<noscript>` holds is mostly a counter of visits."""
        is_in_noscript = self.tags[self.outline.elements[:, PARENT]] == TAG["noscript"]
        return np.flatnonzero(_table_of_tags(tags)[self.tags] & self.has_element & ~is_in_noscript).tolist()

    def named(self, pattern: str) -> list[int]:
        """Its own elements whose names hold the pattern."""
        rows = self._names[self.has_element[self._names[:, PARENT]]].tolist()
        names = ((element, decode(self.outline.values[start:end])) for _, element, start, end in rows)
        return [element for element, name in names if re.search(pattern, name.lower())]

    def holds(self, element: int, *tags: str) -> bool:
        return bool(_table_of_tags(tags)[self.tags[self.inside(element)]].any())

    def contains(self, outer: int, inner: int) -> bool:
        return outer <= inner < self.inside(outer).stop

    def inside(self, element: int) -> slice:
        """The element and its descendants."""
        later = np.append(self._layout[element + 1 :, DEPTH], 0)
        return slice(element, element + 1 + int(np.argmax(later <= self._layout[element, DEPTH])))

    def span_of(self, element: int) -> slice:
        return slice(*self.outline.elements[element, START:].tolist())

    def names_of(self, element: int) -> str:
        """Its classes, id, role and alternative text."""
        first, end = self._names[:, PARENT].searchsorted([element, element + 1])
        values = (decode(self.outline.values[row[START] : row[END]]) for row in self._names[first:end])
        return " ".join(values).lower()

    def lines(self, without_zones: int = 0) -> list[str]:
        """Its lines that hold a word."""
        is_kept = self.has_byte & (self._text_zones & without_zones == 0)
        text = decode(np.where(is_kept, self.outline.text, np.uint8(ord("\n"))))
        return [line.strip() for line in re.findall(r"[^\n]+", text) if re.search(r"\w", line)]

    def innermost_with(self, line: str) -> int:
        """The element around one of its lines."""
        text = np.where(self.has_byte, self.outline.text, 0).tobytes()
        start, elements = text.find(line.encode()), self.outline.elements
        return int(max(np.flatnonzero((elements[:, START] <= start) & (start < elements[:, END])), default=0))

    def values(self, attribute: str, elements: list[int]) -> list[str]:
        """For each element in lower case, or "" if it has none."""
        rows = self.outline.attributes[self.outline.attributes[:, KIND] == ATTRIBUTE[attribute]]
        spans = {element: slice(start, end) for _, element, start, end in rows.tolist()}
        return [decode(self.outline.values[spans.get(element, slice(0))]).lower() for element in elements]

    def set_aside(self, element: int) -> None:
        self._mark(element, is_own=False)

    @cached_property
    def _names(self) -> NDArray[np.int32]:
        return self.outline.attributes[_IS_NAME[self.outline.attributes[:, KIND]]]

    def _can_trust_main(self) -> bool:
        """Whether one `<main>` holds all that is the page's own. Some templates leave it unused."""
        mains = self.with_tags("main")
        if len(mains) != 1:
            return False
        inside, span = self.inside(mains[0]), self.span_of(mains[0])
        is_used = inside.stop > inside.start + 1 or span.stop > span.start
        rivals = (each for each in self.with_tags("h1", "article") if self.has_element[each])
        return is_used and all(inside.start <= each < inside.stop for each in rivals)

    def _large_furniture(self) -> list[int]:
        """The zones take whatever holds most of the text for a wrapper. On a bare page that is the footer."""
        elements = self.outline.elements
        is_large = (elements[:, END] - elements[:, START]) * 2 > len(self.outline.text)
        is_large &= self.has_element & (self.tags != TAG["html"]) & (self.tags != TAG["body"])
        return [
            element
            for element in np.flatnonzero(is_large).tolist()
            if IS_FURNITURE_TAG[self.tags[element]] or self._is_named_as_furniture(element)
        ]

    def _is_named_as_furniture(self, element: int) -> bool:
        return not self.holds(element, "h1") and bool(
            re.search(_PLAIN_FURNITURE_NAME, self.names_of(element))
        )

    def _doubtful_furniture(self) -> list[int]:
        is_outermost = ~self.has_element & self.has_element[self.outline.elements[:, PARENT]]
        return [
            element
            for element in np.flatnonzero(is_outermost).tolist()
            if self._has_doubtful_name(element) or self._says_too_much(element)
        ]

    def _has_doubtful_name(self, element: int) -> bool:
        if IS_FURNITURE_TAG[self.tags[element]]:
            return False
        names = self.names_of(element)
        if "banner" in names and self.values("role", [element]) == ["banner"]:
            return False
        return self.tags[element] == TAG["form"] or not re.search(_LIKELY_FURNITURE_NAME, names)

    def _says_too_much(self, element: int) -> bool:
        """As a header that introduces its author, or a restaurant's "menu". Footers and dialogues may."""
        span = self.span_of(element)
        is_prose = self._text_zones[span] & (LINK | CONTROL | HEADING) == 0
        prose = " ".join(re.findall(r"\w+", decode(self.outline.text[span][is_prose])))
        if not prose:
            return False
        names = f"{TAGS[self.tags[element]]} {self.names_of(element)}"
        if re.search(_FOOTER_NAME, names):
            return False
        if re.search(_DIALOGUE_NAME, names) and self.holds(element, "button", "input"):
            return False
        is_under_heading = self.holds(element, "h1") or any(h1 < element for h1 in self.shown("h1"))
        return is_under_heading or len(prose) > _LONGEST_TAGLINE

    def _mark(self, element: int, is_own: bool) -> None:
        self.has_element[self.inside(element)] = is_own
        self.has_byte[self.span_of(element)] = is_own


@cache
def _table_of_tags(tags: tuple[str, ...]) -> NDArray[np.bool_]:
    return table_of(TAGS, tags)
