"""A word's plurals and compounds, by language.

Stored masks name these languages, and models were trained behind them. So an entry never changes: a wider or
narrower one would alter what an existing model sees.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from os.path import commonprefix

ANY_LANGUAGE = "any"

# "a>e" turns ricetta into ricette, and ">en" adds to any word. Each also applies backwards.
_ROMANCE = ">s >es ón>ones ión>iones z>ces"
_NORDIC = ">er >r >e >ar >or >n a>or e>ar um>a"
_SLAVIC = ">y >i >e a>y a>i a>e o>a e>a um>a"
_CYRILLIC = ">ы >и >і а>ы а>и я>и я>і я>ї ь>и ь>і й>и о>а е>я"
_PLURALS = {
    "en": "y>ies um>a",
    "de": ">e >en >n >er >s um>en a>en is>isse",
    "nl": ">en >s >n um>a f>ven s>zen",
    "sv": _NORDIC,
    "da": _NORDIC,
    "no": _NORDIC,
    "fi": ">t e>eet s>kset nen>set",
    "hu": ">k >ok >ek >ök >ak a>ák e>ék",
    "tr": ">ler >lar >leri >ları",
    "fr": ">s >x al>aux ail>aux",
    "es": _ROMANCE,
    "pt": f"{_ROMANCE} ão>ões al>ais m>ns",
    "it": "a>e o>i e>i io>i ca>che ga>ghe co>chi go>ghi",
    "pl": _SLAVIC,
    "cs": _SLAVIC,
    "ru": _CYRILLIC,
    "uk": _CYRILLIC,
}
_COMPOUNDING = {"de", "nl", "sv", "da", "no", "fi", "hu"}
_NO_COMPOUNDS = "(?<!work(?=shop))(?<!photo(?=shop))(?<!tran(?=sport))"
_LAST_BACK_VOWEL = re.compile(r"(?<![ae])(au|[aou])(?=[^aeiouäöü]+$)")
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}
_SHORTEST_INFLECTED, _SHORTEST_STEM = 4, 3
_LETTER = r"[^\W\d_]"


def form_patterns(words: Iterable[str], languages: Collection[str], gap: str, whole_words: bool) -> list[str]:
    """For each word or phrase, an expression for its forms. `gap` may stand between any two letters."""
    known = _PLURALS.keys() if ANY_LANGUAGE in languages else _PLURALS.keys() & languages
    patterns = []
    for phrase in sorted(set(words), key=lambda phrase: (-len(phrase), phrase)):
        parts = re.findall(r"[^\s\-_.]+", phrase)
        if not parts or not known:
            continue
        pattern = gap.join(_any_of({part, *_forms(part, known)}, gap) for part in parts) + "(?:e?s)?"
        if whole_words:
            start = r"(?<![^\W_])"
            if _COMPOUNDING & known:  # the last part says what a compound is: a Kochrezept is a Rezept
                # A short word ends many others by chance, as "Test" does "Protest".
                start = f"(?:{start}|(?<={_LETTER}{{{3 if len(phrase) > 4 else 4}}}){_NO_COMPOUNDS})"
            pattern = rf"{start}{pattern}(?![^\W_])"
        patterns.append(f"(?={re.escape(parts[0][0])}){pattern}")
    return patterns


def _forms(word: str, languages: Collection[str]) -> Iterator[str]:
    if len(word) < _SHORTEST_INFLECTED:
        return
    for change in (change for language in languages for change in _PLURALS[language].split()):
        singular, plural = change.split(">")
        for old, new in ((singular, plural), (plural, singular)):
            stem = word[: len(word) - len(old)]
            is_word = len(stem) >= _SHORTEST_STEM and len(stem + new) >= _SHORTEST_INFLECTED
            if is_word and word.lower().endswith(old):
                yield stem + new
    if "de" in languages:  # Vortrag, Vorträge
        changed = _LAST_BACK_VOWEL.sub(lambda vowel: _UMLAUTS[vowel[0]], word)
        yield from (f"{changed}e", f"{changed}er")


def _any_of(forms: set[str], gap: str) -> str:
    """The longest first, and their common stem only once."""
    stem = commonprefix(list(forms))  # noqa: RUF071 (these are no paths)
    endings = sorted((form[len(stem) :] for form in forms), key=lambda ending: (-len(ending), ending))
    return f"{gap.join(map(re.escape, stem))}(?:{'|'.join(map(re.escape, endings))})"
