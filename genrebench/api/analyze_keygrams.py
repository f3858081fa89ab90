"""`analyze keygrams`: the words and phrases that give each genre away."""

from collections.abc import Iterable
from importlib.util import find_spec

from genrebench.analyses.corpus import load_corpus
from genrebench.analyses.keygrams.result import KeygramsResult
from genrebench.analyses.keygrams.tagging import EXTRACTOR
from genrebench.analyses.output import open_folder
from genrebench.api.analysis_input import open_analysis_input
from genrebench.api.inputs import Inputs, as_list
from genrebench.core.errors import GenrebenchError, InputError
from genrebench.document.main_text import TextChoice
from genrebench.io.files import StrPath

_LONGEST_NGRAM = 6


def analyze_keygrams(
    input: Inputs,
    output: StrPath,
    *,
    ngrams: Iterable[int] = (1, 2),
    compare: bool = True,
    balance: bool = False,
    max_sentences: int = 50_000,
    seed: int = 0,
    jobs: int | None = None,
    text: TextChoice = "main",
) -> KeygramsResult:
    """Train an attentive n-gram network on the sentences, and write the report to `output`.

    `ngrams` are the lengths that the network attends to. `compare` also scores networks on other lengths.
    `balance` takes equally many sentences of each genre, as the paper does.
    """
    sizes = tuple(sorted(set(ngrams)))
    if not sizes or not 1 <= sizes[0] <= sizes[-1] <= _LONGEST_NGRAM:
        raise InputError(
            f"N-grams of lengths {list(sizes)} cannot be used; choose from 1 to {_LONGEST_NGRAM}."
        )
    if not (find_spec("jax") and find_spec("optax")):
        raise GenrebenchError(
            'analyze keygrams needs JAX; in genrebench\'s checkout, run: pip install ".[keygrams]"'
        )
    given = open_analysis_input(input, text)
    with open_folder(output, "keygrams", as_list(input)) as folder:
        corpus = load_corpus(given, EXTRACTOR, folder.path, jobs)

        from genrebench.analyses.keygrams.report import write_keygrams
        from genrebench.analyses.keygrams.study import Settings, study

        findings = study(corpus, Settings(sizes, compare, balance, max_sentences, seed))
        write_keygrams(folder, findings)
    return findings.result
