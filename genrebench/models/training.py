"""From encoded pages to a Model."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from genrebench.core.mask import NO_MASK, Mask
from genrebench.core.palette import Palette
from genrebench.document.language import main_languages
from genrebench.encoders.vectors import BRIDGED_LANGUAGES
from genrebench.models.corpus import EncodedPage, digest_of, examples_of, features_of, sites_of
from genrebench.models.estimator import OUTSIDE, Examples, GenreClassifier
from genrebench.models.knowledge import present_hashes
from genrebench.models.model import Model
from genrebench.models.trained_pages import TrainedPages


@dataclass(frozen=True)
class TrainingPages:
    palette: Palette
    labelled: list[EncodedPage]
    outside: list[EncodedPage] = field(default_factory=list)  # known to fit no genre
    unlabelled: Sequence[EncodedPage] = ()
    mask: Mask = NO_MASK

    def examples(self) -> Examples:
        inside = examples_of(self.labelled, self.palette, has_outside=bool(self.outside))
        return Examples(
            features_of(self.labelled + self.outside),
            np.concatenate((inside.labels, np.full(len(self.outside), OUTSIDE))),
            np.concatenate((inside.sites, sites_of(self.outside))),
            inside.palette,
            None
            if inside.label_sets is None
            else np.pad(inside.label_sets, ((0, len(self.outside)), (0, 0))),
        )


def fit_model(classifier: GenreClassifier, pages: TrainingPages) -> Model:
    examples = pages.examples()
    # Error pages and walls are refused before any scorer sees them, so they teach nothing.
    pool = [page for page in pages.unlabelled if not page.defect]
    scorer = classifier.learn(examples, features_of(pool) if pool else None)
    trained = pages.labelled + pages.outside
    languages = main_languages(page.language for page in trained)
    return Model(
        palette=examples.palette,
        mask=pages.mask,
        scorer=scorer,
        languages=languages,
        other_languages=_other_languages(languages) if scorer.judges_foreign_pages else (),
        pages=dict(zip(examples.palette.names, examples.memberships.sum(axis=0).tolist(), strict=True)),
        training_digest=digest_of([*trained, *pages.unlabelled]),
        knowledge=present_hashes(scorer.views),
        scores=dict(scorer.scores),
        trained_pages=TrainedPages.of(item.page.fingerprint for item in trained),
    )


def _other_languages(trained: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(language for language in BRIDGED_LANGUAGES if language not in trained)
