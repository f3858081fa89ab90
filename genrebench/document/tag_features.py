"""What the tagger sees of a token and its neighbours. Training and tagging share it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import compiled, inlined
from genrebench.document.characters import LOWER, SYMBOL, UPPER
from genrebench.document.keys import Keys, find, mix, span_key
from genrebench.document.tokens import Tokens

# A token's traits. KNOWN is the set of tags that the lexicon has for it, and STEM that of its stem.
NONE, WORD, SHAPE, CASE, KNOWN, STEM, TAG, HEAD1, HEAD2, HEAD3, TAIL1, TAIL2, TAIL3, TAIL4, TAIL5 = range(15)
TRAITS = 15
REACH = 2  # how many tokens a feature looks to each side

# A feature is up to three (trait, offset) pairs. Tags are known only to the left.
_TEMPLATES: list[list[tuple[int, int]]] = [
    *([(trait, 0)] for trait in (WORD, SHAPE, HEAD2, HEAD3, TAIL2, TAIL3, TAIL4, TAIL5)),
    *([(WORD, offset)] for offset in (-2, -1, 1, 2)),
    [(TAIL3, 1)],
    [(KNOWN, 2)],
    [(WORD, 0), (CASE, 0)],
    [(KNOWN, 0), (CASE, 0)],
    [(STEM, 0), (TAIL1, 0)],
    [(CASE, 0), (TAIL1, 0)],
    [(WORD, -1), (WORD, 0)],
    [(WORD, 0), (WORD, 1)],
    [(WORD, 0), (KNOWN, 1)],
    [(KNOWN, 0), (WORD, -1)],
    [(KNOWN, 0), (KNOWN, 1)],
    [(KNOWN, 1), (KNOWN, 2)],
    [(CASE, -1), (CASE, 0), (CASE, 1)],
    [(TAG, -1), (TAG, -2)],
    [(TAG, -1), (WORD, 0)],
    [(TAG, -1), (KNOWN, 0)],
    [(TAG, -1), (KNOWN, 1)],
    [(TAG, -1), (TAIL2, 0)],
]
# Each pair as a step from a token's place in the flat array of traits.
TEMPLATES = np.array(
    [
        [offset * TRAITS + trait for trait, offset in [*pairs, (NONE, 0), (NONE, 0)][:3]]
        for pairs in _TEMPLATES
    ]
)
_E, _S = b"es"


def traits_of(tokens: Tokens, lexicon: Any, tag_sets: Keys) -> tuple[Keys, NDArray[np.int64]]:
    """All traits but the tags, with blank tokens between sentences; and each token's place in them."""
    bounds = np.append(tokens.sentence_starts, len(tokens))
    return _traits(
        tokens.kinds, tokens.folded, tokens.starts, tokens.ends, tokens.keys, bounds, lexicon, tag_sets
    )


@inlined
def feature_key(traits: Any, place: int, template: int) -> int:
    key = mix(template, traits[place + TEMPLATES[template, 0]])
    return mix(mix(key, traits[place + TEMPLATES[template, 1]]), traits[place + TEMPLATES[template, 2]])


@compiled
def _traits(
    kinds: Any, folded: Any, starts: Any, ends: Any, keys: Any, bounds: Any, lexicon: Any, tag_sets: Any
) -> tuple[Keys, NDArray[np.int64]]:
    traits = np.zeros((len(starts) + REACH * len(bounds)) * TRAITS, np.int64)
    places = np.empty(len(starts), np.int64)
    for sentence in range(len(bounds) - 1):
        first, last = bounds[sentence], bounds[sentence + 1]
        style = _style(kinds, starts, first, last)
        for i in range(first, last):
            start, end = starts[i], ends[i]
            at = places[i] = (i + REACH * (sentence + 1)) * TRAITS
            entry = find(lexicon, keys[i])
            traits[at + WORD] = keys[i]
            traits[at + SHAPE] = _shape(kinds, folded, start, end)
            traits[at + CASE] = kinds[start] + 8 * kinds[end - 1] + 64 * (i == first) + 128 * style
            traits[at + KNOWN] = tag_sets[entry] if entry >= 0 else -1
            traits[at + STEM] = _stem_tags(folded, start, end, lexicon, tag_sets)
            head = tail = 1
            for length in range(min(5, end - start)):
                tail = traits[at + TAIL1 + length] = mix(tail, folded[end - 1 - length])
                if length < 3:
                    head = traits[at + HEAD1 + length] = mix(head, folded[start + length])
    return traits, places


@inlined
def _style(kinds: Any, starts: Any, first: int, last: int) -> int:
    """A capital says little in a sentence that has none, or nearly nothing else."""
    lower = upper = 0
    for i in range(first, last):
        lower += kinds[starts[i]] == LOWER
        upper += kinds[starts[i]] == UPPER
    return 0 if upper == 0 else 1 if upper > 2 * lower else 2


@inlined
def _shape(kinds: Any, folded: Any, start: int, end: int) -> int:
    """The kinds of character in a token, with repeats cut to two."""
    key = last = before_last = 0
    for at in range(start, end):
        kind = int(folded[at] if kinds[at] == SYMBOL else kinds[at])
        if kind != last or kind != before_last:
            key = mix(key, kind)
        before_last, last = last, kind
    return key


@inlined
def _stem_tags(folded: Any, start: int, end: int, lexicon: Any, tag_sets: Any) -> int:
    """The tags of a related word: this one without its ending, or else with an "s"."""
    if end - start < 4:
        return 0
    if folded[end - 1] == _S or folded[end - 2] == _E:
        for cut in range(1, 4):
            entry = find(lexicon, span_key(folded, start, end - cut))
            if entry >= 0:
                return tag_sets[entry]
        return -1
    entry = find(lexicon, mix(span_key(folded, start, end), _S))
    return tag_sets[entry] if entry >= 0 else -1
