"""Stored pages that open inside a report. Only their text is shown, so nothing of them can run or load."""

from collections.abc import Collection, Iterable

from genrebench.core.errors import UnreadablePage
from genrebench.core.label_origins import UNSTATED, WORDING
from genrebench.core.label_sets import in_words
from genrebench.core.page import Page
from genrebench.document.document import Document, parse
from genrebench.report.blocks import Facts, Link, Panel, Quotation

LONGEST_QUOTATION = 5000  # characters

_SHORTEST_QUOTATION = 200
_ALL_QUOTATIONS = 1_000_000
_LONGEST_TITLE = 120


class StoredPages:
    """The pages with these ids. The more they are, the less of each is quoted."""

    def __init__(self, pages: Iterable[Page], ids: Collection[str]) -> None:
        length = min(max(_ALL_QUOTATIONS // max(len(ids), 1), _SHORTEST_QUOTATION), LONGEST_QUOTATION)
        self._found: dict[str, list[tuple[Page, Panel]]] = {}
        for page in pages:
            if page.id in ids:
                self._found.setdefault(page.id, []).append((page.without_content(), page_panel(page, length)))

    def with_id(self, page_id: str, genres: Iterable[str] = ()) -> list[tuple[Page, Panel]]:
        """Two inputs may use one id, and then the page's genres help to tell which is meant."""
        return [(page, panel) for page, panel in self._found.get(page_id, ()) if page.labels >= set(genres)]

    def panel_of(self, page_id: str, genres: Iterable[str] = ()) -> Panel | str:
        return next((panel for _, panel in self.with_id(page_id, genres)), page_id)


def short_title(document: Document) -> str:
    title = document.title or document.main_heading or " ".join(document.text[: 2 * _LONGEST_TITLE].split())
    return title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 1]}…"


def page_panel(page: Page, length: int = LONGEST_QUOTATION) -> Panel:
    try:
        document = parse(page)
        title, text = short_title(document), document.text
    except UnreadablePage:
        title, text = "", ""
    origin = WORDING[page.label_origin or UNSTATED]
    facts = {
        "Label": f"{in_words(page.labels)} ({origin})" if page.labels else None,
        "Evidence": page.evidence,
        "Live page": Link(page.url, page.url) if page.url else None,
        "Id": page.id,
    }
    return Panel(
        title or page.url or page.id,
        [
            Facts({name: value for name, value in facts.items() if value}),
            Quotation(text[:length], is_cut=len(text) > length),
        ],
    )
