"""Addresses as people and pages write them, and when two of them are one page."""

import re
from urllib.parse import quote, urlsplit, urlunsplit

from ada_url import URL

from genrebench.core.limits import MAX_URL_LENGTH
from genrebench.core.sites import site_of_url

_ALREADY_CLEAN = re.compile(
    r"https?://(?:[a-z0-9-]{1,63}\.)+[a-z]{1,63}(?::(?:[1-9]|[1-5]\d)\d{3})?(?!.*/\.)/[\w./~-]*", re.ASCII
)
_HOST_FIRST = re.compile(
    r"(?:localhost|\d+(?:\.\d+){3}|\[[\da-f:]+\]|(?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--[\w-]+)\.?)(?::\d+)?(?:[/?#]|$)",
    re.IGNORECASE,
)
_HOST = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?|\[[\da-f:]+\]")
_QUERY = re.compile(r"^([^?#]*\?)([^#]*)")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
# Browsers send these as they are written, so one address has two spellings.
_OPTIONAL_ESCAPES = str.maketrans({sign: quote(sign) for sign in "|[]{}^`\\"})
_TRACKING = re.compile(
    r"(?:utm_\w+|fbclid|gclid|dclid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl"
    r"|phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|oscsid|zenid|sess(?:ion)?_?id)=.*"
    r"|(?:s|sid|session)=[\da-f]{16,}",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|phpsessid)=[^/;]*", re.IGNORECASE)
_INDEX_FILE = re.compile(r"/(?:index|default)\.(?:s?html?|php|aspx?|jsp)$", re.IGNORECASE)
_REDIRECTOR = re.compile(
    r"/(?:out|go|goto|redir|redirect|click|visit|jump|away|exit)(?:\.\w+)?[/?]|[?&]\w+=https?(?::|%3A)",
    re.IGNORECASE,
)


def clean_url(link: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    """The address to ask for, without fragment, credentials, tracking or session. None if it is unusable."""
    if len(link) <= MAX_URL_LENGTH and _ALREADY_CLEAN.fullmatch(link):
        return link
    url = absolute_url(link, base, encoding)
    if url is None:
        return None
    parts = urlsplit(url)
    query = "&".join(pair for pair in parts.query.split("&") if not _TRACKING.fullmatch(pair))
    return urlunsplit(parts._replace(path=_SESSION_IN_PATH.sub("", parts.path), query=query))


def absolute_url(link: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    """The http(s) address that a browser opens from a page in this encoding, by the WHATWG URL standard.

    Without a base, one that starts with its host needs no scheme.
    """
    link = link.strip()
    if not base and starts_with_host(link.removeprefix("//")):
        link = f"http://{link.removeprefix('//')}"  # sites that want https say so
    try:
        url = URL(_with_query_in(encoding, link), base or None)
    except ValueError:
        return None
    if url.protocol not in ("http:", "https:") or not _HOST.fullmatch(url.hostname):
        return None
    address = f"{url.protocol}//{url.host}{url.pathname}{url.search}"
    return address if len(address) <= MAX_URL_LENGTH else None


def _with_query_in(encoding: str, link: str) -> str:
    """A path is always sent in UTF-8, but a query in its page's encoding, which Ada does not take."""
    if link.isascii() or encoding.startswith("utf"):
        return link

    def escaped(letters: re.Match[str]) -> str:
        return quote(letters[0].encode(encoding, "xmlcharrefreplace"), safe="")

    return _QUERY.sub(lambda found: found[1] + _BEYOND_ASCII.sub(escaped, found[2]), link)


def listed_url(link: str, base: str | None) -> str | None:
    """`clean_url` for feeds, sitemaps and robots.txt, where "www.example.org/a" only lacks its scheme."""
    link = link.strip()
    if base and link.lower().startswith(("www.", f"{urlsplit(base).netloc}/")) and starts_with_host(link):
        link = f"//{link}"
    return clean_url(link, base)


def starts_with_host(text: str) -> bool:
    return _HOST_FIRST.match(text) is not None


def page_key(url: str, stamp: str = "") -> str:
    """Equal for the spellings of one page: http or https, `www.`, index files, the order of parameters."""
    host, slash, rest = url.partition("://")[2].removeprefix("www.").partition("/")
    path, _, query = (host + slash + rest.translate(_OPTIONAL_ESCAPES)).partition("?")
    key = _INDEX_FILE.sub("", path).rstrip("/")
    if query:
        key += "?" + "&".join(sorted(query.split("&")))
    return f"{key} {stamp}" if stamp else key


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def home_of(url: str) -> str:
    """The host's first page, or that of the member of a platform."""
    member = site_of_url(url).partition("/")[2]
    folders = urlsplit(url).path.split("/")[1 : member.count("/") + 2] if member else []
    return "/".join([origin_of(url), *folders, ""])


def is_home(url: str) -> bool:
    return page_key(url.partition("?")[0]) == page_key(home_of(url))


def is_redirector(url: str) -> bool:
    """Whether an address looks like a way out of its site, such as /out?id=7."""
    return _REDIRECTOR.search(url) is not None
