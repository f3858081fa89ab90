"""Which verdicts count, and what they show. A verdict counts wherever its page has its label."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from genrebench.benchmark.evaluation.palettes import Coverage, PaletteComparison
from genrebench.benchmark.evaluation.precision import PaletteAudit, audit_palette
from genrebench.core.errors import InputError
from genrebench.io.readers.judged_pages import JudgedPages, PageKeys, once_each
from genrebench.io.readers.predictions import Prediction
from genrebench.io.readers.verdicts import NO_GENRE, Verdict, settle
from genrebench.labelling.auditing.agreement import Agreement, agreement_of
from genrebench.labelling.auditing.sample import Sample


@dataclass(frozen=True)
class Audit:
    palettes: list[PaletteAudit]
    comparison: PaletteComparison
    verdicts: list[Verdict]  # those that count, each with the label that it judges
    ignored: int  # those whose page is not there, or has another label
    verdict_file: Path | None
    agreement: Agreement | None  # once two annotators have judged the same label
    corrections: int  # labels judged wrong and given another genre
    suspects: dict[str, int]  # by answer, the verdicts outside the estimate

    def remarks(self) -> list[str]:
        """What the tables of precision do not say."""
        answers = ", ".join(f"{count:,} {answer}" for answer, count in self.suspects.items())
        remarks = [
            *(palette.caveat() for palette in self.palettes),
            answers and f"Suspects, which are no random sample and stay out of the estimate: {answers}.",
            self.corrections and f"Corrected labels: {self.corrections:,}.",
            self.agreement and self.agreement.sentence(),
        ]
        return [str(remark) for remark in remarks if remark]


def summarise(
    sample: Sample,
    verdicts: Sequence[Verdict],
    file: Path | None = None,
    dropped: Sequence[Prediction] | None = None,
) -> Audit:
    """`dropped` is given for a benchmark: the pages that `build` last dropped as judged wrong."""
    by_label = list(verdicts_by_row(sample, verdicts, file).values())
    unmatched = [verdict for verdict in verdicts if not _rows_judged(sample, verdict)]
    gone = [] if dropped is None else _on_dropped_labels(sample, unmatched, dropped)
    ignored = len(unmatched) - sum(map(len, gone))
    if dropped is not None:  # a benchmark has one set of labels, under whatever name it was sampled
        by_label = [
            [replace(v, sampled=True) for v in each] for each in by_label + list(map(once_each, gone))
        ]
    final = list(map(settle, by_label))
    counted = [verdict for verdict in final if verdict.queue == "sample"]
    counted_gone = [verdict for verdict in map(settle, gone) if verdict.queue == "sample"]
    coverages = [_with_dropped(coverage, counted_gone) for coverage in sample.comparison.palettes]
    return Audit(
        palettes=[audit_palette(coverage, counted) for coverage in coverages],
        comparison=sample.comparison,
        verdicts=[verdict for on_label in by_label for verdict in on_label],
        ignored=ignored,
        verdict_file=file,
        agreement=agreement_of(by_label),
        corrections=sum(verdict.correct_label not in (None, NO_GENRE) for verdict in final),
        suspects=dict(Counter(verdict.verdict for verdict in final if verdict.queue == "suspects")),
    )


def verdicts_by_row(
    sample: Sample, verdicts: Iterable[Verdict], file: Path | None = None
) -> dict[Prediction, list[Verdict]]:
    """Each annotator's verdicts on each judged label, with that label's palette, model and confidence."""
    candidates = defaultdict[tuple[Prediction, str | None, str], list[Verdict]](list)
    for verdict in verdicts:
        for row in _rows_judged(sample, verdict):
            candidates[row, verdict.annotator, verdict.queue].append(verdict)
    found = defaultdict[Prediction, list[Verdict]](list)
    for (row, _, _), on_row in candidates.items():
        direct = [v for v in on_row if v.id == row.id and v.palette in (None, row.palette)]
        if len({verdict.verdict for verdict in direct}) > 1:
            raise InputError(f"{file} has two different verdicts on page '{row.id}'; remove one.")
        latest = (direct or on_row)[-1]
        verdict = replace(
            sample.verdict_on(row, latest.verdict),
            content_sha256=row.content_sha256 or latest.content_sha256,
            sampled=any(_was_sampled_from(row, verdict) for verdict in on_row),
            correct_label=latest.correct_label,
            annotator=latest.annotator,
            queue=latest.queue,
        )
        found[row].append(verdict)
    return dict(found)


def _rows_judged(sample: Sample, verdict: Verdict) -> list[Prediction]:
    """At most one in each palette."""
    rows: dict[tuple[str, str], Prediction] = {}
    for row in sample.judged_pages.of(verdict):
        if row.label is not None and verdict.covers(row.palette, row.label):
            rows.setdefault((row.palette, row.label), row)
    if len({row.label for row in rows.values()}) > 1:
        labels = " and ".join(f"{row.label} in {row.palette}" for row in rows.values())
        raise InputError(
            f"Page '{verdict.id}' is {labels}, and its verdict does not say which it judges; "
            "add a 'label' or 'palette' column to the verdicts, or choose one with --palette."
        )
    return list(rows.values())


def _was_sampled_from(row: Prediction, verdict: Verdict) -> bool:
    if verdict.model and row.model:
        return verdict.sampled and verdict.model == row.model
    return verdict.sampled and verdict.palette in (None, row.palette)


def _on_dropped_labels(
    sample: Sample, verdicts: list[Verdict], dropped: Sequence[Prediction]
) -> list[list[Verdict]]:
    """`build` drops labels that were judged wrong. Forgetting them would make the rest look flawless."""
    [coverage] = sample.comparison.palettes
    listed = JudgedPages[Prediction](verdicts)
    for row in dropped:
        listed.add(PageKeys(row.id, row.url), row)
    found = defaultdict[tuple[str, str | None], list[Verdict]](list)
    for verdict in verdicts:
        if sample.judged_pages.of(verdict):
            continue
        labels = [row.label for row in listed.of(verdict) if verdict.covers(None, row.label)]
        if labels or verdict.label in coverage.genres:  # or an earlier build dropped it
            verdict = replace(verdict, palette=coverage.palette, label=verdict.label or labels[0])
            found[verdict.content_sha256 or verdict.id, verdict.label].append(verdict)
    return [on_label for on_label in found.values() if settle(on_label).verdict == "wrong"]


def _with_dropped(coverage: Coverage, dropped: Sequence[Verdict]) -> Coverage:
    genres = Counter(coverage.genres) + Counter(str(verdict.label) for verdict in dropped)
    return replace(coverage, genres=genres, pages=coverage.pages + len(dropped))
