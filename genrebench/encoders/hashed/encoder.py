"""The encoder of the default scorer: five sparse views of hashed cues."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from genrebench.document.batch import Documents
from genrebench.document.document import Document
from genrebench.document.layout import FURNITURE_NAMES
from genrebench.document.words import Alphabet, byte_alphabet, key_table, unicode_alphabet
from genrebench.encoders.encoder import NO_ADDRESS, NO_MARKUP, Encoder, Matrix, View
from genrebench.encoders.hashed.address_cues import Addresses
from genrebench.encoders.hashed.bags import Bags, Batch, fill_bags
from genrebench.encoders.hashed.channels import CHANNELS, VIEW_NAMES, VIEW_WIDTHS, ChannelRoom
from genrebench.encoders.hashed.counts import CURRENCIES
from genrebench.encoders.hashed.describing import describe_columns
from genrebench.encoders.hashed.parts import Room, Settings
from genrebench.encoders.sparse import SparseRows

_ABSENT_IN = {"markup": NO_MARKUP, "address": NO_ADDRESS}
_USUAL_WEIGHTS = {"text": 4.5, "style": 1.5, "markup": 2.5, "title": 3.0, "address": 3.0}
_USUAL_CUES_OF_A_PAGE = 1500  # besides those of its text


@dataclass(frozen=True)
class HashedEncoder(Encoder):
    alphabet: Callable[[], Alphabet] = field(repr=False)
    max_words: int = 6000
    furniture_names: str = field(default=FURNITURE_NAMES, repr=False)

    @property
    def views(self) -> tuple[View, ...]:
        return tuple(
            View(name, self, width, _ABSENT_IN.get(name, 0), _USUAL_WEIGHTS[name])
            for name, width in zip(VIEW_NAMES, VIEW_WIDTHS, strict=True)
        )

    @property
    def settings(self) -> Settings:
        return _settings_of(self)

    def encode(self, documents: Documents) -> Sequence[Matrix]:
        batch = Batch(documents.outlines, Addresses.of(documents.addresses))
        rooms = Room.for_batch(batch.outlines, self.settings), ChannelRoom.for_batch(*batch, self.settings)
        size = _USUAL_CUES_OF_A_PAGE * len(documents) + len(batch.outlines.joined.text) // 2
        while (
            fill_bags(
                batch,
                self.settings,
                *rooms,
                bags := Bags.empty(len(documents), size),
                np.arange(len(CHANNELS)),
            )
            < 0
        ):
            size *= 4
        starts = np.append(0, bags.ends)[:-1].reshape(bags.ends.shape)
        return [
            SparseRows(starts[:, view].copy(), bags.ends[:, view].copy(), bags.columns, bags.values, width)
            for view, width in enumerate(VIEW_WIDTHS)
        ]

    def describe(self, document: Document, view: View, columns: list[int]) -> list[str]:
        return describe_columns(document, self.settings, VIEW_NAMES.index(view.name), columns)


@cache
def _settings_of(encoder: HashedEncoder) -> Settings:
    alphabet = encoder.alphabet()
    furniture, currencies = key_table(encoder.furniture_names, alphabet), key_table(CURRENCIES, alphabet)
    return Settings(alphabet, furniture, currencies, encoder.max_words)


BYTE_CUES = HashedEncoder("hashed", 1, byte_alphabet)
UNICODE_CUES = HashedEncoder("hashed", 2, unicode_alphabet)
