"""What `evaluate` reports."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from genrebench import __version__
from genrebench.benchmark.evaluation.calibration import CalibrationBin, calibration_bins, calibration_error
from genrebench.benchmark.evaluation.comparison import Difference, paired_micro_f1_test, paired_test
from genrebench.benchmark.evaluation.scores import GenreScore, LabelSets, Scores, score_sets
from genrebench.core.label_origins import UNSTATED, count_origins
from genrebench.core.page import Page
from genrebench.models.enough_pages import LEAST_OF_A_GENRE, are_enough_in_all, too_few_sentence
from genrebench.models.estimator import Examples
from genrebench.models.precision import PrecisionCurve


@dataclass(frozen=True)
class Predicted:
    """Where another system's answers were read."""

    system: str
    file: str
    column: str
    confidence_column: str | None


@dataclass(frozen=True)
class Protocol:
    method: str
    split: str  # site, random, benchmark (its own test split) or test (another corpus)
    description: str
    folds: int = 1
    repeats: int = 1
    seed: int = 0
    version: str = __version__
    predictions: list[Predicted] = field(default_factory=list)  # the evaluated system first


@dataclass(frozen=True)
class Rival:
    """A baseline, a second method or a further system, on the same pages."""

    accuracy: float
    micro_f1: float
    macro_f1: float
    difference: Difference  # of the evaluated method over this one
    calibration_error: float | None = None


@dataclass(frozen=True)
class Standing:
    """A row of the leaderboard."""

    system: str
    score: float  # accuracy, or micro-F1 for a multi-label palette
    interval: tuple[float, float]
    accuracy: float
    macro_f1: float
    behind: Difference | None = None  # the lead of the first row over this one


@dataclass(frozen=True)
class OriginScore:
    """On the pages whose own labels have one origin."""

    pages: int
    accuracy: float
    accuracy_interval: tuple[float, float]
    micro_f1: float
    micro_f1_interval: tuple[float, float]
    macro_f1: float


@dataclass(frozen=True)
class Evaluation(Scores):
    protocol: Protocol
    data_digest: str
    pages: int
    sites: int
    multi_label: bool
    main_genres: list[str]
    label_origins: dict[str, int]  # the scored pages, by the origin of their own labels
    by_origin: dict[str, OriginScore]  # empty unless there are several
    baselines: dict[str, Rival] = field(default_factory=dict)
    comparison: dict[str, Rival] = field(default_factory=dict)
    leaderboard: list[Standing] = field(default_factory=list)  # all of them, the best first
    calibration_error: float | None = None
    calibration: list[CalibrationBin] = field(default_factory=list)
    precision_curve: PrecisionCurve | None = None
    has_enough_pages: bool = True  # for the figures of the whole palette to mean something
    too_few_pages: list[str] = field(default_factory=list)  # the genres whose own figures mean nothing

    @property
    def measured_genres(self) -> dict[str, GenreScore]:
        return {genre: own for genre, own in self.per_genre.items() if genre not in self.too_few_pages}

    def genre_rows(self) -> list[list[object]]:
        """Genre, pages, precision, recall and F1. A figure of too few pages is None."""
        return [
            [
                genre,
                own.pages,
                *([None] * 3 if genre in self.too_few_pages else [own.precision, own.recall, own.f1]),
            ]
            for genre, own in self.per_genre.items()
        ]

    @property
    def caveat(self) -> str:
        """Which figures rest on too few pages, and what to do. Empty if none does."""
        if not self.has_enough_pages:
            return too_few_sentence()
        return too_few_sentence(self.too_few_pages) if self.too_few_pages else ""


@dataclass(frozen=True)
class Answers:
    """The genres given to the test pages, repeat after repeat."""

    labels: LabelSets
    confidence: NDArray[np.float64] | None = None  # NaN where an answer has none
    best: LabelSets | None = None  # the one genre that the confidence speaks of, if not of the whole set


def summarise(
    tested: Examples, pages: Sequence[Page], answers: Answers, protocol: Protocol, digest: str
) -> Evaluation:
    palette, ids = tested.palette, [page.id for page in pages]
    origins = np.array([page.label_origin or UNSTATED for page in pages])
    sizes = tested.memberships.sum(axis=0)
    evaluation = Evaluation(
        **vars(score_sets(tested.memberships, answers.labels, palette.names, tested.sites, ids)),
        protocol=protocol,
        data_digest=digest,
        pages=len(pages),
        sites=len(set(tested.sites)),
        multi_label=palette.multi_label,
        main_genres=list(palette.main_names),
        label_origins=count_origins(pages),
        by_origin={
            origin: _score_among(tested, answers, origins == origin)
            for origin in count_origins(pages)
            if (origins != origin).any()
        },
        has_enough_pages=are_enough_in_all(len(pages), int(np.count_nonzero(sizes))),
        too_few_pages=list(compress(palette.names, sizes < LEAST_OF_A_GENRE)),
    )
    if answers.confidence is None:
        return evaluation
    right = _confirmed(tested, answers)
    bins = calibration_bins(answers.confidence, right)
    return replace(
        evaluation,
        calibration_error=calibration_error(bins),
        calibration=bins,
        precision_curve=PrecisionCurve.measure(np.nan_to_num(answers.confidence), right, within_palette=True),
    )


def rival(tested: Examples, ours: Answers, theirs: Answers) -> Rival:
    scores = scores_of(tested, theirs)
    result = Rival(scores.accuracy, scores.micro_f1, scores.macro_f1, difference(tested, ours, theirs))
    if theirs.confidence is None:
        return result
    bins = calibration_bins(theirs.confidence, _confirmed(tested, theirs))
    return replace(result, calibration_error=calibration_error(bins))


def scores_of(tested: Examples, answers: Answers) -> Scores:
    return score_sets(tested.memberships, answers.labels, tested.palette.names, tested.sites)


def difference(tested: Examples, ours: Answers, theirs: Answers) -> Difference:
    """Where one ran fewer repeats, the test pairs those that both ran."""
    truth, first, second = (
        tested.memberships,
        _by_repeat(tested, ours.labels),
        _by_repeat(tested, theirs.labels),
    )
    first, second = first[: len(second)], second[: len(first)]
    if tested.palette.multi_label:
        return paired_micro_f1_test(truth, first, second, tested.sites)
    return paired_test((first == truth).all(axis=2), (second == truth).all(axis=2), tested.sites)


def _score_among(tested: Examples, answers: Answers, chosen: NDArray[np.bool_]) -> OriginScore:
    given = _by_repeat(tested, answers.labels)[:, chosen]
    scores = score_sets(tested.memberships[chosen], given, tested.palette.names, tested.sites[chosen])
    return OriginScore(
        pages=int(chosen.sum()),
        accuracy=scores.accuracy,
        accuracy_interval=scores.accuracy_interval,
        micro_f1=scores.micro_f1,
        micro_f1_interval=scores.micro_f1_interval,
        macro_f1=scores.macro_f1,
    )


def _confirmed(tested: Examples, answers: Answers) -> NDArray[np.bool_]:
    """Whether what each confidence speaks of is right."""
    if answers.best is not None:
        return (_by_repeat(tested, answers.best) & tested.memberships).any(axis=2).ravel()
    return (_by_repeat(tested, answers.labels) == tested.memberships).all(axis=2).ravel()


def _by_repeat(tested: Examples, labels: LabelSets) -> LabelSets:
    return labels.reshape(-1, len(tested.labels), len(tested.palette.genres))
