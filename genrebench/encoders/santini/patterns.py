"""Count many patterns over words and tags in one pass, by the shift-and algorithm.

A pattern is steps with spaces between. A step is `words`, `/tags` or `words/tags`, and is optional if it
ends in `?`. Each side is a choice, `a|b|@list`, which a leading `!` negates. `*ing` is any longer word with
that ending that no pattern names. The step `#` is the edge of a sentence, which negations also match.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from genrebench.core.kernels import compiled
from genrebench.document.keys import KeyIndex, find, span_key, word_keys
from genrebench.document.tagger import POS
from genrebench.document.tokens import Tokens

Lists = Mapping[str, Sequence[str]]

_EDGE = "#"
_BITS = 64
_SHORTEST_STEM, _SHORTEST_ENDING, _LONGEST_ENDING = 3, 3, 6


class Matcher:
    """Each step of each pattern is one bit. A word, or a tag, has the bits of the steps that it may take."""

    def __init__(self, groups: Sequence[Sequence[str]], word_lists: Lists, tag_lists: Lists) -> None:
        steps: dict[int, str] = {}
        first_bits, group_of_last_bit = [], {}
        bit = 0
        for group, patterns in enumerate(groups):
            for sequence in (sequence for pattern in patterns for sequence in _sequences(pattern)):
                if bit % _BITS + len(sequence) > _BITS:  # a shift does not carry to the next integer
                    bit += -bit % _BITS
                first_bits.append(bit)
                steps.update(enumerate(sequence, bit))
                bit += len(sequence)
                group_of_last_bit[bit - 1] = group
        size = bit + -bit % _BITS
        sides = {bit: (f"/{step}" if step == _EDGE else step).partition("/") for bit, step in steps.items()}
        word_choices = {bit: _choice(words, word_lists) for bit, (words, _, _) in sides.items()}
        tag_choices = {bit: _choice(tags, tag_lists) for bit, (_, _, tags) in sides.items()}
        words = sorted({word for _, chosen in word_choices.values() for word in chosen})

        self._group_count = len(groups)
        self._words = KeyIndex(word_keys(words))
        # Endings keep their places in `words`; the others get a spelling that no token has.
        self._endings = KeyIndex(word_keys(word[1:] if word[0] == "*" else " " for word in words))
        self._word_bits = _bits(word_choices, [*words, "any other word"], size)
        self._tag_bits = _bits(tag_choices, [*POS, _EDGE], size)
        self._first = _packed(np.isin(np.arange(size), first_bits))
        self._groups = np.array([group_of_last_bit.get(bit, -1) for bit in range(size)])
        self._last = _packed(self._groups >= 0)

    def count(self, tokens: Tokens, tags: NDArray[np.uint8]) -> NDArray[np.int64]:
        """For each group, the number of places at which one of its patterns ends."""
        words = self._words.find(tokens.keys)
        _find_endings(words, self._endings.slots, tokens.folded, tokens.starts, tokens.ends)
        edges = np.append(tokens.sentence_starts, len(tokens))
        counts = np.zeros(self._group_count, np.int64)
        rows = np.insert(words, edges, -1), np.insert(tags, edges, len(POS))
        _count(*rows, self._word_bits, self._tag_bits, self._first, self._last, self._groups, counts)
        return counts


def _sequences(pattern: str) -> Iterator[list[str]]:
    """The pattern with and without each optional step."""
    options = [(step[:-1], "") if step.endswith("?") else (step,) for step in pattern.split()]
    return map(list, dict.fromkeys(tuple(filter(None, steps)) for steps in product(*options)))


def _choice(side: str, lists: Lists) -> tuple[bool, list[str]]:
    """Whether the side is negated, and what it names. An empty side excludes nothing."""
    names = filter(None, side.removeprefix("!").split("|"))
    items = [item for name in names for item in (lists[name[1:]] if name[0] == "@" else [name])]
    return side[:1] in ("!", ""), items


def _bits(choices: dict[int, tuple[bool, list[str]]], items: list[str], size: int) -> NDArray[np.uint64]:
    row_of = {item: row for row, item in enumerate(items)}
    table = np.zeros((len(items), size), np.bool_)
    for bit, (negated, chosen) in choices.items():
        table[:, bit] = negated
        table[[row_of[item] for item in chosen], bit] = not negated
    return _packed(table)


def _packed(table: NDArray[np.bool_]) -> NDArray[np.uint64]:
    return np.packbits(table, axis=-1, bitorder="little").view("<u8")


@compiled
def _find_endings(words: Any, endings: Any, folded: Any, starts: Any, ends: Any) -> None:
    for i in range(len(words)):
        for length in range(_SHORTEST_ENDING, min(_LONGEST_ENDING, ends[i] - starts[i] - _SHORTEST_STEM) + 1):
            if words[i] < 0:
                words[i] = find(endings, span_key(folded, ends[i] - length, ends[i]))


@compiled
def _count(
    words: Any, tags: Any, word_bits: Any, tag_bits: Any, first: Any, last: Any, groups: Any, counts: Any
) -> None:
    one = np.uint64(1)
    reached = np.zeros(len(first), np.uint64)
    for i in range(len(words)):
        word, tag, counted = words[i], tags[i], -1
        for part in range(len(first)):
            reached[part] = (reached[part] << one | first[part]) & word_bits[word, part] & tag_bits[tag, part]
            matches = reached[part] & last[part]
            while matches:
                bit = np.int64(trailing_zeros(matches))  # type: ignore[call-arg]
                group = groups[part * _BITS + bit]
                counts[group] += group != counted
                counted, matches = group, matches & (matches - one)
            if tag == len(tag_bits) - 1:  # a match may begin at an edge, but not cross it
                reached[part] &= first[part]
