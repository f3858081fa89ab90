"""The encoder of Santini's method. Its one view holds a `Profile` of each page."""

from collections.abc import Sequence

from genrebench.core.knowledge import Knowledge
from genrebench.document.batch import Documents
from genrebench.document.tagger import WEIGHTS_FILE
from genrebench.encoders.encoder import Encoder, Features, Matrix, View, one_object_each
from genrebench.encoders.santini.facets import FACETS_FILE
from genrebench.encoders.santini.profile import Profile, profile_of


class SantiniEncoder(Encoder):
    @property
    def views(self) -> tuple[View, ...]:
        return (View("profile", self, width=1),)

    @property
    def knowledge(self) -> tuple[Knowledge, ...]:
        return WEIGHTS_FILE, FACETS_FILE

    def encode(self, documents: Documents) -> Sequence[Matrix]:
        return [one_object_each(map(profile_of, documents))]


SANTINI = SantiniEncoder("santini", 1)
(PROFILE,) = SANTINI.views


def profiles_in(features: Features) -> list[Profile]:
    return features.objects(PROFILE)
