"""Genres take turns, the rarest most often, and each asks for the page that would teach it most."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from genrebench.labelling.piles.choosing.cold_start import interleaved
from genrebench.models.scorer import Floats, Judgement

FEW_LABELS = 5  # with fewer, a genre still follows its leads
_SHORTLIST = 500
_PAGES_COMPARED = 30  # for their sites
_ANY_GENRE = ""  # takes the turns of unexplored clusters


@dataclass(frozen=True)
class Opinions:
    """What the model makes of the pages that could be chosen."""

    pages: Sequence[str]
    genres: Sequence[str]
    judgement: Judgement
    typicality: Floats

    def ranking(self, genre: str, found: int) -> list[str]:
        worth = self._worth(self.genres.index(genre), found)
        return [self.pages[place] for place in np.argsort(-worth, kind="stable")[:_SHORTLIST]]

    def _worth(self, genre: int, found: int) -> Floats:
        """A rare genre needs any page of its own. Later, those on which the views disagree teach more.

        Pages that are equally doubtful tend to be alike, so chance has a say too.
        """
        judgement = self.judgement
        fits = judgement.confidence / judgement.probabilities.max(axis=1).clip(1e-9)
        chance = (fits * judgement.probabilities[:, genre]).clip(0, 1)
        if found < FEW_LABELS:
            return chance
        voters = (judgement.view_votes >= 0).sum(axis=1).clip(1)
        support = (judgement.view_votes == genre).sum(axis=1) / voters
        luck = np.random.default_rng([len(chance), genre]).random(len(chance)) ** 2
        return chance * (1 - chance) * (1 + support * (1 - support)) * self.typicality * luck


@dataclass(frozen=True, kw_only=True)
class RarestFirst:
    found: Mapping[str, int]  # labelled pages, for every genre
    leads: Mapping[str, Sequence[str]]  # for the genres with few, pages that may be theirs
    unexplored: Sequence[str]  # a page of each cluster that has no label yet
    opinions: Opinions | None
    site_of: Mapping[str, str]

    def choose(self, count: int) -> list[str]:
        """Fewer if there is nothing to go by."""
        chosen, sites = dict[str, None](), Counter[str]()
        rankings = {genre: self._ranking(genre) for genre in self.found} | {_ANY_GENRE: list(self.unexplored)}
        queues = {genre: self._spread(ranking, chosen, sites) for genre, ranking in rankings.items()}
        typical = float(np.median(list(self.found.values())))
        strides = {genre: np.sqrt(self.found.get(genre, typical) + 1) for genre in queues}
        due = dict(strides)
        while due and len(chosen) < count:
            genre = min(due, key=due.__getitem__)
            if (page := next(queues[genre], None)) is None:
                del due[genre]
            else:
                chosen[page] = None
                sites[self.site_of[page]] += 1
                due[genre] += strides[genre]
        return list(chosen)

    def _ranking(self, genre: str) -> list[str]:
        is_learnt = self.opinions and genre in self.opinions.genres
        by_model = self.opinions.ranking(genre, self.found[genre]) if self.opinions and is_learnt else []
        return interleaved([self.leads.get(genre, ()), by_model])

    def _spread(self, ranking: list[str], chosen: Mapping[str, None], sites: Counter[str]) -> Iterator[str]:
        """The best page of a site that has had the fewest turns."""
        while left := [page for page in ranking if page not in chosen]:
            yield min(left[:_PAGES_COMPARED], key=lambda page: sites[self.site_of[page]])
