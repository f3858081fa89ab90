"""The patterns that labelled pages, hidden from the features so that no model learns the rule."""

import re
from collections.abc import Collection
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self
from urllib.parse import unquote

from genrebench.core.word_forms import form_patterns

ADDRESS, MARKUP, MENUS = "address", "markup", "menus"

_GAP_IN_NAMES = r"(?:[^\S\n]|[-_.\u2010-\u2015])?"
_GAP_IN_TEXT = r"(?:\s++|[-_.\u2010-\u2015])?"  # a heading may break its line between two words
_HOLE_IN_URL = re.compile(r"(?<=//) ++\.|(?<=/) ++/| ")
_FIRST_UNSPACED_SCRIPT = "\u2e80"  # Chinese and Japanese mark no word boundaries


def spelling_variants(
    words: Collection[str], whole_words: bool = True, languages: Collection[str] = ()
) -> re.Pattern[str]:
    """Match any of the words in any case, joined, spaced or hyphenated, with or without a plural's s.

    `languages` add their own plurals and compounds.
    """
    gap = _GAP_IN_TEXT if whole_words else _GAP_IN_NAMES
    patterns, openings = form_patterns(words, languages, gap, whole_words), []
    for word in sorted(set(words), key=lambda word: (-len(word), word)):
        letters = re.sub(r"[\s\-_.]", "", word)
        if len(letters) > 3:
            letters = re.sub(r"(?i)(?<![sui])s$", "", letters)
        pattern = gap.join(map(re.escape, letters)) + "(?:e?s)?"
        if whole_words and max(letters, default="") < _FIRST_UNSPACED_SCRIPT:
            pattern = rf"(?<![^\W_]){pattern}(?![^\W_])"
        if letters:
            patterns.append(pattern)
            openings.append(letters[0])
    if not patterns:
        return re.compile("(?!)")
    # One look at the first letter spares most places a try of every word.
    return re.compile(f"(?=[{re.escape(''.join(openings))}])(?:{'|'.join(patterns)})", re.IGNORECASE)


@dataclass(frozen=True)
class Mask:
    """What is hidden from every page, whatever its label."""

    words: tuple[str, ...] = ()
    # Types come in families (Product brings Offer), so naming any hides all schema.org markup.
    schema_types: tuple[str, ...] = ()
    url_patterns: tuple[str, ...] = ()
    word_languages: tuple[str, ...] = ()  # whose plurals and compounds of `words` are hidden too
    parts: tuple[str, ...] = ()  # whole parts of a page: ADDRESS, MARKUP, and with that MENUS

    def __or__(self, other: "Mask") -> "Mask":
        mine, theirs = asdict(self), asdict(other)
        return Mask(**{key: tuple(sorted({*mine[key], *theirs[key]})) for key in mine})

    @cached_property
    def _in_text(self) -> re.Pattern[str]:
        return spelling_variants(self.words, languages=self.word_languages)

    @cached_property
    def _in_names(self) -> re.Pattern[str]:
        return spelling_variants(self.words, whole_words=False, languages=self.word_languages)

    @cached_property
    def _in_urls(self) -> list[re.Pattern[str]]:
        return [*map(re.compile, self.url_patterns)]

    def hide_in_text(self, text: str) -> str:
        return self._in_text.sub(lambda match: _blank(match[0]), text) if self.words else text

    def hide_in_names(self, names: str) -> str:
        """Addresses and class names, one a line, run words together, so a match anywhere is hidden."""
        if self.url_patterns:
            names = "\n".join(map(self._hide_url_patterns, names.split("\n")))
        return self._in_names.sub(lambda match: _blank(match[0]), names) if self.words else names

    def hide_in_url(self, url: str) -> str:
        """The address closed up again, as an empty step or label would show where something was."""
        # A source's pattern is matched against the address as written, and words against what it spells.
        hidden = self.hide_in_names(unquote(self._hide_url_patterns(url)))
        return _HOLE_IN_URL.sub("", hidden)

    def _hide_url_patterns(self, line: str) -> str:
        """All patterns see the whole line, or `/docs/` would leave the end of `/docs/faq` to be seen."""
        spans = (match.span() for pattern in self._in_urls for match in pattern.finditer(line))
        hidden = {at for span in spans for at in range(*span)}
        return "".join(_blank(c) if at in hidden else c for at, c in enumerate(line)) if hidden else line

    def to_json(self) -> dict[str, Any]:
        """A mask that names no language or part is stored as it always was."""
        return {
            key: values
            for key, values in asdict(self).items()
            if values or key not in ("word_languages", "parts")
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(**{key: tuple(values) for key, values in stored.items()})


def _blank(text: str) -> str:
    """Spaces of the same length in bytes, which leave every offset valid. Lines and URL steps stay apart."""
    return "".join(c if c in "\n/" else " " * len(c.encode("utf-8", "replace")) for c in text)


NO_MASK = Mask()
