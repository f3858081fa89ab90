"""How often the title rule and the schema rule are right, on the pages of three corpora.

Run: python -m benchmarks.rules
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq

from benchmarks.corpora import corpus, read_labels
from genrebench.cli.output import print_table
from genrebench.core.errors import UnreadablePage
from genrebench.io.crawlstore.records import Capture
from genrebench.io.crawlstore.store import Visit
from genrebench_crawler.parsing.extraction import facts_of
from genrebench_crawler.parsing.markup import Markup
from genrebench_crawler.recipes.genres import GenreTable
from genrebench_crawler.recipes.rules import RULES

_OWN_PALETTES = {"ki04": "ki04", "wcxb-dev": "modern", "random-crawl": None}
_MODEL_LABELS = Path(__file__).parents[1] / "scripts/labels"
# Model-labelled from title and address: the pages marked NewsArticle that report news, by their ids' starts.
_NEWS_REPORTS = """036184 1f9de3 2f6509 3ca1ef 4549a6 6518be 794968 7c60f6 82404a 890d79 9ac44d bf2570 c56941
    e5db22""".split()


class Claim(NamedTuple):
    """That the pages which a rule finds by these words or types have this genre of this palette."""

    rule: str
    evidence: tuple[str, ...]
    palette: str
    genre: str


CLAIMS = [
    Claim("title", ("FAQ", "frequently asked questions"), "santini7", "faq"),
    Claim("title", ("FAQ", "frequently asked questions"), "ki04", "help"),
    Claim("title", ("forum",), "ki04", "discussion"),
    Claim("title", ("blog", "weblog"), "santini7", "blog"),
    Claim("title", ("checklist",), "santini7", "listing"),
    Claim("title", ("hot list", "table of contents", "sitemap"), "santini7", "listing"),
    Claim("schema", ("DiscussionForumPosting", "QAPage"), "modern", "forum"),
    Claim("schema", ("BlogPosting",), "modern", "article"),
    Claim("schema", ("Article",), "modern", "article"),
    Claim("schema", ("NewsArticle",), "modern", "article"),
    Claim("schema", ("NewsArticle",), "news", "news_report"),
]

Genres = dict[str, list[str]]  # by palette


def labelled_visits() -> Iterator[tuple[Visit, Genres]]:
    """The pages that a crawl would not reject. A corpus's own label goes before a model's."""
    by_model = {
        page_id: row for file in _MODEL_LABELS.rglob("*.jsonl") for page_id, row in read_labels(file).items()
    }
    for name, palette in _OWN_PALETTES.items():
        for batch in pq.ParquetFile(corpus(name)).iter_batches(64):
            for row in batch.to_pylist():
                genres = by_model.get(row["id"], {}) | ({palette: [row["label"]]} if palette else {})
                genres["news"] = ["news_report"] if row["id"][:6] in _NEWS_REPORTS else []
                headers = (("content-type", row["content_type"] or "text/html"),)
                with suppress(UnreadablePage):
                    visit = facts_of(Markup(Capture((row["url"] or "",), headers, row["html"], "")))
                    if not visit.problem:
                        yield visit, genres


def measure(claim: Claim, pages: list[tuple[Visit, Genres]]) -> tuple[int, int]:
    """How many pages with a label in the palette the rule finds, and how many of them rightly."""
    kind = RULES[claim.rule]
    rule = kind({claim.genre: GenreTable.model_validate({kind.key: list(claim.evidence)})})
    found = [genres for visit, genres in pages if claim.palette in genres and any(rule.matches(visit))]
    return len(found), sum(claim.genre in genres[claim.palette] for genres in found)


def main() -> None:
    pages, rows = list(labelled_visits()), []
    for claim in CLAIMS:
        found, right = measure(claim, pages)
        genre, precision = f"{claim.genre} ({claim.palette})", f"{right / found:.0%}" if found else ""
        rows.append((claim.rule, ", ".join(claim.evidence), genre, found, right, precision))
    print_table(("rule", "evidence", "genre", "found", "right", "precision"), rows, f"{len(pages):,} pages")


if __name__ == "__main__":
    main()
