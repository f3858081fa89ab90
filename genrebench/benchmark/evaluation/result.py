"""What `evaluate` reports."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from genrebench import __version__
from genrebench.benchmark.evaluation.calibration import CalibrationBin, calibration_bins, calibration_error
from genrebench.benchmark.evaluation.comparison import Difference, paired_test
from genrebench.benchmark.evaluation.scores import Scores, score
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
    macro_f1: float
    difference: Difference  # of the evaluated method over this one
    calibration_error: float | None = None


@dataclass(frozen=True)
class Evaluation(Scores):
    protocol: Protocol
    data_digest: str
    pages: int
    sites: int
    baselines: dict[str, Rival] = field(default_factory=dict)
    comparison: dict[str, Rival] = field(default_factory=dict)
    calibration_error: float | None = None
    calibration: list[CalibrationBin] = field(default_factory=list)
    precision_curve: PrecisionCurve | None = None


@dataclass(frozen=True)
class Answers:
    """Genres given to the test pages, repeat after repeat; -1 stands for no answer."""

    genres: NDArray[np.intp]
    confidence: NDArray[np.float64] | None = None  # NaN where an answer has none


def summarise(tested: Examples, answers: Answers, protocol: Protocol, digest: str) -> Evaluation:
    predicted = _by_repeat(tested, answers)
    scores = score(tested.labels, predicted, tested.palette.names, tested.sites)
    evaluation = Evaluation(
        **vars(scores),
        protocol=protocol,
        data_digest=digest,
        pages=len(tested.labels),
        sites=len(set(tested.sites)),
    )
    if answers.confidence is None:
        return evaluation
    right = (predicted == tested.labels).ravel()
    bins = calibration_bins(answers.confidence, right)
    return replace(
        evaluation,
        calibration_error=calibration_error(bins),
        calibration=bins,
        precision_curve=PrecisionCurve.measure(np.nan_to_num(answers.confidence), right, within_palette=True),
    )


def rival(tested: Examples, ours: Answers, theirs: Answers) -> Rival:
    """Where the rival ran fewer repeats, the test pairs those that both ran."""
    other = _by_repeat(tested, theirs)
    scores = score(tested.labels, other, tested.palette.names, tested.sites)
    paired = _by_repeat(tested, ours)[: len(other)]
    result = Rival(
        accuracy=scores.accuracy,
        macro_f1=scores.macro_f1,
        difference=paired_test(paired == tested.labels, other == tested.labels, tested.sites),
    )
    if theirs.confidence is None:
        return result
    bins = calibration_bins(theirs.confidence, (other == tested.labels).ravel())
    return replace(result, calibration_error=calibration_error(bins))


def _by_repeat(tested: Examples, answers: Answers) -> NDArray[np.intp]:
    return answers.genres.reshape(-1, len(tested.labels))
