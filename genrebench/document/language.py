"""The language of a text."""

import re
from collections import Counter
from collections.abc import Iterable

import pycld2

UNKNOWN = "und"

_LEAST_SHARE, _PLENTY_OF_PAGES = 0.05, 200
_SAMPLE_CHARS, _SAMPLES = 200, 4
_REFUSED_BY_CLD2 = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")
_CURRENT_CODES = {"un": UNKNOWN, "xx": UNKNOWN, "iw": "he", "jw": "jv"}


def language_of(text: str) -> str:
    """An ISO 639 code, judged on samples from across the text, as menus are often in English."""
    stride = max(len(text) // _SAMPLES, _SAMPLE_CHARS)
    offset = (stride - _SAMPLE_CHARS) // 2
    sample = " ".join(text[at : at + _SAMPLE_CHARS] for at in range(offset, len(text), stride))
    reliable, _, languages = pycld2.detect(_REFUSED_BY_CLD2.sub(" ", sample), isPlainText=True)
    code = languages[0][1].partition("-")[0] if reliable else UNKNOWN
    return _CURRENT_CODES.get(code, code)


def main_languages(languages: Iterable[str]) -> tuple[str, ...]:
    """Of the training pages' languages, those with enough pages to be learnt."""
    pages = Counter(language for language in languages if language != UNKNOWN)
    least = min(_LEAST_SHARE * pages.total(), _PLENTY_OF_PAGES)
    return tuple(sorted(language for language, count in pages.items() if count >= least))
