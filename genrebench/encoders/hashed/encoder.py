"""The encoder of the default scorer: sparse views of hashed cues, and from version 3 of subwords."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from genrebench.core.knowledge import Knowledge
from genrebench.document.batch import Documents
from genrebench.document.document import Document
from genrebench.document.layout import FURNITURE_NAMES
from genrebench.document.words import Alphabet, byte_alphabet, key_table, unicode_alphabet
from genrebench.encoders.encoder import NO_ADDRESS, NO_MARKUP, Encoder, Matrix, View
from genrebench.encoders.hashed.address_cues import Addresses
from genrebench.encoders.hashed.bags import Bags, Batch, fill_bags
from genrebench.encoders.hashed.channels import VIEW_NAMES, VIEW_OF_CHANNEL, VIEW_WIDTHS, ChannelRoom
from genrebench.encoders.hashed.counts import CURRENCIES
from genrebench.encoders.hashed.describing import describe_columns
from genrebench.encoders.hashed.parts import Room, Settings
from genrebench.encoders.hashed.subwords import LOOKUP_FILE, subword_lookup
from genrebench.encoders.sparse import SparseRows
from genrebench.encoders.vectors import Vectors, subword_vectors

_ABSENT_IN = {"markup": NO_MARKUP, "address": NO_ADDRESS}
_USUAL_WEIGHTS = {"text": 4.5, "style": 1.0, "markup": 3.0, "title": 3.4, "address": 4.0, "subwords": 2.0}
_USUAL_CUES_OF_A_PAGE = 1500  # besides those of its text


@dataclass(frozen=True)
class HashedEncoder(Encoder):
    alphabet: Callable[[], Alphabet] = field(repr=False, compare=False)  # some picklers copy it
    has_subwords: bool = False
    max_words: int = 6000
    furniture_names: str = field(default=FURNITURE_NAMES, repr=False)

    @property
    def views(self) -> tuple[View, ...]:
        return tuple(
            View(name, self, width, _ABSENT_IN.get(name, 0), _USUAL_WEIGHTS[name])
            for name, width in zip(VIEW_NAMES, VIEW_WIDTHS, strict=True)
            if name != "subwords" or self.has_subwords
        )

    @property
    def knowledge(self) -> tuple[Knowledge, ...]:
        """The vectors are no part of it: training folds them into the model's own weights."""
        return (LOOKUP_FILE,) if self.has_subwords else ()

    @property
    def settings(self) -> Settings:
        return _settings_of(self)

    def encode(self, documents: Documents) -> Sequence[Matrix]:
        batch = Batch(documents.outlines, Addresses.of(documents.addresses))
        rooms = Room.for_batch(batch.outlines, self.settings), ChannelRoom.for_batch(*batch, self.settings)
        size = _USUAL_CUES_OF_A_PAGE * len(documents) + len(batch.outlines.joined.text) * 2 // 3
        channels = np.flatnonzero(len(self.views) > VIEW_OF_CHANNEL)
        while (
            fill_bags(
                batch,
                self.settings,
                *rooms,
                bags := Bags.empty(len(documents), size),
                channels,
            )
            < 0
        ):
            size *= 4
        ends = bags.ends[:, : len(self.views)]
        starts = np.append(0, ends)[:-1].reshape(ends.shape)
        return [
            SparseRows(starts[:, place].copy(), ends[:, place].copy(), bags.columns, bags.values, view.width)
            for place, view in enumerate(self.views)
        ]

    def describe(self, document: Document, view: View, columns: list[int]) -> list[str]:
        return describe_columns(document, self.settings, VIEW_NAMES.index(view.name), columns)

    def vectors(self, view: View) -> Vectors | None:
        return subword_vectors() if view.name == "subwords" else None


@cache
def _settings_of(encoder: HashedEncoder) -> Settings:
    alphabet = encoder.alphabet()
    furniture, currencies = key_table(encoder.furniture_names, alphabet), key_table(CURRENCIES, alphabet)
    return Settings(alphabet, furniture, currencies, encoder.max_words, subword_lookup())


BYTE_CUES = HashedEncoder("hashed", 1, byte_alphabet)
UNICODE_CUES = HashedEncoder("hashed", 2, unicode_alphabet)
SUBWORD_CUES = HashedEncoder("hashed", 3, unicode_alphabet, has_subwords=True)
