"""Training the multi-view scorer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from genrebench.core.errors import InputError
from genrebench.encoders.encoder import Features, View
from genrebench.encoders.hashed.encoder import SUBWORD_CUES
from genrebench.encoders.web import WEB_VIEW
from genrebench.models.estimator import Examples, GenreClassifier
from genrebench.models.folds import Fold
from genrebench.models.multiview.plan import MAX_EXACT_PAGES, Plan
from genrebench.models.multiview.scorer import MultiViewScorer
from genrebench.models.multiview.training import Training
from genrebench.models.multiview.unlabelled import co_trained, taught

DEFAULT_VIEWS = (*SUBWORD_CUES.views, WEB_VIEW)


class MultiViewClassifier(GenreClassifier):
    """Linear views, fused and calibrated. With `fit(..., unlabelled=)`, they teach each other.

    `views` may be sparse or dense, and of any encoders. A `teacher` is a further view, which only helps to
    label the unlabelled pages. `hold_out` names corpora that the web view is to know nothing of, besides
    any that the training pages come from. Up to `max_exact_pages` labelled pages are solved exactly.
    """

    def __init__(
        self,
        random_state: int = 0,
        views: Sequence[View] | None = None,
        teacher: View | None = None,
        hold_out: Sequence[str] = (),
        max_exact_pages: int = MAX_EXACT_PAGES,
    ) -> None:
        self.random_state = random_state
        self.views = views
        self.teacher = teacher
        self.hold_out = hold_out
        self.max_exact_pages = max_exact_pages

    def needed_views(self) -> tuple[View, ...]:
        views = self._model_views()
        # The text view shows which corpus the pages come from.
        besides = [SUBWORD_CUES.views[0] if WEB_VIEW in views else None, self.teacher]
        return tuple(dict.fromkeys([*views, *filter(None, besides)]))

    def plan(self, examples: Examples) -> Plan:
        return Plan.for_examples(examples, self._model_views(), self.hold_out, self.max_exact_pages)

    def learn(self, examples: Examples, unlabelled: Features | None = None) -> MultiViewScorer:
        plan = self.plan(examples)
        if not unlabelled:
            return plan.supervised().scorer
        if self.teacher is None:
            return co_trained(plan, unlabelled, self.random_state)
        return taught(plan, replace(plan, views=(*plan.views, self.teacher)), unlabelled)

    def learn_folds(self, examples: Examples, folds: Iterable[Fold]) -> Iterator[MultiViewScorer]:
        """Their confidence is for pages that all fit the palette, as those of a test fold do."""
        plan = self.plan(examples)
        learners = plan.learners(examples.features)
        for train, _ in folds:
            with plan.suitable_threads():
                fitted = Training(examples.take(train), learners.of_pages(train)).fit()
            yield fitted.scorer

    def _model_views(self) -> tuple[View, ...]:
        views = DEFAULT_VIEWS if self.views is None else tuple(self.views)
        if all(view.absent_in for view in views):
            raise InputError("Give at least one view that every page has, such as `text`.")
        return views
