"""Tell a string that a machine drew at random from one that a person wrote."""

import re

_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)
_HEXADECIMAL = re.compile(r"(?=.*\d)(?=.*[a-f])[\da-f]+", re.IGNORECASE)
_TOKEN = re.compile(r"[A-Za-z0-9_+-]+")
_CHUNK = re.compile(r"[A-Za-z0-9]{4,}")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")  # "iPhone15Pro" is i, Phone, 15, Pro
_CONSONANT = re.compile(r"sch|[tscpgwkz]h|ng|ck|[^aeiouy]")  # letters that spell one sound count once
_SHORT_WORDS = set("a an and as at be by de do if in is it my no of on or to up us we".split())

_LONGEST_NUMBER = 20  # digits of a 64-bit id
_LONG_WORD = 10  # from here on, letters alone show whether they can be spoken
_LEAST_READABLE_SHARE = 0.75


def random_length(text: str) -> int:
    """The most characters that look random in one slug, key or value. "blue-shoes-9f3ac01b" has 8."""
    if uuid := _UUID.search(text):
        return len(uuid[0])
    return max(map(_random_length_of_token, _TOKEN.findall(text)), default=0)


def _random_length_of_token(token: str) -> int:
    length = sum(len(chunk) for chunk in _CHUNK.findall(token) if _is_random(chunk))
    # Base64 has hyphens of its own, which cut off bits that are too short to judge.
    is_base64 = 2 * length > len(token) and token not in (token.lower(), token.upper())
    return len(token) if is_base64 else length


def _is_random(chunk: str) -> bool:
    if chunk.isdigit():
        return len(chunk) > _LONGEST_NUMBER
    pieces = _PIECE.findall(chunk)
    if len(pieces) <= 2 and len(chunk) < _LONG_WORD:  # such as "covid19" and "GND06"
        return len(chunk) >= 8 and bool(_HEXADECIMAL.fullmatch(chunk))
    if _HEXADECIMAL.fullmatch(chunk) or sum(piece.isdigit() for piece in pieces) >= 3:
        return True
    readable = sum(len(piece) for piece in pieces if _is_readable(piece.lower()))
    return readable < _LEAST_READABLE_SHARE * len(chunk)


def _is_readable(piece: str) -> bool:
    """A number such as a year, or letters that can be spoken."""
    if piece.isdigit():
        return len(piece) >= 4
    if len(piece) < 3:
        return piece in _SHORT_WORDS
    sounds = _CONSONANT.sub("C", piece)
    has_enough_vowels = sounds.count("C") <= 0.75 * len(sounds) and "CCCCC" not in sounds
    rare_letters = sum(map(piece.count, "jqxz"))
    return has_enough_vowels and rare_letters <= (len(piece) + 4) // 8
