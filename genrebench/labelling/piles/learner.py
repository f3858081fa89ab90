"""The model behind a labelling, and the pages that it has encoded."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from genrebench.core.mask import Mask
from genrebench.core.palette import Palette
from genrebench.encoders.encoder import View
from genrebench.encoders.meaning import MEANING
from genrebench.io.label_folder.pile import Pile
from genrebench.ledger.annotations import Label
from genrebench.models.corpus import EncodedPage, features_of
from genrebench.models.methods import DEFAULT_METHOD, new_classifier
from genrebench.models.scorer import Judgement, Scorer
from genrebench.models.training import TrainingPages
from genrebench.scale.encoding import encode_pages

_PAGES_JUDGED_AT_ONCE = 200  # so that the server's threads never wait long for their turn


class Learner:
    def __init__(
        self, pile: Pile, mask: Mask, other_views: Iterable[View], *, seed: int, jobs: int | None
    ) -> None:
        self._classifier = new_classifier(DEFAULT_METHOD, seed)
        self._views = tuple(dict.fromkeys([*self._classifier.needed_views(), *MEANING.views, *other_views]))
        self._pile, self._mask, self._jobs = pile, mask, jobs
        self._encoded: dict[str, EncodedPage | None] = {}

    def encode(self, ids: Iterable[str]) -> list[str]:
        """The pages that could be encoded. Each is encoded once."""
        ids = list(dict.fromkeys(ids))
        if new := [id for id in ids if id not in self._encoded]:
            encoded = encode_pages(self._pile.pages(new), self._views, self._mask, self._jobs)
            self._encoded |= dict.fromkeys(new) | {item.page.id: item for item in encoded}
        return [id for id in ids if self._encoded[id]]

    def train(self, labels: Mapping[str, Label], palette: Palette) -> Scorer | None:
        """None until two genres have pages, or the only one and "none". It knows only those that do."""
        is_alone = len(palette.genres) == 1
        if (
            len({name for label in labels.values() for name in (label.names if is_alone else label.genres)})
            < 2
        ):
            return None
        pages = [self._alone(id, labels[id].genres) for id in self.encode(labels)]
        inside, outside = (
            [item for item in pages if bool(item.page.labels) == fits] for fits in (True, False)
        )
        return self._classifier.learn(TrainingPages(palette, inside, outside).examples())

    def judge(self, scorer: Scorer, ids: Sequence[str]) -> Judgement:
        """Of one or more encoded pages."""
        by_batch: dict[int, list[int]] = {}
        for place, page in enumerate(ids):
            by_batch.setdefault(id(self._item(page).features), []).append(place)
        runs = [
            places[start : start + _PAGES_JUDGED_AT_ONCE]
            for places in by_batch.values()
            for start in range(0, len(places), _PAGES_JUDGED_AT_ONCE)
        ]
        parts = [scorer.judge(features_of([self._item(ids[place]) for place in run])) for run in runs]
        return Judgement.join(parts, np.concatenate(runs).argsort())

    def meanings(self, ids: Sequence[str]) -> NDArray[np.float32]:
        """Of encoded pages."""
        return np.array([item.features.dense(MEANING.views[0])[item.row] for item in map(self._item, ids)])

    def _item(self, id: str) -> EncodedPage:
        item = self._encoded[id]
        assert item
        return item

    def _alone(self, id: str, genres: frozenset[str]) -> EncodedPage:
        """Apart from its batch, which joining would copy whole."""
        item = self._item(id)
        return item._replace(
            page=replace(item.page, labels=genres), features=item.features[[item.row]], row=0
        )
