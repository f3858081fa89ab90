"""One pass over labelled pages that draws the sample and finds the labels that verdicts speak of."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from genrebench.benchmark.evaluation.palettes import PaletteComparison, compare_palettes
from genrebench.core.errors import InputError
from genrebench.core.sampling import AuditOrder, Reservoir
from genrebench.io.readers.predictions import Prediction
from genrebench.io.readers.verdicts import Answer, Verdict

Key = tuple[str, str | None, str | None]


def key_of(labelled: Prediction | Verdict) -> Key:
    return labelled.id, labelled.palette, labelled.label


@dataclass(frozen=True)
class Survey:
    comparison: PaletteComparison
    sample: list[Prediction]
    named: dict[str, list[Prediction]]  # the labels of the sample and of the pages that were asked for, by id

    def population(self, palette: str | None, label: str | None) -> int:
        return sum(c.genres.get(label or "", 0) for c in self.comparison.palettes if c.palette == palette)

    def verdict_on(self, row: Prediction, answer: Answer) -> Verdict:
        population = self.population(row.palette, row.label)
        return Verdict(row.id, answer, row.palette, row.label, row.confidence, row.model, population, row.url)

    def complete(self, verdict: Verdict) -> list[Verdict]:
        """The verdict with all that is known of the label it judges. Empty if there is no such label."""
        rows = {key_of(r): r for r in self.named.get(verdict.id, ()) if verdict.covers(r.palette, r.label)}
        if len({row.label for row in rows.values()}) > 1:
            labels = " and ".join(f"{row.label} in {row.palette}" for row in rows.values())
            raise InputError(
                f"Page '{verdict.id}' is {labels}, and its verdict does not say which it judges; "
                "add a 'palette' column to the verdicts, or choose one with --palette."
            )
        return [self.verdict_on(row, verdict.verdict) for row in rows.values()]


def survey(rows: Iterable[Prediction], per_genre: int, seed: int, ids: Iterable[str] = ()) -> Survey:
    """Sample each label of each palette.

    The sample does not depend on the order of the rows, and a larger one holds every smaller one.
    """
    strata: defaultdict[tuple[str, str], Reservoir[Prediction]] = defaultdict(
        lambda: Reservoir(AuditOrder(seed), per_genre)
    )
    named: dict[str, list[Prediction]] = {page: [] for page in ids}

    def noted() -> Iterator[Prediction]:
        for row in rows:
            if row.label is not None:
                strata[row.palette, row.label].offer(row.id, row)
                if row.id in named:
                    named[row.id].append(row)
            yield row

    comparison = compare_palettes(noted())
    sample = _in_rounds(list(strata.values()))
    for row in sample:
        named.setdefault(row.id, []).append(row)
    return Survey(comparison, sample, named)


def _in_rounds(strata: Sequence[Reservoir[Prediction]]) -> list[Prediction]:
    """One page of every genre in turn, so that stopping early still leaves a stratified sample."""
    places = [
        (turn, row.palette, kept.ranks[turn], row) for kept in strata for turn, row in enumerate(kept.items)
    ]
    return [place[3] for place in sorted(places, key=lambda place: place[:3])]
