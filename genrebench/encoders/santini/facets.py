"""The 86 linguistic facets of set 3."""

import tomllib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from genrebench.core.knowledge import Knowledge
from genrebench.document.tagger import POS_TAGS
from genrebench.document.tokens import Tokens
from genrebench.encoders.santini.patterns import Matcher
from genrebench.encoders.santini.rates import per_thousand

FACETS_FILE = Knowledge("facets.toml", Path(__file__).with_name("facets.toml"))
_DEFINITIONS = tomllib.loads(FACETS_FILE.path_to_read().read_text("utf-8"))
FACETS = (*_DEFINITIONS["facets"], "type_token_ratio", "word_length", "sentence_length", "verbless_sentences")
_TYPE_TOKEN_WORDS = 400  # as in Biber (1988), since the ratio falls with length
_IS_VERB = np.array([tag.startswith(("VB", "MD")) for tag in POS_TAGS])


def _forms(verb: str) -> list[str]:
    """Every regular way to inflect a verb, and its irregular forms. The wrong guesses match nothing."""
    stems = [verb, verb + verb[-1]]
    if verb[-1] in "ey":
        stems.append(verb[:-1] + ("i" if verb[-1] == "y" else ""))
    regular = [stem + ending for stem in stems for ending in ("es", "ed", "ing")]
    return [verb, verb + "s", *regular, *_DEFINITIONS["irregular"].get(verb, "").split()]


def _lists(section: str) -> dict[str, list[str]]:
    return {name: items.split() for name, items in _DEFINITIONS[section].items()}


_VERBS = {name: [form for verb in verbs for form in _forms(verb)] for name, verbs in _lists("verbs").items()}
_MATCHER = Matcher(list(_DEFINITIONS["facets"].values()), _lists("words") | _VERBS, _lists("tags"))


def linguistic_facets(tokens: Tokens, tags: NDArray[np.uint8]) -> NDArray[np.float64]:
    """Patterns per 1,000 tokens, then two shares and two mean lengths, in the order of `FACETS`."""
    words = np.flatnonzero(tokens.is_word)
    if not len(words):
        return np.zeros(len(FACETS))
    opening = tokens.keys[words[:_TYPE_TOKEN_WORDS]].tolist()
    has_verb = np.logical_or.reduceat(_IS_VERB.take(tags), tokens.sentence_starts)
    measures = [
        len(set(opening)) / len(opening),
        (tokens.ends - tokens.starts)[words].sum() / len(words),
        len(words) / len(has_verb),
        1 - np.count_nonzero(has_verb) / len(has_verb),
    ]
    return np.append(per_thousand(_MATCHER.count(tokens, tags), len(tokens)), measures)
