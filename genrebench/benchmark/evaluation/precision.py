"""Precision from the verdicts on a sample that was drawn genre by genre."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt

from genrebench.benchmark.evaluation.palettes import Coverage
from genrebench.io.readers.verdicts import Verdict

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

    def table(self) -> tuple[list[str], list[list[object]], str]:
        """Headers, rows and title, as in Santini's Tables 5 and 6."""
        headers = ["Genre", "Labelled", "Judged", "Correct", "Incorrect or unsure", "Error rate"]
        rows = [[genre, *row.cells()] for genre, row in self.genres.items()]
        rows.append(["Total, weighted", *self.total.cells()])
        if (precision := self.total.precision) is not None:
            shares = [f"{self.coverage * part:.1%}" for part in (1, precision, 1 - precision)]
            rows.append(["Share of all pages", shares[0], None, *shares[1:], None, None, None])
        title = f"Palette {self.palette}: {self.total.labelled:,} of {self.pages:,} pages labelled"
        return [*headers, "Precision", "95% interval"], rows, title


def percent_range(interval: tuple[float, float]) -> str:
    return "{:.1%} to {:.1%}".format(*interval)


def audit_palette(coverage: Coverage, verdicts: Iterable[Verdict]) -> PaletteAudit:
    """The verdicts must name their palette and label."""
    counts = Counter((v.label, v.verdict) for v in verdicts if v.palette == coverage.palette)
    strata = {
        genre: _Stratum(pages, counts[genre, "right"], counts[genre, "wrong"], counts[genre, "unsure"])
        for genre, pages in sorted(coverage.genres.items())
    }
    genres = {genre: _estimate([stratum]) for genre, stratum in strata.items()}
    total = _estimate(list(strata.values()))
    return PaletteAudit(
        coverage.palette, pages=coverage.pages, coverage=coverage.coverage, total=total, genres=genres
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
    pull = _Z**2 * inverse_size
    centre = (mean + pull / 2) / (1 + pull)
    half = sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return mean, max(centre - half, 0.0), min(centre + half, 1.0)
