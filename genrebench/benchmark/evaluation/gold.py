"""The test pages' own labels, and the names by which another system may call their genres."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from genrebench.benchmark.evaluation.scores import LabelSets
from genrebench.core.errors import InputError
from genrebench.core.matching import Found, PageIndex, PageKey, is_positional
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.io.readers.cells import as_labels, means_no_value

Genres = frozenset[str]

NO_ANSWER: Genres = frozenset()


class Gold:
    def __init__(
        self,
        pages: Sequence[Page],
        palette: Palette,
        classes: Sequence[str],
        mapping: Mapping[str, str],
        keys: Iterable[PageKey] = (),
    ) -> None:
        """`classes` are the genres before `mapping` renamed them, which is what class numbers count.

        `keys` are those of the pages.
        """
        self.palette = palette
        self._known = frozenset(palette.names)
        self.labels = {page.id: self._completed(page.labels) for page in pages}  # in the pages' order
        if len(self.labels) < len(pages):
            shared = Counter(page.id for page in pages).most_common(1)[0][0]
            raise InputError(
                f"Several test pages have the id '{shared}'; give each its own, as `build` does."
            )
        numbered = [] if any(map(str.isdecimal, classes)) else enumerate(classes)
        self._renames = {str(number): mapping.get(name, name) for number, name in numbered} | dict(mapping)
        self._pages = PageIndex[str]()
        for key in keys:
            if key.id in self.labels:
                self._pages.add(key._replace(input=None), key.id)

    def page_of(self, id: str, url: str | None, fingerprint: str | None) -> Found[str]:
        """The id of the test page that a row of predictions is about."""
        found = self._pages.find(PageKey.of(id, None, fingerprint)) if fingerprint else Found[str]([])
        # A system may have read a page in another form, such as its text alone. Then a lasting name decides.
        if found.items or (fingerprint and is_positional(id) and not url):
            return found
        return self._pages.find(PageKey(id, url if fingerprint else None))

    def genres_in(self, cell: Any) -> Genres | None:
        """NO_ANSWER for a gap, and None if a name is unknown."""
        names = self._names_in(cell)
        return self._completed(names) if names <= self._known else None

    def unknown_in(self, cell: Any) -> str:
        return min(self._names_in(cell) - self._known)

    def as_label_sets(self, answers: Mapping[str, Genres | None]) -> LabelSets:
        """From genres by page id. A page that is missing has none."""
        given = (answers.get(page) or NO_ANSWER for page in self.labels)
        return np.array([[name in genres for name in self.palette.names] for genres in given])

    def _names_in(self, cell: Any) -> Genres:
        names = filter(None, (self._renames.get(given, given) for given in as_labels(cell)))
        return frozenset(name for name in names if name in self._known or not means_no_value(name))

    def _completed(self, genres: Genres) -> Genres:
        return self.palette.with_ancestors(genres) if self.palette.multi_label else genres
