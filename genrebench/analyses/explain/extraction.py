"""A corpus's features, as the matrix that the study works on."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import numpy as np

from genrebench.analyses.corpus import Corpus, Extractor
from genrebench.analyses.explain.annotation.parser import MODEL, parse_english
from genrebench.analyses.explain.features import COLUMNS, measure
from genrebench.analyses.explain.trials import Texts, with_rates
from genrebench.core.errors import InputError, UnreadablePage
from genrebench.core.limits import MAX_EXPLAINED_CHARS, MAX_EXPLAINED_SECONDS
from genrebench.core.progress import say
from genrebench.document.document import Document
from genrebench.document.language import UNKNOWN
from genrebench.io.tables import Row

_RULES_VERSION = 1  # part of the cache's key: raise it when a feature would change


def new_extractor() -> Extractor:
    signature = f"explain {_RULES_VERSION}, spaCy {version('spacy')}, {MODEL} {version(MODEL)}"
    return Extractor(signature, _measured, seconds=MAX_EXPLAINED_SECONDS)


def _measured(document: Document) -> dict[str, Any]:
    if len(document.text) > MAX_EXPLAINED_CHARS:
        raise UnreadablePage("too_long")
    return {"language": document.language, **measure(parse_english(document.text))}


def count_foreign(corpus: Corpus) -> int:
    return sum(text["language"] not in ("en", UNKNOWN) for text in corpus.features)


def texts_of(corpus: Corpus) -> Texts:
    if foreign := count_foreign(corpus):
        found = f"{foreign:,} of the {len(corpus):,} texts of {corpus.name} are not in English"
        if foreign > len(corpus) / 2:
            raise InputError(f"{found}, the only language that this analysis parses; give English texts.")
        say(f"{found}; their features mean little.")
    measured = np.array([[text[column] for column in COLUMNS] for text in corpus.features])
    return Texts(with_rates(measured), corpus.labels, corpus.groups)


def feature_rows(corpus: Corpus) -> Iterator[Row]:
    for page, group, text in zip(corpus.pages, corpus.groups.tolist(), corpus.features, strict=True):
        yield {"id": page.id, "label": page.label, "group": group, **text}
