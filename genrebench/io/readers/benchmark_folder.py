"""The benchmark folder: `benchmark.json`, and Parquet files under `data/CONFIG/`."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from genrebench.core.errors import InputError
from genrebench.core.label_origins import SOURCE, UNSTATED
from genrebench.core.label_sets import names_in
from genrebench.core.mask import Mask
from genrebench.core.page import UTF8_HTML, Page
from genrebench.core.palette import Palette
from genrebench.core.provenance import is_crawlers_rule
from genrebench.io.files import StrPath, replacing_file
from genrebench.io.readers.benchmark_records import Lengths, Rebuild, SavedScore
from genrebench.io.readers.collected import read_collected
from genrebench.io.tables import Row

FORMAT_VERSION = 4  # it records how its pages came, where it stores them otherwise
INFO_FILE = "benchmark.json"
DATA_FOLDER = "data"
PAGES_CONFIG = "default"
SPLITS = ("train", "validation", "test")

_FORMAT = "genrebench benchmark"
_PROVENANCE = ("url", "site", "source", "evidence", "label_origin", "fetched_at", "split")
_ROWS_PER_BATCH = 64


@dataclass(frozen=True)
class BenchmarkInfo:
    palette: Palette
    mask: Mask
    seed: int
    digest: str  # of the pages' ids, labels, splits and content
    pages: dict[str, dict[str, int]]  # by split, then by genre; a page counts for each of its genres
    sites: dict[str, int]  # by split
    sources: list[dict[str, Any]]  # genre, source, rule and number of pages
    languages: dict[str, int]
    dates: list[str]  # of the first and the last fetch, if any is known
    dropped: dict[str, int]  # by reason
    settings: dict[str, Any]
    built_by: str
    learnt_columns: dict[str, list[str]] = field(default_factory=dict)  # by config: names taken from pages
    health: dict[str, Any] | None = None
    has_content: bool = True
    restored: dict[str, int] = field(default_factory=dict)  # the number of pages of each status
    withheld: list[str] = field(default_factory=list)  # ids of the pages whose address was not published
    split_sizes: dict[str, int] = field(default_factory=dict)  # the number of pages
    label_origins: dict[str, int] = field(default_factory=dict)  # the number of pages
    audit: dict[str, Any] | None = None  # the precision of the labels as they were collected
    other_columns: list[str] = field(default_factory=list)  # of the input, stored beside the pages
    lengths: list[Lengths] = field(default_factory=list)
    rebuilds: list[Rebuild] = field(default_factory=list)  # those that changed a page, the latest last
    leaderboard: list[SavedScore] = field(default_factory=list)
    pages_without_site: int = 0  # `sites` does not count these, each of which is split by itself

    @property
    def version(self) -> int:
        return len(self.rebuilds) + 1

    @property
    def size(self) -> int:
        return sum(self.split_sizes.values())

    @property
    def known_sites(self) -> int:
        """One that is in several splits counts in each."""
        return sum(self.sites.values())

    @property
    def unknown_sites_sentence(self) -> str:
        return (
            f"The site of {self.pages_without_site:,} pages is unknown, so pages of one site may be in "
            "several splits, which flatters a score."
        )


def is_benchmark(folder: StrPath) -> bool:
    return (Path(folder) / INFO_FILE).is_file() and (Path(folder) / DATA_FOLDER / PAGES_CONFIG).is_dir()


def benchmark_info(folder: StrPath) -> BenchmarkInfo:
    from pydantic import TypeAdapter

    path = Path(folder) / INFO_FILE
    if not path.is_file():
        raise InputError(f"{folder} is no benchmark folder; make one with `genrebench build`.")
    try:
        stored = json.loads(path.read_bytes())
        if stored["format_version"] <= FORMAT_VERSION:
            info = TypeAdapter(BenchmarkInfo).validate_python(stored)
            return info if info.split_sizes else _with_counts(info)
    except (ValueError, KeyError, TypeError):
        raise damaged(path) from None
    raise InputError(f"{folder} was written by a newer genrebench; upgrade genrebench to read it.")


def _with_counts(info: BenchmarkInfo) -> BenchmarkInfo:
    """Before format 3 a page had one genre, and only its evidence tells that a crawl labelled it."""
    origins = Counter[str]()
    for row in info.sources:
        origins[SOURCE if is_crawlers_rule(row["rule"]) else UNSTATED] += row["pages"]
    sizes = {split: sum(genres.values()) for split, genres in info.pages.items()}
    return replace(info, split_sizes=sizes, label_origins=dict(origins))


def write_info(folder: Path, info: BenchmarkInfo) -> None:
    stored = {"format": _FORMAT, "format_version": FORMAT_VERSION, **asdict(info)}
    with replacing_file(folder / INFO_FILE) as draft:
        draft.write_text(json.dumps(stored, indent=1) + "\n", "utf-8", newline="\n")


def shards_of(folder: StrPath, config: str, split: str) -> list[Path]:
    return sorted((Path(folder) / DATA_FOLDER / config).glob(f"{split}-*.parquet"))


def read_config(
    folder: StrPath, config: str = PAGES_CONFIG, columns: Sequence[str] | None = None
) -> Iterator[Row]:
    """A config's rows, each with its `split`, and as `label` the genre's name, or a list of names."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    info = benchmark_info(folder)
    genres = info.palette.names
    wanted = columns and list(dict.fromkeys(["label", *columns]))
    for split in SPLITS:
        missing = info.split_sizes.get(split, 0)
        for shard in shards_of(folder, config, split):
            try:
                with pq.ParquetFile(shard) as file:
                    lacks_origins = "label_origin" not in file.schema_arrow.names  # before format 3
                    for batch in file.iter_batches(_ROWS_PER_BATCH, columns=wanted):
                        missing -= len(batch)
                        for row in batch.to_pylist():
                            codes = row["label"]
                            label = [genres[c] for c in codes] if info.palette.multi_label else genres[codes]
                            if "evidence" in row and lacks_origins:
                                row["label_origin"] = SOURCE if is_crawlers_rule(row["evidence"]) else None
                            yield {**row, "label": label, "split": split}
            except (pa.ArrowException, OSError, LookupError, TypeError):
                raise damaged(shard) from None
        if missing:
            raise damaged(Path(folder) / DATA_FOLDER / config)


def read_benchmark(folder: StrPath) -> Iterator[Page]:
    if not (info := benchmark_info(folder)).has_content:
        raise InputError(f"{folder} was published without its pages; fetch them with `genrebench restore`.")
    collected = read_collected(Path(folder))
    pages = (page_of_row(row, info.other_columns) for row in read_config(folder))
    return (replace(page, **collected[page.id]) if page.id in collected else page for page in pages)


def page_of_row(row: Row, other_columns: Sequence[str] = ()) -> Page:
    html, text = row["html"], row["text"]
    return Page(
        row["id"],
        html=None if html is None else html.encode(),
        text=text if html is None else None,
        content_type=None if html is None else UTF8_HTML,
        labels=names_in(row["label"]),
        problem=row.get("status", "gone") if html is None and text is None else None,
        columns={name: row[name] for name in other_columns},
        **{name: row[name] for name in _PROVENANCE},
    )


def original_date(row: Row) -> str | None:
    """When the labelled page was fetched. In a restored benchmark, `fetched_at` dates the new copy."""
    return row.get("original_fetched_at", row["fetched_at"])


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged or incomplete; build or download the benchmark again.")
