"""What `analyze core` finds."""

from dataclasses import dataclass

from genrebench.benchmark.evaluation.comparison import Difference
from genrebench.benchmark.evaluation.scores import Scores


@dataclass(frozen=True)
class PairScore:
    pair: tuple[str, str]
    accuracy: float
    times_chosen: float  # the share of the folds whose training texts chose this pair
    transfer_accuracy: float | None


@dataclass(frozen=True)
class WordedRule:
    genre: str
    when: str
    texts: int
    right: int


@dataclass(frozen=True)
class Outlier:
    """A text that the tree, trained without it, gives to another genre."""

    id: str
    url: str | None
    label: str
    predicted: str
    likely_error: bool
    distance: float  # from its labelled genre's centre, in that genre's standard deviations
    pairs_against: float  # the share of all pairs' trees that reject the label
    opening: str


@dataclass(frozen=True)
class SampleScore:
    words: int | None  # None for whole texts
    pair: tuple[str, str]
    accuracy: float


@dataclass(frozen=True)
class Transfer:
    accuracy: float  # of the best pair's tree, trained on all of the first corpus
    corpus: str
    texts: int
    left_out: dict[str, int]
    scores: Scores
    own_accuracy: float | None  # of the same pair, cross-validated within this corpus


@dataclass(frozen=True)
class CoreResult:
    accuracy: float  # by text, cross-validated by group, with the pair chosen inside each fold
    corpus: str
    texts: int
    left_out: dict[str, int]
    window: int
    min_leaf: int
    folds: int
    repeats: int
    seed: int
    scores: Scores
    majority_accuracy: float
    lead_over_guessing: Difference  # of `accuracy` over that
    best_pair: tuple[str, str]
    pairs: list[PairScore]  # best first
    rules: list[WordedRule]
    outliers: list[Outlier]
    by_length: list[SampleScore]
    transfer: Transfer | None
