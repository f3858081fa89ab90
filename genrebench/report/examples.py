"""Example pages: their titles and addresses, and what each label rests on."""

from collections import defaultdict
from collections.abc import Iterable

from genrebench.core.errors import UnreadablePage
from genrebench.core.label_sets import in_words
from genrebench.core.page import Page
from genrebench.document.document import parse
from genrebench.io.readers.predictions import Prediction
from genrebench.report.blocks import Link, Table

_PER_GENRE = 2
_LONGEST_TITLE = 120


def labelled_examples(pages: Iterable[Page]) -> Table:
    """The first pages of each genre, from different sites."""
    chosen: defaultdict[str, dict[str | None, Page]] = defaultdict(dict)
    for page in pages:
        if (
            len(by_site := chosen[min(page.labels, key=lambda genre: (len(chosen[genre]), genre))])
            < _PER_GENRE
        ):
            by_site.setdefault(page.site, page)
    shown = [page for genre in sorted(chosen) for page in chosen[genre].values()]
    last = "Evidence" if any(page.evidence for page in shown) else "Site"
    rows = [
        [in_words(page.labels), _link(page), page.evidence if last == "Evidence" else page.site]
        for page in shown
    ]
    return Table(["Genre", "Page", last], rows, "From the benchmark")


def predicted_examples(predictions: Iterable[Prediction], pages: Iterable[Page]) -> Table:
    """The most confident prediction of each genre."""
    best: dict[str, Prediction] = {}
    for row in predictions:
        if row.label and (row.confidence or 0) > (best.setdefault(row.label, row).confidence or 0):
            best[row.label] = row
    wanted = {row.id for row in best.values()}
    links = {page.id: _link(page) for page in pages if page.id in wanted}
    rows = [[genre, links.get(row.id), f"{row.confidence or 0:.0%}"] for genre, row in sorted(best.items())]
    return Table(["Genre", "Page", "Confidence"], rows, "The most confident predictions")


def title_of(page: Page) -> str:
    try:
        document = parse(page)
    except UnreadablePage:
        return ""
    title = document.title or document.main_heading or " ".join(document.text[: 2 * _LONGEST_TITLE].split())
    return title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 1]}…"


def _link(page: Page) -> Link:
    return Link(title_of(page) or page.url or page.id, page.url)
