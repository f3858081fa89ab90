"""Tie verdicts to the labels under audit."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from genrebench.core.errors import InputError
from genrebench.core.matching import PageIndex, PageKey
from genrebench.core.palette import Genre, Palette
from genrebench.io.readers.predictions import Prediction
from genrebench.labelling.auditing.sample import Sample
from genrebench.ledger.annotations import Verdict
from genrebench.ledger.labels import is_overtaken
from genrebench.ledger.settling import Settlement
from genrebench.ledger.verdicts import final_verdicts, settle_page, with_known_correction
from genrebench.models.model import SHIPPED


@dataclass(frozen=True)
class JudgedPage:
    page: Prediction
    verdicts: list[Verdict]  # its whole history, also on labels that it no longer has
    is_dropped: bool

    @cached_property
    def rows(self) -> dict[str | None, Prediction]:
        """The labels that it has and that are judged."""
        judged = {verdict.label for verdict in self.verdicts}
        return {row.label: row for row in self.page.rows_to_judge() if row.label in judged}

    @cached_property
    def settlements(self) -> dict[Prediction, Settlement[Verdict]]:
        settlements = settle_page(self.verdicts)
        return {row: settlements[label] for label, row in self.rows.items()}

    @property
    def finals(self) -> list[Verdict]:
        return [final for label, final in final_verdicts(self.verdicts).items() if label in self.rows]


class AuditedLabels:
    """A verdict counts where its page has its label under its palette."""

    def __init__(
        self,
        sample: Sample,
        dropped: Sequence[Prediction] = (),
        benchmark_palette: Palette | None = None,
        genres: Mapping[str, Sequence[Genre]] | None = None,
    ) -> None:
        """`dropped` are a benchmark's pages that were judged wrong. `genres` are by palette."""
        self.sample, self.benchmark_palette, self.genres = sample, benchmark_palette, genres or {}
        self.is_benchmark = benchmark_palette is not None
        self._palettes = {each.palette for each in sample.comparison.palettes} | set(sample.training_pages)
        self._ties = cache(self._find_ties)  # each screen asks again
        self._dropped = PageIndex[Prediction]()
        self._dropped_pages = set[Prediction]()
        for page in dropped:
            if not sample.judged_pages.find(page.key).items:
                self._dropped.add(page.key, page)
                self._dropped_pages.add(page)

    def judged_pages(self, verdicts: Iterable[Verdict]) -> list[JudgedPage]:
        histories = defaultdict[Prediction, list[Verdict]](list)
        for verdict in verdicts:
            for page, tied in self._ties(verdict):
                if not is_overtaken(verdict, page.labelled_at):
                    histories[page].append(tied)
        return [JudgedPage(page, on_page, page in self._dropped_pages) for page, on_page in histories.items()]

    def tied(self, verdict: Verdict) -> list[Verdict]:
        """With the facts of the page and the label that it judges. Empty if there is no such label."""
        return [tied for page, tied in self._ties(verdict) if tied.label in _labels_of(page)]

    def restatements(self, verdicts: Iterable[Verdict]) -> dict[Verdict, list[Verdict]]:
        """For saved verdicts whose page was renamed, or whose label another model has given since."""
        return {verdict: tied for verdict in verdicts if (tied := self.tied(verdict))}

    def is_contradicted(self, verdict: Verdict) -> bool:
        return self.sample.judged_pages.find(verdict.key).is_contradicted and not self.tied(verdict)

    def with_known_correction(self, tied: Verdict) -> Verdict:
        return with_known_correction(tied, [genre.name for genre in self.genres[str(tied.palette)]])

    def on_row(self, verdict: Verdict, row: Prediction) -> Verdict:
        """A label that a repair gave was never drawn, so it stays out of the estimate."""
        return replace(
            verdict.on_label(row.label),
            id=row.id,
            url=row.url,
            fingerprint=row.fingerprint,
            content_sha256=row.content_sha256 or verdict.content_sha256,
            palette=row.palette,
            confidence=row.confidence,
            model=row.model,
            population=self.sample.population(row.palette, row.label) or verdict.population,
            sampled=self.is_benchmark or _was_sampled_from(row, verdict),
            queue="suspects" if row.is_correction and verdict.queue == "sample" else verdict.queue,
        )

    def _find_ties(self, verdict: Verdict) -> list[tuple[Prediction, Verdict]]:
        pages = self._pages_of(verdict)
        rows = [
            (page, row)
            for page in pages
            for row in (page.one_for_each_label() if verdict.label is None else page.rows_to_judge())
            if row.label is not None and verdict.label in (None, row.label)
        ]
        if len({row.label for _, row in rows}) > 1 or (verdict.palette and len(rows) > 1):
            labels = " and ".join(f"{row.label} in {row.palette}" for _, row in rows)
            raise InputError(
                f"Page '{verdict.id}' is {labels}, and its verdict does not say which it judges; "
                "add a 'label' or 'palette' column to the verdicts, or choose one with --palette."
            )
        if not rows and verdict.label:  # its correction may still speak for a label that the page has
            rows = [(page, replace(page, label=verdict.label, confidence=None)) for page in pages]
        return [(page, self.on_row(verdict, row)) for page, row in rows]

    def _pages_of(self, verdict: Verdict) -> list[Prediction]:
        """At most one in each palette."""
        index = self.sample.judged_pages
        found = index.find(verdict.key).items or self._dropped.find(verdict.key).items
        if not found and not self.is_benchmark:
            named = index.find(PageKey(verdict.id, verdict.url)).items
            found = [
                page for page in named if not page.content_sha256 and verdict.vouches_for(page.confidence)
            ]
        pages: dict[str, Prediction] = {}
        for page in found:
            if not page.in_training and self._is_under(verdict, page):
                pages.setdefault(page.palette, page)
        return list(pages.values())

    def _is_under(self, verdict: Verdict, page: Prediction) -> bool:
        """Palettes share names of genres without meaning the same. But a user's is renamed with its input."""
        if self.is_benchmark or verdict.palette in (None, page.palette):
            return True
        if verdict.palette in self._palettes or verdict.palette in SHIPPED or page.palette in SHIPPED:
            return False
        return page.may_be_renamed


def _labels_of(page: Prediction) -> set[str | None]:
    return {row.label for row in page.rows_to_judge()} - {None}


def _was_sampled_from(row: Prediction, verdict: Verdict) -> bool:
    if verdict.model and row.model:
        return verdict.sampled and verdict.model == row.model
    return verdict.sampled and verdict.palette in (None, row.palette)
