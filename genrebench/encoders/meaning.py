"""A page as the sum of its subwords' vectors, which is much the same in any language."""

from collections.abc import Sequence

from genrebench.core.knowledge import Knowledge
from genrebench.encoders.encoder import DerivedEncoder, Features, Matrix, View, of_length_one
from genrebench.encoders.hashed.encoder import SUBWORD_CUES
from genrebench.encoders.vectors import VECTORS_FILE, subword_vectors

DIMENSIONS = 256


class MeaningEncoder(DerivedEncoder):
    @property
    def views(self) -> tuple[View, ...]:
        return (View("meaning", self, DIMENSIONS, usual_weight=5.0, sharpness=2.7),)

    @property
    def knowledge(self) -> tuple[Knowledge, ...]:
        return (*self.base.knowledge, VECTORS_FILE)

    def derive(self, features: Features) -> Sequence[Matrix]:
        return [of_length_one(subword_vectors().of_pages(features.sparse(self.base.views[-1])))]


MEANING = MeaningEncoder("meaning", 1, SUBWORD_CUES)
