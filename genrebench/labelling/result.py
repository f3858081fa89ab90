"""Which verdicts count, and what they show."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from genrebench.benchmark.evaluation.palettes import Coverage, PaletteComparison
from genrebench.benchmark.evaluation.precision import PaletteAudit, audit_palette
from genrebench.core.errors import InputError
from genrebench.io.readers.verdicts import Verdict
from genrebench.labelling.sample import Key, Survey, key_of


@dataclass(frozen=True)
class Audit:
    palettes: list[PaletteAudit]
    comparison: PaletteComparison
    verdicts: list[Verdict]  # those that count, each with the label that it judges
    ignored: int  # those on other pages or labels, or from the sample of another model
    verdict_file: Path | None


def summarise(survey: Survey, verdicts: Sequence[Verdict], file: Path | None, benchmark: bool) -> Audit:
    sampled = set(map(key_of, survey.sample))
    counted: dict[Key, Verdict] = {}
    dropped, ignored = [], 0
    for verdict in verdicts:
        # Pages drawn from another model's labels are no fair sample of this model's.
        matches = [
            m for m in survey.complete(verdict) if verdict.model in (None, m.model) or key_of(m) in sampled
        ]
        for match in matches:
            if counted.setdefault(key_of(match), match).verdict != match.verdict:
                raise InputError(f"{file} has two different verdicts on page '{verdict.id}'; remove one.")
        if benchmark and _was_dropped(verdict, survey):
            dropped.append(verdict)
        elif not matches:
            ignored += 1
    judged = [*counted.values(), *dropped]
    palettes = [
        audit_palette(_restored(coverage, dropped), judged) for coverage in survey.comparison.palettes
    ]
    return Audit(palettes, survey.comparison, judged, ignored, file)


def _was_dropped(verdict: Verdict, survey: Survey) -> bool:
    """`build` drops pages that were judged wrong. Forgetting them would make the rest look flawless."""
    return (
        verdict.verdict == "wrong"
        and not survey.named.get(verdict.id)
        and survey.population(verdict.palette, verdict.label) > 0
    )


def _restored(coverage: Coverage, dropped: Sequence[Verdict]) -> Coverage:
    genres = Counter(coverage.genres) + Counter(str(verdict.label) for verdict in dropped)
    return replace(coverage, genres=genres, pages=coverage.pages + len(dropped))
