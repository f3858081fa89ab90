"""Take credentials, session ids, mail addresses and local paths out of what will be published."""

import re
from urllib.parse import unquote, unquote_plus

_URL = re.compile(r"https?://[^\s\"<>]+", re.IGNORECASE)
_USER_INFO = re.compile(r"(?<=://)[^/?#]*@")
_COOKIELESS_SESSION = re.compile(r"/\((?:[A-Z]\([\w-]+\))+\)|/\([a-z0-9]{24}\)")  # ASP.NET
_PARAMETER = re.compile(r"([?&;#/])([^=?&;#/]+)=([^&;#?]*)")
_SECRET_NAME = re.compile(
    r"""sess(?:ion|id|_|$)|token|secret|passw|credential|signature|api.?key|access.?key|oauth|authoriz|e.?mail
    |csrf|xsrf|^(?:utm_|x-amz-|x-goog-)|(?:os|zen)c?s?id$|[_-](?:sid|auth|key|pass|pwd|sig)$
    |^(?:auth|authkey|pass|pwd?|sig|jwt|otp|nonce|ticket|cfid|ssid|login|user(?:name)?|[fg]b?clid)$""",
    re.IGNORECASE | re.VERBOSE,
)
# These names often pick the page too: `sid=12` is a story, and `s=cats` a search.
_SECRET_UNLESS_NUMBER = re.compile(r"(?:sid|key|code)=(?![\d/]{0,16}$)", re.IGNORECASE)
_SECRET_IF_LONG = re.compile(r"(?:s|k|t|state|hash|uid)=[\w-]{20,}$", re.IGNORECASE)
_SECRET_VALUE = re.compile(r"[^@\s]@[\w-]+[.:]|eyJ[\w-]{8,}\.|\bhf_\w{20}|^file:")
_FILE = re.compile(  # perhaps with the number of a row or a record
    r"\.(?:[sx]?html?|txt|[ct]sv|jsonl?|ndjson|opml|xml|parquet|w?arc|wet|gz|bz2|xz|zst)(?::\d+)?$",
    re.IGNORECASE,
)
_LOCAL = re.compile(r"[/\\@]|^~")


def public_url(url: str | None) -> str | None:
    """The address without what identifies its visitor. Only a web address is public at all."""
    if not url or not url.lower().startswith(("http://", "https://")):
        return None
    url = _COOKIELESS_SESSION.sub("", _USER_INFO.sub("", url))
    address, mark, fragment = url.partition("#")
    path, question_mark, query = address.partition("?")
    path = "/".join(_PARAMETER.sub(_unless_secret, f"/{part}")[1:] for part in path.split("/"))
    query = _PARAMETER.sub(_unless_secret, question_mark + query)[1:]
    fragment = _PARAMETER.sub(_unless_secret, mark + fragment)[1:]
    return path + (query and f"?{query}") + (fragment and f"#{fragment}")


def public_text(text: str | None) -> str | None:
    """A name or remark with its addresses cleaned, or None if it may hold a local path."""
    if text is None or _LOCAL.search(_URL.sub("", text)) or _SECRET_VALUE.search(_URL.sub("", text)):
        return None
    return _URL.sub(lambda url: public_url(url[0]) or "", text)


def is_public_name(name: str) -> bool:
    """Whether an id or site is a clean address or a plain key. A browser names a file after its title."""
    return public_source(name) == name and not re.search(r"\s", name)


def public_source(name: str) -> str | None:
    """A source that was given no name is called after its file."""
    return None if _FILE.search(_URL.sub("", name)) else public_text(name)


def _unless_secret(parameter: re.Match[str]) -> str:
    name, value = unquote_plus(parameter[2]), unquote(parameter[3])
    pair = f"{name}={value}"
    is_secret = (
        _SECRET_NAME.search(name)
        or _SECRET_UNLESS_NUMBER.match(pair)
        or _SECRET_IF_LONG.match(pair)
        or _SECRET_VALUE.search(value)
        or any(_unless_secret(nested) == "" for nested in _PARAMETER.finditer(value))
    )
    return "" if is_secret else parameter[0]
