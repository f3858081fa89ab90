"""Rebuild the subwords' lookup and vectors from XLM-R: python -m scripts.make_subwords

Stored models depend on the lookup, so another one needs a new version of the hashed encoder.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from unicodedata import category

import numpy as np
import wordfreq
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors import safe_open
from scipy.sparse import csr_array

import genrebench
from benchmarks.corpora import corpus
from genrebench.core.kernels import expect_work
from genrebench.core.page import Page
from genrebench.document.outline import encode
from genrebench.document.words import KEY, unicode_alphabet, words_of
from genrebench.encoders.encoder import encode_objects
from genrebench.encoders.hashed import subwords
from genrebench.encoders.hashed.cues import slot_of
from genrebench.encoders.hashed.encoder import SUBWORD_CUES
from genrebench.encoders.vectors import ROOTS, SHIFTS, VECTORS_FILE
from genrebench.encoders.weights import from_roots

XLM_R, REVISION = "FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
_WORD_START = "▁"
_DIMENSIONS = 256
_WHITENING = 0.25  # a half would give every dimension the same spread
_INVENTED_TEXTS, _INVENTED_WORDS = 150, 450

Singles = NDArray[np.float32]


def key_of(piece: str) -> int | None:
    """None for a piece that no word can hold, such as "2.0"."""
    alphabet, letters = unicode_alphabet(), piece.removeprefix(_WORD_START)
    buffer, keys = encode(letters).data, subwords.new_prefix_keys()
    words = words_of(letters.lower(), alphabet)
    if not len(words) or (len(words) > 1 and not subwords.is_unspaced(buffer, 0, len(buffer), alphabet)):
        return None
    is_sign = not any(sign.isalpha() for sign in letters)
    opens = (piece.startswith(_WORD_START) or is_sign) and not category(letters[0]).startswith("M")
    opening = subwords.OPENS_WORD if opens else subwords.CONTINUES_WORD
    plain = alphabet._replace(kinds=alphabet.kinds.data, folded=alphabet.folded.data)
    return int(keys[subwords.prefix_keys(buffer, 0, opening, plain, keys) - 1, KEY])


def chosen_pieces() -> dict[int, int]:
    """XLM-R's number of the commonest piece that has each key, with the commonest first."""
    tokenizer = json.loads(Path(hf_hub_download(XLM_R, "tokenizer.json", revision=REVISION)).read_bytes())
    special = {token["id"] for token in tokenizer["added_tokens"]}
    vocabulary = tokenizer["model"]["vocab"]
    pieces: dict[int, int] = {}
    for number in sorted(range(len(vocabulary)), key=lambda number: -vocabulary[number][1]):
        if number not in special and (key := key_of(vocabulary[number][0])) is not None:
            pieces.setdefault(key, number)
    return pieces


def lookup_of(keys: list[int]) -> NDArray[np.int32]:
    lookup = np.full((2**subwords.LOOKUP_BITS, 2), subwords.FREE, np.int32)
    for subword, key in enumerate(keys):
        row = slot_of(key, subwords.LOOKUP_BITS)
        while lookup[row, KEY] != subwords.FREE:
            row = (row + 1) % len(lookup)
        lookup[row] = key, subword
    return lookup


def bags_of(pages: Iterable[Page]) -> csr_array:
    view = SUBWORD_CUES.views[-1]
    return encode_objects(pages, [view]).sparse(view).to_scipy()


def mean_bag(language: str) -> Singles:
    """Of texts whose words are drawn by their frequencies in the language."""
    frequencies = wordfreq.get_frequency_dict(language)
    words, chances = np.array(list(frequencies), object), np.array(list(frequencies.values()))
    size = (_INVENTED_TEXTS, _INVENTED_WORDS)
    texts = np.random.default_rng(0).choice(words, size, p=chances / chances.sum())
    space = "" if language in ("ja", "zh") else " "
    return bags_of(Page("", text=space.join(text)) for text in texts).mean(axis=0).astype(np.float32)


def without_language(vectors: Singles) -> Singles:
    """Remove the directions in which languages differ, so that one teaches about the others."""
    means = np.array([mean_bag(language) for language in sorted(wordfreq.available_languages())]) @ vectors
    directions = np.linalg.svd(means - means.mean(axis=0), full_matrices=False)[2][:-1]
    return vectors - vectors @ directions.T @ directions


def reduced(vectors: Singles, texts: list[csr_array]) -> Singles:
    """Keep the directions in which texts of one group differ most."""
    groups = [bags @ vectors for bags in texts]
    spreads, directions = np.linalg.eigh(
        np.cov(np.vstack([group - group.mean(axis=0) for group in groups]).T)
    )
    scales = (spreads.clip(0) + 0.02 * spreads.mean()) ** -_WHITENING
    return vectors @ (directions * scales)[:, : -_DIMENSIONS - 1 : -1].astype(np.float32)


def text_groups() -> list[csr_array]:
    """`formats`, and each language of `registers`. No label is read."""
    registers = list(genrebench.read(corpus("registers")))
    languages, bags = np.array([page.columns["language"] for page in registers]), bags_of(registers)
    by_language = [bags[np.flatnonzero(languages == language)] for language in sorted(set(languages))]
    return [bags_of(genrebench.read(corpus("formats"))), *by_language]


def main() -> None:
    pieces = chosen_pieces()
    assert len(pieces) == subwords.SUBWORDS
    np.save(subwords.LOOKUP_FILE.path, lookup_of(list(pieces)))

    expect_work()
    with safe_open(hf_hub_download(XLM_R, "model.safetensors", revision=REVISION), "np") as weights:
        vectors = weights.get_tensor("roberta.embeddings.word_embeddings.weight")[list(pieces.values())]
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    texts = text_groups()
    vectors = reduced(without_language(vectors), texts)

    spreads = vectors.std(axis=0)
    codes = np.digitize(vectors / spreads, (-1, 0, 1)).astype(np.uint8)
    english = texts[0] @ from_roots(ROOTS)[codes] * spreads
    units = spreads / np.sqrt(english.var(axis=0).sum())  # texts lie about 1 from their mean
    packed = (codes.reshape(len(codes), -1, len(SHIFTS)) << SHIFTS).sum(axis=2, dtype=np.uint8)
    centre = np.mean([bags.mean(axis=0) for bags in texts], axis=0) @ from_roots(ROOTS)[codes] * units
    np.savez(VECTORS_FILE.path, packed=packed, units=units, centre=centre.astype(np.float32))


if __name__ == "__main__":
    main()
