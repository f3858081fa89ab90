"""Which columns make up each of the paper's three sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from genrebench.core.palette import Palette
from genrebench.encoders.columns import Columns, Training
from genrebench.encoders.santini.profile import FAMILIES, Profile
from genrebench.encoders.santini.vocabulary import Vocabulary, fixed_vocabulary, learn_vocabulary

SETS = {
    "set1": ("word", "pos", "punctuation", "genre_word", "tag", "length"),
    "set2": ("trigram", "punctuation", "genre_word", "tag", "length"),
    "set3": ("facet", "genre_word", "html_facet", "length"),
}
MARKUP_FAMILIES = ("tag", "html_facet")

_BOUNDS = dict(zip(FAMILIES, pairwise(accumulate(map(len, FAMILIES.values()), initial=0)), strict=True))


@dataclass(frozen=True)
class FeatureSet:
    name: str
    vocabulary: Vocabulary

    @property
    def columns(self) -> list[tuple[str, str]]:
        """Each column's family, and which member of it the column is."""
        members = FAMILIES | {"genre_word": self.vocabulary.genre_words, "trigram": self.vocabulary.trigrams}
        return [(family, member) for family in SETS[self.name] for member in members[family]]

    def row(self, profile: Profile) -> NDArray[np.float64]:
        return np.concatenate([self._values(family, profile) for family in SETS[self.name]])

    def matrix(self, profiles: Sequence[Profile]) -> NDArray[np.float64]:
        return (
            np.array([self.row(profile) for profile in profiles])
            if profiles
            else np.empty((0, len(self.columns)))
        )

    def _values(self, family: str, profile: Profile) -> NDArray[np.float64]:
        if family == "genre_word":
            return self.vocabulary.word_rates(profile)
        if family == "trigram":
            return self.vocabulary.trigram_rates(profile)
        return profile.measures[slice(*_BOUNDS[family])]


def set_columns(name: str, palette: Palette | None, training: Training | None) -> Columns:
    fixed = FeatureSet(name, fixed_vocabulary(palette))
    chosen = fixed
    if training is not None:
        profiles = list(training.encoded)
        chosen = FeatureSet(name, learn_vocabulary(profiles, training.labels, training.sites, palette))
    names = {column: "_".join(column).replace(" ", "_") for column in chosen.columns}
    # A trigram names only word classes, so nothing of a page's text can be read from it.
    learnt = {column for column in names if column[0] == "genre_word"} - set(fixed.columns)
    return Columns(tuple(names.values()), chosen.row, tuple(names[column] for column in sorted(learnt)))
