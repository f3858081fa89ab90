"""Parts of an address that look like a key, a session or a personal detail."""

import re

from genrebench.benchmark.hub.hosts import subdomains_of
from genrebench.benchmark.hub.randomness import random_length

_PARAMETER = re.compile(r'([^=:?&;#/,]+)(?:=|":|:(?=[^\W_]*\d))(?=([^&;#?]+))')  # also as JSON, or as name:1a
_WORD = re.compile(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])")
# Only for values that are too short or too plain to give themselves away, such as `pin=1234`.
_SECRET_NAME = re.compile(
    r"""passw|passcode|passphrase|pwd|psw|kennwort|contrase|secret(?!ar)|token|nonce|credential|signature|[cx]srf
    |(?<![a-z]{2})sess|session|auth(?!or(?!i[sz]))|hmac|mscssid|ticket$|invit|voucher|coupon|^code$
    |(?:access|activation|confirm\w*|login|reset|security|share|unlock|verif\w*)[ ]?(?:code|id)
    |(?<!mon)(?<!tur)(?<!hoc)key$|^(?:access|share|hash)$|^phone|last[ ]?name|surname
    |\b(?:key|pass|pw|pin|otp|totp|sig|jwt|mdp|senha|clave|ssn|dob|iban|tel)\b""",
    re.VERBOSE,
)
_PAGE_NAME = re.compile(r"v|p|id|user|item|sku|asin|article|product_?id", re.IGNORECASE)
_GRANTING_SEGMENT = re.compile(
    r"s|shared?|sharing|join|private|preview|magic.*|invit.*|.*(?:reset|token|secret|password|unsubscribe).*"
    r"|(?:confirm|verif|activat).*|auth|key|session",
    re.IGNORECASE,
)
_LONG_NUMBER = re.compile(r"\d{15}")
_ALL_KINDS_OF_CHARACTER = re.compile(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[\w-]{6,12}")

# How many random characters make a secret. Shorter ones name videos, products and posts.
_LEAST_IN_PARAMETER = 8
LEAST_SECRET_LENGTH = 13
_LEAST_IN_SUBDOMAIN = 12
_LEAST_AFTER_GRANTING_SEGMENT = 6


def has_random_subdomain(host: str) -> bool:
    labels = subdomains_of(host)
    return any(
        random_length(label) >= _LEAST_IN_SUBDOMAIN for label in labels if not label.startswith("xn--")
    )


def holds_secret(rest: str) -> bool:
    """`rest` is all that follows the host, unescaped."""
    path, *query_and_fragment = re.split(r"[?#;]", rest)
    segments = path.split("/")
    bare_values = (
        part for text in query_and_fragment for part in text.split("&") if "=" not in part.rstrip("=")
    )
    return (
        any(map(_is_secret_segment, ["", *segments], segments))
        or any(_is_secret_parameter(name, value) for name, value in _PARAMETER.findall(rest))
        or any(_is_secret_segment("", value) for value in bare_values)
    )


def _is_secret_segment(before: str, segment: str) -> bool:
    least = _LEAST_AFTER_GRANTING_SEGMENT if _GRANTING_SEGMENT.fullmatch(before) else LEAST_SECRET_LENGTH
    return random_length(segment) >= least or (len(segment) > len("phpBB2") and _is_short_key(segment))


def _is_short_key(text: str) -> bool:
    """As in a link that shares or invites."""
    return bool(_ALL_KINDS_OF_CHARACTER.fullmatch(text)) and random_length(text) >= len(text) - 2


def _is_secret_parameter(name: str, value: str) -> bool:
    words = " ".join(_WORD.findall(name)).lower()
    if _SECRET_NAME.search(words) or random_length(name) >= LEAST_SECRET_LENGTH:
        return True
    if _PAGE_NAME.fullmatch(name):
        return random_length(value) >= LEAST_SECRET_LENGTH
    return (
        random_length(value) >= _LEAST_IN_PARAMETER
        or _is_short_key(value)
        or bool(_LONG_NUMBER.search(value))
    )
