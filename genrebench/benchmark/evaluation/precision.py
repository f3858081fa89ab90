"""Precision from the verdicts on a sample that was drawn genre by genre."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt

from genrebench.benchmark.evaluation.palettes import Coverage
from genrebench.ledger.annotations import Verdict

_Z = 1.959964  # for 95% intervals


@dataclass(frozen=True)
class Precision:
    """A row of Santini's Tables 5 and 6. As there, an unsure verdict counts against the label."""

    labelled: int
    right: int
    wrong: int
    unsure: int
    precision: float | None  # None until something is judged
    interval: tuple[float, float]

    @property
    def judged(self) -> int:
        return self.right + self.wrong + self.unsure

    def cells(self) -> list[object]:
        if self.precision is None:
            return [self.labelled, 0, None, None, None, None, None]
        rates = [f"{1 - self.precision:.1%}", f"{self.precision:.1%}", percent_range(self.interval)]
        return [self.labelled, self.judged, self.right, self.wrong + self.unsure, *rates]


@dataclass(frozen=True)
class PaletteAudit:
    palette: str
    pages: int
    coverage: float
    total: Precision  # each genre weighted by its labelled pages, not by its verdicts
    genres: dict[str, Precision]
    judged_genres: Precision  # the total without the genres that have no verdict
    borrowed: list[str]  # genres whose verdicts all come from the samples of other models

    @property
    def unjudged(self) -> list[str]:
        return [genre for genre, row in self.genres.items() if not row.judged]

    def caveat(self) -> str:
        if not self.borrowed:
            return ""
        return (
            f"In {self.palette}, the verdicts on {', '.join(self.borrowed)} are from another model's sample. "
            "Pages on which two models agree are easier than the rest; audit again to judge the others."
        )

    def table(self) -> tuple[list[str], list[list[object]], str]:
        """Headers, rows and title, as in Santini's Tables 5 and 6."""
        headers = ["Genre", "Labelled", "Judged", "Correct", "Incorrect or unsure", "Error rate"]
        rows = [[genre, *row.cells()] for genre, row in self.genres.items()]
        if self.total.judged and self.unjudged:  # then only bounds hold for all labels
            rows.append(["Judged genres, weighted", *self.judged_genres.cells()])
            rows.append(["Total", *self.total.cells()[:4], None, None, percent_range(self.total.interval)])
        else:
            rows.append(["Total, weighted", *self.total.cells()])
        labelled = round(self.coverage * self.pages)
        has_hybrids = self.total.labelled > labelled
        if (precision := self.total.precision) is not None and not self.unjudged and not has_hybrids:
            shares = [f"{self.coverage * part:.1%}" for part in (1, precision, 1 - precision)]
            rows.append(["Share of all pages", shares[0], None, *shares[1:], None, None, None])
        title = f"Palette {self.palette}: {labelled:,} of {self.pages:,} pages labelled"
        title += f", with {self.total.labelled:,} labels" if has_hybrids else ""
        return [*headers, "Precision", "95% interval"], rows, title


def percent_range(interval: tuple[float, float]) -> str:
    return "{:.1%} to {:.1%}".format(*interval)


def audit_palette(coverage: Coverage, verdicts: Iterable[Verdict]) -> PaletteAudit:
    """The verdicts must name their palette and label."""
    by_genre = defaultdict[str | None, list[Verdict]](list)
    for verdict in verdicts:
        if verdict.palette == coverage.palette:
            by_genre[verdict.label].append(verdict)
    strata = {genre: _strata(pages, by_genre[genre]) for genre, pages in sorted(coverage.genres.items())}
    every = [stratum for of_genre in strata.values() for stratum in of_genre]
    return PaletteAudit(
        palette=coverage.palette,
        pages=coverage.pages,
        coverage=coverage.coverage,
        total=_estimate(every),
        genres={genre: _estimate(of_genre) for genre, of_genre in strata.items()},
        judged_genres=_estimate([stratum for stratum in every if stratum.judged]),
        borrowed=[g for g in strata if by_genre[g] and not any(v.sampled for v in by_genre[g])],
    )


@dataclass(frozen=True)
class _Stratum:
    pages: int
    right: int
    wrong: int
    unsure: int

    @property
    def judged(self) -> int:
        return self.right + self.wrong + self.unsure

    @property
    def precision(self) -> float:
        return self.right / self.judged

    @property
    def noise(self) -> float:
        """The variance of `precision` for each unit of variance among the pages: none once all are judged."""
        return max(self.pages - self.judged, 0) / max(self.pages - 1, 1) / self.judged


def _strata(pages: int, verdicts: Sequence[Verdict]) -> list[_Stratum]:
    """Pages from another model's sample are ones on which two models agree, and so easier than the rest.

    Beside a genre's own sample they stand only for themselves.
    """

    def stratum(pages: int, verdicts: Sequence[Verdict]) -> _Stratum:
        answers = Counter(verdict.verdict for verdict in verdicts)
        return _Stratum(pages, right=answers["right"], wrong=answers["wrong"], unsure=answers["unsure"])

    own, others = ([v for v in verdicts if v.sampled == sampled] for sampled in (True, False))
    if own and others:
        return [stratum(pages - len(others), own), stratum(len(others), others)]
    return [stratum(pages, verdicts)]


def _estimate(strata: Sequence[_Stratum]) -> Precision:
    labelled = sum(stratum.pages for stratum in strata)
    seen = [stratum for stratum in strata if stratum.judged]
    if not seen:
        return Precision(labelled, right=0, wrong=0, unsure=0, precision=None, interval=(0.0, 1.0))
    precision, low, high = _weighted(seen)
    # The labels of a genre without verdicts may be all wrong or all right.
    unseen = 1 - sum(stratum.pages for stratum in seen) / labelled
    interval = (low * (1 - unseen), high * (1 - unseen) + unseen)
    right, wrong, unsure = map(sum, zip(*((s.right, s.wrong, s.unsure) for s in seen), strict=True))
    return Precision(
        labelled, right=right, wrong=wrong, unsure=unsure, precision=precision, interval=interval
    )


def _weighted(strata: Sequence[_Stratum]) -> tuple[float, float, float]:
    """The stratified mean, and Wilson's interval at the sample's effective size."""
    pages = sum(stratum.pages for stratum in strata)
    mean = sum(stratum.pages * stratum.precision for stratum in strata) / pages
    noises = [(stratum.pages / pages) ** 2 * stratum.noise for stratum in strata]
    variance = sum(n * s.precision * (1 - s.precision) for n, s in zip(noises, strata, strict=True))
    # Kish's size from the weights alone, or a smaller one if the errors sit in thinly sampled genres.
    inverse_size = max(sum(noises), variance / (mean * (1 - mean)) if variance else 0)
    return mean, *wilson_interval(mean, inverse_size)


def wilson_interval(mean: float, inverse_size: float) -> tuple[float, float]:
    pull = _Z**2 * inverse_size
    centre = (mean + pull / 2) / (1 + pull)
    half = sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return max(centre - half, 0.0), min(centre + half, 1.0)
