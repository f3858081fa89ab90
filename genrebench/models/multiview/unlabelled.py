"""What unlabelled pages add to a model: the views teach each other on them, or a slow view teaches all."""

import math
from dataclasses import replace

import numpy as np

from genrebench.encoders.encoder import Features
from genrebench.models.estimator import most_unlabelled
from genrebench.models.multiview.cotraining import CoTraining
from genrebench.models.multiview.fit import USUAL_FIT_AMONG_LIKE_PAGES
from genrebench.models.multiview.plan import Plan, Trained
from genrebench.models.multiview.ridge import Targets
from genrebench.models.multiview.scorer import MultiViewScorer

# A page of no genre would be taught as one. So the unlabelled pages are used only if they seem to fit
# nearly as well as held-out labelled pages do.
_LEAST_LIKENESS = 0.92


def co_trained(plan: Plan, unlabelled: Features, seed: int) -> MultiViewScorer:
    """Or the supervised scorer, if co-training would not help."""
    supervised = plan.supervised()
    posterior = supervised.scorer.posterior(unlabelled)
    likeness = _likeness(posterior.fit, supervised)
    if likeness < _LEAST_LIKENESS:
        supervised.scorer.note = (
            "Co-training was dropped: many of the unlabelled pages seem to fit no genre, "
            "and would be taught as one."
        )
        return supervised.scorer
    plan = replace(plan, usual_fit=USUAL_FIT_AMONG_LIKE_PAGES)
    supervised = plan.supervised()
    surest = np.argsort(-posterior.confidence, kind="stable")[: math.ceil(likeness * len(unlabelled))]
    drawn = np.random.default_rng(seed).permutation(surest)[: most_unlabelled(len(plan.examples.labels))]
    training = plan.training(unlabelled[drawn])
    co_training = CoTraining(training)
    with plan.suitable_threads(len(drawn)):
        alone, together = co_training.compare(seed)
        points = 100 * (together - alone)
        change = f"changed cross-validated accuracy on their mix of genres by {points:+.1f} points"
        if together < alone or not together:
            supervised.scorer.note = f"Co-training was dropped: the unlabelled pages {change}."
            return supervised.scorer
        targets = co_training.targets(training.given)
    scorer = plan.trained(training, targets).scorer
    _measure_as(scorer, supervised.scorer)
    scorer.note = f"Co-trained on {len(drawn):,} unlabelled pages, which {change}."
    return scorer


def taught(plan: Plan, with_teacher: Plan, unlabelled: Features) -> MultiViewScorer:
    """The views of `plan`, which also learn what a model with the teacher's view says of the pages."""
    teacher = with_teacher.supervised()
    posterior = teacher.scorer.posterior(unlabelled)
    likeness = _likeness(posterior.fit, teacher)
    if likeness >= _LEAST_LIKENESS:
        plan, share = replace(plan, usual_fit=USUAL_FIT_AMONG_LIKE_PAGES), likeness
    else:
        share = float(np.mean(posterior.confidence >= teacher.scorer.threshold))
    chosen = np.argsort(-posterior.fit, kind="stable")[: math.ceil(share * len(unlabelled))]
    training = plan.training(unlabelled[chosen])
    chances = posterior.probabilities[chosen]
    guesses = Targets(
        rows=training.unlabelled,
        classes=chances.argmax(axis=1),
        weights=np.ones(len(chosen)),
        indicators=np.pad(chances, ((0, 0), (0, 1))).astype(np.float32),
    )
    scorer = plan.trained(training, [training.given + guesses] * len(plan.views)).scorer
    _measure_as(scorer, plan.supervised().scorer)
    scorer.note = f"The encoder taught the fast views on {len(chosen):,} unlabelled pages."
    if accuracy := teacher.scorer.scores.get("held_out_accuracy"):
        scorer.note += (
            f" With --keep-encoder, the accuracy on held-out training pages would be {accuracy:.1%}."
        )
    return scorer


def _measure_as(scorer: MultiViewScorer, supervised: MultiViewScorer) -> None:
    """Its own held-out scores flatter, as the guessed labels carry a trace of the held-out pages."""
    scorer.scores = supervised.scores


def _likeness(fit: np.ndarray, trained: Trained) -> float:
    """About the share of the unlabelled pages that are like the labelled ones."""
    usual = trained.held_out.fit.mean() if len(trained.held_out.fit) else 1
    return min(float(fit.mean() / max(usual, 1e-9)), 1)
