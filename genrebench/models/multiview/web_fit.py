"""What the rest of the web says of whether a page fits a genre. `fit.py` works it out for a model."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebench.encoders.web import known_genre_chances
from genrebench.models.multiview.fusion import page_by_page
from genrebench.models.scorer import Floats

_LEAST_AGREEMENT = 0.1


class WebFit(NamedTuple):
    """A shop should look like one to the public corpora too, and not like a log-in form or a news story."""

    counterparts: Floats  # known genres by the palette's: those that each is most like, as shares
    agreement_weight: Floats  # one number
    no_genre_weights: Floats  # by known genre

    def log_odds(self, web_scores: NDArray[np.float32]) -> Floats:
        """Pages by genres."""
        roots = np.sqrt(known_genre_chances(web_scores))
        agreement = np.log(page_by_page(roots, self.counterparts) + _LEAST_AGREEMENT)
        return self.agreement_weight * agreement + page_by_page(roots, self.no_genre_weights)
