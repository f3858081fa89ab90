"""Notice labels that look like slips for one another."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from genrebench.core.page import Page
from genrebench.core.progress import say
from genrebench.io.tables import to_json

_MOST_LABELS = 1000  # more are no genres, and need not fill the memory


def noting_near_labels(pages: Iterable[Page]) -> Iterator[Page]:
    """They are not merged, as some schemes tell a register "NA" from a sub-register "na"."""
    seen: set[str] = set()
    first_spelling: dict[tuple[str, ...], str] = {}
    for page in pages:
        for label in sorted(page.labels - seen) if len(seen) < _MOST_LABELS else ():
            seen.add(label)
            if (other := first_spelling.setdefault(_words(label), label)) != label:
                say(
                    f"The labels '{other}' and '{label}' (page {page.id}) count as two genres; "
                    "if they are one, spell them alike."
                )
        yield page
    _note_joined_labels(seen)


def _note_joined_labels(labels: set[str]) -> None:
    """They are not split, as a genre's name may hold a comma or a space."""
    for label in sorted(labels):
        parts = re.split(r"\s*[,;|+]\s*|\s+", label)
        if len(parts) > 1 and labels.issuperset(parts):
            say(f"The label '{label}' counts as one genre; if it is several, write it as {to_json(parts)}.")
            return


def _words(label: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKC", label).casefold()
    return tuple(re.split(r"[\s_]+|(?<=\w)-", plain.rstrip(".,;")))
