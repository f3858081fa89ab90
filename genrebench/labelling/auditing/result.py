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
from genrebench.io.readers.verdicts import Verdict
from genrebench.labelling.auditing.sample import Sample


@dataclass(frozen=True)
class Audit:
    palettes: list[PaletteAudit]
    comparison: PaletteComparison
    verdicts: list[Verdict]  # those that count, each with the label that it judges
    ignored: int  # those whose page is not there, or has another label
    verdict_file: Path | None


def summarise(
    sample: Sample,
    verdicts: Sequence[Verdict],
    file: Path | None = None,
    dropped: Sequence[Prediction] | None = None,
) -> Audit:
    """`dropped` is given for a benchmark: the pages that `build` last dropped as judged wrong."""
    counted = list(verdicts_by_row(sample, verdicts, file).values())
    unmatched = [verdict for verdict in verdicts if not _rows_judged(sample, verdict)]
    gone: list[Verdict] = []
    ignored = len(unmatched)
    if dropped is not None:
        on_dropped = _on_dropped_pages(sample, unmatched, dropped)
        ignored -= len(on_dropped)
        gone = once_each(on_dropped)
        # A benchmark has one set of labels, under whatever name it was sampled.
        counted = [replace(verdict, sampled=True) for verdict in counted + gone]
    palettes = [audit_palette(_with_dropped(each, gone), counted) for each in sample.comparison.palettes]
    return Audit(palettes, sample.comparison, counted, ignored, file)


def verdicts_by_row(
    sample: Sample, verdicts: Iterable[Verdict], file: Path | None = None
) -> dict[Prediction, Verdict]:
    """The verdict on each judged label, with that label's palette, model and confidence."""
    candidates = defaultdict[Prediction, list[Verdict]](list)
    for verdict in verdicts:
        for row in _rows_judged(sample, verdict):
            candidates[row].append(verdict)
    found = {}
    for row, on_row in candidates.items():
        direct = [v for v in on_row if v.id == row.id and v.palette in (None, row.palette)]
        if len({verdict.verdict for verdict in direct}) > 1:
            raise InputError(f"{file} has two different verdicts on page '{row.id}'; remove one.")
        latest = (direct or on_row)[-1]
        found[row] = replace(
            sample.verdict_on(row, latest.verdict),
            content_sha256=row.content_sha256 or latest.content_sha256,
            sampled=any(_was_sampled_from(row, verdict) for verdict in on_row),
        )
    return found


def _rows_judged(sample: Sample, verdict: Verdict) -> list[Prediction]:
    """At most one in each palette."""
    rows: dict[str, Prediction] = {}
    for row in sample.judged_pages.of(verdict):
        if row.label is not None and verdict.covers(row.palette, row.label):
            rows.setdefault(row.palette, row)
    if len({row.label for row in rows.values()}) > 1:
        labels = " and ".join(f"{row.label} in {row.palette}" for row in rows.values())
        raise InputError(
            f"Page '{verdict.id}' is {labels}, and its verdict does not say which it judges; "
            "add a 'palette' column to the verdicts, or choose one with --palette."
        )
    return list(rows.values())


def _was_sampled_from(row: Prediction, verdict: Verdict) -> bool:
    if verdict.model and row.model:
        return verdict.sampled and verdict.model == row.model
    return verdict.sampled and verdict.palette in (None, row.palette)


def _on_dropped_pages(
    sample: Sample, verdicts: list[Verdict], dropped: Sequence[Prediction]
) -> list[Verdict]:
    """`build` drops pages that were judged wrong. Forgetting them would make the rest look flawless."""
    [coverage] = sample.comparison.palettes
    listed = JudgedPages[Prediction](verdicts)
    for row in dropped:
        listed.add(PageKeys(row.id, row.url), row)
    found = []
    for verdict in verdicts:
        if verdict.verdict != "wrong" or sample.judged_pages.of(verdict):
            continue
        labels = [row.label for row in listed.of(verdict) if verdict.covers(None, row.label)]
        if labels or verdict.label in coverage.genres:  # or an earlier build dropped it
            found.append(replace(verdict, palette=coverage.palette, label=verdict.label or labels[0]))
    return found


def _with_dropped(coverage: Coverage, dropped: Sequence[Verdict]) -> Coverage:
    genres = Counter(coverage.genres) + Counter(str(verdict.label) for verdict in dropped)
    return replace(coverage, genres=genres, pages=coverage.pages + len(dropped))
