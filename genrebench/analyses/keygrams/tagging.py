"""A text as sentences of words with broad word classes, which English and Chinese share."""

from typing import Any

from genrebench.analyses import chinese
from genrebench.analyses.corpus import Extractor
from genrebench.core.errors import UnreadablePage
from genrebench.document.document import Document
from genrebench.document.language import UNKNOWN
from genrebench.document.tagger import POS_TAGS

PUNCTUATION, UNTAGGED = "punctuation", "not tagged"
LONGEST_SENTENCE = 128  # tokens, as in the paper; a longer one is cut into several

_PENN_CLASSES = {
    "noun": "NN NNS",
    "proper noun": "NNP NNPS",
    "pronoun": "PRP PRP$ WP WP$ EX",
    "determiner": "DT PDT WDT",
    "adjective": "JJ JJR JJS",
    "adverb": "RB RBR RBS WRB",
    "verb": "VB VBP VBZ VBD VBG VBN MD",
    "particle": "RP TO POS",
    "adposition": "IN",
    "conjunction": "CC",
    "numeral": "CD",
    "interjection": "UH",
}
_CLASS_OF_TAG = {tag: name for name, tags in _PENN_CLASSES.items() for tag in tags.split()}


def tagged_text(document: Document) -> dict[str, Any]:
    """The tokens' `forms` (each with the space after it) and `classes`, and the sentences' `lengths`."""
    is_chinese = chinese.needs_segmenting(document)
    sentences = chinese.tagged_sentences(document.text) if is_chinese else _tagged_sentences(document)
    text: dict[str, Any] = {"forms": [], "classes": [], "lengths": []}
    for sentence in sentences:
        for start in range(0, len(sentence), LONGEST_SENTENCE):
            tokens = sentence[start : start + LONGEST_SENTENCE]
            classes = [name if any(map(str.isalnum, form)) else PUNCTUATION for form, name in tokens]
            if set(classes) != {PUNCTUATION}:
                text["forms"] += [form for form, _ in tokens]
                text["classes"] += classes
                text["lengths"].append(len(tokens))
    if not text["lengths"]:
        raise UnreadablePage("without words")
    return text


def _tagged_sentences(document: Document) -> list[list[tuple[str, str]]]:
    tokens = document.tokens
    spaced = [*(tokens.starts[1:] > tokens.ends[:-1]).tolist(), False]
    forms = [word + " " * space for word, space in zip(tokens.words, spaced, strict=False)]
    if document.language in ("en", UNKNOWN):
        classes = [_CLASS_OF_TAG.get(POS_TAGS[tag], "other") for tag in document.tags.tolist()]
    else:
        classes = [UNTAGGED] * len(forms)
    return [list(zip(forms[span], classes[span], strict=True)) for span in tokens.sentences()]


EXTRACTOR = Extractor("keygrams 1", tagged_text)
