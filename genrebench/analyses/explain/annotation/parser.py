"""Tags, dependencies and named entities from spaCy, which is an optional dependency."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from typing import TYPE_CHECKING

from genrebench.core.errors import GenrebenchError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MODEL = "en_core_web_sm"

_PIECE_CHARS = 20_000  # spaCy needs about a gigabyte for each 100,000 characters parsed at once
_SHORTEST_WRAPPED_LINE = 50
_SENTENCE_END = re.compile(r"[.!?:…][\"'”’)\]]*$")


def require_spacy() -> None:
    """Say how to install what is missing, before any work is done."""
    steps = []
    if not (find_spec("spacy") and find_spec("xgboost")):
        steps.append('`pip install ".[explain]"` in the genrebench checkout')
    if not find_spec(MODEL):
        steps.append(f"`python -m spacy download {MODEL}`")
    if steps:
        raise GenrebenchError(
            f"This analysis needs spaCy, its English model and XGBoost; run {', then '.join(steps)}."
        )


def parse_english(text: str) -> "Doc":
    """Parse a text of any length. The result has single spaces where the text has any white space."""
    from spacy.tokens import Doc

    pieces = [_pipeline()(_tokenized(piece)) for piece in _pieces(text)]
    return pieces[0] if len(pieces) == 1 else Doc.from_docs(pieces)


@cache
def _pipeline() -> "Language":
    import spacy

    return spacy.load(MODEL)


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _PIECE_CHARS:
        limit = start + _PIECE_CHARS
        breaks = (text.rfind(mark, start + _PIECE_CHARS // 2, limit) + 1 for mark in (".\n", ". ", "\n", " "))
        end = next(filter(None, breaks), limit)
        yield text[start:end]
        start = end
    yield text[start:]


def _tokenized(text: str) -> "Doc":
    """Tokens, with a sentence started at each line break that is no mere wrapping."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    starts, offset = set(), 0
    for line, following in pairwise(lines):
        offset += len(line) + 1
        if not following[0].islower() and (len(line) < _SHORTEST_WRAPPED_LINE or _SENTENCE_END.search(line)):
            starts.add(offset)
    doc = _pipeline().make_doc(" ".join(lines))
    for token in doc:
        if token.idx in starts:
            token.is_sent_start = True
    return doc
