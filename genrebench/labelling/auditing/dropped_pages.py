"""The pages that `build` may have dropped as judged wrong. An audit still counts them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from genrebench.benchmark.replacing import DROPPED_FILE
from genrebench.core.matching import PageIndex, PageKey
from genrebench.io.readers.cells import as_labels
from genrebench.io.readers.rows import read_rows
from genrebench.ledger.annotations import Verdict


class DroppedPage(NamedTuple):
    key: PageKey
    labels: set[str]  # as collected
    corrections: set[str]  # that were judged in turn


def dropped_pages(benchmark: Path, ledger: Sequence[Verdict]) -> list[DroppedPage]:
    """The ledger tells of any build's. The list adds the last one's, if their verdicts lie elsewhere."""
    known, histories = PageIndex[PageKey](), dict[PageKey, list[Verdict]]()
    for verdict in (each for each in ledger if each.label):
        key = next(iter(known.find(verdict.key).items), verdict.key)
        known.add(key, key)
        histories.setdefault(key, []).append(verdict)
    pages = [
        _as_judged(key, history)
        for key, history in histories.items()
        if any(verdict.verdict == "wrong" for verdict in history)
    ]
    return pages + [page for page in _listed(benchmark) if not known.find(page.key).items]


def _as_judged(key: PageKey, history: Iterable[Verdict]) -> DroppedPage:
    """A label that was judged before anyone gave it as a correction came with the page."""
    page, given = DroppedPage(key, set(), set()), set[str | None]()
    for verdict in history:
        label = str(verdict.label)
        (page.corrections if label in given - page.labels else page.labels).add(label)
        given.add(verdict.correct_label)
    return page


def _listed(benchmark: Path) -> list[DroppedPage]:
    listing = benchmark / DROPPED_FILE
    return [
        DroppedPage(PageKey(row["id"], row.get("url")), as_labels(row["label"]), set())
        for row in (read_rows(listing, ["reason"]) if listing.is_file() else ())
        if row["reason"] == "judged_wrong"
    ]
