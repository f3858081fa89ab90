"""The linguistic make-up of each genre and of its key n-grams."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from genrebench.analyses.chinese import han_characters
from genrebench.analyses.keygrams.ranking import Ranking
from genrebench.analyses.keygrams.sentences import Sentences

Profile = dict[str, dict[str, float]]  # by genre, the share of each kind

SYLLABLES = ("1", "2", "3", "4", "5 or more", "other")

_VOWELS = re.compile("[aeiouyà-æè-ïò-öø-ýаеёиоуыэюя]+")
_SILENT_ENDING = re.compile(
    r"(?:[^aeiouyl]|[aeiouyl]l)e$|(?:[^aeiouytdl]|[aeiouyl]l)ed$|[aeiouy][^aeiouyscgxz]es$"
)
_EXAMPLES, _CONTEXT_TOKENS = 3, 9


@dataclass(frozen=True)
class RankedNgram:
    """An n-gram that is typical of a genre."""

    genre: str
    n: int
    rank: int
    ngram: str
    importance: float
    log_likelihood: float
    uses: int
    uses_elsewhere: int
    groups: int
    structure: str  # its commonest word classes in the genre
    words: tuple[int, ...]
    examples: list[tuple[int, str, str, str]]  # the text's row, and what is before, in and after the n-gram


def describe(sentences: Sentences, ranking: Ranking, genre: int, row: int, rank: int) -> RankedNgram:
    n, places = ranking.n, ranking.places_of(row)
    places = places[sentences.labels[sentences.sentence_of[places]] == genre]
    spans = places[:, None] + np.arange(n)
    classes = Counter(map(tuple, sentences.classes[spans].tolist())).most_common(1)[0][0]
    forms = Counter(sentences.written(place, place + n).strip() for place in places[:100])
    firsts = places[np.unique(sentences.groups[sentences.sentence_of[places]], return_index=True)[1]]
    return RankedNgram(
        genre=sentences.genres[genre],
        n=n,
        rank=rank,
        ngram=forms.most_common(1)[0][0],
        importance=float(ranking.importance[row, genre]),
        log_likelihood=float(ranking.log_likelihood[row, genre]),
        uses=len(places),
        uses_elsewhere=int(ranking.uses[row].sum()) - len(places),
        groups=len(firsts),
        structure=" + ".join(sentences.lexicon.classes[number] for number in classes),
        words=tuple(sentences.words[spans[0]].tolist()),
        # Each n-gram starts elsewhere in the corpus, so that the first texts do not supply every example.
        examples=[_in_context(sentences, place, n) for place in np.roll(firsts, -rank)[:_EXAMPLES]],
    )


def _in_context(sentences: Sentences, place: int, n: int) -> tuple[int, str, str, str]:
    sentence = sentences.sentence_of[place]
    start = sentences.starts[sentence]
    end = start + sentences.lengths[sentence]
    left, right = max(start, place - _CONTEXT_TOKENS), min(end, place + n + _CONTEXT_TOKENS)
    middle = sentences.written(place, place + n)
    before = "…" * int(left > start) + sentences.written(left, place)
    after = middle[len(middle.rstrip()) :] + sentences.written(place + n, right)
    return int(sentences.texts[sentence]), before, middle.rstrip(), after.rstrip() + "…" * int(right < end)


def profile(entries: list[RankedNgram], genres: list[str], kind_of: Callable[[RankedNgram], str]) -> Profile:
    kinds = {genre: Counter(kind_of(entry) for entry in entries if entry.genre == genre) for genre in genres}
    return {
        genre: {kind: count / counts.total() for kind, count in counts.most_common()}
        for genre, counts in kinds.items()
    }


def syllables(word: str) -> str:
    """One of `SYLLABLES`: exact for Chinese, and otherwise estimated from the spelling."""
    word = word.lower()
    count = han_characters(word)
    if not count and (count := len(_VOWELS.findall(word))) > 1:
        count -= bool(_SILENT_ENDING.search(word))
    return SYLLABLES[min(count, 5) - 1]


def herdan_ttr(sentences: Sentences, seed: int) -> dict[str, float]:
    """log(types) / log(tokens), on random sentences that give every genre the same number of words."""
    turns = np.random.default_rng(seed).permutation(len(sentences))[sentences.sentence_of]
    order = np.argsort(turns, kind="stable")
    order = order[sentences.is_word[order]]
    words, labels = sentences.words[order], sentences.labels[sentences.sentence_of[order]]
    size = np.bincount(labels).min()
    return {
        genre: float(np.log(len(np.unique(words[labels == label][:size]))) / np.log(size))
        for label, genre in enumerate(sentences.genres)
    }
