"""Addresses as people and pages write them, and when two of them are one page."""

import re
from urllib.parse import urljoin, urlsplit, urlunsplit

from w3lib.url import safe_url_string

from genrebench.core.limits import MAX_URL_LENGTH
from genrebench.core.sites import site_of_url

_ALREADY_CLEAN = re.compile(
    r"https?://(?:[a-z0-9-]{1,63}\.)+[a-z0-9-]{1,63}(?::(?:[1-9]|[1-5]\d)\d{3})?(?!.*/\.)/[\w./~-]*", re.ASCII
)
_HOST_FIRST = re.compile(
    r"(?:localhost|\d+(?:\.\d+){3}|\[[\da-f:]+\]|(?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--[\w-]+)\.?)(?::\d+)?(?:[/?#]|$)",
    re.IGNORECASE,
)
_HOST = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?|[\da-f:.]+")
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


def clean_url(link: str, base: str | None = None) -> str | None:
    """The address to ask for, without fragment, credentials, tracking or session. None if it is unusable."""
    if len(link) <= MAX_URL_LENGTH and _ALREADY_CLEAN.fullmatch(link):
        return link
    url = absolute_url(link, base)
    if url is None:
        return None
    parts = urlsplit(url)
    query = "&".join(pair for pair in parts.query.split("&") if not _TRACKING.fullmatch(pair))
    return urlunsplit(parts._replace(path=_SESSION_IN_PATH.sub("", parts.path), query=query))


def absolute_url(link: str, base: str | None = None) -> str | None:
    """A whole http(s) address. Without a base, one that starts with its host needs no scheme."""
    link = link.strip()
    try:
        if base:
            link = urljoin(base, link)
        elif starts_with_host(link.removeprefix("//")):
            link = f"http://{link.removeprefix('//')}"  # sites that want https say so
        parts = urlsplit(safe_url_string(link))
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not _HOST.fullmatch(host) or len(link) > MAX_URL_LENGTH:
        return None
    netloc = f"[{host}]" if ":" in host else host
    if port is not None and port != {"http": 80, "https": 443}[parts.scheme]:
        netloc += f":{port}"
    path = parts.path or "/"
    if "/." in path:
        path = urlsplit(urljoin("http://host/", f".{path}")).path
    return urlunsplit((parts.scheme, netloc, path, parts.query, ""))


def starts_with_host(text: str) -> bool:
    return _HOST_FIRST.match(text) is not None


def page_key(url: str, stamp: str = "") -> str:
    """Equal for the spellings of one page: http or https, `www.`, index files, the order of parameters."""
    path, _, query = url.partition("://")[2].removeprefix("www.").partition("?")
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
