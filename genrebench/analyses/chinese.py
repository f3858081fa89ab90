"""Chinese sentences, words and parts of speech."""

import re

from genrebench.core.errors import UnreadablePage
from genrebench.document.document import Document

_OTHER_UNSPACED_LANGUAGES = {"ja", "th", "km", "lo", "my", "bo"}
_HAN = re.compile("[\u3400-\u9fff]")
# Closing quotes and brackets belong to the sentence that they follow.
_SENTENCE = re.compile(r"[^。！？!?\n]+[。！？!?]*[”’」』）)]*")
# The segmenter splits full-width numbers and Latin words into single characters.
_TO_HALF_WIDTH = {ord(c) + 0xFEE0: c for c in map(chr, range(0x21, 0x7F)) if c.isalnum() or c in ".%"}

# The segmenter's tags extend the Peking University set, whose first letter gives the broad class.
_CLASSES = {
    **dict.fromkeys(("nr", "ns", "nt", "nz"), "proper noun"),
    **dict.fromkeys(("n", "s", "t", "j", "vn", "an"), "noun"),
    **dict.fromkeys(("a", "b", "z"), "adjective"),
    **dict.fromkeys(("u", "y"), "particle"),
    **dict.fromkeys(("e", "o"), "interjection"),
    **dict.fromkeys(("i", "l"), "idiom"),
    "v": "verb",
    "d": "adverb",
    "r": "pronoun",
    "m": "numeral",
    "q": "measure word",
    "p": "adposition",
    "f": "adposition",
    "c": "conjunction",
    "en": "other",
}


def needs_segmenting(document: Document) -> bool:
    """Whether the text is mostly Chinese. Refuses the other languages that put no space between words."""
    if document.language in _OTHER_UNSPACED_LANGUAGES:
        raise UnreadablePage("in a language that cannot be segmented")
    han = han_characters(document.text)
    # A character says about as much as three letters do.
    return han > 0 and han * 3 > sum(map(str.isalpha, document.text)) - han


def han_characters(text: str) -> int:
    return len(_HAN.findall(text))


def tagged_sentences(text: str) -> list[list[tuple[str, str]]]:
    """Each sentence as (word with the space after it, word class)."""
    import rjieba

    sentences = []
    for sentence in _SENTENCE.findall(text.translate(_TO_HALF_WIDTH)):
        tokens: list[tuple[str, str]] = []
        for word, tag in rjieba.tag(sentence.strip()):
            if word.isspace() and tokens:
                tokens[-1] = (f"{tokens[-1][0]} ", tokens[-1][1])
            else:
                tokens.append((word, _CLASSES.get(tag[:2]) or _CLASSES.get(tag[0], "other")))
        sentences.append(tokens)
    return sentences
