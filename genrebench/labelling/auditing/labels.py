"""What is audited: the labels of a predictions file or of a benchmark, and where their pages are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from genrebench.benchmark.replacing import DROPPED_FILE
from genrebench.core.errors import GenrebenchError, InputError, suggest
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.core.progress import track
from genrebench.io.crawlstore import crawl_info, is_crawl, read_crawl
from genrebench.io.files import StrPath
from genrebench.io.readers.archives import page_at
from genrebench.io.readers.benchmark_folder import benchmark_info, is_benchmark, read_benchmark
from genrebench.io.readers.judged_pages import content_sha256
from genrebench.io.readers.predictions import Prediction, read_predictions
from genrebench.io.readers.reading import Reading
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.streams import plain_name
from genrebench.io.readers.verdicts import BENCHMARK_VERDICTS, Verdict

RUN_PREDICTIONS, RUN_CRAWL = "predictions.parquet", "crawl"


@dataclass(frozen=True)
class Labels:
    path: Path
    is_benchmark: bool
    only_palette: str | None = None

    @property
    def verdict_file(self) -> Path:
        if self.is_benchmark:
            return self.path / BENCHMARK_VERDICTS
        return self.path.with_name(f"{Path(plain_name(self.path.resolve())).stem}.{BENCHMARK_VERDICTS}")

    def read(self, hashes: Mapping[str, str] | None = None) -> Iterator[Prediction]:
        """`hashes` gives the content's hash by page id, which predictions do not hold."""
        palettes = set()
        for row in track(self._rows(hashes or {}), "Reading labels"):
            palettes.add(row.palette)
            if self.only_palette in (None, row.palette):
                yield row
        if not palettes:
            raise InputError(f"{self.path} holds no predictions; give a file that `predict` wrote.")
        if self.only_palette is not None and self.only_palette not in palettes:
            remedy = suggest(self.only_palette, palettes)
            raise InputError(f"{self.path} has no palette '{self.only_palette}'; {remedy}")

    def dropped(self) -> list[Prediction] | None:
        """For a benchmark, the pages that its last build dropped as judged wrong."""
        if not self.is_benchmark:
            return None
        listing = self.path / DROPPED_FILE
        return [
            Prediction(row["id"], "", row["label"], url=row.get("url"))
            for row in (read_rows(listing, ["reason"]) if listing.is_file() else ())
            if row["reason"] == "judged_wrong"
        ]

    def palettes(self) -> list[Palette]:
        """Those that are stored with the labels, and so have descriptions."""
        if self.is_benchmark:
            return [benchmark_info(self.path).palette]
        return [crawl_info(self._crawl).palette] if is_crawl(self._crawl) else []

    def find_pages(
        self, sample: Sequence[Prediction], given: Iterable[Page] | None
    ) -> dict[Prediction, Page]:
        """The content of every sampled page. Leaving any out would bend the estimate."""
        found = _match(sample, given or ())
        for search in (self._in_folder, _in_files):
            if missing := [row for row in sample if row not in found]:
                found |= search(missing)
        if missing := [row for row in sample if row not in found]:
            remedy = "the input that they were labelled from"
            raise InputError(
                f"{self.path} holds no page content, and {len(missing)} of the {len(sample)} sampled pages, "
                f"such as '{missing[0].id}', were not found; give --pages with {remedy}."
            )
        return found

    @property
    def _crawl(self) -> Path:
        return self.path.parent / RUN_CRAWL

    def _in_folder(self, rows: Sequence[Prediction]) -> dict[Prediction, Page]:
        if self.is_benchmark:
            return _match(rows, read_benchmark(self.path))
        return _match(rows, read_crawl(self._crawl)) if is_crawl(self._crawl) else {}

    def _rows(self, hashes: Mapping[str, str]) -> Iterator[Prediction]:
        if self.is_benchmark:
            palette = benchmark_info(self.path).palette.name
            for page in read_benchmark(self.path):
                content = None if page.problem else content_sha256(page)
                yield Prediction(page.id, palette, page.label, url=page.url, content_sha256=content)
        else:
            for row in read_predictions(self.path):
                yield replace(row, content_sha256=hashes[row.id]) if row.id in hashes else row


def open_labels(source: StrPath, palette: str | None = None) -> Labels:
    path = Path(source)
    if (path / RUN_PREDICTIONS).is_file():
        path /= RUN_PREDICTIONS
    elif path.is_dir() and not is_benchmark(path) and not any(path.glob("*.parquet")):
        raise InputError(f"{source} holds no labels to audit; give predictions, a run or a benchmark.")
    return Labels(path, is_benchmark(path), palette)


def hashes_of_judged(pages: Iterable[Page], verdicts: Sequence[Verdict]) -> dict[str, str]:
    """By page id. The pages are read only if some verdict has no address to know its page by."""
    ids, wanted = {v.id for v in verdicts}, {v.content_sha256 for v in verdicts}
    if not any(verdict.content_sha256 and not verdict.url for verdict in verdicts):
        return {}
    hashed = ((page.id, content_sha256(page)) for page in track(pages, "Finding the judged pages"))
    return {page: content for page, content in hashed if page in ids or content in wanted}


def _match(rows: Sequence[Prediction], pages: Iterable[Page]) -> dict[Prediction, Page]:
    wanted = defaultdict(list)
    for row in rows:
        wanted[row.id].append(row)
    found: dict[Prediction, Page] = {}
    for page in track(pages, "Finding the sampled pages"):
        for row in wanted.get(page.id, ()):
            if _is_same(row, page):
                found.setdefault(row, page)
        if len(found) == len(rows):
            break
    return found


def _in_files(rows: Sequence[Prediction]) -> dict[Prediction, Page]:
    """Pages that say where they are: a record of an archive, or a file whose path is the id."""
    found = {}
    for row in track(rows, "Finding the sampled pages"):
        with suppress(GenrebenchError, OSError):  # moved or changed since
            if row.file is not None and row.offset is not None:
                page: Page | None = page_at(row.file, row.offset)
            else:
                page = next(iter(Reading(Path(row.id))), None) if Path(row.id).is_file() else None
            if page and _is_same(row, page):
                found[row] = page
    return found


def _is_same(row: Prediction, page: Page) -> bool:
    """Ids such as row numbers recur between inputs, so the address must agree too."""
    return bool(page.html or page.text) and (None in (row.url, page.url) or row.url == page.url)
