"""Which pages of a published benchmark to ask the live web for, and which an archive."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial

from genrebench.benchmark.provenance import rule_of
from genrebench.benchmark.refetched import GONE, SAME, STATUSES, Fetched, Outcome, Refetched, compare, examine
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.progress import track
from genrebench.io.tables import Row
from genrebench.scale.workers import map_pages

Fetch = Callable[[list[str]], Iterable[Page]]

# An archive is no way around a site's wish not to be collected.
_OPT_OUTS = {"robots_disallowed", "noindex", "noai", "tdm_reserved"}


class Refetching:
    def __init__(self, rows: list[Row], store: Refetched, mask: Mask) -> None:
        self._rows, self._store, self._mask = rows, store, mask
        self._outcomes = store.outcomes()

    def outcomes(self) -> dict[str, Outcome]:
        return {row["id"]: self._outcomes.get(row["id"], Outcome(GONE, "no_url")) for row in self._rows}

    def from_live_web(self, fetch: Fetch) -> None:
        """Dated captures are left out, since they would all come back as today's page."""
        uses = Counter(row["url"] for row in self._rows)
        current = (
            row for row in self._rows if uses[row["url"]] == 1 and rule_of(row["evidence"]) != "wayback"
        )
        self._fetch([(row["url"], row) for row in current if row["id"] not in self._outcomes], fetch, "live")

    def from_archive(self, fetch: Fetch, archive: str, only_captures: bool) -> None:
        def is_wanted(row: Row) -> bool:
            if not (outcome := self._outcomes.get(row["id"])):
                return True
            return (
                not only_captures and outcome.status != SAME and outcome.note not in {"wayback", *_OPT_OUTS}
            )

        self._fetch(
            [(_replay_url(row, archive), row) for row in self._rows if is_wanted(row)], fetch, "wayback"
        )

    def _fetch(self, wanted: list[tuple[str, Row]], fetch: Fetch, origin: str) -> None:
        rows_at: dict[str, list[Row]] = defaultdict(list)
        for url, row in wanted:
            if row["url"]:
                rows_at[url].append(row)
        results = map_pages(partial(examine, self._mask), fetch(list(rows_at)), jobs=1)
        for page, fetched in track(results, f"Fetching ({origin})", len(rows_at)):
            for row in rows_at[page.id]:
                outcome, earlier = compare(row, fetched, origin), self._outcomes.get(row["id"])
                if not earlier or STATUSES.index(outcome.status) < STATUSES.index(earlier.status):
                    self._outcomes[row["id"]] = outcome
                    if outcome.status != GONE and isinstance(fetched, Fetched):
                        self._store.keep(row["id"], outcome, fetched.content)


def _replay_url(row: Row, archive: str) -> str:
    """The archive leads to its nearest capture. `id_` asks for the original bytes, without the toolbar."""
    stamp = re.sub(r"\D", "", row["fetched_at"] or "")[:14] or "2"  # "2" stands for the latest
    return f"{archive.rstrip('/')}/web/{stamp}id_/{row['url']}"
