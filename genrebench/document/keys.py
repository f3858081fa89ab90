"""Words as 64-bit keys, and a dictionary of keys that compiled code can search."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import compiled, inlined
from genrebench.document.characters import FOLDED, code_points

Keys = NDArray[np.int64]


def word_keys(words: Iterable[str]) -> Keys:
    """The keys that these words have as tokens, whatever their case."""
    words = list(words)
    bounds = np.cumsum([0, *map(len, words)])
    return span_keys(FOLDED[code_points("".join(words))], bounds[:-1], bounds[1:])


class KeyIndex:
    """Finds the places of many keys in a fixed list, all at once."""

    def __init__(self, keys: Keys) -> None:
        self.slots = _fill_slots(keys, 1 << (2 * len(keys) + 64).bit_length())

    def find(self, keys: Keys) -> NDArray[np.int32]:
        """Each key's first place in the list, or -1."""
        return _find_all(self.slots, keys)


@inlined
def mix(key: int, number: int) -> int:
    """Extend a key. The tagger's weights are stored by these keys, so a change means retraining."""
    key = (key ^ number) * 0x2545F4914F6CDD1D + 1
    return key ^ (key >> 29 & 0x7FFFFFFFF)


@inlined
def span_key(folded: Any, start: int, end: int) -> int:
    key = 1
    for at in range(start, end):
        key = mix(key, folded[at])
    return key


@compiled
def span_keys(folded: Any, starts: Any, ends: Any) -> Keys:
    keys = np.empty(len(starts), np.int64)
    for i in range(len(starts)):
        keys[i] = span_key(folded, starts[i], ends[i])
    return keys


@inlined
def _slot_of(slots: Any, key: int) -> int:
    """The slot that holds this key, or else the free one where it belongs."""
    slot = key & (len(slots) - 1)
    while slots[slot, 1] >= 0 and slots[slot, 0] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@inlined
def find(slots: Any, key: int) -> int:
    return slots[_slot_of(slots, key), 1]


@compiled
def _fill_slots(keys: Any, size: int) -> Keys:
    slots = np.full((size, 2), -1, np.int64)
    for place in range(len(keys) - 1, -1, -1):
        slot = _slot_of(slots, keys[place])
        slots[slot, 0], slots[slot, 1] = keys[place], place
    return slots


@compiled
def _find_all(slots: Any, keys: Any) -> NDArray[np.int32]:
    places = np.empty(len(keys), np.int32)
    for i in range(len(keys)):
        places[i] = find(slots, keys[i])
    return places


@compiled
def run_keys(keys: Any, length: int) -> Keys:
    """A key for each run of that many tokens."""
    runs = np.empty(max(0, len(keys) - length + 1), np.int64)
    for i in range(len(runs)):
        runs[i] = span_key(keys, i, i + length)
    return runs
