"""Which pages of a published benchmark to ask the live web for, and which an archive."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial

from genrebench.benchmark.page_copies import PageCopies
from genrebench.benchmark.refetched import CHANGED, GONE, NOT_YET, SAME, Fetched, Outcome, compare, examine
from genrebench.core.page import Page
from genrebench.core.progress import track
from genrebench.core.provenance import rule_of
from genrebench.io.readers.benchmark_folder import BenchmarkInfo, original_date
from genrebench.io.tables import Row
from genrebench.scale.workers import map_pages

Fetch = Callable[..., Iterable[Page]]  # the crawler's `fetch`

LIVE, WAYBACK = "live", "wayback"

# An archive is no way around a site's wish not to be collected.
_OPT_OUTS = {"robots_disallowed", "noindex", "noai", "tdm_reserved"}
_CAPTURE_STAMP = re.compile(r"/(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)id_/")


class Refetching:
    def __init__(self, rows: list[Row], copies: PageCopies, info: BenchmarkInfo) -> None:
        self._rows, self._copies, self._mask = rows, copies, info.mask
        self._withheld = set(info.withheld)
        self._uses = Counter(row["url"] for row in rows)
        self._failures: dict[str, dict[str, Outcome]] = {LIVE: {}, WAYBACK: {}}  # of this run, by id

    def outcomes(self) -> dict[str, Outcome]:
        return {row["id"]: self._copies.outcome(row) or self._failure(row) for row in self._rows}

    def unanswered(self) -> int:
        """The pages that are not yet fetched, and changed ones whose original the archive may still give."""
        return sum(
            self._failures[WAYBACK].get(page, outcome).status == NOT_YET or outcome.status == NOT_YET
            for page, outcome in self.outcomes().items()
        )

    def from_live_web(self, fetch: Fetch) -> None:
        rows = (row for row in self._wanted_from(LIVE) if not self._is_dated_capture(row))
        self._fetch([(row["url"], row) for row in rows], fetch, LIVE)

    def from_archive(self, fetch: Fetch, archive: str, only_captures: bool) -> None:
        opted_out = {page for page, failure in self._failures[LIVE].items() if failure.note in _OPT_OUTS}
        rows = (
            row
            for row in self._wanted_from(WAYBACK)
            if row["id"] not in opted_out and (self._is_dated_capture(row) or not only_captures)
        )
        self._fetch([(_replay_url(row, archive), row) for row in rows], fetch, WAYBACK)

    def _is_dated_capture(self, row: Row) -> bool:
        """On the live web, these would all come back as today's page."""
        return self._uses[row["url"]] > 1 or rule_of(row["evidence"]) == "wayback"

    def _wanted_from(self, origin: str) -> list[Row]:
        """Those without a copy, and those whose changed copy came from elsewhere."""

        def is_wanted(held: Outcome | None) -> bool:
            return held is None or (held.status == CHANGED and held.note != origin)

        return [row for row in self._rows if row["url"] and is_wanted(self._copies.outcome(row))]

    def _failure(self, row: Row) -> Outcome:
        """A page is gone only if every place that was asked has said so."""
        page = row["id"]
        if not row["url"]:
            return Outcome(GONE, "withheld" if page in self._withheld else "no_url")
        failures = [by_page[page] for by_page in self._failures.values() if page in by_page]
        return next((failure for failure in failures if failure.status == NOT_YET), failures[0])

    def _fetch(self, wanted: list[tuple[str, Row]], fetch: Fetch, origin: str) -> None:
        rows_at: dict[str, list[Row]] = defaultdict(list)
        for url, row in wanted:
            rows_at[url].append(row)
        results = map_pages(partial(examine, self._mask), fetch(list(rows_at), in_order=False), jobs=1)
        for page, fetched in track(results, f"Fetching ({origin})", len(rows_at)):
            for row in rows_at[page.id]:
                outcome = compare(row, fetched, origin)
                if isinstance(fetched, Fetched) and outcome.status in (SAME, CHANGED):
                    copy = {
                        **fetched.content.columns(),
                        "fetched_at": page.fetched_at or _date_in_address(page),
                    }
                    self._copies.offer(row, outcome, copy)
                else:
                    self._failures[origin][row["id"]] = outcome


def _replay_url(row: Row, archive: str) -> str:
    """The archive leads to its nearest capture. `id_` asks for the original bytes, without the toolbar."""
    stamp = re.sub(r"\D", "", original_date(row) or "")[:14] or "2"  # "2" stands for the latest
    return f"{archive.rstrip('/')}/web/{stamp}id_/{row['url']}"


def _date_in_address(page: Page) -> str | None:
    """For an archive that states no date: the address that it has led to holds the time of its capture."""
    stamp = _CAPTURE_STAMP.search(page.url or "")
    return "{}-{}-{}T{}:{}:{}Z".format(*stamp.groups()) if stamp else None
