"""Fetch the pages of a benchmark that was published without them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from genrebench.benchmark.content import sha256
from genrebench.benchmark.hub.card import owners_part_in, write_card
from genrebench.benchmark.refetched import (
    GONE,
    STATUSES,
    Outcome,
    Refetched,
    refetched_for,
)
from genrebench.benchmark.refetching import Refetching
from genrebench.benchmark.replacing import claim_benchmark, replacing_benchmark
from genrebench.benchmark.storage import PAGE_COLUMNS, columns_of, write_config
from genrebench.core.errors import GenrebenchError, InputError, suggest
from genrebench.io.files import StrPath, refuse_overlap
from genrebench.io.readers.benchmark_folder import (
    PAGES_CONFIG,
    BenchmarkInfo,
    benchmark_info,
    configs_of,
    read_config,
    write_info,
)
from genrebench.io.tables import Row

WAYBACK = "https://web.archive.org"
ORIGINS = ("live", "wayback", "both")

_ARCHIVE_DELAY = 2.0  # the Wayback Machine allows about 30 requests a minute
_COLUMNS = {**PAGE_COLUMNS, "status": "string", "status_note": "string"}


@dataclass(frozen=True)
class Restoration:
    folder: Path
    same: int
    changed: int
    gone: int
    by_genre: dict[str, dict[str, int]]  # then by status
    reasons: dict[str, int]  # why pages are gone


def restore(
    source: StrPath,
    output: StrPath,
    *,
    origin: str = "live",
    contact: str | None = None,
    delay: float = 1.0,
    allow_networks: Sequence[str] = (),
    archive: str | None = None,
) -> Restoration:
    """Restore a folder, or a dataset on the Hub, with its labels, splits and features as published.

    `origin` "both" asks the Wayback Machine for what the live web has changed or lost. Dated captures
    always come from there. `archive` is the address of another archive with the same interface.
    """
    from genrebench_crawler.fetch import fetch

    if origin not in ORIGINS:
        raise InputError(f"Pages cannot be restored from '{origin}'; {suggest(origin, ORIGINS)}")
    folder = Path(output)
    refuse_overlap(folder, [source])
    live = partial(fetch, contact=contact, allow_networks=allow_networks, delay=delay)
    archived = partial(live, typed=True) if archive else partial(live, delay=max(delay, _ARCHIVE_DELAY))
    with claim_benchmark(folder), _local_copy(source) as published:
        info = benchmark_info(published)
        rows = list(read_config(published, columns=["id", "url", "fetched_at", "evidence", "text_sha256"]))
        with refetched_for(folder, sha256(info.digest)) as store:
            work = Refetching(rows, store, info.mask)
            if origin != "wayback":
                work.from_live_web(live)
            work.from_archive(archived, archive or WAYBACK, only_captures=origin == "live")
            outcomes = work.outcomes()
            result = _summary(folder, info, rows, outcomes)
            if result.gone < len(rows):
                _write(published, folder, outcomes, store)
    if result.gone == len(rows):
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in result.reasons.items())
        remedy = "--allow-network CIDR" if "blocked_address" in result.reasons else "--from wayback"
        raise GenrebenchError(f"No page could be fetched ({reasons}); check the connection, or try {remedy}.")
    return result


@contextmanager
def _local_copy(source: StrPath) -> Iterator[Path]:
    repo_id = str(source).removeprefix("hf://datasets/")
    if Path(source).exists():
        yield Path(source)
    elif not re.fullmatch(r"\w[\w.-]*/[\w.-]+", repo_id):
        raise InputError(f"{source} is no folder; give a benchmark folder, or a dataset as OWNER/NAME.")
    else:
        from genrebench.benchmark.hub.transfer import pull

        with TemporaryDirectory(prefix="genrebench-") as scratch:
            pull(repo_id, Path(scratch))
            yield Path(scratch)


def _summary(folder: Path, info: BenchmarkInfo, rows: list[Row], outcomes: dict[str, Outcome]) -> Restoration:
    counts = Counter((row["label"], outcomes[row["id"]].status) for row in rows)
    by_genre = {genre: {status: counts[genre, status] for status in STATUSES} for genre in info.palette.names}
    totals = {status: sum(genre[status] for genre in by_genre.values()) for status in STATUSES}
    reasons = Counter(outcome.note for outcome in outcomes.values() if outcome.status == GONE)
    return Restoration(folder, **totals, by_genre=by_genre, reasons=dict(reasons.most_common()))


def _write(published: Path, folder: Path, outcomes: dict[str, Outcome], store: Refetched) -> None:
    info = benchmark_info(published)

    def filled(row: Row) -> Row:
        outcome = outcomes[row["id"]]
        return {**row, **store.content(row["id"]), "status": outcome.status, "status_note": outcome.note}

    with replacing_benchmark(folder) as draft:
        write_config(draft, PAGES_CONFIG, _COLUMNS, info.palette.names, map(filled, read_config(published)))
        for config in configs_of(published)[1:]:
            columns = columns_of(published, config)
            write_config(draft, config, columns, info.palette.names, read_config(published, config))
        counts = Counter(outcome.status for outcome in outcomes.values())
        write_info(draft, replace(info, has_content=True, restored={s: counts[s] for s in STATUSES}))
        write_card(draft, owners_part_in(published).merged_into(owners_part_in(folder)))
