"""What the verdicts show."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from genrebench.benchmark.evaluation.palettes import Coverage, PaletteComparison
from genrebench.benchmark.evaluation.precision import PaletteAudit, audit_palette
from genrebench.core.matching import contradiction_message
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.labelling.auditing.judged import AuditedLabels, JudgedPage
from genrebench.ledger.agreement import Agreement, agreement_of
from genrebench.ledger.annotations import NO_GENRE, Verdict
from genrebench.ledger.repairs import repaired
from genrebench.ledger.verdicts import standing


@dataclass(frozen=True)
class Repair:
    id: str
    labels: list[str]  # as collected
    repaired_labels: list[str]  # empty if the page is dropped


@dataclass(frozen=True)
class Audit:
    palettes: list[PaletteAudit]
    comparison: PaletteComparison
    verdicts: list[Verdict]  # each annotator's latest, with the label that it judges
    ignored: int  # those whose page is not there, or has another label
    verdict_file: Path | None
    agreement: Agreement | None  # once two annotators have judged the same label
    corrections: int  # labels judged wrong and given another genre
    suspects: dict[str, int]  # by answer, the verdicts outside the estimate
    contradicted: int  # of those ignored, the ones whose id or address is that of another page
    training_pages: dict[str, int]  # by palette, those left out because its model learnt them
    repairs: list[Repair]  # of a benchmark: what `build` and `train` make of the verdicts

    def remarks(self) -> list[str]:
        """What the tables of precision do not say."""
        answers = ", ".join(f"{count:,} {answer}" for answer, count in self.suspects.items())
        dropped = sum(not repair.repaired_labels for repair in self.repairs)
        relabelled = len(self.repairs) - dropped
        remarks = [
            *(palette.caveat() for palette in self.palettes),
            *(
                f"Left out of {palette}: {pages:,} pages that its model was trained on."
                for palette, pages in self.training_pages.items()
            ),
            answers and f"Suspects, which are no random sample and stay out of the estimate: {answers}.",
            self.corrections and f"Corrected labels: {self.corrections:,}.",
            self.repairs and f"Pages that `build` and `train` relabel: {relabelled:,}; drop: {dropped:,}.",
            self.contradicted and contradiction_message(self.contradicted, "verdicts"),
            self.agreement and self.agreement.sentence(),
        ]
        return [str(remark) for remark in remarks if remark]


def summarise(labels: AuditedLabels, verdicts: Sequence[Verdict], file: Path | None = None) -> Audit:
    palette = labels.benchmark_palette
    sample, pages = labels.sample, labels.judged_pages(verdicts)
    finals = [final for page in pages for final in page.finals]
    counted = [final for final in finals if final.queue == "sample"]
    dropped = [page for page in pages if page.is_dropped]
    coverages = [_with_dropped(coverage, dropped) for coverage in sample.comparison.palettes]
    ignored = [verdict for verdict in standing(verdicts) if not labels.tied(verdict)]
    return Audit(
        palettes=[audit_palette(coverage, counted) for coverage in coverages],
        comparison=sample.comparison,
        verdicts=[each for page in pages for each in standing(page.verdicts) if each.label in page.rows],
        ignored=len(ignored),
        verdict_file=file,
        agreement=agreement_of(settlement for page in pages for settlement in page.settlements.values()),
        corrections=sum(final.correct_label not in (None, NO_GENRE) for final in finals),
        suspects=dict(Counter(final.verdict for final in finals if final.queue == "suspects")),
        contradicted=sum(map(labels.is_contradicted, ignored)),
        training_pages=sample.training_pages,
        repairs=[repair for page in pages if (repair := _repair_of(page, palette))] if palette else [],
    )


def _repair_of(judged: JudgedPage, palette: Palette) -> Repair | None:
    before = Page(judged.page.id, labels=(str(row.label) for row in judged.page.one_for_each_label()))
    after = repaired(before, judged.verdicts, palette)
    labels = after.labels if after else frozenset()
    return None if labels == before.labels else Repair(before.id, sorted(before.labels), sorted(labels))


def _with_dropped(coverage: Coverage, dropped: Sequence[JudgedPage]) -> Coverage:
    """`build` drops labels that were judged wrong. Forgetting them would make the rest look flawless."""
    drawn = [[str(final.label) for final in page.finals if final.queue == "sample"] for page in dropped]
    genres = Counter(coverage.genres) + Counter(label for labels in drawn for label in labels)
    return replace(coverage, genres=genres, pages=coverage.pages + sum(map(bool, drawn)))
