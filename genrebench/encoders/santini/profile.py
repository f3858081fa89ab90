"""All that the three sets need of a page. Nothing here is learnt, so folds and models share it."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genrebench.document.document import Document
from genrebench.document.keys import KeyIndex, Keys, word_keys
from genrebench.document.tagger import POS_TAGS
from genrebench.document.tokens import Tokens
from genrebench.encoders.santini.facets import FACETS, linguistic_facets
from genrebench.encoders.santini.markup import HTML_FACETS, HTML_TAGS, markup_rates
from genrebench.encoders.santini.rates import count_found, per_thousand

COMMON_WORDS = tuple(
    """the of and a in to is was it for with he be on i that by at you 's are not his this from but had which
    she they or an were we their been has have will would her n't there can all as if who what said""".split()
)
# The 24 tags are Penn's, with close relatives merged. Trigrams also have PUNCT, and X for the rest.
WORD_CLASSES = (
    *"NN NNS NNP PRP PRP$ WH DT EX JJ COMP SUP RB RP VB VBP VBD VBG VBN MD TO IN CC CD UH".split(),
    "PUNCT",
    "X",
)
_MERGED = {
    "NNP": "NNPS",
    "WH": "WP WP$ WDT WRB",
    "DT": "PDT",
    "COMP": "JJR RBR",
    "SUP": "JJS RBS",
    "VBP": "VBZ",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    "X": "POS FW LS SYM $ ADD AFX GW",
}
PUNCTUATION = {
    "full_stop": ".",
    "colon": ":",
    "semicolon": ";",
    "comma": ",",
    "exclamation_mark": "!",
    "question_mark": "?",
    "apostrophe": "'",
    "quotes": '"',
}
LENGTHS = ("short", "medium", "long")
_LENGTH_BOUNDS = (250, 1000)  # words

# The columns of `Profile.measures`, by family.
FAMILIES = {
    "word": COMMON_WORDS,
    "pos": WORD_CLASSES[:-2],
    "punctuation": tuple(PUNCTUATION),
    "facet": FACETS,
    "tag": HTML_TAGS,
    "html_facet": HTML_FACETS,
    "length": LENGTHS,
}
TRIGRAM_SHAPE = (len(WORD_CLASSES),) * 3

_CLASS_NAME = {tag: name for name, tags in _MERGED.items() for tag in tags.split()}
CLASS_OF_TAG = np.array([WORD_CLASSES.index(_CLASS_NAME.get(tag, tag)) for tag in POS_TAGS], np.uint16)
_COMMON_WORDS = KeyIndex(word_keys(COMMON_WORDS))


@dataclass(frozen=True, slots=True, eq=False)
class Profile:
    measures: NDArray[np.float64]
    keys: Keys  # of the tokens, in order
    trigrams: NDArray[np.uint16]  # flat indices into `TRIGRAM_SHAPE`
    text: str  # from which a learnt word gets its spelling
    has_markup: bool


def profile_of(document: Document) -> Profile:
    tokens = document.tokens
    classes = CLASS_OF_TAG.take(document.tags)
    counts = [
        count_found(_COMMON_WORDS.find(tokens.keys), len(COMMON_WORDS)),
        np.bincount(classes, minlength=len(WORD_CLASSES))[:-2],
        np.array([np.count_nonzero(tokens.folded == ord(mark)) for mark in PUNCTUATION.values()]),
    ]
    measures = [
        per_thousand(np.concatenate(counts), len(tokens)),
        linguistic_facets(tokens, document.tags),
        markup_rates(document),
        np.arange(len(LENGTHS)) == bisect_right(_LENGTH_BOUNDS, np.count_nonzero(tokens.is_word)),
    ]
    trigrams = trigrams_of(tokens, classes)
    return Profile(np.concatenate(measures), tokens.keys, trigrams, document.text, document.has_markup)


def trigrams_of(tokens: Tokens, classes: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """Each run of three word classes within a sentence."""
    continues = np.ones(len(tokens), np.bool_)
    continues[tokens.sentence_starts] = False
    base = np.uint16(len(WORD_CLASSES))
    return ((classes[:-2] * base + classes[1:-1]) * base + classes[2:])[continues[1:-1] & continues[2:]]
