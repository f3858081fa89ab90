"""The genre words and POS trigrams that become columns: given, fixed, or learnt from training pages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.palette import Palette
from genrebench.document.keys import KeyIndex, Keys, run_keys
from genrebench.document.tokens import tokenize
from genrebench.encoders.santini.profile import TRIGRAM_SHAPE, WORD_CLASSES, Profile
from genrebench.encoders.santini.rates import count_found, per_thousand

TRIGRAM_COUNT = 300
TRIGRAMS_FILE = Path(__file__).with_name("trigrams.txt")
WORDS_PER_GENRE = 10
_LEAST_SITES = 3  # a word of fewer sites names them, not their genre
_CANDIDATES = 3 * WORDS_PER_GENRE  # some will be numbers or marks

# The paper has 13 such sets, and prints only the one for search pages.
_FIXED_WORDS = {
    "blog": "blog weblog posted comments permalink archives trackback",
    "shop": "buy basket cart checkout price order delivery shop",
    "faq": "faq faqs frequently asked questions answer",
    "front page": "news headlines editor breaking sport weather",
    "listing": "checklist hotlist sitemap contents index list",
    "personal page": "homepage my interests hobbies cv resume guestbook",
    "search page": "search crawl directories engine find see",
    "article": "abstract introduction conclusion references figure section",
    "discussion": "forum thread reply post topic member",
    "download": "download version install license freeware mb",
    "help": "help support how guide troubleshooting",
    "link collection": "links resources sites related directory",
    "organisation page": "company mission services about contact our",
}


@dataclass(frozen=True)
class Vocabulary:
    genre_words: tuple[str, ...]  # in lower case; a palette's may be phrases
    trigrams: tuple[str, ...]  # such as "DT JJ NN"

    def word_rates(self, profile: Profile) -> NDArray[np.float64]:
        counts = np.zeros(len(self.genre_words))
        for length, (columns, index) in self._phrases.items():
            counts[columns] = count_found(index.find(run_keys(profile.keys, length)), len(columns))
        return per_thousand(counts, len(profile.keys))

    def trigram_rates(self, profile: Profile) -> NDArray[np.float64]:
        counts = count_found(self._trigram_columns.take(profile.trigrams), len(self.trigrams))
        return per_thousand(counts, len(profile.keys))

    @cached_property
    def _phrases(self) -> dict[int, tuple[list[int], KeyIndex]]:
        """By length in tokens: the columns of such phrases, and their keys."""
        phrases = [tokenize(word).keys for word in self.genre_words]
        by_length = {}
        for length in set(map(len, phrases)) - {0}:
            columns = [column for column, keys in enumerate(phrases) if len(keys) == length]
            by_length[length] = (
                columns,
                KeyIndex(np.concatenate([run_keys(phrases[c], length) for c in columns])),
            )
        return by_length

    @cached_property
    def _trigram_columns(self) -> NDArray[np.int32]:
        columns = np.full(TRIGRAM_SHAPE, -1, np.int32)
        for column, trigram in enumerate(self.trigrams):
            columns[tuple(map(WORD_CLASSES.index, trigram.split()))] = column
        return columns.ravel()


def palette_words(palette: Palette | None) -> tuple[str, ...]:
    words = (word for genre in (palette.genres if palette else ()) for word in genre.words)
    return tuple(dict.fromkeys(" ".join(word.lower().split()) for word in words if word.strip()))


def fixed_vocabulary(palette: Palette | None = None) -> Vocabulary:
    """The palette's words, or else the bundled ones, and the bundled trigrams."""
    words = palette_words(palette) or tuple(" ".join(_FIXED_WORDS.values()).split())
    lines = TRIGRAMS_FILE.read_text("utf-8").splitlines()
    return Vocabulary(words, tuple(line for line in lines if not line.startswith("#")))


def learn_vocabulary(
    profiles: Sequence[Profile], labels: Any = None, sites: Any = None, palette: Palette | None = None
) -> Vocabulary:
    """Trigrams need no labels. Words are learnt for the labels that have none in the palette."""
    trigrams = commonest_trigrams(profile.trigrams for profile in profiles)
    if labels is None:
        return Vocabulary(fixed_vocabulary(palette).genre_words, trigrams)
    labels = np.array([str(label) for label in labels])
    described = {genre.name for genre in palette.genres if genre.words} if palette else set()
    learnt = _telling_words(profiles, labels, sites, sorted(set(labels) - described))
    return Vocabulary(tuple(dict.fromkeys([*palette_words(palette), *learnt])), trigrams)


def commonest_trigrams(trigrams_by_text: Iterable[NDArray[np.uint16]]) -> tuple[str, ...]:
    """Those that occur in most texts, so that no long text decides."""
    texts = np.zeros(np.prod(TRIGRAM_SHAPE), np.int64)
    for trigrams in trigrams_by_text:
        texts[trigrams] += 1  # once, however often an index is repeated
    best = np.argsort(-texts, kind="stable")[: min(TRIGRAM_COUNT, np.count_nonzero(texts))]
    return tuple(map(" ".join, np.array(WORD_CLASSES)[np.transpose(np.unravel_index(best, TRIGRAM_SHAPE))]))


def _telling_words(profiles: Sequence[Profile], labels: Any, sites: Any, genres: list[str]) -> list[str]:
    """For each genre, the words whose presence on a site's pages correlates most with it."""
    if not genres:
        return []
    # The pages of one site and genre count as one.
    members: dict[tuple[str, Any], list[Profile]] = {}
    for profile, label, site in zip(
        profiles, labels, range(len(labels)) if sites is None else sites, strict=True
    ):
        members.setdefault((label, site), []).append(profile)
    keys_by_site = [_distinct([profile.keys for profile in pages])[0] for pages in members.values()]
    keys, totals = _distinct(keys_by_site)
    keys, totals = keys[totals >= _LEAST_SITES], totals[totals >= _LEAST_SITES]
    index, words = KeyIndex(keys), []
    for genre in genres:
        own = [site for (label, _), site in zip(members, keys_by_site, strict=True) if label == genre]
        excess = count_found(index.find(np.concatenate(own)), len(keys)) - totals * len(own) / len(members)
        correlation = excess / np.sqrt(totals * (len(members) - totals + 1.0))
        best = np.argsort(-correlation, kind="stable")[:_CANDIDATES]
        pages = [profile for profile, label in zip(profiles, labels, strict=True) if label == genre]
        spellings = _spellings(keys[best[excess[best] > 0]], pages)
        words += [word for word in spellings if word.isalpha()][:WORDS_PER_GENRE]
    return words


def _distinct(arrays: list[Keys]) -> tuple[Keys, NDArray[np.intp]]:
    return np.unique(np.concatenate(arrays), return_counts=True)


def _spellings(keys: Keys, profiles: list[Profile]) -> list[str]:
    index, spellings = KeyIndex(keys), np.full(len(keys), "", object)
    for profile in profiles:
        places = index.find(profile.keys)
        found = np.flatnonzero(places >= 0)
        if len(new := found[spellings[places[found]] == ""]):
            tokens = tokenize(profile.text)
            spellings[places[new]] = [tokens.text[tokens.starts[i] : tokens.ends[i]].lower() for i in new]
    return spellings.tolist()
