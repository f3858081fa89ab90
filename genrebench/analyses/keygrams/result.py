"""What `analyze keygrams` finds."""

from dataclasses import dataclass

from genrebench.benchmark.evaluation.comparison import Difference
from genrebench.benchmark.evaluation.scores import Scores

NETWORK = "attentive network"


@dataclass(frozen=True)
class Deletion:
    """Accuracy on held-out sentences after deleting n-grams that were chosen on the training sentences."""

    deleted: str
    per_genre_and_n: int
    share_of_tokens: float
    network: float
    naive_bayes: float


@dataclass(frozen=True)
class KeygramsResult:
    accuracy: float  # of the network, by sentence, cross-validated by group
    corpus: str
    ngrams: tuple[int, ...]
    folds: int
    seed: int
    texts: int
    sentences: int
    left_out: dict[str, int]
    scores: dict[str, Scores]  # of the network and of each baseline
    leads: dict[str, Difference]  # of the network over each baseline
    majority_accuracy: float
    text_accuracy: float  # when a text's sentences vote
    by_ngrams: dict[str, float]  # the accuracy of other networks, on the first fold
    deletions: list[Deletion]
    key_ngram_cost: Difference  # how much more their deletion costs the network than a random one
    key_ngrams: dict[str, dict[int, list[str]]]  # the best, by genre and n
    herdan_ttr: dict[str, float]


def name_of(sizes: tuple[int, ...]) -> str:
    return "words" if sizes == (1,) else f"{','.join(map(str, sizes))}-grams"
