"""Three sets vote, and a page gets a label only where they are sure of the same genre."""

from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from genrebench.document.document import Document
from genrebench.encoders.encoder import Features, View
from genrebench.encoders.santini.encoder import PROFILE, profiles_in
from genrebench.encoders.santini.sets import SETS, FeatureSet
from genrebench.encoders.santini.vocabulary import Vocabulary
from genrebench.models.santini.pairwise import PairwiseSvm, centred, logistic, values_of
from genrebench.models.scorer import Arrays, Floats, Judgement, Scorer, only_best

SURE = 0.9
_CUES = 5
_WORDING = {
    "word": 'the word "{}"',
    "genre_word": 'the genre word "{}"',
    "pos": "words tagged {}",
    "trigram": "the tag sequence {}",
    "punctuation": "punctuation: {}",
    "facet": "{}",
    "tag": "<{}> tags",
    "html_facet": "markup: {}",
}


@dataclass(eq=False)
class SantiniScorer(Scorer):
    method = "santini"
    reason_to_abstain = "no_agreement"
    views = (PROFILE,)

    genres: tuple[str, ...]
    vocabulary: Vocabulary
    machines: tuple[PairwiseSvm, ...]  # by set
    needed_votes: NDArray[np.intp]  # by genre: 3, or 2 where three sets were never seen to agree
    calibration: Floats  # the slope and intercept that turn `sureness` into log odds of being right

    @property
    def voters(self) -> tuple[str, ...]:
        return tuple(SETS)

    @cached_property
    def sets(self) -> list[FeatureSet]:
        return [FeatureSet(name, self.vocabulary) for name in SETS]

    def opinions(self, features: Features) -> Floats:
        """Probabilities, as pages by sets by genres."""
        by_set = [
            machine.probabilities(values_of(profiles_in(features), columns), len(self.genres))
            for machine, columns in zip(self.machines, self.sets, strict=True)
        ]
        return np.stack(by_set, axis=1)

    def judge(self, features: Features) -> Judgement:
        opinions = self.opinions(features)
        # Two sure sets outweigh the third, so a genre that is agreed on is also the most probable.
        agreed = sure_votes(opinions) >= self.needed_votes
        abstains = np.asarray(~agreed.any(axis=1))
        probabilities = opinions.mean(axis=1)
        return Judgement(
            probabilities=probabilities,
            view_votes=opinions.argmax(axis=2),
            confidence=self.confidence(opinions),
            abstains=abstains,
            best_labels=only_best(probabilities),
        )

    def confidence(self, opinions: Floats) -> Floats:
        slope, intercept = self.calibration
        return logistic(slope * sureness(opinions) + intercept)

    def cues(self, document: Document, features: Features, voter: int, genre: int) -> list[str]:
        machine, feature_set = self.machines[voter], self.sets[voter]
        excess = centred(values_of(profiles_in(features), feature_set)[0], machine.centre)
        pull, columns = excess * machine.direction(genre), feature_set.columns
        # "Not short" says less than "long".
        pull[np.array([family == "length" for family, _ in columns]) & (excess < 0)] = 0
        strongest = [place for place in np.argsort(-pull)[:_CUES] if pull[place] > 0]
        return [_in_words(columns[place], excess[place] > 0) for place in strongest]

    def state(self) -> tuple[dict[str, Any], Arrays]:
        arrays: Arrays = {"needed_votes": self.needed_votes, "calibration": self.calibration}
        for name, machine in zip(SETS, self.machines, strict=True):
            arrays |= {f"{name}_{part}": array for part, array in asdict(machine).items()}
        return {"genres": self.genres, **asdict(self.vocabulary)}, arrays

    @classmethod
    def from_state(cls, views: tuple[View, ...], settings: dict[str, Any], arrays: Arrays) -> Self:
        vocabulary = Vocabulary(tuple(settings["genre_words"]), tuple(settings["trigrams"]))
        machines = tuple(
            PairwiseSvm(*(arrays[f"{name}_{part.name}"] for part in fields(PairwiseSvm))) for name in SETS
        )
        return cls(
            tuple(settings["genres"]), vocabulary, machines, arrays["needed_votes"], arrays["calibration"]
        )


def sure_votes(opinions: Floats) -> NDArray[np.intp]:
    """Pages by genres: how many sets are sure of it."""
    return (opinions >= SURE).sum(axis=1)


def sureness(opinions: Floats) -> Floats:
    """The log odds of each page's best genre, by the mean of the sets."""
    best = opinions.mean(axis=1).max(axis=1).clip(1e-3, 1 - 1e-3)
    return np.log(best / (1 - best))


def _in_words(column: tuple[str, str], is_high: bool) -> str:
    family, member = column
    if family == "length":
        return f"a {member} page"
    return f"{_WORDING[family].format(member.replace('_', ' '))} ({'high' if is_high else 'low'})"
