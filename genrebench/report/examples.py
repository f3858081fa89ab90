"""Example pages, and what each label rests on."""

from collections import defaultdict
from collections.abc import Iterable

from genrebench.core.errors import UnreadablePage
from genrebench.core.label_sets import in_words
from genrebench.core.page import Page
from genrebench.document.document import parse
from genrebench.io.readers.predictions import Prediction
from genrebench.report.blocks import Table
from genrebench.report.stored_pages import StoredPages, page_panel, short_title

_PER_GENRE = 2


def labelled_examples(pages: Iterable[Page]) -> Table:
    """The first pages of each genre, from different sites."""
    chosen: defaultdict[str, dict[str | None, Page]] = defaultdict(dict)
    for page in pages:
        neediest = min(sorted(page.labels), key=lambda genre: len(chosen[genre]))
        if len(chosen[neediest]) < _PER_GENRE:
            chosen[neediest].setdefault(page.site, page)
    shown = [page for genre in sorted(chosen) for page in chosen[genre].values()]
    last = "Evidence" if any(page.evidence for page in shown) else "Site"
    rows = [
        [in_words(page.labels), page_panel(page), page.evidence if last == "Evidence" else page.site]
        for page in shown
    ]
    return Table(["Genre", "Page", last], rows, "From the benchmark")


def predicted_examples(predictions: Iterable[Prediction], pages: Iterable[Page]) -> Table:
    """The most confident prediction of each genre."""
    best: dict[str, Prediction] = {}
    for row in predictions:
        if row.label and (row.confidence or 0) > (best.setdefault(row.label, row).confidence or 0):
            best[row.label] = row
    stored = StoredPages(pages, {row.id for row in best.values()})
    rows = [
        [genre, stored.panel_of(row.id), f"{row.confidence or 0:.0%}"] for genre, row in sorted(best.items())
    ]
    return Table(["Genre", "Page", "Confidence"], rows, "The most confident predictions")


def title_of(page: Page) -> str:
    try:
        return short_title(parse(page))
    except UnreadablePage:
        return ""
