"""The pages that the shipped models learn from, and those that they are judged on."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import genrebench
from benchmarks.corpora import corpus, read_labels
from genrebench.core.mask import NO_MASK
from genrebench.encoders.hashed.encoder import UNICODE_CUES
from genrebench.models.corpus import EncodedPage, sites_of
from genrebench.scale.encoding import encode_pages

LABELS = Path(__file__).parent / "labels"
HOME_CORPUS = {"modern": "wcxb-dev", "ki04": "ki04", "santini7": "santini7-text"}
CRAWL = "random-crawl"


@dataclass(frozen=True)
class Judged:
    page: EncodedPage
    genres: list[str]  # those that are acceptable, best first; none if no genre fits
    corpus: str


@cache
def encoded(name: str) -> list[EncodedPage]:
    return encode_pages(genrebench.read(corpus(name)), UNICODE_CUES.views, NO_MASK)


def training_pages(palette: str) -> list[Judged]:
    """The palette's own corpus, and model-labelled pages of the others."""
    home = HOME_CORPUS[palette]
    pages = [Judged(page, [page.page.label or ""], home) for page in encoded(home)]
    for path in sorted(LABELS.glob("*.jsonl")):
        labels = read_labels(path)
        for page in encoded(path.stem):
            if (row := labels.get(page.page.id)) and palette in row and row["sure"] and not page.defect:
                relabelled = page._replace(page=page.page.with_label(next(iter(row[palette]), None)))
                pages.append(Judged(relabelled, row[palette], path.stem))
    test_ids = read_labels(corpus("random-crawl-labels"))
    test_sites = set(sites_of([page for page in encoded(CRAWL) if page.page.id in test_ids]))
    sites = sites_of([judged.page for judged in pages])
    return [judged for judged, site in zip(pages, sites, strict=True) if site not in test_sites]
