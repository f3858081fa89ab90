"""What unlabelled pages add to a model: the views teach each other on them, or a slow view teaches all."""

import math
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from genrebench.encoders.encoder import Features
from genrebench.models.estimator import most_unlabelled
from genrebench.models.multiview.cotraining import CoTraining
from genrebench.models.multiview.fit import USUAL_FIT_AMONG_LIKE_PAGES
from genrebench.models.multiview.fusion import Posterior
from genrebench.models.multiview.plan import Plan, Trained
from genrebench.models.multiview.ridge import Rows, Targets
from genrebench.models.multiview.scorer import MultiViewScorer

# A page of no genre would be taught as one. So the unlabelled pages must seem to fit nearly as well as
# held-out labelled pages do, and one that fits worse than all but a few of those is a stray.
_LEAST_LIKENESS, _LOW_FIT_QUANTILE = 0.92, 0.03
_FEW_STRAYS = 0.08


class _Pool(NamedTuple):
    """The unlabelled pages, as a model sees them."""

    posterior: Posterior
    likeness: float  # about the share that is like the labelled pages
    is_stray: np.ndarray

    @classmethod
    def seen_by(cls, trained: Trained, unlabelled: Features) -> Self:
        posterior = trained.scorer.posterior(unlabelled)
        usual = trained.held_out.fit if len(trained.held_out.fit) else np.ones(1)
        likeness = min(float(posterior.fit.mean() / max(usual.mean(), 1e-9)), 1)
        low_fit = min(np.quantile(usual, _LOW_FIT_QUANTILE), _LEAST_LIKENESS * usual.mean())
        return cls(posterior, likeness, posterior.fit < low_fit)

    @property
    def is_alike(self) -> bool:
        return self.likeness >= _LEAST_LIKENESS and not self.is_stray.all()

    def usable(self) -> Rows:
        surest = np.argsort(-self.posterior.confidence, kind="stable")
        return surest[~self.is_stray[surest]][: math.ceil(self.likeness * len(surest))]

    def informing(self, plan: Plan) -> Plan:
        """If all pages to come fit the palette, the model need not guard against the rest of the web."""
        all_fit = self.is_alike and self.is_stray.mean() <= _FEW_STRAYS
        return replace(plan, usual_fit=USUAL_FIT_AMONG_LIKE_PAGES) if all_fit else plan


def co_trained(plan: Plan, unlabelled: Features, seed: int) -> MultiViewScorer:
    """Or the supervised scorer, if co-training would not help."""
    trained = plan.supervised()
    pool, supervised = _Pool.seen_by(trained, unlabelled), trained.scorer
    if not pool.is_alike:
        supervised.note = (
            "Co-training was dropped: many of the unlabelled pages seem to fit no genre, "
            "and would be taught as one."
        )
        return supervised
    if (informed := pool.informing(plan)) is not plan:
        plan, supervised = informed, informed.supervised().scorer
    drawn = np.random.default_rng(seed).permutation(pool.usable())[
        : most_unlabelled(len(plan.examples.labels))
    ]
    training = plan.training(unlabelled[drawn])
    co_training = CoTraining(training)
    with plan.suitable_threads(len(drawn)):
        alone, together = co_training.compare(seed)
        points = 100 * (together - alone)
        change = f"changed cross-validated accuracy on their mix of genres by {points:+.1f} points"
        if supervised.scores.get("held_out_accuracy") is None:
            change = "were tried on too few labelled pages to measure a gain"
        if together < alone or not together:
            supervised.note = f"Co-training was dropped: the unlabelled pages {change}."
            return supervised
        targets = co_training.targets(training.given)
    scorer = plan.trained(training, targets).scorer
    scorer.scores = supervised.scores  # guessed labels would carry a trace of the held-out pages
    scorer.note = f"Co-trained on {len(drawn):,} unlabelled pages, which {change}."
    return scorer


def taught(plan: Plan, with_teacher: Plan, unlabelled: Features) -> MultiViewScorer:
    """The views of `plan`, which also learn what a model with the teacher's view says of the pages."""
    teacher = with_teacher.supervised()
    pool = _Pool.seen_by(teacher, unlabelled)
    plan, is_sure = pool.informing(plan), pool.posterior.confidence >= teacher.scorer.threshold
    chosen = pool.usable() if pool.is_alike else np.flatnonzero(is_sure)
    scorer = supervised = plan.supervised().scorer
    if len(chosen):
        training, chances = plan.training(unlabelled[chosen]), pool.posterior.probabilities[chosen]
        guesses = Targets(
            rows=training.unlabelled,
            classes=chances.argmax(axis=1),
            weights=np.ones(len(chosen)),
            indicators=np.pad(chances, ((0, 0), (0, 1))).astype(np.float32),
        )
        scorer = plan.trained(training, [training.given + guesses] * len(plan.views)).scorer
        scorer.scores = supervised.scores  # as in co-training
    scorer.note = f"The encoder taught the fast views on {len(chosen):,} unlabelled pages."
    if accuracy := teacher.scorer.scores.get("held_out_accuracy"):
        scorer.note += f" With --keep-encoder, the held-out accuracy would be {accuracy:.1%}."
    return scorer
