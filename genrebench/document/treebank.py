"""The English Web Treebank's conventions: they join and cut the tokeniser's words, and find sentences."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import compiled, inlined
from genrebench.document.characters import DIGIT, LOWER, SPACE, SYMBOL, UPPER
from genrebench.document.keys import KeyIndex, find, span_key, word_keys
from genrebench.document.outline import END, START


def _set_of(words: str) -> NDArray[np.int64]:
    return KeyIndex(word_keys(words.split())).slots


_ABBREVIATIONS = _set_of(
    """mr mrs ms dr prof rev gen sen rep gov lt col sgt capt messrs mt st jr sr inc corp co ltd bros dept
    ave blvd rd etc vs cf al approx fig vol pp ext tel ft jan feb apr aug sep sept oct nov dec ph.d"""
)
_BOUND_PREFIXES = _set_of(
    "e anti co counter de ex inter mid mis multi neo non over post pre pro re semi sub un"
)
_CLITICS = _set_of("'s 'm 'd 're 've 'll n't")
_SCHEMES = _set_of("http: https: ftp: mailto: www.")
_EMOTICONS = _set_of(":) :( ;) =) :-) :-( ;-)")
_OPENERS = _set_of("the this these there it he she we they you i but however if in")
# Two words written as one, with the length of the first.
_FUSED = {"cannot": 3, "gonna": 3, "wanna": 3, "gotta": 3, "im": 1, "ive": 1, "thats": 4, "youre": 3} | {
    f"{verb}nt": len(verb) for verb in ("do", "does", "did", "is", "was", "could", "would", "have")
}
_FUSED_WORDS, _FUSED_CUTS = _set_of(" ".join(_FUSED)), np.array(list(_FUSED.values()))

_STOP, _COMMA, _COLON, _SLASH, _HYPHEN, _APOSTROPHE, _QUOTE, _AT, _UNDERSCORE, _AMPERSAND = b".,:/-'\"@_&"
_TERMINATORS, _CLOSERS, _NEVER_REPEATED = tuple(b".!?"), tuple(b")]\"'"), tuple(b'()[]{}"')
_NOT_IN_ADDRESS, _NOT_AFTER_ADDRESS = tuple(b'<>"'), tuple(b".,;:!?)]'")
_WRAP_WIDTHS = range(30, 160)


@compiled
def find_tokens(words: Any, kinds: Any, folded: Any) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    starts, ends = np.empty(len(kinds), np.int64), np.empty(len(kinds), np.int64)
    count = at = word = 0
    while word < len(words):
        if words[word, END] <= at:  # an earlier token took it in
            word += 1
            continue
        at = max(at, words[word, START])
        if kinds[at] == SYMBOL:
            end = _end_of_symbol(kinds, folded, at)
        else:
            while _kind_at(kinds, words[word, END]) >= DIGIT:  # "mp3" and "iPod" are one token here
                word += 1
            end = words[word, END]
            cut = at
            if end < len(kinds) and kinds[end] == SYMBOL:
                end = _end_of_word(kinds, folded, at, end)
                cut = _start_of_clitic(folded, at, end)
            if _is_in(_FUSED_WORDS, folded, at, end):
                cut = at + _FUSED_CUTS[find(_FUSED_WORDS, span_key(folded, at, end))]
            if cut > at:
                starts[count], ends[count] = at, cut
                count, at = count + 1, cut
        starts[count], ends[count] = at, end
        count, at = count + 1, end
    return starts[:count].copy(), ends[:count].copy()


@inlined
def _is_in(words: Any, folded: Any, start: int, end: int) -> bool:
    return end - start < 8 and end <= len(folded) and find(words, span_key(folded, start, end)) >= 0


@inlined
def _kind_at(kinds: Any, at: int) -> int:
    return kinds[at] if 0 <= at < len(kinds) else SPACE


@inlined
def _end_of_symbol(kinds: Any, folded: Any, start: int) -> int:
    mark, end = folded[start], start + 1
    if mark in _NEVER_REPEATED:
        return end
    for length in (3, 2):
        whole = _kind_at(kinds, start + length) < DIGIT
        if whole and _is_in(_CLITICS if mark == _APOSTROPHE else _EMOTICONS, folded, start, start + length):
            return start + length
    while end < len(kinds) and (
        folded[end] == mark or (mark in _TERMINATORS and folded[end] in _TERMINATORS)
    ):
        end += 1
    return end


@inlined
def _end_of_word(kinds: Any, folded: Any, start: int, end: int) -> int:
    """Carry a run of letters and digits on over the marks that belong inside a word."""
    if _is_in(_SCHEMES, folded, start, end + 1):
        return _end_of_address(kinds, folded, end)
    part = start
    while _kind_at(kinds, end + 1) >= DIGIT and _joins(kinds, folded, part, end):
        part = end = end + 1
        while _kind_at(kinds, end) >= DIGIT:
            end += 1
    if end < len(kinds) and folded[end] == _STOP and (end + 1 == len(kinds) or folded[end + 1] != _STOP):
        one_letter = end - part == 1 and kinds[part] >= LOWER
        is_initial = one_letter and part == start and kinds[part] == UPPER and folded[part] != ord("i")
        is_dotted = one_letter and part > start and folded[part - 1] == _STOP
        if is_initial or is_dotted or _is_in(_ABBREVIATIONS, folded, start, end):
            return end + 1
    return end


@inlined
def _end_of_address(kinds: Any, folded: Any, after_scheme: int) -> int:
    end = after_scheme
    while _kind_at(kinds, end) != SPACE and folded[end] not in _NOT_IN_ADDRESS:
        end += 1
    while end > after_scheme and folded[end - 1] in _NOT_AFTER_ADDRESS:
        end -= 1
    return end


@inlined
def _joins(kinds: Any, folded: Any, part: int, at: int) -> bool:
    """Whether the mark at `at` ties the part before it to the letter or digit after it."""
    mark, before, after = folded[at], kinds[at - 1], kinds[at + 1]
    in_number = before == DIGIT and after == DIGIT
    if mark == _STOP:  # but "ended.Then" lacks a space
        return not (before != UPPER and after == UPPER and at - part > 2)
    if mark == _HYPHEN:  # telephone numbers, and "e-mail"
        return at - part == 3 if in_number else _is_in(_BOUND_PREFIXES, folded, part, at)
    if mark == _AMPERSAND:
        return before == UPPER and after == UPPER
    if mark in (_COMMA, _COLON, _SLASH):
        return in_number
    return mark in (_APOSTROPHE, _AT, _UNDERSCORE)


@inlined
def _start_of_clitic(folded: Any, start: int, end: int) -> int:
    for cut in (end - 3, end - 2):
        if cut > start and _is_in(_CLITICS, folded, cut, end):
            return cut
    return start


@compiled
def find_sentences(kinds: Any, folded: Any, starts: Any, ends: Any, breaks: Any) -> NDArray[np.int64]:
    """The tokens that begin a sentence, given the offsets of the line breaks that end one."""
    begins = np.zeros(len(starts), np.bool_)
    next_break, terminator = 0, -1
    for i in range(len(starts)):
        start, first = starts[i], folded[starts[i]]
        begins[i] = i == 0
        while next_break < len(breaks) and breaks[next_break] < start:
            begins[i], next_break = True, next_break + 1
        if terminator >= 0 and not begins[i]:
            if first in _CLOSERS and (start == ends[i - 1] or first not in (_QUOTE, _APOSTROPHE)):
                continue
            if kinds[starts[terminator]] != SYMBOL:  # an abbreviation
                begins[i] = kinds[start] == UPPER and _is_in(_OPENERS, folded, start, ends[i])
            elif terminator < i - 1 or folded[ends[terminator] - 2] == _STOP:  # a quotation, or dots
                begins[i] = kinds[start] == UPPER or first == _QUOTE
            else:
                begins[i] = first not in _TERMINATORS and first != _COMMA
        terminator = i if folded[ends[i] - 1] in _TERMINATORS else -1
    return np.flatnonzero(begins)


def wrapped_line_breaks(breaks: NDArray[np.intp], kinds: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Which breaks only wrap a line: those after a full line, in a text where many lines are full."""
    none = np.zeros(len(breaks), np.bool_)
    lengths = np.diff(breaks, prepend=-1) - 1
    filled = lengths > 1
    if not filled.any() or (width := int(np.quantile(lengths[filled], 0.9))) not in _WRAP_WIDTHS:
        return none
    spaces = np.append(np.flatnonzero(kinds == SPACE), len(kinds))
    next_word = spaces[np.searchsorted(spaces, breaks) + 1] - breaks
    full = (lengths + next_word > 0.85 * width) & (lengths < 1.25 * width)
    return full if full.sum() >= 0.4 * filled.sum() else none
