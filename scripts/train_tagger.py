"""Train the shipped tagger on UD English-EWT's train split: python -m scripts.train_tagger

The settings were chosen on the dev split, whose accuracy is printed. The test split is not read.
"""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq
from numba import njit
from numpy.typing import NDArray

from benchmarks.corpora import corpus
from genrebench.core.kernels import compiled
from genrebench.document.keys import KeyIndex, Keys
from genrebench.document.tag_features import TAG, TEMPLATES, feature_key, traits_of
from genrebench.document.tagger import FORMAT, POS, POS_TAGS, UNDECIDED, WEIGHTS_FILE, Tagger
from genrebench.document.tokens import Tokens

EPOCHS = 12
LEARNING_RATE = 0.15
DROPOUT = 0.3
LEXICON_FOLDS = 10
LEAST_TAG_SHARE = 0.1
LEAST_FEATURE_COUNT = 2
KEPT_FEATURES = 65_000
WEIGHT_STEP = 0.06

Tags = NDArray[np.uint8]


def read_split(split: str) -> list[dict[str, Any]]:
    columns = ["group", "tokens", "xpos"]
    return pq.read_table(corpus("ud-ewt"), columns=columns, filters=[("split", "=", split)]).to_pylist()


def tokens_and_tags(sentences: list[dict[str, Any]]) -> tuple[Tokens, Tags]:
    tags = np.array([POS[tag] for sentence in sentences for tag in sentence["xpos"]], np.uint8)
    return Tokens.from_sentences(sentence["tokens"] for sentence in sentences), tags


def learn_lexicon(tokens: Tokens, tags: Tags) -> tuple[Keys, Keys, Tags]:
    words, word_of_token = np.unique(tokens.keys, return_inverse=True)
    counts = np.zeros((len(words), len(POS_TAGS)))
    np.add.at(counts, (word_of_token, tags), 1)
    totals = counts.sum(axis=1)
    tag_sets = (counts >= LEAST_TAG_SHARE * totals[:, None]) @ (1 << np.arange(len(POS_TAGS), dtype=np.int64))
    is_fixed = (totals >= 100) & (counts.max(axis=1) >= 0.99 * totals)
    return words, tag_sets, np.where(is_fixed, counts.argmax(axis=1), UNDECIDED).astype(np.uint8)


def training_examples(sentences: list[dict[str, Any]]) -> tuple[Keys, Tags]:
    """Each document is read with a lexicon of the others, so that it has unknown words as new text does."""
    folds = np.unique([sentence["group"] for sentence in sentences], return_inverse=True)[1] % LEXICON_FOLDS
    features, answers = [], []
    for fold in range(LEXICON_FOLDS):
        others = [sentences[i] for i in np.flatnonzero(folds != fold)]
        words, tag_sets, _ = learn_lexicon(*tokens_and_tags(others))
        tokens, tags = tokens_and_tags([sentences[i] for i in np.flatnonzero(folds == fold)])
        traits, places = traits_of(tokens, KeyIndex(words).slots, tag_sets)
        traits[places + TAG] = tags + 1
        features.append(all_feature_keys(traits, places))
        answers.append(tags)
    return np.concatenate(features), np.concatenate(answers)


@compiled
def all_feature_keys(traits: Any, places: Any) -> Keys:
    keys = np.empty((len(places), len(TEMPLATES)), np.int64)
    for i in range(len(places)):
        for template in range(len(TEMPLATES)):
            keys[i, template] = feature_key(traits, places[i], template)
    return keys


def fit(keys: Keys, tags: Tags, features: Keys) -> NDArray[np.float32]:
    """Logistic regression by AdaGrad, with dropout; the mean of the later epochs' weights."""
    rows = KeyIndex(features).find(keys.ravel()).reshape(keys.shape)
    weights, squares, total = np.zeros((3, len(features), len(POS_TAGS)), np.float32)
    random = np.random.default_rng(0)
    for epoch in range(EPOCHS):
        order = random.permutation(len(tags))
        shown = np.where(random.random(rows.shape, np.float32) < DROPOUT, -1, rows[order])
        run_epoch(shown, tags[order], weights, squares, LEARNING_RATE)
        if epoch >= EPOCHS // 2:
            total += weights
    return total / (EPOCHS - EPOCHS // 2)


@njit(fastmath=True)
def run_epoch(rows: Any, tags: Any, weights: Any, squares: Any, rate: float) -> None:
    for i in range(len(tags)):
        errors = np.zeros(weights.shape[1], np.float32)
        for row in rows[i]:
            if row >= 0:
                errors += weights[row]
        errors = np.exp(errors - errors.max())
        errors /= errors.sum()
        errors[tags[i]] -= 1
        for tag in np.flatnonzero(np.abs(errors) > 0.003):
            for row in rows[i]:
                if row >= 0:
                    squares[row, tag] += errors[tag] ** 2
                    weights[row, tag] -= rate * errors[tag] / np.sqrt(squares[row, tag] + 0.1)


def train(sentences: list[dict[str, Any]]) -> Tagger:
    keys, tags = training_examples(sentences)
    features, counts = np.unique(keys, return_counts=True)
    features = features[counts >= LEAST_FEATURE_COUNT]
    strengths = np.linalg.norm(fit(keys, tags, features), axis=1)
    features = np.sort(features[np.argsort(-strengths, kind="stable")[:KEPT_FEATURES]])
    # The features most used come first, so that they share cache lines.
    uses = np.bincount(KeyIndex(features).find(keys.ravel()) + 1, minlength=len(features) + 1)[1:]
    features = features[np.argsort(-uses, kind="stable")]
    weights = np.clip(np.round(fit(keys, tags, features) / WEIGHT_STEP), -127, 127).astype(np.int8)
    return Tagger(*learn_lexicon(*tokens_and_tags(sentences)), features, weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=WEIGHTS_FILE.path)
    output = parser.parse_args().output
    tagger = train(read_split("train"))
    np.savez_compressed(output, format=FORMAT, **asdict(tagger))
    tokens, tags = tokens_and_tags(read_split("dev"))
    accuracy = np.mean(tagger.tag(tokens) == tags)
    print(f"{output}: {output.stat().st_size / 1e6:.2f} MB, {accuracy:.2%} on the dev split")


if __name__ == "__main__":
    main()
