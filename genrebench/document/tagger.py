"""Penn Treebank parts of speech, from a linear model that reads a sentence left to right."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.data import DATA_FOLDER
from genrebench.core.errors import GenrebenchError
from genrebench.core.kernels import compiled, inlined
from genrebench.core.knowledge import Knowledge
from genrebench.document.keys import KeyIndex, Keys
from genrebench.document.tag_features import TAG, TEMPLATES, feature_key, traits_of
from genrebench.document.tokens import Tokens

POS_TAGS = tuple(
    """NN NNS NNP NNPS PRP PRP$ WP WP$ WDT WRB DT PDT EX JJ JJR JJS RB RBR RBS RP VB VBP VBZ VBD VBG VBN MD
    TO IN CC CD POS UH FW LS SYM $ ADD AFX GW NFP HYPH . , : `` '' -LRB- -RRB-""".split()
)
POS = {name: code for code, name in enumerate(POS_TAGS)}
UNDECIDED = 255
FORMAT = 1
WEIGHTS_FILE = Knowledge("tagger.npz", DATA_FOLDER / "tagger.npz")
_LANES = 64  # a row of weights is padded to a cache line, which adds up in a few vector instructions
_TAG_COUNT = len(POS_TAGS)
_SLOT_BITS, _ROW_BITS = 18, 16
_SLOT_MASK, _ROW_MASK = (1 << _SLOT_BITS) - 1, (1 << _ROW_BITS) - 1
_ROWS_AT_ONCE = 5
assert len(TEMPLATES) % _ROWS_AT_ONCE == 0


@dataclass(frozen=True, eq=False)
class Tagger:
    words: Keys
    tag_sets: Keys  # by word: a bit for each tag that it often had in training
    fixed_tags: NDArray[np.uint8]  # by word: the tag of a common word that has only one, or UNDECIDED
    features: Keys
    weights: NDArray[np.int8]  # features by tags; fewer than 65,536 features

    def tag(self, tokens: Tokens) -> NDArray[np.uint8]:
        lexicon, fixed_tags, features, weights = self._tables
        traits, places = traits_of(tokens, lexicon.slots, self.tag_sets)
        tags = fixed_tags.take(lexicon.find(tokens.keys))
        _decide(traits, places, features, weights, tags)
        return tags

    @cached_property
    def _tables(self) -> tuple[KeyIndex, NDArray[np.uint8], NDArray[np.uint32], NDArray[np.int8]]:
        # In both arrays, a last entry stands for what is not found.
        fixed_tags = np.append(self.fixed_tags, np.uint8(UNDECIDED))
        rows = np.pad(self.weights, ((0, _ROW_MASK + 1 - len(self.weights)), (0, _LANES - _TAG_COUNT)))
        spare = np.empty(rows.size + _LANES, np.int8)
        aligned = spare[-spare.ctypes.data % _LANES :][: rows.size]
        aligned[:] = rows.ravel()
        return KeyIndex(self.words), fixed_tags, _cuckoo_table(self.features), aligned


def tag(tokens: Tokens) -> NDArray[np.uint8]:
    """Each token's part of speech, as an index into `POS_TAGS`."""
    return _shipped_tagger().tag(tokens)


@cache
def _shipped_tagger() -> Tagger:
    with np.load(WEIGHTS_FILE.path_to_read()) as stored:
        arrays = dict(stored)
    if arrays.pop("format") != FORMAT:
        raise GenrebenchError(f"{WEIGHTS_FILE.path} belongs to another version; reinstall genrebench.")
    return Tagger(**arrays)


@inlined
def _slots_and_print(key: int) -> tuple[int, int, int]:
    """The two slots that a feature may be in, and the bits above its row by which it is recognised."""
    return key & _SLOT_MASK, key >> _SLOT_BITS & _SLOT_MASK, (key >> 2 * _SLOT_BITS & _ROW_MASK) << _ROW_BITS


@compiled
def _cuckoo_table(features: Any) -> NDArray[np.uint32]:
    """Unlike a `KeyIndex`, it fits the processor's cache and needs no branch, which halves tagging time."""
    table = np.full(_SLOT_MASK + 1, _ROW_MASK, np.uint32)
    for row in range(len(features)):
        homeless, slot = row, -1
        for _ in range(len(features)):
            first, second, fingerprint = _slots_and_print(features[homeless])
            slot = second if slot == first else first
            homeless, table[slot] = table[slot] & _ROW_MASK, fingerprint | homeless
            if homeless == _ROW_MASK:
                break
    return table


@compiled
def _decide(traits: Any, places: Any, table: Any, weights: Any, tags: Any) -> None:
    keys, rows = np.empty(len(TEMPLATES), np.int64), np.empty(len(TEMPLATES), np.uint64)
    scores = np.empty(_LANES, np.int16)
    for i in range(len(places)):
        if tags[i] == UNDECIDED:
            # In separate loops, the lookups wait for memory together and not in turn.
            for template in range(len(TEMPLATES)):
                keys[template] = feature_key(traits, places[i], template)
            for template in range(len(TEMPLATES)):
                first, second, fingerprint = _slots_and_print(keys[template])
                rows[template] = _LANES * min(
                    table[first] ^ fingerprint, table[second] ^ fingerprint, _ROW_MASK
                )
            scores[:] = 0
            for at in range(0, len(TEMPLATES), _ROWS_AT_ONCE):
                a, b, c, d, e = rows[at], rows[at + 1], rows[at + 2], rows[at + 3], rows[at + 4]
                for n in range(np.uint64(_LANES)):
                    scores[n] += (
                        weights[a + n] + weights[b + n] + weights[c + n] + weights[d + n] + weights[e + n]
                    )
            best = -(1 << 30)
            for lane in range(_TAG_COUNT):
                best = max(best, int(scores[lane]) * _LANES + lane)
            tags[i] = best % _LANES
        traits[places[i] + TAG] = tags[i] + 1
