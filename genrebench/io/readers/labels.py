"""Notice labels that look like slips for one another."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from genrebench.core.page import Page
from genrebench.core.progress import say

_MOST_LABELS = 1000  # more are no genres, and need not fill the memory


def noting_near_labels(pages: Iterable[Page]) -> Iterator[Page]:
    """They are not merged, as some schemes tell a register "NA" from a sub-register "na"."""
    seen: set[str] = set()
    first_spelling: dict[tuple[str, ...], str] = {}
    for page in pages:
        if page.label and page.label not in seen and len(seen) < _MOST_LABELS:
            seen.add(page.label)
            if (other := first_spelling.setdefault(_words(page.label), page.label)) != page.label:
                say(
                    f"The labels '{other}' and '{page.label}' (page {page.id}) count as two genres; "
                    "if they are one, spell them alike."
                )
        yield page


def _words(label: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKC", label).casefold()
    return tuple(re.split(r"[\s_]+|(?<=\w)-", plain.rstrip(".,;")))
