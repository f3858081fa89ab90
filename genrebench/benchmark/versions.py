"""What a rebuild adds, drops and relabels."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from genrebench.core.errors import InputError
from genrebench.core.label_sets import in_words
from genrebench.core.matching import is_positional
from genrebench.io.outputs.kinds import table_kind
from genrebench.io.readers.benchmark_folder import BenchmarkInfo, benchmark_info, read_config
from genrebench.io.readers.benchmark_records import Rebuild, Relabelling
from genrebench.io.tables import Row, write_rows

CHANGES_FILE = "changed-pages.csv"

_COLUMNS = ("change", "id", "url", "label", "split", "old_id", "old_label", "old_split")
_CHANGES = ("added", "dropped", "relabelled", "changed", "moved")

CHANGES_KIND = table_kind("list of changed pages", lambda columns: columns == set(_COLUMNS))

# The ways to know a page again, the surest first. Ids such as "corpus.csv:7" pass on when a row is added.
_KEYS: tuple[Callable[[Row], object], ...] = (
    lambda page: (page["id"], page["content"]),
    lambda page: page["content"],
    lambda page: page["url"] and (page["id"], page["url"]),
    lambda page: page["url"],
    lambda page: not page["url"] and not is_positional(page["id"]) and page["id"],
)


@dataclass(frozen=True)
class Predecessor:
    info: BenchmarkInfo
    pages: list[Row]


def predecessor_among(output: Path, benchmarks: Sequence[Path]) -> Predecessor | None:
    """The benchmark that the output holds, or else the only one among the inputs."""
    if output in benchmarks or len(benchmarks) == 1:
        folder = output if output in benchmarks else benchmarks[0]
        with suppress(InputError):  # building again is the remedy for a damaged output
            return Predecessor(benchmark_info(folder), _pages_of(folder))
    return None


def succeed(predecessor: Predecessor, draft: Path, info: BenchmarkInfo) -> BenchmarkInfo:
    """List the changed pages in the draft, and return its `info` with the history."""
    old = predecessor.info
    info = replace(info, rebuilds=old.rebuilds, leaderboard=old.leaderboard)
    if info.digest == old.digest:
        return info
    changes = list(_changes(predecessor.pages, _pages_of(draft)))
    write_rows(draft / CHANGES_FILE, changes, pa.schema((name, pa.string()) for name in _COLUMNS))
    counts = Counter(row["change"] for row in changes)
    pairs = Counter(sorted((r["old_label"], r["label"]) for r in changes if r["change"] == "relabelled"))
    rebuild = Rebuild(
        version=old.version + 1,
        digest=info.digest,
        previous_digest=old.digest,
        pages=info.size,
        relabellings=[Relabelling(*pair, pages) for pair, pages in pairs.most_common()],
        **{change: counts[change] for change in _CHANGES},
    )
    return replace(info, rebuilds=[*old.rebuilds, rebuild])


def versions_table(rebuilds: Sequence[Rebuild]) -> tuple[list[str], list[list[object]], str]:
    """Headers, rows and title."""
    rows: list[list[object]] = [
        [each.version, each.pages, *(getattr(each, change) for change in _CHANGES)] for each in rebuilds
    ]
    headers = ["Version", "Pages", "Added", "Dropped", "Relabelled", "Content changed", "Split changed"]
    return headers, rows, f"Since the version before ({CHANGES_FILE} lists the latest changes)"


def _pages_of(folder: Path) -> list[Row]:
    rows = read_config(folder, columns=["id", "url", "html_sha256", "text_sha256"])
    return [
        row | {"label": in_words(row["label"]), "content": row["html_sha256"] or row["text_sha256"]}
        for row in rows
    ]


def _changes(old: list[Row], new: list[Row]) -> Iterator[Row]:
    for key in _KEYS:
        pairs, old, new = _paired(old, new, key)
        for before, after in pairs:
            for change, column in (("relabelled", "label"), ("changed", "content"), ("moved", "split")):
                if before[column] != after[column]:
                    yield after | _as_old(before) | {"change": change}
    yield from (page | {"change": "added"} for page in new)
    yield from (_as_old(page) | {"change": "dropped", "url": page["url"]} for page in old)


def _paired(
    old: list[Row], new: list[Row], key: Callable[[Row], object]
) -> tuple[list[tuple[Row, Row]], list[Row], list[Row]]:
    """The pairs that share a key, and the old and new pages that are left."""
    waiting = defaultdict[object, list[Row]](list)
    for page in old:
        waiting[key(page)].append(page)
    pairs, unpaired = [], []
    for page in new:
        if (own := key(page)) and waiting[own]:
            pairs.append((waiting[own].pop(), page))
        else:
            unpaired.append(page)
    return pairs, [page for pages in waiting.values() for page in pages], unpaired


def _as_old(page: Row) -> Row:
    return {f"old_{column}": page[column] for column in ("id", "label", "split")}
