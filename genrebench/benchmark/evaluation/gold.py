"""The test pages' own labels, and the names by which another system may call their genres."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.io.readers.cells import as_name, means_no_value

NO_ANSWER = -1


class Gold:
    def __init__(
        self, pages: Sequence[Page], palette: Palette, classes: Sequence[str], mapping: Mapping[str, str]
    ) -> None:
        """`classes` are the genres before `mapping` renamed them, which is what class numbers count."""
        self.palette = palette
        self._places = {name: place for place, name in enumerate(palette.names)}
        self.labels = {page.id: self._places[str(page.label)] for page in pages}  # in the pages' order
        if len(self.labels) < len(pages):
            shared = Counter(page.id for page in pages).most_common(1)[0][0]
            raise InputError(
                f"Several test pages have the id '{shared}'; give each its own, as `build` does."
            )
        numbered = [] if any(map(str.isdecimal, classes)) else enumerate(classes)
        self._renames = {str(number): mapping.get(name, name) for number, name in numbered} | dict(mapping)

    def genre_of(self, cell: Any) -> int | None:
        """The genre's place in the palette, NO_ANSWER for a gap, or None for an unknown name."""
        given = as_name(cell) or ""
        name = self._renames.get(given, given)
        if name in self._places:
            return self._places[name]
        return NO_ANSWER if not name or means_no_value(name) else None
