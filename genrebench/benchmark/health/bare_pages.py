"""Pages with next to no content. A model can tell their genre only by the menus around them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from genrebench.benchmark.health.result import BarePage, Finding
from genrebench.core.label_sets import label_cell
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.document.document import Document
from genrebench.document.notices import STAND_IN
from genrebench.document.own_part import OwnPart
from genrebench.models.corpus import EncodedPage

_FEWEST_BYTES = 60  # about ten words
# A text has no markup to set its menus apart, but may still say that it is loading.
_FEWEST_BYTES_BESIDE_A_STAND_IN = 400
_MOST_OF_A_GENRE = 0.15  # any collection has a few framesets and pages of pictures
_PAGES_NAMED = 5


def has_little_text(document: Document) -> bool:
    text = "\n".join(OwnPart(document.outline).lines()) if document.has_markup else document.text
    size = len(text.encode(errors="replace"))
    if size >= _FEWEST_BYTES_BESIDE_A_STAND_IN:
        return False
    return size < _FEWEST_BYTES or any(re.fullmatch(STAND_IN, line) for line in text.lower().splitlines())


def bare_pages_among(
    encoded: Sequence[EncodedPage], has_little: Sequence[bool], palette: Palette
) -> list[BarePage]:
    found = [
        BarePage(
            item.page.id, item.page.url, label_cell(item.page.labels, palette), item.defect or "little_text"
        )
        for item, is_little in zip(encoded, has_little, strict=True)
        if item.defect or is_little
    ]
    return sorted(found, key=lambda page: page.id)


def bare_genres(pages: Sequence[Page], bare_pages: Sequence[BarePage]) -> Iterator[Finding]:
    """`pages` are all that were looked at."""
    bare_ids = {page.id for page in bare_pages}
    sizes = Counter(genre for page in pages for genre in page.labels)
    for genre, size in sorted(sizes.items()):
        bare = [page for page in pages if page.id in bare_ids and genre in page.labels]
        if len(bare) > _MOST_OF_A_GENRE * size:
            yield Finding(
                "no_content",
                f"{len(bare):,} of {size:,} '{genre}' pages have next to no content, so a model may score "
                "by their menus, or by their emptiness; replace them, or leave them out of the input.",
                genre,
                "Among them: " + ", ".join(page.url or page.id for page in bare[:_PAGES_NAMED]) + ".",
            )
