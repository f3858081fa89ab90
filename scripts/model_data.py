"""The pages that the shipped models and the web scores learn from, and those that they are judged on."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import genrebench
from benchmarks.corpora import corpus, read_labels
from benchmarks.page_forms import in_form
from genrebench.core.mask import NO_MASK
from genrebench.core.sites import site_of
from genrebench.encoders.encoder import View
from genrebench.models.corpus import EncodedPage
from genrebench.models.multiview.classifier import DEFAULT_VIEWS
from genrebench.scale.encoding import encode_pages
from scripts.form_pages import form_pages

LABELS = Path(__file__).parent / "labels"
HOME_CORPUS = {
    "modern": "wcxb-dev",
    "ki04": "ki04",
    "santini7": "santini7-text",
    "formats": "formats",
    "registers": "registers",
}
CRAWL = "random-crawl"
HTML_CORPORA = ("ki04", "wcxb-dev", CRAWL)

_FORM_PAGE_SHARE = 0.25


@dataclass(frozen=True)
class Judged:
    page: EncodedPage
    # Those that are acceptable, best first; none if no genre fits. In `registers`, the page's set.
    genres: list[str]
    corpus: str


@cache
def encoded(name: str, views: tuple[View, ...] = DEFAULT_VIEWS, form: int = 0) -> list[EncodedPage]:
    """`name` is that of a public corpus, or any input."""
    pages = genrebench.read(corpus(name) if name in (*HOME_CORPUS.values(), CRAWL) else name)
    return encode_pages((in_form(page, form) for page in pages), views, NO_MASK)


@cache
def encoded_form_pages(name: str, views: tuple[View, ...] = DEFAULT_VIEWS) -> list[EncodedPage]:
    """Invented ones, for a corpus that has none. The crawl has real ones."""
    pages = [] if name == CRAWL else genrebench.read(corpus(name))
    hosts = (page for page in pages if site_of(page) not in evaluation_sites())
    return encode_pages(form_pages(hosts, _FORM_PAGE_SHARE), views, NO_MASK)


def judged_pages(
    palette: str, name: str, pages: Iterable[EncodedPage], home: str | None = None
) -> list[Judged]:
    """Those pages of a corpus that have a label under a palette: their own, or else a model-labelled one."""
    if name == (home or HOME_CORPUS[palette]):
        judged = [Judged(page, sorted(page.page.labels), name) for page in pages if page.page.labels]
    else:
        path = LABELS / f"{name}.jsonl"
        rows = read_labels(path) if path.exists() else {}
        judged = [
            Judged(page, row[palette], name)
            for page in pages
            if (row := rows.get(page.page.id)) and palette in row and row["sure"] and not page.defect
        ]
    return [item for item in judged if site_of(item.page.page) not in evaluation_sites()]


@cache
def evaluation_sites() -> set[str]:
    """Those of the crawl's 300 evaluation pages, which nothing is learnt from or tuned on."""
    ids = read_labels(corpus("random-crawl-labels"))
    return {site_of(page) for page in genrebench.read(corpus(CRAWL)) if page.id in ids}
