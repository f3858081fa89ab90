"""Fetch the pages of a benchmark that was published without them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from genrebench.benchmark.hub.card import owners_part_in, write_card
from genrebench.benchmark.page_copies import PageCopies, copies_for
from genrebench.benchmark.refetched import GONE, NOT_YET, STATUSES, Outcome
from genrebench.benchmark.refetching import Refetching
from genrebench.benchmark.replacing import claim_benchmark, replacing_benchmark
from genrebench.benchmark.storage import (
    CONTENT_COLUMNS,
    RESTORED_COLUMNS,
    columns_of,
    configs_of,
    write_config,
)
from genrebench.core.errors import GenrebenchError, InputError, suggest
from genrebench.core.label_sets import names_in
from genrebench.io.files import StrPath, refuse_overlap
from genrebench.io.readers.benchmark_folder import (
    PAGES_CONFIG,
    BenchmarkInfo,
    benchmark_info,
    original_date,
    read_config,
    write_info,
)
from genrebench.io.tables import Row

WAYBACK = "https://web.archive.org"
ORIGINS = ("live", "wayback", "both")

_ARCHIVE_DELAY = 2.0  # the Wayback Machine allows about 30 requests a minute


@dataclass(frozen=True)
class Restoration:
    folder: Path
    same: int
    changed: int
    gone: int
    not_yet: int
    to_retry: int  # those not yet fetched, and changed pages for which the archive did not answer
    by_genre: dict[str, dict[str, int]]  # then by status
    reasons: dict[str, int]  # why pages are gone
    not_yet_reasons: dict[str, int]


def restore(
    source: StrPath,
    output: StrPath,
    *,
    origin: str = "live",
    contact: str | None = None,
    delay: float = 1.0,
    allow_networks: Sequence[str] = (),
    archive: str | None = None,
    tag: str | None = None,
) -> Restoration:
    """Restore a folder, or a dataset on the Hub, with its labels, splits and features as published.

    `origin` "both" asks the Wayback Machine for what the live web has changed or lost. Dated captures
    always come from there. `archive` is the address of another archive with the same interface.
    `tag`, or a `source` such as "lab/genres@v1", asks the Hub for a tag, a branch or a commit.
    Pages that `output` already holds are kept. If `to_retry` is not 0, call this again later.
    """
    from genrebench_crawler.fetch import fetch

    if origin not in ORIGINS:
        raise InputError(f"Pages cannot be restored from '{origin}'; {suggest(origin, ORIGINS)}")
    folder = Path(output)
    refuse_overlap(folder, [source])
    live = partial(fetch, contact=contact, allow_networks=allow_networks, delay=delay)
    archive_delay = delay if archive else max(delay, _ARCHIVE_DELAY)
    archived = partial(live, archived=True, typed=bool(archive), delay=archive_delay)
    with claim_benchmark(folder), _local_copy(source, tag) as published:
        info = benchmark_info(published)
        columns = [name for name in columns_of(published, PAGES_CONFIG) if name not in CONTENT_COLUMNS]
        rows = list(read_config(published, columns=columns))
        owners = owners_part_in(published).merged_into(owners_part_in(folder))
        with copies_for(folder, rows) as copies:
            work = Refetching(rows, copies, info)
            if origin != "wayback":
                work.from_live_web(live)
            work.from_archive(archived, archive or WAYBACK, only_captures=origin == "live")
            outcomes = work.outcomes()
            result = _summary(folder, info, rows, work)
            if result.gone < len(rows):
                with replacing_benchmark(folder) as draft:
                    _write(published, draft, (_filled(row, outcomes[row["id"]], copies) for row in rows))
                    restored = {status: getattr(result, status) for status in STATUSES}
                    write_info(draft, replace(info, has_content=True, restored=restored))
                    write_card(draft, owners)
    if result.gone == len(rows):
        raise _nothing_fetched(result.reasons)
    return result


@contextmanager
def _local_copy(source: StrPath, tag: str | None) -> Iterator[Path]:
    repo_id, _, revision = str(source).removeprefix("hf://datasets/").partition("@")
    if Path(source).exists():
        if tag:
            raise InputError(f"{source} is a folder, which has no tags; leave out --tag.")
        yield Path(source)
    elif tag and revision and tag != revision:
        raise InputError(f"{source} names a version already; leave out --tag.")
    elif not re.fullmatch(r"\w[\w.-]*/[\w.-]+", repo_id):
        raise InputError(f"{source} is no folder; give a benchmark folder, or a dataset as OWNER/NAME.")
    else:
        from genrebench.benchmark.hub.transfer import pull

        with TemporaryDirectory(prefix="genrebench-") as scratch:
            pull(repo_id, tag or revision or None, Path(scratch))
            yield Path(scratch)


def _summary(folder: Path, info: BenchmarkInfo, rows: list[Row], work: Refetching) -> Restoration:
    outcomes = work.outcomes()
    statuses = Counter(outcomes[row["id"]].status for row in rows)
    counts = Counter((genre, outcomes[row["id"]].status) for row in rows for genre in names_in(row["label"]))
    by_genre = {genre: {status: counts[genre, status] for status in STATUSES} for genre in info.palette.names}

    def reasons(status: str) -> dict[str, int]:
        return dict(
            Counter(found.note for found in outcomes.values() if found.status == status).most_common()
        )

    return Restoration(
        folder,
        **{status: statuses[status] for status in STATUSES},
        to_retry=work.unanswered(),
        by_genre=by_genre,
        reasons=reasons(GONE),
        not_yet_reasons=reasons(NOT_YET),
    )


def _filled(row: Row, outcome: Outcome, copies: PageCopies) -> Row:
    return {
        **row,
        **copies.copy(row),
        "status": outcome.status,
        "status_note": outcome.note,
        "original_fetched_at": original_date(row),
    }


def _write(published: Path, draft: Path, pages: Iterator[Row]) -> None:
    info, stored = benchmark_info(published), columns_of(published, PAGES_CONFIG)
    palette, columns = info.palette, RESTORED_COLUMNS | {name: stored[name] for name in info.other_columns}
    write_config(draft, PAGES_CONFIG, columns, palette, pages)
    for config in configs_of(published)[1:]:
        write_config(draft, config, columns_of(published, config), palette, read_config(published, config))


def _nothing_fetched(reasons: dict[str, int]) -> GenrebenchError:
    if "blocked_address" in reasons:
        remedy = "if you trust these private addresses, add --allow-network CIDR"
    elif reasons.keys() <= {"withheld", "no_url"}:
        remedy = "the dataset holds no address, so ask its owner for the pages"
    else:
        remedy = "try --from wayback"
    counts = ", ".join(f"{reason}: {count:,}" for reason, count in reasons.items())
    return GenrebenchError(f"No page could be fetched ({counts}); {remedy}.")
