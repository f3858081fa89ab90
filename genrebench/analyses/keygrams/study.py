"""The whole analysis: validate the network, then train it on everything and read its attention."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from genrebench.analyses.corpus import Corpus
from genrebench.analyses.keygrams import validation
from genrebench.analyses.keygrams.clusters import Map, make_map
from genrebench.analyses.keygrams.profiles import (
    Profile,
    RankedNgram,
    describe,
    herdan_ttr,
    profile,
    syllables,
)
from genrebench.analyses.keygrams.ranking import Ranking
from genrebench.analyses.keygrams.result import NETWORK, KeygramsResult, name_of
from genrebench.analyses.keygrams.sentences import Numbers, Sentences, sample, sentences_of
from genrebench.benchmark.evaluation.comparison import paired_test
from genrebench.benchmark.evaluation.scores import score
from genrebench.core.progress import say, track

_IN_RESULT = 20


@dataclass(frozen=True)
class Settings:
    sizes: tuple[int, ...]  # the values of n
    compare: bool
    balance: bool
    max_sentences: int
    seed: int


@dataclass(frozen=True, eq=False)
class Findings:
    result: KeygramsResult
    corpus: Corpus
    sentences: Sentences
    rankings: list[Ranking]
    key_ngrams: dict[int, list[RankedNgram]]  # by n
    keywords: dict[int, list[RankedNgram]]
    profiles: dict[str, Profile]
    maps: list[Map]


def study(corpus: Corpus, settings: Settings) -> Findings:
    sizes, seed = settings.sizes, settings.seed
    everything = sentences_of(corpus)
    sentences = sample(everything, settings.max_sentences, settings.balance, seed)
    say(f"Using {len(sentences):,} of {len(everything):,} sentences.")
    validated = validation.cross_validate(sentences, sizes, seed)
    by_ngrams = _compare_sizes(sentences, settings, validated) if settings.compare else {}
    say("Training on all sentences.")
    network = validation.fit(sentences, sizes, int(np.median(validated.rounds)), seed)
    rankings = validation.rankings_of(network, sentences)
    key_ngrams = _entries(sentences, rankings, Ranking.key_ngrams)
    labels, groups = sentences.labels, sentences.groups
    ids = [corpus.pages[text].id for text in sentences.texts.tolist()]
    scores = {
        name: score(labels, guess, corpus.genres, groups, ids=ids)
        for name, guess in validated.predictions.items()
    }
    right = {name: guess == labels for name, guess in validated.predictions.items()}
    votes = np.zeros((len(corpus), len(corpus.genres)))
    np.add.at(votes, sentences.texts, validated.log_probabilities)
    result = KeygramsResult(
        accuracy=scores[NETWORK].accuracy,
        corpus=corpus.name,
        ngrams=sizes,
        folds=len(validated.rounds),
        seed=seed,
        texts=len(corpus),
        sentences=len(sentences),
        left_out=corpus.left_out,
        scores=scores,
        leads={name: paired_test(right[NETWORK], right[name], groups) for name in right if name != NETWORK},
        majority_accuracy=float(np.bincount(labels).max() / len(labels)),
        text_accuracy=float((votes.argmax(axis=1) == corpus.labels).mean()),
        by_ngrams=by_ngrams,
        deletions=validated.deletions,
        key_ngram_cost=validated.key_ngram_cost,
        key_ngrams={
            genre: {n: [e.ngram for e in key_ngrams[n] if e.genre == genre][:_IN_RESULT] for n in sizes}
            for genre in corpus.genres
        },
        herdan_ttr=herdan_ttr(sentences, seed),
    )
    maps = (make_map(entries, network.word_vectors(), seed) for entries in key_ngrams.values())
    keywords = _entries(sentences, rankings, Ranking.keywords)
    profiles = _profiles(key_ngrams, corpus.genres)
    return Findings(
        result, corpus, sentences, rankings, key_ngrams, keywords, profiles, [*filter(None, maps)]
    )


def _compare_sizes(sentences: Sentences, settings: Settings, main: validation.Validation) -> dict[str, float]:
    accuracies = {}
    for sizes in track(
        dict.fromkeys([*validation.COMPARED_SIZES, settings.sizes]), "Comparing n-gram lengths"
    ):
        accuracies[name_of(sizes)] = (
            main.first_fold_accuracy
            if sizes == settings.sizes
            else validation.accuracy_on_first_fold(sentences, sizes, settings.seed)
        )
    return accuracies


def _entries(
    sentences: Sentences, rankings: list[Ranking], rows_of: Callable[[Ranking], list[Numbers]]
) -> dict[int, list[RankedNgram]]:
    return {
        ranking.n: [
            describe(sentences, ranking, genre, row, rank)
            for genre, rows in enumerate(rows_of(ranking))
            for rank, row in enumerate(rows, 1)
        ]
        for ranking in rankings
    }


def _profiles(key_ngrams: dict[int, list[RankedNgram]], genres: list[str]) -> dict[str, Profile]:
    profiles = {}
    for n, entries in key_ngrams.items():
        if entries:
            name = "Word classes of key words" if n == 1 else f"Structures of key {n}-grams"
            profiles[name] = profile(entries, genres, lambda entry: entry.structure)
        if entries and n == 1:
            profiles["Syllables of key words"] = profile(
                entries, genres, lambda entry: syllables(entry.ngram)
            )
    return profiles
