"""What is audited: the labels of predictions, a benchmark or a label folder, and where their pages are."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from genrebench.benchmark.health.result import stored_health
from genrebench.core.errors import InputError, suggest
from genrebench.core.fingerprints import key_of
from genrebench.core.label_origins import MODEL, PERSON
from genrebench.core.label_sets import names_in
from genrebench.core.matching import PageIndex, PageKey
from genrebench.core.page import Page
from genrebench.core.palette import Genre, Palette
from genrebench.core.progress import track
from genrebench.core.sites import OWN_SITE
from genrebench.io.crawlstore import crawl_info, is_crawl, read_crawl
from genrebench.io.files import StrPath
from genrebench.io.label_folder.labelling import Labelling, is_label_folder
from genrebench.io.label_folder.pile import Pile
from genrebench.io.label_folder.reading import with_label
from genrebench.io.readers.benchmark_folder import benchmark_info, is_benchmark, read_benchmark
from genrebench.io.readers.predictions import Prediction, genres_of_predictions, read_predictions
from genrebench.io.readers.streams import plain_name
from genrebench.io.readers.verdicts import BENCHMARK_VERDICTS
from genrebench.labelling.auditing.dropped_pages import dropped_pages
from genrebench.labelling.auditing.finding_pages import pages_among, pages_in_files
from genrebench.ledger.annotations import NO_GENRE, Label, Verdict
from genrebench.ledger.repairs import as_collected, with_inferred_first_labels
from genrebench.models.model import SHIPPED, load_model

RUN_PREDICTIONS, RUN_CRAWL = "predictions.parquet", "crawl"

_DROPPED = "dropped as judged wrong; --pages with the first input shows it"


@dataclass(frozen=True)
class Labels:
    """Those of a predictions file. Folders that hold their pages have subclasses."""

    path: Path
    only_palette: str | None = None

    are_predictions: ClassVar[bool] = True

    @property
    def verdict_file(self) -> Path:
        return self.path.with_name(f"{Path(plain_name(self.path.resolve())).stem}.{BENCHMARK_VERDICTS}")

    @property
    def palette(self) -> Palette | None:
        """Of a benchmark."""
        return None

    def read(
        self, keys: PageIndex[PageKey] | None = None, verdicts: Sequence[Verdict] = ()
    ) -> Iterator[Prediction]:
        """`keys` are those of some pages, with hashes that predictions may not hold."""
        palettes = set()
        for row in track(self._rows(keys, verdicts), "Reading labels"):
            palettes.add(row.palette)
            if self.only_palette is None:
                yield row
            elif self.only_palette == row.palette:  # another name may be that of a palette that is left out
                yield replace(row, may_be_renamed=False)
        if not palettes:
            raise InputError(
                f"{self.path} holds no predictions or labels; give what `predict` or `label` wrote."
            )
        if self.only_palette is not None and self.only_palette not in palettes:
            remedy = suggest(self.only_palette, palettes)
            raise InputError(f"{self.path} has no palette '{self.only_palette}'; {remedy}")

    def dropped(self, ledger: Sequence[Verdict]) -> list[Prediction]:
        """For a benchmark, the pages that `build` may have dropped as judged wrong."""
        return []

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
        found = pages_among(sample, given) if given is not None and self.are_predictions else {}
        for search in (self._in_folder, pages_in_files):
            if missing := [row for row in sample if row not in found]:
                found |= search(missing)
        if missing := [row for row in sample if row not in found]:
            remedy = "the input that they were labelled from, with its content unchanged"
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

    def _rows(self, keys: PageIndex[PageKey] | None, verdicts: Sequence[Verdict]) -> Iterator[Prediction]:
        for row in read_predictions(self.path):
            found = keys.find(row.key).items if keys else ()
            yield _with_hashes(row, found[0]) if found else row


class _FolderLabels(Labels):
    are_predictions = False

    @property
    def verdict_file(self) -> Path:
        return self.path / BENCHMARK_VERDICTS


class BenchmarkLabels(_FolderLabels):
    """As they were collected. Auditing the repaired labels would make the sources look flawless."""

    @property
    def palette(self) -> Palette:
        return benchmark_info(self.path).palette

    def dropped(self, ledger: Sequence[Verdict]) -> list[Prediction]:
        name = self.palette.name
        return [
            replace(_row_of(page.key, name, page.labels), corrections=tuple(sorted(page.corrections)))
            for page in dropped_pages(self.path, ledger)
        ]

    def suspects(self) -> list[tuple[str, str]]:
        if (health := stored_health(benchmark_info(self.path))) is None:
            raise InputError(f"{self.path} has no health check, and so no suspects; build it with one.")
        return [(suspect.id, label) for suspect in health.suspects for label in names_in(suspect.label)]

    def genres(self, palette: str) -> Sequence[Genre]:
        return self.palette.genres

    def find_pages(
        self, sample: Sequence[Prediction], given: Iterable[Page] | None
    ) -> dict[Prediction, Page]:
        """A disagreement may be on a page that was dropped."""
        found = self._in_folder(sample)
        dropped = [row for row in sample if row not in found]
        stand_ins = {row: Page(row.id, url=row.url, problem=_DROPPED) for row in dropped}
        return found | stand_ins | pages_among(dropped, given or ())

    def _in_folder(self, rows: Sequence[Prediction]) -> dict[Prediction, Page]:
        """Each with the evidence for the label that is judged."""
        found = pages_among(rows, read_benchmark(self.path))
        return {
            row: page if row.is_correction else _with_evidence_for(row, page) for row, page in found.items()
        }

    def _rows(self, keys: PageIndex[PageKey] | None, verdicts: Sequence[Verdict]) -> Iterator[Prediction]:
        palette, by_page = self.palette, PageIndex[int]()
        for place, verdict in enumerate(verdicts):
            by_page.add(verdict.key, place)
        for page in read_benchmark(self.path):
            key = key_of(page)
            on_page = [verdicts[place] for place in sorted(by_page.find_all(key))]
            first = as_collected(with_inferred_first_labels(page, on_page, palette))
            # A correction can be judged in turn, also after a later repair has replaced it.
            corrections = page.labels | {each.correct_label for each in on_page if each.correct_label}
            corrections -= {*first.labels, NO_GENRE}
            row = replace(_row_of(key, palette.name, first.labels), corrections=tuple(sorted(corrections)))
            is_numbered = (page.site or "").startswith(OWN_SITE)  # its id may change with the next build
            yield replace(row, name_in_draw=str(page.site).removeprefix(OWN_SITE)) if is_numbered else row


class PileLabels(_FolderLabels):
    """What models labelled in a label folder, or else what people did. Each labeller stands for a palette."""

    def genres(self, palette: str) -> Sequence[Genre]:
        return (*Labelling.read(self.path).palette.genres, Genre(NO_GENRE, "No genre fits"))

    def _in_folder(self, rows: Sequence[Prediction]) -> dict[Prediction, Page]:
        pages, audited = Pile(self.path).pages(row.id for row in rows), self._audited()
        return {
            row: with_label(page, audited[row.id, row.palette]) for row, page in zip(rows, pages, strict=True)
        }

    def _rows(self, keys: PageIndex[PageKey] | None, verdicts: Sequence[Verdict]) -> Iterator[Prediction]:
        stored = {entry.id: entry.key for entry in Pile(self.path).entries()}
        for (page, labeller), label in self._audited().items():
            if page in stored:
                labelled_at = label.at if label.origin == PERSON else None
                row = _row_of(stored[page], labeller, label.names)
                yield replace(row, may_be_renamed=False, labelled_at=labelled_at)

    def _audited(self) -> dict[tuple[str, str], Label]:
        given = Labelling.read(self.path).given
        latest = {(page, label.labeller): label for page, labels in given.items() for label in labels}
        every = {key: label for key, label in latest.items() if not label.is_skip}
        of_models = {key: label for key, label in every.items() if label.origin == MODEL}
        return every if self.only_palette else of_models or every


def _row_of(key: PageKey, palette: str, labels: Iterable[str]) -> Prediction:
    first, *others = sorted(labels)
    other_labels = tuple((label, None) for label in others)
    return _with_hashes(Prediction(key.id, palette, first, url=key.url, other_labels=other_labels), key)


def _with_hashes(row: Prediction, key: PageKey) -> Prediction:
    fingerprint = row.fingerprint or next(iter(key.fingerprints), None)
    return replace(row, fingerprint=fingerprint, content_sha256=next(iter(key.sha256s), None))


def _with_evidence_for(row: Prediction, page: Page) -> Page:
    """Before format 4, a benchmark lost the first evidence of a page that it repaired."""
    page = as_collected(page)
    return page if row.label in page.labels else replace(page, label_origin=None, source=None, evidence=None)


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
