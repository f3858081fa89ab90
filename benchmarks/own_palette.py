"""A user's own model, at its default threshold: on a random crawl, and with one genre at a disadvantage.

The corpus that it is tested on is held out of what it knows of the web, unless a row says otherwise.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

import genrebench
from benchmarks.corpora import corpus
from benchmarks.page_forms import FORMS, in_form
from benchmarks.random_crawl import crawl_labels, crawl_pages
from genrebench.cli.output import print_table
from genrebench.core.page import Page
from genrebench.core.sampling import RandomOrder, uniform
from genrebench.core.sites import site_of

# By corpus: its palette in the crawl's labels, and the genres to train on. None is all of them.
PALETTES = {
    "ki04": (
        "ki04",
        [("shop", "discussion"), ("shop", "discussion", "article"), ("shop", "discussion", "help"), None],
    ),
    "wcxb-dev": ("modern", [("product", "forum"), ("article", "forum", "product"), None]),
}
SEEDS = range(5)


class Outcome(NamedTuple):
    precision: float
    found: float  # of the pages that some genre of the palette fits
    confidence: float
    labelled: float


@cache
def pages_of(name: str) -> list[Page]:
    return list(genrebench.read(corpus(name)))


def on_crawl(
    name: str, genres: Sequence[str] | None, *, knows_crawl: bool, co_trained: bool = False
) -> Outcome:
    model = genrebench.train(
        [page for page in pages_of(name) if genres is None or page.label in genres],
        unlabelled=corpus("random-crawl") if co_trained else None,
        hold_out=[] if knows_crawl else ["random-crawl"],
    )
    acceptable = {page: set(row[PALETTES[name][0]]) for page, row in crawl_labels().items()}
    labelled = [row for row in genrebench.predict(crawl_pages(), models=model) if row["label"]]
    right = sum(row["label"] in acceptable[row["id"]] for row in labelled)
    fitting = sum(not genres.isdisjoint(model.palette.names) for genres in acceptable.values())
    confidence = float(np.mean([row["confidence"] for row in labelled]))
    return Outcome(right / len(labelled), right / fitting, confidence, len(labelled))


def disadvantaged_shops(seed: int, *, count: int | None = None, as_text: bool = False) -> Outcome:
    """On the shops of unseen sites, if training has few, or all but one as bare text."""
    tested = [page for page in pages_of("ki04") if uniform(site_of(page), seed, "test") < 0.25]
    trained = [page for page in pages_of("ki04") if uniform(site_of(page), seed, "test") >= 0.25]
    shops = RandomOrder(seed, "shops").shuffled((p for p in trained if p.label == "shop"), key=lambda p: p.id)
    if as_text:
        shops[1:] = [in_form(page, FORMS["text alone"]) for page in shops[1:]]
    model = genrebench.train([page for page in trained if page.label != "shop"] + shops[:count])
    truth = {page.id: page.label for page in tested}
    labelled = [row for row in genrebench.predict(tested, models=model) if row["label"] == "shop"]
    right = sum(truth[row["id"]] == "shop" for row in labelled)
    confidence = sum(row["confidence"] for row in labelled) / max(len(labelled), 1)
    return Outcome(
        right / max(len(labelled), 1), right / list(truth.values()).count("shop"), confidence, len(labelled)
    )


def _rows() -> Iterator[tuple[str, str, Outcome]]:
    for name, (_, palettes) in PALETTES.items():
        for genres in palettes:
            palette = f"{name}: {', '.join(genres or ['all'])}"
            yield palette, "crawl held out", on_crawl(name, genres, knows_crawl=False)
            yield palette, "and --unlabelled", on_crawl(name, genres, knows_crawl=False, co_trained=True)
            yield palette, "as shipped: only its sites", on_crawl(name, genres, knows_crawl=True)
    for setting, options in (("ten shops", {"count": 10}), ("shops as bare text", {"as_text": True})):
        yield (
            "ki04: all",
            setting,
            Outcome(*np.mean([disadvantaged_shops(seed, **options) for seed in SEEDS], axis=0)),
        )


def main() -> None:
    rows = [
        (*names, *(f"{share:.0%}" for share in outcome[:3]), round(outcome.labelled))
        for *names, outcome in _rows()
    ]
    print_table(("palette", "setting", "precision", "found", "mean confidence", "labels"), rows)


if __name__ == "__main__":
    main()
