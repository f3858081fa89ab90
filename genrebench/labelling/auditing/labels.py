"""What is audited: the labels of predictions, a benchmark or a label folder, and where their pages are."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from genrebench.benchmark.health.result import stored_health
from genrebench.benchmark.replacing import DROPPED_FILE
from genrebench.core.errors import InputError, suggest
from genrebench.core.label_origins import MODEL
from genrebench.core.label_sets import names_in
from genrebench.core.page import Page
from genrebench.core.palette import Genre
from genrebench.core.progress import track
from genrebench.io.crawlstore import crawl_info, is_crawl, read_crawl
from genrebench.io.files import StrPath
from genrebench.io.label_folder.labelling import Label, Labelling, is_label_folder
from genrebench.io.label_folder.pile import Pile
from genrebench.io.label_folder.reading import with_label
from genrebench.io.readers.benchmark_folder import benchmark_info, is_benchmark, read_benchmark
from genrebench.io.readers.corrections import labels_before_repair, with_their_verdicts
from genrebench.io.readers.judged_pages import content_sha256
from genrebench.io.readers.predictions import Prediction, genres_of_predictions, read_predictions
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.streams import plain_name
from genrebench.io.readers.verdicts import BENCHMARK_VERDICTS, NO_GENRE, Verdict
from genrebench.labelling.auditing.finding_pages import pages_among, pages_in_files
from genrebench.models.model import SHIPPED, load_model

RUN_PREDICTIONS, RUN_CRAWL = "predictions.parquet", "crawl"


@dataclass(frozen=True)
class Labels:
    """Those of a predictions file. Folders that hold their pages have subclasses."""

    path: Path
    only_palette: str | None = None

    are_predictions: ClassVar[bool] = True

    @property
    def verdict_file(self) -> Path:
        return self.path.with_name(f"{Path(plain_name(self.path.resolve())).stem}.{BENCHMARK_VERDICTS}")

    def read(
        self, hashes: Mapping[str, str] | None = None, verdicts: Sequence[Verdict] = ()
    ) -> Iterator[Prediction]:
        """`hashes` gives the content's hash by page id, which predictions do not hold."""
        palettes = set()
        for row in track(self._rows(hashes or {}, verdicts), "Reading labels"):
            palettes.add(row.palette)
            if self.only_palette in (None, row.palette):
                yield row
        if not palettes:
            raise InputError(
                f"{self.path} holds no predictions or labels; give what `predict` or `label` wrote."
            )
        if self.only_palette is not None and self.only_palette not in palettes:
            remedy = suggest(self.only_palette, palettes)
            raise InputError(f"{self.path} has no palette '{self.only_palette}'; {remedy}")

    def dropped(self) -> list[Prediction] | None:
        """For a benchmark, the pages that its last build dropped as judged wrong."""
        return None

    def suspects(self) -> list[tuple[str, str]]:
        """The id and label of each page that the health check doubts."""
        raise InputError(f"Only a benchmark has suspects, and {self.path} is none; `build` one first.")

    def genres(self, palette: str) -> Sequence[Genre]:
        """As far as they are known beside the labels."""
        if is_crawl(self._crawl) and (own := crawl_info(self._crawl).palette).name == palette:
            return own.genres
        if palette in SHIPPED:
            return load_model(palette).palette.genres
        return [Genre(name) for name in genres_of_predictions(self.path, palette)]

    def find_pages(
        self, sample: Sequence[Prediction], given: Iterable[Page] | None
    ) -> dict[Prediction, Page]:
        """The content of every sampled page. Leaving any out would bend the estimate."""
        found = pages_among(sample, given or ())
        for search in (self._in_folder, pages_in_files):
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
        return pages_among(rows, read_crawl(self._crawl)) if is_crawl(self._crawl) else {}

    def _rows(self, hashes: Mapping[str, str], verdicts: Sequence[Verdict]) -> Iterator[Prediction]:
        for row in read_predictions(self.path):
            yield replace(row, content_sha256=hashes[row.id]) if row.id in hashes else row


class _FolderLabels(Labels):
    are_predictions = False

    @property
    def verdict_file(self) -> Path:
        return self.path / BENCHMARK_VERDICTS


class BenchmarkLabels(_FolderLabels):
    """As they were collected. Auditing the repaired labels would make the sources look flawless."""

    def dropped(self) -> list[Prediction]:
        listing = self.path / DROPPED_FILE
        return [
            Prediction(row["id"], "", row["label"], url=row.get("url"))
            for row in (read_rows(listing, ["reason"]) if listing.is_file() else ())
            if row["reason"] == "judged_wrong"
        ]

    def suspects(self) -> list[tuple[str, str]]:
        if (health := stored_health(benchmark_info(self.path))) is None:
            raise InputError(f"{self.path} has no health check, and so no suspects; build it with one.")
        return [(suspect.id, label) for suspect in health.suspects for label in names_in(suspect.label)]

    def genres(self, palette: str) -> Sequence[Genre]:
        return benchmark_info(self.path).palette.genres

    def _in_folder(self, rows: Sequence[Prediction]) -> dict[Prediction, Page]:
        return pages_among(rows, read_benchmark(self.path))

    def _rows(self, hashes: Mapping[str, str], verdicts: Sequence[Verdict]) -> Iterator[Prediction]:
        palette = benchmark_info(self.path).palette
        for page, on_page in with_their_verdicts(read_benchmark(self.path), verdicts):
            labels = labels_before_repair(page, on_page, palette)
            yield _row_of(
                page.id, palette.name, labels, page.url, None if page.problem else content_sha256(page)
            )


class PileLabels(_FolderLabels):
    """What models labelled in a label folder, or else what people did. Each labeller stands for a palette."""

    def genres(self, palette: str) -> Sequence[Genre]:
        return (*Labelling.read(self.path).palette.genres, Genre(NO_GENRE, "No genre fits"))

    def _in_folder(self, rows: Sequence[Prediction]) -> dict[Prediction, Page]:
        pages, audited = Pile(self.path).pages(row.id for row in rows), self._audited()
        return {
            row: with_label(page, audited[row.id, row.palette]) for row, page in zip(rows, pages, strict=True)
        }

    def _rows(self, hashes: Mapping[str, str], verdicts: Sequence[Verdict]) -> Iterator[Prediction]:
        stored = {entry.id: entry.content_sha256 for entry in Pile(self.path).entries()}
        for (page, labeller), label in self._audited().items():
            if page in stored:
                yield _row_of(page, labeller, label.names, None, stored[page])

    def _audited(self) -> dict[tuple[str, str], Label]:
        given = Labelling.read(self.path).given
        every = {(page, label.labeller): label for page, labels in given.items() for label in labels}
        of_models = {key: label for key, label in every.items() if label.origin == MODEL}
        return every if self.only_palette else of_models or every


def _row_of(id: str, palette: str, labels: Iterable[str], url: str | None, content: str | None) -> Prediction:
    first, *others = sorted(labels)
    other_labels = tuple((label, None) for label in others)
    return Prediction(id, palette, first, url=url, content_sha256=content, other_labels=other_labels)


def open_labels(source: StrPath, palette: str | None = None) -> Labels:
    path = Path(source)
    if (path / RUN_PREDICTIONS).is_file():
        return Labels(path / RUN_PREDICTIONS, palette)
    if is_benchmark(path):
        return BenchmarkLabels(path, palette)
    if is_label_folder(path):
        return PileLabels(path, palette)
    if path.is_dir() and not any(path.glob("*.parquet")):
        raise InputError(
            f"{source} holds no labels to audit; give predictions, a run, a benchmark or a label folder."
        )
    return Labels(path, palette)
